// Large things are stored once, and their disk and memory come back.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { restore } from "../fixtures/release.mjs";
import { agent, hubStatus, post } from "../support/agent.mjs";
import { blobsOf, bytesIn } from "../support/disk.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { databaseOf, sqlite } from "../support/sqlite.mjs";
import { tab } from "../support/tab.mjs";
import { kilobytesUsed, needsProc } from "./machine.mjs";

const KB = 1024;
const png = (size) => Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), randomBytes(size)]);
const text = (word, size) => `${word} `.repeat(size / (word.length + 1));

test("an image is stored once, however often and by whomever it is sent", async (t) => {
  const box = await sandbox(t);
  const claude = await agent(box);
  const image = png(200 * KB);
  writeFileSync(join(box.project, "shot.png"), image);
  const spec = { title: "Right?", content: { kind: "image", path: "shot.png" } };
  const [{ sessionId }, other] = [await claude.call("ui_create", { spec }), await claude.call("ui_create", { spec })];
  for (let round = 0; round < 5; round++) await claude.call("ui_update", { sessionId, spec });
  const uri = JSON.stringify(`data:image/png;base64,${image.toString("base64")}`);
  assert.equal(blobsOf(box).length, 1);
  const paste = async () => JSON.parse((await post(box, sessionId, "image", uri)).text);
  const pasted = [await paste(), await paste()];
  const path = join(box.data, "files", sessionId, pasted[0]);
  assert.equal(statSync(path).nlink, 3);
  // An agent may edit the file that it is given, which must change no question's evidence.
  writeFileSync(path, "cropped");

  await post(box, sessionId, "answer", { images: pasted });
  await claude.ending(sessionId);
  await claude.call("ui_close", { sessionId, deleteFiles: true });
  const { asset } = (await (await tab(box)).watch(other.sessionId)).question.definition.spec.content[0];
  assert.ok(
    image.equals(Buffer.from(await (await fetch(`${box.url}/asset/${other.sessionId}/${asset}`)).arrayBuffer())),
  );
  await claude.call("ui_close", { sessionId: other.sessionId, deleteFiles: true });
  assert.deepEqual(blobsOf(box), []);
});

test("a long text that an update replaces is kept for 50 rounds, and a saved widget has the whole of the new one", async (t) => {
  const box = await sandbox(t);
  const claude = await agent(box);
  const spec = (word) => ({ title: "Plan", content: text(word, 50 * KB), actions: ["Yes", "No"] });
  const { sessionId } = await claude.call("ui_create", { spec: spec("first") });
  await claude.call("ui_update", { sessionId, spec: spec("second") });
  assert.equal((await tab(box)).hello.inbox.rows[0].card.quick, null, "it could be answered unread");
  assert.equal(blobsOf(box).length, 2);
  for (let round = 0; round < 50; round++) {
    await claude.call("ui_update", {
      sessionId,
      spec: { ...spec("second"), content: [spec("second").content, `${round}`] },
    });
  }
  await until(() => blobsOf(box).length === 1);
  const { path } = await claude.call("ui_save", { name: "Plan", sessionId });
  const [block] = JSON.parse(readFileSync(join(path, "widget.json"), "utf8")).spec.content;
  assert.deepEqual([block.value, block.stored], [spec("second").content, undefined]);
});

test("a listing loads no evidence", needsProc, async (t) => {
  const box = await sandbox(t);
  const claude = await agent(box);
  for (let count = 0; count < 20; count++)
    await claude.call("ui_ask", {
      question: "Q",
      content: count % 2 ? text("a", 1024 * KB) : Array(100).fill(text("b", 15 * KB)),
    });
  await box.run(["stop"]);
  await claude.call("ui_wait", { sessionId: (await claude.call("ui_ask", { question: "Q" })).sessionId, timeoutMs: 0 });
  const { pid } = await hubStatus(box);
  const before = kilobytesUsed(pid);
  assert.equal((await claude.call("ui_get_state")).sessions.length, 21);
  assert.ok(kilobytesUsed(pid) - before < 4 * KB, `it grew by ${kilobytesUsed(pid) - before} KB`);
});

test("prune gives the disk back, and tabs stay connected and are told", async (t) => {
  const box = await sandbox(t);
  const claude = await agent(box);
  const ask = async (content) => (await claude.call("ui_ask", { question: "Q", content })).sessionId;
  const kept = await ask(text("shared", 100 * KB));
  const doomed = [];
  for (let count = 0; count < 8; count++) {
    const inline = Array.from({ length: 190 }, () => text("short", KB));
    doomed.push(await ask([text("shared", 100 * KB), text(`own${count}`, 200 * KB), ...inline]));
    await claude.call("ui_close", { sessionId: doomed.at(-1) });
  }
  const person = await tab(box);
  await person.watch(doomed[0]);
  assert.ok(bytesIn(box.data) > 3_000 * KB);

  assert.match((await box.run(["prune", "--older-than", "0"])).stdout, /^Deleted 8 /);
  assert.ok(bytesIn(box.data) < 500 * KB, `${bytesIn(box.data)} bytes are left`);
  assert.equal((await person.take("missing")).id, doomed[0]);
  assert.deepEqual(
    (await person.take("hello")).inbox.rows.map(({ id }) => id),
    [kept],
  );
  assert.match((await person.watch(kept)).question.definition.spec.content[0].html, /shared shared/);
});

test("after a prune beside an agent that keeps asking, the log's space comes back at the next pause", async (t) => {
  const box = await sandbox(t);
  const claude = await agent(box);
  const content = Array.from({ length: 190 }, () => text("short", KB));
  for (let count = 0; count < 8; count++) {
    await claude.call("ui_close", { sessionId: (await claude.call("ui_ask", { question: "Q", content })).sessionId });
  }
  let isPruning = true;
  const pruned = box.run(["prune", "--older-than", "0"]).finally(() => (isPruning = false));
  while (isPruning) await claude.call("ui_ask", { question: "Meanwhile" });
  assert.match((await pruned).stdout, /^Deleted 8 /);
  await until(() => statSync(`${databaseOf(box)}-wal`).size < 500 * KB);
});

test("the long texts and images of 0.1.0 move out of the database, and read as before", async (t) => {
  const box = await sandbox(t);
  const { questions } = restore(box, "0.1.0");
  const [id] = Object.entries(questions).find(([, { title }]) => title === "Open");
  const block = JSON.stringify({ kind: "markdown", value: text("old", 2048 * KB), bind: false });
  sqlite(
    box,
    `UPDATE definitions SET definition = json_set(definition, '$.spec.content', json('[${block}]')) WHERE question_id = '${id}';`,
  );
  const assets = sqlite(box, "SELECT question_id || '/' || id, lower(hex(bytes)) FROM assets;").trim().split("\n");

  await box.run(["open"]);
  assert.ok(statSync(databaseOf(box)).size < 500 * KB);
  assert.equal(sqlite(box, "PRAGMA auto_vacuum; SELECT sum(length(inline_bytes)) FROM assets;"), "2\n0\n");
  assert.match((await (await tab(box)).watch(id)).question.definition.spec.content[0].html, /old old old/);
  for (const [path, hex] of assets.map((line) => line.split("|"))) {
    assert.equal(Buffer.from(await (await fetch(`${box.url}/asset/${path}`)).arrayBuffer()).toString("hex"), hex);
  }
});

test("a question whose text has been lost says so, and can be dismissed but not answered", async (t) => {
  const box = await sandbox(t);
  const question = { question: "Plan?", options: ["Yes", "No"], content: text("step", 50 * KB) };
  const { sessionId } = await (await agent(box)).call("ui_ask", question);
  rmSync(join(box.data, "blobs"), { recursive: true });
  const person = await tab(box);
  assert.match(JSON.stringify(await person.watch(sessionId)), /Something is missing here/);
  assert.match(await person.input(sessionId, { answer: { actionId: "yes" } }), /is missing/);
  assert.equal(await person.input(sessionId, { dismiss: {} }), undefined);
});
