// What providers attach to a reply and want back, the ways in which their streams differ, and what they count.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { test } from "node:test";
import { anthropic, data, hang, openai, refuse, responses, says, serve } from "./support/server.mjs";
import { answering, assertEnded, scripted, terminal } from "./support/terminal.mjs";

const question = (text = "Go?") => ({ question: text, options: ["Yes", "No"] });
const ARGUMENTS = JSON.stringify(question());
const CALL = { id: "a", type: "function", function: { name: "ui_ask", arguments: ARGUMENTS } };
const calls = (...fragments) => openai.delta({ tool_calls: fragments.map((fields) => ({ index: 0, ...fields })) });
const { delta } = openai;

const signed = { extra_content: { google: { thought_signature: "c2ln" } } };
const detail = (fields) => ({ type: "reasoning.text", format: "v1", index: 0, ...fields });
const sealed = (id) => ({ type: "reasoning.encrypted", index: 0, id, data: `data-${id}` });
const thinking = (text) => ({ type: "thinking", thinking: [{ type: "text", text }] });

for (const [what, events, kept, call = CALL] of [
  ["Gemini's signature", [], {}, { ...CALL, ...signed }],
  ["DeepSeek's reasoning", [openai.thought("Let me "), openai.thought("see.")], { reasoning_content: "Let me see." }],
  [
    "OpenRouter's details",
    [
      detail({ text: "Let me " }),
      detail({ text: "see." }),
      detail({ signature: "c2ln" }),
      sealed("x"),
      sealed("y"),
    ].map((piece) => delta({ role: "assistant", token_id: 7, reasoning_details: [piece] })),
    { reasoning_details: [detail({ text: "Let me see.", signature: "c2ln" }), sealed("x"), sealed("y")] },
  ],
  [
    "Mistral's thinking",
    [delta({ content: [thinking("Let me ")] }), delta({ content: [thinking("see."), { type: "text", text: "So" }] })],
    { content: [thinking("Let me see."), { type: "text", text: "So" }] },
  ],
  [
    "reasoning in tags",
    [openai.text("<think>Let me"), openai.text(" see.</think>")],
    { content: "<think>Let me see.</think>" },
  ],
]) {
  test(`${what} goes back with the answer and in later turns, and is never printed`, async (t) => {
    const box = await scripted(t, openai, [[...events, calls(call), openai.end("tool_calls")], says("Done.")]);
    const result = await answering(box, "first");
    assertEnded(result, "Success");
    assert.doesNotMatch(result.stdout + result.stderr, /Let me|c2ln/);
    const exchange = box.messages(1);
    assert.deepEqual(exchange[1], { role: "assistant", content: "", ...kept, tool_calls: [call] });

    await box.followUp(result, "second", "--ask");
    const rest = [
      { role: "assistant", content: "Done." },
      { role: "user", content: "second" },
    ];
    assert.deepEqual(box.messages(2), [...exchange, ...rest]);
  });
}

test("Anthropic's thinking blocks go back whole and in order", async (t) => {
  const start = (content_block) => anthropic.event("content_block_start", { content_block });
  const sign = anthropic.event("content_block_delta", { delta: { type: "signature_delta", signature: "c2ln" } });
  const redacted = { type: "redacted_thinking", data: "sealed" };
  const events = [start({ type: "thinking", thinking: "", signature: "" }), anthropic.thought("Let me ")];
  events.push(anthropic.thought("see."), sign, start(redacted), start({ type: "text", text: "" }));
  const box = await scripted(t, anthropic, [
    [...events, anthropic.tool("ui_ask", ARGUMENTS)],
    says("Done.", anthropic),
  ]);
  const result = await answering(box, "first");
  assertEnded(result, "Success", "Done.\n");
  const use = { type: "tool_use", id: "call_1", name: "ui_ask", input: question() };
  const content = [{ type: "thinking", thinking: "Let me see.", signature: "c2ln" }, redacted, use];
  assert.deepEqual(box.messages(1)[1], { role: "assistant", content });
  await box.followUp(result, "second", "--ask");
  assert.deepEqual(box.messages(2).slice(0, 3), box.messages(1));
});

test("responses: the request, and every item going back as it came", async (t) => {
  const reasoning = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "sealed" };
  const message = (text, phase) => ({
    type: "message",
    role: "assistant",
    phase,
    content: [{ type: "output_text", text }],
  });
  const call = { type: "function_call", id: "fc_1", call_id: "a", name: "ui_ask", arguments: ARGUMENTS };
  const first = [reasoning, message("One moment.", "commentary"), call];
  const second = [responses.text("Do"), responses.text("ne."), responses.item(message("Done.", "final_answer"))];
  const scripts = [
    [...first.map(responses.item), responses.end()],
    [...second, responses.end()],
  ];
  const keys = { system: "Be brief.", max_tokens: 70, api_key_env: "KEY" };
  const box = await scripted(t, responses, scripts, keys, { KEY: "k" });
  const result = await answering(box, "first");
  assertEnded(result, "Success", "One moment.\n\nDone.\n");

  const [{ url, headers, body }] = box.requests;
  const { tools, ...rest } = body;
  assert.deepEqual([url, headers.authorization], ["/responses", "Bearer k"]);
  assert.deepEqual([tools[0].type, tools[0].name, tools[0].strict], ["function", "ui_ask", false]);
  assert.deepEqual(rest, {
    model: "m",
    stream: true,
    store: false,
    include: ["reasoning.encrypted_content"],
    instructions: "Be brief.",
    max_output_tokens: 70,
    input: [{ type: "message", role: "user", content: "first" }],
  });
  const output = box.messages(1).at(-1);
  assert.deepEqual(box.messages(1).slice(1, -1), first);
  assert.deepEqual(
    [output.type, output.call_id, JSON.parse(output.output).choice],
    ["function_call_output", "a", "yes"],
  );
  await box.followUp(result, "second", "--ask");
  assert.deepEqual(box.messages(2).slice(0, -1), [...box.messages(1), message("Done.", "final_answer")]);
});

const reasoned = [openai.thought("private"), ...says("one")];

test("state goes only to the model that made it, and is not in the transcript", async (t) => {
  const box = await scripted(t, openai, [reasoned, says("ok")]);
  const first = await box.prompt("first");
  await box.followUp(first, "second");
  await box.followUp(first, "third", "--model", "other");
  assert.deepEqual(
    [1, 2].map((index) => box.messages(index)[1].reasoning_content),
    ["private", undefined],
  );
  assert.doesNotMatch(JSON.stringify(await box.turns(first)), /private/);
});

test("the half that is split off loses its state, which covered the other half too", async (t) => {
  const box = await scripted(t, openai, [reasoned]);
  const first = await box.prompt("first");
  await box.followUp(first, "second");
  const [, id] = /=(\w+)/.exec((await box.run(["conversations", "split", first.id])).stdout);
  for (const half of [first, { id }]) await box.followUp(half, "third");
  assert.deepEqual(
    [2, 3].map((index) => box.messages(index)[1].reasoning_content),
    ["private", undefined],
  );
});

test("calls go back as words when the tool is no longer offered", async (t) => {
  const box = await scripted(t, openai, [[calls({ ...CALL, ...signed }), openai.end("tool_calls")], says("Done.")]);
  await box.followUp(await answering(box, "first"), "second");
  assert.deepEqual(box.sent(2), [
    "user: first",
    "assistant: [Asked the person: Go?\nAnswer: Yes]\nDone.",
    "user: second",
  ]);
});

/** A server that refuses any request for which `fault` gives a message. */
const picky =
  (fault, events = says("ok"), status = 400) =>
  (response, { body }) =>
    fault(body) ? refuse(status, { message: fault(body) })(response) : hang(events)(response);

test("state that the server no longer accepts does not end the conversation", async (t) => {
  const lapsed = picky(({ messages }) => messages[1].reasoning_content && "Invalid signature");
  const box = await scripted(t, openai, [reasoned, lapsed]);
  const second = await box.followUp(await box.prompt("first"), "second");
  assertEnded(second, "Success", "ok\n");
  assert.match(second.stderr, /earlier turns as plain text/);
  assert.equal((await box.followUp(second, "third")).stderr, "");
});

test("responses: reasoning that is only an id is not sent back, and a 404 about an item is outlived", async (t) => {
  const message = {
    type: "message",
    id: "msg_1",
    role: "assistant",
    phase: "final_answer",
    content: [{ text: "one" }],
  };
  const reply = (reasoning) => [{ type: "reasoning", id: "rs_1", ...reasoning }, message].map(responses.item);
  const unknown = ({ input }) => input.some((item) => item.id) && "Item with id 'rs_1' not found.";
  for (const [reasoning, requests] of [
    [{}, 2],
    [{ encrypted_content: "lapsed" }, 3],
  ]) {
    const box = await scripted(t, responses, [
      [...reply(reasoning), responses.end()],
      picky(unknown, says("ok", responses), 404),
    ]);
    assertEnded(await box.followUp(await box.prompt("first"), "second"), "Success", "ok\n");
    assert.equal(box.requests.length, requests);
  }
});

test("a call that the token limit cut short is not sent back as a mistake", async (t) => {
  const box = await scripted(t, openai, [
    [calls({ function: { name: "ui_ask", arguments: '{"que' } }), openai.tokenLimit()],
  ]);
  const { stderr } = await box.prompt("hi", "--ask");
  assert.deepEqual([stderr, box.requests.length], ["agentui: the reply stopped at the token limit\n", 1]);
});

test("a secret in extra_body comes from a variable, and neither it nor one in the query is quoted", async (t) => {
  const quote = (response, { url, body }) => refuse(400, { message: `${url} ${body.auth.tokens[0]}` })(response);
  const server = await serve(t, quote);
  const main = { kind: "openai", base_url: `${server.url}?key=in%2Bthe-query`, model: "m" };
  const box = await terminal(t, undefined, { SECRET: "in-the-body" });
  const extra = 'extra_body = { auth = { tokens = [{ env = "SECRET" }] } }';
  box.configure({ main });
  appendFileSync(box.config, `\n${extra}\n`);
  assert.match((await box.prompt("hi")).stderr, /: \/chat\/completions\?key=\[key\] \[key\]\n$/);
  assert.deepEqual(server.requests[0].body.auth, { tokens: ["in-the-body"] });
});

test("a server that demands reasoning of every reply gets the field for those that had none", async (t) => {
  const missing = ({ messages }) =>
    messages[1].reasoning_content === undefined && "reasoning_content must be passed back";
  const box = await scripted(t, openai, [says("one"), picky(missing)]);
  assertEnded(await box.followUp(await box.prompt("first"), "second"), "Success", "ok\n");
});

test("a server that refuses its own field gets the answer without it", async (t) => {
  const asked = [delta({ reasoning: "Hm." }), calls(CALL), openai.end("tool_calls")];
  const box = await scripted(t, openai, [
    asked,
    picky(({ messages }) => messages[1].reasoning && "'reasoning' is unsupported"),
  ]);
  assertEnded(await answering(box, "first"), "Success", "ok\n");
});

test("a request is changed to suit a server that says what it cannot take", async (t) => {
  const fault = (body) =>
    (body.max_tokens && "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.") ||
    (body.stream_options && "stream_options: Extra inputs are not permitted") ||
    (body.tools && "this model does not support tools");
  const box = await scripted(t, openai, [picky(fault, says("ok"), 422)], { max_tokens: 7 });
  const result = await box.prompt("hi", "--ask");
  assertEnded(result, "Success", "ok\n");
  assert.equal(result.stderr, "agentui: this model takes no tools, so it cannot ask you questions\n");
  assert.deepEqual([box.requests.length, box.requests[3].body.max_completion_tokens], [4, 7]);
});

test("a server that takes no tools is understood whatever its status", async (t) => {
  for (const [status, message] of [
    [404, "No endpoints found that support tool use."],
    [500, "tools param requires --jinja flag"],
  ]) {
    const box = await scripted(t, openai, [picky((body) => body.tools && message, says("ok"), status)]);
    assertEnded(await box.prompt("hi", "--ask"), "Success", "ok\n");
    assert.equal(box.requests.length, 2);
  }
});

test("a model that takes tools only without reasoning names the settings, which work", async (t) => {
  const fault = (body) => body.reasoning_effort !== "none" && "Function tools with reasoning_effort are not supported";
  const refused = await (await scripted(t, openai, [picky(fault)])).prompt("hi", "--ask");
  assert.match(refused.stderr, /kind = "responses", or extra_body = \{ reasoning_effort = "none" \}/);
  const box = await scripted(t, openai, [picky(fault)], { extra_body: { reasoning_effort: "none" } });
  assertEnded(await box.prompt("hi", "--ask"), "Success", "ok\n");
});

test("extra_body is merged into the request, and headers take secrets from variables", async (t) => {
  const SECRET = "gateway-0123456789";
  const extra_body = { temperature: 0.5, stream_options: { other: true }, stop: ["x"] };
  const headers = { "X-Title": "Mine", Authorization: { env: "SECRET", prefix: "Token " } };
  const box = await scripted(
    t,
    openai,
    [refuse(401, { message: `bad: ${SECRET}` })],
    { extra_body, headers },
    { SECRET },
  );
  assert.match((await box.prompt("hi")).stderr, /bad: \[key\]\n$/);
  const [request] = box.requests;
  assert.deepEqual([request.headers["x-title"], request.headers.authorization], ["Mine", `Token ${SECRET}`]);
  const { temperature, stream_options, stop } = request.body;
  assert.deepEqual([temperature, stream_options, stop], [0.5, { include_usage: true, other: true }, ["x"]]);
  assert.match((await box.run(["-p", "hi"], { env: { SECRET: "" } })).stderr, /SECRET, which is not set/);
});

test("a program does not inherit a header's secret", async (t) => {
  const box = await scripted(t, openai, [], {}, { SECRET: "hidden" });
  box.configure({
    main: { kind: "command", command: ["sh", "-c", 'echo "[$SECRET]"', "{prompt}"] },
    other: { kind: "openai", base_url: box.url, headers: { "api-key": { env: "SECRET" } } },
  });
  assertEnded(await box.prompt("hi"), "Success", "[]\n");
});

const ask = (text, fields) => ({ function: { name: "ui_ask", arguments: JSON.stringify(question(text)) }, ...fields });

for (const [quirk, events] of [
  ["share an index", [calls(ask("One?", { id: "a" })), calls(ask("Two?", { id: "b" }))]],
  ["share an index and an id", [calls(ask("One?", { id: "a" })), calls(ask("Two?", { id: "a" }))]],
  ["have neither", ["One?", "Two?"].map((text) => delta({ tool_calls: [ask(text)] }))],
  [
    "have objects as arguments",
    ["One?", "Two?"].map((text, index) => calls({ index, function: { name: "ui_ask", arguments: question(text) } })),
  ],
]) {
  test(`two calls that ${quirk} are each asked and answered`, async (t) => {
    const box = await scripted(t, openai, [[...events, openai.end("tool_calls")], says("Done.")]);
    assertEnded(await answering(box, "hi"), "Success", "Done.\n");
    const [, { tool_calls }, ...results] = box.messages(1);
    assert.deepEqual(
      tool_calls.map((call) => JSON.parse(call.function.arguments).question),
      ["One?", "Two?"],
    );
    assert.deepEqual(
      results.map((result) => result.tool_call_id),
      [...new Set(tool_calls.map((call) => call.id))],
    );
  });
}

for (const [reason, status, remark] of [
  ["model_length", "Success", /token limit/],
  ["insufficient_system_resource", "Error", /gave up on the reply/],
  ["SAFETY", "Error", /content filter/],
  ["moon_phase", "Success", /the reason "moon_phase", so it may be incomplete/],
]) {
  test(`the finish reason ${reason} does not pass as a whole reply`, async (t) => {
    const box = await scripted(t, openai, [[openai.text("part"), openai.end(reason)]]);
    const result = await box.prompt("hi");
    assertEnded(result, status, "part\n");
    assert.match(result.stderr, remark);
    assert.match((await box.run(["conversations", "show", result.id])).stdout, remark);
  });
}

for (const [shape, body] of [
  ["a list", [{ error: { code: 400, message: "No such field.", status: "INVALID_ARGUMENT" } }]],
  ["a detail", { detail: "No such field." }],
  ["a list of details", { object: "error", message: { detail: [{ loc: ["body"], msg: "No such field." }] } }],
]) {
  test(`an error that is ${shape} is told in words`, async (t) => {
    const script = (response) =>
      response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify(body));
    const { stderr } = await (await scripted(t, openai, [script])).prompt("hi");
    assert.equal(stderr, "agentui: the server reported an error (HTTP 400): No such field.\n");
  });
}

const details = { input_tokens_details: { cached_tokens: 4 }, output_tokens_details: { reasoning_tokens: 2 } };
const counts = { prompt_tokens: 10, completion_tokens: 3, prompt_tokens_details: { cached_tokens: 4 } };

for (const [format, script, more] of [
  [openai, [delta({ content: "ok" }, "stop"), data({ choices: [], usage: counts }), "data: [DONE]\n\n"], {}],
  [
    responses,
    [responses.text("ok"), responses.end({ usage: { input_tokens: 10, output_tokens: 3, ...details } })],
    { reasoning_tokens: 2 },
  ],
  [
    anthropic,
    [
      anthropic.event("message_start", {
        message: { usage: { input_tokens: 6, cache_read_input_tokens: 4, output_tokens: 1 } },
      }),
      anthropic.text("ok"),
      anthropic.event("message_delta", {
        delta: { stop_reason: "end_turn" },
        usage: { input_tokens: null, output_tokens: 3 },
      }),
      anthropic.event("message_stop"),
    ],
    {},
  ],
]) {
  test(`${format.kind}: --json reports the tokens, and they are saved`, async (t) => {
    const box = await scripted(t, format, [script]);
    const events = (await box.prompt("hi", "--json")).stdout.trimEnd().split("\n").map(JSON.parse);
    const usage = { input_tokens: 10, output_tokens: 3, cached_input_tokens: 4, ...more };
    const { conversation_id } = events[0];
    assert.deepEqual(events.at(-2), { type: "updated", conversation_id, usage });
    assert.deepEqual((await box.turns({ id: conversation_id }))[0].usage, usage);
  });
}

test("a turn's tokens are those of all its requests", async (t) => {
  const counted = (events, reason) => [...events, data({ choices: [{ finish_reason: reason }], usage: counts })];
  const box = await scripted(t, openai, [counted([calls(CALL)], "tool_calls"), counted([openai.text("ok")], "stop")]);
  const [{ usage }] = await box.turns(await answering(box, "hi"));
  assert.deepEqual(usage, { input_tokens: 20, output_tokens: 6, cached_input_tokens: 8 });
});
