// What a person does with any app, whatever made it: drag, hot reload, point, adjust, answer.
import assert from "node:assert/strict";

import { drag } from "../support/browser.mjs";
import { about, hasStyle, showApp } from "./support.mjs";

/**
 * The app has two of `.card`, each with an `h2` and a button that counts its presses: "Bought 0".
 * `edit` changes that word to "Sold" in its source. Gives the note's element as the agent gets it.
 */
export async function journey(t, url, { edit, keepsState }) {
  const { asker, asked, page, app, slider, point, events } = await showApp(t, about(url));
  const [card, button] = [app.locator(".card").last(), app.locator(".card button").last()];
  await hasStyle(card, "padding-top", "24px");
  await drag(page, slider, 1);
  await hasStyle(card, "padding-top", "48px");

  await app.locator("[data-ready]").first().waitFor({ timeout: 60_000 });
  await app.locator("html").evaluate(() => (window.isSamePage = true));
  edit();
  await button.getByText("Sold 0").waitFor({ timeout: 60_000 });
  await hasStyle(card, "padding-top", "48px");
  assert.equal(await card.evaluate(() => window.isSamePage === true), keepsState);

  const note = await point(button);
  await page.keyboard.type("Rounder");
  await note.getByRole("button", { name: "Size" }).click();
  await note.getByRole("slider", { name: "Radius" }).fill("12");
  await hasStyle(button, "border-radius", "12px");
  await hasStyle(app.locator(".card button").first(), "border-radius", "0px");
  assert.equal((await button.textContent()).trim(), "Sold 0", "picking it did not press it");
  const matches = (selector) =>
    button.evaluate((own, text) => [...document.querySelectorAll(text)].map((node) => node === own), selector);
  assert.deepEqual(await matches(await note.locator(".selector").textContent()), [true]);
  // A press this soon after the pick would be taken for the rest of a double click.
  await page.waitForTimeout(500);
  await button.click();
  await button.getByText("Sold 1").waitFor();

  await page.getByRole("button", { name: "Submit" }).click();
  const { values, annotations } = (await asker.ending(asked.sessionId)).output;
  const [{ text, styles, element }] = annotations;
  assert.deepEqual(
    [values, text, styles],
    [{ padding: 48 }, "Rounder", { "border-radius": { from: "0px", to: "12px" } }],
  );
  assert.deepEqual([element.text, element.url], ["Sold 0", url]);
  assert.ok(element.box.width > 0 && element.box.y + element.box.height <= element.viewport.height);
  assert.deepEqual(await events("preview_error"), []);
  return element;
}
