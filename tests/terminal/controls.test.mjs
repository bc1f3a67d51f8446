// Every type of control, set with keys.
import assert from "node:assert/strict";
import { test } from "node:test";

import { asked } from "./support.mjs";

const CONTROLS = [
  { id: "gap", type: "slider", min: 0, max: 100, step: 5, default: 20, unit: "px" },
  { id: "retries", type: "number", min: 0, default: 3 },
  { id: "verbose", type: "toggle" },
  { id: "accent", type: "color", default: "#112233" },
  { id: "name", type: "text" },
  { id: "story", type: "text", multiline: true },
  { id: "due", type: "date" },
  { id: "offset", type: "vector", default: [1, 2] },
  { id: "store", type: "select", options: ["Red", "Blue"], other: true },
  {
    id: "parts",
    type: "multiselect",
    options: [
      { value: "api", weight: 2 },
      { value: "cli", weight: 5 },
    ],
    other: true,
  },
  { id: "order", type: "rank", options: ["speed", "size", "safety"] },
  {
    id: "engine",
    type: "compare",
    axes: [{ id: "fast", kind: "bool", better: "high" }, { id: "licence" }],
    options: [
      { value: "sqlite", cells: { fast: false, licence: "none" } },
      { value: "duckdb", cells: { fast: true, licence: "MIT" } },
    ],
  },
  { id: "spare", type: "number", default: 7 },
];

test("every control can be set, and one that was left alone is no decision", async (t) => {
  const { term, output } = await asked(t, { title: "Settings", controls: CONTROLS, preview: { auto: false } });
  const set = async (row, ...keys) => {
    await term.goTo(row);
    term.press(...keys.slice(0, -1));
    await term.shows(keys.at(-1));
  };
  await set("Gap", "Right", "Right", "Left", "25 px");
  await set("Retries", ..."12", "Enter", /Retries +12\n.*Ctrl-R/s);
  await set("Verbose", "Space", "[x] on");
  await set("Accent", ..."f80", "Enter", /#ff8800.*Enter to edit/s);
  await set("Name", ..."jq 1", "Enter", /jq 1.*Enter to edit/s);
  await set("Story", ..."a", "Enter", ..."b", "Tab", /^›.*Due/m);
  await set("Due", ..."2031-02-03", "Enter", /2031-02-03.*Enter to edit/s);
  await set("y  2", ..."-1.5", "Enter", /y {2}-1\.5.*Ctrl-R/s);
  await set("Other", ..."Redis", "Enter", /\(•\) Other: Redis.*Enter to edit/s);
  await set("cli", "Space", "Total 5");
  await set("Other", ..."docs", "Enter", /\[x\] Other: docs.*Enter to edit/s);
  await set("safety", "Left", "Left", "1. safety");
  await set("duckdb", "Enter", /\(•\) duckdb\n.*\+ Fast: Yes\n.*Licence: MIT/);
  term.press("Ctrl-S");
  const { values, untouched } = await output();
  assert.deepEqual(values, {
    gap: 25,
    retries: 12,
    verbose: true,
    accent: "#ff8800",
    name: "jq 1",
    story: "a\nb",
    due: "2031-02-03",
    offset: [1, -1.5],
    store: "Redis",
    parts: ["cli", "docs"],
    order: ["safety", "speed", "size"],
    engine: "duckdb",
    spare: 7,
  });
  assert.deepEqual(untouched, ["spare"]);
});

test("a number that does not fit is refused with the reason, and a reset takes the opinion back", async (t) => {
  const { term, output } = await asked(t, { title: "Gap?", controls: [CONTROLS[0]] });
  term.press("Tab", ..."500", "Ctrl-S");
  await term.shows(/500 +! Enter a number from 0 to 100.*Not sent: correct the marked field/s);
  await term.escape();
  term.press("Ctrl-R");
  await term.shows("20 px  suggested");
  term.press("Ctrl-S");
  const { values, untouched } = await output();
  assert.deepEqual({ values, untouched }, { values: { gap: 20 }, untouched: ["gap"] });
});

test("a required control stops the answer, and gets the cursor", async (t) => {
  const controls = [{ id: "store", type: "select", options: ["Red", "Blue"], required: true }];
  const { term, output } = await asked(t, { title: "Store?", controls });
  term.press("Ctrl-S");
  await term.shows(/^› Store +! Choose one\./m);
  term.press("Down", "Down", "Space", "Ctrl-S");
  assert.deepEqual((await output()).values, { store: "Blue" });
});

test("an agent's push shows in a field that is open, so that is what gets sent", async (t) => {
  const { term, update, output } = await asked(t, { title: "Retries?", controls: [CONTROLS[1]] });
  term.press("Tab", "Enter");
  await term.shows(/0 or more\n 3\n/);
  await update({ values: { retries: 9 } });
  await term.shows(/0 or more\n 9\n/);
  term.press("Ctrl-S");
  assert.deepEqual((await output()).values, { retries: 9 });
});
