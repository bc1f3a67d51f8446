import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { agent, hubStatus, post } from "../support/agent.mjs";
import { closeBrowser, openPage } from "../support/browser.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { tab } from "../support/tab.mjs";

after(closeBrowser);

const REQUIRED = { AGENT_UI_REQUIRE_TOKEN: "1" };
const tokenOf = (box) => readFileSync(join(box.data, "token"), "utf8").trim();
const image = { kind: "image", dataUri: "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>" };

test("when the token is required, nothing but static code is served without it", async (t) => {
  const box = await sandbox(t, REQUIRED);
  const claude = await agent(box);
  const asked = await claude.call("ui_ask", { question: "Secret?", content: image });
  const other = await claude.call("ui_ask", { question: "Other" });
  const token = tokenOf(box);
  assert.deepEqual([token.length, statSync(join(box.data, "token")).mode & 0o777], [26, 0o600]);
  assert.ok(!JSON.stringify([asked, await claude.call("ui_get_state")]).includes(token));

  await assert.rejects(tab(box), /401/);
  const person = await tab(box, { headers: { authorization: `Bearer ${token}` } });
  const [{ key, question }, { key: otherKey }] = [
    await person.watch(asked.sessionId),
    await person.watch(other.sessionId),
  ];
  const [frame, asset] = [
    `http://127.0.0.1:${box.port + 1}/s/${asked.sessionId}`,
    `${box.url}/asset/${asked.sessionId}/${question.definition.spec.content[0].asset}`,
  ];
  const statuses = (query) =>
    Promise.all(
      [asked.url, `${box.url}/api/library`, frame, asset].map(async (url) => (await fetch(url + query)).status),
    );
  for (const query of ["", "?token=", `?token=${key}`, `?token=${token.slice(1)}`, `?key=${otherKey}`]) {
    assert.deepEqual(await statuses(query), [401, 401, 401, 401], query);
  }
  assert.deepEqual(await statuses(`?key=${key}`), [401, 401, 200, 200]);
  assert.deepEqual(await statuses(`?token=${token}`), [200, 200, 200, 200]);
  assert.equal((await fetch(`${box.url}/static/agentui-shell.js`)).status, 200);
  assert.equal((await post(box, asked.sessionId, `answer?key=${key}`, { actionId: "submit" })).status, 401);
});

test("the page takes the token from its link and keeps it, until it is rotated", async (t) => {
  const box = await sandbox(t, REQUIRED);
  await (await agent(box)).call("ui_ask", { question: "Secret?" });
  const page = await openPage(box, box.url);
  const [locked, unlocked] = [page.getByText("This browser needs a link"), page.getByText("Secret?")];
  await locked.waitFor();
  await page.goto((await box.run(["open"])).stdout.trim());
  await unlocked.waitFor();
  assert.deepEqual([page.url(), await page.context().cookies()], [`${box.url}/`, []]);
  await page.reload();
  await unlocked.waitFor();

  assert.equal((await box.run(["token", "rotate"])).code, 0);
  await locked.waitFor();
  await page.goto((await box.run(["open"])).stdout.trim());
  await unlocked.waitFor();
});

test("a browser is started with a code that works once, and never with the token", async (t) => {
  const box = await sandbox(t, { ...REQUIRED, AGENT_UI_NO_OPEN: "" });
  const [browser, log] = ["browser", "opened"].map((name) => join(box.home, name));
  writeFileSync(browser, `#!/bin/sh\necho "$1" > "$HOME/opened"\n`, { mode: 0o755 });
  const { url } = await (await agent(box, { env: { BROWSER: browser } })).call("ui_ask", { question: "Q" });
  const opened = await until(() => existsSync(log) && readFileSync(log, "utf8").trim());
  assert.ok(!opened.includes(tokenOf(box)));
  assert.equal((await fetch(opened)).url, `${url}?token=${tokenOf(box)}`);
  assert.equal((await fetch(opened)).status, 401);
});

test("a client that requires the token shuts out the tabs that came in without it", async (t) => {
  const box = await sandbox(t);
  await (await agent(box)).call("ui_get_state");
  const { socket } = await tab(box);
  await (await agent(box, { env: REQUIRED })).call("ui_get_state");
  await until(() => socket.readyState === socket.CLOSED);
  await assert.rejects(tab(box), /401/);
});

test("a host that is not an address is refused by name, and widens nothing", async (t) => {
  const box = await sandbox(t);
  await (await agent(box)).call("ui_get_state");
  assert.match(
    await (await agent(box, { env: { AGENT_UI_HOST: "wifi" } })).refusal("ui_get_state"),
    /AGENT_UI_HOST is "wifi"; expected lan/,
  );
  assert.deepEqual((await hubStatus(box)).lanUrls, []);
});

for (const [when, variables] of [
  ["is required", REQUIRED],
  ["is needed only for conversations", {}],
]) {
  test(`an old link does not replace the good token, where the token ${when}`, async (t) => {
    const box = await sandbox(t, variables);
    const link = async () => (await box.run(["open"])).stdout.trim();
    const old = await link();
    const page = await openPage(box, old);
    await box.run(["token", "rotate"]);
    for (const address of [await link(), old]) {
      await page.goto(address);
      await page.getByText("Nothing is waiting for you").waitFor();
      assert.equal(await page.evaluate(() => JSON.parse(localStorage["agentui:token"])), tokenOf(box));
    }
  });
}
