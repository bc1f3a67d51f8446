// Four real dev servers, one at a time. `run` installs them.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { stripVTControlCharacters } from "node:util";

import { journey } from "../app/journey.mjs";
import { about, showApp } from "../app/support.mjs";
import { closeBrowser } from "../support/browser.mjs";
import { root, until } from "../support/sandbox.mjs";
import { APPS } from "./sources.mjs";

after(closeBrowser);

const installed = join(root, "target/apps");
const wanted = process.env.AGENTUI_APPS?.split(" ").filter(Boolean) ?? [];

/** Writes the app beside the installed packages, and starts its server. */
async function start(t, { files, command: [program, ...args] }) {
  const folder = mkdtempSync(join(installed, "app-"));
  for (const [name, text] of Object.entries({ "package.json": '{ "type": "module" }', ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const env = { PATH: process.env.PATH, HOME: folder, NEXT_TELEMETRY_DISABLED: "1" };
  const server = spawn(join(installed, "node_modules/.bin", program), args, { cwd: folder, env, detached: true });
  const exited = once(server, "exit");
  t.after(async () => {
    if (server.exitCode === null) process.kill(-server.pid, "SIGKILL");
    await exited;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  let output = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (output += text));
  const find = () => stripVTControlCharacters(output).match(/Local:\s+(http:\/\/localhost:\d+)\D/)?.[1];
  const url = `${await until(find).catch(() => assert.fail(output))}/`;
  // The first request compiles the app, which on a small machine takes longer than the page waits.
  await (await fetch(url)).text();
  return { folder, url };
}

for (const [name, app] of Object.entries(APPS)) {
  test(
    `${name}: drag, hot reload, point, adjust, answer`,
    { skip: wanted.length > 0 && !wanted.includes(name) },
    async (t) => {
      const { folder, url } = await start(t, app);
      const lineOf = (file, tag) => app.files[file].split("\n").findIndex((line) => line.includes(tag)) + 1;
      const file = join(folder, app.card);
      const edit = () => writeFileSync(file, readFileSync(file, "utf8").replace("Bought", "Sold"));
      const { component, source } = await journey(t, url, { edit, keepsState: true });
      assert.equal(component, "Card");
      assert.ok(source.endsWith(app.tellsLine ? `${app.card}:${lineOf(app.card, "<button")}` : app.card), source);

      if (!app.onServer) return;
      const { app: frame, point } = await showApp(t, about(url));
      await frame.locator("[data-ready]").first().waitFor();
      const told = await (await point(frame.locator("h1"))).textContent();
      assert.match(told, new RegExp(`Page.*${app.onServer}:${lineOf(app.onServer, "<h1")}`));
    },
  );
}
