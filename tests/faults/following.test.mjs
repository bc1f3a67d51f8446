// A new round and the withdrawal of the one before are stored together, or not at all.
import assert from "node:assert/strict";
import { test } from "node:test";

import { agent, post } from "../support/agent.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { sqlite } from "../support/sqlite.mjs";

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
