// config.toml, and stand-ins on this machine for whatever a notification is sent to.
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";

export function configure(box, toml) {
  mkdirSync(box.data, { recursive: true, mode: 0o700 });
  writeFileSync(join(box.data, "config.toml"), toml);
}

/** A webhook. `respond` gets each response and the request's number, from 0. */
export async function webhook(box, respond = (response) => response.end("ok")) {
  const posts = [];
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    posts.push({ raw, body: JSON.parse(raw), headers: request.headers, path: request.url, at: Date.now() });
    respond(response, posts.length - 1);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  box.defer(() => (server.close(), server.closeAllConnections()));
  return { posts, url: `http://127.0.0.1:${server.address().port}/secret-topic` };
}

/** A program in `box.home`/bin that records its arguments and its input. */
export function recorder(box, name) {
  const [path, log] = [join(box.home, "bin", name), join(box.home, `${name}.log`)];
  mkdirSync(join(box.home, "bin"), { recursive: true });
  const call = `{ args: process.argv.slice(2), input: fs.readFileSync(0, "utf8") }`;
  const script = `const fs = require("fs"); fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(${call}) + "\\n");`;
  writeFileSync(path, `#!${process.execPath}\n${script}\n`, { mode: 0o755 });
  const calls = () => (existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1).map(JSON.parse) : []);
  return { path, calls };
}
