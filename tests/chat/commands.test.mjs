// The chat's commands, and a conversation that is changed behind its back.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "../prompt/support/pictures.mjs";
import { openai, refuse, says, serve } from "../prompt/support/server.mjs";
import { scripted, terminal, withAgent } from "../prompt/support/terminal.mjs";
import { chat, saved } from "./support.mjs";

const titles = async (box) => (await saved(box)).map(({ title, turn_count }) => `${title} ${turn_count}`);

async function twoBackends(t, ...scriptsOfB) {
  const [a, b] = [await serve(t, says("From a.")), await serve(t, ...scriptsOfB, says("From b."))];
  const backend = ({ url }) => ({ kind: "openai", base_url: url, model: "m" });
  const tables = { a: backend(a), b: backend(b), keyed: { ...backend(b), api_key_env: "MISSING" } };
  return { a, b, tables, box: await terminal(t, tables) };
}

test("conversations are started, listed, resumed, split and put together again", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  const term = await chat(box);
  assert.match(await term.say("/split"), /no turns yet/);
  for (const line of ["apples", "pears", "/new", "cars"]) await term.say(line);
  assert.deepEqual(box.sent(2), ["user: cars"]);
  assert.match(await term.say("/list"), /^\* 1 {2}\w{10} {2}now +cars\n {2}2 {2}\w{10} {2}now +apples\n/);
  assert.match(await term.say("/resume 3"), /not shown a number 3/);
  assert.match(await term.say("/resume nosuchthing"), /no conversation "nosuchthing".*\/list/s);
  assert.match(await term.say("/resume 2"), /Turn 1, main\n› apples\nok\n\nTurn 2, main\n› pears\nok/);
  await term.say("plums");
  assert.equal(box.sent(3).length, 5);

  assert.match(await term.say("/split 9"), /turns 2 to 3/);
  await term.say("/split 2");
  assert.deepEqual(await titles(box), ["pears 2", "apples 1", "cars 1"]);
  await term.say("/unsplit");
  await term.say("figs");
  assert.deepEqual(await titles(box), ["apples 4", "cars 1"]);
  await term.enter("/quit");
  assert.equal((await term.exited).code, 0);

  const again = await chat(box, ["-c"]);
  assert.match(again.scrollback(), /^apples \(\w+\)\n· \/show prints the 1 earlier turn too\n\nTurn 2/);
  assert.match(await again.say("/show"), /^Turn 1, main\n› apples/);
});

test("the backend and the model change when told to, and not when one fails or the default moves", async (t) => {
  const { a, b, tables, box } = await twoBackends(t, refuse(401, "no"));
  const term = await chat(box);
  box.configure({ b: tables.b, ...tables });
  await term.say("/model large");
  await term.say("/system Be brief.");
  assert.deepEqual([await term.say("one"), await term.ready()], ["From a.", "a:large"]);
  assert.match(await term.say("/backend keyed"), /MISSING, which is not set/);
  assert.match(await term.say("/backend c"), /no backend "c".*\n {2}\/backend b/s);
  assert.match(await term.say("/backend"), /^b\n\* a\n {2}keyed/);
  assert.match(await term.say("/backend b"), /sends it this conversation so far/);
  assert.match(await term.say("two"), /Bad key/);
  assert.deepEqual([await term.say("three"), await term.ready()], ["From b.", "b"]);
  const sent = [...a.requests, ...b.requests].map(({ body }) => `${body.model} ${body.messages[0].content}`);
  assert.deepEqual(sent, ["large Be brief.", "m Be brief.", "m Be brief."]);
});

test("a backend that was chosen outlasts a split, and turns from elsewhere", async (t) => {
  const { a, box } = await twoBackends(t);
  const term = await chat(box);
  for (const line of ["one", "two", "/backend b", "/split", "/unsplit"]) await term.say(line);
  const id = (await saved(box))[0].conversation_id;
  await box.followUp({ id }, "elsewhere");
  await term.say("/show");
  await box.followUp({ id }, "elsewhere again");
  await term.enter("three");
  await term.shows(/sends your prompt to b\nb › three$/);
  term.press("Enter");
  await term.shows(/three\nFrom b\./);
  assert.equal(a.requests.length, 4);
});

test("a prompt waits if its backend has a new address, or its history was changed for one as long", async (t) => {
  const { b, tables, box } = await twoBackends(t);
  const term = await chat(box);
  await term.say("one");
  box.configure({ a: tables.b });
  await term.enter("two");
  await term.shows(new RegExp(`${b.url}.*not as it was.*\na › two$`, "s"));
  assert.equal(b.requests.length, 0);
  term.press("Enter");
  await term.shows(/two\nFrom b\./);

  await term.ready();
  const id = (await saved(box))[0].conversation_id;
  await box.run(["conversations", "split", id]);
  await box.followUp({ id }, "elsewhere");
  await term.enter("three");
  await term.shows(/› elsewhere\n.*changed elsewhere.*› three$/s);
});

test("a resumed conversation stays in its own folder, and says so", async (t) => {
  const box = await withAgent(t);
  const { id } = await box.prompt("first");
  const term = await chat(box, [], { cwd: box.home, cols: 200 });
  assert.ok((await term.say(`/resume ${id}`)).endsWith(`, in ${box.project}`));
  await term.say("/system Be brief.");
  assert.equal(await term.say("folder"), box.project);
  await term.say("/new");
  assert.equal(await term.say("folder"), box.home);
});

test("the files of a prompt that failed go with the next", async (t) => {
  const box = await scripted(t, openai, [refuse(404, "model not found"), says("ok")]);
  writeFileSync(join(box.project, "a.txt"), "alpha");
  const term = await chat(box, ["-f", "a.txt"]);
  assert.match(await term.say("/attach /dev/zero"), /is not a file/);
  assert.match(await term.say("sum"), /still attached/);
  await term.say("sum");
  assert.deepEqual(box.sent(1), ['user: <file name="a.txt">\nalpha\n</file>\n\nsum']);
});

test("resuming takes up the conversation's own backend", async (t) => {
  const { box } = await twoBackends(t);
  const { id } = await box.prompt("one", "--backend", "b");
  const term = await chat(box);
  await term.say(`/resume ${id}`);
  assert.equal(await term.say("two"), "From b.");
});

test("a prompt waits if its conversation has gone on elsewhere, or has been deleted", async (t) => {
  const { a, b, box } = await twoBackends(t);
  const term = await chat(box);
  await term.say("one");
  const [{ conversation_id: id }] = await saved(box);
  await box.followUp({ id }, "elsewhere", "--backend", "b");
  await term.enter("two");
  await term.shows(/› elsewhere\nFrom b\..*changed elsewhere.*\nb › two$/s);
  assert.deepEqual([a.requests.length, b.requests.length], [1, 1]);
  term.press("Enter");
  await term.shows(/two\nFrom b\./);

  await term.ready();
  await box.run(["conversations", "delete", id]);
  await term.enter("three");
  await term.shows(/has been deleted.*\nb › three$/s);
  term.press("Enter");
  await term.shows(/three\nFrom b\./);
  assert.deepEqual(await titles(box), ["three 1"]);
});

test("files are attached to one prompt, by any path that a shell would take", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  writeFileSync(join(box.project, "my notes.txt"), "alpha");
  writeFileSync(join(box.home, "shot.png"), PNG);
  const term = await chat(box);
  assert.match(await term.say("/attach missing"), /^Cannot read missing/);
  for (const line of ["/attach 'my notes.txt'", "/attach my\\ notes.txt"]) await term.say(line);
  assert.equal(await term.ready(), "main +2 files");
  for (const line of ["/detach", "/attach ~/shot.png"]) await term.say(line);
  term.type("/att\t");
  await term.shows("› /attach");
  term.type("my\t");
  await term.shows("› /attach my notes.txt");
  term.press("Enter");
  await term.shows("+2 files ›");
  await term.say("look");
  await term.say("again");
  const [first, , second] = box.messages(1);
  assert.deepEqual([first.content.length, first.content[0].type, second.content], [2, "image_url", "again"]);
  assert.match(
    first.content[1].text,
    /^<image name=".*shot.png" \/>\n\n<file name="my notes.txt">\nalpha\n<\/file>\n\nlook$/,
  );
});

test("a mistyped command is not sent, and a path is no command", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  const term = await chat(box);
  assert.match(await term.say("/modle x"), /no command \/modle/);
  assert.match(await term.say("/auto maybe"), /Write it as: \/auto \[on\|off\]/);
  const help = (await term.say("/help")).split("\n");
  assert.deepEqual([help.length, help.filter((line) => line.length >= 80)], [19, []]);
  await term.say("/etc/hosts is what?");
  await term.say(" /new");
  assert.deepEqual(box.sent(1), ["user: /etc/hosts is what?", "assistant: ok", "user:  /new"]);
});
