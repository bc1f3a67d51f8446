// `--ask`: questions and approvals go to the inbox, and their answers back to the backend.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../support/sandbox.mjs";
import { anthropic, asks, openai, refuse, says } from "./support/server.mjs";
import { assertEnded, scripted, withAgent } from "./support/terminal.mjs";

const QUESTION = { question: "Which database?", options: ["Postgres", "SQLite"] };

/** Starts a run with `--ask`, and waits for its question's address on stderr. */
async function asking(box, prompt) {
  const run = box.begin(prompt, "--ask");
  const [, id] = await until(() => new RegExp(`${box.url}/s/(\\w+)\n`).exec(run.output.stderr), "the address");
  async function post(route, body, token) {
    const headers = token ? { authorization: `Bearer ${token}` } : {};
    const options = { method: "POST", headers, body: JSON.stringify(body) };
    return (await fetch(`${box.url}/api/session/${id}/${route}`, options)).status;
  }
  return { ...run, post };
}

const tokenOf = (box) => readFileSync(join(box.data, "token"), "utf8").trim();
const waiting = async (box) => JSON.parse((await box.run(["status", "--json"])).stdout).waiting;

test("an openai model is offered ui_ask, gets the answer, and later turns remember it", async (t) => {
  const box = await scripted(t, openai, [asks(QUESTION), refuse(503, "busy"), says("SQLite it is.")]);
  const run = await asking(box, "Set it up");
  await run.post("answer", { actionId: "sqlite" });
  const result = await run.ended;
  assertEnded(result, "Success", "Let me ask.\n\nSQLite it is.\n");

  const [tool, ...others] = box.requests[0].body.tools;
  assert.deepEqual([tool.function.name, tool.function.parameters.properties.wait, others], ["ui_ask", undefined, []]);
  const [, call, answer] = box.requests[2].body.messages;
  assert.deepEqual([call.content, JSON.parse(call.tool_calls[0].function.arguments)], ["Let me ask.", QUESTION]);
  assert.deepEqual([answer.role, answer.tool_call_id, JSON.parse(answer.content).choice], ["tool", "call_1", "sqlite"]);

  await box.followUp(result, "Why?");
  assert.equal(box.requests.at(-1).body.tools, undefined);
  assert.match(box.sent(-1)[1], /Which database\?\nAnswer: SQLite/);
});

test("an anthropic model gets a dismissal with its note, however long that takes", async (t) => {
  const box = await scripted(t, anthropic, [asks(QUESTION, anthropic), says("Fine.", anthropic)], { idle_timeout: 2 });
  const run = await asking(box, "Set it up");
  await sleep(2500);
  await run.post("dismiss", { note: "Not now" });
  assertEnded(await run.ended, "Success");
  assert.equal(box.requests[0].body.tools[0].input_schema.required[0], "question");
  const [, call, { content }] = box.requests[1].body.messages;
  assert.deepEqual(call.content[1], { type: "tool_use", id: "call_1", name: "ui_ask", input: QUESTION });
  const { closedReason, note } = JSON.parse(content[0].content);
  assert.deepEqual([content[0].tool_use_id, closedReason, note], ["call_1", "dismissed", "Not now"]);
});

test("an invalid call goes back with its diagnostics, three times at most", async (t) => {
  const box = await scripted(t, openai, [[openai.tool("ui_ask", '{"question": ')], asks({ questoin: "Which?" })]);
  const result = await box.prompt("Set it up", "--ask");
  assertEnded(result, "Error");
  assert.match(result.stderr, /still invalid after 3 corrections/);
  assert.equal(box.requests.length, 4);
  const [, broken, first, , second] = box.requests[3].body.messages;
  assert.equal(broken.tool_calls[0].function.arguments, "{}");
  assert.match(first.content, /not valid JSON/);
  assert.match(second.content, /questoin.*did you mean "question"/);
});

for (const [why, script, flags, name] of [
  ["ui_ask without --ask", asks(QUESTION), [], "ui_ask"],
  ["another tool with --ask", [openai.tool("shell")], ["--ask"], "shell"],
]) {
  test(`${why} is an unsupported action, and starts no hub`, async (t) => {
    const box = await scripted(t, openai, [script]);
    const result = await box.prompt("Set it up", ...flags);
    assertEnded(result, "Blocked");
    assert.match(result.stderr, new RegExp(`unsupported action: ${name}`));
    assert.equal(existsSync(join(box.data, "hub.lock")), false);
  });
}

for (const [what, setUp, prompt] of [
  ["a model's question", (t) => scripted(t, openai, [asks(QUESTION)]), "Set it up"],
  ["an approval", withAgent, "build"],
  ["what an agent asked over MCP", withAgent, "consult"],
]) {
  test(`Ctrl-C closes ${what}`, async (t) => {
    const box = await setUp(t);
    const run = await asking(box, prompt);
    assert.equal(await waiting(box), 1);
    run.child.kill("SIGINT");
    assertEnded(await run.ended, "Cancelled");
    assert.equal(await waiting(box), 0);
  });
}

test("stopping the hub ends the turn, and leaves the hub down", async (t) => {
  const box = await scripted(t, openai, [asks(QUESTION)]);
  const run = await asking(box, "Set it up");
  await until(async () => (await box.run(["stop"])) && run.child.exitCode !== null);
  const result = await run.ended;
  assertEnded(result, "Error");
  assert.match(result.stderr, /hub was stopped/);
  assert.equal(JSON.parse((await box.run(["status", "--json"])).stdout).running, false);
});

test("only a holder of the token can approve", async (t) => {
  const box = await withAgent(t);
  const run = await asking(box, "build");
  assert.notEqual(await run.post("answer", { actionId: "allow_always" }), 200);
  assert.equal(await run.post("answer", { actionId: "allow_always" }, tokenOf(box)), 200);
  assertEnded(await run.ended, "Success", "Got id-allow_always.\n");
});

test("dismissing an approval refuses it", async (t) => {
  const run = await asking(await withAgent(t), "edit");
  await run.post("dismiss", {});
  assertEnded(await run.ended, "Success", "Got id-reject_once.\n");
});

test("an agent that can only be refused for good is refused, and not cancelled", async (t) => {
  const box = await withAgent(t);
  const run = await asking(box, "final");
  await run.post("answer", { actionId: "refuse" }, tokenOf(box));
  assertEnded(await run.ended, "Success", "Got id-reject_always.\n");
});

test("an agent is given agentui mcp, and its question is announced and recorded", async (t) => {
  const box = await withAgent(t);
  const run = await asking(box, "consult");
  await run.post("answer", { actionId: "opt_8080" });
  const result = await run.ended;
  assertEnded(result, "Success", "Port 8080.\n");
  assert.match((await box.run(["conversations", "show", result.id])).stdout, /Which port\?\nAnswer: 8080/);
});
