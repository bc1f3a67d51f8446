// `--prompt` on Windows, under Wine.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { says, serve } from "../prompt/support/server.mjs";
import { compile, onWindows, windows, wine } from "./support/wine.mjs";

const HOSTILE = 'say "hi" & echo pwned > pwned\n%PATH% ^ \\';

/** A folder on PATH, with Node's stand-in, a shim as npm writes them, and a batch file. */
async function withCommand(t, command) {
  const box = await windows(t);
  const tools = join(box.home, "tools");
  [tools, box.data].forEach((folder) => mkdirSync(folder));
  compile("node", join(tools, "node.exe"));
  writeFileSync(join(tools, "agent"), "#!/bin/sh\n");
  writeFileSync(join(tools, "agent.cmd"), 'SET "_prog=node"\r\ntitle x & "%_prog%"  "%dp0%\\lib\\cli.js" %*\r\n');
  writeFileSync(join(tools, "batch.cmd"), "@echo %*\r\n");
  box.env.WINEPATH = onWindows(tools);
  const config = [
    'default_backend = "main"',
    "[backends.main]",
    'kind = "command"',
    `command = ${JSON.stringify(command)}`,
  ];
  const other = ["[backends.other]", 'kind = "openai"', 'base_url = "http://127.0.0.1:1"', 'model = "m"'];
  writeFileSync(join(box.data, "config.toml"), [...config, ...other, 'api_key_env = "OTHER_KEY"'].join("\r\n"));
  return { ...box, tools };
}

test("a model's reply is streamed, and its conversation goes on", async (t) => {
  const [box, server] = [await windows(t), await serve(t, says("Grüße, 世界"))];
  const env = { AGENT_UI_BASE_URL: server.url, AGENT_UI_MODEL: "m" };
  const { stdout, stderr } = await box.run(["--prompt", "één"], { env, input: "" });
  assert.match(stdout, /Grüße, 世界/, stderr);
  const { conversation_id: id } = JSON.parse((await box.run(["conversations", "list", "--json"])).stdout);
  await box.run(["--prompt", "two", "--conversation-id", id], { env, input: "" });
  assert.deepEqual(
    server.requests[1].body.messages.map(({ content }) => content),
    ["één", "Grüße, 世界", "two"],
  );
});

test("a program from npm gets the prompt as it is, and no other backend's key from the registry", async (t) => {
  const box = await withCommand(t, ["agent", "{prompt}"]);
  wine("wine", "reg", "add", "HKCU\\Environment", "/v", "Other_Key", "/d", "secret", "/f");
  const { code, stderr } = await box.run(["--prompt", HOSTILE], { input: "" });
  assert.equal(code, 0, stderr);
  assert.deepEqual(readFileSync(join(box.project, "told"), "utf8").split("\0"), [
    onWindows(join(box.tools, "lib/cli.js")),
    HOSTILE,
    "no key",
  ]);
});

test("any other batch file is given no prompt that cmd.exe would act on", async (t) => {
  const box = await withCommand(t, ["batch", "{prompt}"]);
  const { stderr } = await box.run(["--prompt", HOSTILE], { input: "" });
  assert.match(stderr, /cannot start batch: it is a batch file/);
  assert.ok(!existsSync(join(box.project, "pwned")));
});

test("a prompt that is too long for a command line is refused, with what to do", async (t) => {
  const box = await withCommand(t, ["agent", "{prompt}"]);
  const { stderr } = await box.run(["--prompt", "sum", "-f", "-"], { input: "word ".repeat(8000) });
  assert.match(stderr, /over 32,000 characters.*\{prompt_file\}/);
});
