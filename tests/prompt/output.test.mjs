// How a turn ends, in each HTTP formats.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { binary, until } from "../support/sandbox.mjs";
import { anthropic, hang, open, openai, responses, says } from "./support/server.mjs";
import { assertEnded, scripted } from "./support/terminal.mjs";

for (const format of [openai, responses, anthropic]) {
  const { kind, text, end } = format;

  test(`${kind}: text streams before the reply ends, and another process carries on`, async (t) => {
    let response;
    const box = await scripted(t, format, [(r) => (response = open(r, [text("```js\nhel")])), says("Yes.\n", format)]);
    const run = box.begin("first");
    await run.printed("hel");
    response.end(text("lo\n```") + end());
    const first = await run.ended;
    assertEnded(first, "Success", "```js\nhello\n```\n");
    assert.equal(first.stderr, "");

    const second = await box.followUp(first, "second");
    assertEnded(second, "Success", "Yes.\n");
    assert.equal(second.id, first.id);
    assert.deepEqual(box.sent(1), ["user: first", "assistant: ```js\nhello\n```", "user: second"]);
  });

  test(`${kind}: a stream sent byte by byte gives whole characters and no escapes`, async (t) => {
    const events = [text("é🦀 \x1b["), text("31mred\x1b]0;ti"), text("tle\x07!"), end()];
    async function drip(response) {
      open(response);
      for (const byte of Buffer.from(events.join("")))
        await new Promise((done) => response.write(Buffer.of(byte), done));
      response.end();
    }
    assertEnded(await (await scripted(t, format, [drip])).prompt("hi"), "Success", "é🦀 red!\n");
  });

  test(`${kind}: the token limit is a success, with a note`, async (t) => {
    const result = await (await scripted(t, format, [[text("cut"), format.tokenLimit()]])).prompt("hi");
    assertEnded(result, "Success", "cut\n");
    assert.match(result.stderr, /token limit/);
  });

  for (const [fault, script, cause] of [
    ["no end marker", [text("part")], /ended before the reply was complete/],
    ["a dropped connection", (r) => open(r).write(text("part"), () => r.destroy()), /broke off/],
    ["an error event", [text("part"), format.error("server_error: melted")], /melted/],
    ["a malformed event", [text("part"), "data: {oops\n\n", end()], /malformed event/],
    ["an endless event", hang([text("part"), `data: ${"x".repeat(9 << 20)}`]), /over the limit of 8 MiB/],
  ]) {
    test(`${kind}: ${fault} is an error that keeps the partial text`, async (t) => {
      const box = await scripted(t, format, [script, says("ok", format)]);
      const result = await box.prompt("first");
      assertEnded(result, "Error", "part\n");
      assert.match(result.stderr, cause);
      assertEnded(await box.followUp(result, "second"), "Success");
      assert.deepEqual(box.sent(1), ["user: first", "assistant: part", "user: second"]);
    });
  }

  test(`${kind}: a tool request is unsupported, and the conversation goes on`, async (t) => {
    const box = await scripted(t, format, [hang([format.tool("shell")]), says("ok", format)]);
    const result = await box.prompt("first");
    assertEnded(result, "Blocked", "");
    assert.equal(result.stderr, "agentui: unsupported action: shell\n");
    const action = { id: "call_1", name: "shell", arguments: '{"command":"ls"}' };
    assert.deepEqual((await box.turns(result))[0].reply, [{ action }]);
    assertEnded(await box.followUp(result, "second"), "Success");
    assert.deepEqual(box.sent(1), [
      "user: first",
      "assistant: [Asked to use shell, which was not run.]",
      "user: second",
    ]);
  });

  test(`${kind}: reasoning is activity and stays off stdout; silence is an error`, async (t) => {
    async function think(response) {
      open(response);
      for (let step = 0; step < 25; step++) await sleep(100, response.write(format.thought("hmm")));
      response.write(text("answer"));
    }
    const result = await (await scripted(t, format, [think], { idle_timeout: 1.5 })).prompt("hi");
    assertEnded(result, "Error", "answer\n");
    assert.match(result.stderr, /silent for 1.5 s/);
  });
}

for (const [signal, code] of Object.entries({ SIGINT: 130, SIGTERM: 143, SIGHUP: 129 })) {
  test(`${signal} closes the connection, saves the turn and prints the id`, async (t) => {
    const box = await scripted(t, openai, [hang([openai.text("part")]), says("ok")]);
    const run = box.begin("first");
    await run.printed("part");
    run.child.kill(signal);
    const result = await run.ended;
    assert.deepEqual([result.text, result.status, result.code], ["part\n", "Cancelled", code]);
    await until(() => box.requests[0].closed);
    await box.followUp(result, "second");
    assert.deepEqual(box.sent(1), ["user: first", "assistant: part", "user: second"]);
  });
}

test("under nohup a hang-up is ignored", async (t) => {
  let response;
  const box = await scripted(t, openai, [(r) => (response = open(r))]);
  const { child, output, exited } = box.start([binary, "--prompt", "hi"], { bin: "nohup" });
  await until(() => response);
  child.kill("SIGHUP");
  response.write(openai.text("still here"));
  await until(() => output.stdout);
  response.end(openai.end());
  assert.match((await exited).stdout, /^still here\n.*\nstatus=Success/);
});

test("a prompt cancelled before any text joins the next one, so roles still alternate", async (t) => {
  const box = await scripted(t, openai, [() => {}, says("ok")]);
  const run = box.begin("first");
  await until(() => box.requests.length);
  run.child.kill("SIGINT");
  assertEnded(await run.ended, "Cancelled", "");
  await box.prompt("second", "--continue");
  assert.deepEqual(box.sent(1), ["user: first\n\nsecond"]);
});

const latestStatus = async (box) => JSON.parse((await box.run(["conversations", "list", "--json"])).stdout).status;

test("a reader that closes the pipe cancels the turn quietly", async (t) => {
  let response;
  const box = await scripted(t, openai, [(r) => (response = open(r, [openai.text("part")]))]);
  const run = box.begin("hi");
  await run.printed("part");
  run.child.stdout.destroy();
  const writing = setInterval(() => response.write(openai.text(".")), 20);
  const result = await run.ended.finally(() => clearInterval(writing));
  assert.deepEqual([result.code, result.stderr], [141, ""]);
  assert.equal(await latestStatus(box), "Cancelled");
});

test("Ctrl-C works while the reader has stalled", async (t) => {
  const box = await scripted(t, openai, [hang([openai.text("x".repeat(4 << 20))])]);
  const { child } = box.start(["--prompt", "hi"]);
  child.stdout.pause();
  await until(() => child.stdout.readableLength > 0);
  child.kill("SIGINT");
  assert.equal(await until(() => child.exitCode), 130);
  assert.equal(await latestStatus(box), "Cancelled");
});

test("--quiet leaves only the reply on stdout", async (t) => {
  const result = await (await scripted(t, openai, [says("hello")])).prompt("hi", "--quiet");
  assert.equal(result.stdout, "hello\n");
  assert.match(result.stderr, /^conversation_id=\w{10}\nstatus=Success\n$/);
});

test("--json prints one event a line", async (t) => {
  const box = await scripted(t, openai, [[openai.text("a\n"), openai.text("b"), openai.error("melted")]]);
  const result = await box.prompt("hi", "--json");
  const events = result.stdout.trimEnd().split("\n").map(JSON.parse);
  const { conversation_id } = events[0];
  assert.deepEqual(events, [
    { type: "started", conversation_id },
    { type: "status_changed", conversation_id, status: "InProgress" },
    { type: "updated", conversation_id, text: "a\n" },
    { type: "updated", conversation_id, text: "b" },
    { type: "status_changed", conversation_id, status: "Error", error: "the server reported an error: melted" },
  ]);
  assert.equal(result.code, 1);
});

test("on a terminal a spinner turns until the first text", { skip: process.platform !== "linux" }, async (t) => {
  let response;
  const box = await scripted(t, openai, [(r) => (response = open(r))]);
  const run = box.start(["-qec", '"$BINARY" --prompt hi', "/dev/null"], { bin: "script", env: { BINARY: binary } });
  await until(() => response && run.output.stdout.includes("⠙"));
  response.end(says("hello").join(""));
  const [spinner, rest] = (await run.exited).stdout.split("\r\x1b[K");
  assert.match(spinner, /^(\r[⠀-⣿] )+$/);
  assert.match(rest, /^hello\r\nconversation_id=\w+\r\nstatus=Success\r\n$/);
});
