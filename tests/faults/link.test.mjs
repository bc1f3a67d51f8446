// The link between a client and the hub, when one of them is suspended, replaced or misunderstood.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { agent, hubStatus, killHub, post } from "../support/agent.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { tab } from "../support/tab.mjs";

const choice = { question: "Go?", options: ["Yes", "No"] };

/** One exchange on the local socket, as a client of 0.1.0 makes it. */
async function request(box, request) {
  const socket = connect(join(box.data, "hub.sock"));
  socket.write(`${JSON.stringify({ build: null, agent: "raw", request })}\n`);
  const [line] = await once(createInterface({ input: socket }), "line");
  socket.destroy();
  return JSON.parse(line);
}

for (const [where, folder] of Object.entries({ "": ".agentui", " with a long path": "deep".repeat(30) })) {
  test(`a hub whose folder${where} is deleted takes no more answers, and makes way for one new hub`, async (t) => {
    const parent = await sandbox(t);
    const box = await sandbox(t, { AGENT_UI_DATA_DIR: join(parent.home, folder) });
    const claude = await agent(box);
    const lost = (await claude.call("ui_ask", choice)).sessionId;
    const [person, { pid }] = [await tab(box), await hubStatus(box)];
    const closed = once(person.socket, "close");
    rmSync(box.data, { recursive: true });

    const { sessionId, url } = await claude.call("ui_ask", choice);
    await closed;
    assert.equal(new URL(url).origin, box.url);
    assert.notEqual((await hubStatus(box)).pid, pid);
    assert.equal((await post(box, lost, "answer", { actionId: "yes" })).status, 404);
    await post(box, sessionId, "answer", { actionId: "no" });
    assert.equal((await claude.ending(sessionId)).choice, "no");
    await box.run(["stop"]);
  });
}

test("an answer is refused once the database has been deleted", async (t) => {
  const box = await sandbox(t);
  const { sessionId } = await (await agent(box)).call("ui_ask", choice);
  rmSync(join(box.data, "agentui.db"));
  // The hub may have noticed already, and gone.
  const { status } = await post(box, sessionId, "answer", { actionId: "yes" }).catch(() => ({}));
  assert.notEqual(status, 200);
});

test("a client that is suspended past its time limit still gets what the hub said meanwhile", async (t) => {
  const box = await sandbox(t);
  const claude = await agent(box);
  const { sessionId } = await claude.call("ui_ask", choice);
  const asking = box.start(["ask", "Later?", "--timeout", "2"]);
  await until(() => asking.output.stderr.includes("/s/"));
  const waiting = claude.call("ui_wait", { sessionId, timeoutMs: 2_000 });
  await claude.call("ui_get_state");
  const signalBoth = (signal) => [claude.pid, asking.child.pid].forEach((pid) => process.kill(pid, signal));
  signalBoth("SIGSTOP");
  await post(box, sessionId, "answer", { actionId: "yes" });
  // Past the wait, and past the five seconds that a client allows the hub after it.
  await sleep(7_500);
  signalBoth("SIGCONT");
  assert.equal((await waiting).choice, "yes");
  assert.equal((await asking.exited).code, 4);
});

test("an update that is sent again is applied once, even by the next hub", async (t) => {
  const box = await sandbox(t);
  const claude = await agent(box);
  const { sessionId: id } = await claude.call("ui_ask", { question: "Q", fields: [{ id: "name", default: "" }] });
  const update = { Update: { id, key: "k", update: { values: { name: "pushed" } }, assets: [] } };
  assert.equal((await request(box, update)).Report.session.revision, 2);
  await (await tab(box)).input(id, { commit: { name: "mine" } });
  await killHub(box);
  await claude.call("ui_get_state");
  const { revision, values } = (await request(box, update)).Report.session;
  assert.deepEqual([revision, values], [2, { name: "mine" }]);
});

test("a response that cannot be read is an error, and the request is not sent again", async (t) => {
  const box = await sandbox(t);
  mkdirSync(box.data);
  const heard = [];
  const standIn = createServer((socket) => {
    createInterface({ input: socket }).on("line", (line) => {
      const [kind] = Object.keys(JSON.parse(line).request);
      heard.push(kind);
      socket.write(kind === "Attend" ? '"Done"\n' : '"FromTheFuture"\n');
    });
  }).listen(join(box.data, "hub.sock"));
  t.after(() => standIn.close());
  const refusal = await (await agent(box)).refusal("ui_update", { sessionId: "a", values: { b: 1 } });
  assert.match(refusal, /cannot read the hub's response/);
  assert.deepEqual(heard, ["Attend", "Update"]);
});

test("a client of 0.1.0 is refused in the words that it knows", async (t) => {
  const box = await sandbox(t);
  await box.run(["open"]);
  assert.equal((await request(box, { Read: { id: "none", since: 0 } })).Refused.listed[0].path, "sessionId");
});

test("a command whose reader has gone ends quietly, and an answer that it could not print stays unread", async (t) => {
  const box = await sandbox(t);
  const { sessionId } = await (await agent(box)).call("ui_ask", choice);
  await post(box, sessionId, "answer", { actionId: "yes" });
  for (const args of [["status"], ["doctor"], ["open"], ["prune"], ["completions", "bash"], ["wait", sessionId]]) {
    const { child, exited } = box.start(args);
    child.stdout.destroy();
    const { code, stderr } = await exited;
    assert.deepEqual([code, /panicked/.test(stderr)], [141, false], args[0]);
  }
  assert.equal((await tab(box)).hello.inbox.rows.find(({ id }) => id === sessionId).read, false);
  assert.equal(readFileSync(join(box.data, "hub.log"), "utf8"), "");
});
