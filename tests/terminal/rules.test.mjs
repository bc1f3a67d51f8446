// The five rules of an answer, and hooks' cards.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { SILENCE, bash, codexTranscript, hook } from "../hooks/support.mjs";
import { hubStatus } from "../support/agent.mjs";
import { onTerminal } from "../support/pty.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { CHOICE, asked, openInbox, pause } from "./support.mjs";

const plan = (middle) => {
  const steps = Array.from({ length: 60 }, (_, index) => `- ${index === 30 ? middle : `step ${index}`}`);
  return { title: "Go?", content: steps.join("\n"), actions: ["Approve", "Reject"] };
};

test("seen: no answer goes until the agent's change has been in view", async (t) => {
  const { term, update, state, output } = await asked(t, plan("keep the table"));
  await update({ spec: plan("drop the table") });
  await term.shows("Ctrl-G goes there");
  await pause();
  term.press("1");
  await term.shows("Not sent: first look at what the agent changed.");
  assert.equal((await state()).status, "active");
  await term.goTo("drop the table");
  assert.match(term.cursor(), /▌/);
  await term.lacks("Ctrl-G");
  term.press("1");
  assert.equal((await output()).choice, "approve");
});

test("seen: Ctrl-G stops at each change before it vouches for any", async (t) => {
  const spec = (word) => ({
    ...CHOICE,
    content: ["one", "two"].map((name) => `${"- filler\n".repeat(30)}- ${name} ${word}`),
  });
  const { term, update, state } = await asked(t, spec("old"));
  await update({ spec: spec("new") });
  await term.shows("in 2 places out of view");
  term.press("Ctrl-G");
  await term.shows(/▌• one new.*in 1 place out of view/s);
  await pause();
  term.press("1");
  await term.shows("Not sent: first look");
  assert.equal((await state()).status, "active");
  term.press("Ctrl-G");
  await term.shows("▌• two new");
  await term.lacks("Ctrl-G");
});

const picture = (size) =>
  `data:image/svg+xml;base64,${btoa(`<svg xmlns="http://www.w3.org/2000/svg" width="${size}"/>`)}`;

for (const [place, fields] of Object.entries({
  block: (image) => ({ content: [{ kind: "image", dataUri: image }] }),
  option: (image) => ({ actions: [{ label: "Redis", image }, "Memcached"] }),
  control: (image) => ({ controls: [{ id: "logo", options: [{ value: "a", image }] }] }),
})) {
  test(`seen: a changed picture in a question's ${place} is never in view here, so it takes Ctrl-G`, async (t) => {
    const { term, update, output } = await asked(t, { ...CHOICE, ...fields(picture(1)) });
    await update({ spec: { ...CHOICE, ...fields(picture(2)) } });
    await term.shows("Ctrl-G counts it as seen");
    await pause();
    term.press("1");
    await term.shows("Not sent: first look");
    term.press("Ctrl-G");
    await term.lacks("Ctrl-G");
    term.press("1");
    assert.equal((await output()).choice, "redis");
  });
}

test("seen: a digit first shows an option whose label was cut short", async (t) => {
  const actions = ["staging", "production"].map((place) => `Apply the migration, and run the whole suite, on ${place}`);
  const { term, state, output } = await asked(t, { ...plan("step"), actions });
  await term.shows(/1 Apply.*… 2 Apply.*…/);
  term.press("2");
  await term.shows(/on production.*press its digit again/s);
  assert.equal((await state()).status, "active");
  term.press("2");
  assert.match((await output()).choice, /production/);
});

test("meant: a Tab in a comment, a paste that is not marked and a digit in a ranking answer nothing", async (t) => {
  const { term, state } = await asked(t, { ...CHOICE, controls: [{ id: "order", type: "rank", options: ["a", "b"] }] });
  term.press("Tab");
  await term.shows("▪  Redis");
  term.press("1");
  await pause();
  term.type("\t\t\rsecond row\r");
  await pause();
  await term.goTo("Comment", "Up");
  term.type("Steps:\r\t");
  await term.until(() => term.cursor().includes("Redis"));
  term.press("2");
  await term.shows("so it did nothing");
  assert.equal((await state()).status, "active");
});

test("same: a text that will be sent shows what is hidden in it", async (t) => {
  const { term } = await asked(t, { title: "Run?", controls: [{ id: "cmd", default: "ls\x1b]x;rm\x07" }] });
  await term.shows("ls<U+001B>]x;rm<U+0007>");
});

test("meant: a sentence or a paste outside a field neither answers nor quits", async (t) => {
  const { term, state } = await asked(t, CHOICE);
  for (const sentence of ["quite 1 thing\r", "1st of all\r"]) {
    term.type(sentence);
    await pause();
  }
  term.press("2");
  await sleep(20);
  term.type(" things");
  await pause();
  term.paste("1\n2\n");
  await term.shows(/Comment: 1\n +2\n/);
  assert.equal((await state()).status, "active");
});

test("meant: a key that was typed ahead, or while the screen is too small to read, answers nothing", async (t) => {
  const { box, term, state } = await asked(t, CHOICE);
  const late = onTerminal(box, [], { shell: 'echo ready; read -r go; exec "$AGENTUI" inbox' });
  await late.shows("ready");
  late.press("Enter", "1");
  await late.shows("1  Redis");
  term.resize(20, 5);
  await term.shows("The terminal is too");
  term.press("1");
  await pause();
  assert.equal((await state()).status, "active");
});

test("meant: the cursor does not pass to another option when the agent takes its own away", async (t) => {
  const { term, update } = await asked(t, CHOICE);
  await term.goTo("Memcached");
  await update({ spec: { ...CHOICE, actions: ["Redis", "Wipe it"] } });
  await term.shows("Wipe it");
  assert.match(term.cursor(), /Which cache/);
});

test("delivered: words outlive the program, and stay when the agent ends the question under the typist", async (t) => {
  const { box, term, asker, id } = await asked(t, CHOICE);
  term.type("cHalf a");
  await term.shows("Comment: Half a");
  term.kill("SIGKILL");
  const again = openInbox(box);
  await again.shows("Comment: Half a");
  again.type("c thought");
  await again.shows("Comment: Half a thought");
  await asker.call("ui_close", { sessionId: id });
  await again.shows("ended before this was sent");
  again.type(", quite 1");
  await again.shows(/ended before this was sent:\n.*Half a thought, quite 1\n/);
});

test("delivered: a held note goes along, on its line, to the round that takes its question's place", async (t) => {
  const { term, asker, id, output } = await asked(t, { ...CHOICE, content: "One.\n\nTwo." });
  await term.goTo("Two.");
  term.press("Enter", ..."Why?");
  await term.shows("┃ Why?");
  const next = { question: "And now?", details: "Zero.\n\nOne.\n\nTwo.", options: ["Yes", "No"], follows: id };
  const { sessionId } = await asker.call("ui_ask", next);
  await term.shows(/round 2.*Two\.\n›? +┃ Your note {2}line 5.*Why\?/s);
  // The note stays open for typing, and the new round must be seen like any change.
  term.press("Escape");
  await pause();
  await term.goTo("No");
  await term.lacks("Ctrl-G");
  await pause();
  term.press("1");
  const [{ lines, text }] = (await output(sessionId)).annotations;
  assert.deepEqual({ lines, text }, { lines: [5, 5], text: "Why?" });
});

test("delivered: two terminals share a draft", async (t) => {
  const { box, term, output } = await asked(t, CHOICE);
  const other = openInbox(box);
  await other.shows("1  Redis");
  term.type("cFrom the first");
  await term.shows("Comment: From the first");
  other.press("1");
  assert.equal((await output()).comments[0].text, "From the first");
});

test("connected: a lost hub shows, and an answer given meanwhile starts it again and arrives", async (t) => {
  const { box, term, output } = await asked(t, CHOICE);
  await box.run(["stop"]);
  await term.shows("The hub cannot be reached");
  await pause();
  assert.equal((await hubStatus(box)).running, false);
  term.press("2");
  await term.shows("Memcached · Sent");
  assert.equal((await output()).choice, "memcached");
});

async function emptyInbox(t) {
  const box = await sandbox(t);
  const term = openInbox(box);
  await term.shows("Nothing is waiting");
  return { box, term };
}

test("a hook's card takes no digit, and Enter decides it", async (t) => {
  const { box, term } = await emptyInbox(t);
  const { exited } = hook(box, "claude-code", "PermissionRequest", bash("rm -r build"));
  await term.shows(/rm -r build.*▪ {2}Allow once.*also asking in its terminal/s);
  await pause();
  term.press("1");
  await pause();
  await term.goTo("Allow once");
  term.press("Enter");
  assert.deepEqual(JSON.parse((await exited).stdout).hookSpecificOutput.decision, { behavior: "allow" });
});

test("a client's hidden prompt is held only after a key, and can be handed back", async (t) => {
  const { box, term } = await emptyInbox(t);
  const ask = (command) => hook(box, "codex", "PermissionRequest", bash(command, codexTranscript(box))).exited;
  assert.deepEqual(await ask("make one"), SILENCE);
  await term.shows("Codex is waiting in its terminal");
  assert.doesNotMatch(term.screen(), /Allow once/);
  await term.goTo("Dismiss");
  const held = ask("make two");
  await term.shows(/make two.*shows no prompt of its own/s);
  await pause();
  await term.goTo("Answer in the agent's terminal");
  term.press("Enter");
  assert.deepEqual(await held, SILENCE);
});
