import assert from "node:assert/strict";
import { after, test } from "node:test";

import { accessibilityViolations, cable, closeBrowser, drag, openPage } from "../support/browser.mjs";
import { until } from "../support/sandbox.mjs";
import { authored, stage } from "./stage.mjs";

after(closeBrowser);

/** These modules fail on purpose, which the browser logs. */
const allow = /^/;
const SOUND = `export default {
  setup({ container }) { this.box = container; },
  update({ size }) { this.box.textContent = "drawing " + size; },
};`;

const BROKEN = [
  ["export default {\n  setup() { let = ; }\n}", /^SyntaxError/, /preview\.mjs:2:\d+/],
  ["\nnull.x; export default {}", /^TypeError: Cannot read/, /preview\.mjs:2/],
  ["export default {\n\n setup() { throw new RangeError('<b>no</b>') } }", /^RangeError: <b>no/, /setup.*mjs:3/],
  ["export default { async setup() {\n await 0; throw new Error('late') } }", /late/, /preview\.mjs:2/],
  ["export default { setup() { Promise.reject(new Error('lost')) } }", /lost/, /preview\.mjs:1/],
  ["export default { setup() { setTimeout(() => { throw 'bare' }) } }", /^bare$/, /preview\.mjs:1/],
  ["export default { setup() { throw { code: 7 } } }", /\{"code":7\}/],
  ["import 'lodash'", /"lodash".*can import only three/],
  ["import 'three/addons/Nothing.js'", /^Cannot import three\/addons\/Nothing\.js\./],
  ["\nimport { sprung } from 'agentui/motion'", /export named 'sprung'/, /preview\.mjs:2/],
  ["export const update = () => {}", /has no setup.*export default/],
  ["import { tween } from 'agentui';\ntween({ easing: 'brisk' })", /"brisk" is no easing/, /preview\.mjs:2/],
  ["import { swatchGrid } from 'agentui'; swatchGrid().update([{ id: 'a', value: 3 }])", /a is 3; expected/],
  ["export default { setup({ setValues }) { setValues({ size: NaN }) } }", /size is null, NaN/, /preview\.mjs:1/],
];

test("each kind of fault shows in the page and wakes the agent, and a repair loses nothing", async (t) => {
  const { page, frame, call, slider } = await stage(t, authored(SOUND), { allow });
  await slider("size").fill("77");
  await page.evaluate(() => (window.isSamePage = true));
  for (const [previewModule, message, stack] of BROKEN) {
    await call("ui_update", { previewModule });
    const { events } = await call("ui_wait", { wakeOn: ["error"], timeoutMs: 20_000 });
    const errors = events.filter(({ type }) => type === "preview_error").map(({ payload }) => payload);
    assert.equal(errors.length, 1, previewModule);
    assert.match(errors[0].message, message);
    if (stack) assert.match(errors[0].stack, stack);
    assert.doesNotMatch(errors[0].stack, /blob:|wasm/);
    await page.getByRole("alert").getByText(errors[0].message).waitFor();
  }
  assert.deepEqual(await accessibilityViolations(page), []);
  await call("ui_update", { previewModule: SOUND });
  await frame.getByText("drawing 77").waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
  assert.ok(await page.evaluate(() => window.isSamePage));
});

test("a throw on every frame is reported once, and the form still submits", async (t) => {
  const module = "export default { setup() {}, update({ size }) { throw new Error(`bad ${size}`) } }";
  const { page, slider, events, failure, asker, sessionId } = await stage(t, authored(module), { allow });
  await failure();
  await drag(page, slider("size"), 1, { steps: 20 });
  await page.getByRole("button", { name: "Done" }).click();
  assert.deepEqual((await asker.ending(sessionId)).output.values, { size: 100 });
  assert.equal((await events("preview_error")).length, 1);
});

test("a throw while the hub is away reaches the agent when it is back", async (t) => {
  const wire = cable();
  const module = "export default { setup() {}, update({ size }) { if (size > 50) throw new Error('too big') } }";
  const { page, slider, failure } = await stage(t, authored(module), { allow, prepare: wire.prepare });
  await wire.cut();
  await slider("size").fill("60");
  await page.getByText("too big").waitFor();
  wire.mend();
  assert.match((await failure()).message, /too big/);
});

const ENDLESS = `export default { setup({ emit }) { emit("looping"); setTimeout(() => { for (;;); }); } }`;

/** Holds back the page's pings until `window.isWatching` is set, so that a test acts while the loop still runs. */
const unwatched = (page) =>
  page.addInitScript(() => {
    const { setInterval } = window;
    window.setInterval = (work, delay) => setInterval(() => window.isWatching && work(), delay);
  });

test("an endless loop leaves the form usable, is reported, and can be repaired", async (t) => {
  const { page, frame, call, slider, session, emitted, failure } = await stage(t, authored(ENDLESS), {
    prepare: unwatched,
  });
  await emitted("looping");
  // Not a drag, during which Playwright runs a script in every frame.
  await slider("size").click();
  await page.keyboard.press("End");
  await until(async () => (await session()).values.size === 100);
  await page.evaluate(() => (window.isWatching = true));
  assert.match((await failure()).message, /did not respond/);
  await page.getByRole("alert").getByText("did not respond").waitFor();
  await call("ui_update", { previewModule: SOUND });
  await frame.getByText("drawing 100").waitFor();
});

test("a module that hung does not run again until the person asks, or the agent replaces it", async (t) => {
  const { page, frame, call, failure } = await stage(t, authored(ENDLESS));
  await failure();
  await page.reload();
  await page.getByRole("alert").getByText("did not respond").waitFor();
  await call("ui_update", { spec: authored("", { title: "Still?" }).spec });
  await page.getByRole("heading", { name: "Still?" }).waitFor();
  assert.equal(await page.locator("iframe").count(), 0);
  await page.getByRole("button", { name: "Run again" }).click();
  await page.locator("iframe").waitFor();
  await call("ui_update", { previewModule: SOUND });
  await frame.getByText("drawing 20").waitFor();
});

test("a page that died while its module ran is not taken for a second tab, nor the other way round", async (t) => {
  const { box, page, frame, events, failure } = await stage(t, authored(SOUND));
  await frame.getByText("drawing 20").waitFor();
  const second = await openPage(box, page.url(), { beside: page });
  await second.frameLocator(".preview iframe").getByText("drawing 20").waitFor();
  await second.close();
  await page.reload();
  await frame.getByText("drawing 20").waitFor();
  assert.deepEqual(await events("preview_error"), []);

  // As in a frozen page, nothing more is written.
  await page.evaluate(() => (Storage.prototype.setItem = Storage.prototype.removeItem = () => {}));
  await page.reload();
  assert.match((await failure()).message, /page froze/);
  assert.equal(await page.locator("iframe").count(), 0);
  await page.getByRole("button", { name: "Run again" }).click();
  await frame.getByText("drawing 20").waitFor();
});

test("a hidden tab that is put to sleep is not taken for a frozen one", async (t) => {
  const { page, frame } = await stage(t, authored(SOUND));
  await frame.getByText("drawing 20").waitFor();
  const isMarked = () => page.evaluate(() => Object.keys(localStorage).some((key) => key.includes("preview")));
  assert.ok(await isMarked());
  await page.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  });
  await until(async () => !(await isMarked()));
});

test("where nothing can be stored, a module waits for a click", async (t) => {
  const prepare = (page) => page.addInitScript(() => (Storage.prototype.setItem = () => {}));
  const { page, frame } = await stage(t, authored(SOUND), { prepare });
  await page.getByRole("button", { name: "Run the preview" }).click();
  await frame.getByText("drawing 20").waitFor();
});

test("a module that replaces a looping one runs, even before the loop was noticed", async (t) => {
  const { call, emitted, slider } = await stage(t, authored(ENDLESS), { prepare: unwatched });
  await emitted("looping");
  await slider("size").click();
  await call("ui_update", { previewModule: `export default { setup: ({ emit }) => emit("repaired", true) }` });
  assert.equal(await emitted("repaired"), true);
});

test("a build without three says so, and how to get it", async (t) => {
  const prepare = (page) => page.route("**/static/three/**", (route) => route.fulfill({ status: 404 }));
  const module = "import { OrbitControls } from 'three/addons/controls/OrbitControls.js'";
  const { failure } = await stage(t, authored(module), { allow, prepare });
  assert.match((await failure()).message, /three is missing.*install Node\.js with npm/);
});
