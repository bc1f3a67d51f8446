// What `./x package` left in target/package, used on a system that has Node and no Rust.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { agent, post } from "../support/agent.mjs";
import { closeBrowser } from "../support/browser.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { underWine, windows } from "../windows/support/wine.mjs";
import { packages, servesPreviews } from "./support.mjs";

after(closeBrowser);

const file = (pattern) =>
  join(
    packages,
    readdirSync(packages).find((name) => pattern.test(name)),
  );
const [launcher, forLinux, forWindows] = [/^agentui-[\d.]+\.tgz/, /linux.*\.tgz/, /win32.*\.tgz/].map(file);
const output = (program, args, cwd) => execFileSync(program, args, { cwd, encoding: "utf8" });

/** A sandbox whose PATH has only what npm needs. */
async function withoutRust(t) {
  const box = await sandbox(t);
  box.env.PATH = join(box.home, "path");
  mkdirSync(box.env.PATH);
  for (const name of ["node", "npm", "npx", "sh"])
    symlinkSync(output("which", [name]).trim(), join(box.env.PATH, name));
  async function succeed(bin, ...args) {
    const { code, stdout, stderr } = await box.run(args, { bin });
    assert.equal(code, 0, stdout + stderr);
    return stdout;
  }
  return { ...box, succeed };
}

test("the checksums cover every file", () => {
  const checked = output("sha256sum", ["--check", "SHA256SUMS"], packages).match(/^.*(?=: OK$)/gm);
  assert.deepEqual([...checked, "SHA256SUMS"].sort(), readdirSync(packages).sort());
});

test("the Linux archive has a static binary, and the notices of what is in it", async (t) => {
  const box = await sandbox(t);
  output("tar", ["-xzf", file(/linux.*\.tar\.gz/), "--strip-components", "1"], box.project);
  assert.doesNotMatch(output("readelf", ["-ld", "agentui"], box.project), /INTERP|NEEDED/);
  const notices = readFileSync(join(box.project, "THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const work of [/^tokio \d/m, /^leptos \d/m, /K\.Kosako/, /three\.js authors/, /^musl$/m, /Sublime/]) {
    assert.match(notices, work);
  }
  assert.doesNotMatch(notices, /^(proptest|agentui-\w+) \d/m);
  await servesPreviews(box, join(box.project, "agentui"));
});

test("the Windows archive has a binary that needs no other file", async (t) => {
  const box = await windows(t);
  output("unzip", ["-qj", file(/\.zip/), "*/agentui.exe", "*/THIRD-PARTY-NOTICES.txt"], box.project);
  assert.match(readFileSync(join(box.project, "THIRD-PARTY-NOTICES.txt"), "utf8"), /^windows-sys \d/m);
  const bin = underWine(join(box.project, "agentui.exe"));
  await servesPreviews(box, bin);
  await box.run(["stop"], { bin });
});

test("a global install runs the demo, and passes on its output, its exit code and a signal", async (t) => {
  const box = await withoutRust(t);
  await box.succeed("npm", "install", "--global", "--offline", "--prefix", box.home, launcher, forLinux);
  const bin = join(box.home, "bin/agentui");
  const demo = box.start(["demo"], { bin });
  await until(() => demo.output.stderr.includes("Each answer is printed"));
  const { sessions } = await (await agent(box, { bin })).call("ui_get_state");
  assert.equal(sessions.length, 5);
  await post(box, sessions[0].sessionId, "dismiss");
  await until(() => demo.output.stdout.includes(sessions[0].sessionId));
  demo.child.kill("SIGINT");
  assert.equal((await demo.exited).code, 0);
  assert.equal((await box.run(["--no-such-flag"], { bin })).code, 2);
});

test("what `install` registers through npx outlives npm's cache, and starts no Node", async (t) => {
  const box = await withoutRust(t);
  const npx = ["npx", "--yes", "--offline", "--package", launcher, "--package", forLinux, "agentui"];
  await box.succeed(...npx, "install", "--only", "claude-code");
  for (const folder of [".npm", "path"]) rmSync(join(box.home, folder), { recursive: true });

  const { command } = JSON.parse(readFileSync(join(box.home, ".claude.json"), "utf8")).mcpServers.agentui;
  assert.match(await box.succeed(command, "doctor"), /No faults found/);
  await servesPreviews(box, command);
});

test("the launcher names the package that it lacks, and each package is for its own system", async (t) => {
  const box = await withoutRust(t);
  await box.succeed("npm", "install", "--offline", "--omit=optional", "--prefix", box.project, launcher);
  const { code, stderr } = await box.run([], { bin: join(box.project, "node_modules/.bin/agentui") });
  assert.equal(code, 1);
  assert.match(stderr, /agentui-linux-\w+ is not installed/);

  const manifest = (tarball) => JSON.parse(output("tar", ["-xOzf", tarball, "package/package.json"]));
  const binaries = [forLinux, forWindows].map(manifest);
  const versions = Object.fromEntries(binaries.map(({ name, version }) => [name, version]));
  assert.deepEqual(manifest(launcher).optionalDependencies, versions);
  assert.deepEqual(
    binaries.flatMap(({ os }) => os),
    ["linux", "win32"],
  );
});
