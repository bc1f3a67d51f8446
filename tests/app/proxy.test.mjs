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
import { about, ask, askAsPerson, devServer, PADDING, pageOf, proxyPort } from "./support.mjs";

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
  assert.equal((await askAsPerson(box, asked.sessionId, { origin: dev.origin, allow: true })).status, 200);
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

test("a page is asked for in a form that can be read, and comes out right however it is cut", async (t) => {
  const trickle = (bytes) => async (_, response) => {
    response.writeHead(200, { "content-type": "text/html" });
    for (const byte of bytes) await new Promise((done) => response.write(Buffer.of(byte), () => setTimeout(done, 1)));
    response.end();
  };
  const page = `\ufeff<!doctype html><html lang="a>b"><!-- <head> --><HEAD id='x'>@<title>é😀</title>`;
  const { dev, port } = await proxied(t, {
    "/utf-8": trickle(Buffer.from(page.replace("@", ""))),
    "/utf-16": trickle(Buffer.from(page.replace("@", ""), "utf16le")),
  });
  const accepted = { "accept-encoding": "gzip, br, zstd" };
  for (const path of Object.keys(dev.routes)) {
    const { text } = await ask(port, path, { headers: { ...HTML, ...accepted } });
    assert.equal(text.replace(/<script .*<\/script>/, "@"), page, path);
  }
  const fetched = await ask(port, "/utf-16", { headers: { "sec-fetch-dest": "empty", ...accepted } });
  assert.equal(fetched.bytes.toString("utf16le"), page.replace("@", ""));
  assert.deepEqual(
    dev.seen.map(({ headers }) => headers["accept-encoding"]),
    ["identity", "identity", "gzip"],
  );
});

test("`agentui apps` lists what is allowed, and withdrawing it cuts every line, for good", async (t) => {
  const { box, dev, port, claude, sessionId } = await proxied(t);
  const other = await devServer(t);
  const kept = await claude.call("ui_ask", about(other.origin));
  await askAsPerson(box, kept.sessionId, { origin: other.origin, allow: true });
  const listed = async () =>
    (await box.run(["apps"])).stdout
      .trim()
      .split("\n")
      .map((line) => line.split(/ +/));
  assert.deepEqual(
    await listed(),
    [dev.port, other.port].sort((a, b) => a - b).map((own) => [`${own}`, box.project]),
  );
  new WebSocketServer({ server: dev.server });
  const socket = new WebSocket(`ws://127.0.0.1:${port}/`);
  await once(socket, "open");

  const [{ code }] = await Promise.all([box.run(["apps", "--withdraw", `${dev.port}`]), once(socket, "close")]);
  assert.deepEqual([code, await listed()], [0, [[`${other.port}`, box.project]]]);
  assert.deepEqual([(await ask(port, "/pricing")).status, (await ask(proxyPort(kept), "/pricing")).status], [403, 200]);
  const twice = await box.run(["apps", "--withdraw", `${dev.port}`]);
  assert.deepEqual([twice.code, /no app is allowed at port/.test(twice.stderr)], [1, true]);
  await box.run(["stop"]);
  await claude.call("ui_get_state", { sessionId });
  assert.equal((await askAsPerson(box, sessionId, { origin: dev.origin })).text, '"needsConsent"');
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
  await askAsPerson(box, asked.sessionId, { origin: second.url, allow: true });
  const reply = await ask(proxyPort(asked), "/api/library");
  assert.deepEqual([reply.status, reply.text], [403, "AgentUI cannot be shown as an app."]);
});

test("nothing is asked of an app until the person allows it, once for each project and port", async (t) => {
  const [box, dev, other] = [await sandbox(t), await devServer(t), await devServer(t)];
  const claude = await agent(box);
  const standing = async ({ sessionId }, body) =>
    (await askAsPerson(box, sessionId, { origin: dev.origin, ...body })).text;
  const first = await claude.call("ui_ask", about(dev.origin));
  const port = proxyPort(first);
  let connections = 0;
  dev.server.on("connection", () => connections++);
  assert.equal(await standing(first), '"needsConsent"');
  assert.equal((await ask(port, "/pricing")).status, 403);
  const fromApp = await askAsPerson(
    box,
    first.sessionId,
    { origin: dev.origin, allow: true },
    { origin: `http://127.0.0.1:${port}` },
  );
  assert.equal(fromApp.status, 403);
  const fromAgent = await post(box, first.sessionId, "app", { origin: dev.origin, allow: true });
  assert.deepEqual([fromAgent.status, await standing(first)], [401, '"needsConsent"']);
  assert.match(first.next, /agentui open/);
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
  assert.doesNotMatch(again.next, /agentui open/);
  assert.match(await standing(again), /"isRunning":true/);

  const cwd = join(box.home, "another");
  mkdirSync(cwd);
  const elsewhere = await (await agent(box, { cwd })).call("ui_ask", about(dev.origin));
  assert.equal(await standing(elsewhere), '"needsConsent"');
  assert.equal((await ask(proxyPort(elsewhere), "/pricing")).status, 403);
});
