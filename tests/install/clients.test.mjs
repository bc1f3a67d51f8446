// Which clients are installed, where, and with what.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { claudeSkill, command, configs, home, launch, sharedSkill, skillText } from "./home.mjs";

test("all nine clients get their own kind of entry, from a folder with no config", async (t) => {
  const box = await home(t);
  box.addClients();
  await box.succeed(["install", "--no-hooks"]);

  const expected = {
    "claude-code": { mcpServers: { agentui: { type: "stdio", ...launch } } },
    "claude-desktop": { mcpServers: { agentui: launch } },
    cursor: { mcpServers: { agentui: launch } },
    "gemini-cli": { mcpServers: { agentui: launch } },
    vscode: { servers: { agentui: { type: "stdio", ...launch } } },
    windsurf: { mcpServers: { agentui: launch } },
    devin: { mcpServers: { agentui: launch } },
    zed: { context_servers: { agentui: launch } },
    opencode: { mcp: { agentui: { type: "local", command: [command, "mcp"], enabled: true } } },
  };
  for (const [id, config] of Object.entries(expected)) assert.deepEqual(box.json(configs[id]), config, id);

  const codex = box.read(configs.codex).split("\n");
  const head = ["[mcp_servers.agentui]", `command = "${command}"`, 'args = ["mcp"]', "tool_timeout_sec = 300"];
  assert.deepEqual(codex.slice(0, 4), head);
  const passed = JSON.parse(codex[4].replace("env_vars = ", ""));
  for (const name of ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER", "SSH_CONNECTION", "WSL_DISTRO_NAME"]) {
    assert.ok(passed.includes(name), name);
  }
  assert.equal(box.read(claudeSkill), skillText);
  assert.equal(box.read(sharedSkill), skillText);
});

test("installing twice changes nothing, and uninstalling leaves no file behind", async (t) => {
  const box = await home(t);
  box.addClients();
  await box.succeed(["install"]);
  const installed = box.snapshot();
  assert.match((await box.succeed(["install"])).stdout, /Nothing to change/);
  assert.deepEqual(box.snapshot(), installed);

  await box.succeed(["uninstall"]);
  assert.deepEqual(box.snapshot(), {});
  assert.ok(!existsSync(box.path(dirname(sharedSkill))));
  assert.match((await box.succeed(["uninstall"])).stdout, /Nothing to change/);
});

test("a client that is not there gets no files", async (t) => {
  const box = await home(t);
  box.addClients(["cursor"]);
  await box.succeed(["install"]);
  assert.deepEqual(Object.keys(box.snapshot()).sort(), [sharedSkill, configs.cursor]);
});

test("with no client at all, install fails and says how to go on", async (t) => {
  const box = await home(t);
  const { code, stderr } = await box.run(["install"]);
  assert.equal(code, 1);
  assert.match(stderr, /no MCP client was found.*--only: claude-code, /);
  assert.ok(stderr.includes(`${command} mcp`));
  assert.deepEqual(box.snapshot(), {});
});

test("--only takes the named clients, found or not, and refuses a misspelt one", async (t) => {
  const box = await home(t);
  box.addClients(["cursor", "zed"]);
  const { code, stderr } = await box.run(["install", "--only", "zed,codx"]);
  assert.equal(code, 2);
  assert.match(stderr, /similar value exists: 'codex'/);
  assert.deepEqual(box.snapshot(), {});

  await box.succeed(["install", "--only", "zed,codex"]);
  assert.deepEqual(Object.keys(box.snapshot()).sort(), [sharedSkill, configs.codex, ".codex/hooks.json", configs.zed]);
});

test("--dry-run names each file and writes nothing", async (t) => {
  const box = await home(t, { [configs.cursor]: "{}\n" });
  box.addClients();
  for (const [action, verb] of [
    ["install", "would add"],
    ["uninstall", "would remove"],
  ]) {
    const before = box.snapshot();
    const lines = (await box.succeed([action, "--dry-run"])).stdout.split("\n");
    assert.deepEqual(box.snapshot(), before);
    for (const file of [...Object.values(configs), claudeSkill, sharedSkill]) {
      assert.ok(
        lines.some((line) => line.startsWith(verb) && line.endsWith(box.path(file))),
        `${verb} ${file}`,
      );
    }
    await box.succeed([action]);
  }
});

test("variables that move a client's folder are followed", async (t) => {
  const box = await home(t);
  const folders = { CLAUDE_CONFIG_DIR: "a", CODEX_HOME: "b", GEMINI_CLI_HOME: "c", XDG_CONFIG_HOME: "d" };
  const env = Object.fromEntries(Object.entries(folders).map(([name, folder]) => [name, box.path(folder)]));
  await box.succeed(["install", "--only", "claude-code,codex,gemini-cli,opencode"], { env });
  assert.deepEqual(Object.keys(box.snapshot()).sort(), [
    sharedSkill,
    "a/.claude.json",
    "a/settings.json",
    "a/skills/agentui/SKILL.md",
    "b/config.toml",
    "b/hooks.json",
    `c/${sharedSkill}`,
    "c/.gemini/settings.json",
    "d/opencode/opencode.json",
    "d/opencode/plugins/agentui.js",
  ]);
});

test("OpenCode's entry goes in the config that is there, and stays in the one that has it", async (t) => {
  const jsonc = `${configs.opencode}c`;
  const box = await home(t, { [jsonc]: "{}\n" });
  await box.succeed(["install"]);
  assert.deepEqual(box.json(jsonc).mcp.agentui.command, [command, "mcp"]);
  assert.ok(!existsSync(box.path(configs.opencode)));
  await box.succeed(["uninstall"]);

  box.write(configs.opencode, '{"mcp": {"agentui": {"command": ["/old", "mcp"]}}}');
  await box.succeed(["install"]);
  assert.deepEqual(box.json(configs.opencode).mcp.agentui.command, [command, "mcp"]);
  assert.deepEqual(box.json(jsonc), {});
});

test("a link on PATH to this binary is registered in place of its target", async (t) => {
  const box = await home(t);
  const link = box.path('my "bin" é/agentui');
  mkdirSync(dirname(link));
  symlinkSync(command, link);
  await box.succeed(["install", "--only", "cursor"], { env: { PATH: dirname(link) } });
  assert.equal(box.json(configs.cursor).mcpServers.agentui.command, link);
});

test("agentui-dev lives beside agentui under its own name", async (t) => {
  const box = await home(t);
  const bin = join(dirname(command), "agentui-dev");
  box.addClients(["cursor"]);
  await box.succeed(["install"]);
  await box.succeed(["install"], { bin });
  assert.deepEqual(box.json(configs.cursor).mcpServers, {
    agentui: launch,
    "agentui-dev": { ...launch, command: bin },
  });
  assert.match(box.read(".agents/skills/agentui-dev/SKILL.md"), /^name: agentui-dev$/m);

  await box.succeed(["uninstall"], { bin });
  assert.deepEqual(box.json(configs.cursor).mcpServers, { agentui: launch });
  assert.ok(!existsSync(box.path(".agents/skills/agentui-dev")));
  assert.equal(box.read(sharedSkill), skillText);
});
