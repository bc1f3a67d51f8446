// Being told of a question. Every target is a program or a server that the test has made.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { bash, hook, token } from "../hooks/support.mjs";
import { agent, hubStatus, killHub, post } from "../support/agent.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { tab } from "../support/tab.mjs";
import { configure, recorder, webhook } from "./support.mjs";

/** Longer than a burst is gathered for, so a message that was going to come has. */
const QUIET_MS = 2_000;

async function notified(t, { respond, after = 0, more = () => "" } = {}) {
  const box = await sandbox(t);
  const { url, posts } = await webhook(box, respond);
  configure(box, `[notify]\nurl = "${url}"\nafter_seconds = ${after}\n${more(box)}`);
  const claude = await agent(box);
  const ask = (question, fields) => claude.call("ui_ask", { question, options: ["Yes", "No"], ...fields });
  const nth = (place) => until(() => posts[place], `message ${place + 1}`);
  const titles = async (place) => (await nth(place)).body.questions.map(({ title }) => title);
  return { box, claude, posts, ask, nth, titles };
}

/** A desktop whose notify-send is ours, and is the only program that the hub can find. */
async function onDesktop(t, variables = { DISPLAY: ":none" }) {
  const box = await sandbox(t, { AGENT_UI_NO_DESKTOP: "", ...variables });
  const { calls } = recorder(box, "notify-send");
  box.env.PATH = join(box.home, "bin");
  return { box, calls };
}

// They spend their time waiting.
describe("notifications", { concurrency: 4 }, () => {
  test("a message has the title, agent, project and link, and no token or evidence", async (t) => {
    let command;
    const more = (box) => `command = ["${(command = recorder(box, "tell")).path}", "--to", "me; $HOME"]`;
    const { box, ask, nth } = await notified(t, { more });
    const { sessionId, url } = await ask("Ship <!channel> & \x1b[31mgo\n?", { details: "EVIDENCE" });
    const { body, raw, headers, path } = await nth(0);
    const title = "Ship <!channel> & go ?";
    assert.deepEqual(body, {
      title: "Claude Code asks, in project",
      message: `${title}\n${url}`,
      link: url,
      text: `Claude Code asks, in project\nShip &lt;!channel&gt; &amp; go ?\n${url}`,
      count: 1,
      questions: [{ id: sessionId, title, agent: "Claude Code", project: "project", link: url }],
    });
    assert.deepEqual(
      [path, ...["content-type", "x-template", "x-title", "x-message", "x-click"].map((name) => headers[name])],
      ["/secret-topic", "application/json", "yes", "{{.title}}", "{{.message}}", url],
    );
    assert.ok(!JSON.stringify([raw, headers]).includes(token(box)));
    assert.deepEqual(await until(() => command.calls()[0]), { args: ["--to", "me; $HOME"], input: `${raw}\n` });
  });

  test("a burst is one message, sent once, after the wait, and without what has been answered", async (t) => {
    const { box, ask, posts, nth } = await notified(t, { after: 6 });
    await ask("Gone").then(({ sessionId }) => post(box, sessionId, "dismiss"));
    await sleep(1_200);
    const askedAt = Date.now();
    await Promise.all([1, 2, 3, 4, 5, 6, 7].map((number) => ask(`Question ${number}`)));
    const { body, at } = await nth(0);
    assert.ok(at - askedAt >= 6_000);
    assert.deepEqual([body.title, body.count, body.link], ["7 questions are waiting", 7, `${box.url}/`]);
    assert.match(body.message, /^(Question \d \(Claude Code, project\)\n){5}and 2 more\nhttp\S+$/);
    await sleep(QUIET_MS);
    assert.equal(posts.length, 1);
  });

  test("a tab that is only open sees nothing, and a person at one is told only after leaving", async (t) => {
    const { box, ask, posts, titles } = await notified(t, { after: 1.5 });
    const first = await ask("Opened for nobody");
    const person = await tab(box);
    await person.watch(first.sessionId);
    assert.deepEqual(await titles(0), ["Opened for nobody"]);

    async function touch(shown) {
      [{ watch: shown }, { attention: true }, "relist"].forEach(person.send);
      await person.take("hello");
    }
    await touch(null);
    await ask("Seen in the list");
    await touch(null);
    const [opened] = [await ask("Seen on its page"), await ask("Never looked at")];
    await touch(opened.sessionId);
    await sleep(1_500 + QUIET_MS);
    assert.equal(posts.length, 1);
    person.send({ attention: false });
    assert.deepEqual(await titles(1), ["Never looked at"]);
  });

  test("a hook's card is named by its kind alone", async (t) => {
    const { box, nth, titles } = await notified(t);
    await box.run(["open"]);
    hook(box, "claude-code", "PermissionRequest", bash("login hunter2"));
    assert.deepEqual(await titles(0), ["A request for permission"]);
    assert.doesNotMatch((await nth(0)).raw, /hunter2|login/);
  });

  test("a target that fails is tried again and shows in status, without its address", async (t) => {
    let isDown = true;
    const respond = (response) => response.writeHead(isDown ? 503 : 200).end();
    const { box, ask, posts, titles } = await notified(t, { respond });
    await ask("Anyone?");
    await until(async () => (await hubStatus(box)).notifications[0]?.willRetry);
    const { stdout } = await box.run(["status"]);
    assert.match(stdout, /Notifying by url failed just now, and will be tried again: .*503/);
    assert.doesNotMatch(stdout + readFileSync(join(box.data, "hub.log")), /secret-topic/);
    isDown = false;
    await until(async () => (await hubStatus(box)).notifications[0].error === null);
    assert.deepEqual(await titles(posts.length - 1), ["Anyone?"]);
    assert.doesNotMatch((await box.run(["status"])).stdout, /failed/);
  });

  test("a question that joins a failing message has its own tries, and status ends its promise", async (t) => {
    const { box, ask, posts, nth } = await notified(t, { respond: (response) => response.writeHead(503).end() });
    const ids = [(await ask("First")).sessionId];
    await nth(1);
    ids.push((await ask("Second")).sessionId);
    // The first question alone would now wait 25 s, which is longer than a test does.
    assert.equal((await nth(3)).body.count, 2);
    for (const id of ids) await post(box, id, "dismiss");
    await until(async () => !(await hubStatus(box)).notifications[0].willRetry);
    assert.equal(posts.length, 4);
  });

  test("a question that was waiting before the target was set, or corrected, is told of", async (t) => {
    const box = await sandbox(t);
    await (await agent(box)).call("ui_ask", { question: "Early" });
    await sleep(QUIET_MS);
    for (const { url, posts } of [
      await webhook(box, (response) => response.writeHead(404).end()),
      await webhook(box),
    ]) {
      configure(box, `[notify]\nurl = "${url}"\nafter_seconds = 0`);
      await hubStatus(box);
      assert.equal((await until(() => posts[0])).body.questions[0].title, "Early");
    }
  });

  test("the agent's response to what the person wrote is told of, and other updates are not", async (t) => {
    const { box, claude, ask, posts, titles } = await notified(t);
    const { sessionId } = await ask("First draft");
    const revise = (title) => claude.call("ui_update", { sessionId, spec: { title, actions: ["Yes", "No"] } });
    await titles(0);
    await revise("Second draft");
    await sleep(QUIET_MS);
    assert.equal(posts.length, 1);
    await (await tab(box)).input(sessionId, { comment: { key: "k", text: "Shorter" } });
    await revise("Third draft");
    assert.deepEqual(await titles(1), ["Third draft"]);
  });

  test("a target that hangs holds up neither agents nor the other target", async (t) => {
    let command;
    const more = (box) => `command = ["${(command = recorder(box, "tell")).path}"]`;
    const { box, ask, nth } = await notified(t, { respond: () => {}, more });
    await ask("First");
    await nth(0);
    await ask("Second");
    await until(() => command.calls().some(({ input }) => input.includes("Second")));
    const ended = (await hubStatus(box)).notifications.map(({ target }) => target);
    assert.deepEqual(ended, ["command"], "the first post is still hanging");
  });

  test("the next hub tells of what the last one had not, and of nothing twice", async (t) => {
    const { box, ask, posts, titles } = await notified(t, { after: 3 });
    await ask("Told");
    await titles(0);
    await until(async () => (await hubStatus(box)).notifications.length > 0);
    await ask("Not told yet");
    await killHub(box);
    assert.deepEqual(await titles(1), ["Not told yet"]);
    await sleep(QUIET_MS);
    assert.equal(posts.length, 2);
  });

  test("notify --test tries each target of the file as it is now, and says what is wrong", async (t) => {
    const box = await sandbox(t);
    const attempt = () => box.run(["notify", "--test"]);
    assert.match((await attempt()).stderr, /sees no desktop, and .*config\.toml has no command or url/);
    const { url, posts } = await webhook(box);
    configure(box, `[notify]\nurl = "${url}"\ncommand = ["sh", "-c", "echo no route >&2; exit 3"]`);
    const { code, stdout } = await attempt();
    assert.deepEqual([code, stdout], [1, "command: failed: sh ended with exit status: 3: no route\nurl: sent\n"]);
    assert.match(posts[0].body.text, /This is a test/);
    configure(box, `[notify]\nurl = "${url}"`);
    assert.equal((await attempt()).code, 0);

    for (const [toml, expected] of [
      ['[notify]\nurl = "ntfy.example/secret"', /:2: notify\.url: must be an http/],
      ['[notify]\ncommand = "say hi"', /:2: notify\.command: must be a list/],
      ["[notify]\nafter_seconds = -1", /after_seconds: must be a number from 0/],
      ["[notify]\nafter_second = 1", /did you mean `after_seconds`/],
      ['[public]\nurl = "http://box.example"\nport = 1', /public\.url: must be an https/],
      ['[public]\nurl = "https://box.example/inbox"\nport = 1', /with no path/],
      ['[public]\nurl = "https://box.example"\nport = 65535', /public\.port: must be a port/],
      ['[public]\nurl = "https://box.example"', /public\.port: is missing/],
    ]) {
      configure(box, toml);
      assert.match((await attempt()).stderr, expected);
      assert.match((await hubStatus(box)).configProblem, expected);
    }
  });

  const onLinux = { skip: process.platform !== "linux" && "only there can the test stand in for the desktop" };

  test("the desktop is told with no configuration, unless a tab tells it", onLinux, async (t) => {
    const { box, calls } = await onDesktop(t);
    const claude = await agent(box, { name: "--help" });
    const { url } = await claude.call("ui_ask", { question: "Use <b> & C:\\new?" });
    const { args } = await until(() => calls()[0]);
    assert.deepEqual(args.slice(-3), ["--", "--help asks, in project", `Use &lt;b&gt; &amp; C:\\\\new?\n${url}`]);

    const person = await tab(box);
    ["announces", "relist"].forEach(person.send);
    await person.take("hello");
    await claude.call("ui_ask", { question: "The tab has this one" });
    await sleep(QUIET_MS);
    assert.equal(calls().length, 1);
  });

  test("where there is no desktop, or it is turned off, nothing is raised", onLinux, async (t) => {
    for (const [variables, toml, isRaised] of [
      [{}, "", false],
      [{}, "desktop = true", true],
      [{ DISPLAY: ":none" }, "desktop = false", false],
      [{ DISPLAY: ":none", AGENT_UI_NO_DESKTOP: "1" }, "desktop = true", false],
    ]) {
      const { box, calls } = await onDesktop(t, variables);
      configure(box, `[notify]\n${toml}`);
      await box.run(["notify", "--test"]);
      assert.equal(calls().length, Number(isRaised), JSON.stringify([variables, toml]));
    }
  });
});
