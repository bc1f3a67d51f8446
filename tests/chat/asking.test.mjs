// A model's questions and an agent's approvals in the chat, and the switch that skips the approvals.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { asks, open, openai, says } from "../prompt/support/server.mjs";
import { scripted, withAgent } from "../prompt/support/terminal.mjs";
import { until } from "../support/sandbox.mjs";
import { chat, pick, saved } from "./support.mjs";

const QUESTION = { question: "Which database?", options: ["Postgres", "SQLite"] };
const waiting = async (box) => JSON.parse((await box.run(["status", "--json"])).stdout).waiting;
const isAsking = (term, text) => term.until(() => term.modes().alternate && term.screen().includes(text));

async function answerInPage(box, term, actionId) {
  const [, id] = /\/s\/(\w+)/.exec(term.scrollback());
  const { status } = await fetch(`${box.url}/api/session/${id}/answer`, {
    method: "POST",
    body: JSON.stringify({ actionId }),
  });
  assert.equal(status, 200);
}

for (const [where, answer] of [
  ["in place", (box, term) => pick(term, "2")],
  ["in the page", (box, term) => answerInPage(box, term, "sqlite")],
]) {
  test(`a model's question is answered ${where}, and the reply goes on`, async (t) => {
    const box = await scripted(t, openai, [asks(QUESTION), says("SQLite it is.")]);
    const term = await chat(box);
    await term.enter("Set it up");
    await isAsking(term, "Postgres");
    await answer(box, term);
    await term.shows("SQLite it is.");
    await term.ready();
    assert.match(
      term.scrollback(),
      /Let me ask\.\n\? Which database\?\n {2}http\S+\n→ SQLite\nSQLite it is\.\n\nmain ›$/,
    );
    assert.equal(JSON.parse(box.messages(1).at(-1).content).choice, "sqlite");
  });
}

test("a question can be put aside and shown again, and Ctrl-C withdraws it", async (t) => {
  const box = await scripted(t, openai, [asks(QUESTION)]);
  const term = await chat(box);
  await term.enter("Set it up");
  await isAsking(term, "Postgres");
  await pick(term, "Escape");
  await term.shows("Enter shows the question");
  term.press("Enter");
  await isAsking(term, "Postgres");
  term.press("Ctrl-C");
  await term.shows("· Stopped");
  assert.deepEqual([await term.ready(), await waiting(box)], ["main", 0]);
});

test("what is being typed when a question comes does not answer it, and is kept", async (t) => {
  let response;
  const box = await scripted(t, openai, [(started) => (response = open(started)), says("Fine.")]);
  const term = await chat(box);
  await term.enter("Set it up");
  await until(() => response);
  await term.shows("Ctrl-C stops");
  const typing = setInterval(() => term.type("1"), 30);
  t.after(() => clearInterval(typing));
  await term.shows("kept for your next prompt");
  response.end(asks(QUESTION).join(""));
  await term.shows("opens when you stop typing");
  clearInterval(typing);
  await isAsking(term, "Postgres");
  await answerInPage(box, term, "sqlite");
  await term.shows(/→ SQLite\nFine\.\n\nmain › 1+/);
});

test("a question that outlived its turn is shown by /answer, and the next turn gets the answer", async (t) => {
  const box = await scripted(t, openai, [asks(QUESTION), says("Noted.")]);
  const run = box.begin("Set it up", "--ask");
  await until(
    async () =>
      (await saved(box)).length &&
      JSON.stringify(await box.turns({ id: (await saved(box))[0].conversation_id })).includes("Which"),
  );
  run.child.kill("SIGKILL");
  await run.ended;
  await box.run(["stop"]);
  const term = await chat(box, ["-c"]);
  await term.enter("/answer");
  await isAsking(term, "Postgres");
  await pick(term, "1");
  await term.say("Go on");
  assert.match(box.sent(1)[1], /Answer: Postgres/);
  assert.match(await term.say("/answer"), /no open question/);
});

test("with asking off a model is offered no tool, and an agent is refused", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  const term = await chat(box, ["--no-ask"]);
  for (const line of ["one", "/ask on", "two"]) await term.say(line);
  assert.deepEqual(
    box.requests.map(({ body }) => body.tools?.length),
    [undefined, 1],
  );

  const agent = await chat(await withAgent(t), ["--auto"]);
  await agent.say("/ask off");
  assert.match(await agent.say("/auto on"), /needs \/ask on/);
  assert.match(await agent.say("permission"), /Unsupported action: Run make/);
});

test("an approval shows its command, and is answered in place", async (t) => {
  const term = await chat(await withAgent(t));
  await term.enter("build");
  await isAsking(term, "make clean all");
  await pick(term, "1");
  await term.shows("→ Allow once\nGot id-allow_once.");
});

test("auto allows once, prints and records each grant, and otherwise asks", async (t) => {
  const box = await withAgent(t);
  const term = await chat(box);
  assert.match(await term.say("/auto"), /Auto is off/);
  await term.say("/auto on");
  assert.match(
    await term.say("build"),
    /· Allowed once without asking: Run make\n {2}│ make clean all\n.*\/srv\/app.*\nGot id-allow_once\.$/,
  );
  assert.match(
    await term.say("edit"),
    /without asking: Edit retry.toml\n {2}│ \/srv\/app\/retry.toml\nGot id-allow_once\.$/,
  );
  assert.deepEqual([await term.ready(), existsSync(join(box.data, "hub.lock"))], ["main AUTO", false]);
  const { stdout } = await box.run(["conversations", "show", (await saved(box))[0].conversation_id]);
  assert.equal(stdout.match(/Allowed once without asking/g).length, 2);

  await term.enter("lasting");
  await isAsking(term, "Trust this server");
  assert.doesNotMatch(term.scrollback(), /id-allow_always/);
});

test("the record of a grant has every line and character of what was granted", async (t) => {
  const box = await withAgent(t);
  await (await chat(box, ["--auto"])).say("script");
  const [{ reply }] = await box.turns({ id: (await saved(box))[0].conversation_id });
  const lines = reply[0].note.split("\n  │ ");
  assert.deepEqual([lines[1], lines[3]], ["echo hi # note", '{"argv":["sh","-c"]}']);
  assert.match(lines[2], /^echo <?\S+>?\]0;hidden x{1500} tail$/);
  assert.ok(!reply[0].note.includes("\x1b"));
});

test("auto holds for one conversation and one backend, and is never stored", async (t) => {
  const box = await withAgent(t);
  const config = readFileSync(box.config, "utf8");
  const { id } = await box.prompt("first");
  const term = await chat(box, ["--auto"], { env: { AGENT_UI_BASE_URL: box.url, AGENT_UI_MODEL: "m" } });
  assert.equal(await term.ready(), "env AUTO");
  for (const line of ["/backend main", "/new", `/resume ${id}`, "/auto off"]) {
    await term.say(line);
    assert.equal(await term.ready(), "main", line);
    await term.say("/auto on");
  }
  await term.say("build");
  await term.enter("/quit");
  await term.exited;

  const again = await chat(box, ["--conversation-id", id]);
  assert.deepEqual([await again.ready(), readFileSync(box.config, "utf8")], ["main", config]);
  await again.enter("build");
  await isAsking(again, "make clean all");
});
