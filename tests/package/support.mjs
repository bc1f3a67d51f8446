// What every installed binary must be able to do.
import assert from "node:assert/strict";
import { join, resolve } from "node:path";

import { agent, example } from "../support/agent.mjs";
import { openPage } from "../support/browser.mjs";
import { root } from "../support/sandbox.mjs";

export const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
export const packages = join(target, "package");

/** From a folder that holds none of the project's files. */
export async function servesPreviews(box, bin) {
  const claude = await agent(box, { bin, cwd: "/" });
  const page = await openPage(box, (await claude.call(...example("scene"))).url);
  await page.frameLocator("iframe").locator("canvas").waitFor();
  const { url, sessionId } = await claude.call(...example("tune"));
  await page.goto(url);
  await page.frameLocator("iframe").getByText("#4a5bd9").first().waitFor();
  await page.getByRole("button", { name: "Use these" }).click();
  assert.equal((await claude.ending(sessionId)).output.choice, "keep");
}
