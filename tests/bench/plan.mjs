// How long a plan takes to show its first screen, and how that grows with its length.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { planOf } from "../evidence/support.mjs";
import { openPage } from "../support/browser.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { launch } from "./client.mjs";
import { bench, field, inTurns, report, result, time } from "./support.mjs";

const SIZES = { "200 KB": 200 << 10, "2 MB": 2000 << 10 };

/** Resolves, with the time since navigation, once a frame with the plan's first step in it has been drawn. */
async function firstScreen() {
  while (!document.querySelector(".markdown h3")) await new Promise(requestAnimationFrame);
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  return performance.now();
}

await bench("Plans", async (context) => {
  const box = await sandbox(context);
  const server = await launch(box);
  await server.call("ui_get_state", {});
  const page = await openPage(box, box.url);
  // Each round asks about a new text, so the hub has nothing cached.
  const samples = await inTurns(10, SIZES, async (bytes, round) => {
    writeFileSync(join(box.project, "plan.md"), `Round ${round}\n\n${planOf(bytes)}`);
    const content = { kind: "markdown", path: "plan.md" };
    let url;
    const asking = await time(async () => ({ url } = await server.call("ui_ask", { question: "Q", content })));
    await page.goto(url, { waitUntil: "commit" });
    return { asking, showing: await page.evaluate(firstScreen) };
  });
  report("ui_ask", field(samples, "asking"));
  const showing = report("From navigation to the first screen", field(samples, "showing"));
  result("2 MB", showing["2 MB"], { unit: "ms", atMost: 1000 });
  result("2 MB over 200 KB", showing["2 MB"] / showing["200 KB"], { atMost: 3 });
});
