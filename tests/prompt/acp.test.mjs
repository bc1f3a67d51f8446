// Agents that speak the Agent Client Protocol.
import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { until } from "../support/sandbox.mjs";
import { PNG } from "./support/pictures.mjs";
import { assertEnded, hasEnded, terminal } from "./support/terminal.mjs";

async function agent(t, memory = "resume", keys = {}) {
  const box = await terminal(t);
  const log = join(box.home, "agent.log");
  const command = [process.execPath, join(import.meta.dirname, "support/agent.mjs"), log, memory];
  box.configure({ main: { kind: "acp", command, ...keys }, other: { kind: "command", command: ["true", "{prompt}"] } });

  /** The messages since the last call, by method. A response is under "answer". */
  function received() {
    const messages = readFileSync(log, "utf8").trim().split("\n").map(JSON.parse);
    rmSync(log);
    return Object.fromEntries(messages.map((message) => [message.method ?? "answer", message.params ?? message]));
  }
  return { ...box, received };
}

const promptOf = (messages) => messages["session/prompt"].prompt[0].text;

test("a reply leaves out thoughts, banners and unknown updates", async (t) => {
  const result = await (await agent(t)).prompt("hello");
  assertEnded(result, "Success", "Let me look.\n\nHi there\n");
  assert.equal(result.stderr, "agentui: the agent's tool: Read notes.txt\n");
});

for (const memory of ["resume", "load"]) {
  test(`session/${memory} carries on in the first folder, with no replay`, async (t) => {
    const box = await agent(t, memory);
    const first = await box.prompt("first");
    const { sessionId } = box.received()["session/prompt"];
    const second = await box.run(["--quiet", "--conversation-id", first.id, "--prompt", "second"], { cwd: box.home });
    assert.equal(second.stdout, "ok\n");
    const messages = box.received();
    assert.deepEqual(Object.keys(messages), ["initialize", `session/${memory}`, "session/prompt"]);
    const reopened = messages[`session/${memory}`];
    assert.deepEqual([reopened.sessionId, reopened.cwd, promptOf(messages)], [sessionId, box.project, "second"]);
  });
}

for (const [why, memory, between] of [
  ["cannot resume", "none", () => {}],
  ["has lost the session", "forgetful", () => {}],
  ["missed a turn", "resume", (box, first) => box.followUp(first, "aside", "--backend", "other")],
  [
    "remembers a half that was split off",
    "resume",
    async (box, first) => box.run(["conversations", "split", (await box.followUp(first, "aside")).id]),
  ],
]) {
  test(`an agent that ${why} is given the transcript`, async (t) => {
    const box = await agent(t, memory);
    const first = await box.prompt("first");
    await between(box, first);
    assertEnded(await box.followUp(first, "second", "--backend", "main"), "Success", "ok\n");
    assert.match(promptOf(box.received()), /User: first\n\nAssistant: ok\n\nUser: (aside\n\n)?second$/);
  });
}

test("--model and --system reach the agent", async (t) => {
  const box = await agent(t);
  assertEnded(await box.prompt("first", "--model", "big", "--system", "Be brief."), "Success");
  const messages = box.received();
  assert.deepEqual([messages["session/set_config_option"].value, promptOf(messages)], ["big", "Be brief.\n\nfirst"]);
});

test("a replay that comes after the answer to session/load is no part of the reply", async (t) => {
  const box = await agent(t, "hasty");
  const second = await box.followUp(await box.prompt("first"), "slowly");
  assertEnded(second, "Success", "new\n");
  assert.deepEqual([second.stderr, (await box.turns(second))[1].reply], ["", [{ text: "new" }]]);
});

test("--model reaches an agent that has only session/set_model, and one with neither says so", async (t) => {
  const box = await agent(t, "hasty");
  assertEnded(await box.prompt("first", "--model", "big"), "Success");
  assert.equal(box.received()["session/set_model"].modelId, "big");

  const other = await agent(t);
  const result = await other.followUp(await other.prompt("first"), "second", "--model", "big");
  assert.match(result.stderr, /offers no choice of model/);
});

test("an image goes to an agent that takes images, and another says that it does not", async (t) => {
  const [seeing, blind] = [await agent(t), await agent(t, "none")];
  for (const box of [seeing, blind]) writeFileSync(join(box.project, "a.png"), PNG);
  assertEnded(await seeing.prompt("look", "-f", "a.png"), "Success");
  const image = { type: "image", mimeType: "image/png", data: PNG.toString("base64") };
  assert.deepEqual(seeing.received()["session/prompt"].prompt[1], image);
  assert.match((await blind.prompt("look", "-f", "a.png")).stderr, /takes no images/);
});

test("a tool that the agent used stays in the transcript, and is not sent to other backends", async (t) => {
  const box = await agent(t, "none");
  const first = await box.prompt("hello");
  assert.match((await box.run(["conversations", "show", first.id])).stdout, /\[The agent's tool: Read notes.txt\]/);
  await box.followUp(first, "second");
  assert.match(promptOf(box.received()), /Assistant: Let me look.\n\nHi there\n\nUser: second$/);
});

test("what a tool was used for is recorded, even if the agent says so only later", async (t) => {
  const box = await agent(t);
  const [{ reply }] = await box.turns(await box.prompt("unasked"));
  assert.deepEqual(reply, [{ note: "the agent's tool: bash" }, { note: "the agent's tool: rm -r build" }]);
});

test("a permission request with id 0 is refused as unsupported", async (t) => {
  const box = await agent(t);
  const result = await box.prompt("permission");
  assertEnded(result, "Blocked", "");
  assert.equal(result.stderr, "agentui: unsupported action: Run make\n");
  assert.deepEqual(box.received().answer, { jsonrpc: "2.0", id: 0, result: { outcome: { outcome: "cancelled" } } });
  assertEnded(await box.followUp(result, "second"), "Success", "ok\n");
  assert.ok(box.received()["session/resume"]);
});

test("a request for something that was never offered is answered with an error", async (t) => {
  assertEnded(await (await agent(t)).prompt("file"), "Success", "-32601\n");
});

test("Ctrl-C cancels through the protocol", async (t) => {
  const box = await agent(t);
  const run = box.begin("wait");
  await run.printed("waiting");
  run.child.kill("SIGINT");
  assertEnded(await run.ended, "Cancelled", "waiting\n");
  assert.ok(box.received()["session/cancel"]);
});

test("an agent that ignores cancelling is killed with its children", async (t) => {
  const run = (await agent(t)).begin("stubborn");
  await run.printed("stubborn");
  run.child.kill("SIGINT");
  assertEnded(await run.ended, "Cancelled");
  await until(() => run.output.stdout.split(" ", 2).every(hasEnded));
});

for (const [prompt, status, text, remark] of [
  ["crash", "Error", "half\n", /ended before the reply was complete \(exit status: 3\). out of memory/],
  ["fail", "Error", "", /Authentication required; log in/],
  ["wait", "Error", "waiting\n", /silent for 3 s/],
  ["long", "Success", "", /token limit/],
]) {
  test(`an agent told to "${prompt}" ends as ${status}`, async (t) => {
    const result = await (await agent(t, "resume", { idle_timeout: 3 })).prompt(prompt);
    assertEnded(result, status, text);
    assert.match(result.stderr, remark);
  });
}

test("a program that is missing, or is no agent, is an error", async (t) => {
  const backends = {
    main: { kind: "acp", command: ["agentui-no-such-program"] },
    echo: { kind: "acp", command: ["echo"] },
  };
  const box = await terminal(t, backends);
  assert.match((await box.prompt("hi")).stderr, /cannot start agentui-no-such-program/);
  const result = await box.prompt("hi", "--backend", "echo");
  assertEnded(result, "Error", "");
  assert.match(result.stderr, /echo ended before the reply was complete/);
});
