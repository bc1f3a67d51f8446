// The prompt box and the transcript when something else happens too: a reply, a reload, a dropped socket, Back.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openai, says } from "../prompt/support/server.mjs";
import { scripted, terminal, withAgent } from "../prompt/support/terminal.mjs";
import { closeBrowser } from "../support/browser.mjs";
import { until } from "../support/sandbox.mjs";
import { dripping, socket, unlock, visit } from "./support.mjs";

after(closeBrowser);

test("the token limit and an agent's tool stay in the transcript", async (t) => {
  const limited = await visit(await scripted(t, openai, [[openai.text("Cut"), openai.tokenLimit()]]));
  const agent = await visit(await withAgent(t));
  for (const [tab, note] of [
    [limited, "The reply stopped at the token limit"],
    [agent, "The agent's tool: Read notes.txt"],
  ]) {
    await tab.send("hello");
    await tab.idle();
    await tab.page.reload();
    await tab.page.locator(".turn").getByText(note).waitFor();
  }
});

test("a prompt that was saved just as the socket dropped leaves the box", async (t) => {
  const box = await scripted(t, openai, [says("Heard.")]);
  const tab = await visit(box);
  let isFirst = true;
  await tab.page.routeWebSocket(/conversations/, (page) => {
    page.connectToServer().onMessage((message) => {
      if (message !== '"sent"' || !isFirst) return page.send(message);
      isFirst = false;
      page.close();
    });
  });
  await tab.page.reload();
  await tab.shows("New conversation");
  await tab.send("only once");
  await tab.shows("Heard.");
  await tab.button("New conversation").click();
  await tab.page.getByRole("heading", { name: "New conversation" }).waitFor();
  assert.deepEqual([isFirst, await tab.prompt.inputValue(), box.requests.length], [false, "", 1]);
});

test("a prompt that is sent again with its receipt is one turn, even after a restart", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  for (let round = 0; round < 2; round++) {
    assert.equal(await (await socket(box, await unlock(box))).send({ receipt: "r1" }), "sent");
    await until(() => box.requests.length);
    await box.run(["stop"]);
  }
  assert.equal(JSON.parse((await box.run(["conversations", "list", "--json"])).stdout).turn_count, 1);
});

test("Enter during a reply says why it waits, and Back neither leaves the page nor stops the reply", async (t) => {
  const reply = dripping();
  const box = await scripted(t, openai, [says("Earlier."), reply.script]);
  await box.prompt("older");
  const tab = await visit(box);
  await tab.send("count");
  await reply.say("one ");
  await tab.shows("one");
  await tab.prompt.fill("next");
  await tab.prompt.press("Enter");
  assert.match(await tab.page.getByRole("alert").textContent(), /Wait for this reply/);

  await tab.page.getByRole("link", { name: /^older/ }).click();
  await tab.shows("Earlier.");
  await tab.page.goBack();
  await tab.shows("Replying");
  await tab.page.goBack();
  await tab.page.getByRole("heading", { name: "New conversation" }).waitFor();
  await tab.page.goForward();
  await reply.say("two");
  await tab.shows("one two");
  await tab.prompt.press("Enter");
  await tab.page.getByRole("alert").waitFor();
  reply.end();
  await tab.page.getByRole("alert").waitFor({ state: "hidden" });
  assert.deepEqual([await tab.prompt.inputValue(), box.requests.length], ["next", 2]);
});

test("Can ask me outlasts a reload, and a split can be undone", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  const first = await box.prompt("one");
  const tab = await visit(box, first.id);
  await tab.page.getByLabel("Can ask me").uncheck();
  await tab.page.reload();
  await tab.shows("ok");
  await tab.send("two");
  await tab.idle();
  assert.equal(box.requests[1].body.tools, undefined);

  await tab.button("Split here").click();
  await tab.shows("Split from “one”");
  await tab.button("Undo").click();
  await until(async () => (await tab.prompts()).join() === "one,two");
  assert.equal(await tab.id(), first.id);
  assert.equal(await tab.page.locator(".talks a").count(), 1);
});

test("a program's lines stay lines", async (t) => {
  const command = ["printf", "one\\ntwo  \\nthree\\n- four\\n  five\\n%.0s", "{prompt}"];
  const tab = await visit(await terminal(t, { main: { kind: "command", command } }));
  await tab.send("go");
  await tab.shows("five");
  assert.equal((await tab.page.locator(".turn .markdown").innerText()).trim(), "one\ntwo\nthree\n\nfour\nfive");
});
