// The list, the options, comments and dismissing.
import assert from "node:assert/strict";
import { test } from "node:test";

import { agent, hubStatus, post } from "../support/agent.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { CHOICE, asked, openInbox, pause } from "./support.mjs";

test("it starts the hub, counts as a tab, and shows a new question at once", async (t) => {
  const box = await sandbox(t);
  const term = openInbox(box);
  await term.shows("Nothing is waiting for you");
  await until(async () => (await hubStatus(box)).agents === 0);
  assert.equal((await hubStatus(box)).tabs, 1);

  const asker = await agent(box);
  const { sessionId } = await asker.call("ui_create", { spec: { ...CHOICE, description: "For the sessions." } });
  await term.shows(/1 waiting.*Claude Code · project.*For the sessions\..*1 {2}Redis.*2 {2}Memcached/s);
  assert.ok(term.raw().includes("\x07"), "the bell rings");
  await pause();
  term.press("2");
  assert.equal((await asker.ending(sessionId)).output.choice, "memcached");
  await term.shows(/0 waiting.*Not picked: Redis · None.*Memcached · Read by the agent/s);
});

test("a dangerous option has no digit, and takes Enter", async (t) => {
  const { term, state, output } = await asked(t, CHOICE);
  term.press("3");
  await pause();
  assert.equal((await state()).status, "active");
  await term.goTo("None");
  term.press("Enter");
  assert.equal((await output()).choice, "none");
});

test("j and k change the question, and an answer moves on to the next", async (t) => {
  const { term, create, output, state } = await asked(t, CHOICE);
  const second = await create({ title: "Deploy now?", actions: ["Yes please", "Later"] });
  await term.shows("2 waiting");
  assert.match(term.screen(), /1 {2}Redis/);
  term.press("j");
  await term.shows("1  Yes please");
  term.press("k");
  await term.shows("1  Redis");
  term.press("1");
  assert.equal((await output()).choice, "redis");
  await term.shows("1  Yes please");
  assert.equal((await state(second)).status, "active");
});

test("a question that blocks its agent goes to the top, and the selection stays", async (t) => {
  const { term, asker, create } = await asked(t, CHOICE);
  const sessionId = await create({ title: "Deploy now?", actions: ["Yes please", "Later"] });
  const waited = asker.ending(sessionId);
  await term.shows(/● Deploy now\?.*agent blocked\n ● Which cache\?[^]*1 {2}Redis/);
  term.press("k");
  await term.shows("1  Yes please");
  term.press("2");
  assert.equal((await waited).output.choice, "later");
});

test("a comment goes at once with Ctrl-S, and one that is kept goes with the answer", async (t) => {
  const { term, asker, id, output } = await asked(t, CHOICE);
  term.type("cIs 1 enough?\rOr 2?");
  term.press("Ctrl-S");
  const { events } = await asker.call("ui_wait", { sessionId: id, wakeOn: ["comment"], timeoutMs: 20_000 });
  assert.match(JSON.stringify(events), /Is 1 enough\?\\nOr 2\?/);
  await term.shows(/You {2}sent/);
  await pause();
  term.type("cnaïve 日本");
  await term.shows("Comment: naïve 日本");
  await term.escape();
  term.press("1");
  const { choice, comments } = await output();
  assert.deepEqual([choice, ...comments.map(({ text }) => text)], ["redis", "Is 1 enough?\nOr 2?", "naïve 日本"]);
});

test("after Esc the keys are shortcuts again, and quitting says that words were not sent", async (t) => {
  const { term } = await asked(t, CHOICE);
  term.press("Tab", ..."hi");
  await term.shows(/Comment: hi\n +▪ {2}Redis/);
  await term.escape();
  await term.shows("1  Redis");
  term.press("q");
  assert.equal((await term.exited).code, 0);
  assert.match(term.screen(), /does not have what you wrote/);
});

test("Something else asks for words first", async (t) => {
  const box = await sandbox(t);
  const { exited } = box.start(["ask", "Which cache?", "--option", "Redis", "--option", "Memcached"]);
  await until(async () => (await hubStatus(box)).waiting);
  const term = openInbox(box);
  await term.shows("Something else");
  await term.goTo("Something else");
  term.press("Enter");
  await term.shows("Write what you want instead");
  term.type("Valkey");
  await term.shows("Comment: Valkey");
  await term.escape();
  term.press("Enter");
  assert.match((await exited).stdout, /Valkey/);
});

test("dismissing takes two steps and an optional reason", async (t) => {
  const { term, ending, state } = await asked(t, CHOICE);
  term.press("d");
  await term.shows("Enter dismiss");
  await term.escape();
  assert.equal((await state()).status, "active");
  term.press("d");
  await term.shows("Enter dismiss");
  await pause();
  term.type("Not my call\r");
  const result = await ending();
  assert.equal(result.status, "closed");
  assert.match(JSON.stringify(result), /Not my call/);
  await term.shows("Your reason: Not my call");
  await term.goTo("Clear from the inbox");
  term.press("Enter");
  await term.shows("Nothing is waiting for you");
});

test("an answer from the page shows here", async (t) => {
  const { box, term, id } = await asked(t, CHOICE);
  assert.equal((await post(box, id, "answer", { actionId: "redis" })).status, 200);
  await term.shows(/0 waiting.*Redis · Sent/s);
});
