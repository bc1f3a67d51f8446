// Some clients check a call against the advertised schema, and never send one that fails.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";

import { agent } from "../support/agent.mjs";
import { root, sandbox } from "../support/sandbox.mjs";

const read = (...path) => readFileSync(join(root, ...path), "utf8");

/** Gives a function that says what a client would find wrong with a call. */
async function validator(t) {
  const { tools } = await (await agent(await sandbox(t))).client.listTools();
  const ajv = new AjvJsonSchemaValidator();
  const checks = new Map(tools.map(({ name, inputSchema }) => [name, ajv.getValidator(inputSchema)]));
  return (tool, args) => checks.get(tool)(args).errorMessage;
}

test("every call in the skill, the docs and the examples fits the advertised schemas", async (t) => {
  const objection = await validator(t);
  const pages = ["README.md", "skills/agentui/SKILL.md", ...readdirSync(join(root, "docs")).map((n) => `docs/${n}`)];
  const blocks = pages.flatMap((page) => [...read(page).matchAll(/```json\n(.*?)```/gs)].map((found) => found[1]));
  const examples = readdirSync(join(root, "examples"), { recursive: true }).filter((name) => name.endsWith(".json"));
  const calls = [...blocks, ...examples.map((name) => read("examples", name))].filter((text) => /"tool":/.test(text));
  assert.ok(calls.length >= 25, `only ${calls.length} calls were found`);
  for (const text of calls) {
    const { tool, arguments: args } = JSON.parse(text);
    assert.equal(objection(tool, args), undefined, text);
  }
  assert.match(objection("ui_ask", { question: "Go?", content: [7] }), /content/);
});

test("a field that release 0.1.0 did not declare may still hold anything", async (t) => {
  const objection = await validator(t);
  for (const value of [null, true, 7, "text", [[1]], { x: 1 }]) {
    const having = (...keys) => Object.fromEntries(keys.map((key) => [key, value]));
    const controls = [{ id: "a", ...having("default", "axes", "required", "other", "labels") }];
    const content = [{ kind: "sample", ...having("bind", "rows", "verdict", "args", "over", "id", "label", "rule") }];
    assert.equal(objection("ui_ask", { question: "Go?", fields: controls, content }), undefined);
    const actions = [{ label: "Go", ...having("description", "image") }];
    assert.equal(objection("ui_create", { spec: { title: "Go?", controls, content, actions } }), undefined);
  }
});

test("no tool is marked as reaching the outside world, for which Codex would ask approval", async (t) => {
  const { tools } = await (await agent(await sandbox(t))).client.listTools();
  const unmarked = tools.filter(({ annotations }) => !annotations.readOnlyHint && annotations.openWorldHint !== false);
  assert.deepEqual(unmarked, []);
});

test("a vector takes a unit, and a default written by axis", async (t) => {
  const claude = await agent(await sandbox(t));
  const controls = [
    { id: "offset", type: "vector", unit: "px", default: { y: 2, x: 1 } },
    { id: "light", default: { x: 1, y: 2, z: 3 } },
  ];
  const { values } = await claude.call("ui_create", { spec: { title: "Where?", controls } });
  assert.deepEqual(values, { offset: [1, 2], light: [1, 2, 3] });
  const odd = { title: "Where?", controls: [{ id: "at", default: { x: 1, w: 2 } }] };
  assert.match(await claude.refusal("ui_create", { spec: odd }), /default: found an object/);
});
