#!/usr/bin/env node
// Runs the binary that npm chose for this system. Clients never come through here: `install` registers a copy of it.
const { spawn } = require("node:child_process");
const { constants } = require("node:os");

const system = `${process.platform}-${process.arch}`;

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`agentui: ${message}`);
  process.exit(1);
}

/** @returns {string} */
function findBinary() {
  try {
    return require.resolve(`agentui-${system}/bin/agentui${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(
      `the package agentui-${system} is not installed. Install it in one command with this one, from the same place ` +
        "and without --omit=optional. If there is none for this system, build from source.",
    );
  }
}

const binary = findBinary();
// From Node 22.15 the binary can take this process's place, so that killing the one cannot leave the other behind.
if (process.platform !== "win32")
  Reflect.get(process, "execve")?.(binary, [binary, ...process.argv.slice(2)], process.env);

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });

/** @type {NodeJS.Signals[]} */
const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
const hasTerminal = [0, 1, 2].some(require("node:tty").isatty);
for (const signal of signals) {
  // A terminal sends Ctrl-C to both processes, and a second one would be taken for another press.
  process.on(signal, () => (signal === "SIGINT" && hasTerminal) || child.kill(signal));
}
child.on("error", (error) => fail(error.message));
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
