// What a hook shows, and what it tells its client of the person's answer.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { sandbox, until } from "../support/sandbox.mjs";
import { SILENCE, bash, codexTranscript, followInbox, hook, tabWithToken } from "./support.mjs";

const PLAN = { tool_name: "ExitPlanMode", tool_input: { plan: "# Tidy up\n\nDrop the table.\n" } };

async function asked(t, fields) {
  const box = await sandbox(t);
  const inbox = await followInbox(box);
  const running = hook(box, "claude-code", "PermissionRequest", typeof fields === "function" ? fields(box) : fields);
  const { id } = await inbox.waiting();
  const { spec } = (await inbox.watch(id)).question.definition;
  async function decide(answer) {
    assert.equal(await inbox.input(id, { answer }), undefined);
    return JSON.parse((await running.exited).stdout).hookSpecificOutput.decision;
  }
  const reaches = (stage) => inbox.row((row) => row.id === id && row.hook.stage === stage);
  const isWithdrawn = () => inbox.row((row) => row.id === id && row.card.ending?.closed);
  const report = (name, more) => hook(box, "claude-code", name, more).exited;
  return { box, inbox, running, id, spec, decide, reaches, isWithdrawn, report };
}

test("a request shows the whole command, its folder, and whatever else the call sets", async (t) => {
  const command = `echo ${"long ".repeat(100)}&& rm -r last`;
  const tool_input = { command, dangerouslyDisableSandbox: true };
  const { box, spec, decide } = await asked(t, { tool_name: "Bash", tool_input });
  assert.equal(spec.description, `In ${box.project}`);
  assert.match(JSON.stringify(spec.content), /last.*dangerouslyDisableSandbox/s);
  assert.deepEqual(await decide({ actionId: "allow_once" }), { behavior: "allow" });
});

test("an edit is shown as a diff of the file, and is not made", async (t) => {
  const { box, spec } = await asked(t, ({ project }) => {
    writeFileSync(join(project, "a.txt"), "keep\nold\nold\n");
    const file_path = join(project, "a.txt");
    return { tool_name: "Edit", tool_input: { file_path, old_string: "old", new_string: "new", replace_all: true } };
  });
  assert.equal(spec.title, "Make this edit? a.txt");
  assert.equal(spec.content[0].kind, "diff");
  assert.match(JSON.stringify(spec.content[0]), /keep.*old.*old.*new.*new/s);
  assert.equal(readFileSync(join(box.project, "a.txt"), "utf8"), "keep\nold\nold\n");
});

test("each lasting grant says what it grants, and one that cannot be described is not offered", async (t) => {
  const rules = [{ toolName: "Bash", ruleContent: "npm run *" }];
  const grant = { type: "addRules", rules, behavior: "allow", destination: "userSettings" };
  const unknown = { type: "setMode", mode: "bypassPermissions", destination: "session" };
  const { spec, decide } = await asked(t, bash("npm run x", { permission_suggestions: [unknown, grant] }));
  assert.deepEqual(
    spec.actions.map(({ label, description }) => [label, description]),
    [
      ["Allow once", undefined],
      ["Always allow", "Allows Bash(npm run *) without asking, from now on in all your projects."],
      ["Refuse", undefined],
    ],
  );
  assert.deepEqual(await decide({ actionId: spec.actions[1].id }), { behavior: "allow", updatedPermissions: [grant] });
});

test("a plan's notes go back as the reason, each under its quote", async (t) => {
  const { decide } = await asked(t, PLAN);
  const notes = [{ block: 0, lines: [3, 3], quote: "Drop the table.", text: "Keep it" }];
  assert.deepEqual(await decide({ actionId: "refuse", notes, comment: "And add tests" }), {
    behavior: "deny",
    message: "The user asks for changes to the plan.\n\nline 3:\n> Drop the table.\nKeep it\n\nAnd add tests",
  });
});

test("an approved plan goes back unchanged", async (t) => {
  const { decide } = await asked(t, PLAN);
  assert.deepEqual(await decide({ actionId: "allow_once" }), { behavior: "allow", updatedInput: PLAN.tool_input });
});

test("questions are one form, which takes free answers and no empty one", async (t) => {
  const options = [{ label: "A" }, { label: "B" }];
  const questions = [
    { question: "One?", options },
    { question: "Several?", options, multiSelect: true },
  ];
  const { inbox, id, decide } = await asked(t, { tool_name: "AskUserQuestion", tool_input: { questions } });
  assert.match(await inbox.input(id, { answer: { actionId: "submit" } }), /required/);
  const changes = { answer_1: "neither", answer_2: ["B", "also C"] };
  assert.deepEqual((await decide({ actionId: "submit", changes, comment: "Soon" })).updatedInput, {
    questions,
    answers: { "One?": "neither", "Several?": "B, also C" },
    annotations: { "Several?": { notes: "Soon" } },
  });
});

for (const [actionId, next, stage] of [
  ["allow_once", "PostToolUse", "taken"],
  ["refuse", "Stop", "taken"],
  ["refuse", "PostToolUse", "overtaken"],
]) {
  test(`after ${actionId}, the client's ${next} shows that the answer was ${stage}`, async (t) => {
    const { inbox, id, decide, reaches, report } = await asked(t, bash("make"));
    await decide({ actionId });
    await report("PostToolUse", bash("another command"));
    assert.equal((await inbox.watch(id)).row.hook.stage, "racing");
    await report(next, bash("make"));
    await reaches(stage);
  });
}

test("a card is withdrawn when its call runs, and its hook then says nothing", async (t) => {
  const { running, isWithdrawn, report } = await asked(t, bash("make"));
  await report("PostToolUse", bash("make"));
  await isWithdrawn();
  assert.deepEqual(await running.exited, SILENCE);
});

test("a subagent's card outlasts the main agent's turn, and another conversation's events", async (t) => {
  const { decide, report } = await asked(t, bash("make", { agent_id: "sub" }));
  await report("Stop");
  await report("SessionEnd", { session_id: "two" });
  assert.equal((await decide({ actionId: "allow_once" })).behavior, "allow");
});

for (const [how, end] of [
  ["its hook is killed", ({ child }) => child.kill("SIGKILL")],
  ["its client has died", ({ child }) => child.stdout.destroy()],
]) {
  test(`a card is withdrawn when ${how}`, async (t) => {
    const { running, isWithdrawn } = await asked(t, bash("make"));
    end(running);
    await isWithdrawn();
  });
}

test("a prompt that its hook would hide is held only while a tab with the token is watched", async (t) => {
  const box = await sandbox(t);
  const inbox = await followInbox(box);
  const ask = (command) => hook(box, "codex", "PermissionRequest", bash(command, codexTranscript(box)));
  const attend = async (isAttended) => {
    inbox.send({ attention: isAttended });
    inbox.send("ping");
    await until(() => inbox.received.includes("pong"));
    inbox.received.splice(inbox.received.indexOf("pong"), 1);
  };

  assert.deepEqual(await ask("unwatched").exited, SILENCE);
  const notice = await inbox.waiting("unwatched");
  assert.equal(notice.hook.stage, "inTerminal");
  assert.match(await inbox.input(notice.id, { answer: { actionId: "allow_once" } }), /only in the agent's terminal/);

  for (const [command, letGo] of [
    ["handed", (id) => inbox.send({ handBack: { id } })],
    ["hidden", () => attend(false)],
  ]) {
    await attend(true);
    const held = ask(command);
    const { id, hook: state } = await inbox.waiting(command);
    assert.equal(state.stage, "held");
    await letGo(id);
    assert.deepEqual(await held.exited, SILENCE);
    await inbox.row((row) => row.id === id && row.hook.stage === "inTerminal" && !row.card.ending);
  }
});

test("only a plan opens a browser", async (t) => {
  const box = await sandbox(t, { AGENT_UI_NO_OPEN: "0" });
  const opened = join(box.home, "opened");
  box.env.BROWSER = join(box.home, "browser");
  writeFileSync(box.env.BROWSER, `#!/bin/sh\necho "$1" >>'${opened}'\n`, { mode: 0o755 });
  const waiting = async (count) =>
    until(async () => JSON.parse((await box.run(["status", "--json"])).stdout).waiting === count);
  hook(box, "claude-code", "PermissionRequest", bash("make"));
  await waiting(1);
  hook(box, "claude-code", "PermissionRequest", PLAN);
  const link = await until(() => existsSync(opened) && readFileSync(opened, "utf8").trim());
  const [, id] = /^\S+\/s\/(\w+)\?invitation=\w+$/.exec(link);
  assert.equal((await (await tabWithToken(box)).watch(id)).row.hook.subject, "plan");
});

test("characters that could disguise a command are spelled out", async (t) => {
  const { spec } = await asked(t, bash("ls \u202e\u200b\r"));
  assert.equal(spec.title, "Run this command? ls <U+202E><U+200B><CR>");
  assert.doesNotMatch(JSON.stringify(spec.content), /[\u202e\u200b]/);
});

test("the title tells how long a padded command is", async (t) => {
  assert.match((await asked(t, bash(`ls${"\n".repeat(80)}rm x`))).spec.title, /^Run this command of 81 lines\?/);
  assert.match((await asked(t, bash(`ls${" ".repeat(900)}; rm x`))).spec.title, /of 908 characters\?/);
});
