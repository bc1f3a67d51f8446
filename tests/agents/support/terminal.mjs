// A terminal for a full-screen program: one tmux server of the test's own.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 60_000;
let opened = 0;

export function openTerminal(box, command, env) {
  const socket = join(box.home, `tmux-${++opened}`);
  const tmux = (...args) => execFileSync("tmux", ["-S", socket, "-f", "/dev/null", ...args], { encoding: "utf8", env });
  // The window outlives the program, so that its last words can be read.
  const thenStay = ["sh", "-c", '"$@"; echo "exited with $?"; exec sleep 600', "sh"];
  tmux("new-session", "-d", "-x", "140", "-y", "50", "-c", box.project, ...thenStay, ...command);
  let isOpen = true;
  const session = tmux("display-message", "-p", "#{pane_pid}").trim();

  /** Waits for the program too, since it writes to its home as it ends. */
  async function close() {
    if (isOpen) tmux("kill-server");
    isOpen = false;
    const isRunning = () => /^[^Z]/m.test(spawnSync("ps", ["-o", "stat=", "-s", session], { encoding: "utf8" }).stdout);
    for (let tries = 0; tries < 100 && isRunning(); tries++) await sleep(100);
  }

  box.defer(close);
  const screen = () => tmux("capture-pane", "-p").replace(/\n\s*\n/g, "\n");

  /** Like `until`, but patient enough for these programs, and a failure shows the screen. */
  async function until(probe, what = probe.toString()) {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
      const found = await probe();
      if (found) return found;
    }
    throw new Error(`gave up waiting for ${what}. The terminal shows:\n${screen()}`);
  }

  const shows = (pattern) => until(() => pattern.test(screen()), pattern);

  /** Keys that come too fast are taken for a paste, or ignored by a dialog that has only just opened. */
  async function press(...keys) {
    for (const key of keys) {
      await sleep(700);
      tmux("send-keys", key);
    }
  }

  async function say(text) {
    await sleep(1000);
    // A program that has drawn its prompt may still be loading, and lose what is typed.
    await until(async () => {
      tmux("send-keys", "-l", text);
      for (let tries = 0; tries < 60 && !screen().includes(text); tries++) await sleep(100);
      return screen().includes(text);
    }, `"${text}" to be typed`);
    await press("Enter");
  }

  return { screen, until, shows, press, say, close };
}
