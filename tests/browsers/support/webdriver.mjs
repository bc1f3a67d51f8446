// The few WebDriver commands that a person's actions need. A target is a CSS selector, or `[selector, its text]`.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { until } from "../../support/sandbox.mjs";

const PATIENCE_MS = 90_000;
export const KEYS = { control: "\uE009", enter: "\uE007" };

export async function command(method, url, body) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const headers = { "content-type": "application/json" };
  const response = await fetch(url, { method, headers, body: body && JSON.stringify(body), signal });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${method} ${url}: ${value.error}: ${value.message}`);
  return value;
}

/** Runs in the page. Gives the last match that is drawn and enabled, which is the innermost. */
function shown(selector, text = "") {
  const matches = [...document.querySelectorAll(selector)];
  return matches.findLast((each) => each.checkVisibility() && !each.disabled && each.textContent.includes(text));
}

export class Browser {
  constructor(session) {
    this.send = (method, path, body) => command(method, session + path, body);
  }

  open(url) {
    return this.send("POST", "/url", { url });
  }

  /** Closes the tab, as one can even when it has frozen, and goes on in `spare`. */
  async closeTab(spare) {
    await this.send("DELETE", "/window");
    await this.send("POST", "/window", { handle: spare });
  }

  async spareTab() {
    return (await this.send("POST", "/window/new", { type: "tab" })).handle;
  }

  run(work, ...args) {
    return this.send("POST", "/execute/sync", { script: `return (${work})(...arguments)`, args });
  }

  has(target) {
    return this.run(shown, ...[target].flat());
  }

  find(target) {
    return until(() => this.has(target), `${target}`);
  }

  /** Does `work` inside the frame that the selectors lead to, one within the other. */
  async within(frames, work) {
    try {
      for (const frame of frames) await this.send("POST", "/frame", { id: await this.find(frame) });
      return await work();
    } finally {
      await this.send("POST", "/frame", { id: null });
    }
  }

  /** Scrolls to the target, and gives its place in the viewport once that has stopped changing. */
  async box(target) {
    let last;
    return until(async () => {
      const element = await this.find(target);
      const box = await this.run((element) => {
        const { top, bottom, x, y, width, height } = element.getBoundingClientRect();
        const isOnTop = element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        if (top < 0 || bottom > innerHeight || !isOnTop) element.scrollIntoView({ block: "center" });
        return { x, y, width, height };
      }, element).catch(() => {});
      const isStill = JSON.stringify(box) === last;
      last = JSON.stringify(box);
      return isStill && box;
    }, `${target} to be still`);
  }

  /** Presses at the first `[x, y]` of the viewport, moves through the others, and lets go. */
  stroke(first, ...others) {
    const [down, up] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
    const actions = [moveTo(first), down, ...others.map(moveTo), up];
    return this.send("POST", "/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  }

  /** Drivers disagree on where a frame's viewport starts, so the press is always made from the page. */
  async click(target, frames = []) {
    const corner = frames.length > 0 ? await this.box(frames[0]) : { x: 0, y: 0 };
    const { x, y, width, height } = await this.within(frames, () => this.box(target));
    await this.stroke([corner.x + x + width / 2, corner.y + y + height / 2]);
  }

  /** Drags a control's slider from its thumb to the end of its track. */
  async dragToEnd(control) {
    const slider = `${control} input[type=range]`;
    const { x, y, width, height } = await this.box(slider);
    const from = await this.run(({ value, min, max }) => (value - min) / (max - min), await this.find(slider));
    const at = (fraction) => [x + 8 + fraction * (width - 16), y + height / 2];
    await this.stroke(at(from), at((from + 1) / 2), [x + width + 4, y + height / 2]);
  }

  type(text) {
    return this.#keys([...text].flatMap((value) => [key("keyDown", value), key("keyUp", value)]));
  }

  /** Holds the keys down together. */
  press(...values) {
    const ups = values.toReversed().map((value) => key("keyUp", value));
    return this.#keys([...values.map((value) => key("keyDown", value)), ...ups]);
  }

  #keys(actions) {
    return this.send("POST", "/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  /** Saves a picture, if `AGENTUI_SCREENSHOTS` names a folder for them. */
  async photograph(name) {
    const folder = process.env.AGENTUI_SCREENSHOTS;
    if (!folder) return;
    // WebKit gives the last frame that it painted.
    await sleep(500);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${name}.png`), await this.send("GET", "/screenshot"), "base64");
  }
}

const moveTo = ([x, y]) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y), duration: 30 });
const key = (type, value) => ({ type, value });
