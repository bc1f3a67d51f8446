// Saved conversations: carrying on, claims, and `agentui conversations`.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { until } from "../support/sandbox.mjs";
import { hang, openai, refuse, says, serve } from "./support/server.mjs";
import { assertEnded, assertInvalid, scripted, terminal } from "./support/terminal.mjs";

async function list(box, ...args) {
  const { stdout } = await box.run(["conversations", "list", "--json", ...args]);
  return stdout.split("\n").slice(0, -1).map(JSON.parse);
}

test("--continue takes this folder's latest conversation", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  assertInvalid(await box.prompt("hi", "--continue"), /no conversation was started in/);
  const older = await box.prompt("older");
  const newer = await box.prompt("newer");
  await box.run(["--prompt", "elsewhere"], { cwd: box.home });
  assert.equal((await box.prompt("hi", "--continue")).id, newer.id);
  await box.followUp(older, "hi");
  assert.equal((await box.prompt("hi", "--continue")).id, older.id);
});

test("an unknown id is an error and starts nothing", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  for (const id of ["0123456789", "", "' OR 1=1 --"])
    assertInvalid(await box.followUp({ id }, "hi"), /no conversation/);
  assert.deepEqual([box.requests, await list(box)], [[], []]);
});

test("a conversation keeps its backend, model and system prompt until told otherwise", async (t) => {
  const { url, requests } = await serve(t, says("ok"));
  const backend = (name) => ({ kind: "openai", base_url: `${url}/${name}/`, model: `${name}-default` });
  const box = await terminal(t, { a: backend("a"), b: backend("b") });
  const first = await box.prompt("1", "--backend", "b", "--model", "chosen", "--system", "Be brief.");
  await box.followUp(first, "2");
  await box.followUp(first, "3", "--backend", "a");
  await box.followUp(first, "4", "--system", "");
  assert.deepEqual(
    requests.map(({ url, body }) => [url, body.model, body.messages[0].content]),
    [
      ["/b/chat/completions", "chosen", "Be brief."],
      ["/b/chat/completions", "chosen", "Be brief."],
      ["/a/chat/completions", "a-default", "Be brief."],
      ["/a/chat/completions", "a-default", "1"],
    ],
  );
});

test("a backend that was chosen and failed is still the conversation's", async (t) => {
  const [a, b] = [await serve(t, says("from a")), await serve(t, refuse(401, "no"), says("from b"))];
  const backend = ({ url }) => ({ kind: "openai", base_url: url, model: "m" });
  const box = await terminal(t, { a: backend(a), b: backend(b) });
  const first = await box.prompt("1", "--model", "only-a-has-this");
  assertEnded(await box.followUp(first, "2", "--backend", "b"), "Error");
  assertEnded(await box.followUp(first, "3"), "Success", "from b\n");
  assert.deepEqual([a.requests.length, b.requests[1].body.model], [1, "m"]);
});

test("a conversation with the variables' server goes to no other until that is chosen", async (t) => {
  const [local, other] = [await serve(t, says("ok")), await serve(t, says("ok"))];
  const box = await terminal(t, { main: { kind: "openai", base_url: other.url, model: "m" } });
  const run = (server, ...args) =>
    box.run(["-p", "private", ...args], { env: server && { AGENT_UI_BASE_URL: server.url, AGENT_UI_MODEL: "m" } });
  await run(local);
  assert.equal((await run(local, "-c")).code, 0);
  assertInvalid(await run(undefined, "-c"), /needs AGENT_UI_BASE_URL/);
  assertInvalid(await run(other, "-c"), new RegExp(`was with ${local.url}.*\n {2}--backend env`));
  assert.equal(other.requests.length, 0);
  assert.equal((await run(other, "-c", "--backend", "env")).code, 0);
  assert.equal((await run(other, "-c")).code, 0);
});

test("join undoes a split, unless the first half has gone on", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  const first = await box.prompt("one");
  await box.followUp(first, "two");
  const split = async () => /=(\w+)/.exec((await box.run(["conversations", "split", first.id])).stdout)[1];
  const join = (second) => box.run(["conversations", "join", first.id, second]);
  assert.equal((await join(await split())).code, 0);
  assert.deepEqual(
    (await box.turns(first)).map((turn) => turn.prompt.text),
    ["one", "two"],
  );
  assert.equal((await box.run(["conversations", "list", "--json"])).stdout.trim().split("\n").length, 1);

  const second = await split();
  await box.followUp(first, "three");
  assertInvalid(await join(second), /has gone on since/);
  assertInvalid(await join(first.id), /cannot be joined/);
});

test("a second process is refused while one streams, and a dead owner's claim lapses", async (t) => {
  const box = await scripted(t, openai, [says("one"), hang([openai.text("part")]), says("three")]);
  const first = await box.prompt("first");
  const owner = box.begin("second", "--continue");
  await until(async () => (await box.turns(first))[1]?.reply.length, "the partial reply to be saved");
  const { id } = first;
  for (const args of [
    ["-c", "--prompt", "hi"],
    ["conversations", "delete", id],
    ["conversations", "split", id],
  ]) {
    const refused = await box.run(args);
    assert.deepEqual([refused.code, refused.stdout], [1, ""]);
    assert.match(refused.stderr, /streaming elsewhere/);
  }

  owner.child.kill("SIGKILL");
  await owner.ended;
  assert.equal((await list(box))[0].status, "Error");
  assertEnded(await box.followUp(first, "third"), "Success");
  assert.deepEqual(box.sent(2), ["user: first", "assistant: one", "user: second", "assistant: part", "user: third"]);
  assert.deepEqual(readdirSync(join(box.data, "claims")), []);
});

test("many processes can start conversations in a new data folder at once", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  for (const result of await Promise.all(Array.from({ length: 10 }, () => box.prompt("hi")))) {
    assertEnded(result, "Success", "ok\n");
  }
  assert.equal((await list(box)).length, 10);
});

test("list and show print saved text without its escapes", async (t) => {
  const box = await scripted(t, openai, [says("one"), [openai.text("tw")]]);
  const first = await box.prompt("\x1b[31mred\nquestion");
  await box.followUp(first, "more");
  const table = (await box.run(["conversations", "list"])).stdout.split("\n");
  assert.deepEqual(table[1].split(/ {2,}/), [first.id, "now", "2", "Error", "red question"]);
  assert.equal(
    (await box.run(["conversations", "show", first.id])).stdout,
    "## Turn 1 (main, Success)\n> red\n> question\n\none\n\n" +
      "## Turn 2 (main, Error)\n> more\n\ntw\n[Error: the stream ended before the reply was complete]\n",
  );
  const second = await box.prompt("another");
  assert.deepEqual(
    (await list(box, "--limit", "1")).map((summary) => summary.conversation_id),
    [second.id],
  );
});

test("split moves the later turns into a new conversation", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  const old = await box.prompt("1");
  assertInvalid(await box.run(["conversations", "split", old.id]), /only one turn/);
  for (const text of ["2", "3"]) await box.followUp(old, text);
  for (const at of ["0", "1", "4"])
    assertInvalid(await box.run(["conversations", "split", old.id, "--at", at]), /2 to 3/);

  const [, id] = /^conversation_id=(\w+)\n$/.exec(
    (await box.run(["conversations", "split", old.id, "--at", "2"])).stdout,
  );
  assert.equal((await box.prompt("4", "--continue")).id, id);
  assert.deepEqual(box.sent(-1), ["user: 2", "assistant: ok", "user: 3", "assistant: ok", "user: 4"]);
  await box.followUp(old, "5");
  assert.deepEqual(box.sent(-1), ["user: 1", "assistant: ok", "user: 5"]);
});

test("delete removes what it is given, or nothing if an id is wrong", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  const [kept, gone] = [await box.prompt("kept"), await box.prompt("gone")];
  assertInvalid(await box.run(["conversations", "delete", kept.id, "wrong"]), /no conversation "wrong"/);
  assert.equal((await box.run(["conversations", "delete", gone.id, gone.id])).code, 0);
  assert.deepEqual(
    (await list(box)).map((summary) => summary.title),
    ["kept"],
  );
  assertInvalid(await box.followUp(gone, "hi"), /no conversation/);
});
