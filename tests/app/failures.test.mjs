// Whatever goes wrong with an app, the person and the agent both hear of it.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { agent, killHub } from "../support/agent.mjs";
import { closeBrowser } from "../support/browser.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { about, CARDS, CSS, devServer, hasStyle, PADDING, pageOf, showApp } from "./support.mjs";

after(closeBrowser);

test("a server that is not running is refused when asked, and in an update", async (t) => {
  const [box, dev] = [await sandbox(t), await devServer(t)];
  const claude = await agent(box);
  const { sessionId } = await claude.call("ui_ask", about(dev.origin));
  const spec = { title: "?", controls: [PADDING], preview: { url: dev.origin } };
  assert.match(await claude.refusal("ui_create", { spec, previewModule: "export default {}" }), /not both/);
  assert.match(await claude.refusal("ui_update", { sessionId, previewModule: "export default {}" }), /not both/);
  await dev.stop();
  assert.match(await claude.refusal("ui_ask", about(dev.origin)), /preview\.url: nothing is listening at http:/);
  assert.match(await claude.refusal("ui_update", { sessionId, spec }), /nothing is listening/);
});

test("a server that stops shows a notice and recovers where it was, and so does a hub", async (t) => {
  const dev = await devServer(t, { "/pricing": pageOf(`${CARDS}<a href="/more">More</a>`), "/more": pageOf(CARDS) });
  const { box, page, app, call, slider } = await showApp(t, about(`${dev.origin}/pricing`));
  await app.getByRole("link").click();
  await app.getByRole("link").waitFor({ state: "detached" });
  await hasStyle(app.locator(".card").first(), "padding-top", "24px");
  await dev.stop();
  await page.getByText(`localhost:${dev.port} has stopped`).waitFor();
  const { events } = await call("ui_wait", { timeoutMs: 20_000 });
  assert.match(events.at(-1).payload.message, /Nothing is listening at/);
  await slider.fill("40");
  dev.routes["/more"] = pageOf(`${CARDS}<p>Back</p>`);
  await dev.restart();
  await app.getByText("Back").waitFor();
  await hasStyle(app.locator(".card").first(), "padding-top", "40px");

  await killHub(box);
  await call("ui_get_state");
  const fetched = () => app.locator("main").evaluate(async () => (await fetch("/more")).status);
  await until(async () => (await fetched().catch(() => {})) === 200);
});

test("rules that do nothing, and uncaught errors, reach the agent", async (t) => {
  const late = `<script>setTimeout(() => document.body.append(document.createElement("aside")), 300)</script>`;
  const broken = `<button id="broken" onclick="Promise.reject(new Error('no stock')); missing()">Break</button>`;
  const dev = await devServer(t, {
    "/pricing": pageOf(`${CARDS}${late}${broken}<a href="/bare">Bare</a>`),
    "/bare": pageOf(""),
  });
  const css = `${CSS} .crad { color: red } button:hover::after, aside { margin: {{padding}} } aside { color: red }`;
  const options = { allow: /no stock|missing is not defined/ };
  const { page, app, events } = await showApp(t, about(`${dev.origin}/pricing`, { css }), options);
  await page.getByText("Nothing on this page matches .crad", { exact: true }).waitFor();
  await app.locator("#broken").click();
  const errors = await until(async () => (await events("preview_error")).length === 4 && events("preview_error"));
  const expected = [
    /ignores "margin: 24"/,
    /matches \.crad\. /,
    /threw: ReferenceError: missing/,
    /threw: Error: no stock/,
  ];
  expected.forEach((pattern, place) => assert.match(errors[place].message, pattern));
  assert.match(errors[2].stack, /\/pricing:\d+/);

  await app.getByRole("link").click();
  const { name, data } = await until(async () => (await events("preview_event"))[0]);
  assert.deepEqual([name, data.path, data.selectors.length], ["selectors_unmatched", "/bare", 4]);
});
