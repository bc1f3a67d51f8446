// A hook's card is for the holder of the token alone.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { agent, post } from "../support/agent.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { sqlite } from "../support/sqlite.mjs";
import { tab } from "../support/tab.mjs";
import { bash, followInbox, hook, token } from "./support.mjs";

const SECRET = "hunter2";

async function withCard(t) {
  const box = await sandbox(t);
  const inbox = await followInbox(box);
  const early = await tab(box);
  const running = hook(box, "claude-code", "PermissionRequest", bash(`login ${SECRET}`));
  const { id } = await inbox.waiting();
  async function isStillWaiting() {
    await inbox.input(id, { answer: { actionId: "refuse" } });
    assert.match((await running.exited).stdout, /"message":"The user refused this."/);
  }
  return { box, inbox, early, id, isStillWaiting };
}

test("a tab without the token is told that something waits, and can neither read it nor touch it", async (t) => {
  const { box, early, id, isStillWaiting } = await withCard(t);
  const late = await tab(box);
  for (const row of [await early.take("row"), late.hello.inbox.rows[0]]) {
    assert.match(row.card.description, /agentui open/);
    assert.doesNotMatch(JSON.stringify(row), new RegExp(`${SECRET}|${box.project}|Claude`));
  }
  late.send({ watch: id });
  await late.take("locked");
  const comment = { key: "k", text: "injected" };
  for (const input of [{ answer: { actionId: "allow_once" } }, { dismiss: {} }, { comment }, { commit: {} }]) {
    assert.match(await late.input(id, input), /needs the token/);
  }
  late.send({ clear: { id } });
  assert.match((await late.take("refused", ({ ticket }) => !ticket)).message, /needs the token/);

  await isStillWaiting();
  await early.take("cleared");
  assert.deepEqual((await tab(box)).hello.inbox.rows, []);
  assert.doesNotMatch(JSON.stringify([early.received, late.received]), new RegExp(SECRET));
});

test("every route about a card wants the token", async (t) => {
  const { box, id, isStillWaiting } = await withCard(t);
  const escaped = `%${id.charCodeAt(0).toString(16)}${id.slice(1)}`;
  for (const name of [id, escaped]) {
    for (const route of ["answer", "dismiss", "image"]) {
      assert.equal((await post(box, name, route, { actionId: "allow_once" })).status, 401, route);
    }
    for (const path of [`/api/session/${name}/listing/unified/1/0/0`, `/asset/${name}/any`]) {
      assert.equal((await fetch(box.url + path)).status, 401, path);
      assert.equal((await fetch(`${box.url + path}?token=${token(box)}`)).status, 404, path);
    }
  }
  await isStillWaiting();
});

test("no tool lists, reads, updates, saves or closes a card, even in its own conversation", async (t) => {
  const { box, id, isStillWaiting } = await withCard(t);
  const claude = await agent(box, { env: { CLAUDE_CODE_SESSION_ID: "one" } });
  const isHidden = async () => {
    assert.deepEqual((await claude.call("ui_get_state")).sessions, []);
    assert.match((await claude.call("ui_wait")).next, /no open question and no unread answer\.[^"]*$/);
    for (const [tool, more] of [
      ["ui_get_state"],
      ["ui_wait"],
      ["ui_close"],
      ["ui_update", { values: {} }],
      ["ui_save", { name: "Copy" }],
    ]) {
      assert.match(await claude.refusal(tool, { sessionId: id, ...more }), /no question has this id/, tool);
    }
    assert.match((await box.run(["wait", id])).stderr, /no question has the id/);
  };
  await isHidden();
  await isStillWaiting();
  await isHidden();
});

test("after seven days a request for permission is gone from the disk, and other cards stay", async (t) => {
  const box = await sandbox(t);
  let inbox = await followInbox(box);
  const plan = { tool_name: "ExitPlanMode", tool_input: { plan: "# Old plan" } };
  const ages = [];
  for (const [fields, days] of [
    [bash(`login ${SECRET} ${"x ".repeat(5000)} ${SECRET}`), 7.1],
    [bash("recent"), 6.9],
    [plan, 8],
  ]) {
    const running = hook(box, "claude-code", "PermissionRequest", fields);
    const { id } = await inbox.waiting();
    await inbox.input(id, { answer: { actionId: "allow_once" } });
    await running.exited;
    await inbox.row((row) => row.id === id && row.card.ending);
    ages.push([id, Math.round(Date.now() - days * 86_400_000)]);
  }
  await box.run(["stop"]);
  for (const [id, time] of ages) {
    sqlite(box, `UPDATE questions SET card = json_set(card, '$.createdAt', ${time}) WHERE id = '${id}'`);
  }
  const files = () => readdirSync(box.data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const holdsSecret = () => files().some((file) => readFileSync(join(file.parentPath, file.name)).includes(SECRET));
  assert.ok(holdsSecret());

  await box.run(["open"]);
  await until(() => !holdsSecret());
  inbox = await followInbox(box);
  const titles = inbox.rows().map(({ card }) => card.title);
  assert.deepEqual(titles.sort(), ["Approve this plan? Old plan", "Run this command? recent"]);
});
