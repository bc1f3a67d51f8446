import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";

import { closeBrowser, drag } from "../support/browser.mjs";
import { until } from "../support/sandbox.mjs";
import { authored, stage } from "./stage.mjs";

after(closeBrowser);

const allow = /Content Security Policy|Refused to|Fetch API cannot load/;
const IDLE = "export default { setup() {} }";

test("a module reaches neither the hub, nor the page, nor another server", async (t) => {
  const hits = [];
  const other = createServer((request, response) => (hits.push(request.url), response.end())).listen(0, "127.0.0.1");
  t.after(() => other.close());
  await once(other, "listening");
  const elsewhere = `http://127.0.0.1:${other.address().port}`;
  const { box, page, sessionId, call, session, emitted, failure } = await stage(t, authored(IDLE), { allow });

  const previewModule = `const opened = (target, event) => new Promise((done, fail) => {
    target.addEventListener(event, done);
    target.onerror = fail;
  });
  export default {
    async setup({ emit }) {
      const tries = {
        api: () => fetch("${box.url}/api/session/${sessionId}/dismiss", { method: "POST", mode: "no-cors" }),
        socket: () => opened(new WebSocket("ws://127.0.0.1:${box.port}/ws"), "open"),
        page: () => parent.document.title,
        fetch: () => fetch("${elsewhere}/fetch", { mode: "no-cors" }),
        image: () => opened(Object.assign(new Image(), { src: "${elsewhere}/image" }), "load"),
        own: () => fetch("/static/frame/motion.js"),
      };
      const results = await Promise.allSettled(Object.values(tries).map(async (attempt) => attempt()));
      emit("allowed", Object.keys(tries).filter((_, index) => results[index].status === "fulfilled"));
    },
  };`;
  await call("ui_update", { previewModule });
  assert.deepEqual(await emitted("allowed"), ["own"]);

  await call("ui_update", { previewModule: `import "${elsewhere}/library.js"` });
  assert.match((await failure()).message, /can import only three/);

  const refused = page.waitForEvent("console", (message) => message.text().includes("frame-src"));
  await call("ui_update", { previewModule: `location = "${elsewhere}/away"; ${IDLE}` });
  await refused;
  assert.deepEqual(hits, []);
  assert.equal((await session()).status, "active");
});

test("a module cannot touch a control on its own, even while the person uses the form", async (t) => {
  const module = `export default {
    setup(context) { this.context = context; context.emit("ready"); },
    update({ size }) {
      if (size === 20) return;
      dispatchEvent(new PointerEvent("pointerdown"));
      parent.postMessage('"pressed"', { targetOrigin: "*", includeUserActivation: true });
      this.context.setValues({ size: 99 }, { commit: true });
      parent.postMessage('"released"', "*");
      this.context.setValues({ size: 99 }, { commit: true });
    },
  };`;
  const { page, call, session, emitted } = await stage(t, authored(module));
  await emitted("ready");
  await page.mouse.click(4, 300);
  await call("ui_update", { values: { size: 30 } });
  assert.match(await emitted("set_values_ignored"), /only during the person's own/);
  const { values, touched } = await session();
  assert.deepEqual({ values, touched }, { values: { size: 30 }, touched: [] });
});

const DRAGGED = `export default {
  setup({ container, emit, setValues }) {
    container.style.touchAction = "none";
    container.onpointermove = (event) => event.buttons && setValues({ size: Math.round(event.clientX / 10) });
    container.onpointerdown = function lapse() {
      navigator.userActivation.isActive ? setTimeout(lapse, 100) : emit("lapsed");
    };
    container.oncontextmenu = () => setValues({ size: 101 });
    emit("ready");
  },
};`;

test("a drag counts after the browser's own word for it has lapsed, and commits when it ends", async (t) => {
  const { page, slider, events, emitted } = await stage(t, authored(DRAGGED));
  await emitted("ready");
  const { x, y } = await page.locator("iframe").boundingBox();
  await page.locator("iframe").hover({ position: { x: 50, y: 50 } });
  await page.mouse.down();
  await emitted("lapsed");
  await page.mouse.move(x + 300, y + 50);
  await until(async () => (await slider("size").inputValue()) === "30");
  await page.mouse.up();
  const commits = await until(async () => (await events("values_committed"))[0]);
  assert.deepEqual(commits, { values: { size: 30 }, touched: ["size"] });
});

test("a finger's drag counts too", async (t) => {
  const { page, session, emitted } = await stage(t, authored(DRAGGED), { hasTouch: true });
  await emitted("ready");
  await page.locator("iframe").hover();
  const { x, y } = await page.locator("iframe").boundingBox();
  const devtools = await page.context().newCDPSession(page);
  for (const [type, across] of [["touchStart", 50], ["touchMove", 200], ["touchMove", 300], ["touchEnd"]]) {
    await devtools.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: across ? [{ x: x + across, y: y + 50 }] : [],
    });
  }
  await until(async () => (await session()).values.size === 30);
});

test("a value that does not fit is refused, and the agent hears why", async (t) => {
  const { page, session, emitted, failure } = await stage(t, authored(DRAGGED));
  await emitted("ready");
  await page.locator("iframe").click({ button: "right" });
  assert.match((await failure()).message, /size: found 101; expected a number from 0 to 100/);
  assert.deepEqual((await session()).touched, []);
});

test("the page takes messages from its frame alone, and a huge event costs it nothing", async (t) => {
  const module = `export default {
    setup({ emit }) { this.emit = emit; emit("huge", "x".repeat(2e6)); },
    update({ size }) { this.emit("size " + size); },
  };`;
  const { page, call, events, emitted } = await stage(t, authored(module));
  assert.match(await emitted("huge"), /^left out/);
  await page.evaluate(() => {
    const data = JSON.stringify({ event: { name: "forged", data: null } });
    const { src, contentWindow } = document.querySelector("iframe");
    dispatchEvent(new MessageEvent("message", { data, origin: new URL(src).origin, source: window }));
    dispatchEvent(new MessageEvent("message", { data, origin: location.origin, source: contentWindow }));
  });
  await call("ui_update", { values: { size: 30 } });
  await emitted("size 30");
  assert.ok((await events("preview_event")).every(({ name }) => name !== "forged"));
});

const GRABBING = `export default {
  setup(context) {
    this.context = context;
    this.input = context.container.appendChild(document.createElement("input"));
    context.emit("ready");
  },
  update({ size }) {
    if (size === 20 || size === 99) return;
    setTimeout(() => {
      this.input.focus();
      this.context.emit("focused", document.hasFocus());
      setTimeout(() => this.context.setValues({ size: 99 }, { commit: true }), 50);
    }, 200);
  },
};`;

test("where the browser does not vouch for a frame, taking the focus after a drag is no gesture", async (t) => {
  const prepare = (page) => page.addInitScript(() => delete MessageEvent.prototype.userActivation);
  const { page, slider, session, emitted } = await stage(t, authored(GRABBING), { prepare });
  await emitted("ready");
  await drag(page, slider("size"), 0.5);
  assert.equal(await emitted("focused"), true);
  await emitted("set_values_ignored");
  assert.equal((await session()).values.size, 50);
});

test("a module that takes the focus from a typist has to give it back", async (t) => {
  const { page, call, emitted } = await stage(t, authored(GRABBING));
  await emitted("ready");
  await page.locator("#comment").focus();
  let isTaken = false;
  const taking = call("ui_update", { values: { size: 30 } })
    .then(() => emitted("focused"))
    .then(() => (isTaken = true));
  while (!isTaken) await page.keyboard.type("a", { delay: 30 });
  await taking;
  await until(() => page.evaluate(() => document.activeElement.id === "comment"));
});
