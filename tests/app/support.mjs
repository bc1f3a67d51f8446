// A dev server of the test's own, and a question about it that is open in Chromium.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";

import { agent, post } from "../support/agent.mjs";
import { openPage } from "../support/browser.mjs";
import { sandbox, until } from "../support/sandbox.mjs";

export const PADDING = { id: "padding", type: "slider", min: 8, max: 48, default: 24, unit: "px" };
export const CSS = ".card { padding: {{padding}}px }";
export const CARDS = `<main><section class="card"><h2>Basic</h2><button>Buy</button></section>
  <section class="card"><h2>Pro</h2><button>Buy</button></section></main>`;

export const pageOf = (body, head = "") =>
  `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Shop</title>${head}</head><body>${body}</body></html>`;

/** `routes` has a page's HTML or a handler for each path. `seen` fills with the requests, and `stop` cuts every line. */
export async function devServer(t, routes = { "/pricing": pageOf(CARDS) }, host = "127.0.0.1") {
  const [seen, sockets] = [[], new Set()];
  const server = createServer((incoming, response) => {
    seen.push({ method: incoming.method, url: incoming.url, headers: incoming.headers });
    const route = routes[incoming.url.split("?")[0]];
    if (typeof route === "function") return route(incoming, response);
    response.writeHead(route ? 200 : 404, { "content-type": "text/html" }).end(route);
  });
  server.on("connection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  const start = (port) => once(server.listen(port, host), "listening");
  const stop = () => new Promise((done) => (server.close(done), sockets.forEach((socket) => socket.destroy())));
  await start(0);
  t.after(stop);
  const { port } = server.address();
  return { server, routes, seen, port, origin: `http://localhost:${port}`, stop, restart: () => start(port) };
}

/** The arguments of `ui_ask`. */
export const about = (url, { css = CSS, ...more } = {}) => ({
  question: "How should the card look?",
  fields: [PADDING],
  preview: { url, css },
  ...more,
});

/** The proxy's port, from the line that a result gives for SSH when no tab is open. */
export const proxyPort = ({ forward }) => Number([...forward.matchAll(/-L (\d+):/g)][2][1]);

export const tokenOf = (box) => readFileSync(join(box.data, "token"), "utf8").trim();

/** Asks about a question's app as a page with the token does. `{ origin, allow: true }` is a press on "Show this app". */
export const askAsPerson = (box, sessionId, body, headers) =>
  post(box, sessionId, "app", body, { authorization: `Bearer ${tokenOf(box)}`, ...headers });

/** One request with exactly these headers. Gives the status, the headers and the body. */
export function ask(port, path, { body, ...options } = {}) {
  return new Promise((done, fail) => {
    const sent = request({ host: "127.0.0.1", port, path, agent: false, ...options }, async (response) => {
      const bytes = Buffer.concat(await response.toArray());
      done({ status: response.statusCode, headers: response.headers, bytes, text: bytes.toString() });
    });
    sent.on("upgrade", (_, socket) => (socket.destroy(), done({ status: 101 })));
    sent.on("error", fail).end(body);
  });
}

/** Asks with `args`, and opens the question. With `consents: false` it leaves "Show this app" unpressed. */
export async function showApp(t, args, { box, cwd, consents = true, hasToken = true, ...options } = {}) {
  box ??= await sandbox(t);
  const asker = await agent(box, { cwd });
  const asked = await asker.call("ui_ask", args);
  const page = await openPage(box, hasToken ? `${asked.url}?token=${tokenOf(box)}` : asked.url, options);
  const call = (tool, more) => asker.call(tool, { sessionId: asked.sessionId, ...more });
  const outer = page.frameLocator(".preview iframe");
  const app = args.preview.url ? outer.frameLocator("iframe") : outer;
  const pointButton = page.getByRole("button", { name: "Point", exact: true });
  if (consents && args.preview.url) await page.getByRole("button", { name: "Show this app" }).click();
  if (consents) await pointButton.and(page.locator(":enabled")).waitFor();

  async function events(type) {
    const { events } = await call("ui_get_state", { sinceSeq: 0 });
    return events.filter((event) => event.type === type).map((event) => event.payload);
  }

  /** Picks an element with the mouse, and gives its note's card. */
  async function point(element, options) {
    const count = await page.locator(".element").count();
    await pointButton.click();
    await until(async () => (await element.hover(options), app.locator("agentui-overlay .aim").count()));
    await element.click(options);
    await page.locator(".element").nth(count).waitFor();
    return page.locator(".note-card:has(.element)").nth(count);
  }

  return { box, asker, asked, page, app, call, events, point, pointButton, slider: page.getByRole("slider").first() };
}

/** Goes to a path by the address field, and waits for that page. */
export async function goTo({ page, app }, path) {
  await page.getByRole("textbox", { name: "Address" }).fill(path);
  await page.keyboard.press("Enter");
  const current = () =>
    app.locator("body").evaluate(() => window.agentui && location.href.slice(location.origin.length));
  await until(async () => (await current().catch(() => {})) === path, path);
}

export const styleOf = (element, property) =>
  element.evaluate((node, name) => getComputedStyle(node).getPropertyValue(name), property);

/** Waits until the element has this computed style. A page that is reloading has none. */
export const hasStyle = (element, property, value) =>
  until(async () => (await styleOf(element, property).catch(() => {})) === value, `${property}: ${value}`);
