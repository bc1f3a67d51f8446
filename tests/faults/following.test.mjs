// A new round that meets a failed write, or a note that is on its way.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { agent, post } from "../support/agent.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { holdDatabase, sqlite } from "../support/sqlite.mjs";
import { tab } from "../support/tab.mjs";

test("a round is not made if the one before cannot be withdrawn", async (t) => {
  const box = await sandbox(t);
  const claude = await agent(box);
  const round = (content, follows) => ({ question: "Go?", content, options: ["Yes", "No"], follows });
  const { sessionId } = await claude.call("ui_ask", round("One"));
  const change = (statement) => sqlite(box, `.timeout 5000\n${statement};`);
  change("CREATE TRIGGER broken BEFORE UPDATE OF state ON questions BEGIN SELECT raise(ABORT, 'broken'); END");
  await claude.refusal("ui_ask", round("Two", sessionId));
  assert.equal((await claude.call("ui_get_state")).sessions.length, 1);

  change("DROP TRIGGER broken");
  assert.equal((await claude.call("ui_ask", round("Two", sessionId))).round, 2);
  assert.equal((await post(box, sessionId, "answer", { actionId: "yes" })).status, 409);
});

test("a note that waits its turn behind a new round keeps its place", async (t) => {
  const box = await sandbox(t);
  const claude = await agent(box);
  const content = (value) => [{ kind: "markdown", value }];
  const { sessionId } = await claude.call("ui_ask", { question: "Go?", content: content("Keep the bucket.") });
  const person = await tab(box);
  const release = await holdDatabase(box);

  const spec = { title: "Go?", content: content("First copy it.\n\nKeep the bucket.") };
  const updated = claude.call("ui_update", { sessionId, spec });
  await sleep(300);
  const note = { key: "n", text: "Why?", block: 0, at: 0, round: 1, lines: [1, 1], quote: "Keep the bucket." };
  const sent = person.input(sessionId, { comment: { key: "c", text: "", notes: [note] } });
  await sleep(300);
  release();
  await Promise.all([updated, sent]);
  const [{ lines, outdated }] = (await person.watch(sessionId)).question.state.notes;
  assert.deepEqual({ lines, outdated }, { lines: [3, 3], outdated: undefined });
});
