// Desktop notifications. A headless browser shows none, so the page is given a Notification that records them.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { cable, closeBrowser } from "../support/browser.mjs";
import { until } from "../support/sandbox.mjs";
import { asked, button, inInbox } from "./support.mjs";

after(closeBrowser);

const prepare = (page) =>
  page.addInitScript(() => {
    Object.assign(window, { notified: [], isLooking: false });
    document.hasFocus = () => window.isLooking;
    window.Notification = class {
      static permission = "default";
      static requestPermission = async () => (window.Notification.permission = "granted");
      constructor(title, { body, tag }) {
        window.notified.push(Object.assign(this, { title, body, tag }));
      }
    };
  });

test("notifications are offered after an answer, come only to someone elsewhere, and open their question", async (t) => {
  const { page, claude } = await asked(t, "ui_ask", { question: "First" }, { prepare });
  async function ask(question, waiting) {
    const result = await claude.call("ui_ask", { question });
    await until(async () => (await page.title()).startsWith(`(${waiting})`));
    return result;
  }
  await button(page, "Submit").click();
  await button(page, "Notify me").click();
  const away = await ask("While away", 1);
  await page.evaluate(() => (window.isLooking = true));
  await ask("While looking", 2);
  assert.deepEqual(await page.evaluate(() => window.notified.map(({ title, body, tag }) => [title, body, tag])), [
    ["Claude Code asks, in project", "While away", away.sessionId],
  ]);
  await page.getByRole("link", { name: "Library" }).click();
  await page.evaluate(() => window.notified[0].onclick());
  await page.waitForURL(away.url);
});

test("an offer of notifications that was declined is not made again", async (t) => {
  const { page, claude } = await asked(t, "ui_ask", { question: "First" }, { prepare });
  await button(page, "Submit").click();
  await button(page, "No thanks").click();
  await page.goto((await claude.call("ui_ask", { question: "Second" })).url);
  await button(page, "Submit").click();
  await page.getByText("Sent. The agent has not read it yet.").waitFor();
  assert.equal(await button(page, "Notify me").count(), 0);
  assert.deepEqual(await page.evaluate(() => window.notified), []);
});

test("notifications can be turned on before any answer, and the hub is told to leave them to the tab", async (t) => {
  const line = cable();
  const { page, claude } = await inInbox(t, ["First"], {
    prepare: (page) => prepare(page).then(() => line.prepare(page)),
  });
  await button(page, "Turn on notifications").click();
  await until(() => line.sent.includes("announces"));
  await claude.call("ui_ask", { question: "Second" });
  await page.waitForFunction(() => window.notified[0]?.body === "Second");
});
