// What Safari needs, as far as Chromium can show it.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { notePassage } from "../review/support.mjs";
import { closeBrowser, scrollsSideways } from "../support/browser.mjs";
import { root } from "../support/sandbox.mjs";
import { asked, slider } from "./support.mjs";

after(closeBrowser);

test("on a phone no field has text small enough for iOS to zoom in on, and a selection offers a note", async (t) => {
  const kinds = [
    slider("a"),
    { default: 1 },
    { type: "color" },
    { type: "date" },
    { default: "text" },
    { multiline: true },
    { default: [1, 2] },
    { options: [..."abcdefghijklmnop"] },
  ];
  const fields = kinds.map((kind, index) => ({ ...kind, id: `c${index}` }));
  const content = { kind: "markdown", value: `Delete the bucket.${"\n\nMore.".repeat(9)}` };
  const phone = { hasTouch: true, isMobile: true, viewport: { width: 320, height: 640 } };
  const { box, page } = await asked(t, "ui_ask", { question: "Right?", fields, content }, phone);
  const sizes = () =>
    page.locator("input, textarea, select").evaluateAll((all) => all.map((each) => getComputedStyle(each).fontSize));
  // It selects with no pointer event, as a finger on a selection's handle does.
  await notePassage(page, "the bucket");
  await page.locator(".note-card textarea").waitFor();
  assert.deepEqual(new Set(await sizes()), new Set(["16px"]));
  assert.equal(await scrollsSideways(page), false);
  await page.goto(box.url);
  await page.getByRole("searchbox").waitFor();
  assert.deepEqual(new Set(await sizes()), new Set(["16px"]));
});

test("every user-select has the prefixed form too, which is the only one that WebKit reads", () => {
  for (const folder of ["shell-leptos/web", "preview-frame/web"].map((name) => join(root, name))) {
    for (const name of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".css"))) {
      const rest = readFileSync(join(folder, name), "utf8").replace(/-webkit-(user-select: \w+;)\s*\1/g, "");
      assert.doesNotMatch(rest, /user-select/, name);
    }
  }
});
