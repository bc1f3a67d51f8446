// Chromium, shared by the tests of one file. A page fails its test on a console error or an outside request.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import axe from "axe-core";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const OFFLINE_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"];
/** What a browser logs by itself when the hub is away or refuses something. */
const NETWORK_NOISE = /WebSocket connection to|Failed to load resource/;

export function findChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const mac = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
  return [process.env.CHROMIUM, ...onPath, mac, chromium.executablePath()].find((path) => path && existsSync(path));
}

let launched;

/** Pass this to `after` in each file that opens pages. */
export async function closeBrowser() {
  await (await launched)?.close();
  launched = undefined;
}

/** Opens `url` in a profile of its own, or as another tab of `beside`. `allow` matches the errors that are expected. */
export async function openPage(box, url, { beside, allow, prepare, ...options } = {}) {
  launched ??= chromium.launch({ executablePath: findChromium(), args: OFFLINE_FLAGS });
  const context =
    beside?.context() ?? (await (await launched).newContext({ viewport: { width: 1280, height: 720 }, ...options }));
  context.setDefaultTimeout(20_000);
  const page = await context.newPage();
  const faults = [];
  const note = (text) => NETWORK_NOISE.test(text) || allow?.test(text) || faults.push(text);
  page.on("console", (message) => message.type() === "error" && note(message.text()));
  page.on("pageerror", (error) => note(error.stack ?? error.message));
  page.on("request", (request) => {
    const { protocol, hostname } = new URL(request.url());
    if (protocol.startsWith("http") && hostname !== new URL(url).hostname) note(`outside request: ${request.url()}`);
  });
  box.defer(async () => {
    await (beside ? page : context).close();
    assert.deepEqual(faults, []);
  });
  await prepare?.(page);
  await page.goto(url);
  await page.locator("main h1").waitFor();
  return page;
}

/**
 * Lets a test cut the page's WebSockets, or leave them open and carrying nothing. Mending lets new ones through.
 * Pass `prepare` to `openPage`.
 */
export function cable() {
  const state = { isCut: false, isSilent: false, lines: [], sent: [] };
  const prepare = (page) =>
    page.routeWebSocket(/\/ws/, (socket) => {
      if (state.isCut) return socket.close();
      const line = { socket, server: socket.connectToServer(), isSilent: state.isSilent };
      socket.onMessage((message) => line.isSilent || (state.sent.push(JSON.parse(message)), line.server.send(message)));
      line.server.onMessage((message) => line.isSilent || socket.send(message));
      state.lines.push(line);
    });
  function cut() {
    state.isCut = true;
    return Promise.all(state.lines.splice(0).flatMap(({ socket, server }) => [socket.close(), server.close()]));
  }
  const silence = () => [state, ...state.lines].forEach((each) => (each.isSilent = true));
  return { prepare, cut, silence, mend: () => (state.isCut = state.isSilent = false), sent: state.sent };
}

/** A finger, for a page opened with `hasTouch`. It goes from a point by `[across, down]` pixels, and lifts. */
export async function swipe(page, [x, y], [across, down], steps = 8) {
  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x, y });
  for (let step = 1; step <= steps; step++) {
    await touch("touchMove", { x: x + (across * step) / steps, y: y + (down * step) / steps });
  }
  await touch("touchEnd");
  await devtools.detach();
}

/** Drags a slider from its thumb to a fraction of its track, and leaves the button down if `release` is false. */
export async function drag(page, slider, to, { steps = 10, release = true } = {}) {
  const { x, y, width, height } = await slider.boundingBox();
  const from = await slider.evaluate((input) => (input.value - input.min) / (input.max - input.min));
  const at = (fraction) => [x + 8 + fraction * (width - 16), y + height / 2];
  await page.mouse.move(...at(from));
  await page.mouse.down();
  await page.mouse.move(...at(to), { steps });
  if (release) await page.mouse.up();
}

export async function accessibilityViolations(page) {
  await page.evaluate(axe.source);
  await page.evaluate(() => Promise.allSettled(document.getAnimations().map((animation) => animation.finished)));
  const { violations } = await page.evaluate(() => window.axe.run({ iframes: false }));
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`));
}

export const scrollsSideways = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth);
