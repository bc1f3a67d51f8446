import assert from "node:assert/strict";
import { after, test } from "node:test";

import { example } from "../support/agent.mjs";
import { closeBrowser, drag } from "../support/browser.mjs";
import { until } from "../support/sandbox.mjs";
import { SIZE, authored, stage } from "./stage.mjs";

after(closeBrowser);

const LOGGER = `export default {
  async setup({ container, spec, values, data, emit }) {
    await new Promise((resume) => setTimeout(resume, 20));
    this.log = container.appendChild(document.createElement("ol"));
    emit("mounted", { title: spec.title, values, data });
  },
  update({ size }, { source }) {
    this.log.appendChild(document.createElement("li")).textContent = source + " " + size;
  },
  dispose() { sessionStorage.disposed = this.log.children.length; },
};`;

test("a module is set up, told of each change and its source, and disposed of", async (t) => {
  const { page, frame, call, slider, emitted } = await stage(t, authored(LOGGER, { preview: { data: { a: [1] } } }));
  assert.deepEqual(await emitted("mounted"), { title: "Size?", values: { size: 20 }, data: { a: [1] } });
  await frame.getByText("user 20").waitFor();
  await call("ui_update", { values: { size: 30 } });
  await frame.getByText("agent 30").waitFor();
  await slider("size").fill("40");
  await frame.getByText("user 40").waitFor();
  await page.getByRole("button", { name: "Reset", exact: true }).click();
  await frame.locator("li").nth(3).waitFor();
  assert.deepEqual(await frame.locator("li").allTextContents(), ["user 20", "agent 30", "user 40", "agent 30"]);

  await call("ui_update", { previewModule: `export default { setup: ({ container }) => container.append("second") }` });
  await frame.getByText("second").waitFor();
  await until(() => frame.locator("html").evaluate(() => sessionStorage.disposed === "4"));
  await call("ui_update", { previewModule: "" });
  await frame.locator("[data-view=ruler]").getByText("30 px").waitFor();
});

test("changes are batched with the person's winning, and drawn even when animation frames stop", async (t) => {
  const prepare = (page) => page.addInitScript(() => window !== top && (window.requestAnimationFrame = () => 1));
  const { page, frame, call } = await stage(t, authored(LOGGER), { prepare });
  await frame.getByText("user 20").waitFor();
  await call("ui_update", { values: { size: 30 } });
  await frame.getByText("agent 30").waitFor();
  // Dispatched in one task, so that no timer can come between them.
  await frame.locator("html").evaluate((_, origin) => {
    for (const [size, source] of Object.entries(["agent", "user", "agent"])) {
      const data = JSON.stringify({ values: { values: { size }, source } });
      dispatchEvent(new MessageEvent("message", { data, origin, source: parent }));
    }
  }, new URL(page.url()).origin);
  await frame.getByText("user 2", { exact: true }).waitFor();
  assert.equal(await frame.locator("li").count(), 3);
});

test("agentui gives every view, and the automatic ones", async (t) => {
  const module = `import * as ui from "agentui";
  export default {
    setup(context) {
      const size = [{ id: "size", label: "Size", value: 0.1 + 0.2, unit: "px", min: 0, max: 1 }];
      const colors = [{ id: "a", label: "A", value: "#102030" }, { id: "b", label: "B", value: "#fff" }];
      const payloads = {
        swatchGrid: colors, gradient: colors, ruler: size, typeScale: size, box: size, shadow: size, stateLine: size,
        pad: [{ id: "at", label: "At", value: [0, 1] }],
        card: { accent: "#102030", radius: 3, fontSize: 17, padding: undefined },
        easingCurve: { easing: "ease_out_back", duration: 300, delay: 50 },
      };
      for (const [title, payload] of Object.entries(payloads)) {
        const view = ui[title]({ title });
        view.mount(context.container);
        view.update(payload, { source: "user" });
      }
      this.auto = ui.autoPreview(context.spec);
      this.auto.setup(context);
    },
    update(values, meta) { this.auto.update(values, meta); },
  };`;
  const { frame, slider } = await stage(t, authored(module, { preview: { auto: false } }));
  await slider("size").fill("64");
  await frame.locator(".aui-board").getByText("64 px").waitFor();
  const views = await frame.locator("#stage > .aui-panel").evaluateAll((all) => all.map((each) => each.dataset.view));
  assert.equal(views.join(" "), "swatch gradient ruler type box shadow state pad card motion");
  assert.equal(await frame.getByText("0.3 px").count(), 5);
  const style = (selector, name) => frame.locator(selector).evaluate((it, name) => getComputedStyle(it)[name], name);
  assert.deepEqual([await style(".aui-card", "fontSize"), await style(".aui-card", "borderRadius")], ["17px", "3px"]);
  assert.equal(await style(".aui-runner", "animationDelay"), "0.05s");
});

const MOTION = `import * as motion from "agentui/motion";
const run = (start) => new Promise((done) => { const seen = []; start((value) => seen.push(value), () => done(seen)); });
export default {
  async setup({ container, emit }) {
    const probe = container.animate([], { duration: 1000, fill: "both" });
    const gaps = ["ease", "ease-in", "ease-out", "ease-in-out", "cubic-bezier(0.3, 1.4, 0.6, 1)"].map((easing) => {
      probe.effect.updateTiming({ easing });
      probe.currentTime = 370;
      return Math.abs(probe.effect.getComputedTiming().progress - motion.resolveEasing(easing)(0.37));
    });
    let stopped = 0;
    motion.tween({ duration: 1, onUpdate: () => stopped++ });
    motion.spring(0, { onUpdate: (value) => (stopped += value) }).set(9);
    motion.stopAll();
    const sprung = await run((onUpdate, onSettle) => motion.spring(5, { damping: 12, onUpdate, onSettle }).set(10));
    const tweened = await run((onUpdate, onComplete) => motion.tween({ to: 8, onUpdate, onComplete }));
    const css = getComputedStyle(container).getPropertyValue("--duration-gentle");
    const names = Object.keys(motion.easings);
    emit("done", { gap: Math.max(...gaps), stopped, sprung, tweened, css, names, durations: motion.durations });
  },
};`;

test("agentui/motion draws the CSS curves, settles, stops, and shares the page's tokens", async (t) => {
  const { page, emitted } = await stage(t, authored(MOTION));
  const { gap, stopped, sprung, tweened, css, names, durations } = await emitted("done");
  assert.ok(gap < 1e-4, `${gap}`);
  assert.deepEqual([stopped, sprung[0], sprung.at(-1), tweened.at(-1)], [0, 5, 10, 8]);
  assert.ok(Math.max(...sprung) > 10, "a lightly damped spring overshoots");
  assert.ok(names.includes("easeOutElastic"));
  assert.deepEqual(durations, { fast: 90, quick: 140, gentle: 220 });
  const inPage = await page.evaluate(() => getComputedStyle(document.body).getPropertyValue("--duration-gentle"));
  assert.deepEqual([css, inPage], ["220ms", "220ms"]);
});

test("with reduced motion, a spring and a tween arrive in one step", async (t) => {
  const { emitted } = await stage(t, authored(MOTION), { reducedMotion: "reduce" });
  const { sprung, tweened } = await emitted("done");
  assert.deepEqual({ sprung, tweened }, { sprung: [5, 10], tweened: [8] });
});

test("the three.js example draws pixels in the colour that is chosen", async (t) => {
  const { page, frame, call } = await stage(t, example("scene")[1]);
  await frame.locator("canvas").waitFor();
  const redPixels = async () => {
    const png = await page.locator(".preview").screenshot();
    return page.evaluate(async (bytes) => {
      const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const context = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
      context.drawImage(picture, 0, 0);
      const { data } = context.getImageData(0, 0, picture.width, picture.height);
      return data.filter((red, at) => at % 4 === 0 && red > 120 && data[at + 1] < 60 && data[at + 2] < 60).length;
    }, Array.from(png));
  };
  assert.equal(await redPixels(), 0);
  await call("ui_update", { values: { knob: "#ff0000" } });
  await until(async () => (await redPixels()) > 2000);
});

test("the spring example and ui_schema's example run", async (t) => {
  const { page, frame, asker, call, session, slider } = await stage(t, example("spring")[1]);
  await frame.locator("#stage > div").click();
  await until(async () => (await session()).values.target === 50);
  await frame.locator("[style*='left: 50%']").waitFor();

  const { example: previewModule, warnings } = await asker.call("ui_schema", { of: "preview-module" });
  assert.equal(warnings, undefined);
  await call("ui_update", authored(previewModule, { controls: [{ ...SIZE, id: "radius" }] }));
  await drag(page, slider("radius"), 1);
  await frame.locator("[style*='border-radius: 100px']").waitFor();
});

test("outside a secure context a module waits for a click, and each new one for another", async (t) => {
  const prepare = (page) =>
    page.addInitScript(() => Object.defineProperty(window, "isSecureContext", { value: false }));
  const { page, frame, call } = await stage(t, authored(LOGGER), { prepare });
  const start = page.getByRole("button", { name: "Run the preview" });
  await start.waitFor();
  assert.equal(await page.locator("iframe").count(), 0);
  await start.click();
  await frame.getByText("user 20").waitFor();
  await call("ui_update", { previewModule: `${LOGGER}\n` });
  await start.waitFor();
  await call("ui_update", { previewModule: "" });
  await frame.getByText("20 px").waitFor();
});

test("a module that exports one function follows the values, whether or not it returns an update", async (t) => {
  const draws = "export default ({ container, values }) => container.append(`drawn ${values.size}`)";
  const { frame, call, slider } = await stage(t, authored(draws));
  await frame.getByText("drawn 20").waitFor();
  await slider("size").fill("40");
  await frame.getByText("drawn 40", { exact: true }).waitFor();
  const previewModule = "export const mount = ({ container }) => ({ size }) => (container.textContent = `at ${size}`)";
  await call("ui_update", { previewModule });
  await slider("size").fill("50");
  await frame.getByText("at 50").waitFor();
});
