// What the person sent reaches every kind of caller, however the question ends.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { agent, post } from "../support/agent.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { tab } from "../support/tab.mjs";

const form = { question: "Go?", fields: [{ id: "name", default: "" }], options: ["Yes", "No"] };
const PNG = JSON.stringify("data:image/png;base64,iVBORw0KGgoAAAANSUhEUg==");
const texts = (comments) => comments.map(({ text }) => text);
const pictures = ({ content }) => content.filter(({ type }) => type === "image").length;

async function attended(t) {
  const box = await sandbox(t);
  const claude = await agent(box);
  await claude.call("ui_get_state");
  const person = await tab(box);
  const seen = new Set();
  /** The id of the next question to arrive. */
  async function arrival() {
    const { id } = await person.take("row", (row) => !seen.has(row.id));
    seen.add(id);
    return id;
  }
  return { box, claude, person, arrival };
}

test("every caller gets the comments and entries of a question that ends without an answer", async (t) => {
  const { box, claude, person, arrival } = await attended(t);
  async function speak() {
    const id = await arrival();
    await person.input(id, { commit: { name: "half a thought" } });
    await person.input(id, { comment: { key: "k", text: "wrong repo" } });
    return id;
  }
  const dismiss = async () => post(box, await speak(), "dismiss");
  writeFileSync(join(box.project, "call.json"), JSON.stringify({ tool: "ui_ask", arguments: form }));
  const printed = async ({ exited }) => JSON.parse((await exited).stdout);
  const asked = async () => (await claude.call("ui_ask", form)).sessionId;
  const callers = {
    "a waiting ui_ask": async () => (await Promise.all([claude.call("ui_ask", { ...form, wait: true }), dismiss()]))[0],
    ui_close: async () => claude.call("ui_close", { sessionId: (await asked(), await speak()) }),
    "ui_wait, after another result had the events": async () => {
      const sessionId = (await asked(), await speak());
      await claude.call("ui_wait", { sessionId });
      await post(box, sessionId, "dismiss");
      return claude.ending(sessionId);
    },
    "agentui ask": async () => (await Promise.all([printed(box.start(["ask", "--spec", "call.json"])), dismiss()]))[0],
    "agentui ask, interrupted": async () => {
      const run = box.start(["ask", "--spec", "call.json"]);
      await speak();
      run.child.kill("SIGINT");
      return printed(run);
    },
  };
  for (const [caller, collect] of Object.entries(callers)) {
    const { comments, entered } = await collect();
    assert.deepEqual([texts(comments), entered], [["wrong repo"], { name: "half a thought" }], caller);
  }
});

test("a dismissal gives the notes that came with it", async (t) => {
  const { claude, person } = await attended(t);
  const { sessionId } = await claude.call("ui_ask", { ...form, content: "A plan" });
  const notes = [{ block: 0, lines: [1, 1], text: "too short" }];
  await person.input(sessionId, { close: { notes } });
  const { annotations, next } = await claude.call("ui_close", { sessionId });
  assert.deepEqual(annotations, [{ id: "n1", ...notes[0] }]);
  assert.match(next, /Read what the person wrote before that, in annotations/);
});

test("a repeated ask is a new question if the files that it names have changed", async (t) => {
  const { box, claude, person, arrival } = await attended(t);
  const call = { question: "Right?", options: ["Yes", "No"], content: { kind: "code", path: "a.txt" } };
  async function abandon(text) {
    writeFileSync(join(box.project, "a.txt"), text);
    const abort = new AbortController();
    const asking = claude.raw("ui_ask", { ...call, wait: true }, { signal: abort.signal });
    const id = await arrival();
    abort.abort();
    await assert.rejects(asking);
    await claude.call("ui_get_state");
    return id;
  }
  const stillOpen = await abandon("one");
  const answered = await abandon("two");
  assert.ok((await person.watch(stillOpen)).question.state.ending, "the outdated question can still be answered");
  await post(box, answered, "answer", { actionId: "yes" });
  const current = await abandon("three");
  // Read at another time, it is still the same file.
  await sleep(5);
  const again = await claude.call("ui_ask", call);
  assert.deepEqual([again.sessionId, again.status], [current, "asked"]);
  assert.deepEqual(
    [again.choice, again.superseded.map(({ sessionId, choice }) => [sessionId, choice])],
    [undefined, [[answered, "yes"]]],
  );
  const { sessionId, reason } = await claude.call("ui_wait", { timeoutMs: 0 });
  assert.deepEqual([sessionId, reason], [current, "timeout"]);
});

test("a comment comes on the first wait, behind any number of slider moves and preview events", async (t) => {
  const { claude, person } = await attended(t);
  const { sessionId } = await claude.call("ui_create", { spec: { title: "T", controls: form.fields } });
  for (let move = 0; move < 100; move++) {
    person.send({ input: { id: sessionId, input: { previewEvent: { name: "tick", data: "x".repeat(8000) } } } });
    person.send({ input: { id: sessionId, input: { commit: { name: `${move}`.padEnd(1000) } } } });
  }
  await person.input(sessionId, { comment: { key: "k", text: "too fast" } });
  const { events, values, moreEvents, skippedEvents } = await claude.call("ui_wait", { sessionId });
  assert.deepEqual([events.at(-1).payload.text, values.name.trim(), moreEvents], ["too fast", "99", undefined]);
  assert.match(skippedEvents, /^\d+ minor events/);
  assert.equal((await claude.call("ui_wait", { sessionId, timeoutMs: 0 })).reason, "timeout");
});

test("many notes stay in the result with shorter quotes, and the file has them whole", async (t) => {
  const { box, claude } = await attended(t);
  const quote = "a long line of code that goes on and on, as they do, for most of the width of the page\n".repeat(13);
  for (const [count, isAllThere] of [
    [27, true],
    [400, false],
  ]) {
    const { sessionId } = await claude.call("ui_ask", form);
    const notes = Array.from({ length: count }, (_, index) => ({ block: 0, quote, text: `note ${index}` }));
    await post(box, sessionId, "answer", { actionId: "no", notes });
    const { output, truncated, next } = await claude.ending(sessionId);
    assert.ok(output.annotations.length >= 27);
    assert.deepEqual(texts(output.annotations), texts(notes).slice(0, isAllThere ? count : output.annotations.length));
    assert.match(next, /read truncated\.file/);
    assert.deepEqual(
      JSON.parse(readFileSync(truncated.file, "utf8")).output.annotations,
      notes.map((note, index) => ({ id: `n${index + 1}`, ...note })),
    );
  }
});

test("a pasted image comes as a picture once, and deleteFiles spares it until it has been given", async (t) => {
  const { box, claude } = await attended(t);
  const { sessionId } = await claude.call("ui_ask", form);
  const name = JSON.parse((await post(box, sessionId, "image", PNG)).text);
  await post(box, sessionId, "answer", { actionId: "no", images: [name] });
  const closed = await claude.raw("ui_close", { sessionId, deleteFiles: true });
  const [path] = closed.structuredContent.output.comments[0].images;
  assert.deepEqual([pictures(closed), existsSync(path)], [1, true]);
  for (const tool of ["ui_wait", "ui_get_state"]) {
    const again = await claude.raw(tool, { sessionId });
    assert.deepEqual([pictures(again), again.structuredContent.output.comments[0].images], [0, [path]]);
  }
  assert.equal(pictures(await (await agent(box)).raw("ui_get_state", { sessionId })), 1);
  await claude.call("ui_close", { sessionId, deleteFiles: true });
  await until(() => !existsSync(path));
});

test("a large form's own values are cut before a comment is", async (t) => {
  const { claude, person } = await attended(t);
  const fields = Array.from({ length: 60 }, (_, index) => ({ id: `f${index}`, default: "x".repeat(600) }));
  const { sessionId } = await claude.call("ui_ask", { question: "Q", fields });
  const text = "thought ".repeat(400).trim();
  await person.input(sessionId, { comment: { key: "k", text } });
  const { events, truncated } = await claude.call("ui_wait", { sessionId });
  assert.deepEqual([events.at(-1).payload.text, truncated.fields], [text, "values"]);
});
