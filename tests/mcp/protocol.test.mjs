import assert from "node:assert/strict";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

import { agent, post } from "../support/agent.mjs";
import { hello, line } from "../support/raw.mjs";
import { binary, sandbox, until } from "../support/sandbox.mjs";
import { tab } from "../support/tab.mjs";

const repliesIn = (stdout) => stdout.trim().split("\n").map(JSON.parse);

test("a client of the stateless era lists the tools, asks and reads the answer", async (t) => {
  const box = await sandbox(t);
  const client = new Client(
    { name: "codex-mcp-client", version: "1" },
    { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  await client.connect(new StdioClientTransport({ command: binary, args: ["mcp"], env: box.env, cwd: box.project }));
  box.defer(() => client.close());

  const listed = await client.listTools();
  assert.ok(listed.tools.some((tool) => tool.name === "ui_ask"));
  assert.ok(listed.ttlMs > 0 && listed.cacheScope);
  const { sessionId } = (
    await client.callTool({ name: "ui_ask", arguments: { question: "Go?", options: ["Yes", "No"] } })
  ).structuredContent;
  assert.equal((await tab(box)).hello.inbox.rows[0].asker.name, "Codex");
  await post(box, sessionId, "answer", { actionId: "no" });
  assert.equal((await client.callTool({ name: "ui_wait", arguments: {} })).structuredContent.output.choice, "no");
});

test("the advertised schemas are within budget and in the subset that every client takes", async (t) => {
  const { tools } = await (await agent(await sandbox(t))).client.listTools();
  const size = (value) => Buffer.byteLength(JSON.stringify(value));
  const checkField = ({ anyOf, ...schema }) => {
    if (!anyOf) return check(schema);
    assert.deepEqual(schema, {});
    anyOf.forEach(check);
  };
  const check = ({ type, properties = {}, required = [], items, enum: names = [], description = "", ...rest }) => {
    assert.deepEqual(rest, {});
    assert.equal(typeof type, "string");
    assert.equal(type === "array", items !== undefined);
    assert.ok(names.every((name) => typeof name === "string") && description.length < 2000);
    assert.ok(required.every((name) => name in properties));
    [...Object.values(properties), ...(items ? [items] : [])].forEach(checkField);
  };
  assert.ok(size(tools) <= 12_000, `${size(tools)} bytes`);
  for (const tool of tools) {
    assert.ok(size(tool.inputSchema) <= 3_600, `${tool.name}: ${size(tool.inputSchema)} bytes`);
    assert.equal(tool.outputSchema, undefined);
    check(tool.inputSchema);
  }
});

test("every advertised field is one that the tool reads", async (t) => {
  const claude = await agent(await sandbox(t));
  for (const { name, inputSchema } of (await claude.client.listTools()).tools) {
    const everything = Object.fromEntries(Object.keys(inputSchema.properties).map((key) => [key, [[]]]));
    const unknown = (await claude.refusal(name, { ...everything, zzz: 1 })).match(/^\w+(?=: unknown field)/gm);
    assert.deepEqual(unknown, ["zzz"], name);
  }
  const { properties } = (await claude.client.listTools()).tools.find((tool) => tool.name === "ui_ask").inputSchema;
  for (const [of, list] of [
    ["control", "fields"],
    ["content", "content"],
  ]) {
    const generated = JSON.stringify((await claude.call("ui_schema", { of })).schema);
    for (const key of Object.keys(properties[list].items.anyOf[0].properties))
      assert.ok(generated.includes(`"${key}":{`), key);
  }
});

test("launching starts nothing, and the server exits when stdin ends", async (t) => {
  const box = await sandbox(t);
  assert.deepEqual(await box.run(["mcp"], { input: "" }), { code: 0, signal: null, stdout: "", stderr: "" });
  const { code, stdout } = await box.run(["mcp"], { input: hello + line(1, "tools/list") });
  assert.equal(code, 0);
  assert.ok(repliesIn(stdout)[1].result.tools.length > 0);
  assert.equal(existsSync(box.data), false);
});

test("the server exits when stdin ends in the middle of a wait", async (t) => {
  const box = await sandbox(t);
  const { sessionId } = await (await agent(box)).call("ui_ask", { question: "Go?" });
  const server = box.start(["mcp"]);
  server.child.stdin.write(hello + line(1, "tools/call", { name: "ui_wait", arguments: { sessionId } }));
  await until(() => server.output.stdout);
  server.child.stdin.end();
  assert.equal((await server.exited).code, 0);
});

test("a line that cannot be taken gets a reply that says why, and the next one works", async (t) => {
  const box = await sandbox(t);
  const call = (id, text) =>
    `{"method":"tools/call","params":{"name":"ui_ask","arguments":{"question":${text}}},"jsonrpc":"2.0","id":${id}}\n`;
  const server = box.start(["mcp"]);
  const lines = [hello, "not json\n", "\n", call(1, "[".repeat(500) + "]".repeat(500)), call(2, '"half \\ud83d"')];
  for (const text of [...lines, line(3, "tools/list")]) server.child.stdin.write(text);
  server.child.stdin.end();
  const replies = Object.fromEntries(repliesIn((await server.exited).stdout).map((reply) => [reply.id, reply]));
  assert.equal(replies.null.error.code, -32700);
  assert.match(replies[1].result.content[0].text, /limit is 64 levels/);
  assert.match(replies[2].result.content[0].text, /cannot be read/);
  assert.ok(replies[1].result.isError && replies[3].result.tools);
});

test("stdout carries only the protocol, with logs at their loudest and a browser that prints", async (t) => {
  const box = await sandbox(t, { AGENT_UI_NO_OPEN: "", AGENT_UI_LOG_LEVEL: "trace" });
  const browser = join(box.home, "browser");
  writeFileSync(browser, `#!/bin/sh\necho noise; echo "$1" >> "$HOME/opened"\n`, { mode: 0o755 });
  const server = box.start(["mcp"], { env: { BROWSER: browser } });
  server.child.stdin.write(hello + line(1, "tools/call", { name: "ui_ask", arguments: { question: "Go?" } }));
  await until(() => server.output.stdout.includes("browserOpened") && existsSync(join(box.home, "opened")));
  server.child.stdin.end();
  const { stdout, stderr } = await server.exited;
  assert.deepEqual(
    repliesIn(stdout).map((reply) => reply.id),
    [0, 1],
  );
  assert.notEqual(stderr, "");
});

test("the project is CLAUDE_PROJECT_DIR, else the first root, else the working folder", async (t) => {
  const box = await sandbox(t);
  const [named, rooted] = ["named", "with space"].map((name) => join(box.home, name));
  mkdirSync(join(rooted, ".git"), { recursive: true });
  writeFileSync(join(rooted, ".git/HEAD"), "ref: refs/heads/fix/retry\n");
  const withRoots = {
    capabilities: { roots: {} },
    prepare: (client) =>
      client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(rooted).href }] })),
  };
  for (const [question, options] of Object.entries({
    a: { ...withRoots, env: { CLAUDE_PROJECT_DIR: `${named}/` } },
    b: withRoots,
    c: {},
  })) {
    await (await agent(box, options)).call("ui_ask", { question });
  }
  const askers = (await tab(box)).hello.inbox.rows
    .map(({ card, asker }) => [card.title, asker.project, asker.branch])
    .sort();
  assert.deepEqual(askers, [
    ["a", named, null],
    ["b", rooted, "fix/retry"],
    ["c", box.project, null],
  ]);
});
