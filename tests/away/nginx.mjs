// A real nginx in front of a sandbox's hub, with a certificate made on the spot.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";

import { freePortPair, until } from "../support/sandbox.mjs";

const isListening = (port) =>
  new Promise((done) => {
    const socket = connect(port, "127.0.0.1", () => (socket.destroy(), done(true))).on("error", () => done(false));
  });

/** Serves HTTPS on a pair of ports, which it gives, and passes them to `inner` and the next. */
export async function nginx(box, inner, directives = "") {
  const [folder, outer] = [join(box.home, "nginx"), await freePortPair()];
  mkdirSync(folder);
  const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -keyout key.pem -out cert.pem";
  execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "ignore" });
  const server = (offset) =>
    `server { listen 127.0.0.1:${outer + offset} ssl; location / { proxy_pass http://127.0.0.1:${inner + offset}; ${directives} } }`;
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  // As root it would look for the group "nobody", which not every system has.
  const user = process.getuid() === 0 ? `user root ${execFileSync("id", ["-gn"])};` : "";
  const settings = `${user} daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${scratch.join(" ")} ssl_certificate cert.pem; ssl_certificate_key key.pem;
    ${server(0)} ${server(1)} }`;
  writeFileSync(join(folder, "nginx.conf"), settings);
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "error.log"], { env, stdio: "inherit" });
  await once(child, "spawn");
  const closed = once(child, "close");
  box.defer(() => (child.kill("SIGKILL"), closed));
  await until(() => isListening(outer + 1));
  return outer;
}

/** A browser's proxy that leads ports 443 and 444 of `host` to `outer` and the next, since only root can listen there. */
export async function onUsualPorts(box, host, outer) {
  const sockets = [];
  const server = createServer((_, response) => response.writeHead(403).end()).on("connect", (request, client) => {
    const offset = [`${host}:443`, `${host}:444`].indexOf(request.url);
    if (offset < 0) return client.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
    const upstream = connect(outer + offset, "127.0.0.1", () => {
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      client.pipe(upstream).pipe(client);
    });
    sockets.push(
      client.on("error", () => {}),
      upstream.on("error", () => {}),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  box.defer(() => (server.close(), sockets.forEach((socket) => socket.destroy())));
  return { server: `http://127.0.0.1:${server.address().port}` };
}
