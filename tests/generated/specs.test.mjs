// Whatever spec is accepted, Chromium draws all of it with no error, and its defaults can be sent as the answer.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { agent } from "../support/agent.mjs";
import { closeBrowser, openPage } from "../support/browser.mjs";
import { root, sandbox, until } from "../support/sandbox.mjs";
import { seeded } from "../support/random.mjs";

after(closeBrowser);

const ROUNDS = 10;
const CHANGES_TRIED = 60;
const NUMBERS = [0, -1, 0.1, 3, 1e-300, 1e15, 1e308, -1e308];
const TEXTS = [
  ...["", "a", "1", "%", "🎉 größe", "مرحبا", "w".repeat(300), "#fff", "{{retries}}", "cubic-bezier(0, 9, 1, -9)"],
  '"><img src=x onerror=alert(1)></code>',
  "# a\n| b |\n|:-:|\n| [c](https://example.com) |\n- [ ] d",
  "diff --git a/x b/y\nBinary files x and y differ\n@@ -1 +1 @@\n-a b\n+a c",
];

/** One of every control, block and view, so a new one is drawn as soon as it has an example. */
const { controls, content, views } = JSON.parse(readFileSync(join(root, "core-wasm/src/schema/examples.json"), "utf8"));

/** Each number and text, as its parent and its key. */
function leaves(parent) {
  return Object.entries(parent).flatMap(([key, part]) => (typeof part === "object" ? leaves(part) : [[parent, key]]));
}

function changed(spec, { below, pick }) {
  const copy = structuredClone(spec);
  // Without its tag a control may become a text, and without its bytes an image is broken, which is no fault of ours.
  const places = leaves([copy.controls, copy.content, copy.preview]).filter(([, key]) => !/^(type|dataUri)$/.test(key));
  const [parent, key] = pick(places);
  if (below(4) === 0 && !Array.isArray(parent)) delete parent[key];
  else parent[key] = { number: pick(NUMBERS), string: pick(TEXTS), boolean: !parent[key] }[typeof parent[key]];
  return copy;
}

test("every generated spec that is accepted is drawn and can be answered", async (t) => {
  const box = await sandbox(t);
  const asker = await agent(box);
  const page = await openPage(box, (await asker.call("ui_ask", { question: "First?" })).url);
  const random = seeded(4520);
  for (let round = 0; round < ROUNDS; round++) {
    const title = `Round ${round}`;
    let [spec, asked, kept] = [{ title, controls, content, preview: round % 2 ? { views } : {} }, undefined, 0];
    for (let attempt = 0; attempt < CHANGES_TRIED; attempt++) {
      const candidate = changed(spec, random);
      const { isError, structuredContent } = await asker.raw("ui_create", { spec: candidate });
      if (isError) continue;
      if (asked) await asker.call("ui_close", { sessionId: asked.sessionId });
      [spec, asked, kept] = [candidate, structuredContent, kept + 1];
    }
    assert.ok(kept >= 10, `only ${kept} changes were accepted`);

    await page.goto(asked.url);
    await page.getByRole("heading", { name: title }).waitFor();
    const drawn = [page.locator("[data-control]"), page.locator(".annotated:not(:empty, [data-block='0'])")];
    drawn.push(page.frameLocator(".preview iframe").locator(".aui-body:not(:empty)"));
    const expected = [controls.length, content.length, asked.preview.length].join();
    const counts = async () => (await Promise.all(drawn.map((parts) => parts.count()))).join();
    await until(async () => (await counts()) === expected, `all of ${JSON.stringify(spec)}`);

    await page.getByRole("button", { name: /^Done\b/ }).click();
    const { status, touched, values } = await asker.ending(asked.sessionId);
    assert.deepEqual([status, touched, Object.keys(values).length], ["finalized", [], controls.length]);
  }
});
