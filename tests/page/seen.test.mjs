// An answer is to the content that was on show.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { accessibilityViolations, closeBrowser } from "../support/browser.mjs";
import { asked, button, control, inInbox, pause, slider } from "./support.mjs";

after(closeBrowser);

const steps = Array.from({ length: 120 }, (_, index) => `Step ${index} of the plan.`);
const plan = (second, last = "The end.") => ({
  title: "Run this plan?",
  content: ["# Plan", second, ...steps, last].join("\n\n"),
  actions: ["Approve", "Reject"],
});
const notice = (page) => page.getByRole("button", { name: "Changed by the agent" });
const toFoot = (page) => page.evaluate(() => scrollTo(0, document.body.scrollHeight));

test("a change out of sight takes no answer, also after a reload, until its notice is pressed", async (t) => {
  const { box, url, page, status, update } = await asked(t, "ui_create", { spec: plan("Keep the backups.") });
  await toFoot(page);
  await update({ spec: plan("Delete the backups.") });
  await notice(page).waitFor();
  await button(page, "Approve").click();
  await page.getByText("Not sent: first look at what the agent changed.").waitFor();
  assert.deepEqual(await accessibilityViolations(page), []);

  await page.goto(box.url);
  await page.getByRole("listitem").getByText("Changed by the agent").waitFor();
  // As when a browser restores the place in a reloaded page.
  await page.addInitScript(() =>
    new MutationObserver(() => window.isHeld !== false && scrollTo(0, 1e6)).observe(document, {
      childList: true,
      subtree: true,
    }),
  );
  await page.goto(url);
  await notice(page).waitFor();
  await pause();
  await page.keyboard.press("1");
  assert.equal(await status(), "active");

  await page.evaluate(() => (window.isHeld = false));
  await notice(page).click();
  // The word that went is shown too, struck out.
  assert.deepEqual(await page.locator(".changed").allInnerTexts(), ["KeepDelete the backups."]);
  const { y } = await page.getByText("Delete the backups.").boundingBox();
  assert.ok(y > 0 && y < 500, `${y}`);
  await button(page, "Approve").click();
  await page.locator(".ending").waitFor();
});

test("a change in plain view, or one that is scrolled to, and a pushed value cost no click", async (t) => {
  const controls = [slider("level")];
  const spec = (...text) => ({ ...plan(...text), controls, preview: { auto: false } });
  const { page, claude, sessionId, update } = await asked(t, "ui_create", { spec: spec("One.") });
  await update({ spec: spec("Two.", "Another end.") });
  await page.getByText("Press to see where").waitFor();
  await toFoot(page);
  await page.locator(".change:not(.pending)").waitFor();
  await update({ values: { level: 70 } });
  await control(page, "level").locator("[aria-valuenow='70']").waitFor();
  await button(page, "Approve").click();
  assert.deepEqual((await claude.ending(sessionId)).output.values, { level: 70 });
});

test("a change behind the answer bar, or deep in a long diff, has not been seen", async (t) => {
  const diff = (last) => ({
    kind: "diff",
    filename: "a",
    value: [...steps, last].map((line) => `+${line}`).join("\n"),
  });
  const spec = (last) => ({ title: "T", content: [diff(last)], actions: ["Approve", "Reject"] });
  const { page, status, update } = await asked(t, "ui_create", { spec: spec("safe") });
  await update({ spec: spec("unsafe") });
  await page.getByText("Press to see where").waitFor();
  await button(page, "Approve").click();
  assert.equal(await status(), "active");

  await update({ spec: plan("One.") });
  await page.getByText("One.").waitFor();
  await notice(page).click();
  await page.getByText("Step 60 ").evaluate((line) => {
    scrollBy(0, line.getBoundingClientRect().top - document.querySelector(".dock").getBoundingClientRect().top - 20);
  });
  await update({ spec: { ...plan("One."), content: plan("One.").content.replace("Step 60 ", "Stop 60 ") } });
  await page.getByText("Press to see where").waitFor();
  await pause();
  await button(page, "Approve").click();
  assert.equal(await status(), "active");
});

test("a row that the agent rewrites says so, and takes no press that was already on its way", async (t) => {
  const { page, claude, ids, row, statuses } = await inInbox(t, ["Keep it?"]);
  await page.keyboard.press("j");
  // The press comes in the very frame in which the options change places.
  await row(0).evaluate((row) =>
    new MutationObserver((_, observer) => {
      if (!row.textContent.includes("Drop it?")) return;
      observer.disconnect();
      row.querySelector(".option").click();
    }).observe(row, { childList: true, subtree: true }),
  );
  await claude.call("ui_update", { sessionId: ids[0], spec: { title: "Drop it?", actions: ["No", "Yes"] } });
  await notice(row(0)).waitFor();
  assert.deepEqual(await statuses(), ["active"]);
  await row(0).locator(".change:not(.pending)").waitFor();
  await pause();
  await page.keyboard.press("2");
  assert.equal((await claude.ending(ids[0])).choice, "yes");
});

test("the notice leads to a change deep in a plan that is too long to be drawn whole", async (t) => {
  const section = (step, text) =>
    `## Step ${step}\n\n${text} number ${step}, which moves one more table and checks it.`;
  const long = (changed) => ({
    ...plan(""),
    content: Array.from({ length: 4000 }, (_, step) => section(step, step === changed ? "Drop" : "Keep")).join("\n\n"),
  });
  const { page, update } = await asked(t, "ui_create", { spec: long() });
  await update({ spec: long(3000) });
  await notice(page).waitFor();
  await pause();
  await notice(page).click();
  await page.locator(".changed", { hasText: "Drop number 3000" }).waitFor();
  await pause();
  const { y } = await page.locator(".changed").first().boundingBox();
  assert.ok(y > 0 && y < 600, `${y}`);
  assert.ok((await page.locator(".changed").count()) < 30);
});
