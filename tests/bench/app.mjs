// Drags a slider over the example's app, and times requests with and without the proxy.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Agent } from "node:http";

import { question, servePricing } from "../../examples/app/server.mjs";
import { about, ask, askAsPerson, showApp } from "../app/support.mjs";
import { agent } from "../support/agent.mjs";
import { bench, inTurns, percentile, report, result, scaled, time } from "./support.mjs";

/** For each input, how long and how many of the page's animation frames it takes for the app to have the new style. */
async function delays(page, app, slider) {
  await slider.evaluate((input) => {
    const now = () => performance.timeOrigin + performance.now();
    Object.assign(window, { inputs: [], ticks: [] });
    addEventListener("input", () => window.inputs.push({ at: now(), padding: `${input.value}px` }), true);
    const tick = () => (window.ticks.push(now()), requestAnimationFrame(tick));
    tick();
  });
  const card = app.locator(".card").first();
  await card.evaluate((element) => {
    window.draws = [];
    // Only the frame's own callback counts as drawing, since the browser paints straight after it.
    const tick = () => {
      window.draws.push({
        at: performance.timeOrigin + performance.now(),
        padding: getComputedStyle(element).paddingTop,
      });
      requestAnimationFrame(tick);
    };
    tick();
  });
  const { x, y, width, height } = await slider.boundingBox();
  const move = (step) => page.mouse.move(x + width * (0.1 + Math.abs((step % 60) - 30) / 38), y + height / 2);
  await move(0);
  await page.mouse.down();
  for (let step = 1; step <= scaled(600); step++) await move(step);
  await page.mouse.up();
  await page.waitForTimeout(200);
  const { inputs, ticks } = await page.evaluate(() => ({ inputs: window.inputs, ticks: window.ticks }));
  const draws = await card.evaluate(() => window.draws);
  return inputs.map((input, index) => {
    // A value that a newer one overtook counts as drawn with it.
    const recent = inputs.slice(index, index + 10);
    const drawn = draws.find((draw) => recent.some(({ at, padding }) => at < draw.at && padding === draw.padding));
    const at = drawn?.at ?? Infinity;
    // Input is delivered at the start of a frame, so the first tick after it is its own.
    return { ms: at - input.at, frames: ticks.filter((tick) => tick > input.at && tick < at).length - 1 };
  });
}

/** A server in a process of its own, as a dev server is. */
async function serveFiles(scope) {
  const script = `const page = "<!doctype html><html><head></head><body>" + '<p class="row">A row of text</p>'.repeat(1600);
    const server = require("http").createServer((request, response) =>
      response.setHeader("content-type", request.url === "/" ? "text/html" : "text/javascript").end(page));
    server.listen(0, "127.0.0.1", () => console.log(server.address().port));`;
  const server = spawn(process.execPath, ["-e", script]);
  scope.after(() => server.kill());
  return parseInt((await once(server.stdout, "data"))[0]);
}

await bench("The running app", async (scope) => {
  const { box, page, app, slider } = await showApp(scope, question(await servePricing()));
  const lags = await delays(page, app, slider);
  report(
    "Dragging the padding of three cards",
    { "from input to the app's frame": lags.map(({ ms }) => ms) },
    { high: 0.99 },
  );
  const prompt = lags.filter((lag) => lag.frames <= 1).length;
  result("values drawn by the next frame", (100 * prompt) / lags.length, { unit: "%", atLeast: 99 });
  await page.goto("about:blank");

  const port = await serveFiles(scope);
  const origin = `http://127.0.0.1:${port}`;
  const asked = await (await agent(box)).call("ui_ask", about(origin));
  const allowed = await askAsPerson(box, asked.sessionId, { origin, allow: true });
  const proxy = box.port + JSON.parse(allowed.text).showing.offset;
  const line = new Agent({ keepAlive: true });
  scope.after(() => line.destroy());
  for (const [what, path, accept] of [
    ["script", "/a.js", "*/*"],
    ["page", "/", "text/html"],
  ]) {
    const fetchFrom = (port) => time(() => ask(port, path, { agent: line, headers: { accept } }));
    const samples = await inTurns(1000, { direct: port, "through the proxy": proxy }, fetchFrom);
    const medians = report(`A ${what} of 51 KB`, samples);
    const [direct, proxied] = Object.values(samples).map((list) => percentile(list, 0.95));
    result("added, at the median", medians["through the proxy"] - medians.direct, { unit: "ms", atMost: 2 });
    result("added, at p95", proxied - direct, { unit: "ms" });
  }
});
