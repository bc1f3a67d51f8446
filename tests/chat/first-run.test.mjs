// The chat with no backend.
import assert from "node:assert/strict";
import { existsSync, lstatSync, mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { anthropic, says, serve } from "../prompt/support/server.mjs";
import { terminal } from "../prompt/support/terminal.mjs";
import { chat } from "./support.mjs";

const KEY = "made-up-key-0123456789";

/** A machine whose PATH has only these programs, none of which may be run. */
async function machine(t, programs, variables) {
  const box = await terminal(t, undefined, variables);
  const bin = join(box.home, "bin");
  mkdirSync(bin);
  for (const name of programs) writeFileSync(join(bin, name), `#!/bin/sh\n: > "$HOME/ran"\n`, { mode: 0o755 });
  return { ...box, chat: (args) => chat(box, args, { env: { PATH: bin } }) };
}

function assertNoKeyStored(box) {
  for (const file of readdirSync(box.data, { withFileTypes: true }).filter((entry) => entry.isFile())) {
    assert.ok(!readFileSync(join(box.data, file.name)).includes(KEY), file.name);
  }
}

test("it offers the keys and programs that it finds, and writes the pick with no key", async (t) => {
  const server = await serve(t, says("Hello.", anthropic));
  const variables = {
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: server.url,
    OPENAI_API_KEY: KEY,
    MISTRAL_API_KEY: "",
  };
  const box = await machine(t, ["opencode", "ollama"], variables);
  const term = await box.chat(["hi"]);
  const offered = [...term.screen().matchAll(/^ +\d +(\S+)/gm)].map((match) => match[1]);
  assert.deepEqual(offered, ["anthropic", "openai", "ollama", "opencode"]);
  assert.match(await term.say("5"), /no number 5/);
  await term.say("1");
  assert.match(await term.say(""), /Added backend anthropic.*› hi\nHello\.$/s);
  assert.deepEqual([server.requests.length, server.requests[0].headers["x-api-key"]], [1, KEY]);
  assert.match(readFileSync(box.config, "utf8"), /^default_backend = "anthropic"\n\n\[backends.anthropic\]\n/);
  assert.ok(!existsSync(join(box.home, "ran")) && !term.raw().includes(KEY));
  assertNoKeyStored(box);
  assert.equal(await (await box.chat()).ready(), "anthropic");
});

test("with nothing to offer it asks for an address, takes no key, and keeps the rest of the file", async (t) => {
  const server = await serve(t, says("Hello."));
  const box = await machine(t, [], { MY_KEY: KEY });
  const [linked, before] = [join(box.home, "dotfile.toml"), "# Mine\n[hooks]\nplans = false # too noisy\n"];
  writeFileSync(linked, before);
  symlinkSync(linked, box.config);
  const term = await box.chat();
  assert.match(await term.say("localhost:8080"), /must be an http/);
  assert.match(await term.say(`${server.url}?key=${KEY}`), /may be a key/);
  await term.say(`${server.url}/v1/chat/completions`);
  assert.match(await term.say(""), /Give the name/);
  for (const key of ["sk-abc", "a1".repeat(16)]) assert.match(await term.say(key), /looks like a key/);
  await term.say('odd "name"');
  for (const key of [KEY, "AKIA0123456789"]) assert.match(await term.say(key), /not the key itself/);
  await term.say("$MY_KEY");
  assert.equal(await term.say("hi"), "Hello.");
  const [{ url, headers, body }] = server.requests;
  assert.deepEqual([url, headers.authorization, body.model], ["/v1/chat/completions", `Bearer ${KEY}`, 'odd "name"']);
  assert.ok(lstatSync(box.config).isSymbolicLink() && readFileSync(linked, "utf8").includes(before));
  assertNoKeyStored(box);
});

test("every offer gives a file that loads", async (t) => {
  const providers = ["ANTHROPIC", "OPENAI", "GEMINI", "DEEPSEEK", "MISTRAL", "OPENROUTER"];
  const variables = Object.fromEntries(providers.map((name) => [`${name}_API_KEY`, KEY]));
  const box = await machine(t, ["ollama", "opencode", "gemini", "claude-agent-acp", "codex-acp", "claude"], variables);
  const kinds = [];
  for (let number = 1; number <= 12; number++) {
    writeFileSync(box.config, "backends = {}\n");
    const term = await box.chat();
    await term.say(`${number}`);
    if ((await term.ready()).startsWith("Model")) await term.say("");
    await term.enter("/quit");
    await term.exited;
    kinds.push(/^backend=\S+ \((\w+)/m.exec((await box.run([])).stdout)[1]);
  }
  assert.equal(kinds.join(" "), `anthropic responses ${"openai ".repeat(5)}${"acp ".repeat(4)}command`);
});

test("leaving the first run writes nothing", async (t) => {
  const box = await machine(t, ["ollama"]);
  const term = await box.chat();
  await term.say("1");
  term.press("Ctrl-C");
  assert.deepEqual([(await term.exited).code, existsSync(box.config)], [130, false]);
});
