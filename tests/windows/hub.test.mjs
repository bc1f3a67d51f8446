// The main jobs of the Windows binary, under Wine.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { bash, followInbox, hook } from "../hooks/support.mjs";
import { agent, example, hubStatus, post } from "../support/agent.mjs";
import { closeBrowser, openPage } from "../support/browser.mjs";
import { root, until } from "../support/sandbox.mjs";
import { compile, exe, onWindows, underWine, windows, wine } from "./support/wine.mjs";

after(closeBrowser);

const YES = { actionId: "submit" };

/** Runs the binary as `caller.c` does. */
function call(box, args, { env, ...options } = {}) {
  const bin = underWine(compile("caller", join(box.home, "caller.exe")));
  return box.start([], { bin, env: { RUN: `"${onWindows(exe)}" ${args}`, ...env }, ...options });
}

/** The caller ends when its pipe does. Its own stdout may stay open, in a service that Wine started meanwhile. */
async function callDemo(box, env) {
  const { child, output } = call(box, "demo --no-wait", { env });
  await until(() => child.exitCode !== null && output.stdout.endsWith("\n"), "the caller's pipe to end");
  assert.match(output.stdout, /5 questions are waiting/);
}

test("ten agents share one hub, and each gets its own answer although that hub is killed", async (t) => {
  const box = await windows(t);
  const agents = await Promise.all(Array.from({ length: 10 }, () => agent(box)));
  const asked = await Promise.all(agents.map((one, place) => one.call("ui_ask", { question: `Number ${place}?` })));
  assert.deepEqual([...new Set(asked.map(({ url }) => new URL(url).origin))], [box.url]);
  const endings = Promise.all(agents.map((one, place) => one.ending(asked[place].sessionId)));

  const { pid } = await hubStatus(box);
  wine("wine", "taskkill", "/F", "/PID", `${pid}`);
  await until(async () => ![pid, undefined].includes((await hubStatus(box)).pid));
  for (const { sessionId } of asked) await post(box, sessionId, "answer", { ...YES, comment: sessionId });
  assert.deepEqual(
    (await endings).map(({ output }) => output.comments[0].text),
    asked.map(({ sessionId }) => sessionId),
  );
});

test("the page shows a preview, a diagram and a computed block, and its answer outlasts a restart", async (t) => {
  const box = await windows(t);
  const claude = await agent(box);
  const { url, sessionId } = await claude.call(...example("tune"));
  const page = await openPage(box, url);
  await page.frameLocator("iframe").getByText("#4a5bd9").first().waitFor();
  await page.getByRole("button", { name: "Use these" }).click();
  await until(async () => (await post(box, sessionId, "answer", YES)).status === 409);
  await box.run(["stop"]);
  assert.equal((await claude.ending(sessionId)).output.choice, "keep");

  writeFileSync(join(box.project, "plan.md"), "# Plan\r\n\r\n```mermaid\r\ngraph LR\r\nA --> B\r\n```\r\n");
  const plan = await claude.call("ui_ask", { question: "Go?", content: [{ kind: "markdown", path: ".\\plan.md" }] });
  assert.equal(plan.warnings, undefined);
  await page.goto(plan.url);
  await page.locator("main img").first().waitFor();

  const spec = JSON.parse(readFileSync(join(root, "examples/backoff/question.json"), "utf8"));
  mkdirSync(join(box.project, "target"));
  const build = "--edition 2024 --crate-type cdylib --target wasm32-unknown-unknown -O -C strip=symbols".split(" ");
  execFileSync("rustc", [
    ...build,
    join(root, "examples/backoff/module.rs"),
    "-o",
    join(box.project, "target/backoff.wasm"),
  ]);
  const computed = await claude.call(spec.tool, spec.arguments);
  await post(box, computed.sessionId, "answer", YES);
  assert.ok(Object.keys((await claude.ending(computed.sessionId)).output.computed).length > 0);
});

test("the hub holds neither its caller's pipe nor its place in the caller's job", async (t) => {
  const box = await windows(t);
  await callDemo(box);
  assert.equal((await fetch(box.url)).status, 200);
});

test("a hub starts in a job that nobody may leave", async (t) => {
  await callDemo(await windows(t), { CONFINE: "1" });
});

test("the program can be replaced while its hub runs, and the new one takes over", async (t) => {
  const box = await windows(t);
  const installed = join(box.home, "agentui.exe");
  copyFileSync(exe, installed);
  const bin = underWine(installed);
  await box.run(["demo", "--no-wait"], { bin });
  const { pid } = await hubStatus(box);
  wine("wine", "cmd", "/c", "del", onWindows(installed));
  assert.ok(!existsSync(installed));

  copyFileSync(exe, installed);
  assert.equal((await box.run(["demo", "--no-wait"], { bin })).code, 0);
  assert.ok(![pid, undefined].includes((await hubStatus(box)).pid));
});

test("the history knows the folder that it is run in", async (t) => {
  const box = await windows(t);
  await (await agent(box)).call("ui_ask", { question: "Use Redis?" });
  assert.match((await box.run(["history", "--project", "."])).stdout, /Use Redis/);
});

test("a hub starts although its log has grown large", async (t) => {
  const box = await windows(t);
  mkdirSync(box.data);
  writeFileSync(join(box.data, "hub.log"), "x".repeat(2 << 20));
  assert.equal((await box.run(["open"])).code, 0);
  assert.ok(statSync(join(box.data, "hub.log")).size < 1000);
});

test("a hook's card gives the person's decision to its client", async (t) => {
  const box = await windows(t);
  const inbox = await followInbox(box);
  const { exited } = hook(box, "claude-code", "PermissionRequest", { ...bash("dir"), cwd: onWindows(box.project) });
  await inbox.input((await inbox.waiting()).id, { answer: { actionId: "allow_once" } });
  assert.deepEqual(JSON.parse((await exited).stdout).hookSpecificOutput.decision, { behavior: "allow" });
});

test("a hook whose client no longer listens withdraws its card", async (t) => {
  const box = await windows(t);
  const inbox = await followInbox(box);
  const event = {
    session_id: "one",
    cwd: onWindows(box.project),
    hook_event_name: "PermissionRequest",
    ...bash("dir"),
  };
  call(box, "hook claude-code", { input: JSON.stringify(event), env: { ABANDON: "gone" } });
  const { id } = await inbox.waiting();
  writeFileSync(join(box.project, "gone"), "");
  assert.equal((await inbox.row((row) => row.card.ending)).id, id);
});
