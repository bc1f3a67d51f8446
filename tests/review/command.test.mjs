// A review that the person starts.
import assert from "node:assert/strict";
import { test } from "node:test";

import { agent, post } from "../support/agent.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { tab } from "../support/tab.mjs";
import { repository } from "./support.mjs";

async function project(t) {
  const box = await sandbox(t);
  const { commit, write } = repository(box);
  commit({ "a.txt": "one\n", "plan.md": "# Plan\n" });
  commit({ "a.txt": "two\n" });
  write({ "a.txt": "three\n" });
  async function review(args, route, body) {
    const run = box.start(["review", ...args]);
    const [, id] = await until(() => /\/s\/(\w+)\n/.exec(run.output.stderr));
    const [block] = (await (await tab(box)).watch(id)).question.definition.spec.content;
    await post(box, id, route, body);
    return { id, block, ...(await run.exited) };
  }
  return { box, review };
}

test("the working diff is reviewed, the verdict is Markdown, and the next round follows it", async (t) => {
  const { review } = await project(t);
  const notes = [
    {
      block: 0,
      file: "a.txt",
      side: "new",
      lines: [1, 1],
      quote: "three\u001b[2J",
      text: "Why?",
      suggestion: "```four",
    },
  ];
  const answer = { actionId: "request_changes", comment: "Nearly", notes, rejectedFiles: ["a.txt"] };
  const { id, block, code, stdout } = await review([], "answer", answer);
  assert.match(block.html, /two.*three/);
  assert.equal(code, 0);
  assert.deepEqual(stdout.split("\n\n"), [
    "# Review the working changes: changes requested",
    "## Rejected files, which no approval covers",
    "- a.txt",
    "## Comments",
    "Nearly",
    "## Notes",
    "### n1 a.txt, line 1:\n> three\nWhy?",
    "Replace those lines with exactly:\n````suggestion\n```four\n````",
    `For the next round, run this command again with \`--follows ${id}\`, or pass \`follows: "${id}"\` to ui_ask.\n`,
  ]);
  const { choice, annotations } = JSON.parse(
    (await review(["--json", "--follows", id], "answer", { actionId: "approve" })).stdout,
  );
  assert.deepEqual([choice, annotations[0].id, annotations[0].earlier], ["approve", "n1", true]);
});

test("a revision, a range or a file is reviewed, and anything else is refused", async (t) => {
  const { box, review } = await project(t);
  for (const [target, kind, shows] of [
    ["HEAD", "diff", /one.*two/],
    ["HEAD~1..HEAD", "diff", /one.*two/],
    ["plan.md", "markdown", /Plan/],
    ["a.txt", "code", /three/],
  ]) {
    const { block, code, stdout } = await review([target], "dismiss", { note: "Later" });
    assert.match(block.html, shows);
    assert.deepEqual(
      [block.kind, code, stdout],
      [kind, 3, `# Review ${target}: dismissed, so nothing is approved\n\nLater\n`],
    );
  }
  for (const [args, why] of [
    [["nothing"], /nothing/],
    [["staged"], /nothing to review/],
    [["--follows", "x"], /follows: no question/],
  ]) {
    const { code, stdout, stderr } = await box.run(["review", ...args]);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, why);
  }
  assert.equal((await box.run(["review", "--timeout", "0"])).code, 4);
});

test("the MCP prompt gives a call that opens the same review", async (t) => {
  const { box } = await project(t);
  const claude = await agent(box);
  assert.deepEqual(
    (await claude.client.listPrompts()).prompts.map(({ name }) => name),
    ["review"],
  );
  for (const [target, kind] of [
    [undefined, "diff"],
    ["plan.md", "markdown"],
  ]) {
    const { messages } = await claude.client.getPrompt({ name: "review", arguments: { target } });
    const { sessionId } = await claude.call("ui_ask", JSON.parse(messages[0].content.text.split("\n\n")[1]));
    const { content, actions } = (await (await tab(box)).watch(sessionId)).question.definition.spec;
    assert.deepEqual([content[0].kind, actions.map(({ label }) => label)], [kind, ["Approve", "Request changes"]]);
  }
  await assert.rejects(claude.client.getPrompt({ name: "other" }), /no such prompt/);
});

test("a suggestion that cannot be printed is escaped, and an empty one says to delete", async (t) => {
  const { review } = await project(t);
  const suggestion = 'say("\u001b[1m\u009b\u007f")\r\n\f';
  const notes = [suggestion, ""].map((suggestion) => ({ block: 0, lines: [1, 1], text: "", suggestion }));
  const { stdout } = await review([], "answer", { actionId: "request_changes", notes });
  assert.equal(JSON.parse(/```json\n(.*)\n```/.exec(stdout)[1]), suggestion);
  assert.doesNotMatch(stdout.replaceAll("\n", ""), /\p{Cc}/u);
  assert.match(stdout, /with exactly nothing: delete them/);
});
