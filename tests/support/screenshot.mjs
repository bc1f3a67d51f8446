// Takes the README's picture from the running product.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { question, servePricing } from "../../examples/app/server.mjs";
import { hasStyle, showApp } from "../app/support.mjs";
import { closeBrowser } from "./browser.mjs";
import { root, withSandbox } from "./sandbox.mjs";

await withSandbox(async (box) => {
  const cwd = join(box.home, "tidepool");
  mkdirSync(join(cwd, ".git"), { recursive: true });
  writeFileSync(join(cwd, ".git/HEAD"), "ref: refs/heads/pricing\n");
  box.defer(closeBrowser);
  const asked = question(await servePricing());
  const options = { box, cwd, viewport: { width: 1400, height: 960 }, deviceScaleFactor: 1 };
  const { page, app, point } = await showApp(undefined, asked, options);
  await page.getByRole("slider", { name: "Padding" }).fill("26");
  await page.getByRole("slider", { name: "Radius" }).fill("18");
  const button = app.locator(".featured button");
  const note = await point(button);
  await page.keyboard.type("Make it a pill");
  await note.getByRole("button", { name: "Size" }).click();
  await note.getByRole("slider", { name: "Radius" }).fill("22");
  await hasStyle(button, "border-radius", "22px");
  await page.evaluate(() => scrollTo(0, 0));
  await page.screenshot({ path: join(root, "docs/screenshot.png") });
});
