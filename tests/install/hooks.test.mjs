import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { linkSync, mkdirSync } from "node:fs";
import { test } from "node:test";

import { command, home } from "./home.mjs";

const WITH_HOOKS = ["claude-code", "codex", "gemini-cli", "opencode"];
const FILES = [".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json"];
const PLUGIN = ".config/opencode/plugins/agentui.js";
const theirs = { matcher: "Bash", hooks: [{ type: "command", command: "my-linter hook claude-code" }] };
const pretty = (value) => `${JSON.stringify(value, null, 2)}\n`;
const withoutBackups = (files) => Object.fromEntries(Object.entries(files).filter(([name]) => !/-backup$/.test(name)));

test("hooks go after the person's own, are named, and come out again to the byte", async (t) => {
  const own = pretty({ hooks: { PostToolUse: [theirs], Stop: [] }, permissions: { allow: ["Bash(ls)"] } });
  const box = await home(t, Object.fromEntries(FILES.map((name) => [name, own])));
  const before = box.snapshot();
  const { stdout } = await box.succeed(["install", "--allow-tools"]);
  assert.match(stdout, /added +hooks +\S+settings.json \(SessionStart, .*PermissionRequest/);
  assert.match(stdout, /hooks.json \(.*Codex will ask you to trust them\)/);
  assert.deepEqual(box.json(FILES[0]).hooks.PostToolUse[0], theirs);
  assert.equal(box.json(FILES[0]).hooks.PostToolUse.length, 2);
  assert.doesNotMatch(box.read(".codex/config.toml"), /trusted/);
  assert.match((await box.succeed(["install", "--allow-tools"])).stdout, /Nothing to change/);
  await box.succeed(["uninstall"]);
  assert.deepEqual(withoutBackups(box.snapshot()), before);
});

test("files that install made are gone after uninstall", async (t) => {
  const box = await home(t);
  box.addClients(WITH_HOOKS);
  await box.succeed(["install"]);
  await box.succeed(["install", "--allow-tools"]);
  assert.ok([...FILES, PLUGIN].every((name) => name in box.snapshot()));
  await box.succeed(["uninstall"]);
  assert.deepEqual(box.snapshot(), {});
});

test("a hook that the person put in our group, and a rule that was theirs before, stay", async (t) => {
  const permissions = { allow: ["mcp__agentui__*"] };
  const box = await home(t, { [FILES[0]]: pretty({ permissions }) });
  await box.succeed(["install", "--allow-tools"]);
  const settings = box.json(FILES[0]);
  settings.hooks.Stop[0].hooks.push(theirs.hooks[0]);
  box.write(FILES[0], pretty(settings));
  await box.succeed(["uninstall"]);
  assert.deepEqual(box.json(FILES[0]), { permissions, hooks: { Stop: [{ hooks: theirs.hooks }] } });
});

test("a rule that the person adds after installing stays", async (t) => {
  const box = await home(t);
  box.addClients(["claude-code"]);
  await box.succeed(["install"]);
  const permissions = { allow: ["mcp__agentui__*"] };
  box.write(FILES[0], pretty({ ...box.json(FILES[0]), permissions }));
  await box.succeed(["uninstall"]);
  assert.deepEqual(box.json(FILES[0]), { permissions });
});

test("bringing our hooks up to date moves none of the person's", async (t) => {
  const box = await home(t);
  box.addClients(["codex"]);
  await box.succeed(["install"]);
  const settings = box.json(FILES[1]);
  settings.hooks.Stop.push(theirs);
  const wanted = structuredClone(settings);
  settings.hooks.Stop[0].hooks[0].timeout = 1;
  box.write(FILES[1], pretty(settings));
  await box.succeed(["install"]);
  assert.deepEqual(box.json(FILES[1]), wanted);
});

test("only --allow-tools allows anything, and only our own tools", async (t) => {
  const box = await home(t);
  box.addClients(WITH_HOOKS);
  assert.match((await box.succeed(["install"])).stdout, /Claude Code and Gemini CLI will ask .* --allow-tools/);
  const allowed = () => [box.json(FILES[0]).permissions, box.json(FILES[2]).mcpServers.agentui.trust];
  assert.deepEqual(allowed(), [undefined, undefined]);
  assert.doesNotMatch((await box.succeed(["install", "--allow-tools"])).stdout, /will ask before/);
  assert.deepEqual(allowed(), [{ allow: ["mcp__agentui__*"] }, true]);
});

test("--no-hooks leaves them out, and takes out those of an earlier install", async (t) => {
  const box = await home(t);
  box.addClients(WITH_HOOKS);
  await box.succeed(["install", "--no-hooks"]);
  const without = box.snapshot();
  assert.ok(Object.values(without).every((text) => !/ hook (claude|codex|gemini|opencode)/.test(text)));
  await box.succeed(["install"]);
  await box.succeed(["install", "--no-hooks"]);
  assert.deepEqual(box.snapshot(), without);
});

test("a path with a space, a quote and a dollar stays one word, and a moved binary replaces its hooks", async (t) => {
  const box = await home(t);
  box.addClients(["claude-code", "opencode"]);
  await box.succeed(["install"]);
  const bin = box.path(`it's "$HOME" now/agentui`);
  mkdirSync(box.path(`it's "$HOME" now`));
  try {
    linkSync(command, bin);
  } catch {
    execFileSync("cp", [command, bin]);
  }
  assert.match((await box.run(["doctor"], { bin })).stdout, /FAULT +hooks .*settings.json: .*another binary/);
  await box.succeed(["install"], { bin });
  const [group, ...more] = box.json(FILES[0]).hooks.Stop;
  assert.deepEqual(more, []);
  const words = execFileSync("/bin/sh", ["-c", `printf '%s\\n' ${group.hooks[0].command}`], { encoding: "utf8" });
  assert.equal(words, `${bin}\nhook\nclaude-code\n`);
  assert.ok(box.read(PLUGIN).includes(`const PROGRAM = ${JSON.stringify(bin)};`));
});

for (const [name, text, problem] of [
  [FILES[0], "{ broken", /not valid JSON/],
  [FILES[0], '{"hooks": []}', /`hooks` is not an object/],
  [FILES[1], '{"hooks": {"Stop": {}}}', /`hooks.Stop` is not a list/],
  [PLUGIN, "// My own plugin, for hook opencode\n", /another plugin/],
]) {
  test(`${name} holding ${text.trim()} is named and left untouched`, async (t) => {
    const box = await home(t, { [name]: text });
    const { code, stderr } = await box.run(["install"]);
    assert.equal(code, 1);
    assert.match(stderr, problem);
    await box.succeed(["uninstall"]);
    assert.deepEqual(box.snapshot(), { [name]: text });
  });
}

test("doctor finds hooks that are incomplete or switched off, and does not mind their absence", async (t) => {
  const box = await home(t);
  box.addClients(["claude-code", "codex"]);
  await box.succeed(["install", "--no-hooks"]);
  assert.match((await box.succeed(["doctor"])).stdout, /ok +hooks .*settings.json: none/);
  await box.succeed(["install"]);
  assert.match((await box.succeed(["doctor"])).stdout, /hooks.json: they run once you have trusted them/);
  const settings = box.json(FILES[0]);
  for (const [change, fault] of [
    [{ disableAllHooks: true }, /FAULT +hooks .*switched off\n.*disableAllHooks/],
    [{ hooks: { ...settings.hooks, Stop: [] } }, /FAULT +hooks .*incomplete/],
  ]) {
    box.write(FILES[0], pretty({ ...settings, ...change }));
    assert.match((await box.run(["doctor"])).stdout, fault);
  }
});
