// Content as text, and notes on its lines.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PRODUCT, block, level } from "../computed/support.mjs";
import { asked, pause } from "./support.mjs";

const actions = ["Approve", "Request changes"];
const DIFF = `--- a/src/a.rs\n+++ b/src/a.rs\n@@ -7,3 +7,4 @@\n fn one() {\n-    old(1);\n+    new(1);\n+    more();\n }\n`;
const review = (...content) => ({ title: "Right?", content, actions });
const place = ({ file, side, lines, quote, text }) => ({ file, side, lines, quote, text });

test("Markdown and code are drawn, and bound text follows its control", async (t) => {
  const content = [
    "## Steps\n\n1. Be **bold**\n\n| Key | Value |\n|-|-|\n| a | b |",
    { kind: "code", language: "rust", firstLine: 41, value: "const LEVEL: u8 = {{level}};", bind: true },
  ];
  const { term } = await asked(t, { title: "Plan", content, controls: [level] });
  await term.shows(/Steps\n\n {2}1\. Be bold\n\n {2}Key │ Value\n.*41 │ const LEVEL: u8 = 20;/s);
  assert.equal(term.styleOf("bold").bold, true);
  assert.notEqual(term.styleOf("const").color, undefined);
  term.press("Tab", "Right");
  await term.shows("u8 = 21;");
});

test("a sample's verdicts and a computed block's results follow the control", async (t) => {
  const rows = [10, 21, 60].map((ms) => ({ label: `took ${ms}`, ms }));
  const sample = {
    kind: "sample",
    label: "Calls",
    source: "a log",
    rule: "ms > level",
    verdict: ["cut", "kept"],
    rows,
  };
  const computed = block(PRODUCT, { args: ["level", "n"], over: { name: "n", from: 1, to: 3 }, show: "table" });
  const spec = { title: "Limit?", content: [sample, computed], controls: [level] };
  const { term, output } = await asked(t, spec, { rows: 34 });
  await term.shows(/2 of 3 cut.*took 21 .* 21 {2}cut.*Source: a log.*\n {2}3 +60\n/s);
  term.press("Tab", "Right");
  await term.shows(/1 of 3 cut.*took 21 .* 21 {2}kept.*\n {2}3 +63 {2}suggested: 60\n/s);
  term.press("Ctrl-S");
  assert.deepEqual((await output()).computed, { out: [21, 42, 63] });
});

test("what only the page can show is named, with the link", async (t) => {
  const dataUri = `data:image/svg+xml;base64,${btoa('<svg xmlns="http://www.w3.org/2000/svg"/>')}`;
  const content = [{ kind: "image", dataUri, alt: "The new logo" }];
  const { box, id, term } = await asked(t, { title: "Logo", content, controls: [{ id: "tint", type: "color" }] });
  const link = `.*\\n +${box.url}/s/${id}\\n`;
  assert.match(term.screen(), new RegExp(`A live preview${link}\\n.*An image.*The new logo${link}`));
});

test("notes on a diff and on a document say where they are", async (t) => {
  const { term, output } = await asked(t, review({ kind: "diff", value: DIFF }, "First.\n\nSecond,\nin two lines."));
  await term.shows(/src\/a\.rs {2}\+2 −1\n.*@@ -7,3.*\n +7 +7 +fn one.*\n +8 +- +old\(1\);\n +8 \+ +new\(1\);/);
  const note = async (text) => {
    term.press("Enter", ...text);
    await term.shows(`┃ ${text}`);
    await term.escape();
  };
  await term.goTo("old(1)");
  await note("Still used");
  await term.goTo("new(1)");
  term.press("Space", "Down");
  await note("Both");
  await term.goTo("Second");
  await note("Why?");
  term.press("Ctrl-X");
  await term.lacks("┃ Why?");
  term.press("Ctrl-Z");
  await term.shows("┃ Why?");
  await term.escape();
  term.press("2");
  assert.deepEqual((await output()).annotations.map(place), [
    { file: "src/a.rs", side: "old", lines: [8, 8], quote: "    old(1);", text: "Still used" },
    { file: "src/a.rs", side: "new", lines: [8, 9], quote: "    new(1);\n    more();", text: "Both" },
    { file: undefined, side: undefined, lines: [3, 4], quote: "Second,\nin two lines.", text: "Why?" },
  ]);
});

test("a note can go early, be answered by the agent, and be answered again and resolved", async (t) => {
  const { term, asker, id, update, output } = await asked(t, review({ kind: "diff", value: DIFF }));
  await term.goTo("more()");
  term.press("Enter", ..."Needed?", "Ctrl-T", "Backspace", ..."?;", "Tab", "Ctrl-S");
  const { events } = await asker.call("ui_wait", { sessionId: id, wakeOn: ["comment"], timeoutMs: 20_000 });
  assert.match(JSON.stringify(events), /"text":"Needed\?","suggestion":" {4}more\(\)\?;\\t"/);
  await update({ replies: [{ to: "n1", text: "It **flushes**." }] });
  await term.shows(/more\(\);\n.*Your note.*Needed\?.*┃ Claude Code\n +┃ It flushes\./s);
  await pause();
  await term.goTo("Your note");
  term.press("Enter", ..."Fine", "Ctrl-S");
  await term.shows(/┃ You\n +┃ Fine/);
  await term.until(() => term.cursor().includes("Your note"));
  term.press("Ctrl-X");
  await term.shows("line 9 · resolved");
  await pause();
  term.press("1");
  const [{ resolved, replies }] = (await output()).annotations;
  assert.deepEqual([resolved, ...replies.map(({ text }) => text)], [true, "It **flushes**.", "Fine"]);
});

test("a file of a partial diff can be rejected", async (t) => {
  const value = DIFF + DIFF.replaceAll("a.rs", "b.rs");
  const { term, output } = await asked(t, review({ kind: "diff", value, partial: true }));
  await term.goTo("src/b.rs", "]");
  term.press("Ctrl-X");
  await term.shows("Rejected");
  await pause();
  term.press("1");
  assert.deepEqual((await output()).rejectedFiles, ["src/b.rs"]);
});

test("all of a long diff and of a long line can be reached, with the options in view throughout", async (t) => {
  const { box, term, update } = await asked(t, review("Soon."));
  const lines = Array.from({ length: 20_000 }, (_, index) => `+line ${index + 1}`);
  lines.push(`+${"wide ".repeat(40)}tail`);
  writeFileSync(join(box.project, "big.diff"), `--- /dev/null\n+++ b/big\n@@ -0,0 +1,20001 @@\n${lines.join("\n")}\n`);
  await update({ spec: review({ kind: "diff", path: "big.diff" }) });
  await term.shows(/\+ line 1\n.*1 Approve +2 Request changes/s);
  term.press("End");
  await term.shows(/20000 \+ line 20000\n.*tail\n.*Request changes/s);
});
