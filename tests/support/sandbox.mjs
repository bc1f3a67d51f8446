// A scratch HOME and project for one test, and the built binary run inside them.
import { spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const root = resolve(import.meta.dirname, "../..");
export const binary = process.env.AGENTUI_BIN ?? join(root, "target/debug/agentui");

/** `t` is a test context, or anything with an `after` that runs its callbacks at the end. */
export async function sandbox(t, variables = {}, program = binary) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "agentui-")));
  const project = join(home, "project");
  mkdirSync(project);
  const port = await freePortPair();
  const offTheDesktop = { AGENT_UI_NO_OPEN: "1", AGENT_UI_NO_DESKTOP: "1" };
  const env = { PATH: process.env.PATH, HOME: home, ...offTheDesktop, AGENT_UI_PORT: `${port}`, ...variables };
  const data = env.AGENT_UI_DATA_DIR ?? join(home, ".agentui");
  const cleanups = [];

  /** From now on the binary, and so its hub, starts through this command. */
  function runUnder(...command) {
    const words = [...command, program].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
    program = join(mkdtempSync(join(home, "under-")), "agentui");
    writeFileSync(program, `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`, { mode: 0o755 });
  }

  /** Starts the binary. `exited` resolves to `{code, signal, stdout, stderr}`; `output` fills as it runs. */
  function start(args, { input, bin = program, cwd = project, env: extra = {} } = {}) {
    const child = spawn(bin, args, { cwd, env: { ...env, ...extra } });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (s) => (output[name] += s));
    child.stdin.on("error", () => {});
    if (input !== undefined) child.stdin.end(input);
    const exited = new Promise((done) => child.on("close", (code, signal) => done({ code, signal, ...output })));
    cleanups.push(() => child.kill("SIGKILL"));
    return { child, output, exited };
  }

  const run = (args, options) => start(args, options).exited;

  t.after(async () => {
    const failures = [];
    for (const cleanup of cleanups.splice(0).reverse()) {
      await Promise.resolve()
        .then(cleanup)
        .catch((error) => failures.push(error));
    }
    if (existsSync(join(data, "hub.lock"))) await run(["stop"]);
    rmSync(home, { recursive: true, force: true });
    if (failures.length > 0) throw failures[0];
  });

  return {
    home,
    project,
    data,
    port,
    env,
    url: `http://127.0.0.1:${port}`,
    start,
    run,
    runUnder,
    program: () => program,
    defer: (f) => cleanups.push(f),
  };
}

/** Polls until `probe` gives something truthy, and returns it. */
export async function until(probe, what = probe.toString()) {
  const deadline = Date.now() + 20_000;
  for (;;) {
    const found = await probe();
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await sleep(20);
  }
}

let ownPorts;
let pairsGiven = 0;

export async function freePortPair() {
  const first = await (ownPorts ??= claimPorts());
  for (;;) {
    // A hub takes ports above its own for apps, and up to 242 above when its own are taken.
    const port = first + 20 * (1 + (pairsGiven++ % 35));
    if ((await isFree(port)) && (await isFree(port + 1))) return port;
  }
}

/** Test files run side by side, so each keeps a thousand ports to itself by listening on the first. */
async function claimPorts() {
  for (;;) {
    // Above 10080, which browsers refuse, and below the range that the system hands out to others.
    const first = 11_000 + 1_000 * Math.floor(Math.random() * 21);
    const server = await listenOn(first);
    if (server) return (server.unref(), first);
  }
}

async function isFree(port) {
  const server = await listenOn(port);
  return server && new Promise((done) => server.close(() => done(true)));
}

function listenOn(port) {
  return new Promise((done) => {
    const server = createServer().on("error", () => done(undefined));
    server.listen(port, "127.0.0.1", () => done(server));
  });
}

/** A sandbox for a script that is not a test. */
export async function withSandbox(work, variables) {
  let cleanUp;
  const box = await sandbox({ after: (callback) => (cleanUp = callback) }, variables);
  try {
    return await work(box);
  } finally {
    await cleanUp();
  }
}
