// A small dev server for the page in this folder. It knows nothing of AgentUI, and reloads when a file is saved.
import { once } from "node:events";
import { readFileSync, watch } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";

const FILES = new Map([
  ["/pricing", ["index.html", "text/html"]],
  ["/style.css", ["style.css", "text/css"]],
]);

/** Starts it, without keeping the process alive. @returns {Promise<string>} The page's address. */
export async function servePricing() {
  const server = createServer((request, response) => {
    if (request.url === "/changes") {
      const watcher = watch(import.meta.dirname, { persistent: false }, () => response.write("data: saved\n\n"));
      response.on("close", () => watcher.close());
      return response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    }
    const [name, type] = FILES.get(request.url ?? "") ?? [];
    if (!name) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": type }).end(readFileSync(join(import.meta.dirname, name)));
  });
  server.unref().on("connection", (socket) => socket.unref());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://localhost:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/pricing`;
}

/** The arguments of `ui_ask` for the page at `url`. @param {string} url */
export const question = (url) => ({
  question: "How should the pricing cards look?",
  fields: [
    { id: "padding", type: "slider", min: 8, max: 48, default: 20, unit: "px" },
    { id: "radius", type: "slider", min: 0, max: 32, default: 8, unit: "px" },
    { id: "accent", type: "color", default: "oklch(0.56 0.11 175)" },
  ],
  preview: { url, css: ":root { --accent: {{accent}} } .card { padding: {{padding}}px; border-radius: {{radius}}px }" },
});
