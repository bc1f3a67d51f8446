import assert from "node:assert/strict";
import { after, test } from "node:test";

import { button } from "../page/support.mjs";
import { agent } from "../support/agent.mjs";
import { accessibilityViolations, closeBrowser, openPage } from "../support/browser.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { numbered, pressGutter, repository, svg, writeNote } from "./support.mjs";

after(closeBrowser);

async function review(t, prepare, content, options) {
  const box = await sandbox(t);
  prepare(repository(box));
  const claude = await agent(box);
  const { sessionId, url } = await claude.call("ui_ask", { question: "Right?", content, options: ["Yes", "No"] });
  const page = await openPage(box, url, options);
  async function annotations() {
    await button(page, "Yes").click();
    return (await claude.ending(sessionId)).output.annotations.map(({ id, ...note }, index) => {
      assert.equal(id, `n${index + 1}`);
      return note;
    });
  }
  return { page, claude, sessionId, annotations };
}

function change({ commit, git }) {
  commit({ "a.rs": numbered(30), "was.txt": numbered(9) });
  git("mv", "was.txt", "z.txt");
  commit({
    "a.rs": `// new\n${numbered(30).replace("= 20;", "= 2000;")}`,
    "long.rs": numbered(3000),
    "z.txt": numbered(8),
  });
}

for (const [layout, colorScheme] of [
  ["Unified", "light"],
  ["Split", "dark"],
]) {
  test(`notes on both sides of a ${layout.toLowerCase()} diff come back on the right lines`, async (t) => {
    const { page, annotations } = await review(t, change, { kind: "diff", git: "HEAD" }, { colorScheme });
    await button(page, layout).click();
    const line = (file, selector) =>
      page.locator(`[data-new-path="${file}"] ${layout === "Split" ? ".pair " : ""}.line${selector}`);
    await pressGutter(line("a.rs", ".removed"));
    await writeNote(page, "why");
    await pressGutter(line("a.rs", '[data-side=new][data-new="20"]'));
    await pressGutter(line("a.rs", '[data-side=new][data-new="22"]'), { modifiers: ["Shift"] });
    await writeNote(page, "range");
    assert.deepEqual(await line("a.rs", " mark").allTextContents(), ["20", "2000"]);
    assert.equal(await line("a.rs", ".removed .keyword").textContent(), "let");
    assert.deepEqual(await accessibilityViolations(page), []);

    await page.getByRole("link", { name: "z.txt" }).click();
    await pressGutter(line("z.txt", ".removed"));
    await writeNote(page, "renamed");
    await pressGutter(line("long.rs", '[data-new="3000"]'));
    await writeNote(page, "far down");

    await page.reload();
    await page.locator('[data-new-path="a.rs"] .note-card').nth(1).waitFor();
    assert.deepEqual(await annotations(), [
      { block: 0, file: "a.rs", side: "old", lines: [20, 20], quote: "let line_20 = 20;", text: "why" },
      {
        block: 0,
        file: "a.rs",
        side: "new",
        lines: [20, 22],
        quote: "let line_19 = 19;\nlet line_20 = 2000;\nlet line_21 = 21;",
        text: "range",
      },
      { block: 0, file: "was.txt", side: "old", lines: [9, 9], quote: "let line_9 = 9;", text: "renamed" },
      { block: 0, file: "long.rs", side: "new", lines: [3000, 3000], quote: "let line_3000 = 3000;", text: "far down" },
    ]);
  });
}

test("a diff folds, and copies without numbers or signs", async (t) => {
  const value = `@@ -1,31 +1,31 @@\n-old\n+new\n${numbered(30, (number) => ` same ${number}`)}`;
  const { page } = await review(t, () => {}, { kind: "diff", value, filename: "a.txt" });
  await page.locator("[data-layout]:not([aria-busy])").waitFor();
  const copied = await page
    .locator(".lines")
    .evaluate((lines) => (getSelection().selectAllChildren(lines), getSelection().toString()));
  assert.match(copied.trim(), /^old\nnew\nsame 1\nsame 2\nsame 3\n+same 28/);
  await page.getByText("24 unchanged lines").click();
  await page.getByText("same 15").waitFor();
  await page.getByText("a.txt").click();
  await page.getByText("same 15").waitFor({ state: "hidden" });
});

test("code takes a note by keyboard, and markdown one on selected text", async (t) => {
  const prepare = ({ write }) => write({ "a.rs": numbered(50), "plan.md": "# Plan\n\n- keep this\n- drop that\n" });
  const { page, annotations } = await review(t, prepare, [
    { kind: "code", path: "a.rs", lines: "40-45" },
    { kind: "markdown", path: "plan.md" },
  ]);
  await page.getByText("Read from plan.md, just now").waitFor();
  await page.locator(".code .keyword").first().waitFor();
  await page.locator(".lines").focus();
  for (const key of ["ArrowDown", "ArrowDown", "Shift+ArrowDown", "Enter"]) await page.keyboard.press(key);
  await writeNote(page, "these two");
  await page.getByText("drop that").dblclick({ position: { x: 8, y: 10 } });
  await button(page, "Add note").click();
  await writeNote(page, "no");
  assert.deepEqual(await annotations(), [
    { block: 0, file: "a.rs", lines: [41, 42], quote: "let line_41 = 41;\nlet line_42 = 42;", text: "these two" },
    { block: 1, file: "plan.md", lines: [4, 4], quote: "drop", text: "no" },
  ]);
});

test("points and boxes come back in the image's own pixels, zoomed or not", async (t) => {
  const { page, annotations } = await review(t, ({ write }) => write({ "shot.svg": svg("teal") }), {
    kind: "image",
    path: "shot.svg",
  });
  const image = page.locator(".canvas img");
  await image.click({ position: { x: 100, y: 50 } });
  await writeNote(page, "here");
  await button(page, "Zoom in").click();
  const { x, y, width } = await until(async () =>
    (await image.boundingBox()).width > 400 ? image.boundingBox() : null,
  );
  await page.mouse.move(x + width / 2, y + width / 4);
  await page.mouse.down();
  await page.mouse.move(x + width / 4, y + width / 10, { steps: 3 });
  await page.mouse.up();
  await writeNote(page, "all this");
  const regions = (await annotations()).map(({ region }) =>
    Object.values(region).map((pixels) => Math.round(pixels / 10) * 10),
  );
  assert.deepEqual(regions, [
    [100, 50, 0, 0, 400, 200],
    [100, 40, 100, 60, 400, 200],
  ]);
});

test("a note outlives the version that it was on, and a blank one is not sent", async (t) => {
  const { page, claude, sessionId, annotations } = await review(t, () => {}, { kind: "code", value: "first\nsecond" });
  await pressGutter(page.locator(".line").first());
  await writeNote(page, "kept");
  await pressGutter(page.locator(".line").last());
  await claude.call("ui_update", {
    sessionId,
    spec: { title: "Now?", content: [{ kind: "code", value: "other" }], actions: ["Yes"] },
  });
  await page.getByText("On an earlier version").first().waitFor();
  assert.equal(await page.locator(".lines .note-card").count(), 0);
  assert.deepEqual(
    (await annotations()).map(({ quote, text }) => [quote, text]),
    [["first", "kept"]],
  );
});

test("a drag over line numbers that is let go outside them still opens its note", async (t) => {
  const { page, annotations } = await review(t, () => {}, { kind: "code", value: numbered(5) });
  await page.locator("[data-layout]:not([aria-busy])").waitFor();
  const [first, third] = await Promise.all([0, 2].map((index) => page.locator(".line").nth(index).boundingBox()));
  await page.mouse.move(first.x + 12, first.y + 10);
  await page.mouse.down();
  await page.mouse.move(third.x + 12, third.y + 10, { steps: 4 });
  await page.mouse.move(third.x - 30, third.y + 10);
  await page.mouse.up();
  await page.keyboard.type("Use 1");
  assert.deepEqual(
    (await annotations()).map(({ lines, text }) => [lines, text]),
    [[[1, 3], "Use 1"]],
  );
});
