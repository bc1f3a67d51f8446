// Piped input and images, for `--prompt` and for `chat` in a pipeline.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { binary, until } from "../support/sandbox.mjs";
import { PNG } from "./support/pictures.mjs";
import { anthropic, open, openai, refuse, responses, says } from "./support/server.mjs";
import { assertEnded, assertInvalid, scripted, terminal } from "./support/terminal.mjs";

const WITH_LOG = 'user: <file name="stdin">\nboom\n</file>\n\nwhy?';
const UNREAD = /^agentui: the piped input was not sent.*-f -/;
const shell = (box, script) => box.run(["-c", script], { bin: "sh", env: { AGENTUI: binary } });

test("--prompt attaches stdin for `-f -`, which only one argument may take", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  const { stdout, stderr } = await box.run(["-p", "why?", "-f", "-"], { input: "boom\n" });
  assert.deepEqual([box.sent(0), stderr], [[WITH_LOG], ""]);
  assert.match(stdout, /^ok\nconversation_id=\w+\nstatus=Success\n$/);
  assertInvalid(await box.run(["-p", "-", "-f", "-"], { input: "boom" }), /only once/);
});

test("--prompt says when piped input waits, and leaves all of it for the next reader", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  writeFileSync(join(box.project, "log"), "boom\n");
  for (const feed of ["cat log | {}", "{} < log"]) {
    const { stdout, stderr } = await shell(box, feed.replace("{}", '{ "$AGENTUI" -p why; cat; }'));
    assert.match(stdout, /^ok\n.*\nstatus=Success\nboom\n$/);
    assert.match(stderr, UNREAD);
    assert.equal(stderr.split("\n").length, 2);
  }
  for (const feed of ["true | {}", "{} < /dev/null"]) {
    assert.equal((await shell(box, feed.replace("{}", '"$AGENTUI" -p why'))).stderr, "");
  }
});

test("--prompt also notices input that comes late", async (t) => {
  let response;
  const box = await scripted(t, openai, [(started) => (response = open(started))]);
  const run = box.begin("why?");
  await until(() => response);
  await new Promise((done) => run.child.stdin.write("boom", done));
  response.end(says("ok").join(""));
  assert.match((await run.ended).stderr, UNREAD);
});

test("chat reads a pipe and prints only the reply", async (t) => {
  const box = await scripted(t, openai, [says("**Because**"), says("ok"), says("ok"), refuse(401, "no")]);
  const result = await box.run(["chat", "why?"], { input: "boom\n" });
  assert.deepEqual([result.stdout, result.stderr, result.code], ["**Because**\n", "", 0]);
  assert.deepEqual([box.sent(0), box.requests[0].body.tools], [[WITH_LOG], undefined]);

  await box.run(["chat", "-c"], { input: "and then?" });
  assert.deepEqual(box.sent(1), [WITH_LOG, "assistant: **Because**", "user: and then?"]);
  await box.run(["chat", "no", "input"], { input: "" });
  assert.deepEqual(box.sent(2), ["user: no input"]);
  const failed = await box.run(["chat", "why?"], { input: "" });
  assert.deepEqual([failed.stdout, failed.code], ["", 1]);
  assert.match(failed.stderr, /bad key/);
});

test("a few bytes that are not text do not spoil a piped log, and binary input is refused", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  const { stderr } = await box.run(["chat", "why?"], {
    input: Buffer.from("caf\xe9 opened\0, then closed\n", "latin1"),
  });
  assert.match(stderr, /stdin has 2 bytes/);
  assert.match(box.sent(0)[0], /caf\ufffd opened\ufffd, then closed/);
  assertInvalid(await box.run(["chat", "why?"], { input: Buffer.from("some words", "utf16le") }), /not UTF-8/);
});

test("a model that takes no images can carry on a conversation that has one", async (t) => {
  const blind = (response, { body }) =>
    JSON.stringify(body).includes("image_url")
      ? refuse(500, { message: "image input is not supported" })(response)
      : open(response, says("ok")).end();
  const box = await scripted(t, openai, [says("A dot."), blind]);
  writeFileSync(join(box.project, "a.png"), PNG);
  assertEnded(await box.followUp(await box.prompt("what?", "-f", "a.png"), "more"), "Success", "ok\n");
  assert.equal(box.requests.length, 3);
});

test("with piped input there is no --auto, no command and no first run", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  assertInvalid(await box.run(["chat", "--auto", "go"], { input: "run it" }), /--auto needs a terminal/);
  await box.run(["chat"], { input: "/auto on\nbuild\n" });
  assert.deepEqual(
    box.requests.map((_, index) => box.sent(index)),
    [["user: /auto on\nbuild\n"]],
  );
  assertInvalid(await (await terminal(t)).run(["chat", "hi"], { input: "1\n" }), /no backend is configured/);
});

const base64 = PNG.toString("base64");
const url = `data:image/png;base64,${base64}`;

for (const [format, picture, type] of [
  [openai, { type: "image_url", image_url: { url } }, "text"],
  [responses, { type: "input_image", image_url: url, detail: "auto" }, "input_text"],
  [anthropic, { type: "image", source: { type: "base64", media_type: "image/png", data: base64 } }, "text"],
]) {
  test(`${format.kind}: an image is known by its content, and later turns still see it`, async (t) => {
    const box = await scripted(t, format, [says("ok", format)]);
    writeFileSync(join(box.project, "shot.txt"), PNG);
    await box.followUp(await box.prompt("what?", "-f", "shot.txt"), "more");
    const content = [picture, { type, text: '<image name="shot.txt" />\n\nwhat?' }];
    assert.deepEqual([box.messages(0)[0].content, box.messages(1)[0].content], [content, content]);
  });
}

test("text that starts like an image is text, and an image that cannot be sent is refused first", async (t) => {
  const box = await terminal(t, { main: { kind: "command", command: ["echo", "{prompt}"] } });
  const files = { "a.png": PNG, "b.bmp": Buffer.from("BM\0\0\0\0\0\0"), "c.txt": "GIF89a is a format" };
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(box.project, name), bytes);
  assertInvalid(await box.prompt("what?", "-f", "a.png"), /a.png is an image, and backend main takes only text/);
  assertInvalid(await box.prompt("what?", "-f", "b.bmp"), /must be PNG, JPEG, GIF or WebP/);
  assert.equal((await box.run(["conversations", "list", "--json"])).stdout, "");
  assertEnded(await box.prompt("what?", "-f", "c.txt"), "Success");
});
