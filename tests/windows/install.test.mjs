// `install` on Windows, under Wine.
import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { agent } from "../support/agent.mjs";
import { exe, onWindows, profile, underWine, windows } from "./support/wine.mjs";

const json = (name) => JSON.parse(readFileSync(join(profile, name), "utf8"));
const hookCommand = (name) => json(name).hooks.SessionStart[0].hooks[0].command;

function placed(path) {
  mkdirSync(dirname(path), { recursive: true });
  copyFileSync(exe, path);
  return path;
}

async function succeed(box, args, options) {
  const { code, stdout, stderr } = await box.run(args, options);
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

test("clients are found where Windows keeps them, and each hook is quoted for its own shell", async (t) => {
  const program = placed(join(profile, "O'Neil's tools/agentui.exe"));
  const box = await windows(t, program);
  const packaged = "AppData/Local/Packages/Claude_abc123/LocalCache/Roaming/Claude";
  for (const folder of [".claude", ".gemini", packaged, "AppData/Roaming/devin"]) {
    mkdirSync(join(profile, folder), { recursive: true });
  }
  await succeed(box, ["install"]);

  const configs = [".claude.json", `${packaged}/claude_desktop_config.json`, "AppData/Roaming/devin/mcp_config.json"];
  for (const config of configs) assert.equal(json(config).mcpServers.agentui.command, onWindows(program));
  const path = onWindows(program).replaceAll("\\", "/");
  assert.equal(hookCommand(".claude/settings.json"), `"${path}" hook claude-code`);
  assert.equal(hookCommand(".gemini/settings.json"), `& '${path.replaceAll("'", "''")}' hook gemini-cli`);

  assert.match(await succeed(box, ["install"]), /Nothing to change/);
  assert.match(await succeed(box, ["doctor"]), /No faults found/);
  await succeed(box, ["uninstall"]);
  assert.throws(() => json(".gemini/settings.json"), /ENOENT/);
});

test("the copy of npm's binary is replaced while a client runs it", async (t) => {
  const program = placed(join(profile, "node_modules/agentui-win32-x64/bin/agentui.exe"));
  const box = await windows(t, program);
  const copy = join(box.data, "bin/agentui.exe");
  await succeed(box, ["install", "--only", "cursor"]);
  assert.equal(json(".cursor/mcp.json").mcpServers.agentui.command, onWindows(copy));
  const cursor = await agent(box, { bin: underWine(copy) });
  const { sessionId } = await cursor.call("ui_ask", { question: "Still there?" });

  appendFileSync(program, "another build");
  assert.match(await succeed(box, ["install", "--only", "cursor"]), /^updated +program/m);
  assert.equal((await cursor.call("ui_get_state", { sessionId })).session.sessionId, sessionId);
  t.after(() => rmSync(join(profile, ".cursor"), { recursive: true }));
});
