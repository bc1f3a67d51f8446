// A binary that npm placed may be deleted at any time, so `install` registers a copy of it.
import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, existsSync, mkdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";

import { agent } from "../support/agent.mjs";
import { command, configs, home } from "./home.mjs";

async function fromNpm(t) {
  const box = await home(t);
  const bin = box.path(".npm/_npx/0a1b/node_modules/agentui-linux-x64/bin/agentui");
  mkdirSync(dirname(bin), { recursive: true });
  copyFileSync(command, bin);
  box.addClients(["claude-code"]);
  return { box, bin, copy: box.path(".agentui/bin/agentui") };
}

test("the server and the hooks work after npm's cache is gone", async (t) => {
  const { box, bin, copy } = await fromNpm(t);
  assert.match((await box.succeed(["install", "--dry-run"], { bin })).stdout, /would add +program/);
  assert.ok(!existsSync(copy));
  await box.succeed(["install"], { bin });
  assert.match((await box.succeed(["install"], { bin })).stdout, /Nothing to change/);
  rmSync(box.path(".npm"), { recursive: true });

  assert.equal(box.json(configs["claude-code"]).mcpServers.agentui.command, copy);
  assert.equal(box.json(".claude/settings.json").hooks.Stop[0].hooks[0].command, `${copy} hook claude-code`);
  assert.match((await box.succeed(["doctor"], { bin: copy })).stdout, /No faults found/);
});

test("after an upgrade doctor names the old copy, and install replaces it under a running agent", async (t) => {
  const { box, bin, copy } = await fromNpm(t);
  await box.succeed(["install"], { bin });
  const claude = await agent(box, { bin: copy });
  const { sessionId } = await claude.call("ui_ask", { question: "Still there?" });
  // npm has unpacked the same build again.
  utimesSync(bin, 1e9, 1e9);
  assert.match((await box.succeed(["install"], { bin })).stdout, /Nothing to change/);
  appendFileSync(bin, "another build");
  utimesSync(bin, 2e9, 2e9);

  const { stdout } = await box.run(["doctor"], { bin });
  assert.ok(stdout.includes("a copy of another build") && stdout.includes(`\`${bin} install\``), stdout);
  assert.match((await box.succeed(["install"], { bin })).stdout, /^updated +program/m);
  assert.equal(statSync(copy).mtimeMs, 2e12);
  assert.equal((await claude.call("ui_get_state", { sessionId })).session.sessionId, sessionId);
});

test("a hub that npx started still draws diagrams once npm's cache is gone", async (t) => {
  const { box, bin } = await fromNpm(t);
  await box.succeed(["open"], { bin });
  rmSync(box.path(".npm"), { recursive: true });
  const reply = await fetch(`${box.url}/api/fence`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ language: "mermaid", text: "graph LR\nA-->B", isDark: false }),
  });
  assert.match((await reply.json()).svg, /<svg/);
});

test("no client is registered if the copy cannot be made", async (t) => {
  const { box, bin } = await fromNpm(t);
  box.write(".agentui/bin", "in the way");
  const { code, stderr } = await box.run(["install"], { bin });
  assert.deepEqual([code, existsSync(box.path(configs["claude-code"]))], [1, false]);
  assert.match(stderr, /FAILED +program.*cannot be written/);
});
