// The built binary on a real PTY, read through a terminal emulator.
import { execFileSync } from "node:child_process";
import { closeSync, constants, openSync } from "node:fs";

import pty from "@lydell/node-pty";
import xterm from "@xterm/headless";

import { until as poll } from "./sandbox.mjs";

const KEYS = {
  Enter: "\r",
  Escape: "\x1b",
  Tab: "\t",
  "Shift-Tab": "\x1b[Z",
  Space: " ",
  Backspace: "\x7f",
  Delete: "\x1b[3~",
  Up: "\x1b[A",
  Down: "\x1b[B",
  Right: "\x1b[C",
  Left: "\x1b[D",
  Home: "\x1b[H",
  End: "\x1b[F",
  PageUp: "\x1b[5~",
  PageDown: "\x1b[6~",
};

/** What a terminal sends for a key such as "Up", "Ctrl-C", "Alt-Enter" or "x". */
function bytesOf(key) {
  if (key.startsWith("Alt-")) return `\x1b${bytesOf(key.slice(4))}`;
  if (key.startsWith("Ctrl-")) return String.fromCharCode(key.toUpperCase().charCodeAt(5) - 64);
  if (!KEYS[key] && [...key].length > 1) throw new Error(`there is no key called ${key}`);
  return KEYS[key] ?? key;
}

/** Runs the binary with `args`, or else the `shell` command, in which `$AGENTUI` is the binary. */
export function onTerminal(box, args, { cols = 80, rows = 24, env, shell, cwd = box.project } = {}) {
  const emulator = new xterm.Terminal({ cols, rows, scrollback: 100_000, allowProposedApi: true });
  const [program, ...words] = shell ? ["sh", "-c", shell] : [box.program(), ...args];
  const variables = { ...box.env, TERM: "xterm-256color", LANG: "C.UTF-8", AGENTUI: box.program(), ...env };
  const child = pty.spawn(program, words, { cols, rows, cwd, env: variables });
  const listeners = new Set();
  let raw = "";
  let isRunning = true;
  child.onData((data) => {
    raw += data;
    emulator.write(data, () => listeners.forEach((listener) => listener()));
  });
  // The emulator answers a program that asks where the cursor is.
  emulator.onData((reply) => isRunning && child.write(reply));
  const exited = new Promise((done) =>
    child.onExit(({ exitCode, signal }) => {
      isRunning = false;
      emulator.write("", () => done({ code: exitCode, signal }));
    }),
  );
  box.defer(async () => {
    if (isRunning) child.kill("SIGKILL");
    await exited;
    emulator.dispose();
  });

  const linesOf = (buffer, from) =>
    Array.from({ length: buffer.length - from }, (_, row) => buffer.getLine(from + row));
  const textOf = (lines) => lines.map((line) => line.translateToString(true).trimEnd()).join("\n");
  const screen = () => textOf(linesOf(emulator.buffer.active, emulator.buffer.active.baseY)).trimEnd();
  const scrollback = () => textOf(linesOf(emulator.buffer.normal, 0)).trimEnd();
  const has = (wanted) => (typeof wanted === "string" ? screen().includes(wanted) : wanted.test(screen()));

  /** Polls until `probe` gives something truthy. A failure shows the screen. */
  async function until(probe, what = probe.toString()) {
    try {
      return await poll(probe, what);
    } catch (error) {
      throw new Error(`${error.message}. The terminal shows:\n${screen()}`, { cause: error });
    }
  }

  /** How the first character of the last `text` in the buffer is drawn. `color` is undefined for the default. */
  function styleOf(text) {
    const line = linesOf(emulator.buffer.active, 0).findLast((line) => line.translateToString().includes(text));
    if (!line) throw new Error(`"${text}" is not on the screen:\n${screen()}`);
    let column = 0;
    while (line.translateToString(false, column + 1).includes(text)) column++;
    const cell = line.getCell(column);
    return {
      bold: Boolean(cell.isBold()),
      italic: Boolean(cell.isItalic()),
      dim: Boolean(cell.isDim()),
      underline: Boolean(cell.isUnderline()),
      inverse: Boolean(cell.isInverse()),
      color: cell.isFgDefault() ? undefined : cell.getFgColor(),
    };
  }

  /** Whether keys reach the program one by one. It is undefined once nothing holds the terminal. */
  function isRaw() {
    if (!isRunning) return undefined;
    const device = openSync(child.ptsName, constants.O_RDONLY | constants.O_NOCTTY);
    try {
      return /-icanon/.test(execFileSync("stty", ["-a"], { stdio: [device, "pipe", "pipe"], encoding: "utf8" }));
    } finally {
      closeSync(device);
    }
  }

  return {
    pid: child.pid,
    emulator,
    exited,
    screen,
    scrollback,
    until,
    styleOf,
    raw: () => raw,
    shows: (wanted) => until(() => has(wanted), `${wanted} to show`),
    lacks: (unwanted) => until(() => !has(unwanted), `${unwanted} to go`),
    /** Calls `listener` whenever the emulator has taken in more output, until the function that this gives is called. */
    onDraw(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    type: (text) => child.write(text),
    /** Escape with a key straight after it reads as Alt, so wait for its effect first. */
    press: (...keys) => keys.forEach((key) => child.write(bytesOf(key))),
    /** As a terminal does it: lines end in a return, and the whole is marked only if the program asked for that. */
    paste(text) {
      const typed = text.replaceAll("\n", "\r");
      child.write(emulator.modes.bracketedPasteMode ? `\x1b[200~${typed}\x1b[201~` : typed);
    },
    resize(newCols, newRows) {
      emulator.resize(newCols, newRows);
      child.resize(newCols, newRows);
    },
    modes: () => ({
      alternate: emulator.buffer.active.type === "alternate",
      bracketedPaste: emulator.modes.bracketedPasteMode,
      cursorHidden: raw.lastIndexOf("\x1b[?25l") > raw.lastIndexOf("\x1b[?25h"),
      raw: isRaw(),
    }),
    /** Closes the terminal's end, as when a window is closed or a connection drops. */
    hangUp: () => child.destroy(),
    kill: (signal = "SIGTERM") => child.kill(signal),
  };
}
