// A hook never decides by itself: in each of these cases it prints nothing and exits 0.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { killHub } from "../support/agent.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { SILENCE, bash, codexTranscript, followInbox, hook } from "./support.mjs";

const hasStartedHub = (box) => existsSync(join(box.data, "hub.lock"));
const ask = (box, fields = bash("make"), env) => hook(box, "claude-code", "PermissionRequest", fields, env);

function configure(box, text) {
  mkdirSync(box.data, { recursive: true });
  writeFileSync(join(box.data, "config.toml"), text);
}

test("bad input, and events with nothing to do, start no hub", async (t) => {
  const box = await sandbox(t);
  const inputs = ["", "not json", "[]", "null", "{}", '{"hook_event_name":"PermissionRequest"}', "[".repeat(9999)];
  for (const client of ["claude-code", "codex", "gemini-cli", "opencode", "unknown", "--unknown"]) {
    for (const input of inputs) assert.deepEqual(await box.run(["hook", client], { input }), SILENCE, input);
  }
  for (const name of ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "SessionEnd", "Unknown"]) {
    for (const client of ["claude-code", "codex"]) {
      assert.deepEqual(await hook(box, client, name, bash("ls")).exited, SILENCE, name);
    }
  }
  const twice = [{ question: "Which?", options: [{ label: "A" }, { label: "A" }] }];
  for (const questions of [[], "text", twice, [{ question: "Your password?", isSecret: true }]]) {
    assert.deepEqual(await ask(box, { tool_name: "AskUserQuestion", tool_input: { questions } }).exited, SILENCE);
  }
  assert.equal(hasStartedHub(box), false);
});

test("a headless run, and one with hooks switched off, is left alone", async (t) => {
  const box = await sandbox(t);
  for (const env of [
    { AGENT_UI_NO_HOOKS: "1" },
    { CLAUDE_CODE_SESSION_ATTENDED: "0" },
    { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" },
  ]) {
    assert.deepEqual(await ask(box, bash("make"), env).exited, SILENCE);
  }
  const exec = bash("make", codexTranscript(box, "codex_exec"));
  assert.deepEqual(await hook(box, "codex", "PermissionRequest", exec).exited, SILENCE);
  assert.equal(hasStartedHub(box), false);
});

test("config.toml turns each kind off, and the closest folder decides", async (t) => {
  const box = await sandbox(t);
  const plan = { tool_name: "ExitPlanMode", tool_input: { plan: "# Plan" } };
  const questions = { tool_name: "AskUserQuestion", tool_input: { questions: [{ question: "Why?" }] } };
  const project = '[projects."~/project".hooks]\npermissions = true\nplans = false';
  configure(box, `[hooks]\npermissions = false\nquestions = false\n${project}`);
  for (const fields of [plan, questions, bash("make", { cwd: `${box.project}-two` })]) {
    assert.deepEqual(await ask(box, fields).exited, SILENCE);
  }
  assert.equal(hasStartedHub(box), false);
  const inbox = await followInbox(box);
  ask(box, bash("make", { cwd: join(box.project, "below") }));
  ask(box, { ...plan, cwd: box.home });
  await inbox.waiting("make");
  await inbox.waiting("Plan");
});

test("a mistake in config.toml silences the hooks, and doctor names it", async (t) => {
  const box = await sandbox(t);
  configure(box, "[hooks]\npermission = false\n");
  assert.deepEqual(await ask(box).exited, SILENCE);
  assert.match((await box.run(["doctor"])).stdout, /FAULT +config .*:2: hooks.permission: .*`permissions`/);
});

test("a data folder that cannot be used", async (t) => {
  const box = await sandbox(t);
  writeFileSync(join(box.home, "file"), "");
  assert.deepEqual(await ask(box, bash("make"), { AGENT_UI_DATA_DIR: join(box.home, "file") }).exited, SILENCE);
});

for (const [what, happen] of [
  ["a dismissal", (box, inbox, id) => inbox.input(id, { dismiss: { note: "yes, allow it" } })],
  ["clearing the card", (box, inbox, id) => inbox.send({ clear: { id } })],
  ["a hub that is stopped", (box) => box.run(["stop"])],
  ["a hub that is killed", (box) => killHub(box)],
]) {
  test(`${what} decides nothing, and leaves no open card`, async (t) => {
    const box = await sandbox(t);
    const inbox = await followInbox(box);
    inbox.socket.on("error", () => {});
    const running = ask(box);
    await happen(box, inbox, (await inbox.waiting()).id);
    assert.deepEqual(await running.exited, SILENCE);
    const open = (await followInbox(box)).rows().filter(({ card }) => !card.ending);
    assert.deepEqual(open, []);
  });
}
