// One slow thing holds up nothing else. Each test keeps the slow thing from ending, so none of them needs a clock.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";

import { agent, hubStatus, post } from "../support/agent.mjs";
import { blobsOf } from "../support/disk.mjs";
import { hangingGit } from "../support/git.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { holdDatabase } from "../support/sqlite.mjs";
import { tab } from "../support/tab.mjs";
import { needsProc } from "./machine.mjs";

const choice = { question: "Go?", options: ["Yes", "No"] };
const working = { question: "Commit?", content: { kind: "diff", git: "working" } };

/** One that has ended and not been reaped still has an entry. */
const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

async function pingPong(person) {
  person.send("ping");
  await until(() => person.received.includes("pong"));
  person.received.splice(person.received.indexOf("pong"), 1);
}

test("while another program holds the database, reads go on and a write waits its turn", async (t) => {
  const box = await sandbox(t);
  const claude = await agent(box);
  const { sessionId } = await claude.call("ui_ask", choice);
  const release = await holdDatabase(box);

  let isAnswered = false;
  const answering = post(box, sessionId, "answer", { actionId: "yes" }).finally(() => (isAnswered = true));
  assert.equal((await fetch(box.url)).status, 200);
  assert.equal((await claude.call("ui_get_state", { sessionId })).session.status, "active");
  const person = await tab(box);
  assert.equal((await person.watch(sessionId)).question.id, sessionId);
  person.send({ input: { id: sessionId, ticket: 1, input: { comment: { key: "k", text: "waits too" } } } });
  await pingPong(person);
  assert.equal(isAnswered, false);

  release();
  assert.equal((await answering).status, 200);
  assert.equal((await claude.ending(sessionId)).choice, "yes");
});

test("while one question's text is being read for a tab, agents, other tabs and its own pings are served", async (t) => {
  const box = await sandbox(t);
  const claude = await agent(box);
  const plan = `${"A long line of the plan, in é and 🦀.\n\n".repeat(10_000)}The end.`;
  const { sessionId } = await claude.call("ui_ask", { question: "Plan?", content: plan });
  // Reading a pipe waits until something is written to it.
  const stored = join(box.data, "blobs", blobsOf(box)[0]);
  rmSync(stored);
  execFileSync("mkfifo", [stored]);
  const [reader, other] = [await tab(box), await tab(box)];
  reader.send({ watch: sessionId });
  await until(async () => (await claude.call("ui_get_state", { sessionId })).session.connectedClients === 1);

  const small = (await claude.call("ui_ask", choice)).sessionId;
  await other.watch(small);
  assert.equal(await other.input(small, { answer: { actionId: "no" } }), undefined);
  assert.equal((await claude.ending(small)).choice, "no");
  await pingPong(reader);
  assert.equal((await claude.call("ui_get_state")).sessions.length, 2);

  await writeFile(stored, plan);
  const { html } = (await reader.take("snapshot")).question.definition.spec.content[0];
  assert.match(html, /A long line of the plan, in é and 🦀/);
});

test("a git that hangs holds up no other call, and cancelling ends it and its children", needsProc, async (t) => {
  const box = await sandbox(t);
  const git = hangingGit(box);
  const claude = await agent(box, { env: git.env });
  const cancel = new AbortController();
  const asking = claude.raw("ui_ask", working, { signal: cancel.signal });
  const pid = await git.started();
  await claude.client.ping();
  await claude.call("ui_ask", choice);
  assert.ok(isRunning(pid));

  cancel.abort();
  await assert.rejects(asking);
  await until(() => !isRunning(pid));
  assert.equal((await hubStatus(box)).waiting, 1);
});

for (const [signal, code] of Object.entries({ SIGINT: 130, SIGHUP: 129 })) {
  test(`${signal} ends a command's git`, needsProc, async (t) => {
    const box = await sandbox(t);
    const git = hangingGit(box);
    writeFileSync(join(box.project, "call.json"), JSON.stringify({ tool: "ui_ask", arguments: working }));
    const asking = box.start(["ask", "--spec", "call.json"], { env: git.env });
    const pid = await git.started();
    asking.child.kill(signal);
    assert.equal((await asking.exited).code, code);
    await until(() => !isRunning(pid));
  });
}
