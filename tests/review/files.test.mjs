// A way through a large diff.
import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { isOnScreen, shown } from "../evidence/support.mjs";
import { button, pause } from "../page/support.mjs";
import { agent, post } from "../support/agent.mjs";
import { accessibilityViolations, closeBrowser, scrollsSideways } from "../support/browser.mjs";
import { blobsOf, bytesIn } from "../support/disk.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { numbered, pressGutter, repository, writeNote } from "./support.mjs";

after(closeBrowser);

const edited = (value) => numbered(100).replace("= 50;", `= ${value};`);
const names = ["src/a.rs", "src/deep/er/b.rs", "src/deep/er/c.rs", "z.rs"];
const each = (text) => Object.fromEntries(names.map((name) => [name, text]));
const content = { kind: "diff", git: "working", partial: true };

async function review(t, options) {
  let project;
  function prepare(_, repository) {
    project = repository;
    project.commit({ ...each(numbered(100)), "Cargo.lock": "a\n" });
    project.write({ ...each(edited(1)), "Cargo.lock": "b\n" });
  }
  const opened = await shown(t, content, { prepare, ...options });
  const file = (name) => opened.page.locator(`.file-box[data-path="${name}"]`);
  return { ...opened, project, file };
}

test("the tree filters and counts notes, lock files fold, and keys go through files and changes", async (t) => {
  const { page, file } = await review(t);
  const rows = () => page.locator(".tree bdi").allTextContents();
  await page.getByText("0 of 5 viewed").waitFor();
  assert.deepEqual(await rows(), ["Cargo.lock", "src/", "a.rs", "deep/er/", "b.rs", "c.rs", "z.rs"]);
  assert.equal(await file("Cargo.lock").locator("details[open]").count(), 0);
  await button(page, "deep").click();
  await until(async () => (await rows()).length === 5);
  await page.getByLabel("Filter files").fill("er/ C.");
  await until(async () => `${await rows()}` === "src/deep/er/,c.rs");
  assert.deepEqual(await page.locator(".file-box:visible .path").allTextContents(), [names[2]]);
  assert.equal(await page.locator(".files").getAttribute("data-filtered"), "The filter hides 4 files.");
  await page.getByLabel("Filter files").fill("");
  await page.getByLabel("Filter files").blur();

  const reached = () => page.evaluate(() => document.activeElement.closest(".file-box")?.dataset.path);
  for (const [key, name] of [
    ["j", "Cargo.lock"],
    ["j", names[0]],
    ["j", names[1]],
    ["k", names[0]],
    ["]", names[0]],
    ["]", names[1]],
    ["[", names[0]],
  ]) {
    await page.locator(".file[open] .chunk:not([data-layout]), [aria-busy]").first().waitFor({ state: "detached" });
    await page.keyboard.press(key);
    await until(async () => (await reached()) === name, `${key} to reach ${name}`);
  }
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await writeNote(page, "by keyboard");
  await page.getByRole("link", { name: /a\.rs.*1 note/ }).waitFor();
  await page.getByText("Note src/a.rs, line 50, before the change").waitFor();
  assert.deepEqual(await accessibilityViolations(page), []);
});

test("Viewed survives a reload and a round, and clears only for the file that changed", async (t) => {
  const { page, claude, sessionId, project, file } = await review(t);
  for (const name of names.slice(0, 2)) await page.getByLabel(`Viewed: ${name}`).check();
  await page.reload();
  await page.getByText("2 of 5 viewed").waitFor();
  assert.equal(await file(names[0]).locator("details[open]").count(), 0);
  project.write({ [names[1]]: edited(2) });
  await page.goto((await claude.call("ui_ask", { question: "Q", content, follows: sessionId })).url);
  await page.locator(".rounds").getByText("1 file changed").waitFor();
  assert.deepEqual(await page.locator(".line:is(.added, .removed)").allTextContents(), [
    "let line_50 = 1;",
    "let line_50 = 2;",
  ]);
  await button(page, "Whole").click();
  await page.getByText("1 of 5 viewed").waitFor();
  assert.deepEqual(await Promise.all(names.slice(0, 2).map((name) => page.getByLabel(`Viewed: ${name}`).isChecked())), [
    true,
    false,
  ]);
});

test("context comes from the files as they were, and takes notes; a file can be rejected, also on a phone", async (t) => {
  const { page, claude, sessionId, project, file } = await review(t, { viewport: { width: 320, height: 700 } });
  project.write(each("overwritten since\n"));
  const numbers = () =>
    file("z.rs")
      .locator("[data-new]")
      .evaluateAll((lines) => [lines[0], lines.at(-1)].map((line) => +line.dataset.new));
  await page.getByText("5 files changed").click();
  await page.getByRole("link", { name: "z.rs" }).click();
  await file("z.rs").locator("[data-layout]:not([aria-busy])").waitFor();
  await file("z.rs").getByRole("button", { name: "↑ 20 more" }).click();
  await file("z.rs").getByRole("button", { name: "Show 47 lines" }).click();
  await until(async () => `${await numbers()}` === "27,100");
  await pressGutter(file("z.rs").locator('[data-new="30"]'));
  await writeNote(page, "context");
  await page.getByLabel("Reject: z.rs").check();
  await page.reload();
  await page.getByText("Rejected: z.rs").waitFor();
  await file("z.rs").locator(".note-card").waitFor();
  assert.equal(await scrollsSideways(page), false);
  await button(page, "Submit").click();
  const { output, next } = await claude.ending(sessionId);
  assert.deepEqual(
    [output.rejectedFiles, output.annotations[0].lines, output.annotations[0].quote],
    [["z.rs"], [30, 30], "let line_30 = 30;"],
  );
  assert.match(next, /rejectedFiles/);
  assert.equal(project.git("status", "--porcelain").trim().split("\n").length, 5);

  project.write({ ...each(edited(1)), [names[0]]: edited(2) });
  await page.goto((await claude.call("ui_ask", { question: "Q", content, follows: sessionId })).url);
  await page.getByText("1 file changed, 1 rejected file unchanged").waitFor();
  await file("z.rs").getByText("you rejected this").waitFor();
});

test("whitespace can be hidden, a long replacement lines up, and ranges cover what was dragged over", async (t) => {
  const lines = (sign, count, text) => numbered(count, (number) => `${sign}${text(number)}`);
  const long = (word) => (number) => `${word} ${number} ${"and so on ".repeat(8)}`;
  const value =
    `--- a/a\n+++ b/a\n@@ -1,5 +1,3 @@\n same\n-gone 1\n-gone 2\n again\n-x  = 1\n+  x = 1\n` +
    `--- a/b\n+++ b/b\n@@ -1,300 +1,300 @@\n${lines("-", 300, long("old"))}${lines("+", 300, long("new"))}`;
  const { box, page, claude, sessionId } = await shown(t, { kind: "diff", value });
  assert.equal(await page.getByLabel("Reject").count(), 0);
  assert.equal((await post(box, sessionId, "answer", { actionId: "submit", rejectedFiles: ["a"] })).status, 400);
  for (const [file, from, to] of [
    ["a", 1, 3],
    ["b", 1, 35],
  ]) {
    await pressGutter(page.locator(`[data-new-path="${file}"] [data-old="${from}"]`));
    await pressGutter(page.locator(`[data-new-path="${file}"] [data-old="${to}"]`), { modifiers: ["Shift"] });
    await writeNote(page, file);
  }
  await button(page, "Hide whitespace").click();
  await page.getByText("whitespace hidden").waitFor();
  assert.deepEqual(await page.locator('[data-new-path="a"] :is(.added, .removed)').allTextContents(), [
    "gone 1",
    "gone 2",
  ]);
  await button(page, "Split").click();
  await page.locator('[data-new-path="b"] .chunk').nth(1).scrollIntoViewIfNeeded();
  await page.locator('.pair:has([data-old="200"]):has(.added[data-new="200"])').waitFor();
  await pause();
  await button(page, "Submit").click();
  const [first, second] = (await claude.ending(sessionId)).output.annotations;
  assert.deepEqual([first.side, first.lines, first.quote], ["old", [1, 3], "same\ngone 1\ngone 2"]);
  assert.equal(second.quote, numbered(35, long("old")).slice(0, -1));
});

test("the keys reach a change that has not been fetched", async (t) => {
  const body = `${numbered(900, (number) => `same ${number}`).replace(/^(?=.)/gm, " ")}+found\n`;
  const { page } = await shown(t, { kind: "diff", value: `--- a/a\n+++ b/a\n@@ -1,900 +1,901 @@\n${body}` });
  await page.locator(".fold").first().waitFor();
  await page.keyboard.press("]");
  await until(() => isOnScreen(page.locator(".added[data-reached]")));
});

test("rounds share on disk what did not change", async (t) => {
  const box = await sandbox(t);
  const { commit, write } = repository(box);
  const files = (line) =>
    Object.fromEntries(
      Array.from({ length: 60 }, (_, file) => [`f${file}.rs`, numbered(600, (number) => line(file, number))]),
    );
  commit(files((file, number) => `let value_${file}_${number} = ${number};`));
  write(files((file, number) => `let value_${file}_${number} = ${number < 300 ? -number : number};`));
  const claude = await agent(box);
  const { sessionId } = await claude.call("ui_ask", { question: "Q", content });
  const size = () => bytesIn(`${box.data}/blobs`);
  const [first, count] = [size(), blobsOf(box).length];
  await claude.call("ui_ask", { question: "Q", content, follows: sessionId });
  assert.equal(blobsOf(box).length, count);
  write({ "f7.rs": "rewritten\n" });
  await claude.call("ui_ask", { question: "Q", content, follows: sessionId });
  assert.ok(size() - first < first / 4, `${first} bytes grew to ${size()}`);
});

test("notes and rejections follow a renamed file, and a rejection lasts until the next answer", async (t) => {
  const { box, page, claude, sessionId, project, file } = await review(t);
  project.write({ "new.rs": numbered(5, (number) => `brand new ${number}`) });
  const follow = async (notes, rejectedFiles) => {
    const { sessionId: id } = await claude.call("ui_ask", { question: "Q", content, follows: sessionId });
    if (notes) await post(box, id, "answer", { actionId: "submit", notes, rejectedFiles });
    return id;
  };
  await page.getByLabel(`Reject: ${names[0]}`).check();
  await page.waitForURL(new RegExp(await follow()));
  await page.getByText(`Rejected: ${names[0]}`).waitFor();

  await follow(
    [
      ["z.rs", 50],
      ["new.rs", 2],
    ].map(([file, line]) => ({ block: 0, file, side: "new", lines: [line, line], text: "x" })),
    ["z.rs"],
  );
  project.git("mv", "z.rs", "y.rs");
  renameSync(join(box.project, "new.rs"), join(box.project, "better.rs"));
  await follow();
  const last = await follow();
  await page.goto(`${box.url}/s/${last}`);
  await file("y.rs").waitFor();
  await pause();
  await button(page, "Changed by the agent").click();
  await button(page, "Submit").click();
  const { annotations, rejectedFiles } = (await claude.ending(last)).output;
  assert.deepEqual(
    annotations.map(({ file, outdated }) => [file, outdated]),
    [
      ["y.rs", undefined],
      ["better.rs", undefined],
    ],
  );
  assert.deepEqual(rejectedFiles.sort(), [names[0], "y.rs"]);
});

test("an open thread on an unchanged file is shown with its lines, and the tree counts it", async (t) => {
  const { box, page, claude, sessionId, project, file } = await review(t);
  await page.getByLabel(`Viewed: ${names[1]}`).check();
  const note = (file, side) => ({ block: 0, file, side, lines: [50, 50], text: `On ${file}` });
  const notes = [note(names[1], "new"), note(names[2], "old"), note(names[3], "new")];
  await post(box, sessionId, "answer", { actionId: "submit", notes });
  project.write({ [names[0]]: edited(2) });
  const replies = [{ to: "n1", text: "It must stay" }];
  const next = await claude.call("ui_ask", { question: "Q", content, follows: sessionId, replies });
  await page.waitForURL(next.url);
  await page.locator(".rounds").getByText("1 file changed").waitFor();
  await file(names[1]).locator(".noted + .note-card").getByText("It must stay").waitFor();
  assert.deepEqual(await file(names[1]).locator(".noted").allTextContents(), ["let line_50 = 1;"]);
  assert.equal(await page.locator(".for-threads .line:is(.added, .removed)").count(), 0);
  await file(names[2]).getByText(`On ${names[2]}`).waitFor();
  await page.getByRole("link", { name: /b\.rs.*1 note/ }).waitFor();

  await page.getByLabel("Filter files").fill("z.rs");
  await file(names[1]).waitFor({ state: "hidden" });
  await button(page, "Show the agent's reply").click();
  await until(async () => (await file(names[1]).isVisible()) && isOnScreen(page.getByText("It must stay")));

  await file(names[3]).getByRole("button", { name: "Resolve" }).click();
  await file(names[3]).getByText("Resolved").waitFor();
  project.write({ [names[0]]: edited(3) });
  await page.waitForURL((await claude.call("ui_ask", { question: "Q", content, follows: sessionId })).url);
  await page.locator("[data-comparison] .line.added", { hasText: "= 3;" }).waitFor();
  assert.deepEqual(await page.locator(".for-threads .path").allTextContents(), names.slice(1, 3));
});

test("on a phone the answer bar leaves most of the screen to the diff", async (t) => {
  const phone = { hasTouch: true, isMobile: true, viewport: { width: 375, height: 667 } };
  const { page, file } = await review(t, { ...phone, options: ["Approve", "Request changes"] });
  await pressGutter(file(names[0]).locator(".line.added"));
  await writeNote(page, "Why?");
  await page.getByText("1 note will go").waitFor();
  const { height } = await page.locator(".dock").boundingBox();
  assert.ok(height < 667 / 4.5, `${height} px`);
  assert.deepEqual([await scrollsSideways(page), await accessibilityViolations(page)], [false, []]);
});
