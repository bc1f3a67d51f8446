// `agentui chat` on a PTY.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { onTerminal } from "../support/pty.mjs";

const SETTLING_MS = 1200;

/** Resolves once the chat waits for a prompt, or with `waits: false` at once. */
export async function chat(box, args = [], { waits = true, ...options } = {}) {
  const term = onTerminal(box, ["chat", ...args], options);
  const lastLine = () => term.screen().split("\n").at(-1);
  const cursorRow = () => term.emulator.buffer.active.baseY + term.emulator.buffer.active.cursorY;
  /** Waits for an empty prompt, and gives what stands before its arrow. */
  const ready = async () => (await term.until(() => /^(.*) ›$/.exec(lastLine()), "the prompt"))[1];

  /** Enters a line, and resolves once the editor has let go of it. */
  async function enter(line) {
    await ready();
    const row = cursorRow();
    term.type(line);
    term.press("Enter");
    await term.until(() => cursorRow() > row || term.modes().alternate, "the line to be taken");
  }

  /** Enters a line, and gives all that was printed before the next prompt. */
  async function say(line) {
    await ready();
    const before = term.scrollback().split("\n").length;
    await enter(line);
    await term.until(
      () => term.scrollback().split("\n").length > before && lastLine().endsWith(" ›"),
      "the next prompt",
    );
    return term.scrollback().split("\n").slice(before, -1).join("\n").trim();
  }

  /** For real agents and models, which can take minutes. The test's own timeout is the limit. */
  async function patiently(probe) {
    let hasExited = false;
    term.exited.then(() => (hasExited = true));
    while (!probe()) {
      assert.ok(!hasExited, term.scrollback());
      await sleep(100);
    }
  }

  if (waits) await ready();
  return { ...term, lastLine, ready, enter, say, patiently };
}

/** Newest first. */
export async function saved(box) {
  const { stdout } = await box.run(["conversations", "list", "--json"]);
  return stdout.split("\n").slice(0, -1).map(JSON.parse);
}

/** Presses a key on the question that is on show. One that has only just opened takes no key, so this waits first. */
export async function pick(term, key) {
  await sleep(SETTLING_MS);
  term.press(key);
  await term.until(() => !term.modes().alternate, "the question to close");
}
