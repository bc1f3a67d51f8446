// Prompts and replies in the chat: streaming, editing, pasting, stopping and leaving.
import assert from "node:assert/strict";
import { test } from "node:test";
import { dripping } from "../conversations/support.mjs";
import { hang, openai, refuse, says } from "../prompt/support/server.mjs";
import { hasEnded, scripted, withAgent } from "../prompt/support/terminal.mjs";
import { onTerminal } from "../support/pty.mjs";
import { until } from "../support/sandbox.mjs";
import { chat, saved } from "./support.mjs";

const RESTORED = { alternate: false, bracketedPaste: false, cursorHidden: false, raw: false };

test("a reply streams into the scrollback as styled Markdown, and the next prompt carries on", async (t) => {
  const reply = dripping();
  const box = await scripted(t, openai, [reply.script, says("Second.")]);
  const term = await chat(box);
  await term.enter("first");
  await reply.say("Some **strong** words \x1b]0;title\x07and ");
  await term.shows("Some strong words");
  assert.deepEqual([term.styleOf("strong").bold, term.styleOf("words").bold], [true, false]);
  await reply.say(`more.\n\n${Array.from({ length: 60 }, (_, index) => `- item ${index}\n`).join("")}`);
  reply.end();
  await term.ready();
  assert.match(
    term.scrollback(),
    /main › first\nSome strong words and more\.\n\n. item 0\n(. item \d+\n){59}\nmain ›$/,
  );
  assert.ok(!term.raw().includes("title") && !term.raw().includes("\x1b[?1049h"));

  assert.equal(await term.say("second"), "Second.");
  assert.equal(box.sent(1).length, 3);
  term.press("Ctrl-D");
  assert.equal((await term.exited).code, 0);
  assert.match(term.screen(), new RegExp(`chat --conversation-id ${(await saved(box))[0].conversation_id}$`));
});

test("a long paragraph in many pieces arrives whole, in the chat and from a pipe", async (t) => {
  const box = await scripted(t, openai, [[...Array(5000).fill(openai.text("word ")), openai.end()]]);
  const piped = onTerminal(box, [], { shell: 'echo go | "$AGENTUI" chat' });
  await piped.exited;
  for (const text of [piped.scrollback(), await (await chat(box)).say("go")])
    assert.equal(text.match(/word/g).length, 5000);
});

test("lines can be edited, added and recalled, also from an earlier run", async (t) => {
  const box = await scripted(t, openai, [says("ok")]);
  await box.prompt("from before");
  const term = await chat(box);
  term.type("wrld");
  term.press("Left", "Left", "Left", "o", "Ctrl-A");
  term.type("hello ");
  term.press("Ctrl-E", "Alt-Enter", "2", "Ctrl-J", "3", "Enter");
  await term.shows("ok");
  await term.ready();
  term.press("Up", "Up");
  await term.until(() => term.lastLine() === "main › from before");
  term.press("Enter");
  await until(() => box.requests.length === 3);
  assert.deepEqual(box.sent(2), ["user: hello world\n2\n3", "assistant: ok", "user: from before"]);
});

test("a paste sends nothing, runs no command and brings no escape, even during a reply", async (t) => {
  const reply = dripping();
  const box = await scripted(t, openai, [reply.script, says("ok")]);
  const term = await chat(box);
  term.paste("/quit\n\x1b]0;title\x07\tsecond\n");
  await term.shows("second");
  assert.equal(box.requests.length, 0);
  term.press("Enter");
  await term.shows("Ctrl-C stops");
  term.paste("/auto on\nthird ");
  term.type("typedd\x7f\r");
  await term.shows("kept for your next prompt");
  await reply.say("done");
  reply.end();
  await term.shows(/done\n\nmain › \/auto on\n {2}third typed$/);
  assert.equal(box.requests.length, 1);
  term.press("Enter");
  await until(() => box.requests.length === 2);
  assert.deepEqual(box.sent(1), ["user: /quit\n\tsecond\n", "assistant: done", "user: /auto on\nthird typed"]);
  assert.ok(!term.raw().includes("title"));
});

test("Ctrl-C stops the reply or clears the line, and never the program", async (t) => {
  const box = await scripted(t, openai, [hang([openai.text("Half a thought")]), says("Whole.")]);
  const term = await chat(box, ["first"], { waits: false });
  await term.shows("Half a");
  term.press("Ctrl-C");
  await term.shows("Half a thought\n· Stopped");
  await until(() => box.requests[0].closed);
  await term.ready();
  term.type("never mind");
  await term.shows("never mind");
  term.press("Ctrl-C");
  await term.ready();
  term.press("Ctrl-C");
  await term.shows("Ctrl-D or /quit leaves");
  term.kill("SIGINT");
  assert.equal(await term.say("second"), "Whole.");
  assert.deepEqual(box.sent(1), ["user: first", "assistant: Half a thought", "user: second"]);
});

test("a prompt that is stopped before anything came of it is taken back", async (t) => {
  const box = await scripted(t, openai, [hang([]), says("ok")]);
  const term = await chat(box);
  await term.enter("wrong instruction");
  await until(() => box.requests.length);
  await term.shows("Ctrl-C stops");
  term.press("Ctrl-C");
  await term.shows("taken back");
  await term.say("hello");
  assert.deepEqual(box.sent(1), ["user: hello"]);
});

test("typing ahead has the editor's keys, and a command keeps a line to itself", async (t) => {
  const reply = dripping();
  const box = await scripted(t, openai, [reply.script, says("ok")]);
  const term = await chat(box);
  await term.enter("first");
  await term.shows("Ctrl-C stops");
  term.type("/new\rhelo");
  term.press("Left", "l", "End");
  term.type(" wrong");
  term.press("Ctrl-W", "!");
  await term.shows("kept for your next prompt");
  await reply.say("done");
  reply.end();
  await term.until(() => term.lastLine() === "main › /new");
  term.press("Enter");
  await term.until(() => term.lastLine() === "main › hello !");
  term.press("Enter");
  await until(() => box.requests.length === 2);
  assert.deepEqual(box.sent(1), ["user: hello !"]);
});

test("an error, a limit and a tool that is not there are each said, and the chat goes on", async (t) => {
  const scripts = [refuse(401, "no"), [openai.text("Cut"), openai.tokenLimit()], [openai.tool("shell")]];
  const term = await chat(await scripted(t, openai, scripts), [], { env: { NO_COLOR: "1" } });
  assert.equal(await term.say("one"), "Bad key (HTTP 401): no");
  assert.equal(await term.say("two"), "Cut\n· The reply stopped at the token limit");
  assert.equal(await term.say("three"), "Unsupported action: shell");
  assert.deepEqual([term.styleOf("Bad key").color, term.styleOf("main").color], [undefined, undefined]);
});

for (const [when, args, isThere] of [
  ["at the prompt", "", (term) => term.shows("main ›")],
  ["during a reply", "wait", (term) => term.shows("Ctrl-C stops")],
]) {
  test(`SIGTERM ${when} restores the terminal`, async (t) => {
    const box = await scripted(t, openai, [hang([])]);
    const shell = `sh -c 'echo "pid=$$"; exec "$AGENTUI" chat ${args}'; echo "exit=$?"; read line`;
    const term = onTerminal(box, [], { shell });
    await isThere(term);
    process.kill(Number(/pid=(\d+)/.exec(term.screen())[1]), "SIGTERM");
    await term.shows(/^exit=143$/m);
    assert.deepEqual(term.modes(), RESTORED);
    assert.deepEqual(
      (await saved(box)).map((summary) => summary.status),
      args ? ["Cancelled"] : [],
    );
  });
}

test("a terminal that closes ends the chat and its agent, and the turn is saved", async (t) => {
  const box = await withAgent(t);
  const term = onTerminal(box, [], { shell: `sh -c 'echo "pid=$$"; exec "$AGENTUI" chat stubborn'; read line` });
  const [, own] = await term.until(() => /pid=(\d+).*Ctrl-C stops/s.exec(term.screen()));
  const [{ conversation_id: id }] = await saved(box);
  const [agent] = (await until(async () => (await box.turns({ id }))[0].reply[0])).text.split(" ");
  term.kill("SIGKILL");
  await until(() => [own, agent].every(hasEnded));
  assert.equal((await saved(box))[0].status, "Cancelled");
});

test("piped input on a terminal gets one styled reply", async (t) => {
  const box = await scripted(t, openai, [says("It is **full**.")]);
  const term = onTerminal(box, [], { shell: 'echo boom | "$AGENTUI" chat "why?"' });
  assert.deepEqual([(await term.exited).code, term.screen(), term.styleOf("full").bold], [0, "It is full.", true]);
  const redirected = onTerminal(box, [], { shell: '"$AGENTUI" chat "why?" | cat' });
  await redirected.exited;
  assert.match(redirected.screen(), /It is \*\*full\*\*\.$/);
});
