// A scratch HOME with clients in it, and what each client expects to find there.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { binary, root, sandbox } from "../support/sandbox.mjs";

export const command = realpathSync(binary);
export const launch = { command, args: ["mcp"] };
export const skillText = readFileSync(join(root, "skills/agentui/SKILL.md"), "utf8");
export const claudeSkill = ".claude/skills/agentui/SKILL.md";
export const sharedSkill = ".agents/skills/agentui/SKILL.md";

const appConfig = process.platform === "darwin" ? "Library/Application Support" : ".config";

export const configs = {
  "claude-code": ".claude.json",
  "claude-desktop": `${appConfig}/Claude/claude_desktop_config.json`,
  codex: ".codex/config.toml",
  cursor: ".cursor/mcp.json",
  "gemini-cli": ".gemini/settings.json",
  vscode: `${appConfig}/Code/User/mcp.json`,
  windsurf: ".codeium/windsurf/mcp_config.json",
  devin: ".config/devin/mcp_config.json",
  zed: ".config/zed/settings.json",
  opencode: ".config/opencode/opencode.json",
};

/** `files` maps paths under HOME to their contents. */
export async function home(t, files = {}, variables = {}) {
  // With no PATH, an agentui that is installed on this machine cannot change what is registered or printed.
  const box = await sandbox(t, { PATH: "", ...variables });
  const path = (name) => join(box.home, name);
  const read = (name) => readFileSync(path(name), "utf8");

  function write(name, contents) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), contents);
  }

  /** Gives each client its folder, with no config in it. */
  function addClients(ids = Object.keys(configs)) {
    for (const id of ids) mkdirSync(path(id === "claude-code" ? ".claude" : dirname(configs[id])), { recursive: true });
  }

  /** Every regular file under HOME, with its contents. */
  function snapshot() {
    const found = readdirSync(box.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const names = found.map((entry) => relative(box.home, join(entry.parentPath, entry.name)));
    return Object.fromEntries(names.map((name) => [name, read(name)]));
  }

  async function succeed(args, options) {
    const result = await box.run(args, options);
    assert.equal(result.code, 0, result.stdout + result.stderr);
    return result;
  }

  for (const [name, contents] of Object.entries(files)) write(name, contents);
  return { ...box, path, read, write, addClients, snapshot, succeed, json: (name) => JSON.parse(read(name)) };
}
