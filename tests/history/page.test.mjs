// The inbox's search, and an inbox that many agents share.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { configure, webhook } from "../away/support.mjs";
import { bash, hook, token } from "../hooks/support.mjs";
import { button, commentBox, inInbox, pause } from "../page/support.mjs";
import { agent, post } from "../support/agent.mjs";
import { accessibilityViolations, closeBrowser, openPage, scrollsSideways } from "../support/browser.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { sqlite } from "../support/sqlite.mjs";
import { tab } from "../support/tab.mjs";
import { copy, titles } from "./support.mjs";

after(closeBrowser);

const listed = (page, region) => page.getByRole("region", { name: region }).locator("h3").allTextContents();
const shows = (page, region, ...wanted) =>
  until(async () => (await listed(page, region)).join() === wanted.join(), `${region}: ${wanted}`);
const assertSound = async (page) =>
  assert.deepEqual([await accessibilityViolations(page), await scrollsSideways(page)], [[], false]);

/** An answer that nobody has read, and after it 120 finished questions. */
async function crowded(t) {
  const box = await sandbox(t);
  const claude = await agent(box);
  const ask = async (question) => (await claude.call("ui_ask", { question, options: ["Yes", "No"] })).sessionId;
  const [unread, routine] = [await ask("Use <b>Redis</b> 1?"), await ask("Routine")];
  await post(box, unread, "answer", { actionId: "no", comment: `Try ${"W".repeat(90)}` });
  await claude.call("ui_close", { sessionId: routine });
  await box.run(["stop"]);
  copy(box, routine, 119);
  await box.run(["open"]);
  return { box, ask, unread };
}

test("typing searches in place, and the search is still there after a look at a question", async (t) => {
  const { box, ask } = await crowded(t);
  await ask("Waiting");
  const page = await openPage(box, box.url, { viewport: { width: 320, height: 640 } });
  await page.locator(".row", { hasText: "Redis" }).getByText("Unread").waitFor();
  const field = page.getByRole("searchbox");
  await field.pressSequentially("redis 1");
  await shows(page, "History", "Use <b>Redis</b> 1?");
  await page.getByText(/^No; “Try W+”$/).waitFor();
  await assertSound(page);

  await page.getByRole("link", { name: "Redis" }).click();
  await page.locator(".ending").waitFor();
  await page.goBack();
  assert.equal(await field.inputValue(), "redis 1");
  await ask("Redis 1, again?");
  await shows(page, "History", "Redis 1, again?", "Use <b>Redis</b> 1?");
  await field.fill("nothing like it");
  await page.getByText("Nothing matches").waitFor();
  await field.clear();
  await shows(page, "Waiting", "Waiting", "Redis 1, again?");
});

test("the history pages to its end, and filters", async (t) => {
  const { box } = await crowded(t);
  mkdirSync(join(box.home, "shop"));
  const codex = await agent(box, { name: "codex-mcp-client", cwd: join(box.home, "shop") });
  await codex.call("ui_ask", { question: "From Codex" });
  const page = await openPage(box, `${box.url}/?token=${token(box)}`);
  hook(box, "claude-code", "PermissionRequest", bash("make"));
  await page.getByText("Run this command?").waitFor();
  await page.getByRole("link", { name: "History" }).click();
  for (const count of [50, 100]) {
    await page.getByText(`The latest ${count}`).waitFor();
    await button(page, "Show older").click();
  }
  await page.getByText("122 found").waitFor();
  assert.equal(new Set(await listed(page, "History")).size, 122);
  assert.equal(await button(page, "Show older").count(), 0);

  for (const [name, label, title] of [
    ["Project", "shop", "From Codex"],
    ["Agent", "Codex", "From Codex"],
    ["Outcome", "Unread", "Use <b>Redis</b> 1?"],
  ]) {
    await page.getByRole("combobox", { name }).selectOption({ label });
    await shows(page, "History", title);
    await page.getByRole("combobox", { name }).selectOption("");
    await page.getByText("The latest 50").waitFor();
  }
  await page.getByRole("combobox", { name: "Outcome" }).selectOption("waiting");
  await shows(page, "History", "From Codex");
  await page.getByLabel("Permission requests").check();
  await shows(page, "History", "Run this command? make", "From Codex");
});

test("a slow search finishes while agents keep asking", async (t) => {
  const { box, ask } = await crowded(t);
  const slowly = (route) => sleep(600).then(() => route.continue().catch(() => {}));
  const page = await openPage(box, `${box.url}/history`, { prepare: (page) => page.route(/api\/history$/, slowly) });
  await page.getByText("The latest 50").waitFor();
  await page.getByRole("searchbox").fill("redis");
  await until(async () => {
    await ask("Another").then(() => sleep(100));
    return (await listed(page, "History")).join() === "Use <b>Redis</b> 1?";
  });
});

test("using another page is no sight of a question, and using the inbox is", async (t) => {
  const box = await sandbox(t);
  const { url, posts } = await webhook(box);
  configure(box, `[notify]\nurl = "${url}"\nafter_seconds = 0`);
  const claude = await agent(box);
  await box.run(["open"]);
  const page = await openPage(box, box.url);
  await page.getByText("Nothing is waiting for you").waitFor();
  // The desk reports a person's presence once a second.
  const touch = () => pause().then(() => page.keyboard.press("Shift"));
  for (const place of ["Inbox", "Library"]) {
    await page.getByRole("link", { name: place }).click();
    await touch();
    await claude.call("ui_ask", { question: `While in the ${place}` });
    await touch();
  }
  await page.close();
  const { questions } = (await until(() => posts[0])).body;
  assert.deepEqual(
    questions.map(({ title }) => title),
    ["While in the Library"],
  );
});

test("Clear all clears the rows that were not listed too, and leaves an unread answer", async (t) => {
  const { box } = await crowded(t);
  const page = await openPage(box, box.url);
  const other = await openPage(box, box.url, { beside: page });
  await button(page, "Clear all").click();
  await shows(other, "Finished", "Use <b>Redis</b> 1?");
  await page.getByText("leaves the answers that no agent has read").waitFor();
  await page.getByTitle("Clear from the inbox").click();
  await shows(other, "Finished");
  await page.reload();
  await page.getByText("Nothing is waiting for you").waitFor();
  assert.equal(await page.locator(".row").count(), 0);
  assert.equal((await titles(box, { limit: 500 })).length, 121);
});

test("unread answers that do not fit are one press away, and come in as the others go", async (t) => {
  const { box, unread } = await crowded(t);
  await box.run(["stop"]);
  sqlite(box, `DELETE FROM questions WHERE id != '${unread}'`);
  copy(box, unread, 200);
  await box.run(["open"]);
  const page = await openPage(box, box.url);
  const more = page.getByRole("link", { name: "Show every unread answer" });
  await more.click();
  assert.equal(await page.getByRole("combobox", { name: "Outcome" }).inputValue(), "unread");
  for (const count of [50, 100, 150, 200]) {
    await page.getByText(`The latest ${count}`).waitFor();
    await button(page, "Show older").click();
  }
  await page.getByRole("link", { name: "Redis" }).waitFor();
  await page.goBack();
  await more.waitFor();
  assert.ok(!(await listed(page, "Finished")).includes("Use <b>Redis</b> 1?"));

  const { socket } = await tab(box);
  for (let copy = 1; copy <= 151; copy++) socket.send(JSON.stringify({ clear: { id: unread + copy } }));
  await more.waitFor({ state: "hidden" });
  await page.getByRole("link", { name: "Redis" }).waitFor();
});

test("a reload keeps the search and its filters, and the address never has them", async (t) => {
  const { box } = await crowded(t);
  const page = await openPage(box, `${box.url}/history`);
  const [field, agents] = [page.getByRole("searchbox"), page.getByRole("combobox", { name: "Agent" })];
  await agents.selectOption("Claude Code");
  await field.fill("redis");
  await shows(page, "History", "Use <b>Redis</b> 1?");
  await page.reload();
  await shows(page, "History", "Use <b>Redis</b> 1?");
  await until(async () => (await agents.inputValue()) === "Claude Code");
  assert.deepEqual([await field.inputValue(), page.url()], ["redis", `${box.url}/history`]);
});

test("a question that blocks its agent comes first, and a reason that is being typed is not disturbed", async (t) => {
  const { page, claude, ids, row } = await inInbox(t, ["First", "Second", "Third"]);
  await row(1).getByRole("button", { name: "Dismiss" }).click();
  await page.keyboard.type("not ");
  const waited = claude.ending(ids[1]);
  await shows(page, "Waiting", "Second", "First", "Third");
  await page.keyboard.type("1 now");
  await button(page, "Dismiss question").click();
  assert.equal((await waited).note, "not 1 now");
});

test("several are dismissed at once, each with what was written on it, and a later one is left", async (t) => {
  const viewport = { width: 320, height: 640 };
  const { page, claude, ids, row, statuses } = await inInbox(t, ["One", "Two", "Three"], { viewport });
  await row(0).getByRole("link").click();
  await commentBox(page).fill("My draft");
  await page.goBack();
  await button(page, "Select").click();
  await button(page, "Select all").click();
  await row(1).click();
  ids.push((await claude.call("ui_ask", { question: "Four" })).sessionId);
  await row(3).waitFor();
  await page.getByLabel("Reason (optional)").fill("Out of scope");
  await assertSound(page);
  await button(page, "Dismiss 2 questions").click();
  await shows(page, "Waiting", "Two", "Four");
  const [one, three] = [await claude.ending(ids[0]), await claude.ending(ids[2])];
  assert.deepEqual([one.note, one.comments[0].text, three.note], ["Out of scope", "My draft", "Out of scope"]);
  assert.deepEqual(await statuses(), ["closed", "active", "closed", "active"]);
});

test("a tab that is locked out keeps no title and no count", async (t) => {
  const box = await sandbox(t, { AGENT_UI_REQUIRE_TOKEN: "1" });
  const { url } = await (await agent(box)).call("ui_ask", { question: "Private?" });
  const page = await openPage(box, `${url}?token=${token(box)}`);
  await until(async () => (await page.title()) === "(1) Private? · AgentUI");
  await box.run(["token", "rotate"]);
  await page.getByText("This browser needs a link").waitFor();
  await until(async () => (await page.title()) === "AgentUI");
});
