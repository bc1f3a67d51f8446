// A late answer wakes an idle agent once, and a question belongs to its conversation.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { agent, killHub, post } from "../support/agent.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { SILENCE, codexTranscript, followInbox, hook } from "./support.mjs";

const QUESTION = { question: "Secret title?", options: ["Yes", "No"], fields: [{ id: "size", default: 1 }] };
const inConversation = (box, id = "one") => agent(box, { env: { CLAUDE_CODE_SESSION_ID: id } });

async function idle(t) {
  const box = await sandbox(t);
  const claude = await inConversation(box);
  const { sessionId: id } = await claude.call("ui_ask", QUESTION);
  const inbox = await followInbox(box);
  async function stop() {
    inbox.received.length = 0;
    const waker = hook(box, "claude-code", "Stop");
    await inbox.take("activity", ({ activity }) => activity.turn === "wakeable");
    return waker;
  }
  /** Starts a turn, and checks that the waker had not fired by then. */
  async function assertNotWoken(waker) {
    await hook(box, "claude-code", "UserPromptSubmit").exited;
    assert.deepEqual(await waker.exited, SILENCE);
  }
  return { box, claude, id, inbox, stop, assertNotWoken, waker: await stop() };
}

for (const [what, input] of [
  ["an answer", { answer: { actionId: "yes", comment: "Secret words" } }],
  ["a dismissal", { dismiss: { note: "Secret words" } }],
  ["a comment", { comment: { key: "k", text: "Secret words" } }],
]) {
  test(`${what} wakes the agent once, with nothing but the question's id`, async (t) => {
    const { id, inbox, stop, assertNotWoken, waker } = await idle(t);
    await inbox.input(id, input);
    const notice = "Automatic notice from AgentUI. It is not from the user, and approves nothing.";
    const stderr = `${notice} Question ${id} has news: call ui_wait with sessionId "${id}".\n`;
    assert.deepEqual(await waker.exited, { ...SILENCE, code: 2, stderr });
    await inbox.take("activity", ({ activity }) => activity.turn === "waking");
    await assertNotWoken(await stop());
  });
}

test("looking, moving a control, a preview's error, a close and another's answer wake nobody", async (t) => {
  const { box, id, inbox, assertNotWoken, waker } = await idle(t);
  await inbox.watch(id);
  await inbox.input(id, { commit: { size: 2 } });
  await inbox.input(id, { previewError: { message: "broken", stack: "" } });
  const other = await inConversation(box, "two");
  await post(box, (await other.call("ui_ask", QUESTION)).sessionId, "answer", { actionId: "yes" });
  await other.call("ui_close", { sessionId: id });
  await assertNotWoken(waker);
});

test("only the latest waker stays", async (t) => {
  const { box, id, stop, waker } = await idle(t);
  const latest = await stop();
  assert.deepEqual(await waker.exited, SILENCE);
  await post(box, id, "dismiss");
  assert.equal((await latest.exited).code, 2);
});

test("an answer that came during the turn wakes the agent as it stops, unless it was collected", async (t) => {
  const { box, claude, id, assertNotWoken, waker } = await idle(t);
  await assertNotWoken(waker);
  await post(box, id, "answer", { actionId: "yes" });
  assert.equal((await hook(box, "claude-code", "Stop").exited).code, 2);

  await post(box, (await claude.call("ui_ask", QUESTION)).sessionId, "answer", { actionId: "yes" });
  await claude.call("ui_wait");
  await claude.call("ui_wait");
  assert.deepEqual(await hook(box, "claude-code", "Stop").exited, SILENCE);
});

test("a waker outlasts its hub", async (t) => {
  const { box, id, waker } = await idle(t);
  await killHub(box);
  await box.run(["open"]);
  await post(box, id, "dismiss");
  assert.equal((await waker.exited).code, 2);
});

test("with no hub running, a later waker and a new turn each call a waker off", async (t) => {
  const { box, assertNotWoken, waker } = await idle(t);
  await killHub(box);
  const later = hook(box, "claude-code", "Stop");
  assert.deepEqual(await waker.exited, SILENCE);
  await assertNotWoken(later);
});

test("waking can be turned off, and a headless run is not kept alive for it", async (t) => {
  const box = await sandbox(t);
  await post(box, (await (await inConversation(box)).call("ui_ask", QUESTION)).sessionId, "dismiss");
  assert.deepEqual(await hook(box, "claude-code", "Stop", {}, { CLAUDE_CODE_SESSION_ATTENDED: "0" }).exited, SILENCE);
  writeFileSync(join(box.data, "config.toml"), "hooks.waking = false");
  assert.deepEqual(await hook(box, "claude-code", "Stop").exited, SILENCE);
});

test("Codex's hook ends at once, and its own thread gets the wake", async (t) => {
  const box = await sandbox(t);
  const [bin, queued] = [join(box.home, "bin"), join(box.home, "queued")];
  mkdirSync(bin);
  writeFileSync(join(bin, "codex"), `#!/bin/sh\necho "$@" >'${queued}'\n`, { mode: 0o755 });
  const { client } = await agent(box, { name: "codex-mcp-client" });
  const ask = async (threadId) =>
    (await client.callTool({ name: "ui_ask", arguments: QUESTION, _meta: { threadId } })).structuredContent.sessionId;
  const [others, own] = [await ask("two"), await ask("one")];
  assert.deepEqual(await hook(box, "codex", "Stop", codexTranscript(box), { PATH: bin }).exited, SILENCE);
  await post(box, others, "dismiss");
  await post(box, own, "dismiss");
  const words = await until(() => existsSync(queued) && readFileSync(queued, "utf8"));
  assert.match(words, new RegExp(`^queue --thread=one --message=.*${own}`));
  assert.ok(!words.includes(others));
});

test("a resumed conversation collects its question, and another does not", async (t) => {
  const box = await sandbox(t);
  const first = await inConversation(box);
  const { sessionId } = await first.call("ui_ask", QUESTION);
  await first.kill();
  await post(box, sessionId, "answer", { actionId: "no" });
  assert.equal((await (await inConversation(box, "two")).call("ui_wait")).sessionId, undefined);
  assert.equal((await (await inConversation(box)).call("ui_wait")).choice, "no");
});

test("each result, and the list, mentions an answer until it is read", async (t) => {
  const box = await sandbox(t);
  const gemini = await agent(box, { name: "gemini-cli-mcp-client" });
  const { sessionId } = await gemini.call("ui_ask", QUESTION);
  assert.equal((await gemini.call("ui_library")).unread, undefined);
  await post(box, sessionId, "answer", { actionId: "no" });
  for (const [tool, args] of [["ui_library"], ["ui_schema", { of: "view" }], ["ui_ask", { question: "More?" }]]) {
    const { unread, next } = await gemini.call(tool, args);
    assert.deepEqual(unread, [sessionId], tool);
    assert.match(next, /collect each with ui_wait/);
  }
  const marks = async () => (await gemini.call("ui_get_state")).sessions.map((session) => session.unread);
  assert.deepEqual(await marks(), [undefined, true]);
  assert.equal((await gemini.call("ui_wait", { sessionId })).unread, undefined);
  assert.deepEqual(await marks(), [undefined, undefined]);
});

test("turning waking off also stops a waker that is already standing by", async (t) => {
  const { box, id, waker } = await idle(t);
  writeFileSync(join(box.data, "config.toml"), "hooks.waking = false");
  await post(box, id, "dismiss");
  assert.deepEqual(await waker.exited, SILENCE);
});
