// What the person is asked for a model or an agent is what it wants, and all that they say gets back to it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { hubStatus, post } from "../support/agent.mjs";
import { until } from "../support/sandbox.mjs";
import { tab } from "../support/tab.mjs";
import { asks, openai, says } from "./support/server.mjs";
import { assertEnded, scripted, withAgent } from "./support/terminal.mjs";

const QUESTION = { question: "Ship it?", options: ["Yes", "No"], content: { kind: "code", value: "a\nb\nc" } };
const withToken = (box) => ({ authorization: `Bearer ${readFileSync(join(box.data, "token"), "utf8").trim()}` });

async function asking(box, prompt, ...flags) {
  const run = box.begin(prompt, "--ask", ...flags);
  const [, id] = await until(() => /\/s\/(\w+)\n/.exec(run.output.stderr), "the address");
  return { ...run, id };
}

/** Kills a run once its question is in the history, and gives the conversation's id. */
async function kill(box, run) {
  const { conversation_id: id } = JSON.parse((await box.run(["conversations", "list", "--json"])).stdout);
  await until(async () => (await box.run(["conversations", "show", id, "--json"])).stdout.includes(run.id));
  run.child.kill("SIGKILL");
  await until(() => run.child.signalCode);
  return id;
}

test("each lasting grant is a button with the agent's name for it, and a path that is only a location shows", async (t) => {
  const box = await withAgent(t);
  const run = await asking(box, "remove");
  const { actions, content } = (await (await tab(box)).watch(run.id)).question.definition.spec;
  assert.deepEqual(
    actions.map(({ label }) => label),
    ["Allow once", "Always allow: Bypass permissions", "Always allow: allow_always", "Refuse"],
  );
  assert.equal(content[0].value, "/srv/app/keys.pem");
  await post(box, run.id, "answer", { actionId: actions[2].id }, withToken(box));
  assertEnded(await run.ended, "Success", "Got id-allow_always.\n");
});

test("a new turn withdraws the approval of one that died", async (t) => {
  const box = await withAgent(t);
  const first = await asking(box, "build");
  const second = await asking(box, "edit", "--conversation-id", await kill(box, first));
  assert.equal((await hubStatus(box)).waiting, 1);
  assert.equal((await post(box, first.id, "answer", { actionId: "allow_once" }, withToken(box))).status, 409);
  await post(box, second.id, "dismiss");
  assertEnded(await second.ended, "Success");
});

test("notes are in the transcript, and later turns have them", async (t) => {
  const box = await scripted(t, openai, [asks(QUESTION), says("Will do.")]);
  const run = await asking(box, "Review it");
  const notes = [{ block: 0, file: "a.rs", lines: [2, 3], quote: "b\nc", text: "Rename these" }];
  await post(box, run.id, "answer", { actionId: "no", notes });
  await box.followUp(await run.ended, "And now?");
  assert.match(box.sent(-1)[1], /Answer: No\nNote on a\.rs, lines 2 to 3: Rename these\n> b\n> c/);
});

test("an answer that comes after its turn has died reaches the next turn, and only then counts as read", async (t) => {
  const box = await scripted(t, openai, [asks(QUESTION), says("Shipping.")]);
  const run = await asking(box, "Review it");
  const id = await kill(box, run);
  await post(box, run.id, "answer", { actionId: "yes", comment: "after lunch" });
  const isRead = async () => (await tab(box)).hello.inbox.rows[0].read;
  assert.match((await box.run(["conversations", "show", id])).stdout, /Answer: Yes\nafter lunch/);
  assert.equal(await isRead(), false);
  assertEnded(await box.followUp({ id }, "Well?"), "Success");
  assert.equal(box.sent(-1)[1].match(/Answer: Yes\nafter lunch/g).length, 1);
  assert.equal(await isRead(), true);
});

test("a comment on a question that Ctrl-C withdraws stays in the history", async (t) => {
  const box = await scripted(t, openai, [asks(QUESTION)]);
  const run = await asking(box, "Review it");
  await (await tab(box)).input(run.id, { comment: { key: "k", text: "wrong branch" } });
  run.child.kill("SIGINT");
  const { id } = await run.ended;
  assert.match((await box.run(["conversations", "show", id])).stdout, /Answer: Withdrawn\nwrong branch/);
  assert.equal((await tab(box)).hello.inbox.rows[0].read, false, "no model has been sent it");
});
