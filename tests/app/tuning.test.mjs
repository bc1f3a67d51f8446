// The person's own app on the stage, following the controls.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { accessibilityViolations, cable, closeBrowser, drag, scrollsSideways } from "../support/browser.mjs";
import { until } from "../support/sandbox.mjs";
import { about, CARDS, devServer, goTo, hasStyle, PADDING, pageOf, showApp, styleOf } from "./support.mjs";

after(closeBrowser);

test("a drag wins over the app's own rules, with nothing on the wire, and a held key or button lifts it", async (t) => {
  const rules = `<style>@layer base { main > .card.card { padding: 3px !important } } .card { transition: all 60s }</style>`;
  const script = `<script>window.heard = [agentui.values.padding];
    addEventListener("agentui:values", (event) => heard.push(event.detail.padding))</script>`;
  const dev = await devServer(t, { "/pricing": pageOf(CARDS, rules + script) });
  const line = cable();
  const { page, app, slider, call } = await showApp(t, about(`${dev.origin}/pricing`), { prepare: line.prepare });
  const card = app.locator(".card").first();
  await hasStyle(card, "padding-top", "24px");

  await line.cut();
  const requests = dev.seen.length;
  await drag(page, slider, 1, { release: false });
  await hasStyle(card, "padding-top", "48px");
  const heard = await card.evaluate(() => window.heard);
  assert.deepEqual(
    [heard[0], heard.at(-1), await card.evaluate(() => window.agentui.values)],
    [24, 48, { padding: 48 }],
  );
  assert.equal(dev.seen.length, requests);
  await page.mouse.up();
  line.mend();

  const holds = [
    [() => page.keyboard.down("b"), () => page.keyboard.up("b")],
    [
      () =>
        page
          .getByRole("button", { name: "Original" })
          .hover()
          .then(() => page.mouse.down()),
      () => page.mouse.up(),
    ],
    [
      () =>
        app
          .getByText("Basic")
          .click()
          .then(() => page.keyboard.down("b")),
      () => page.keyboard.up("b"),
    ],
  ];
  for (const [press, release] of holds) {
    await press();
    await hasStyle(card, "padding-top", "3px");
    await release();
    await hasStyle(card, "padding-top", "48px");
  }

  await card.evaluate(() => (window.isSamePage = true));
  const spec = { title: "Again?", controls: [PADDING], preview: about(`${dev.origin}/pricing`).preview };
  await call("ui_update", { spec: { ...spec, preview: { ...spec.preview, css: ".card { margin: {{padding}}px }" } } });
  await hasStyle(card, "margin-top", "48px");
  assert.equal(await card.evaluate(() => window.isSamePage), true, "new rules do not reload the app");
});

test("no text that the person types leaves its declaration", async (t) => {
  const dev = await devServer(t);
  const css = `h2 { font-family: {{font}}; order: 1 } h2::after { content: "{{font}}"; order: 2 } button { order: 3 }`;
  const fields = [{ id: "font", default: '"Noto Serif", serif' }];
  const { page, app } = await showApp(t, about(`${dev.origin}/pricing`, { css, fields }));
  const heading = app.locator("h2").first();
  await hasStyle(heading, "font-family", '"Noto Serif", serif');
  for (const text of ["x; display: none", "x } h2 { display: none", '"; display: none; a: "', "x /*", "url(", "x\\"]) {
    await page.getByRole("textbox", { name: "Font" }).fill(text);
    const after = (name) => heading.evaluate((node, name) => getComputedStyle(node, "::after")[name], name);
    await until(async () => (await after("content")) === JSON.stringify(text), text);
    const orders = [
      await styleOf(heading, "order"),
      await after("order"),
      await styleOf(app.locator("button").first(), "order"),
    ];
    assert.deepEqual([await styleOf(heading, "display"), ...orders], ["block", "1", "2", "3"], text);
  }
});

test("a colour starts from any CSS colour, and keeps its opacity only with alpha", async (t) => {
  const dev = await devServer(t);
  const fields = [
    { id: "ink", type: "color", default: "rebeccapurple" },
    { id: "wash", alpha: true, default: "hsl(120 100% 25% / 0.2)" },
  ];
  const css = ".card { color: {{ink}}; background: {{wash}} }";
  const { page, app, asker, asked } = await showApp(t, about(`${dev.origin}/pricing`, { css, fields }));
  const card = app.locator(".card").first();
  await hasStyle(card, "background-color", "rgba(0, 128, 0, 0.2)");
  await page.getByRole("slider", { name: "Wash opacity" }).fill("60");
  await page.getByLabel("Wash", { exact: true }).fill("#0000ff");
  await hasStyle(card, "background-color", "rgba(0, 0, 255, 0.6)");
  await page.getByRole("button", { name: "Submit" }).click();
  assert.deepEqual((await asker.ending(asked.sessionId)).output.values, { ink: "#663399", wash: "#0000ff99" });
});

test("the app has most of the window, its widths, its address and reload", async (t) => {
  const dev = await devServer(t, {
    "/pricing": pageOf(`${CARDS}<a href="/old">Sign in</a>`),
    "/old": (_, response) =>
      response.writeHead(302, { location: `${dev.origin}/account`, "set-cookie": "who=me; Domain=localhost" }).end(),
    "/account": (request, response) =>
      response.writeHead(200, { "content-type": "text/html" }).end(pageOf(`${CARDS}<p>${request.headers.cookie}</p>`)),
  });
  const { page, app } = await showApp(t, about(`${dev.origin}/pricing`));
  const { width, height } = await page.locator(".preview iframe").boundingBox();
  assert.ok(width * height > (1280 * 720) / 2, `${width} by ${height}`);
  assert.deepEqual(await accessibilityViolations(page), []);

  for (const [name, pixels] of Object.entries({ Phone: 390, Tablet: 820, Desktop: 1280, Fit: width })) {
    await page.getByRole("button", { name, exact: true }).click();
    await until(async () => (await app.locator("html").evaluate(() => innerWidth)) === pixels, name);
    const drawn = await page.locator(".preview iframe").boundingBox();
    assert.ok(drawn.width <= width + 1 && Math.abs(drawn.height - height) <= 1, `${name} fits the stage`);
  }

  const address = page.getByRole("textbox", { name: "Address" });
  const isAt = (path) => until(async () => (await address.inputValue()) === `localhost:${dev.port}${path}`, path);
  await app.getByRole("link", { name: "Sign in" }).click();
  await app.getByText("who=me").waitFor();
  await isAt("/account");
  await hasStyle(app.locator(".card").first(), "padding-top", "24px");
  await app.locator("html").evaluate(() => history.pushState(null, "", "/account?tab=2"));
  await isAt("/account?tab=2");
  await page.getByRole("button", { name: "Reload" }).click();
  await until(() => dev.seen.at(-1).url === "/account?tab=2");
  await address.fill("/pricing");
  await address.press("Enter");
  await app.getByRole("link", { name: "Sign in" }).waitFor();

  await page.setViewportSize({ width: 320, height: 640 });
  assert.equal(await scrollsSideways(page), false);
});

test("the app's framing and script policies let us in, and otherwise stay", async (t) => {
  const policies = {
    "/none": "default-src 'none'; frame-ancestors 'none'",
    "/strict": "script-src 'nonce-abc' 'strict-dynamic'; require-trusted-types-for 'script'; sandbox",
    "/inline": "script-src 'unsafe-inline'; style-src 'none'; upgrade-insecure-requests",
  };
  const body = `${CARDS}<script>document.body.id = "ran"</script>`;
  const guarded = (policy) => (_, response) =>
    response
      .writeHead(200, { "content-type": "text/html", "content-security-policy": policy, "x-frame-options": "DENY" })
      .end(pageOf(body));
  const routes = Object.fromEntries(Object.entries(policies).map(([path, policy]) => [path, guarded(policy)]));
  routes["/meta"] = pageOf(body, `<meta http-equiv="content-security-policy" content="default-src 'none'">`);
  const dev = await devServer(t, routes);
  const { page, app } = await showApp(t, about(`${dev.origin}/none`), { allow: /inline script/ });
  for (const path of Object.keys(routes)) {
    await goTo({ page, app }, path);
    await hasStyle(app.locator(".card").first(), "padding-top", "24px");
    assert.equal(await app.locator("body").getAttribute("id"), path === "/inline" ? "ran" : null, path);
  }
});

test("a form with no referrer posts, a fetched fragment is untouched, and a service worker's page is tuned", async (t) => {
  const worker = `oninstall = (event) => event.waitUntil(caches.open("all").then((cache) => cache.add("/cached")));
    onfetch = (event) => event.respondWith(caches.match(event.request).then((kept) => kept ?? fetch(event.request)));`;
  const dev = await devServer(t, {
    "/": pageOf(
      `<form method="post" action="/in"><button>Sign in</button></form>`,
      `<meta name="referrer" content="no-referrer">`,
    ),
    "/in": pageOf("Welcome"),
    "/row": "<li>Row</li>",
    "/cached": pageOf(CARDS),
    "/worker.js": (_, response) => response.writeHead(200, { "content-type": "text/javascript" }).end(worker),
  });
  const { page, app } = await showApp(t, about(dev.origin));
  await app.getByRole("button").click();
  const row = await app.getByText("Welcome").evaluate(async () => {
    await navigator.serviceWorker.register("/worker.js").then(() => navigator.serviceWorker.ready);
    return (await fetch("/row", { headers: { accept: "text/html" } })).text();
  });
  assert.equal(row, "<li>Row</li>");
  await goTo({ page, app }, "/cached");
  await hasStyle(app.locator(".card").first(), "padding-top", "24px");
  assert.equal(dev.seen.filter(({ url }) => url === "/cached").length, 1);
});

test("a redirect to another site becomes a link, and a page without our script is noticed", async (t) => {
  const other = await devServer(t);
  const dev = await devServer(t, {
    "/sso": (_, response) =>
      response.writeHead(302, { location: `${other.origin}/?a="<b>`, "set-cookie": "state=1" }).end(),
    "/": pageOf(`<a href="/text">Text</a>`),
    "/text": (_, response) => response.writeHead(200, { "content-type": "text/plain" }).end("Plain"),
  });
  const { page, app, pointButton } = await showApp(t, about(`${dev.origin}/sso`, { css: "" }));
  assert.equal(await app.getByRole("link").getAttribute("href"), `${other.origin}/?a="<b>`);
  await goTo({ page, app }, "/");
  assert.deepEqual([dev.seen.at(-1).headers.cookie, other.seen], ["state=1", []]);
  await app.getByRole("link").click();
  await pointButton.and(page.locator(":disabled")).waitFor();
  await page.getByRole("button", { name: "Reload" }).click();
  await app.getByRole("link", { name: "Text" }).waitFor();
});
