// Forms that interview the person: free answers, choices with nothing preselected, and dates.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { agent } from "../support/agent.mjs";
import { accessibilityViolations, closeBrowser } from "../support/browser.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { asked, button, control } from "./support.mjs";

after(closeBrowser);

const ask = (t, fields, more) => asked(t, "ui_ask", { question: "About the project", fields, ...more });

test("a required select starts empty even with a default, and holds the answer back until it is chosen", async (t) => {
  const fields = [{ id: "db", options: ["SQLite", "Postgres"], required: true, default: "Postgres" }];
  const { page, claude, sessionId } = await ask(t, fields);
  await page.getByRole("radio", { name: "Postgres Recommended" }).waitFor();
  assert.equal(await page.getByRole("radio", { checked: true }).count(), 0);
  await button(page, "Submit").click();
  await page.getByText("Choose one.").waitFor();
  await page.getByRole("radio", { name: "SQLite" }).check();
  await button(page, "Submit").click();
  const { values, touched, other } = (await claude.ending(sessionId)).output;
  assert.deepEqual({ values, touched, other }, { values: { db: "SQLite" }, touched: ["db"], other: undefined });
});

test("a free answer is reported as such, even when it begins like an option, and survives a reload", async (t) => {
  const { page, claude, sessionId } = await ask(t, [
    { id: "store", label: "Where should sessions be kept?", options: ["Red", "Disk"], other: true },
    { id: "extras", type: "multiselect", options: ["Auth", "Logs"], other: true },
  ]);
  await control(page, "store").getByRole("textbox").pressSequentially("Redis");
  await control(page, "extras").getByRole("textbox").pressSequentially("Author pages");
  await page.getByRole("checkbox", { name: "Logs" }).check();
  await page.reload();
  assert.equal(await control(page, "store").getByRole("textbox").inputValue(), "Redis");
  const [label, list] = await Promise.all(
    ["> label", ".choices"].map((part) => control(page, "store").locator(part).boundingBox()),
  );
  assert.ok(label.y + label.height <= list.y, "a sentence sits above its options");
  assert.deepEqual(await accessibilityViolations(page), []);
  await button(page, "Submit").click();
  const { output, next } = await claude.ending(sessionId);
  assert.deepEqual(output.values, { store: "Redis", extras: ["Logs", "Author pages"] });
  assert.deepEqual(output.other, { store: "Redis", extras: "Author pages" });
  assert.match(next, /output\.other/);
});

test("Other with no words is not an answer", async (t) => {
  const { page } = await ask(t, [{ id: "store", options: ["Memory", "Disk"], other: true }]);
  await page.getByRole("radio", { name: "Other" }).check();
  await button(page, "Submit").click();
  await page.getByText("Choose one, or write your own.").waitFor();
});

test("a date is answered as a day, and one that is unfinished or out of range is held back", async (t) => {
  const { page, claude, sessionId } = await ask(t, [{ id: "day", type: "date", min: "2030-01-01" }]);
  const input = page.getByLabel("Day");
  await input.pressSequentially("03");
  await button(page, "Submit").click();
  await page.getByText("Enter a date from 2030-01-01 on.").waitFor();
  await input.fill("2029-12-31");
  await button(page, "Submit").click();
  await page.getByText("correct the marked field").waitFor();
  await input.fill("2032-02-29");
  await button(page, "Submit").click();
  assert.deepEqual((await claude.ending(sessionId)).values, { day: "2032-02-29" });
});

test("a finished question shows the options that were not picked", async (t) => {
  const { page } = await ask(t, [], { options: ["Approve", "Request changes", "Later"] });
  await button(page, "Request changes").click();
  await page.getByText("Not picked: Approve · Later").waitFor();
});

test("an agent's mistakes with these are named, and a date is never inferred", async (t) => {
  const claude = await agent(await sandbox(t));
  const create = (field) => ["ui_create", { spec: { title: "Q", controls: [{ id: "a", ...field }] } }];
  for (const [field, problem] of [
    [{ options: ["Disk", "Memory"], other: true, default: "Dsik" }, /did you mean "Disk"/],
    [{ type: "date", default: "2030-02-29" }, /expected a date as YYYY-MM-DD/],
    [{ type: "date", min: "2031-01-01", max: "2030-01-01" }, /max: it is before min/],
    [{ type: "date", min: "tomorrow" }, /min: .*YYYY-MM-DD/],
  ]) {
    assert.match(await claude.refusal(...create(field)), problem);
  }
  const { sessionId } = await claude.call(...create({ default: "2030-01-01" }));
  await claude.call("ui_update", { sessionId, values: { a: "any text" } });
});
