// A conversation in the page changes its backend only when the person chooses another.
import assert from "node:assert/strict";
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { refuse, says, serve } from "../prompt/support/server.mjs";
import { terminal } from "../prompt/support/terminal.mjs";
import { closeBrowser } from "../support/browser.mjs";
import { binary, sandbox, until } from "../support/sandbox.mjs";
import { socket, unlock, visit } from "./support.mjs";

after(closeBrowser);

const backend = ({ url }) => ({ kind: "openai", base_url: url, model: "m" });

test("a backend that failed stays chosen, also after a reload", async (t) => {
  const [a, b] = [
    await serve(t, says("From a.")),
    await serve(t, refuse(401, "no"), refuse(401, "no"), says("From b.")),
  ];
  const box = await terminal(t, { a: backend(a), b: backend(b) });
  const tab = await visit(box, (await box.prompt("one")).id);
  await tab.shows("From a.");
  await tab.page.getByLabel("Backend").selectOption("b");
  await tab.send("two");
  await tab.send("three");
  await tab.idle();
  await tab.page.reload();
  await tab.shows("three");
  await tab.send("four");
  await tab.shows("From b.");
  assert.deepEqual([a.requests.length, b.requests.length], [1, 3]);
});

test("a conversation whose backend the page lacks is sent nowhere until one is chosen", async (t) => {
  const [local, cloud] = [await serve(t, says("Kept here.")), await serve(t, says("From the cloud."))];
  const box = await terminal(t, { cloud: backend(cloud) });
  const { stdout } = await box.run(["-p", "private"], { env: { AGENT_UI_BASE_URL: local.url, AGENT_UI_MODEL: "m" } });
  const tab = await visit(box, /=(\w+)/.exec(stdout)[1]);
  await tab.shows(`This conversation was with ${local.url}`);
  await tab.send("more");
  assert.match(await tab.page.getByRole("alert").textContent(), /Choose a backend/);
  assert.equal(cloud.requests.length, 0);
  await tab.page.getByLabel("Backend").selectOption("cloud");
  await tab.button("Send").click();
  await tab.shows("From the cloud.");
});

test("an edit of the configuration does not move what was picked", async (t) => {
  const unused = backend({ url: "http://127.0.0.1:1" });
  const box = await terminal(t, { a: unused, b: unused });
  const tab = await visit(box);
  const list = tab.page.getByLabel("Backend");
  await list.selectOption("b");
  box.configure({ c: unused, a: unused, b: unused });
  await until(async () => (await list.locator("option").count()) === 3);
  assert.equal(await list.inputValue(), "b");
  box.configure({ c: unused, a: unused });
  await until(async () => (await list.inputValue()) === "");
});

test("a command backend still starts after an upgrade has replaced the hub's file", async (t) => {
  const box = await sandbox(t);
  const bin = join(box.home, "agentui");
  copyFileSync(binary, bin);
  const token = await unlock(box, { bin });
  writeFileSync(
    join(box.data, "config.toml"),
    '[backends.main]\nkind = "command"\ncommand = ["echo", "pong", "{prompt}"]\n',
  );
  rmSync(bin);
  copyFileSync(binary, bin);
  const { connection, send } = await socket(box, token);
  let heard = "";
  connection.on("message", (text) => (heard += text));
  assert.equal(await send({}), "sent");
  await until(() => /pong|cannot start/.test(heard));
  assert.doesNotMatch(heard, /cannot start/);
});
