// Markdown in a question and in a reply.
import assert from "node:assert/strict";
import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { visit } from "../conversations/support.mjs";
import { button } from "../page/support.mjs";
import { openai, says } from "../prompt/support/server.mjs";
import { scripted } from "../prompt/support/terminal.mjs";
import { notePassage, numbered, svg, writeNote } from "../review/support.mjs";
import { accessibilityViolations, closeBrowser, openPage, scrollsSideways } from "../support/browser.mjs";
import { until } from "../support/sandbox.mjs";
import { fence, isOnScreen, planOf, shown } from "./support.mjs";

after(closeBrowser);

const isDrawn = (image) => until(() => image.evaluate((element) => element.naturalWidth > 0));
const RICH =
  "> [!TIP]\n> Go slowly.[^why]\n\n[^why]: It locks the table.\n\n" +
  fence("rust", "let limit = 3;") +
  fence("mermaid", "flowchart LR\n  Queue --> Worker");

async function assertRich(page) {
  await page.locator(".alert.tip").getByText("Go slowly.").waitFor();
  await page.locator(".footnote").getByText("It locks the table.").waitFor();
  await page.locator(".fence .keyword", { hasText: "let" }).waitFor();
  await isDrawn(page.locator(".diagram img"));
  assert.match(decodeURIComponent(await page.locator(".diagram img").getAttribute("src")), />Worker</);
  assert.equal(await page.getByText("Queue --> Worker").isVisible(), false);
  await page.getByText("Source", { exact: true }).click();
  await page.getByText("Queue --> Worker").waitFor();
}

test("a plan has colours, a copy button, alerts, footnotes and diagrams, in both themes", async (t) => {
  const { page, warnings } = await shown(t, RICH, { permissions: ["clipboard-read", "clipboard-write"] });
  await assertRich(page);
  await page.getByRole("button", { name: "Copy" }).first().click();
  assert.deepEqual(
    [await page.evaluate(() => navigator.clipboard.readText()), warnings],
    ["let limit = 3;", undefined],
  );
  assert.deepEqual(await accessibilityViolations(page), []);
  const light = await page.locator(".diagram img").getAttribute("src");
  await page.emulateMedia({ colorScheme: "dark" });
  await until(async () => (await page.locator(".diagram img").getAttribute("src")) !== light);
  await page.setViewportSize({ width: 320, height: 640 });
  assert.deepEqual([await accessibilityViolations(page), await scrollsSideways(page)], [[], false]);
});

test("a diagram that fails shows its source, and the agent is warned", async (t) => {
  const { page, warnings } = await shown(t, `Intro\n\n${fence("mermaid", "no such diagram")}`);
  assert.match(warnings.join(), /^content\[0\]: The diagram on line 3 shows as source/);
  await page.getByText("This diagram cannot be drawn").waitFor();
  await page.locator("pre", { hasText: "no such diagram" }).waitFor();
});

test("a reply is drawn in the same way, and reads no file", async (t) => {
  const box = await scripted(t, openai, [says(`${RICH}![Logo](logo.svg)`)]);
  writeFileSync(join(box.project, "logo.svg"), svg("red"));
  const tab = await visit(box);
  await tab.send("Plan it");
  await tab.idle();
  await assertRich(tab.page);
  await tab.shows("logo.svg");
  assert.equal(await tab.page.locator(".markdown img").count(), 1);
});

test("only images inside the document's repository are read, and a widget keeps them", async (t) => {
  const plan = "![Near](<../art/a b.svg>) ![Up](../../secret.svg) ![Linked](link.svg) ![Far](https://x.test/a.png)";
  function prepare(box) {
    writeFileSync(join(box.project, "../secret.svg"), svg("black"));
    symlinkSync(join(box.project, "../secret.svg"), join(box.project, "docs/link.svg"));
  }
  const content = [{ kind: "markdown", path: "docs/plan.md" }, "![Pasted](art/a%20b.svg)"];
  const files = { "docs/plan.md": plan, "art/a b.svg": svg("red") };
  const { box, page, warnings, claude, sessionId } = await shown(t, content, { files, prepare });
  assert.deepEqual(
    warnings.map((line) => /(\S+) is outside the document's repository/.exec(line)[1]),
    ["../../secret.svg", "link.svg"],
  );
  await isDrawn(page.getByAltText("Near"));
  assert.equal(await page.locator(".markdown img").count(), 1);
  assert.deepEqual(await page.locator(".address").allTextContents(), ["../../secret.svg", "link.svg", "art/a%20b.svg"]);
  await page.getByRole("link", { name: "Far" }).waitFor();

  await claude.call("ui_save", { name: "Plan", sessionId });
  rmSync(join(box.project, "art"), { recursive: true });
  const { url } = await claude.call("ui_create", { template: "plan" });
  await isDrawn((await openPage(box, url)).getByAltText("Near"));
});

test("a 2 MB plan draws only what is near, and its links reach the rest", async (t) => {
  const plan = `[Skip ahead](#step-7000)\n\n${planOf(2 << 20)}`;
  const { page } = await shown(t, { kind: "markdown", path: "plan.md" }, { files: { "plan.md": plan } });
  const heading = (name) => page.getByRole("heading", { name, exact: true });
  await page.getByText("Outline").click();
  await page.locator(".outline").getByRole("link", { name: "Step 80", exact: true }).click();
  await until(() => isOnScreen(heading("Step 80")));
  await page.getByRole("link", { name: "Skip ahead" }).click();
  await until(() => isOnScreen(heading("Step 7000")));
  await page.locator(".fence", { hasText: "get(7000)" }).locator(".keyword").waitFor();
  assert.ok((await page.locator(".markdown h3").count()) < 500);
  assert.ok(await isOnScreen(heading("Step 7000")));
});

test("a very long fence draws only what is near, and a note far down it has its own line", async (t) => {
  const files = { "plan.md": `# Plan\n\n${fence("rust", numbered(50_000))}` };
  const { page, claude, sessionId } = await shown(t, { kind: "markdown", path: "plan.md" }, { files });
  await page.getByText("rust (first part)").waitFor();
  const drawn = async () => (await page.locator(".fence pre").allTextContents()).join("");
  await until(async () => {
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    return (await drawn()).includes("line_49990 ");
  });
  assert.ok((await drawn()).length < 200_000);
  await page.locator(".fence", { hasText: "line_49990 " }).locator(".keyword").first().waitFor();
  await notePassage(page, "line_49990");
  await writeNote(page, "Here");
  await button(page, "Submit").click();
  assert.deepEqual((await claude.ending(sessionId)).output.annotations[0].lines, [49_993, 49_993]);
});

test("a control that feeds a long bound text gets no inferred view, for either side", async (t) => {
  const fields = [{ id: "padding", type: "slider", max: 50, default: 10, unit: "px" }];
  const content = { kind: "markdown", bind: true, value: `Padding is {{padding}}.\n\n${planOf(20_000)}` };
  const { page, claude, sessionId } = await shown(t, content, { fields });
  await page.getByText("Padding is 10.").waitFor();
  assert.equal(await page.locator(".preview").count(), 0);
  assert.equal((await claude.call("ui_get_state", { sessionId })).session.hasPreview, false);
});
