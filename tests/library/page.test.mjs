import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, test } from "node:test";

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
