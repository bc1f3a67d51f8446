// What one agent's `ui_ask` costs while another gives the hub, or git, something very slow to do. This needs Linux.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { hubStatus } from "../support/agent.mjs";
import { bytesIn } from "../support/disk.mjs";
import { hangingGit } from "../support/git.mjs";
import { withSandbox } from "../support/sandbox.mjs";
import { agentui, launch, YES_OR_NO } from "./client.mjs";
import { bench, percentile, report, residentMegabytes, result, scaled, time } from "./support.mjs";

const MB = 1024 * 1024;
/** Each case is repeated until the neighbour has asked this often. */
const SAMPLES = scaled(600);
const GAP_MS = 5;

const filled = (size, piece) => Array.from({ length: size / piece(0).length }, (_, index) => piece(index)).join("");
const numbered = (index) => `${index}`.padStart(7, "0");
const section = (index) =>
  `## Step ${numbered(index)}\n\nMove the *uploads* to \`storage\`, then check them.\n\n- one\n- two\n\n`;
const fileDiff = (index) =>
  `--- a/f${numbered(index)}.rs\n+++ b/f${numbered(index)}.rs\n@@ -1,250 +1,250 @@\n${"-let total = count(items, 1);\n+let total = count(items, 2);\n".repeat(250)}`;

/** Asks every few milliseconds while `work` runs, and adds each ask's time to `samples`. */
async function askDuring(neighbour, samples, work) {
  let isBusy = true;
  const working = work().finally(() => (isBusy = false));
  while (isBusy) {
    samples.push(await time(() => neighbour.call("ui_ask", YES_OR_NO)));
    await sleep(GAP_MS);
  }
  return working;
}

/** Runs `measure` with a new hub, the agent that is slow, and the one that is timed. */
const withNeighbours = (measure) =>
  withSandbox(async (box) => {
    const [busy, neighbour] = [await launch(box), await launch(box)];
    await neighbour.call("ui_ask", YES_OR_NO);
    return measure(box, busy, neighbour);
  });

/** The tab is a process of its own, so that taking in the question does not delay this one's clock. */
async function openTab(box, sessionId) {
  const child = spawn(process.execPath, [join(import.meta.dirname, "neighbours-tab.mjs"), box.port, sessionId]);
  box.defer(() => child.kill());
  await once(child.stdout, "data");
  return child;
}

const largeQuestion = (kind, size, piece) =>
  withNeighbours(async (box, busy, neighbour) => {
    const [samples, body] = [[], filled(size, piece)];
    for (let round = 0; samples.length < SAMPLES; round++) {
      writeFileSync(join(box.project, "large"), body + piece(round));
      await askDuring(neighbour, samples, async () => {
        const { sessionId } = await busy.call("ui_ask", { question: "Right?", content: { kind, path: "large" } });
        await openTab(box, sessionId);
        await busy.call("ui_close", { sessionId });
      });
    }
    // The tabs stay open on the closed questions.
    await sleep(30_000);
    return { samples, megabytes: residentMegabytes((await hubStatus(box)).pid) };
  });

/** Half of the folder is open questions, which stay. `fill` gives the content of one question. */
const prune = (fill) =>
  withNeighbours(async (box, busy, neighbour) => {
    const [samples, seconds, sizes] = [[], [], []];
    async function askUpTo(size, closes) {
      while (bytesIn(box.data) < size) {
        const { sessionId } = await busy.call("ui_ask", { question: "Right?", content: fill() });
        if (closes) await busy.call("ui_close", { sessionId });
      }
    }
    // The finished ones come first in the file, so that shrinking it has to move the others.
    await askUpTo(250 * MB, true);
    await askUpTo(500 * MB, false);
    while (samples.length < SAMPLES && seconds.length < 10) {
      await askUpTo(500 * MB, true);
      const run = () => box.run(["prune", "--older-than", "0"]);
      seconds.push((await time(() => askDuring(neighbour, samples, run))) / 1000);
      sizes.push(bytesIn(box.data) / MB);
    }
    return { samples, seconds, sizes };
  });

const whileGitHangs = () =>
  withNeighbours(async (box, _, neighbour) => {
    const git = hangingGit(box);
    const stuck = await launch(box, { ...agentui, env: git.env });
    stuck.call("ui_ask", { question: "Commit?", content: { kind: "diff", git: "working" } }).catch(() => {});
    await git.started();
    const [other, own] = [[], []];
    await askDuring(neighbour, other, () => sleep(SAMPLES * (GAP_MS + 1)));
    await askDuring(stuck, own, () => sleep(SAMPLES * (GAP_MS + 1)));
    return { other, own };
  });

await bench("Neighbours", async () => {
  const alone = [];
  await withNeighbours((_, __, neighbour) => askDuring(neighbour, alone, () => sleep(SAMPLES * (GAP_MS + 1))));
  const plan = await largeQuestion("markdown", 30 * MB, section);
  const diff = await largeQuestion("diff", 29 * MB, fileDiff);
  const noise = (size) => randomBytes(size / 2).toString("hex");
  const files = await prune(() => noise(5 * MB));
  const rows = await prune(() => Array.from({ length: 200 }, () => noise(1024)));
  const git = await whileGitHangs();

  const beside = {
    "a 30 MB plan": plan.samples,
    "a 29 MB diff": diff.samples,
    "a prune of long texts": files.samples,
    "a prune of short texts, in the database": rows.samples,
    "a git that hangs": git.other,
    "its own git that hangs": git.own,
  };
  report("Another agent's ui_ask, beside", { nothing: alone, ...beside }, { high: 0.99 });
  for (const [name, samples] of Object.entries(beside)) {
    result(`p99 beside ${name}`, percentile(samples, 0.99), { unit: "ms", atMost: 20 });
  }
  result("the slowest of all", Math.max(...Object.values(beside).flat()), { unit: "ms" });
  console.log("\nThe hub's resident memory, 30 s after the question closed");
  result("the plan", plan.megabytes, { unit: "MB", atMost: 40 });
  result("the diff", diff.megabytes, { unit: "MB", atMost: 40 });
  report("A prune of half of 500 MB", { "long texts": files.seconds, "short texts": rows.seconds }, { unit: "s" });
  report("The folder afterwards", { "long texts": files.sizes, "short texts": rows.sizes }, { unit: "MB" });
});
