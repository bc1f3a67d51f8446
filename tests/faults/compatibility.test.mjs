// What each release wrote, opened by this build.
import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { observe, releases, restore } from "../fixtures/release.mjs";
import { button } from "../page/support.mjs";
import { openai, says } from "../prompt/support/server.mjs";
import { assertEnded, scripted } from "../prompt/support/terminal.mjs";
import { agent } from "../support/agent.mjs";
import { closeBrowser, openPage } from "../support/browser.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { databaseOf, sqlite } from "../support/sqlite.mjs";

after(closeBrowser);

/** `actual` without the fields that `expected` lacks, since a later release may add some. */
function narrowed(actual, expected) {
  if (Array.isArray(actual)) return actual.map((item, index) => narrowed(item, expected?.[index]));
  if (!(actual instanceof Object && expected instanceof Object)) return actual;
  return Object.fromEntries(Object.keys(expected).map((key) => [key, narrowed(actual[key], expected[key])]));
}

async function assertImagesLoad(page) {
  const loads = (images) => Promise.all(images.map((image) => fetch(image.src).then(({ ok }) => ok)));
  const loaded = await page.locator('img[src^="/asset/"]').evaluateAll(loads);
  assert.ok(loaded.length > 0 && loaded.every(Boolean), `${loaded}`);
}

test("this version has a fixture", async (t) => {
  const version = (await (await sandbox(t)).run(["--version"])).stdout.trim().split(" ").at(-1);
  assert.ok(existsSync(join(releases, version)), "run: node tests/fixtures/generate.mjs");
});

for (const version of readdirSync(releases)) {
  test(`the data of ${version} reads as it did then`, async (t) => {
    const box = await sandbox(t);
    const expected = restore(box, version);
    assert.deepEqual(narrowed(await observe(box), expected), expected);
  });

  test(`every question of ${version} shows in the page, and the open one can be answered`, async (t) => {
    const box = await sandbox(t);
    const { questions } = restore(box, version);
    // As if blocks had other fingerprints now, which any change to how they are drawn brings about.
    sqlite(box, `UPDATE questions SET state = replace(state, '"on":"', '"on":"1","was":"');`);
    const claude = await agent(box);
    await claude.call("ui_get_state");
    const page = await openPage(box, box.url);
    for (const [id, { title, values, shows, output }] of Object.entries(questions)) {
      await page.goto(`${box.url}/s/${id}`);
      await page.getByRole("heading", { name: title, level: 1 }).waitFor();
      assert.equal(await page.locator("[data-control]").count(), Object.keys(values).length);
      if (shows.blocks.includes("image")) await assertImagesLoad(page);
      for (const { text } of output?.comments ?? []) await page.getByText(text).waitFor();
      const notes = () => page.locator(".note-card .message > p").allTextContents();
      for (const { text } of output?.annotations ?? []) await until(async () => (await notes()).includes(text), text);
      assert.equal(await page.getByText("On an earlier version").count(), 0);
    }
    const [id, open] = Object.entries(questions).find(([, { title }]) => title === "Open");
    await page.goto(`${box.url}/s/${id}`);
    await button(page, "Drop").click();
    const { output } = await claude.ending(id);
    assert.deepEqual([output.choice, output.values, output.touched], ["drop", open.values, open.touched]);
  });

  test(`a conversation of ${version} carries on`, async (t) => {
    const box = await scripted(t, openai, [says("Eleven.")]);
    const { conversation_id: id } = restore(box, version).conversations.find(({ turns }) => turns.length > 1);
    assertEnded(await box.followUp({ id }, "Another?"), "Success", "Eleven.\n");
    assert.match(box.sent(0).join("\n"), /Be brief.*Primes only.*Seven.*From a model.*Another/s);
  });

  test(`the widget of ${version} opens with its last answer, and also without the database`, async (t) => {
    for (const hasDatabase of [true, false]) {
      const box = await sandbox(t);
      const { widget, questions } = restore(box, version);
      if (!hasDatabase) rmSync(databaseOf(box));
      const savedFrom = Object.values(questions).find(({ output }) => output?.annotations);
      const { values, url, warnings } = await (await agent(box)).call("ui_create", { template: "everything" });
      assert.deepEqual([values, warnings], [hasDatabase ? widget.lastValues : savedFrom.values, undefined]);
      await assertImagesLoad(await openPage(box, url));
    }
  });
}
