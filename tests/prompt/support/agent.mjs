// A scripted ACP agent. usage: agent.mjs LOG resume|load|hasty|forgetful|none
// It appends every message that it receives to LOG, and does what the prompt's last word says.
// A hasty one is like older releases of Gemini CLI: it replays after it has answered, and has no config options.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const [log, memory] = process.argv.slice(2);
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const configOptions = [{ id: "m", name: "Model", category: "model", type: "select", currentValue: "a", options: [] }];
let sessionId = `session-${process.pid}`;
let onCancel = () => {};
let onAnswer;
let mcpServers;

const update = (fields) => send({ method: "session/update", params: { sessionId, update: fields } });
const say = (text, kind = "agent_message_chunk") => update({ sessionUpdate: kind, content: { type: "text", text } });

function ask(method, params) {
  send({ id: 0, method, params: { sessionId, ...params } });
  return new Promise((resolve) => (onAnswer = resolve));
}

const cancelled = () => new Promise((resolve) => (onCancel = () => resolve("cancelled")));

const KINDS = ["allow_once", "allow_always", "reject_once", "reject_always"];

async function replayLate() {
  say("first", "user_message_chunk");
  await sleep(150);
  update({ sessionUpdate: "tool_call", toolCallId: "old", title: "Read old.txt", status: "completed" });
  say("ok");
}

async function seekPermission(toolCall, more = [], kinds = KINDS) {
  const options = [...more, ...kinds.map((kind) => ({ optionId: `id-${kind}`, name: kind, kind }))];
  const { outcome } = (await ask("session/request_permission", { toolCall, options })).result;
  say(`Got ${outcome.optionId ?? outcome.outcome}.`);
}

const behaviours = {
  build() {
    // As real agents do, it describes the call once and then only names it.
    const rawInput = { command: "make clean all", cwd: "/srv/app" };
    update({ sessionUpdate: "tool_call", toolCallId: "t1", title: "Run make", rawInput });
    return seekPermission({ toolCallId: "t1" });
  },
  edit() {
    const diff = {
      type: "diff",
      path: "/srv/app/retry.toml",
      oldText: "a = 1\ntries = 3\n",
      newText: "a = 1\ntries = 5\n",
    };
    return seekPermission({ toolCallId: "t2", title: "Edit retry.toml", content: [diff] });
  },
  remove() {
    const bypass = { optionId: "id-bypass", name: "Bypass permissions", kind: "allow_always" };
    return seekPermission({ toolCallId: "t3", title: "Delete file", locations: [{ path: "/srv/app/keys.pem" }] }, [
      bypass,
    ]);
  },
  final: () => seekPermission({ toolCallId: "t4", title: "Push" }, [], ["allow_once", "reject_always"]),
  lasting: () => seekPermission({ toolCallId: "t5", title: "Trust this server" }, [], ["allow_always", "reject_once"]),
  async consult() {
    const [{ Client }, { StdioClientTransport }] = await Promise.all([
      import("@modelcontextprotocol/sdk/client/index.js"),
      import("@modelcontextprotocol/sdk/client/stdio.js"),
    ]);
    const [{ command, args, env }] = mcpServers;
    const client = new Client({ name: "scripted", version: "1" });
    const variables = Object.fromEntries(env.map(({ name, value }) => [name, value]));
    await client.connect(new StdioClientTransport({ command, args, env: variables }));
    const call = async (name, fields) => (await client.callTool({ name, arguments: fields })).structuredContent;
    const { sessionId } = await call("ui_ask", { question: "Which port?", options: ["80", "8080"] });
    const result = await Promise.race([call("ui_wait", { sessionId }), cancelled()]);
    await client.close();
    return result === "cancelled" ? result : say(`Port ${result.output.choiceLabel}.`);
  },
  script() {
    const command = `echo hi # note\necho \x1b]0;hidden ${"x".repeat(1500)} tail`;
    return seekPermission({ toolCallId: "t7", title: "Run", rawInput: { command, argv: ["sh", "-c"] } });
  },
  folder: () => say(process.cwd()),
  unasked() {
    update({ sessionUpdate: "tool_call", toolCallId: "t6", title: "bash" });
    update({ sessionUpdate: "tool_call_update", toolCallId: "t6", title: "rm -r build", status: "in_progress" });
    update({ sessionUpdate: "tool_call_update", toolCallId: "t6", status: "completed" });
  },
  slowly: () => sleep(400).then(() => say("new")),
  hello() {
    say("private", "agent_thought_chunk");
    update({ sessionUpdate: "from_the_future" });
    say("Let me look.");
    update({ sessionUpdate: "tool_call", toolCallId: "t1", title: "Read notes.txt" });
    say("Hi \x1b[1m");
    say("there");
  },
  async permission() {
    const stopped = cancelled();
    await ask("session/request_permission", {
      toolCall: { toolCallId: "t1", title: "Run make", rawInput: { command: "make" } },
      options: [{ optionId: "yes", name: "Allow", kind: "allow_once" }],
    });
    return stopped;
  },
  async file() {
    say(`${(await ask("fs/read_text_file", { path: "notes.txt" })).error.code}`);
  },
  wait() {
    say("waiting");
    return cancelled();
  },
  stubborn() {
    process.on("SIGTERM", () => {});
    say(`${process.pid} ${spawn("sleep", ["60"]).pid} stubborn`);
    return new Promise(() => {});
  },
  crash() {
    say("half");
    console.error("out of memory");
    process.exit(3);
  },
  long: () => "max_tokens",
  fail: () => Promise.reject({ code: -32000, message: "Authentication required" }),
};

const methods = {
  initialize: () => ({
    protocolVersion: 1,
    agentCapabilities: {
      loadSession: memory !== "none",
      promptCapabilities: { image: memory !== "none" },
      sessionCapabilities: memory === "resume" ? { resume: {} } : {},
    },
  }),
  "session/new": () => (memory === "hasty" ? { sessionId } : { sessionId, configOptions }),
  "session/resume": (params) => ((sessionId = params.sessionId), {}),
  "session/load"(params) {
    if (memory === "forgetful") throw { code: -32002, message: "no such session" };
    sessionId = params.sessionId;
    if (memory === "hasty") replayLate();
    else say("replayed");
    return {};
  },
  "session/set_config_option": () => ({ configOptions }),
  "session/set_model"() {
    if (memory !== "hasty") throw { code: -32601, message: "Method not found" };
    return {};
  },
  "session/prompt": async ({ prompt }) => ({
    stopReason: (await (behaviours[prompt[0].text.split(/\s/).at(-1)] ?? (() => say("ok")))()) ?? "end_turn",
  }),
};

console.log("Scripted agent, ready.\n{ not json");
createInterface({ input: process.stdin }).on("line", async (line) => {
  appendFileSync(log, `${line}\n`);
  const message = JSON.parse(line);
  if (message.method === "session/cancel") return onCancel();
  if (!message.method) return onAnswer(message);
  mcpServers = message.params.mcpServers ?? mcpServers;
  try {
    send({ id: message.id, result: await methods[message.method](message.params) });
  } catch (error) {
    send({ id: message.id, error });
  }
});
