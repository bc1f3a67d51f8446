// The public address, behind a real nginx.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:net";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import WebSocket from "ws";

import { about, devServer } from "../app/support.mjs";
import { socket } from "../conversations/support.mjs";
import { token } from "../hooks/support.mjs";
import { button } from "../page/support.mjs";
import { authored } from "../preview/stage.mjs";
import { openai, says } from "../prompt/support/server.mjs";
import { scripted } from "../prompt/support/terminal.mjs";
import { agent, hubStatus } from "../support/agent.mjs";
import { accessibilityViolations, closeBrowser, openPage, scrollsSideways } from "../support/browser.mjs";
import { freePortPair, sandbox, until } from "../support/sandbox.mjs";
import { tab } from "../support/tab.mjs";
import { nginx, onUsualPorts } from "./nginx.mjs";
import { configure, webhook } from "./support.mjs";

after(closeBrowser);

const PHONE = { viewport: { width: 375, height: 700 }, ignoreHTTPSErrors: true };
const ECHO = `export default {
  setup({ container }) { this.line = container.appendChild(document.createElement("p")); },
  update({ size }) { this.line.textContent = "size is " + size; },
};`;
const publicAt = (url, port) => `[public]\nurl = "${url}"\nport = ${port}\n`;

function statusOf(port, path, { method = "GET", headers } = {}) {
  return new Promise((done) => {
    const sent = request({ host: "127.0.0.1", port, path, method, headers, agent: false });
    sent.on("response", (response) => done(response.resume().statusCode));
    sent.on("error", (error) => done(error.code)).end();
  });
}

async function answerWithPreview(page, claude, sessionId) {
  const frame = page.frameLocator(".preview iframe");
  await frame.getByText("size is 20").waitFor();
  await page.getByRole("slider").fill("40");
  await frame.getByText("size is 40").waitFor();
  await button(page, "Done").click();
  assert.equal((await claude.ending(sessionId)).output.values.size, 40);
}

test("behind a bare proxy_pass, a phone follows a notification, is let in by the link, and answers", async (t) => {
  const box = await sandbox(t);
  const [inner, { url: topic, posts }] = [await freePortPair(), await webhook(box)];
  const url = `https://localhost:${await nginx(box, inner)}`;
  configure(box, `${publicAt(url, inner)}[notify]\nurl = "${topic}"\nafter_seconds = 0`);
  const claude = await agent(box);
  const { sessionId } = await claude.call("ui_create", authored(ECHO));
  const { link } = (await until(() => posts[0])).body;
  assert.equal(link, `${url}/s/${sessionId}`);

  const page = await openPage(box, link, PHONE);
  await page.getByRole("heading", { name: "This browser needs a link" }).waitFor();
  assert.deepEqual([await accessibilityViolations(page), await scrollsSideways(page)], [[], false]);
  const { publicLink } = await hubStatus(box);
  assert.equal(publicLink, `${url}/?token=${token(box)}`);
  assert.ok((await box.run(["status"])).stdout.includes(`From anywhere: ${publicLink}`));
  for (const [pasted, problem] of [
    [link, "This link has no token"],
    [publicLink.slice(0, -1), "The hub did not take this link"],
  ]) {
    await page.getByLabel("Link").fill(pasted);
    await button(page, "Open").click();
    await page.getByRole("alert").getByText(problem).waitFor();
  }
  assert.deepEqual([await accessibilityViolations(page), await scrollsSideways(page)], [[], false]);
  await page.getByLabel("Link").fill(` ${publicLink} `);
  await button(page, "Open").click();
  await answerWithPreview(page, claude, sessionId);

  await page.goto(`${url}/history`);
  await page.getByText("Size: 40 px").waitFor();
  const devtools = await page.context().newCDPSession(page);
  const { errors, data } = await devtools.send("Page.getAppManifest");
  assert.deepEqual([errors, JSON.parse(data).display, JSON.parse(data).start_url], [[], "standalone", "/"]);
  const { primaryIcon } = await devtools.send("Page.getManifestIcons");
  assert.ok(primaryIcon);
});

test("the home screen's icon is an opaque PNG that looks like the SVG", async (t) => {
  const box = await sandbox(t);
  await box.run(["open"]);
  const page = await openPage(box, box.url);
  const { type, isOpaque, unlike } = await page.evaluate(async () => {
    const SIDE = 512;
    const addressOf = (rel) => document.querySelector(`link[rel=${rel}]`).href;
    async function pixels(rel) {
      const image = Object.assign(new Image(), { src: addressOf(rel) });
      await image.decode();
      const canvas = new OffscreenCanvas(SIDE, SIDE).getContext("2d");
      canvas.drawImage(image, 0, 0, SIDE, SIDE);
      return canvas.getImageData(0, 0, SIDE, SIDE).data;
    }
    const [png, svg] = [await pixels("apple-touch-icon"), await pixels("icon")];
    const alphaOf = (place) => place | 3;
    return {
      type: (await fetch(addressOf("apple-touch-icon"))).headers.get("content-type"),
      isOpaque: png.every((_, place) => png[alphaOf(place)] === 255),
      unlike: png.filter((value, place) => svg[alphaOf(place)] === 255 && Math.abs(value - svg[place]) > 64).length,
    };
  });
  assert.deepEqual({ type, isOpaque, unlike }, { type: "image/png", isOpaque: true, unlike: 0 });
});

test("with a public address, hints give it in place of SSH, unless a running app needs that", async (t) => {
  const box = await sandbox(t);
  configure(box, publicAt("https://box.test", await freePortPair()));
  const claude = await agent(box);
  const { sessionId, next, forward } = await claude.call("ui_ask", { question: "Go?" });
  assert.ok(next.includes(`https://box.test/s/${sessionId} from another device`), next);
  assert.equal(forward, undefined);
  const { stderr } = await box.run(["open"]);
  assert.match(stderr, /From another device, open https:\/\/box\.test\n/);
  assert.doesNotMatch(stderr, /ssh/);

  const app = await devServer(t);
  assert.match((await claude.call("ui_ask", about(`${app.origin}/pricing`))).forward, /^ssh /);
  assert.match((await box.run(["open"])).stderr, /A running app is not shown there.*ssh /);
});

test("a mistake in config.toml shuts the public ports and the notifications, until it is put right", async (t) => {
  const box = await sandbox(t);
  const [port, { url, posts }] = [await freePortPair(), await webhook(box)];
  const good = `${publicAt("https://box.test", port)}[notify]\nurl = "${url}"\nafter_seconds = 0`;
  const claude = await agent(box);
  await box.run(["open"]);
  for (const mistake of ['url = "https://box.test"', "[notify"]) {
    configure(box, good);
    await hubStatus(box);
    const phone = new WebSocket(`ws://127.0.0.1:${port}/ws?token=${token(box)}`);
    await once(phone, "message");
    configure(box, mistake);
    const [{ configProblem, publicUrl }] = await Promise.all([hubStatus(box), once(phone, "close")]);
    assert.match(configProblem, /\[public\] is closed/);
    assert.ok(!publicUrl);
    assert.deepEqual([await statusOf(port, "/"), await statusOf(port + 1, "/")], ["ECONNREFUSED", "ECONNREFUSED"]);
  }
  await claude.call("ui_ask", { question: "Meanwhile" });
  await sleep(3_000);
  assert.deepEqual(posts, []);
  configure(box, good);
  await hubStatus(box);
  assert.match((await until(() => posts[0])).body.text, /Meanwhile/);
});

test("on port 443, behind a proxy that passes Host and upgrades on, previews work too, but not an app's", async (t) => {
  const box = await sandbox(t);
  const headers = { Host: "$http_host", Upgrade: "$http_upgrade", Connection: "$http_connection" };
  const directives = Object.entries(headers).map(([name, value]) => `proxy_set_header ${name} ${value};`);
  const inner = await freePortPair();
  const proxy = await onUsualPorts(
    box,
    "box.test",
    await nginx(box, inner, `proxy_http_version 1.1; ${directives.join(" ")}`),
  );
  configure(box, publicAt("https://box.test", inner) + "[apps]\nother_devices = true");
  const claude = await agent(box);
  const { sessionId } = await claude.call("ui_create", authored(ECHO));
  const page = await openPage(box, `https://box.test/s/${sessionId}?token=${token(box)}`, { ...PHONE, proxy });
  await answerWithPreview(page, claude, sessionId);

  const app = await devServer(t);
  await page.goto(`https://box.test/s/${(await claude.call("ui_ask", about(`${app.origin}/pricing`))).sessionId}`);
  await page.getByText("is shown only on the agent's machine").waitFor();
  assert.deepEqual(app.seen, []);
  assert.match(await claude.refusal("ui_ask", about(`http://localhost:${inner}/`)), /AgentUI's own/);
});

test("every peer on the public ports needs the token, whatever its headers say", async (t) => {
  const box = await sandbox(t);
  const inner = await freePortPair();
  configure(box, publicAt("https://box.test", inner));
  const { sessionId } = await (await agent(box)).call("ui_ask", { question: "Go?" });
  const asLocal = { host: `127.0.0.1:${box.port}`, "x-forwarded-for": "127.0.0.1", forwarded: "for=127.0.0.1" };
  for (const headers of [{}, asLocal, { host: "box.test" }]) {
    for (const [port, path, method] of [
      [inner, "/api/access"],
      [inner, "/ws"],
      [inner, "/api/history", "POST"],
      [inner, "/api/history/askers"],
      [inner, `/api/session/${sessionId}/answer`, "POST"],
      [inner + 1, `/s/${sessionId}`],
    ]) {
      assert.equal(await statusOf(port, path, { method, headers }), 401, path);
    }
  }
  const dismissFrom = (origin) =>
    statusOf(inner, `/api/session/${sessionId}/dismiss?token=${token(box)}`, { method: "POST", headers: { origin } });
  for (const origin of ["https://box.test:444", "http://box.test", `http://127.0.0.1:${inner}`]) {
    assert.equal(await dismissFrom(origin), 403, origin);
  }
  assert.equal(await dismissFrom("https://box.test"), 200);
  assert.equal(await statusOf(box.port, "/api/access"), 204);
  assert.equal(await statusOf(box.port, "/api/access", { headers: { host: "box.test" } }), 403);
});

test("prompts through the tunnel are off until the config turns them on", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  const port = await freePortPair();
  const toml = `${readFileSync(box.config)}\n${publicAt("https://box.test", port)}`;
  configure(box, toml);
  await box.run(["open"]);
  const { send } = await socket({ ...box, port }, token(box));
  assert.match(await send(), /allow_remote_prompts/);
  configure(box, `allow_remote_prompts = true\n${toml}`);
  assert.equal(await send(), "sent");
});

test("the listeners follow config.toml, and status says when they cannot", async (t) => {
  const box = await sandbox(t);
  await box.run(["open"]);
  const port = await freePortPair();
  const squatter = createServer();
  await once(squatter.listen(port + 1, "127.0.0.1"), "listening");
  t.after(() => squatter.close());
  configure(box, publicAt("https://box.test", port));
  assert.match(
    (await box.run(["status"])).stdout,
    /not in effect: cannot listen on ports \d+ and \d+, from public\.port/,
  );
  await once(squatter.close(), "close");
  assert.equal((await hubStatus(box)).publicUrl, "https://box.test");
  configure(box, publicAt("https://other.test:8443/", port));
  assert.equal((await hubStatus(box)).publicUrl, "https://other.test:8443");

  const phone = new WebSocket(`ws://127.0.0.1:${port}/ws?token=${token(box)}`);
  await once(phone, "message");
  configure(box, "");
  await Promise.all([once(phone, "close"), hubStatus(box)]);
  assert.equal(await statusOf(port, "/"), "ECONNREFUSED");
});

test("a tunnel that is said to lead to the hub's own ports makes everyone there need the token", async (t) => {
  const box = await sandbox(t);
  await box.run(["open"]);
  const { socket: early } = await tab(box);
  configure(box, publicAt("https://box.test", box.port));
  const [status] = await Promise.all([hubStatus(box), once(early, "close")]);
  assert.match(status.configProblem, /public\.port must not meet the hub's own ports/);
  assert.equal(await statusOf(box.port, "/api/access"), 401);
  configure(box, "[public");
  await hubStatus(box);
  assert.equal(await statusOf(box.port, "/api/access"), 401);
  configure(box, "");
  await hubStatus(box);
  assert.equal(await statusOf(box.port, "/api/access"), 204);
});
