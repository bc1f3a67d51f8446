import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { agent, killHub, post } from "../support/agent.mjs";
import { cable, closeBrowser, drag, openPage } from "../support/browser.mjs";
import { binary, until } from "../support/sandbox.mjs";
import { asked, button, commentBox, control, slider } from "./support.mjs";

after(closeBrowser);

const form = { question: "Q", fields: [slider("level"), { id: "notes", multiline: true }], options: ["Yes", "No"] };
const levelIs = (page, value) =>
  until(async () => (await control(page, "level").getByRole("spinbutton").inputValue()) === value, `level ${value}`);

test("typed text survives a timeout, a click elsewhere, a reload and a restart", async (t) => {
  const { box, page, claude, sessionId } = await asked(t, "ui_ask", form);
  await commentBox(page).fill("half a comment");
  await page.getByLabel("Notes").fill("half a note");
  const upsets = [
    () => page.reload(),
    () => claude.call("ui_wait", { sessionId, timeoutMs: 1 }),
    () =>
      page
        .getByRole("link", { name: "Inbox" })
        .click()
        .then(() => page.getByRole("link", { name: "Q", exact: true }).click()),
    () => killHub(box),
  ];
  for (const upset of upsets) {
    await upset();
    assert.deepEqual(
      [await commentBox(page).inputValue(), await page.getByLabel("Notes").inputValue()],
      ["half a comment", "half a note"],
    );
  }
  await button(page, "Yes").click();
  const { output } = await claude.ending(sessionId);
  assert.deepEqual([output.values.notes, output.comments.map(({ text }) => text)], ["half a note", ["half a comment"]]);
  await until(() => page.evaluate(() => localStorage.length === 0));
});

test("a tab reloads when a newer hub has another page, and keeps its draft", async (t) => {
  let isUpgraded = false;
  // Both hubs are one build, so the newer one's greeting is given another version on its way.
  const prepare = (page) =>
    page.routeWebSocket(/\/ws/, (socket) => {
      const upgraded = (text) => (isUpgraded ? text.replace('"bundle":"', '"bundle":"newer-') : text);
      socket.connectToServer().onMessage((text) => socket.send(upgraded(text)));
    });
  const { box, page, claude, sessionId } = await asked(t, "ui_ask", form, { prepare });
  await commentBox(page).fill("half a comment");
  const bin = join(box.home, "agentui");
  copyFileSync(binary, bin);
  isUpgraded = true;
  await Promise.all([page.waitForEvent("load"), (await agent(box, { bin })).call("ui_get_state")]);
  assert.equal(await commentBox(page).inputValue(), "half a comment");
  await button(page, "Yes").click();
  assert.equal((await claude.ending(sessionId)).output.comments[0].text, "half a comment");
});

test("an answer given while offline is not shown as sent, and arrives even from another page", async (t) => {
  const line = cable();
  const { box, page, claude, sessionId } = await asked(t, "ui_ask", form, { prepare: line.prepare });
  await line.cut();
  await page.getByText("Reconnecting…").waitFor();
  await page.getByRole("slider").press("End");
  await button(page, "No").click();
  await page.getByText("Not sent yet").waitFor();
  assert.equal((await claude.call("ui_get_state", { sessionId })).session.status, "active");
  await page.goto(box.url);
  line.mend();
  const { output } = await claude.ending(sessionId);
  assert.deepEqual([output.choice, output.values.level], ["no", 100]);
});

test("the page shows sent apart from read", async (t) => {
  const { page, claude, sessionId } = await asked(t, "ui_ask", form);
  await button(page, "Yes").click();
  await page.getByText("Sent. The agent has not read it yet.").waitFor();
  await claude.ending(sessionId);
  await page.getByText("Read by the agent.").waitFor();
});

test("two tabs stay in step, during a drag too", async (t) => {
  const { box, url, page } = await asked(t, "ui_ask", form);
  const other = await openPage(box, url);
  await drag(page, page.getByRole("slider"), 0.7, { release: false });
  await levelIs(other, "70");
  await page.mouse.up();
  await control(other, "level").getByRole("button", { name: "Reset" }).click();
  await levelIs(page, "20");
  await button(other, "No").click();
  await page.locator(".ending").getByText("No", { exact: true }).waitFor();
});

test("a stale tab overwrites nothing that it did not change", async (t) => {
  const line = cable();
  const { box, url, page, claude, sessionId, state } = await asked(t, "ui_ask", form, { prepare: line.prepare });
  await line.cut();
  await (await openPage(box, url)).getByRole("slider").press("End");
  await until(async () => (await state()).values.level === 100);
  await page.getByLabel("Notes").fill("mine");
  await button(page, "Yes").click();
  line.mend();
  const { values, output } = await claude.ending(sessionId);
  assert.deepEqual([values, output.setElsewhere], [{ level: 100, notes: "mine" }, ["level"]]);
  await page.getByText("Level was set in another tab, and went as 100.").waitFor();
});

test("an answer to a spec that has changed is refused, and the draft is kept", async (t) => {
  const line = cable();
  const { page, claude, sessionId } = await asked(t, "ui_ask", form, { prepare: line.prepare });
  await line.cut();
  await claude.call("ui_update", { sessionId, spec: { title: "Delete everything?", actions: ["Yes", "No"] } });
  await commentBox(page).fill("looks fine");
  await button(page, "Yes").click();
  line.mend();
  await page.getByText("Not sent. The agent changed this question").waitFor();
  await page.getByRole("heading", { name: "Delete everything?" }).waitFor();
  assert.equal(await commentBox(page).inputValue(), "looks fine");
  assert.equal((await claude.call("ui_get_state", { sessionId })).session.status, "active");
});

test("when another tab answered first, the page says so and shows what was not sent", async (t) => {
  const line = cable();
  const { box, page, claude, sessionId } = await asked(t, "ui_ask", form, { prepare: line.prepare });
  await line.cut();
  await post(box, sessionId, "answer", { actionId: "no" });
  await page.getByLabel("Notes").fill("a long thought");
  await commentBox(page).fill("and a comment");
  await button(page, "Yes").click();
  line.mend();
  await page.getByText("already answered").waitFor();
  await page.reload();
  await page.getByRole("region", { name: "Unsent draft" }).getByText("Notes: a long thought").waitFor();
  await page.getByRole("region", { name: "Unsent draft" }).getByText("and a comment").waitFor();
  assert.equal((await claude.ending(sessionId)).output.choice, "no");
});

test("an agent's push is highlighted, and moves neither a held control nor the focus", async (t) => {
  const controls = [slider("level"), slider("other"), { id: "name" }];
  const { page, claude, sessionId, state } = await asked(t, "ui_create", { spec: { title: "T", controls } });
  await page.evaluate(() =>
    document.addEventListener(
      "transitionrun",
      ({ target }) =>
        target.matches(".thumb") && (window.glided ??= []).push(target.closest(".control").dataset.control),
    ),
  );
  await drag(page, control(page, "level").getByRole("slider"), 0.5, { release: false });
  await claude.call("ui_update", { sessionId, values: { level: 5, other: 80 } });
  assert.deepEqual(await until(() => page.evaluate(() => window.glided)), ["other"]);
  await levelIs(page, "50");
  await page.mouse.up();
  await until(async () => (await state()).values.level === 50);

  await page.getByLabel("Name").fill("typing");
  await claude.call("ui_update", { sessionId, spec: { title: "New", controls: [slider("added"), ...controls] } });
  await control(page, "added").waitFor();
  await page.keyboard.type(" on");
  assert.equal(await page.getByLabel("Name").inputValue(), "typing on");
});

test("an answered tab moves to its agent's next question, and a withdrawn one says so", async (t) => {
  const { page, claude } = await asked(t, "ui_ask", form);
  await button(page, "Yes").click();
  await claude.call("ui_wait");
  const { sessionId } = await claude.call("ui_ask", { question: "And next?" });
  await page.getByRole("heading", { name: "And next?" }).waitFor();
  await claude.call("ui_close", { sessionId });
  await page.getByText("Withdrawn by the agent").waitFor();
});

test("text too large for a frame is refused in the page and kept", async (t) => {
  const { page } = await asked(t, "ui_ask", { question: "Q" });
  await commentBox(page).evaluate((box) => {
    box.value = `${"x".repeat(999)}\n`.repeat(1100);
    box.dispatchEvent(new Event("input"));
  });
  await button(page, "Submit").click();
  await page.getByText("the most that can be sent at once is 1 MB").waitFor();
  assert.equal(await commentBox(page).evaluate((box) => box.value.length), 1_100_000);
});
