// What the benches share: taking samples in turns, reading memory, and printing results beside their marks.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

import { closeBrowser } from "../support/browser.mjs";

/** `BENCH_SCALE=0.1` takes a tenth of the samples, to try a bench out. */
export const scaled = (count) => Math.ceil(count * Number(process.env.BENCH_SCALE ?? 1));

/** Runs a bench. `work` gets a stand-in for a test's context, whose `after` callbacks run at the end. */
export async function bench(title, work) {
  console.log(`\n# ${title} (${cpus().length} × ${cpus()[0].model})`);
  const cleanups = [closeBrowser];
  const fail = (error) => (console.error(error), (process.exitCode = 1));
  await work({ after: (cleanup) => cleanups.push(cleanup) }).catch(fail);
  for (const cleanup of cleanups.reverse()) await Promise.resolve().then(cleanup).catch(fail);
}

/** By nearest rank. */
export const percentile = (samples, fraction) =>
  samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * fraction) - 1];

export const median = (samples) => percentile(samples, 0.5);

/** Milliseconds on the clock that a page reads in the same way. */
export const now = () => performance.timeOrigin + performance.now();

export async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Node takes longer to fork than some programs take to run, so a shell is forked first and `start` is its exec. */
export async function spawnTimed(box, command, { env, output = "pipe" } = {}) {
  const options = { env: { ...box.env, ...env }, cwd: box.project, stdio: ["pipe", output, "inherit"] };
  const child = spawn("sh", ["-c", 'read -r go; exec "$@"', "sh", ...command], options);
  await sleep(20);
  const start = performance.now();
  child.stdin.write("\n");
  return { child, start };
}

export async function repeat(count, measure) {
  const samples = [];
  for (let round = 0; round < scaled(count); round++) samples.push(await measure(round));
  return samples;
}

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));

/**
 * Measures each of `subjects` once a round, so that all see the same load, and gives their samples by name.
 * The first round warms up and is not counted. The order turns about, so that none always follows the same one.
 * `fewer` names the slow subjects, each with the number of rounds that it takes part in, spread over the run.
 */
export async function inTurns(count, subjects, measure, fewer = {}) {
  const samples = mapValues(subjects, () => []);
  const names = Object.keys(subjects);
  for (let round = 0; round <= scaled(count); round++) {
    for (const name of round % 2 ? names : names.toReversed()) {
      if (round > 0 && (round - 1) % Math.ceil(count / (fewer[name] ?? count)) !== 0) continue;
      const sample = await measure(subjects[name], round);
      if (round > 0) samples[name].push(sample);
    }
  }
  return samples;
}

/** One field of samples that are objects. */
export const field = (samples, key) => mapValues(samples, (list) => list.map((sample) => sample[key]));

const megabytes = (pid, file, key) =>
  Number(new RegExp(`^${key}:\\s*(\\d+)`, "m").exec(readFileSync(`/proc/${pid}/${file}`, "utf8"))[1]) / 1024;

export const peakMegabytes = (pid) => megabytes(pid, "status", "VmHWM");

export const residentMegabytes = (pid) => megabytes(pid, "status", "VmRSS");

/** Resident memory, with each shared page divided among the processes that map it. */
export const proportionalMegabytes = (pid) => megabytes(pid, "smaps_rollup", "Pss");

const figure = (value) => value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0).padStart(8);

/** Prints each subject's median and high percentile, and gives the medians by name. */
export function report(title, samples, { unit = "ms", high = 0.95 } = {}) {
  console.log(`\n${title}`);
  for (const [name, list] of Object.entries(samples)) {
    const spread = list.length > 1 ? `   p${high * 100}${figure(percentile(list, high))}   n=${list.length}` : "";
    console.log(`  ${name.padEnd(48)}${figure(median(list))} ${unit}${spread}`);
  }
  return mapValues(samples, median);
}

/** Prints a ratio or another result, and whether it meets its mark if it has one. A missing peer makes it NaN. */
export function result(name, value, { unit = "×", atMost, atLeast } = {}) {
  const isMet = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
  const bound = atMost === undefined ? atLeast && `at least ${atLeast}` : `at most ${atMost}`;
  const verdict = bound ? `   mark: ${bound} ${unit}, ${isMet ? "met" : "MISSED"}` : "";
  console.log(`  ${name.padEnd(48)}${Number.isNaN(value) ? "not measured" : `${figure(value)} ${unit}${verdict}`}`);
}
