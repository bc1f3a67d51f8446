// Opening and scrolling a large diff, and how its cost grows. Memory is read from /proc, so this needs Linux.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { manyFiles } from "../evidence/support.mjs";
import { hubStatus } from "../support/agent.mjs";
import { openPage } from "../support/browser.mjs";
import { withSandbox } from "../support/sandbox.mjs";
import { launch } from "./client.mjs";
import { bench, peakMegabytes, percentile, repeat, report, result, scaled, time } from "./support.mjs";

const FILE_LINES = 500;

function diffOf(lines) {
  const line = (_, index) =>
    `${" -+  "[index % 5]}    let total_${index >> 2} = compute("item", ${index}); // step ${index}\n`;
  const body = Array.from({ length: FILE_LINES }, line).join("");
  const file = (_, index) => `--- a/src/file_${index}.rs\n+++ b/src/file_${index}.rs\n@@ -1,400 +1,400 @@\n${body}`;
  return Array.from({ length: lines / FILE_LINES }, file).join("");
}

/** The time between frames while scrolling 60 px a frame through lines that have not been loaded. */
const scrollingFrames = (page) =>
  page.evaluate(async () => {
    const gaps = [];
    for (let frame = 0, last = performance.now(); frame < 300; frame++) {
      scrollBy(0, 60);
      await new Promise(requestAnimationFrame);
      gaps.push(performance.now() - last);
      last = performance.now();
    }
    return gaps;
  });

async function measure(box, lines) {
  writeFileSync(join(box.project, "big.diff"), diffOf(lines));
  const server = await launch(box);
  await server.call("ui_get_state", {});
  const page = await openPage(box, box.url);
  let url;
  const ask = async () =>
    ({ url } = await server.call("ui_ask", { question: "Q", content: { kind: "diff", path: "big.diff" } }));
  const open = async () => {
    await page.goto(url, { waitUntil: "commit" });
    return (await page.waitForFunction(() => document.querySelector(".line") && performance.now())).jsonValue();
  };
  const times = { ui_ask: [await time(ask)], "from navigation to the first lines": await repeat(7, open) };
  await page.locator(".keyword").first().waitFor();
  report(`${lines} lines`, { ...times, "between frames while scrolling": await scrollingFrames(page) });
  report(`${lines} lines: peak memory`, { hub: [peakMegabytes((await hubStatus(box)).pid)] }, { unit: "MB" });
}

/**
 * Frames come no faster than the screen's 16.7 ms, so this gives the work in each: from the start of a key's event or of
 * a frame until the page has done its style, layout and paint.
 */
async function measureManyFiles(box) {
  writeFileSync(join(box.project, "wide.diff"), manyFiles(5000));
  const server = await launch(box);
  const { url } = await server.call("ui_ask", { question: "Q", content: { kind: "diff", path: "wide.diff" } });
  const page = await openPage(box, url);
  await page.locator(".keyword").first().waitFor();
  await page.evaluate(() => {
    const nextTask = () => window.scheduler.postTask(() => {}, { priority: "user-blocking" });
    window.frameWork = async (change) => {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      change?.();
      await nextTask();
      return performance.now() - start;
    };
    window.keystrokes = [];
    let pressed;
    addEventListener("keydown", () => (pressed = performance.now()), true);
    addEventListener("input", async () => {
      const frame = window.frameWork();
      // After a key Chromium may run the frame before the next task, and the frame must not be counted twice.
      await Promise.race([nextTask(), new Promise(requestAnimationFrame)]);
      window.keystrokes.push(performance.now() - pressed + (await frame));
    });
  });
  const scrolling = await page.evaluate(async (count) => {
    const frames = [];
    while (frames.length < count) frames.push(await window.frameWork(() => scrollBy(0, 60)));
    return frames;
  }, scaled(600));
  const gaps = await scrollingFrames(page);
  await page.locator("#comment").pressSequentially("word ".repeat(scaled(20)), { delay: 60 });
  const typing = await page.evaluate(() => window.keystrokes);
  report("5,000 files", { "a keystroke": typing, "a scroll frame": scrolling, "between frames while scrolling": gaps });
  result("a keystroke at p95", percentile(typing, 0.95), { unit: "ms", atMost: 16 });
  result("a scroll frame at p95", percentile(scrolling, 0.95), { unit: "ms", atMost: 16 });
}

await bench("Diffs", async () => {
  for (const lines of [20_000, 200_000]) await withSandbox((box) => measure(box, lines));
  await withSandbox(measureManyFiles);
});
