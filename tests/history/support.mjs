import assert from "node:assert/strict";

import { sqlite } from "../support/sqlite.mjs";

/** What `agentui history --json` prints. */
export async function history(box, ...args) {
  const { code, stdout, stderr } = await box.run(["history", "--json", ...args]);
  assert.equal(code, 0, stderr);
  return stdout.split("\n").filter(Boolean).map(JSON.parse);
}

/** What the page's search is given. */
export async function search(box, fields, token = "") {
  const response = await fetch(`${box.url}/api/history?token=${token}`, {
    method: "POST",
    headers: { connection: "close" },
    body: JSON.stringify(fields),
  });
  assert.equal(response.status, 200, JSON.stringify(fields));
  return response.json();
}

export const titles = async (...args) => (await search(...args)).entries.map(({ row }) => row.card.title);

/**
 * Stores `count` later copies of a question, as a release with no index would have left them. No hub may be running.
 * `title` is SQL, in which `n` counts from 1.
 */
export function copy(box, id, count, title = "'Copy ' || n") {
  const copies = `WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ${count})`;
  const same = "agent_id, project, is_open, is_read, is_settled, usual_wakes, can_wake, asker, state";
  sqlite(
    box,
    `BEGIN;
     ${copies} INSERT INTO questions (id, updated_at, card, ${same})
       SELECT id || n, updated_at + 1, json_set(card, '$.title', ${title}, '$.updatedAt', updated_at + 1), ${same}
       FROM questions, copies WHERE id = '${id}' ORDER BY n;
     ${copies} INSERT INTO definitions
       SELECT question_id || n, json_set(definition, '$.spec.title', ${title})
       FROM definitions, copies WHERE question_id = '${id}';
     COMMIT;`,
  );
}
