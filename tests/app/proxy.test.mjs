// What passes through the proxy, and what it keeps out. The targets are this file's own servers.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import WebSocket, { WebSocketServer } from "ws";

import { agent, post } from "../support/agent.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { about, ask, devServer, PADDING, pageOf, proxyPort } from "./support.mjs";

const HTML = { accept: "text/html" };
const UPGRADE = {
  connection: "Upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "a".repeat(22) + "==",
};
const isClosed = (port) =>
  until(() =>
    ask(port, "/").then(
      () => false,
      ({ code }) => code === "ECONNREFUSED",
    ),
  );

/** A question about a server with these routes, which the person has allowed. */
async function proxied(t, routes) {
  const [box, dev] = [await sandbox(t), await devServer(t, routes)];
  const claude = await agent(box);
  const asked = await claude.call("ui_ask", about(dev.origin));
  assert.equal((await post(box, asked.sessionId, "app", { origin: dev.origin, allow: true })).status, 200);
  return { box, dev, claude, sessionId: asked.sessionId, port: proxyPort(asked) };
}

test("the app is asked as if directly, and only a page gains our script", async (t) => {
  const latin = Buffer.from("<!doctype html><html><head></head><body>caf\xe9</body></html>", "latin1");
  const { box, dev, port } = await proxied(t, {
    "/echo": (request, response) => request.pipe(response),
    "/latin": (_, response) => response.writeHead(200, { "content-type": "text/html", etag: '"1"' }).end(latin),
    "/zipped": (_, response) =>
      response.writeHead(200, { "content-type": "text/html", "content-encoding": "gzip" }).end(gzipSync(pageOf("Hi"))),
    "/links": (request, response) =>
      response.writeHead(200, { "content-type": "text/html" }).end(`<a href="http://${request.headers.host}/x">`),
  });
  const own = `http://127.0.0.1:${port}`;
  const body = Buffer.alloc(3_000_000, "<head>\xff", "latin1");
  const headers = { origin: own, referer: `${own}/from?a`, cookie: `a=1; agentui_app_${port}=x; b=2` };
  assert.ok((await ask(port, "/echo?q=%2F..", { method: "PUT", headers, body })).bytes.equals(body));
  const { method, url, headers: got } = dev.seen[0];
  assert.deepEqual(
    [method, url, got.host, got.origin, got.referer, got.cookie],
    ["PUT", "/echo?q=%2F..", `localhost:${dev.port}`, dev.origin, `${dev.origin}/from?a`, "a=1; b=2"],
  );

  assert.ok((await ask(port, "/latin")).bytes.equals(latin));
  const page = await ask(port, "/latin", { headers: HTML });
  const [before, after] = page.bytes.toString("latin1").split(/<script src="\/__agentui\/app.js"[^>]*><\/script>/);
  assert.deepEqual([before, before + after], ["<!doctype html><html><head>", latin.toString("latin1")]);
  const framing = `frame-ancestors ${box.url} http://127.0.0.1:${box.port + 1} 'self'`;
  assert.deepEqual([page.headers["content-security-policy"], page.headers.etag], [framing, undefined]);
  assert.match((await ask(port, "/zipped", { headers: HTML })).text, /<head><script src=.*Hi<\/body><\/html>$/);
  assert.ok((await ask(port, "/links", { headers: HTML })).text.endsWith(`<a href="${own}/x">`));
});

test("a page streams, a socket carries both ways, and both end with the question", async (t) => {
  const { dev, port, claude, sessionId } = await proxied(t, {
    "/slow": (_, response) => response.writeHead(200, { "content-type": "text/html" }).write(pageOf("first")),
  });
  new WebSocketServer({ server: dev.server }).on("connection", (socket, { headers }) =>
    socket.on("message", (message) => socket.send(`${message} from ${headers.origin} as ${socket.protocol}`)),
  );
  const reader = (await fetch(`http://127.0.0.1:${port}/slow`, { headers: HTML })).body.getReader();
  for (let text = ""; !text.includes("first");) text += Buffer.from((await reader.read()).value);
  const socket = new WebSocket(`ws://127.0.0.1:${port}/`, "vite-hmr", { origin: `http://127.0.0.1:${port}` });
  await once(socket, "open");
  socket.send("ping");
  assert.equal(`${(await once(socket, "message"))[0]}`, `ping from ${dev.origin} as vite-hmr`);

  const ended = Promise.all([once(socket, "close"), assert.rejects(reader.closed)]);
  await claude.call("ui_close", { sessionId });
  await ended;
  await isClosed(port);
});

test("it serves only its target, and follows no redirect", async (t) => {
  const other = await devServer(t);
  const { dev, port } = await proxied(t, {
    "/away": (_, response) => response.writeHead(307, { location: `${other.origin}/pricing` }).end(),
  });
  const away = await ask(port, "/away");
  assert.deepEqual([away.status, away.headers.location], [307, `${other.origin}/pricing`]);
  assert.equal((await ask(port, `${other.origin}/pricing`)).status, 403);
  await ask(port, `//localhost:${other.port}/pricing`);
  await ask(port, "/pricing", { headers: { host: `localhost:${other.port}` } });
  assert.deepEqual([dev.seen.length, other.seen.length], [3, 0]);
});

test("a foreign Host or Origin is refused before anything is rewritten", async (t) => {
  const { box, dev, port } = await proxied(t);
  const refused = [
    { headers: { host: `rebound.example:${port}` } },
    { headers: { host: `127.0.0.1.example:${port}`, ...UPGRADE } },
    { headers: { origin: "http://elsewhere.example" } },
    { headers: { origin: "null" }, method: "POST" },
    { headers: { origin: "null", "sec-fetch-site": "same-site" }, method: "POST" },
    { headers: { origin: `http://127.0.0.1:${box.port + 1}` }, method: "POST" },
    { headers: { origin: "http://elsewhere.example", ...UPGRADE } },
  ];
  for (const options of refused)
    assert.equal((await ask(port, "/pricing", options)).status, 403, JSON.stringify(options));
  assert.deepEqual(dev.seen, []);
  assert.equal((await ask(port, "/pricing")).status, 200);
});

test("the target must be loopback, and none of the hub's ports", async (t) => {
  const { box, dev, claude, sessionId, port } = await proxied(t);
  // These are refused as text, before anything is looked up or contacted.
  const foreign = ["app.invalid", "192.0.2.1", "localhost.invalid", "localhost@app.invalid", "app.invalid#.localhost"];
  for (const host of foreign) {
    assert.match(await claude.refusal("ui_ask", about(`http://${host}:${dev.port}/`)), /must be on this machine/, host);
  }
  for (const own of [box.port, box.port + 1, port]) {
    assert.match(await claude.refusal("ui_ask", about(`http://localhost:${own}/`)), /AgentUI's own/);
    const spec = { title: "?", controls: [PADDING], preview: { url: `127.0.0.1:${own}` } };
    assert.match(await claude.refusal("ui_update", { sessionId, spec }), /AgentUI's own/);
  }

  const second = await sandbox(t);
  await (await agent(second)).call("ui_ask", { question: "Private?" });
  const asked = await claude.call("ui_ask", about(second.url));
  await post(box, asked.sessionId, "app", { origin: second.url, allow: true });
  const reply = await ask(proxyPort(asked), "/api/library");
  assert.deepEqual([reply.status, reply.text], [403, "AgentUI cannot be shown as an app."]);
});

test("nothing is asked of an app until the person allows it, once for each project and port", async (t) => {
  const [box, dev, other] = [await sandbox(t), await devServer(t), await devServer(t)];
  const claude = await agent(box);
  const standing = async ({ sessionId }, body) =>
    (await post(box, sessionId, "app", { origin: dev.origin, ...body })).text;
  const first = await claude.call("ui_ask", about(dev.origin));
  const port = proxyPort(first);
  let connections = 0;
  dev.server.on("connection", () => connections++);
  assert.equal(await standing(first), '"needsConsent"');
  assert.equal((await ask(port, "/pricing")).status, 403);
  const fromApp = await post(
    box,
    first.sessionId,
    "app",
    { origin: dev.origin, allow: true },
    { origin: `http://127.0.0.1:${port}` },
  );
  assert.equal(fromApp.status, 403);
  assert.deepEqual([connections, dev.seen], [0, []]);

  // The press was for what the page showed, and the agent has named another server since.
  const swap = (url) =>
    claude.call("ui_update", {
      sessionId: first.sessionId,
      spec: { title: "?", controls: [PADDING], preview: { url } },
    });
  await swap(other.origin);
  assert.match(await standing(first, { allow: true }), /changed this question/);
  assert.equal(await standing(first, { origin: other.origin }), '"needsConsent"');
  await isClosed(port);
  await swap(dev.origin);
  await standing(first, { allow: true });
  assert.equal((await ask(port, "/pricing")).status, 200);

  await post(box, first.sessionId, "answer");
  await isClosed(port);
  await box.run(["stop"]);
  const again = await claude.call("ui_ask", about(`${dev.origin}/pricing`));
  assert.equal(proxyPort(again), port);
  assert.match(await standing(again), /"isRunning":true/);

  const cwd = join(box.home, "another");
  mkdirSync(cwd);
  const elsewhere = await (await agent(box, { cwd })).call("ui_ask", about(dev.origin));
  assert.equal(await standing(elsewhere), '"needsConsent"');
  assert.equal((await ask(proxyPort(elsewhere), "/pricing")).status, 403);
});
