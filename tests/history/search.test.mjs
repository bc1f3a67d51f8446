// Finding past questions: through the page's route, the command and ui_get_state.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { socket } from "../conversations/support.mjs";
import { releases, restore } from "../fixtures/release.mjs";
import { bash, followInbox, hook, token } from "../hooks/support.mjs";
import { withAgent } from "../prompt/support/terminal.mjs";
import { agent, post } from "../support/agent.mjs";
import { seeded } from "../support/random.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { sqlite } from "../support/sqlite.mjs";
import { tab } from "../support/tab.mjs";
import { copy, history, search, titles } from "./support.mjs";

async function asking(t) {
  const box = await sandbox(t);
  const claude = await agent(box);
  const ask = async (question, more, who = claude) =>
    (await who.call("ui_ask", { question, options: ["Yes", "No"], ...more })).sessionId;
  return { box, claude, ask };
}

function isOnDisk(box, word) {
  const files = readdirSync(box.data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.some((file) => readFileSync(join(file.parentPath, file.name)).includes(word));
}

test("titles, options, answers, comments and notes are found as soon as they are stored", async (t) => {
  const { box, claude, ask } = await asking(t);
  const id = await ask("Which store?", {
    details: "Evidence about walruses.",
    options: [{ label: "Postgres", description: "Relational" }, "Redis"],
    fields: [
      { id: "name", label: "Cluster name", default: "suggestion" },
      { id: "zone", options: [{ value: "eu1", label: "Frankfurt" }, "us1"] },
    ],
  });
  await ask("Something else");
  const finds = async (query) => (await titles(box, { query })).join() === "Which store?";
  for (const query of ["store", "postgres", "relational", "cluster", "frankfurt", "us1"])
    assert.ok(await finds(query), query);
  for (const query of ["walruses", "suggestion", "badger"]) assert.ok(!(await finds(query)), query);

  const person = await tab(box);
  const text = `${"Some words first. ".repeat(30)}Mind the badger. ${"And more after. ".repeat(30)}`;
  await person.input(id, { comment: { key: "k", text } });
  assert.match((await search(box, { query: "badger" })).entries[0].excerpt, /^….{0,160}badger.{0,160}…$/);
  const notes = [{ block: 0, lines: [1, 1], text: "Cite the otter" }];
  assert.equal(await person.input(id, { answer: { actionId: "redis", changes: { name: "heron" }, notes } }), undefined);
  for (const query of ["otter", "heron", "badger heron postgres"]) assert.ok(await finds(query), query);
  assert.match(
    (await search(box, { query: "heron" })).entries[0].answer,
    /^Redis; 1 note; “Some words.*…”; Cluster name: heron$/,
  );

  const renamed = await ask("Old wording");
  assert.deepEqual(await titles(box, { query: "wording" }), ["Old wording"]);
  await claude.call("ui_update", { sessionId: renamed, spec: { title: "New phrasing", actions: ["A", "B"] } });
  await post(box, renamed, "dismiss", { note: "Ask the lynx" });
  assert.deepEqual(await titles(box, { query: "wording" }), []);
  assert.deepEqual(await titles(box, { query: "phrasing lynx" }), ["New phrasing"]);
});

test("a thread is found in the round in which each part of it was said", async (t) => {
  const { box, claude, ask } = await asking(t);
  const details = "Step one.";
  const first = await ask("Round one", { details });
  const notes = [{ block: 0, lines: [1, 1], text: "Mind the otter", suggestion: "Step heron." }];
  await post(box, first, "answer", { actionId: "no", notes });
  // A note that no agent has read would go with the next answer too.
  await claude.ending(first);
  const second = await ask("Round two", { details, follows: first, replies: [{ to: "n1", text: "Used a badger" }] });
  await post(box, second, "answer", { actionId: "yes" });
  const found = async (query) => (await search(box, { query })).entries.map(({ row, answer }) => [row.id, answer]);
  assert.deepEqual(await found("otter heron"), [[first, "No; 1 note"]]);
  assert.deepEqual(await found("badger"), [[second, "Yes"]]);
});

test("quotes, operators and other scripts find what they should, and no query fails", async (t) => {
  const { box, ask } = await asking(t);
  const all = {
    force: "Run `git push --force` on main?",
    not: 'Do NOT drop the "users" table (yet)',
    retry: "Set retry_count to 500 or 5000?",
    cafe: "Rename Café to Größe?",
    chinese: "是否使用Redis作为数据库缓存？",
    data: "数据要保存在哪个库里",
    japanese: "データベースを移行しますか",
    korean: "데이터베이스를 옮길까요?",
    thai: "ย้ายฐานข้อมูลไหม",
    russian: "Перенести Базу данных?",
    arabic: "هل نَنقُل قاعدة البيانات؟",
    city: "Move Łódź to 250ms after 4837291abc ⭐",
    emoji: "Ship it 🚀 at 50%?",
    camel: "Call getUserSettings from HTTPServer?",
    flat: "Wont github do?",
    apostrophe: "Don’t touch l'école on GitHub",
    plus: "Port to C++17?",
    sharp: "Port to C#?",
    c: "Port to C?",
  };
  for (const question of Object.values(all)) await ask(question, { options: ["One", "Two"] });
  for (const [query, ...expected] of [
    ["--force", "force"],
    ['"push --force"', "force"],
    ['"force push"'],
    ["force push", "force"],
    ["“git push", "force"],
    ['"main one"'],
    ["NOT drop", "not"],
    ['"users" table (yet', "not"],
    ["main OR users", "force", "not"],
    ["git AND main", "force"],
    ["run main OR users", "force"],
    ["OR", "retry"],
    ["retry_count", "retry"],
    ["retr*", "retry"],
    ['"retr"'],
    ["50", "emoji"],
    ["words:main"],
    ["CAFE grosse", "cafe"],
    ["数据库", "chinese"],
    ["数据", "chinese", "data"],
    ["库", "chinese", "data"],
    ["缓存，redis", "chinese"],
    ["移行", "japanese"],
    ["ﾃﾞｰﾀ", "japanese"],
    ["데이터베이스", "korean"],
    ["ข้อมูล", "thai"],
    ["базу", "russian"],
    ["ننقل", "arabic"],
    ["🚀", "emoji"],
    ...["lodz", "250", "250 ms", "250ms", "483729", "4837291abc", "⭐"].map((query) => [query, "city"]),
    ...["settings", "userSettings", "getusersettings", '"user settings from"', "server", "http"].map((query) => [
      query,
      "camel",
    ]),
    ["settingsUser"],
    ...["github", "GitHub"].map((query) => [query, "flat", "apostrophe"]),
    ...["dont", "don't", '"don’t touch"', "ecole", "l’école"].map((query) => [query, "apostrophe"]),
    ["won't", "flat"],
    ["C++", "plus"],
    ["c#", "sharp"],
    ["c++ OR c#", "plus", "sharp"],
    ["c", "plus", "sharp", "c"],
    ["po", "plus", "sharp", "c"],
    ["ба", "russian"],
    ['"po"'],
    ["p"],
    ["*"],
    ['"'],
    ["§h0"],
    ["'; DROP TABLE history; --"],
    [" ", ...Object.keys(all)],
  ]) {
    const wanted = expected.map((key) => all[key]).reverse();
    assert.deepEqual(await titles(box, { query }), wanted, query);
  }

  const pieces = [..."\"'*^:()[]{}+-,.\\%_\0\n §¶库é\u0301\u200d🚀", " OR ", " AND ", " NOT ", "NEAR(", "main"];
  const { some, pick } = seeded(19);
  for (let round = 0; round < 150; round++) await search(box, { query: some(1, 9, () => pick(pieces)).join("") });
  assert.deepEqual(await titles(box, { query: "main ".repeat(50_000) }), [all.force]);
});

test("the command filters by project, agent and outcome, and prints no escape", async (t) => {
  const { box, claude, ask } = await asking(t);
  const other = join(box.home, "other");
  mkdirSync(join(other, "src"), { recursive: true });
  await post(box, await ask("Unread \x1b[31manswer"), "answer", { actionId: "yes", comment: "\x1b]0;title\x07fine" });
  const read = await ask("Read answer");
  await post(box, read, "answer", { actionId: "no" });
  assert.equal((await history(box, "--outcome", "unread")).length, 2);
  await claude.ending(read);
  await claude.call("ui_close", { sessionId: await ask("Withdrawn") });
  const dismissed = await ask("Dismissed");
  await post(box, dismissed, "dismiss");
  await claude.ending(dismissed);
  await ask("Waiting", {}, await agent(box, { name: "codex-mcp-client", cwd: other }));

  for (const [args, ...expected] of [
    [[], "Waiting", "Dismissed", "Withdrawn", "Read", "Unread"],
    [["--limit", "2"], "Waiting", "Dismissed"],
    [["--project", "../other/"], "Waiting"],
    [["--project", ".", "--outcome", "waiting"]],
    ...["other", "OTH", "../other/src"].map((name) => [["--project", name], "Waiting"]),
    [["--project", ".."]],
    [["--project", "nowhere"]],
    [["--agent", "codex"], "Waiting"],
    ...["claude", "claude-code"].map((name) => [["read", "--agent", name], "Read"]),
    [["--outcome", "answered"], "Read", "Unread"],
    [["--outcome", "unread"], "Unread"],
    [["--outcome", "dismissed"], "Dismissed"],
    [["--outcome", "withdrawn"], "Withdrawn"],
    [["read", "answer", "--agent", "Claude Code"], "Read"],
  ]) {
    const found = await history(box, ...args);
    assert.deepEqual(
      found.map(({ title }) => title.split(" ")[0]),
      expected,
      args.join(" "),
    );
  }
  const [unsure, unknown] = [
    await box.run(["history", "--agent", "code"]),
    await box.run(["history", "--agent", "zed"]),
  ];
  assert.notEqual(unsure.code, 0);
  assert.match(unsure.stderr, /could be any of these.*\n {2}Claude Code\n {2}Codex\n/);
  assert.match(unknown.stderr, /No agent like "zed" has asked.*\n {2}Claude Code\n {2}Codex\n/);
  const { stdout } = await box.run(["history", "--outcome", "unread"]);
  const byline = String.raw`\d{4}-\d\d-\d\d \d\d:\d\d UTC · Claude Code · project · ${box.url}/s/\w+`;
  assert.match(
    stdout,
    new RegExp(String.raw`^Unread answer\n  → Yes; “fine” \(no agent has read this\)\n  ${byline}\n\n$`),
  );
});

test("pages reach the end, and an unread answer stays in every list behind any number of others", async (t) => {
  const { box, claude, ask } = await asking(t);
  const [unread, read] = [await ask("Forgotten"), await ask("Routine")];
  await post(box, unread, "answer", { actionId: "yes" });
  await claude.call("ui_close", { sessionId: read });
  await box.run(["stop"]);
  copy(box, read, 620);
  const all = (await history(box, "--limit", "0")).map(({ title }) => title);
  assert.deepEqual(all, [...Array.from({ length: 620 }, (_, place) => `Copy ${620 - place}`), "Routine", "Forgotten"]);

  const listed = async () => [
    (await tab(box)).hello.inbox.rows.some(({ id }) => id === unread),
    (await claude.call("ui_get_state")).sessions.find(({ sessionId }) => sessionId === unread)?.answer,
  ];
  assert.deepEqual(await listed(), [true, "Yes"]);
  await claude.ending(unread);
  assert.deepEqual(await listed(), [false, undefined]);
});

test("an agent finds its own project's decisions, in brief and with their dates", async (t) => {
  const { box, claude, ask } = await asking(t);
  const fields = [
    { id: "timeout", type: "slider", min: 0, max: 900, default: 100, unit: "ms" },
    { id: "retries", default: 3 },
  ];
  const sessionId = await ask("Cache in Redis?", { fields });
  await post(box, sessionId, "answer", { actionId: "yes", changes: { timeout: 250 }, comment: "Only\nfor now" });
  await ask("Redis elsewhere?", {}, await agent(box, { cwd: box.home }));

  const later = await agent(box, { name: "codex-mcp-client" });
  const { sessions, next } = await later.call("ui_get_state", { query: "redis" });
  const [{ date }, answer] = [sessions[0], "Yes; “Only for now”; Timeout: 250 ms"];
  const expected = { sessionId, title: "Cache in Redis?", status: "finalized", answer, date };
  assert.deepEqual(sessions, [{ ...expected, unread: true, askedBy: "Claude Code" }]);
  assert.ok(Math.abs(Date.parse(date) - Date.now()) < 600_000, date);
  assert.match(next, /an old approval is not a new one/);
  const [line] = (await later.call("ui_get_state")).sessions;
  assert.deepEqual([line.answer, line.date], [answer, date]);
  assert.deepEqual((await later.call("ui_get_state", { query: "postgres" })).sessions, []);
  assert.equal((await claude.call("ui_wait")).sessionId, sessionId, "a search takes nothing from the agent that asked");
});

test("no long value pushes the person's reservation out of the brief answer", async (t) => {
  const { box, claude, ask } = await asking(t);
  const id = await ask("Deploy?", { fields: ["a", "b", "c", "d"].map((id) => ({ id, type: "text" })) });
  await (await tab(box)).input(id, { comment: { key: "k", text: "First thought" } });
  const changes = Object.fromEntries([..."abcd"].map((id) => [id, "长".repeat(300)]));
  await post(box, id, "answer", { actionId: "yes", changes, comment: "but NOT to production" });
  const [{ answer }] = (await claude.call("ui_get_state", { query: "deploy" })).sessions;
  assert.match(answer, /^Yes; 2 comments; “but NOT to production”; A: 长+…; B: /);
});

test("a conversation's approvals are requests for permission too", async (t) => {
  const box = await withAgent(t);
  const inbox = await followInbox(box);
  assert.equal(await (await socket(box, token(box))).send({ text: "build", ask: true }), "sent");
  const { card } = await inbox.waiting();
  assert.deepEqual([await titles(box, {}), await titles(box, { permissions: true })], [[], [card.title]]);
});

test("hooks' cards need the token, no tool finds them, and a permission's words leave the disk", async (t) => {
  const box = await sandbox(t);
  const inbox = await followInbox(box);
  const plan = { tool_name: "ExitPlanMode", tool_input: { plan: "# Login plan" } };
  for (const fields of [bash("login qzhunter"), plan]) {
    const running = hook(box, "claude-code", "PermissionRequest", fields);
    const { id } = await inbox.waiting();
    await search(box, {});
    await inbox.input(id, { answer: { actionId: "allow_once" } });
    await running.exited;
    await inbox.row((row) => row.id === id && row.card.ending);
  }
  const [PLAN, COMMAND] = ["Approve this plan? Login plan", "Run this command? login qzhunter"];
  assert.deepEqual(await titles(box, { query: "login" }, token(box)), [PLAN]);
  assert.deepEqual(await titles(box, { query: "logi", permissions: true }, token(box)), [PLAN, COMMAND]);
  assert.deepEqual(await titles(box, { query: '"logi"', permissions: true }, token(box)), []);
  const { next: before } = await search(box, { permissions: true, limit: 1 }, token(box));
  assert.deepEqual(await titles(box, { permissions: true, before }, token(box)), [COMMAND]);
  assert.deepEqual(
    (await history(box, "--permissions", "qzhunter")).map(({ hook }) => hook),
    ["permission"],
  );

  const claude = await agent(box, { env: { CLAUDE_CODE_SESSION_ID: "one" } });
  for (const query of ["", "login", "login OR §h1"]) {
    assert.deepEqual(await titles(box, { query, permissions: true }), []);
    assert.deepEqual((await claude.call("ui_get_state", { query })).sessions, []);
  }
  assert.deepEqual(await (await fetch(`${box.url}/api/history/askers`)).json(), []);

  await box.run(["stop"]);
  sqlite(box, "UPDATE questions SET card = json_set(card, '$.createdAt', 1)");
  assert.ok(isOnDisk(box, "qzhunter"));
  await box.run(["open"]);
  await until(() => !isOnDisk(box, "qzhunter"));
  assert.deepEqual(await titles(box, { permissions: true }, token(box)), [PLAN]);
});

test("prune takes questions out of the index, and their words with them", async (t) => {
  const { box, claude, ask } = await asking(t);
  const [, doomed] = [await ask("Keep this one"), await ask("Doomed")];
  await claude.call("ui_close", { sessionId: doomed });
  await box.run(["stop"]);
  copy(box, doomed, 300, "'Qzsecret ' || n");
  assert.equal((await history(box, "qzsecret", "--limit", "0")).length, 300);
  const indexed = () =>
    sqlite(box, "SELECT count(*) FROM history_words_data WHERE instr(block, CAST('qzsecret' AS BLOB))");
  assert.notEqual(indexed(), "0\n");
  await box.run(["prune", "--older-than", "0"]);
  assert.equal(indexed(), "0\n");
  await ask("After");
  assert.deepEqual(await titles(box, {}), ["After", "Keep this one"]);
  assert.deepEqual(await titles(box, { query: "doomed OR qzsecret" }), []);
});

for (const version of readdirSync(releases)) {
  test(`every question of ${version} is found, by its title and by what the person wrote`, async (t) => {
    const box = await sandbox(t);
    const { questions } = restore(box, version);
    await box.run(["open"]);
    for (const [id, { title, note, output }] of Object.entries(questions)) {
      const written = [...(output?.comments ?? []), ...(output?.annotations ?? [])].map(({ text }) => text);
      for (const query of [title, note, ...written].filter(Boolean)) {
        const { entries } = await search(box, { query });
        assert.ok(entries.map(({ row }) => row.id).includes(id), query);
      }
    }
  });
}
