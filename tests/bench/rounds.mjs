// How soon round two of a large diff, or of a long plan, shows what changed.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { planOf } from "../evidence/support.mjs";
import { post } from "../support/agent.mjs";
import { openPage } from "../support/browser.mjs";
import { withSandbox } from "../support/sandbox.mjs";
import { launch } from "./client.mjs";
import { bench, field, median, repeat, report, result, time } from "./support.mjs";

const [FILES, FILE_LINES, NOTES] = [40, 500, 40];

/** 20,000 lines. Each version differs from any other in three lines of every fourth file. */
function diff(version) {
  const line = (file) => (_, index) => {
    const sign = " -+  "[index % 5];
    const value = sign === "+" && file % 4 === 0 && index % 200 === 2 ? `"version ${version}"` : index;
    return `${sign}    let total_${index} = compute("item", ${value}); // step ${index}\n`;
  };
  const body = (file) => Array.from({ length: FILE_LINES }, line(file)).join("");
  const file = (_, index) =>
    `--- a/src/file_${index}.rs\n+++ b/src/file_${index}.rs\n@@ -1,400 +1,400 @@\n${body(index)}`;
  return Array.from({ length: FILES }, file).join("");
}

const SUBJECTS = {
  "a diff of 20,000 lines": {
    kind: "diff",
    text: diff,
    change: "[data-comparison] .added",
    place: (note) => ({ file: `src/file_${note}.rs`, side: "new", lines: [2, 3] }),
  },
  "a plan of 200 KB": {
    kind: "markdown",
    text: (version) => planOf(200_000).replace(/(table_\d*[15]0?)`/g, `$1 v${version}\``),
    change: "ins",
    place: (note) => ({ lines: [5 + 50 * note, 5 + 50 * note] }),
  },
};

async function measure(box, { kind, text, change, place }) {
  const server = await launch(box);
  await server.call("ui_get_state", {});
  const page = await openPage(box, box.url);
  let versions = 0;
  async function ask(follows) {
    writeFileSync(join(box.project, "evidence"), text(++versions));
    let asked;
    const took = await time(
      async () =>
        (asked = await server.call("ui_ask", { question: "Q", content: { kind, path: "evidence" }, follows })),
    );
    return { ...asked, took };
  }
  // Each sample is a new review, so that the hub has compared nothing yet.
  return repeat(7, async () => {
    const { sessionId } = await ask();
    const notes = Array.from({ length: NOTES }, (_, note) => ({ block: 0, text: `Note ${note}`, ...place(note) }));
    await post(box, sessionId, "answer", { actionId: "submit", notes });
    const { url, took } = await ask(sessionId);
    await page.goto(url, { waitUntil: "commit" });
    const shown = await page.waitForFunction((change) => document.querySelector(change) && performance.now(), change);
    const sample = { ask: took, open: await shown.jsonValue() };
    await page.goto(box.url);
    return sample;
  });
}

await bench("Rounds", async () => {
  const samples = {};
  for (const [name, subject] of Object.entries(SUBJECTS))
    samples[name] = await withSandbox((box) => measure(box, subject));
  report(`ui_ask with follows, carrying ${NOTES} notes`, field(samples, "ask"));
  report("From navigation to the first change", field(samples, "open"));
  const both = samples["a diff of 20,000 lines"].map(({ ask, open }) => ask + open);
  result("round two of the diff, asked and shown", median(both), { unit: "ms", atMost: 500 });
});
