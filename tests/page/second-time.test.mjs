// The rules for answers hold when something happens twice, or two things happen at once.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { cable, closeBrowser, drag, openPage } from "../support/browser.mjs";
import { until } from "../support/sandbox.mjs";
import { asked, button, commentBox, pause, slider } from "./support.mjs";

after(closeBrowser);

const PHONE = { viewport: { width: 375, height: 667 } };
const choice = { question: "Ship?", options: ["Yes", "No"] };
const form = (...controls) => ({
  spec: { title: "T", controls, actions: ["Approve", "No"], preview: { auto: false } },
});
const isUnseen = (page) => page.getByText("Press to see where").waitFor();
const hasFocus = (field) => until(() => field.evaluate((element) => element === document.activeElement));

/** Nine tall options. The one at `place` says `word`. */
function cards(place, word, title = "T") {
  const about = (index) =>
    `${index === place ? word : "Does"} thing ${index}. ${"It takes a line or two to say. ".repeat(3)}`;
  const actions = Array.from({ length: 9 }, (_, index) => ({ label: `Option ${index}`, description: about(index) }));
  return { spec: { title, content: "Pick one.", actions } };
}

test("having scrolled through one version of the options says nothing of the next", async (t) => {
  const { page, update, status } = await asked(t, "ui_create", cards(0, "Keeps"), PHONE);
  await update(cards(0, "Moves"));
  await page.getByText("Moves thing").waitFor();
  await until(async () => {
    await page.evaluate(() => scrollBy(0, 20));
    return (await page.locator(".change:not(.pending)").count()) === 1;
  });
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await update(cards(0, "Deletes"));
  await isUnseen(page);
  await pause();
  await page.keyboard.press("1");
  assert.equal(await status(), "active");
  await until(
    () => page.locator(".problem").evaluate((line) => line.getBoundingClientRect().top > -1),
    "the reason in view",
  );
});

test("a change behind an inner scrollbar is not seen", async (t) => {
  const command = (flag) => ({
    spec: {
      title: "Run?",
      content: `\`\`\`sh\nrsync ${"--exclude=long/path ".repeat(20)}${flag}\n\`\`\``,
      actions: ["Yes", "No"],
    },
  });
  for (const [before, after] of [
    [cards(8, "Keeps"), cards(8, "Deletes")],
    [command("--dry-run"), command("--delete")],
  ]) {
    const { page, update, status } = await asked(t, "ui_create", before);
    await update(after);
    await isUnseen(page);
    await pause();
    await page.keyboard.press("1");
    assert.equal(await status(), "active");
  }
});

test("a refused answer gives the focus back, so typing on answers nothing", async (t) => {
  const line = cable();
  const { page, update, status } = await asked(t, "ui_create", form("why", slider("level")), { prepare: line.prepare });
  const why = page.getByLabel("Why");
  await why.fill("use ");
  await line.cut();
  await page.keyboard.press("Control+Enter");
  await update({ values: { level: 5 } });
  line.mend();
  await page.getByText("Not sent.").waitFor();
  await hasFocus(why);
  await page.keyboard.type("2 replicas");
  assert.deepEqual([await why.inputValue(), await status()], ["use 2 replicas", "active"]);
});

test("a comment box that comes back for a typist has the focus", async (t) => {
  const spec = { title: "T", actions: ["Approve", "No"] };
  const { page, update, status } = await asked(t, "ui_create", { spec });
  await commentBox(page).click();
  await update({ spec: { ...spec, comment: false } });
  await commentBox(page).waitFor({ state: "detached" });
  await page.keyboard.type("please use ");
  await pause();
  await page.keyboard.type("1 replica");
  assert.deepEqual([await commentBox(page).inputValue(), await status()], ["please use 1 replica", "active"]);
});

test("a sentence that starts with d is a comment, and no dismissal", async (t) => {
  const { page, status } = await asked(t, "ui_ask", choice);
  await page.keyboard.type("do not ship yet\n");
  assert.deepEqual([await commentBox(page).inputValue(), await status()], ["do not ship yet\n", "active"]);
});

test("a reason that was never sent is shown, and goes with an answer from another tab", async (t) => {
  const { box, page, claude, sessionId } = await asked(t, "ui_ask", choice);
  await button(page, "Dismiss").click();
  await page.getByLabel("Reason").fill("only if backups ran");
  const inbox = await openPage(box, box.url, { beside: page });
  await inbox.getByText("With your answer: “only if backups ran”").waitFor();
  await button(inbox, "Yes").click();
  assert.equal((await claude.ending(sessionId)).output.comments[0].text, "only if backups ran");
  await inbox.locator(".outcome").waitFor();
  await inbox.getByText("Unsent draft").waitFor({ state: "detached" });
});

test("a space that is typed after a pause still joins the text of a field that has gone", async (t) => {
  const { page, claude, sessionId } = await asked(t, "ui_ask", choice);
  await commentBox(page).fill("We need");
  await claude.call("ui_close", { sessionId });
  await page.getByText("Withdrawn by the agent").waitFor();
  await pause();
  await page.keyboard.type(" id checks");
  await page.getByRole("region", { name: "Unsent draft" }).getByText("We need id checks").waitFor();
});

test("a value that an update narrows away during a drag is shown as set aside", async (t) => {
  const { page, update } = await asked(t, "ui_create", form(slider("level")));
  await drag(page, page.getByRole("slider"), 0.8, { release: false });
  await update(form({ ...slider("level"), max: 50 }));
  await page.locator('[type=range][max="50"]').waitFor();
  await page.mouse.up();
  await page.locator(".set-aside").getByText(/Level/).waitFor();
});
