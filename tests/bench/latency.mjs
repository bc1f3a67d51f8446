// From an ask to an open tab, and from a click to the woken agent, beside the least that could do each.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { fsyncSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { WebSocketServer } from "ws";

import { sandbox } from "../support/sandbox.mjs";
import { launch, YES_OR_NO } from "./client.mjs";
import { servePage, startChromium } from "./probes.mjs";
import { bench, inTurns, now, percentile, report, result } from "./support.mjs";

const ROUNDS = 500;
const FRAME_MS = 1000 / 60;

/** Ends the animations, as a person's pause would, and then waits for any part of a frame, so as not to fall in step. */
async function rest(page) {
  await page.evaluate(() => document.getAnimations().forEach((animation) => animation.finish()));
  await sleep(FRAME_MS * (1 + Math.random()));
}

/** The milliseconds from `cause` until `selector` is in the document, and until it is painted. */
async function timeAppearance(page, selector, cause) {
  const origin = await page.evaluate((wanted) => {
    window.appeared = window.appearance(wanted);
    return performance.timeOrigin;
  }, selector);
  await rest(page);
  const appeared = page.evaluate(() => window.appeared);
  // Lets that request be delivered before the clock starts.
  await sleep(5);
  const start = now();
  await cause();
  const { inserted, painted } = await appeared;
  return { inserted: origin + inserted - start, painted: origin + painted - start };
}

/** The milliseconds from a click on `selector` until `effect` resolves. */
async function timeClick(page, selector, effect) {
  const ended = effect.then(now);
  await rest(page);
  await page.evaluate((wanted) => {
    // From a timer, so that the driver is silent while the clock runs.
    setTimeout(() => {
      const button = document.querySelector(wanted);
      window.clickedAt = performance.timeOrigin + performance.now();
      button.click();
    }, 5);
  }, selector);
  return (await ended) - (await page.evaluate(() => window.clickedAt));
}

/** A round asks, and answers by turns in the inbox and on the question's own page. */
async function agentuiRound(box, page) {
  const server = await launch(box);
  await server.call("ui_get_state", {});
  await page.goto(box.url);
  await page.getByText("Nothing is waiting").waitFor();
  const follow = (link, awaited) =>
    page.evaluate(
      ([from, to]) => {
        const arrived = window.appearance(to);
        document.querySelector(from).click();
        return arrived;
      },
      [link, awaited],
    );
  return async (round) => {
    let sessionId;
    const ask = async () => ({ sessionId } = await server.call("ui_ask", YES_OR_NO));
    const shown = await timeAppearance(page, ".row fieldset button", ask);
    const isInInbox = round % 2 === 0;
    const button = isInInbox ? ".row fieldset button" : ".actions button";
    if (!isInInbox) await follow(`a[href="/s/${sessionId}"]`, button);
    const woken = server.call("ui_wait", { sessionId });
    const click = await timeClick(page, button, woken);
    assert.equal((await woken).status, "finalized");
    if (isInInbox) await page.waitForFunction((wanted) => !document.querySelector(wanted), button);
    else await follow("a.brand", ".inbox");
    return { ...shown, [isInInbox ? "inboxClick" : "pageClick"]: click };
  };
}

const BARE_PAGE = `<!doctype html><main><h1>Bare</h1></main><script>
  const socket = new WebSocket("ws://" + location.host);
  socket.onmessage = ({ data }) => {
    if (data === "ping") return socket.send("pong");
    const button = document.querySelector("main").appendChild(document.createElement("button"));
    button.textContent = data;
    button.onclick = () => (socket.send("click"), button.remove());
  };
</script>`;

/** The same steps with only a WebSocket, a button and a file. */
async function bareRound(box, page) {
  const { server, url } = await servePage(box, BARE_PAGE);
  const connected = once(new WebSocketServer({ server }), "connection");
  await page.goto(url);
  const [socket] = await connected;
  const heard = new EventEmitter();
  socket.on("message", (text) => heard.emit(`${text}`));
  const log = openSync(join(box.home, "answers"), "a");
  return async () => {
    const shown = await timeAppearance(page, "button", () => socket.send("Yes"));
    const stored = once(heard, "click").then(() => (writeSync(log, "Yes\n"), fsyncSync(log)));
    const click = await timeClick(page, "button", stored);
    await sleep(5);
    const start = now();
    socket.send("ping");
    await once(heard, "pong");
    return { ...shown, click, roundTrip: now() - start };
  };
}

await bench("Latency", async (scope) => {
  const box = await sandbox(scope);
  const newPage = await startChromium(scope);
  const subjects = { agentui: await agentuiRound(box, await newPage()), bare: await bareRound(box, await newPage()) };
  const samples = await inTurns(ROUNDS, subjects, (play, round) => play(round), { bare: ROUNDS / 2 });
  const of = (name, key) => samples[name].flatMap((sample) => sample[key] ?? []);
  const p99 = (name, key) => percentile(of(name, key), 0.99);
  const high = 0.99;

  report("A bare WebSocket", { "round trip to Chromium": of("bare", "roundTrip") }, { high });
  const asks = {
    "agentui, in the document": of("agentui", "inserted"),
    "agentui, painted": of("agentui", "painted"),
    "a bare page, in the document": of("bare", "inserted"),
    "a bare page, painted": of("bare", "painted"),
  };
  report("From ui_ask to an open tab", asks, { high });
  result("p99, painted", p99("agentui", "painted"), { unit: "ms" });
  result("p99 ÷ the bare page's", p99("agentui", "painted") / p99("bare", "painted"));
  result("p99 ÷ the round trip's", p99("agentui", "painted") / p99("bare", "roundTrip"));

  const clicks = {
    "agentui, on the question's page": of("agentui", "pageClick"),
    "agentui, in the inbox": of("agentui", "inboxClick"),
    "a bare page, to a synced file": of("bare", "click"),
  };
  report("From a click to the woken agent, with the answer on disk", clicks, { high });
  result("p99 on the question's page", p99("agentui", "pageClick"), { unit: "ms", atMost: 10 });
  result("p99 in the inbox", p99("agentui", "inboxClick"), { unit: "ms", atMost: 10 });
  result("p99 on the question's page ÷ the bare page's", p99("agentui", "pageClick") / p99("bare", "click"));
  result("p99 on the question's page ÷ the round trip's", p99("agentui", "pageClick") / p99("bare", "roundTrip"));
});
