import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { history } from "../history/support.mjs";
import { agent } from "../support/agent.mjs";
import { accessibilityViolations, closeBrowser, openPage, scrollsSideways } from "../support/browser.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { retrySpec, shelve } from "./support.mjs";

after(closeBrowser);

test("the library page searches, pins, deletes and opens", async (t) => {
  const box = await sandbox(t);
  const folder = shelve(box, "zoom", { name: `<b>Zoom</b> ${"W".repeat(80)}` });
  const claude = await agent(box);
  await claude.call("ui_save", { name: "Retry policy", spec: retrySpec, scope: "project", description: "Back-off" });
  await claude.call("ui_get_state");
  const page = await openPage(box, `${box.url}/library`, { viewport: { width: 320, height: 640 } });
  const shows = (...starts) =>
    until(
      async () => (await page.locator("h3").allTextContents()).map((name) => name.slice(0, 7)).join() === starts.join(),
      starts.join(),
    );
  const press = (name, text) =>
    page.getByRole("listitem").filter({ hasText: name }).getByRole("button", { name: text, exact: true }).click();

  await shows("Retry p", "<b>Zoom");
  await press("Zoom", "Pin");
  await shows("<b>Zoom", "Retry p");
  assert.deepEqual([await accessibilityViolations(page), await scrollsSideways(page)], [[], false]);
  await page.getByRole("searchbox").fill("polcy");
  await shows("Retry p");
  await page.getByRole("searchbox").clear();

  await press("Zoom", "Delete");
  assert.ok(existsSync(folder));
  await press("Zoom", "Delete its folder");
  await shows("Retry p");
  assert.ok(!existsSync(folder));

  await press("Retry", "Open");
  await page.getByRole("slider").press("End");
  await page.getByRole("button", { name: "Done" }).click();
  await page.locator(".ending").waitFor();
  assert.equal((await claude.call("ui_create", { template: "retry-policy" })).values.attempts, 10);
});

test("the page's routes reach no folder that is not a known shelf", async (t) => {
  const box = await sandbox(t);
  const other = await sandbox(t);
  const { path } = await (await agent(other)).call("ui_save", { name: "Theirs", spec: retrySpec, scope: "project" });
  await box.run(["open"]);
  for (const target of [{ slug: "theirs", project: other.project }, { slug: ".." }, { slug: "" }]) {
    const response = await fetch(`${box.url}/api/library/delete`, { method: "POST", body: JSON.stringify(target) });
    assert.equal(response.status, 400);
  }
  assert.ok(existsSync(path) && existsSync(box.data));
});

test("a double click on Open makes one question", async (t) => {
  const box = await sandbox(t);
  shelve(box, "zoom");
  await box.run(["open"]);
  const page = await openPage(box, `${box.url}/library`);
  await page.getByRole("button", { name: "Open" }).dblclick();
  await page.locator(".question").waitFor();
  assert.equal(JSON.parse((await box.run(["status", "--json"])).stdout).waiting, 1);
});

test("a project's committed widget is listed once `open` has been run in it, and from then on", async (t) => {
  const box = await sandbox(t);
  mkdirSync(join(box.project, "src"));
  cpSync(shelve(box, "committed"), join(box.project, ".agent-ui/library/committed"), { recursive: true });
  rmSync(join(box.data, "library"), { recursive: true });
  await box.run(["open"], { cwd: join(box.project, "src") });
  await box.run(["stop"]);
  await box.run(["open"], { cwd: box.home });
  const { results } = await (await fetch(`${box.url}/api/library`)).json();
  assert.deepEqual([results.length, results[0].slug, results[0].project], [1, "committed", box.project]);
});

test("the library loads once the hub is back, and an error from Open shows in view", async (t) => {
  const box = await sandbox(t);
  const folders = Array.from({ length: 20 }, (_, place) => shelve(box, `widget-${place}`));
  await box.run(["open"]);
  const page = await openPage(box, box.url, { viewport: { width: 375, height: 640 } });
  await page.getByText("Nothing is waiting for you").waitFor();
  await box.run(["stop"]);
  await page.getByRole("link", { name: "Library" }).click();
  await page.getByRole("alert").waitFor();
  await box.run(["open"]);
  await page.getByText("20 widgets").waitFor();

  folders.forEach((folder) => rmSync(folder, { recursive: true }));
  await page.getByRole("button", { name: "Open" }).last().click();
  const alert = page.getByRole("alert").filter({ hasText: "no longer there" });
  await until(() => alert.boundingBox().then(({ y, height }) => y >= 0 && y + height <= 640));
});

test("a widget that was only looked at leaves the inbox, and one that was used stays", async (t) => {
  const box = await sandbox(t);
  shelve(box, "zoom");
  await box.run(["open"]);
  const page = await openPage(box, `${box.url}/library`);
  const waiting = async () => JSON.parse((await box.run(["status", "--json"])).stdout).waiting;
  for (const [use, left] of [
    [() => page.reload().then(() => page.getByRole("slider").waitFor()), 0],
    [() => page.getByRole("slider").press("End"), 1],
    [() => page.getByLabel("Comment", { exact: true }).fill("Unsent"), 2],
    [() => page.getByRole("slider").waitFor(), 2],
  ]) {
    await page.getByRole("button", { name: "Open" }).click();
    await page.locator(".question").waitFor();
    await use();
    assert.equal(await page.locator(".ending").count(), 0);
    await page.getByRole("link", { name: "Library" }).click();
    await until(async () => (await waiting()) === left);
  }
  await page.getByRole("link", { name: "Inbox" }).click();
  await until(async () => (await page.locator(".row").count()) === 2);
  assert.equal(await page.getByText("Agent gone").count(), 0);

  const closed = await openPage(box, `${box.url}/library`);
  await closed.getByRole("button", { name: "Open" }).click();
  await closed.locator(".question").waitFor();
  await history(box);
  await closed.close();
  await until(async () => (await page.locator(".row").count()) === 2 && (await waiting()) === 2);
  const kept = await history(box);
  assert.deepEqual(
    kept.map(({ outcome }) => outcome),
    ["waiting", "waiting"],
  );
  assert.equal((await (await agent(box, { cwd: kept[0].project })).call("ui_get_state")).sessions.length, 2);
});
