// Diffs and rows, as the person and the agent get them.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { button } from "../page/support.mjs";
import { pressGutter, repository, writeNote } from "../review/support.mjs";
import { accessibilityViolations, closeBrowser } from "../support/browser.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { tab } from "../support/tab.mjs";
import { isOnScreen, manyFiles, shown } from "./support.mjs";

after(closeBrowser);

test("what the eye cannot see is marked, and a header is one click away", async (t) => {
  function prepare(_, { commit, write }) {
    commit({ "a.sh": "run\n", "b.ini": Buffer.from("na\xefve\n", "latin1"), "c.js": "admin\n", "d.txt": "end\n" });
    write({ "a.sh": "run\r\n", "b.ini": Buffer.from("na\xeeve\n", "latin1"), "c.js": "ad\u202emin\n", "d.txt": "end" });
  }
  const { page, warnings } = await shown(t, { kind: "diff", git: "working", path: "." }, { prepare });
  const lines = ["run", "run<CR>", "na\\xEFve", "na\\xEEve", "admin", "ad<U+202E>min", "end", "end"];
  assert.deepEqual([await page.locator(".line").allTextContents(), warnings], [lines, undefined]);
  await page.getByText("No newline at end of file").waitFor();
  assert.equal(await page.getByText("+++ b/a.sh").isVisible(), false);
  await button(page, "Headers").click();
  await page.getByText("+++ b/a.sh").waitFor();
  assert.deepEqual(await accessibilityViolations(page), []);
});

test("text that is not a diff is plain and unfolded, and both sides are told what would work", async (t) => {
  const value = `*** a\n--- b\n***************\n*** 1,31 ****\n${"  same\n".repeat(30)}! old\n`;
  const { page, claude, sessionId, warnings } = await shown(t, { kind: "diff", value });
  assert.match(warnings.join(), /^content\[0\]: .*plain text.*diff -u/);
  await page.locator(".warning").getByText("diff -u").waitFor();
  assert.deepEqual(await page.locator(".line").allTextContents(), value.trimEnd().split("\n"));
  assert.equal(await page.locator(".fold, .added, .removed").count(), 0);
  const spec = { title: "T", content: ["Look:", { kind: "diff", value }] };
  assert.match((await claude.call("ui_update", { sessionId, spec })).warnings[0], /^content\[1\]: .*diff -u/);
  assert.match((await claude.call("ui_create", { spec })).warnings[0], /^content\[1\]: .*diff -u/);
});

test("a diff reads the same from a path and from stdin, in any encoding", async (t) => {
  const box = await sandbox(t);
  const { write } = repository(box);
  async function asked(bytes, from) {
    write({ "change.diff": bytes });
    const { stdout, stderr } = await box.run(["ask", "Q", "--diff", from, "--timeout", "0"], { input: bytes });
    const { question } = await (await tab(box)).watch(JSON.parse(stdout).sessionId);
    return { html: question.definition.spec.content[0].html.replace(/\d{12,}/g, ""), stderr };
  }
  const diff = "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-tea\n+thé\n";
  const { html } = await asked(diff, "-");
  for (const from of ["-", "change.diff"]) {
    assert.equal((await asked(Buffer.from(`\ufeff${diff.replaceAll("\n", "\r\n")}`, "utf16le"), from)).html, html);
    assert.match((await asked(Buffer.from(diff, "latin1"), from)).html, /th<span class="code-point">\\xE9</);
    assert.match((await asked("1c1\n< a\n---\n> b\n", from)).stderr, /^warning: content\[0\]: .*diff -u/);
  }
});

test("of 5,000 files only those near the screen are drawn, and any can be reached and noted", async (t) => {
  const files = { "big.diff": manyFiles(5000) };
  const { page, claude, sessionId } = await shown(t, { kind: "diff", path: "big.diff" }, { files });
  await button(page, "Split").click();
  await page.getByText("0 of 5000 viewed").waitFor();
  await page.locator(".tree").evaluate((list) => (list.scrollTop = list.scrollHeight));
  await page.locator(".tree").getByText("file_999.rs").waitFor();
  assert.ok((await page.locator(".tree a").count()) <= 150);
  await page.getByLabel("Filter files").fill("4950");
  await page.locator(".tree").getByText("file_4950.rs").click();
  const file = page.locator(".file", { hasText: "src/file_4950.rs" });
  await until(() => isOnScreen(file));
  await file.locator(".pair").first().waitFor();
  assert.ok((await page.locator(".file").count()) < 100);
  await pressGutter(file.locator(".line.added"));
  await writeNote(page, "Why double?");
  await button(page, "Submit").click();
  const [{ file: path, lines }] = (await claude.ending(sessionId)).output.annotations;
  assert.deepEqual([path, lines], ["src/file_4950.rs", [2, 2]]);
});

test("a part of a large diff that arrives has the browser restyle nothing else", async (t) => {
  const { page } = await shown(t, { kind: "diff", path: "big.diff" }, { files: { "big.diff": manyFiles(500) } });
  await page.getByText("0 of 500 viewed").waitFor();
  await page.locator(".chunk[data-near]:not([data-layout]), [aria-busy]").first().waitFor({ state: "detached" });
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ["devtools.timeline"] });
  await page
    .locator(".file .chunk")
    .first()
    .evaluate((chunk) => {
      chunk.innerHTML += "";
      return chunk.offsetHeight;
    });
  const restyles = JSON.parse(await browser.stopTracing()).traceEvents.filter(
    ({ name }) => name === "UpdateLayoutTree",
  );
  const most = Math.max(...restyles.map(({ args }) => args.elementCount ?? 0));
  assert.ok(most > 0 && most < 80, `${most} elements`);
});

test("a total that is left out is named on both sides, and a blank has no verdict", async (t) => {
  const files = { "costs.csv": "item;cost\nrent;1.200,50 €\ntea;3 €\npost;\nTotal;1.203,50 €\n" };
  const sample = { kind: "sample", label: "Costs", source: "Books", rule: "cost < cap", path: "costs.csv" };
  const fields = [{ id: "cap", type: "slider", max: 2000, default: 100, unit: "px" }];
  const { page, warnings, claude, sessionId } = await shown(t, sample, { files, fields });
  assert.match(warnings.join(), /Left out.*"Total" \(line 5\)/);
  await page.locator(".warning").getByText('"Total" (line 5)').waitFor();
  assert.deepEqual(await page.locator(".sample .figure").allTextContents(), ["3 €", "1200.5 €", "no value"]);
  assert.deepEqual(await page.locator(".sample .verdict").allTextContents(), ["match", "no match", ""]);
  assert.equal(await page.locator(".preview").count(), 0);
  await claude.call("ui_save", { name: "Costs", sessionId });
  await claude.call("ui_create", { template: "costs" });
});
