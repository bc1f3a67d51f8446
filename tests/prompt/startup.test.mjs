// Arguments, input, configuration and bare `agentui`.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { binary, root } from "../support/sandbox.mjs";
import { openai, says, serve } from "./support/server.mjs";
import { assertEnded, assertInvalid, scripted, terminal } from "./support/terminal.mjs";

test("with no backend it gives a line to paste, whose variables make one", async (t) => {
  const box = await terminal(t);
  assertInvalid(await box.prompt("hi"), /\n {2}export AGENT_UI_BASE_URL=\S+ AGENT_UI_MODEL=\S+\n$/);
  const { url, requests } = await serve(t, says("ok"));
  const run = (env) => box.run(["-q", "--prompt", "hi"], { env: { AGENT_UI_BASE_URL: `${url}/v1`, ...env } });
  assertInvalid(await run({}), /export AGENT_UI_MODEL=/);
  assertInvalid(await run({ AGENT_UI_BASE_URL: "localhost:1" }), /AGENT_UI_BASE_URL must be an http/);
  assert.equal((await run({ AGENT_UI_MODEL: "m", AGENT_UI_API_KEY: "secret\n" })).stdout, "ok\n");
  assert.deepEqual([requests[0].url, requests[0].headers.authorization], ["/v1/chat/completions", "Bearer secret"]);
});

test("bad arguments exit 2 before anything is sent", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  assertInvalid(await box.run(["--continue"]), /--prompt <TEXT>/);
  assertInvalid(await box.prompt("hi", "--continue", "--conversation-id", "x"), /cannot be used with/);
  assertInvalid(await box.prompt(" \n"), /empty.*\n {2}agentui --prompt/);
  assertInvalid(await box.prompt("hi", "--backend", "other"), /no backend "other".*\n {2}--backend main/);
  assert.deepEqual(box.requests, []);
});

test("arguments are checked before authentication, and that before the command", async (t) => {
  const box = await scripted(t, openai, [says("ok")], { api_key_env: "KEY" });
  assertInvalid(await box.prompt("hi", "--no-such-flag"), /unexpected argument/);
  assertInvalid(await box.prompt("-", "--file", "missing"), /\n {2}export KEY=/);
  assertInvalid(await box.run(["--prompt", "hi"], { env: { KEY: "a\r\nx-extra: b" } }), /characters that no key has/);
});

test("bare agentui names the user, the backend and the credential's source", async (t) => {
  const box = await terminal(t, undefined, { KEY: "secret" });
  box.configure({ main: { kind: "openai", base_url: `${box.url}/v1?key=secret`, model: "m", api_key_env: "KEY" } });
  const { stdout, code } = await box.run([]);
  const [user, ...rest] = stdout.trimEnd().split("\n");
  assert.match(user, /^user_id=\w{16}$/);
  assert.deepEqual([code, ...rest], [0, `backend=main (openai ${box.url}/v1)`, "model=m", "credential=$KEY"]);
  assert.equal((await box.run([])).stdout, stdout);
});

test("agentui-dev has a data folder of its own", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  const { id } = await box.prompt("hi");
  const result = await box.run(["conversations", "show", id], { bin: `${binary}-dev` });
  assertInvalid(result, /^agentui-dev: there is no conversation.*\n {2}agentui-dev conversations list/);
  assert.ok(existsSync(join(box.home, ".agentui-dev/agentui.db")));
});

test("stdin is read for `--prompt -` and at no other time", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  assertEnded(await box.prompt("- stdin stays open"), "Success");
  await box.run(["--prompt", "-"], { input: "\ufeffpiped é\n" });
  await box.run(["--prompt", "typed"], { input: "piped" });
  assert.deepEqual([0, 1, 2].flatMap(box.sent), ["user: - stdin stays open", "user: piped é\n", "user: typed"]);
});

test("--file attaches text, which later turns still see", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  writeFileSync(join(box.project, "a.txt"), "\ufeffalpha\n");
  writeFileSync(join(box.project, "b c.txt"), "beta");
  const first = await box.prompt("Compare.", "--file", "a.txt", "--file", "b c.txt");
  writeFileSync(join(box.project, "a.txt"), "changed");
  await box.followUp(first, "Again.");
  assert.equal(
    box.sent(1)[0],
    'user: <file name="a.txt">\nalpha\n</file>\n\n<file name="b c.txt">\nbeta\n</file>\n\nCompare.',
  );
});

test("input that is missing, not text or too large is refused by name", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  const files = { wide: Buffer.from("hi", "utf16le"), latin: Buffer.from("é", "latin1"), big: "x".repeat(5 << 20) };
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(box.project, name), bytes);
  for (const [names, message] of [
    [["missing"], /cannot read missing/],
    [["."], /cannot read \./],
    [["wide"], /wide is not UTF-8/],
    [["latin"], /latin is not UTF-8/],
    [["big", "big"], /attachments are over the limit of 8 MiB/],
  ]) {
    assertInvalid(await box.prompt("hi", ...names.flatMap((name) => ["--file", name])), message);
  }
  const endless = box.start(["--prompt", "-"]);
  endless.child.stdin.write("x".repeat(9 << 20));
  assertInvalid(await endless.exited, /stdin is over the limit of 8 MiB/);
  assert.deepEqual(box.requests, []);
});

test("a broken config names the file, line and key, and quotes no secret", async (t) => {
  const box = await terminal(t);
  const http = `[backends.a]\nkind = "openai"\nbase_url = "${box.url}"\n`;
  for (const [config, message] of [
    [`${http}modle = "m"`, "4: backends.a.modle: unknown key; did you mean `model`?"],
    [`${http}model = 3`, "4: backends.a.model: must be text"],
    [`${http}model = “m”`, "4: model: "],
    [`${http}api_key = "secret"`, "4: backends.a.api_key: keys are not kept in this file"],
    [`${http}api_key = secret`, "4: api_key: "],
    [`${http}api_key_env = "sk-secret"`, "4: backends.a.api_key_env: must be the name"],
    [`${http}idle_timeout = 0`, "4: backends.a.idle_timeout: must be a number"],
    [`${http}max_tokens = -1`, "4: backends.a.max_tokens: must be a whole number"],
    [`${http}headers = { api-key = "secret" }`, "4: backends.a.headers.api-key: keys are not kept in this file"],
    [`${http}headers = { x = { env = "sk-secret" } }`, "4: backends.a.headers.x: must be text, or"],
    [`${http}headers = { x = "a\\nsecret" }`, "4: backends.a.headers.x: holds characters"],
    [`${http}headers = { "a b" = "c" }`, "4: backends.a.headers.a b: is not a header's name"],
    [`${http}extra_body = { apiKey = "secret" }`, "4: backends.a.extra_body.apiKey: keys are not kept in this file"],
    [`${http}extra_body = 3`, "4: backends.a.extra_body: must be a table"],
    [`${http}extra_body = { stream = false }`, "4: backends.a.extra_body.stream: is set for each request"],
    [`${http}extra_body = { a = [nan] }`, "4: backends.a.extra_body.a: holds a date or a number"],
    [`${http}kind = "acp"`, "4: kind: duplicate key"],
    [`default_backend = "b"\n${http}`, "1: default_backend: there is no [backends.b]"],
    [http.replace("//", "//user:secret@"), "3: backends.a.base_url: must be an http"],
    [`\n[backends.a]\nkind = "anthropic"`, "2: backends.a.base_url: is missing"],
    [`[backends.a]\nkind = "gemini"`, '2: backends.a.kind: must be "openai"'],
    [`[backend.a]`, "1: backend: unknown key; did you mean `backends`?"],
    [`[backends.a]\nkind = "acp"\ncommand = "agent acp"`, "3: backends.a.command: must be a list"],
    [`[backends.a]\nkind = "command"\ncommand = ["echo"]`, '3: backends.a.command: needs a "{prompt}"'],
  ]) {
    writeFileSync(box.config, config);
    const { code, stderr } = await box.prompt("hi");
    assert.ok(stderr.startsWith(`agentui: ${box.config}:${message}`) && !stderr.includes("secret"), stderr);
    assert.equal(code, 2);
  }
});

test("the manual's config loads, also as Windows saves it", async (t) => {
  const box = await terminal(t, undefined, { OPENAI_API_KEY: "x", ANTHROPIC_API_KEY: "x" });
  const [, config] = /```toml\n(default_backend.*?)```/s.exec(
    readFileSync(join(root, "docs/conversations.md"), "utf8"),
  );
  writeFileSync(box.config, `\ufeff${config.replaceAll("\n", "\r\n")}`);
  const names = [...config.matchAll(/^\[backends\.(.+)\]/gm)].map((match) => match[1]);
  assert.ok(names.length >= 6);
  for (const name of names)
    assert.match((await box.run(["--backend", name])).stdout, new RegExp(`^backend=${name} `, "m"));
});
