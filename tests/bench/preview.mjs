// Drags a slider with all ten views on. Prints the script time of each frame, the delay, and the wasm's size.
import { gzipSync } from "node:zlib";

import { stage } from "../preview/stage.mjs";
import { example } from "../support/agent.mjs";
import { bench, percentile, report, result } from "./support.mjs";

const MOVES = 400;
const SCRIPT = new Set(["FunctionCall", "RunMicrotasks"]);

/** One new value in each frame, to and fro along the track. */
async function sweep(page, slider) {
  const { x, y, width, height } = await slider.boundingBox();
  const move = (step) => page.mouse.move(x + width * (0.1 + Math.abs((step % 80) - 40) / 50), y + height / 2);
  await move(0);
  await page.mouse.down();
  for (let step = 1; step <= MOVES; step++) await move(step);
  await page.mouse.up();
}

/** The script that page and frame together run from each input to the next, by the clock and by CPU time. */
async function scriptTimes(page, slider) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ["devtools.timeline", "v8.execute"] });
  await sweep(page, slider);
  const events = JSON.parse(await browser.stopTracing()).traceEvents.sort((a, b) => a.ts - b.ts);
  const [frames, busyUntil] = [[], new Map()];
  for (const { name, args, pid, ts, dur = 0, tdur = 0 } of events) {
    if (name === "EventDispatch" && args.data.type === "input")
      frames.push({ clock: 0, cpu: 0, preview: 0, page: pid });
    // A call inside another is already counted.
    if (!SCRIPT.has(name) || !frames.length || ts < (busyUntil.get(pid) ?? 0)) continue;
    busyUntil.set(pid, ts + dur);
    frames.at(-1).clock += dur / 1000;
    frames.at(-1).cpu += tdur / 1000;
    if (pid !== frames.at(-1).page) frames.at(-1).preview += tdur / 1000;
  }
  if (busyUntil.size < 2) throw new Error("the trace lacks the page's process or the frame's");
  return frames;
}

/** For each input, how long and how many of the page's animation frames it takes to be drawn. */
async function delays(page, frame, slider) {
  await slider.evaluate((input) => {
    const now = () => performance.timeOrigin + performance.now();
    Object.assign(window, { inputs: [], ticks: [] });
    addEventListener("input", () => window.inputs.push({ at: now(), text: `${input.value} px` }), true);
    const tick = () => (window.ticks.push(now()), requestAnimationFrame(tick));
    tick();
  });
  const readout = frame.locator(".aui-ruler .aui-value").last();
  await readout.evaluate((element) => {
    window.draws = [];
    const note = () => window.draws.push({ at: performance.timeOrigin + performance.now(), text: element.textContent });
    new MutationObserver(note).observe(element, { childList: true });
  });
  await sweep(page, slider);
  await readout.getByText(`${await slider.inputValue()} px`).waitFor();
  const { inputs, ticks } = await page.evaluate(() => ({ inputs: window.inputs, ticks: window.ticks }));
  const draws = await readout.evaluate(() => window.draws);
  return inputs.map((input, index) => {
    // A value that a newer one overtook counts as drawn with it.
    const recent = inputs.slice(index, index + 10);
    const drawn = draws.find((draw) => recent.some(({ at, text }) => at < draw.at && text === draw.text));
    const at = drawn?.at ?? Infinity;
    // Input is delivered at the start of a frame, so the first tick after it is its own.
    return { ms: at - input.at, frames: ticks.filter((tick) => tick > input.at && tick < at).length - 1 };
  });
}

await bench("Previews", async (scope) => {
  const [, gallery] = example("gallery");
  gallery.spec.controls.find(({ id }) => id === "radius").step = 0.25;
  const { box, page, frame, slider } = await stage(scope, gallery);
  await frame.locator(".aui-panel").nth(9).waitFor();
  const frames = await scriptTimes(page, slider("radius"));
  const lags = await delays(page, frame, slider("radius"));
  const [clock, cpu, preview] = ["clock", "cpu", "preview"].map((key) => frames.map((times) => times[key]));
  report("Dragging with all ten views on, page and preview together", {
    "script a frame, by the clock": clock,
    "script a frame, CPU time": cpu,
    "of which in the preview": preview,
    "from input to drawn": lags.map(({ ms }) => ms),
  });
  result("p95 of script a frame, by the clock", percentile(clock, 0.95), { unit: "ms", atMost: 4 });
  result("p95 of script a frame, CPU time", percentile(cpu, 0.95), { unit: "ms", atMost: 4 });
  const prompt = lags.filter((lag) => lag.frames <= 1).length;
  result("values drawn by the next frame", (100 * prompt) / lags.length, { unit: "%", atLeast: 100 });
  const wasm = await (await fetch(`${box.url}/static/agentui-shell_bg.wasm`)).arrayBuffer();
  result("the wasm, gzipped", gzipSync(wasm, { level: 9 }).length / 1000, { unit: "KB", atMost: 750 });
});
