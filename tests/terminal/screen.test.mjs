// The terminal itself: needing one, keeping text from acting on it, its size, and giving it back.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { example, hubStatus } from "../support/agent.mjs";
import { onTerminal } from "../support/pty.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { CHOICE, asked, openInbox } from "./support.mjs";

test("it refuses to run unless both its input and its output are a terminal", async (t) => {
  const box = await sandbox(t);
  for (const shell of ['echo 1 | "$AGENTUI" inbox', '"$AGENTUI" inbox > out']) {
    const term = onTerminal(box, [], { shell });
    assert.equal((await term.exited).code, 1);
    assert.match(term.screen(), /needs a terminal/);
  }
  assert.ok(!existsSync(box.data), "no hub was started");
});

test("however it ends, the terminal is as it was", async (t) => {
  const box = await sandbox(t);
  const shell = `echo before; sh -c 'echo $$ > pid; exec "$AGENTUI" inbox'; echo "exit $?"; read -r line`;
  const signal = (name) => () => process.kill(Number(readFileSync(join(box.project, "pid"), "utf8")), name);
  const endings = [
    [(term) => term.press("q"), 0],
    [(term) => term.press("Ctrl-C"), 130],
    [signal("SIGHUP"), 129],
    [signal("SIGINT"), 130],
    [signal("SIGQUIT"), 131],
    [signal("SIGTERM"), 143],
  ];
  for (const [end, code] of endings) {
    const term = onTerminal(box, [], { shell });
    await term.shows("Nothing is waiting");
    assert.deepEqual(term.modes(), { alternate: true, bracketedPaste: true, cursorHidden: true, raw: true });
    end(term);
    await term.shows(/exit \d+/);
    assert.equal(term.screen(), `before\nexit ${code}`);
    assert.deepEqual(term.modes(), { alternate: false, bracketedPaste: false, cursorHidden: false, raw: false });
  }
});

test("it exits when its terminal goes", async (t) => {
  const { box, term } = await asked(t, CHOICE);
  term.hangUp();
  await term.exited;
  await until(async () => (await hubStatus(box)).tabs === 0);
});

test("no text of an agent's acts on the terminal", async (t) => {
  const nasty = (word) => `${word}\x1b]52;c;aGk=\x07\x1b[?1049l\u009b2J`;
  const spec = {
    title: nasty("Title"),
    description: nasty("About"),
    content: [`${nasty("Prose")} &#27;[?1049l`, { kind: "code", value: "code\x1b[8m\u202e", filename: nasty("file") }],
    controls: [{ id: "a", type: "text", label: nasty("Label"), default: nasty("Text") }],
    actions: [nasty("Yes"), "No"],
  };
  const { term } = await asked(t, spec, { rows: 30 });
  term.press("Tab", "Enter");
  await term.shows(/Title.*About.*Prose.*file.*code<U\+001B>\[8m<U\+202E>.*Label.*Text.*Yes.*Enter done/s);
  for (const sequence of ["\x1b]", "\x07", "\x1b[?1049l", "\u009b", "\x1b[8m", "\u202e"]) {
    assert.ok(!term.raw().includes(sequence), JSON.stringify(sequence));
  }
});

test("NO_COLOR leaves no colour, and the signs still tell a diff's lines apart", async (t) => {
  const spec = {
    ...CHOICE,
    content: [{ kind: "diff", value: "-old\n+new\n" }],
    controls: [{ id: "c", type: "color" }],
  };
  const colour = /\[(?:\d+;)*(?:3[0-8]|4[0-8]|9[0-7]|10[0-7])(?:;\d+)*m/;
  const { box, term } = await asked(t, spec, { env: { NO_COLOR: "1" }, rows: 30 });
  await term.shows(/- old\n.*\+ new/);
  assert.doesNotMatch(term.raw(), colour);
  assert.equal(term.styleOf("AgentUI").bold, true);
  const coloured = openInbox(box);
  await coloured.shows("+ new");
  assert.match(coloured.raw(), colour);
});

test("a question with ten views and twelve controls fits 80 by 24, and survives any other size", async (t) => {
  const { term } = await asked(t, example("gallery")[1].spec);
  for (const [cols, rows] of [
    [10, 3],
    [24, 8],
    [200, 50],
    [80, 24],
  ]) {
    term.resize(cols, rows);
    const fills = () => term.screen().split("\n").length === rows && /keys$/.test(term.screen());
    await term.until(cols < 24 ? () => /^The\nterminal/.test(term.screen()) : fills);
  }
  await term.shows(/How should the “answer sent” toast look\?.*Accent +██ #4a5bd9.*▪ Build it/s);
  term.emulator.write("\x1b[2;1Hnoise");
  await term.shows("noise");
  term.press("Ctrl-L");
  await term.lacks("noise");
  term.press("?");
  await term.shows(/1 to 9.*Quit\. What you have not sent is kept/s);
});
