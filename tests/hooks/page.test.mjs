// What the page says of hooks' cards, and of what an agent is doing.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { button } from "../page/support.mjs";
import { agent } from "../support/agent.mjs";
import { accessibilityViolations, closeBrowser, openPage } from "../support/browser.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { SILENCE, bash, codexTranscript, followInbox, hook, openInbox } from "./support.mjs";

after(closeBrowser);

test("no permission takes a single key, and an answer is in doubt until the client confirms it", async (t) => {
  const box = await sandbox(t);
  const { page, openCard } = await openInbox(box);
  const permission_suggestions = [{ type: "setMode", mode: "acceptEdits", destination: "session" }];
  const running = hook(box, "claude-code", "PermissionRequest", bash("echo '<b>x</b>'", { permission_suggestions }));
  await openCard(/echo '<b>x<\/b>'/);
  for (const label of ["Allow once", "Allow all edits"]) {
    assert.equal(await button(page, label).getAttribute("aria-keyshortcuts"), null, label);
  }
  assert.deepEqual(await accessibilityViolations(page), []);
  await button(page, "Allow once").click();
  await running.exited;
  await page.getByText("the terminal may have answered first").waitFor();
  hook(box, "claude-code", "PostToolUse", bash("echo '<b>x</b>'"));
  await page.getByText("Claude Code did as you answered").waitFor();
});

test("a held prompt goes back to the terminal on request, and when the tab is hidden", async (t) => {
  const box = await sandbox(t);
  const { page, openCard, watch } = await openInbox(box);
  const hide = () => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
  for (const [command, letGo] of [
    ["first", () => button(page, "Answer in the terminal").click()],
    ["second", () => page.evaluate(hide)],
  ]) {
    await watch();
    const held = hook(box, "codex", "PermissionRequest", bash(command, codexTranscript(box)));
    await openCard(new RegExp(command));
    await button(page, "Allow once").waitFor();
    await letGo();
    assert.deepEqual(await held.exited, SILENCE);
    await page.getByText("Codex is waiting in its terminal").waitFor();
    assert.equal(await button(page, "Allow once").count(), 0);
  }
});

test("a browser without the token is told that something waits, and how to get in", async (t) => {
  const box = await sandbox(t);
  const inbox = await followInbox(box);
  hook(box, "claude-code", "PermissionRequest", bash("login hunter2"));
  await inbox.waiting();
  const page = await openPage(box, box.url);
  await page.getByRole("link", { name: "An agent is waiting for you" }).click();
  await page.getByRole("heading", { name: "This browser needs a link" }).waitFor();
  assert.doesNotMatch(await page.content(), /hunter2/);
});

test("the page follows what the agent is doing, and tells it from another on the same branch", async (t) => {
  const box = await sandbox(t);
  const [one, two] = await Promise.all(["one", "two"].map((id) => agent(box, { env: { CLAUDE_CODE_SESSION_ID: id } })));
  const { url } = await one.call("ui_ask", { question: "First?" });
  const page = await openPage(box, url);
  const says = (text) => page.getByText(text).waitFor();
  await says("Agent is working");
  const tags = page.locator(".byline .agent code");
  assert.equal(await tags.count(), 0);

  const waited = one.call("ui_wait");
  await says("Agent is waiting for this answer");
  const comment = async (text) => (await page.locator("#comment").fill(text), button(page, "Send").click());
  await comment("Hello");
  await waited;
  hook(box, "claude-code", "Stop");
  await says("your answer will wake it");
  await comment("Again");
  await says("Agent is being woken");
  await one.kill();
  await says("Agent gone");

  await two.call("ui_ask", { question: "Second?" });
  await page.goto(box.url);
  await tags.nth(1).waitFor();
  assert.equal(new Set(await tags.allTextContents()).size, 2);
});
