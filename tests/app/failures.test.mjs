// Whatever goes wrong with an app, the person and the agent both hear of it.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { brotliCompressSync } from "node:zlib";

import { agent, killHub } from "../support/agent.mjs";
import { closeBrowser } from "../support/browser.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { about, CARDS, CSS, devServer, goTo, hasStyle, PADDING, pageOf, showApp } from "./support.mjs";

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

test("a page in UTF-16 is tuned, and both sides are told of one that is compressed against our wish", async (t) => {
  const serve = (headers, bytes) => (_, response) =>
    response.writeHead(200, { "content-type": "text/html", ...headers }).end(bytes);
  const html = pageOf(`${CARDS}<p>Größe 😀</p>`);
  const dev = await devServer(t, {
    "/marked": serve({}, Buffer.from(`\ufeff${html}`, "utf16le")),
    "/declared": serve({ "content-type": 'text/html; charset="UTF-16BE"' }, Buffer.from(html, "utf16le").swap16()),
    "/brotli": serve({ "content-encoding": "br" }, brotliCompressSync(html)),
  });
  const { page, app, events } = await showApp(t, about(`${dev.origin}/marked`));
  for (const path of ["/marked", "/declared"]) {
    await goTo({ page, app }, path);
    await hasStyle(app.locator(".card").first(), "padding-top", "24px");
    assert.equal(await app.locator("p").textContent(), "Größe 😀");
  }
  await page.getByRole("textbox", { name: "Address" }).fill("/brotli");
  await page.keyboard.press("Enter");
  await page.getByText(/cannot be tuned.*Brotli/).waitFor();
  await app.getByText("Größe").waitFor();
  assert.match((await until(async () => (await events("preview_error"))[0])).message, /cannot be tuned.*Brotli/);
});

test("a selector that misses under another query is news, and not the agent's mistake", async (t) => {
  const dev = await devServer(t, {
    "/": ({ url }, response) =>
      response.writeHead(200, { "content-type": "text/html" }).end(pageOf(url.endsWith("pricing") ? CARDS : "About")),
  });
  const { page, app, events } = await showApp(t, about(`${dev.origin}/?page=pricing`));
  await goTo({ page, app }, "/?page=about");
  const { name, data } = await until(async () => (await events("preview_event"))[0]);
  assert.deepEqual([name, data.path, await events("preview_error")], ["selectors_unmatched", "/", []]);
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
