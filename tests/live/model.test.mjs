// Every backend against a real model. `tests/live/run` installs what these need.
// Sampling is greedy, on one thread and with no prompt cache, so a prompt always gets the same reply.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chat, saved } from "../chat/support.mjs";
import { assertEnded, terminal } from "../prompt/support/terminal.mjs";
import { root } from "../support/sandbox.mjs";

const installed = (path) => join(root, "target/live", path);
const MODEL = ["--model", installed("model.gguf"), "--temp", "0", "--threads", "1", "--ctx-size", "2048", "--jinja"];
const LIMIT = { timeout: 300_000 };

let server;
let url;

before(async () => {
  const options = ["--host", "127.0.0.1", "--port", "0", "--parallel", "1", "--no-cache-prompt", "--offline"];
  const template = ["--chat-template-file", join(import.meta.dirname, "chat.jinja")];
  server = spawn(installed("llama/bin/llama-server"), [...MODEL, ...options, ...template]);
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (log += text));
  while (!(url = /listening on (http:\S+:\d+)\s/.exec(log)?.[1]) || !(await fetch(`${url}/health`)).ok) {
    assert.equal(server.exitCode ?? server.signalCode, null, log);
    await sleep(100);
  }
}, LIMIT);

after(async () => {
  if (server.kill("SIGKILL")) await once(server, "exit");
});

/** Shows that a reply comes in pieces, and that a second process recalls the first one's turn. */
async function assertStreamsAndRecalls(t, box, countsTokens = false) {
  const first = await box.prompt("My name is Pelican.");
  assertEnded(first, "Success");
  assert.match(first.text, /\w/);
  const second = await box.followUp(first, "What is my name?");
  assertEnded(second, "Success");
  assert.equal(second.id, first.id);
  assert.match(second.text, /Pelican/);
  t.diagnostic(first.stdout + second.stdout);

  const events = (await box.prompt("What is my name?", "--json")).stdout.trimEnd().split("\n").map(JSON.parse);
  const pieces = events.flatMap((event) => event.text ?? []);
  assert.ok(pieces.length > 1, "the reply came in one piece");
  const usage = events.find((event) => event.usage)?.usage;
  assert.ok(!countsTokens || (usage.input_tokens > 0 && usage.output_tokens >= pieces.length), JSON.stringify(usage));
  assert.doesNotMatch(pieces.join(""), /Pelican/, "a new conversation knew the name");
  return first;
}

for (const [kind, path] of Object.entries({ openai: "/v1", responses: "/v1", anthropic: "" })) {
  const backends = () => ({ main: { kind, base_url: url + path, model: "smol", max_tokens: 48 } });

  test(`${kind}: streams and recalls`, LIMIT, async (t) => {
    await assertStreamsAndRecalls(t, await terminal(t, backends()), true);
  });

  test(`${kind}: a context overflow is named`, LIMIT, async (t) => {
    const result = await (await terminal(t, backends())).prompt("word ".repeat(4000));
    assertEnded(result, "Error", "");
    assert.match(result.stderr, /^agentui: context overflow/);
  });
}

test("chat: from a first run with only an address, two turns on a terminal", LIMIT, async (t) => {
  const box = await terminal(t);
  // The tool's description would be most of what so small a model reads.
  const term = await chat(box, ["--no-ask"]);
  for (const line of [`${url}/v1`, "smol", ""]) await term.say(line);
  for (const line of ["My name is Pelican.", "What is my name?"]) {
    await term.enter(line);
    await term.patiently(() => term.lastLine() === "main ›");
  }
  t.diagnostic(term.scrollback());
  assert.match(term.scrollback().split("What is my name?")[1], /Pelican/);
  assert.deepEqual(
    (await saved(box)).map(({ turn_count, status }) => [turn_count, status]),
    [[2, "Success"]],
  );
});

test("acp: OpenCode streams, and recalls from its own session", LIMIT, async (t) => {
  const models = { smol: { limit: { context: 2048, output: 48 } } };
  const config = {
    provider: { llama: { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${url}/v1` }, models } },
    enabled_providers: ["llama"],
    model: "llama/smol",
    // OpenCode's own system prompt and tools would fill this model's context.
    default_agent: "plain",
    agent: {
      plain: { mode: "primary", prompt: "You are a helpful assistant.", permission: { "*": "deny" } },
      title: { disable: true },
    },
    compaction: { auto: false },
    snapshot: false,
    share: "disabled",
  };
  const variables = { OPENCODE_CONFIG_CONTENT: JSON.stringify(config), npm_config_offline: "true" };
  for (const download of ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"]) {
    variables[`OPENCODE_DISABLE_${download}`] = "1";
  }
  const command = [installed("opencode/node_modules/.bin/opencode"), "acp"];
  const box = await terminal(t, { main: { kind: "acp", command, model: "llama/smol" } }, variables);
  const [first, second] = await box.turns(await assertStreamsAndRecalls(t, box));
  assert.equal(second.session.id, first.session.id);
});

test("command: llama.cpp's own CLI streams through the PTY", LIMIT, async (t) => {
  // Its log goes to the terminal too, so the shell drops it.
  const quietly = ["sh", "-c", 'exec "$@" 2>/dev/null', "sh"];
  const options = ["--single-turn", "--no-display-prompt", "--color", "on", "--predict", "200", "--ignore-eos"];
  const command = [...quietly, installed("llama/bin/llama-completion"), ...MODEL, ...options, "--prompt", "{prompt}"];
  const box = await terminal(t, { main: { kind: "command", command } });
  const run = box.begin("What is the capital of France?");
  let pieces = 0;
  run.child.stdout.on("data", () => pieces++);
  const result = await run.ended;
  assertEnded(result, "Success");
  assert.match(result.text, /Paris/);
  assert.ok(!result.text.includes("\x1b") && !result.text.includes("\r"));
  assert.ok(pieces > 2, "the reply came only when the program ended");
  t.diagnostic(result.text.slice(0, 200));
});
