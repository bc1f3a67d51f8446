// Typing, scrolling and the second half of a double press never answer, dismiss, navigate or set a value.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { agent } from "../support/agent.mjs";
import { closeBrowser, openPage, swipe } from "../support/browser.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { asked, button, commentBox, control, inInbox, pause, slider } from "./support.mjs";

after(closeBrowser);

const form = (...controls) => ({
  spec: { title: "T", controls, actions: ["Approve", "No"], preview: { auto: false } },
});
const focusedRow = (page) => page.evaluate(() => document.activeElement.closest(".row")?.dataset.question);

test("an update that adds, reorders or redefines controls keeps the focus and the caret", async (t) => {
  const { page, status, update } = await asked(t, "ui_create", form("why", "a", "b"));
  await page.getByLabel("Why").fill("Please .");
  await page.keyboard.press("ArrowLeft");
  for (const [controls, words] of [
    [["x", "y", "why", "a", "b"], "use 1 "],
    [["b", "a", "z", "x", "why"], "replica, "],
    [[{ id: "why", multiline: true }, "last"], "do not ship"],
  ]) {
    await update(form(...controls));
    await until(async () => (await page.locator("[data-control]").count()) === controls.length);
    await control(page, controls.at(-3) ?? "last").waitFor();
    await page.keyboard.type(words);
  }
  await page.keyboard.press("Enter");
  assert.deepEqual(
    [await page.getByLabel("Why").inputValue(), await status()],
    ["Please use 1 replica, do not ship\n.", "active"],
  );
});

test("half a number stays half a number when its control is redefined", async (t) => {
  const { page, update } = await asked(t, "ui_create", form({ id: "size", max: 100 }));
  await page.getByLabel("Size").fill("15.");
  await update(form({ id: "size", max: 200, unit: "px" }));
  await page.getByText("px").waitFor();
  await page.keyboard.type("5");
  assert.equal(await page.getByLabel("Size").inputValue(), "15.5");
});

test("typing on after a withdrawal goes nowhere else, and stays on the page", async (t) => {
  const { box, url, page, claude, sessionId } = await asked(t, "ui_ask", { question: "Mine" });
  const other = await (await agent(box)).call("ui_ask", { question: "Theirs", options: ["Yes", "No"] });
  await commentBox(page).fill("We need o");
  await claude.call("ui_close", { sessionId });
  await page.getByText("Withdrawn by the agent").waitFor();
  await page.keyboard.type("nly 1 replica");
  await page.getByRole("region", { name: "Unsent draft" }).getByText("We need only 1 replica").waitFor();
  assert.equal(page.url(), url);
  await pause();
  await page.keyboard.press("n");
  await page.getByRole("heading", { name: "Theirs" }).waitFor();
  await page.keyboard.press("1");
  assert.equal((await claude.ending(other.sessionId)).choice, "yes");
});

test("digits on a slider go into its entry, and a word outside any field is no shortcut", async (t) => {
  const { page, state, status } = await asked(t, "ui_create", form(slider("level")));
  await page.getByRole("slider").click();
  await page.keyboard.type("15\n");
  await until(async () => (await state()).values.level === 15);
  await page.locator("h1").click();
  await page.keyboard.type("Use 1 node, and\n");
  assert.deepEqual([await status(), await page.locator(".dismissal").count()], ["active", 0]);
});

test("no key acts behind the shortcuts dialog, and a dangerous option has no digit", async (t) => {
  const options = ["Keep", { label: "Drop", style: "danger" }];
  const { page, status } = await asked(t, "ui_ask", { question: "Q", fields: ["name"], options });
  await page.keyboard.press("?");
  await page.getByRole("dialog").evaluate((dialog) => ((dialog.tabIndex = -1), dialog.focus()));
  for (const key of ["Control+Enter", "1", "Escape", "2"]) await page.keyboard.press(key);
  assert.deepEqual([await status(), await button(page, "Drop").locator("kbd").count()], ["active", 0]);
});

test("a scroll that starts on a slider sets nothing, and a drag or a tap does", async (t) => {
  const sliders = Array.from({ length: 20 }, (_, index) => slider(`s${index}`));
  const phone = { hasTouch: true, isMobile: true, viewport: { width: 375, height: 667 } };
  const { page, state, status } = await asked(t, "ui_create", form(...sliders), phone);
  async function on(id, fraction) {
    await page.evaluate(() => scrollTo(0, 0));
    await pause();
    const { x, y, width, height } = await control(page, id).getByRole("slider").boundingBox();
    return [x + width * fraction, y + height / 2];
  }
  await swipe(page, await on("s2", 0.8), [4, -150]);
  await until(() => page.evaluate(() => scrollY > 50));
  await status();
  assert.deepEqual([(await state()).touched, await control(page, "s2").getByRole("slider").inputValue()], [[], "20"]);

  await swipe(page, await on("s1", 0.2), [120, 6]);
  await until(async () => (await state()).values.s1 > 50);
  await page.touchscreen.tap(...(await on("s0", 0.9)));
  await until(async () => (await state()).values.s0 > 80);
  assert.deepEqual((await state()).touched, ["s0", "s1"]);
});

test("a reason belongs to the row whose Dismiss was pressed last", async (t) => {
  const { page, claude, ids, row, statuses } = await inInbox(t, ["Upper", "Lower"]);
  for (const index of [0, 1]) await button(row(index), "Dismiss").click();
  await page.keyboard.type("wrong branch\n");
  assert.equal((await claude.ending(ids[1])).note, "wrong branch");
  assert.deepEqual(await statuses(), ["active", "closed"]);
});

test("a double click clears one row", async (t) => {
  const { page, claude, ids } = await inInbox(t, ["One", "Two", "Three"]);
  for (const sessionId of ids) await claude.call("ui_close", { sessionId });
  const clear = page.getByRole("button", { name: "Clear", exact: true });
  await clear.nth(2).waitFor();
  await clear.first().hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await clear.nth(2).waitFor({ state: "detached" });
  }
  await pause();
  assert.equal(await clear.count(), 2);
});

test("a double click on a row sets nothing on the page that it opens", async (t) => {
  const box = await sandbox(t);
  const claude = await agent(box);
  const { sessionId } = await claude.call("ui_create", form(...["a", "b", "c"].map(slider)));
  const page = await openPage(box, box.url);
  await page.getByRole("link", { name: "T", exact: true }).click();
  await control(page, "a").getByRole("slider").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  assert.equal((await claude.call("ui_wait", { sessionId, timeoutMs: 300 })).reason, "timeout");
});

test("a click that was aimed at a row which has just been withdrawn answers no other", async (t) => {
  const { page, claude, ids, row, statuses } = await inInbox(t, ["One", "Two"]);
  await row(1).evaluate((below) =>
    new MutationObserver((_, observer) => {
      observer.disconnect();
      below.querySelector(".option").dispatchEvent(new MouseEvent("click", { detail: 1, bubbles: true }));
    }).observe(below.parentElement, { childList: true }),
  );
  await claude.call("ui_close", { sessionId: ids[0] });
  await page.getByText("Withdrawn by the agent").waitFor();
  assert.deepEqual(await statuses(), ["closed", "active"]);
});

test("Safari's Enter that confirms a composition sends nothing", async (t) => {
  const { page, claude, sessionId } = await asked(t, "ui_ask", { question: "Q", fields: ["name"] });
  const confirm = (input, ctrlKey) => input.dispatchEvent("keydown", { key: "Enter", keyCode: 229, ctrlKey });
  for (const input of [commentBox(page), page.getByLabel("Name")]) {
    await input.fill("にほ");
    await confirm(input, true);
  }
  await button(page, "Dismiss").click();
  await confirm(page.getByLabel("Reason"), false);
  assert.equal((await claude.call("ui_wait", { sessionId, timeoutMs: 300 })).reason, "timeout");
});

test("a keyboard user keeps their place in the inbox, and never has to wait", async (t) => {
  const { page, ids, row, statuses } = await inInbox(t, ["One", "Two", "Three", "Four"]);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("j", "j", "1");
  await row(1).locator(".outcome").waitFor();
  await press("j");
  assert.equal(await focusedRow(page), ids[2]);
  await press("d", "Escape");
  assert.equal(await focusedRow(page), ids[2]);
  await press("d", "Enter");
  await row(2).locator(".outcome").waitFor();
  await press("k", "2");
  await row(0).locator(".outcome").waitFor();
  await press("2");
  assert.deepEqual(await statuses(), ["finalized", "finalized", "closed", "active"]);
});

test("Reset all keeps the focus", async (t) => {
  const { page, state } = await asked(t, "ui_create", form(slider("level")));
  await page.getByRole("slider").press("End");
  await button(page, "Reset all").press("Enter");
  await page.getByText("The agent is told what you leave untouched.").waitFor();
  await until(async () => (await state()).touched.length === 0);
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Reset all");
});

test("typing in the answer bar never scrolls the page", async (t) => {
  const { page } = await asked(t, "ui_ask", { question: "Q", content: "A paragraph.\n\n".repeat(200) });
  await page.evaluate(() => scrollTo(0, 900));
  await page.keyboard.press("c");
  await page.keyboard.type("one\ntwo\nthree", { delay: 20 });
  await button(page, "Dismiss").click();
  await page.keyboard.type("because", { delay: 20 });
  assert.equal(await page.evaluate(() => scrollY), 900);
});
