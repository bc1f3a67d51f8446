// What doctor says about registrations and skills. doctor-server.test.mjs covers the server and the exit status.
import assert from "node:assert/strict";
import { chmodSync, rmSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { claudeSkill, command, configs, home, launch, sharedSkill } from "./home.mjs";

/** Doctor's findings about everything but the server. */
async function examine(box) {
  const { stdout } = await box.run(["doctor"]);
  const findings = [...stdout.matchAll(/^(ok|FAULT) +(\S+) +(.*)(?:\n +fix: (.*))?/gm)]
    .map(([, verdict, subject, detail, fix]) => ({ verdict, subject, detail, fix }))
    .filter(({ subject }) => subject !== "server");
  assert.ok(findings.length > 0, stdout);
  return { findings, faults: findings.filter(({ verdict }) => verdict === "FAULT") };
}

async function installed(t, ids) {
  const box = await home(t);
  await box.succeed(["install", "--only", ids]);
  return box;
}

const setEntry = (box, fields) =>
  box.write(configs.cursor, JSON.stringify({ mcpServers: { agentui: { ...launch, ...fields } } }));

function pointAtScript(box, mode) {
  box.write("other", "#!/bin/sh\n");
  chmodSync(box.path("other"), mode);
  setEntry(box, { command: box.path("other") });
}

test("a fresh install of every client has no faults", async (t) => {
  const { findings, faults } = await examine(await installed(t, Object.keys(configs).join(",")));
  assert.deepEqual(faults, []);
  assert.deepEqual(
    findings.map(({ subject }) => subject),
    [...Object.keys(configs), ...Array(4).fill("hooks"), "skill", "skill"],
  );
});

test("a link to this binary is this binary", async (t) => {
  const box = await installed(t, "cursor");
  symlinkSync(command, box.path("link"));
  setEntry(box, { command: box.path("link") });
  assert.deepEqual((await examine(box)).faults, []);
});

const repairable = [
  ["no entry", "cursor", /not registered/, (box) => box.write(configs.cursor, "{}")],
  ["a binary that is gone", "cursor", /gone, which is gone/, (box) => setEntry(box, { command: box.path("gone") })],
  ["another binary", "cursor", /another binary/, (box) => pointAtScript(box, 0o755)],
  ["a file that cannot run", "cursor", /cannot be run/, (box) => pointAtScript(box, 0o644)],
  ["a bare name", "cursor", /not an absolute path/, (box) => setEntry(box, { command: "agentui" })],
  ["no command", "cursor", /no command/, (box) => setEntry(box, { command: undefined })],
  ["wrong arguments", "cursor", /`args`/, (box) => setEntry(box, { args: [] })],
  ["a missing skill", "skill", /\.claude.*missing/, (box) => rmSync(box.path(claudeSkill))],
  ["an outdated skill", "skill", /\.agents.*outdated/, (box) => box.write(sharedSkill, "old")],
];

for (const [name, subject, detail, damage] of repairable) {
  test(`${name} is a fault, and its fix works as printed`, async (t) => {
    const box = await installed(t, "claude-code,cursor");
    damage(box);
    const { faults } = await examine(box);
    assert.equal(faults.length, 1, JSON.stringify(faults));
    assert.equal(faults[0].subject, subject);
    assert.match(faults[0].detail, detail);

    await box.succeed(["-c", faults[0].fix.match(/^run `(.*)`$/)[1]], { bin: "/bin/sh" });
    assert.deepEqual((await examine(box)).faults, []);
  });
}

const manual = [
  ["an unparsable config", /mcp\.json: it is not valid JSON.*line 1/, /correct the file/, configs.cursor, "{"],
  ["a server that is switched off", /switched off/, /remove `disabled`/, configs.cursor, { disabled: true }],
  ["a remote namesake", /remote server/, /rename/, configs.cursor, { url: "https://example.com/mcp" }],
];

for (const [name, detail, fix, file, contents] of manual) {
  test(`${name} is a fault that doctor leaves to the person`, async (t) => {
    const box = await installed(t, "cursor");
    if (typeof contents === "string") box.write(file, contents);
    else setEntry(box, contents);
    const before = box.read(file);
    const { faults } = await examine(box);
    assert.equal(faults.length, 1, JSON.stringify(faults));
    assert.match(faults[0].detail, detail);
    assert.match(faults[0].fix, fix);
    assert.equal(box.read(file), before);
  });
}

test("a comment is a fault only for a client that reads plain JSON", async (t) => {
  const box = await installed(t, "claude-code,zed");
  for (const id of ["claude-code", "zed"]) box.write(configs[id], `// mine\n${box.read(configs[id])}`);
  const { faults } = await examine(box);
  assert.deepEqual(
    faults.map(({ subject }) => subject),
    ["claude-code"],
  );
  assert.match(faults[0].detail, /only plain JSON.*line 1/);
});

test("having no client is a fault", async (t) => {
  const { faults } = await examine(await home(t));
  assert.match(faults[0].detail, /no MCP client/);
  assert.match(faults[0].fix, /--only/);
});
