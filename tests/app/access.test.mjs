// Who may see an app in a browser: only our page, and beyond this user only with the proxy's own pass.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { agent } from "../support/agent.mjs";
import { closeBrowser, openPage } from "../support/browser.mjs";
import { canMakeNamespaces, HUB, network } from "../support/network.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { about, ask, CARDS, devServer, hasStyle, pageOf, proxyPort, showApp, tokenOf } from "./support.mjs";

after(closeBrowser);

const cardIn = (page) => page.frameLocator(".preview iframe").frameLocator("iframe").locator(".card").first();

test("a browser without the token is told how to get in, and the person can take their leave back", async (t) => {
  const dev = await devServer(t);
  const { box, asked, page } = await showApp(t, about(`${dev.origin}/pricing`), { consents: false, hasToken: false });
  const [show, stop] = ["Show this app", "Stop showing this app"].map((name) => page.getByRole("button", { name }));
  await page.locator(".preview-cover").getByText("agentui open").waitFor();
  assert.deepEqual([await show.count(), await stop.count()], [0, 0]);
  await openPage(box, (await box.run(["open"])).stdout.trim(), { beside: page });
  await page.bringToFront();

  for (const withdraw of [() => stop.click(), () => box.run(["apps", "--withdraw", `${dev.port}`])]) {
    await show.click();
    await hasStyle(cardIn(page), "padding-top", "24px");
    await withdraw();
    await show.waitFor();
    assert.equal(await page.locator(".preview iframe").count(), 0);
    assert.equal((await ask(proxyPort(asked), "/pricing")).status, 403);
  }
});

test("the app's service worker never sees the pass", async (t) => {
  const worker = `const seen = [];
    onfetch = (event) => {
      const { url, referrer, headers } = event.request;
      seen.push({ url, referrer, headers: [...headers] });
      const tell = (cookies) => Response.json({ seen, cookies });
      if (url.endsWith("/seen")) event.respondWith(cookieStore.getAll().then(tell));
    };`;
  const dev = await devServer(t);
  dev.routes["/worker.js"] = (_, response) =>
    response.writeHead(200, { "content-type": "text/javascript" }).end(worker);
  const box = await sandbox(t, { AGENT_UI_REQUIRE_TOKEN: "1" });
  const { page } = await showApp(t, about(`${dev.origin}/pricing`), { box });
  await cardIn(page).evaluate(async () => {
    await navigator.serviceWorker.register("/worker.js");
    await navigator.serviceWorker.ready;
  });
  await page.reload();
  const known = await cardIn(page).evaluate(async () => (await fetch("/seen")).text());
  const pass = new URL(await page.locator(".preview iframe").getAttribute("src")).searchParams.get("pass");
  assert.ok(known.includes("/pricing") && !known.includes(pass), known);
});

test("no other page may frame the app", async (t) => {
  const dev = await devServer(t);
  const { box, asked } = await showApp(t, about(`${dev.origin}/pricing`));
  const framing = `<main><h1>Other</h1></main><iframe src="http://127.0.0.1:${proxyPort(asked)}/pricing"></iframe>`;
  const other = await devServer(t, { "/": pageOf(framing) });
  let refusal;
  const prepare = (page) =>
    void (refusal = page.waitForEvent("console", (message) => /frame-ancestors/.test(message.text())));
  const page = await openPage(box, `http://127.0.0.1:${other.port}/`, { allow: /frame-ancestors/, prepare });
  await refusal;
  assert.equal(await page.frameLocator("iframe").locator(".card").count(), 0);
});

test("where the token is required, the proxy takes its own pass and nothing else", async (t) => {
  const [box, dev] = [await sandbox(t, { AGENT_UI_REQUIRE_TOKEN: "1" }), await devServer(t)];
  const asked = await (await agent(box)).call("ui_ask", about(`${dev.origin}/pricing?plan=a%26b#top`));
  const [port, token] = [proxyPort(asked), tokenOf(box)];
  const page = await openPage(box, `${asked.url}?token=${token}`);
  await page.getByRole("button", { name: "Show this app" }).click();
  await hasStyle(cardIn(page), "padding-top", "24px");
  const known = await cardIn(page).evaluate(() => [location.href, document.referrer, document.cookie]);
  assert.deepEqual(known, [`http://127.0.0.1:${port}/pricing?plan=a%26b#top`, "", ""]);

  const holder = new URL(await page.locator(".preview iframe").getAttribute("src"));
  const [key, pass] = ["key", "pass"].map((name) => holder.searchParams.get(name));
  for (const secret of [token, key, pass]) assert.ok(!JSON.stringify(dev.seen).includes(secret));
  const status = async (path, headers) => (await ask(port, path, { headers })).status;
  const withCookie = (secret) => status("/pricing", { cookie: `agentui_app_${port}=${secret}` });
  for (const secret of [token, key, ""]) {
    assert.equal(await withCookie(secret), 401);
    assert.equal(await status(`/pricing?token=${secret}&key=${secret}`, { authorization: `Bearer ${secret}` }), 401);
    const held = await ask(box.port + 1, `${holder.pathname}?key=${key}&pass=${secret}`);
    assert.ok(!JSON.stringify([held.headers, held.text]).includes(pass), "only the pass earns the cookie");
  }
  assert.equal(await withCookie(pass), 200);
  assert.equal((await ask(box.port, `/api/access?token=${pass}`)).status, 401);
  const { text } = await ask(box.port + 1, `${holder.pathname}?key=${key}&at=//elsewhere.example`);
  assert.ok(!text.includes(pass), "a key does not earn it");
  assert.equal(new URL(text.match(/src="(.*?)"/)[1]).port, `${port}`);

  await box.run(["token", "rotate"]);
  assert.notEqual(await withCookie(pass).catch(() => "closed"), 200);
});

test(
  "another device is shown the app only if config.toml says so",
  { skip: !canMakeNamespaces && "needs root and iproute2" },
  async (t) => {
    const box = await sandbox(t);
    const { bin, chromium, onDesk, statusFromPhone } = network(t, box);
    const serve = `require("http").createServer((_, r) => r.setHeader("content-type", "text/html").end(process.argv[1]))
      .listen(5173, "127.0.0.1", () => console.log("ready"))`;
    const { output } = box.start(["-e", serve, pageOf(CARDS)], { bin: onDesk(process.execPath) });
    await until(() => output.stdout);
    const asked = await (
      await agent(box, { bin, env: { AGENT_UI_HOST: "lan" } })
    ).call("ui_ask", about("localhost:5173"));
    const port = proxyPort(asked);

    await closeBrowser();
    process.env.CHROMIUM = chromium;
    box.defer(closeBrowser);
    const page = await openPage(box, `http://${HUB}:${box.port}/s/${asked.sessionId}?token=${tokenOf(box)}`, {
      allow: /Origin-Agent-Cluster/,
    });
    await page.getByText("is shown only on the agent's machine").waitFor();
    assert.equal(statusFromPhone(port, "/"), "ECONNREFUSED");

    writeFileSync(join(box.data, "config.toml"), "[apps]\nother_devices = true\n");
    await page.getByRole("button", { name: "Show this app" }).click();
    await hasStyle(cardIn(page), "padding-top", "24px");
    assert.equal(statusFromPhone(port, `/?token=${tokenOf(box)}`, { host: `127.0.0.1:${port}` }), "401");
  },
);
