// A sandbox with configured backends, and what a run printed taken apart.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sandbox, until } from "../../support/sandbox.mjs";
import { serve } from "./server.mjs";

function toml(value) {
  if (typeof value !== "object" || Array.isArray(value)) return JSON.stringify(value);
  return `{ ${Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)} = ${toml(inner)}`)} }`;
}

/** `backends` maps names to their keys; the first is the default. */
export async function terminal(t, backends, variables) {
  const box = await sandbox(t, variables);
  const config = join(box.data, "config.toml");
  mkdirSync(box.data, { recursive: true });

  function configure(tables) {
    const lines = [`default_backend = "${Object.keys(tables)[0]}"`];
    for (const [name, keys] of Object.entries(tables)) {
      lines.push(`[backends.${name}]`, ...Object.entries(keys).map(([key, v]) => `${key} = ${toml(v)}`));
    }
    writeFileSync(config, lines.join("\n"));
  }
  if (backends) configure(backends);

  function begin(text, ...args) {
    const { child, output, exited } = box.start(["--prompt", text, ...args]);
    const printed = (part) => until(() => output.stdout.includes(part), `${part} on stdout`);
    return { child, output, printed, ended: exited.then(parse) };
  }

  return {
    ...box,
    config,
    configure,
    begin,
    prompt: (text, ...args) => begin(text, ...args).ended,
    followUp: ({ id }, text, ...args) => begin(text, "--conversation-id", id, ...args).ended,
    turns: async ({ id }) => JSON.parse((await box.run(["conversations", "show", id, "--json"])).stdout).turns,
  };
}

/** A terminal whose one backend is a scripted server. */
export async function scripted(t, format, scripts, keys = {}, variables = {}) {
  const server = await serve(t, ...scripts);
  const box = await terminal(t, { main: { kind: format.kind, base_url: server.url, model: "m", ...keys } }, variables);
  const messages = (index) => server.requests.at(index).body.messages ?? server.requests.at(index).body.input;
  const sent = (index) => messages(index).map(({ role, content }) => `${role}: ${content}`);
  return { ...box, requests: server.requests, messages, sent };
}

/** A terminal whose one backend is the scripted ACP agent. */
export async function withAgent(t, keys = {}) {
  const box = await terminal(t);
  const command = [process.execPath, join(import.meta.dirname, "agent.mjs"), join(box.home, "agent.log"), "resume"];
  box.configure({ main: { kind: "acp", command, ...keys } });
  return box;
}

/** Runs a prompt with `--ask`, and says Yes to each question that it leads to. */
export async function answering(box, text, ...args) {
  const run = box.begin(text, "--ask", ...args);
  const answered = new Set();
  await until(async () => {
    for (const [, id] of run.output.stderr.matchAll(/\/s\/(\w+)\n/g)) {
      if (answered.has(id)) continue;
      answered.add(id);
      await fetch(`${box.url}/api/session/${id}/answer`, { method: "POST", body: JSON.stringify({ actionId: "yes" }) });
    }
    return run.child.exitCode !== null;
  });
  return run.ended;
}

function parse(result) {
  const [, text, id, status] = /^(.*)conversation_id=(\w{10})\nstatus=(\w+)\n$/s.exec(result.stdout) ?? [];
  return { ...result, text, id, status };
}

const CODES = { Success: 0, Error: 1, Blocked: 1, Cancelled: 130 };

/** Checks the status line and its exit code, and the reply if `text` is given. */
export function assertEnded(result, status, text = result.text) {
  const actual = { status: result.status, code: result.code, text: result.text };
  assert.deepEqual(actual, { status, code: CODES[status], text }, JSON.stringify(result).slice(0, 2000));
}

export function assertInvalid(result, message) {
  assert.match(result.stderr, message);
  assert.equal(result.code, 2);
}

/** A zombie counts as ended: in a container nothing may be there to reap it. */
export function hasEnded(pid) {
  try {
    return execFileSync("ps", ["-o", "stat=", "-p", `${Number(pid)}`], { encoding: "utf8" }).includes("Z");
  } catch (error) {
    if (error.status === 1) return true;
    throw error;
  }
}
