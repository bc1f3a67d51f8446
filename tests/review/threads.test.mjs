// Threads and rounds, as the person and the agent have them.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { shown } from "../evidence/support.mjs";
import { followInbox, hook } from "../hooks/support.mjs";
import { asked, button, commentBox, pause } from "../page/support.mjs";
import { agent, post } from "../support/agent.mjs";
import { accessibilityViolations, closeBrowser, scrollsSideways, swipe } from "../support/browser.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { tab } from "../support/tab.mjs";
import { notePassage, numbered, pressGutter, svg, writeNote } from "./support.mjs";

after(closeBrowser);

const PLAN = "# Plan\n\nWe keep the **old** cache for a week.\n\n- Write it\n- Measure it twice\n- Ship it\n";
const ask = (content, more) => ({ question: "Right?", options: ["Yes", "No"], content, ...more });
const respec = (content) => ({ spec: { title: "Right?", actions: ["Yes", "No"], content } });

test("a note is sent now, replied to, answered and resolved, with no new revision", async (t) => {
  const { box, page, claude, sessionId, update } = await asked(t, "ui_ask", ask(PLAN));
  await notePassage(page, "cache for a week");
  await writeNote(page, "Why a week?");
  await button(page, "Send now").click();
  const news = await claude.call("ui_wait", { sessionId });
  const note = { id: "n1", block: 0, lines: [3, 3], quote: "cache for a week", text: "Why a week?" };
  assert.deepEqual(news.events.at(-1).payload.annotations, [note]);
  assert.match(news.next, /replies.*follows/);
  assert.deepEqual(await page.evaluate(() => [...CSS.highlights.get("noted")].map(String)), [note.quote]);

  assert.match(
    await claude.refusal("ui_update", { sessionId, replies: [{ to: "n2", text: "x" }] }),
    /replies\[0\]\.to.*n1/,
  );
  const replies = [{ to: "n1", text: "One `release`. <img src=x onerror=alert(1)>" }, { text: "I am **on it**" }];
  assert.equal((await update({ replies })).revision, 1);
  await page.locator(".note-card .agent code").getByText("release").waitFor();
  await page.locator(".comments .agent strong").getByText("on it").waitFor();
  assert.deepEqual([await page.locator(".note-card img").count(), await button(page, "Changed by").count()], [0, 0]);
  assert.deepEqual(await accessibilityViolations(page), []);
  const { notes } = (await (await tab(box)).watch(sessionId)).question.state;
  const parts = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };
  const times = [notes[0].ts, notes[0].replies[0].ts];
  assert.deepEqual(
    await page.locator(".note-card time").allTextContents(),
    await page.evaluate(([times, parts]) => times.map((ts) => new Date(ts).toLocaleString([], parts)), [times, parts]),
  );

  await button(page, "Reply").click();
  await writeNote(page, "Make it two");
  await commentBox(page).fill("see my note");
  await button(page, "Send comment").click();
  const { text, annotations } = (await claude.call("ui_wait", { sessionId })).events.at(-1).payload;
  assert.deepEqual([text, annotations[0].replies.map(({ by }) => by)], ["see my note", ["agent", "person"]]);
  await button(page, "Resolve").click();
  await page.getByText("Make it two").waitFor({ state: "hidden" });
  await pause();
  await button(page, "Yes").click();
  const { output } = await claude.ending(sessionId);
  assert.deepEqual([output.annotations.length, output.annotations[0].resolved], [1, true]);
});

test("an update opens on the words that changed, and the whole and the round before are a click away", async (t) => {
  const { page, update, status } = await asked(t, "ui_ask", ask(PLAN));
  await notePassage(page, "cache for a week");
  await page.keyboard.type("Too ");
  await update(respec(`Intro.\n\n${PLAN.replace("a week", "a day").replace("- Measure it twice\n", "")}`));
  await page.locator(".note-card .sides").waitFor();
  await page.locator("ins").first().waitFor();
  await page.keyboard.type("long");
  assert.equal(await page.locator(".note-card textarea").inputValue(), "Too long");
  const marked = () =>
    Promise.all(["ins", "del", ".sides mark:not(:empty)"].map((tag) => page.locator(tag).allTextContents()));
  assert.deepEqual(await marked(), [
    ["Intro.", "day"],
    ["week", " Measure it twice"],
    ["week", "day"],
  ]);
  assert.deepEqual(await accessibilityViolations(page), []);
  await page.reload();
  await page.locator("ins").first().waitFor();
  await button(page, "Whole").click();
  await page.locator("ins").first().waitFor({ state: "detached" });

  await pause();
  await button(page, "Changed by the agent").click();
  await button(page, "Round 1").click();
  await page.getByRole("region", { name: "An earlier round" }).getByText("Measure it twice").waitFor();
  await button(page, "Yes").click();
  await page.getByText("this is an earlier round").waitFor();
  assert.equal(await status(), "active");
  await button(page, "Round 2").click();
  await button(page, "Yes").click();
  assert.equal(await status(), "finalized");
});

test("following an open question withdraws it, and takes over what the person was writing", async (t) => {
  const { page, claude, sessionId } = await asked(t, "ui_ask", ask(PLAN));
  await notePassage(page, "Ship it");
  await writeNote(page, "When?");
  const next = await claude.call(
    "ui_ask",
    ask(`Intro.\n\n${PLAN}`, { follows: sessionId, replies: [{ text: "Added an intro" }] }),
  );
  await page.waitForURL(next.url);
  await page.locator(".opening").getByText("Added an intro").waitFor();
  await page.getByText("Note line 9").waitFor();
  assert.equal((await claude.call("ui_wait", { timeoutMs: 0 })).reason, "timeout");
  // The first id still names the review.
  const third = await claude.call("ui_ask", ask(`More.\n\nIntro.\n\n${PLAN}`, { follows: sessionId }));
  await page.waitForURL(third.url);
  await pause();
  await button(page, "No").click();
  const [{ lines, text }] = (await claude.ending(third.sessionId)).output.annotations;
  assert.deepEqual([third.round, lines, text], [3, [11, 11], "When?"]);
});

test("notes keep their places when only the description or another file changes", async (t) => {
  const content = [
    { kind: "diff", git: "working" },
    { kind: "image", path: "a.svg" },
  ];
  let project;
  function prepare(_, repository) {
    project = repository;
    project.commit({ "a.rs": numbered(5), "b.rs": numbered(5), "a.svg": svg("teal") });
    project.write({ "a.rs": numbered(6), "b.rs": numbered(6) });
  }
  const { page, claude, sessionId } = await shown(t, content, { prepare });
  await pressGutter(page.locator('[data-new-path="b.rs"] .added'));
  await writeNote(page, "line");
  await page.locator(".canvas img").click();
  await writeNote(page, "point");
  await claude.call("ui_update", { sessionId, spec: { title: "Q", description: "Now described", content } });
  await page.getByText("Now described").waitFor();
  await page.locator('[data-new-path="b.rs"] .noted + .note-card').waitFor();
  project.write({ "a.rs": numbered(7) });
  await claude.call("ui_update", { sessionId, spec: { title: "Q", content: ["First", ...content] } });
  await button(page, "Whole").click();
  await page.locator('[data-new-path="b.rs"] .noted + .note-card').waitFor();
  await pause();
  await button(page, "Changed by the agent").click();
  await button(page, "Done").click();
  const places = (await claude.ending(sessionId)).output.annotations.map(({ block, lines, outdated }) => [
    block,
    lines,
    outdated,
  ]);
  assert.deepEqual(places, [
    [1, [6, 6], undefined],
    [2, undefined, undefined],
  ]);
});

test("a selection gives its own lines: a cell's, a fence's, a wrapped paragraph's, and all that it spans", async (t) => {
  const value =
    "| a | b |\n|---|---|\n| one | two |\n| three | four |\n\n```\nfirst\nsecond\n```\n\nUpper\nlower\n\nLast words\n\n## Next\n";
  const { page, claude, sessionId } = await shown(t, { kind: "markdown", value });
  for (const words of ["four", "second", "lower"]) {
    await notePassage(page, words);
    await writeNote(page, words);
  }
  await page.locator(".annotated > .markdown").evaluate((root) => {
    const paragraph = [...root.querySelectorAll("p")].find((each) => each.textContent.startsWith("Upper"));
    getSelection().setBaseAndExtent(paragraph.firstChild, 0, root.querySelector("h2").firstChild, 0);
  });
  await button(page, "Add note").click();
  await writeNote(page, "two paragraphs");
  await button(page, "Submit").click();
  const { annotations } = (await claude.ending(sessionId)).output;
  assert.deepEqual(
    annotations.map(({ lines }) => lines),
    [
      [4, 4],
      [8, 8],
      [12, 12],
      [11, 14],
    ],
  );
  assert.match(annotations[3].quote, /^Upper\slower\s+Last words$/);
});

test("a passage takes a note by keyboard", async (t) => {
  const { page, claude, sessionId } = await shown(
    t,
    { kind: "markdown", path: "plan.md" },
    { files: { "plan.md": PLAN } },
  );
  await button(page, "Note a passage").focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "Shift+ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.locator(".note-card textarea:focus").fill("these two");
  await button(page, "Submit").click();
  const [{ lines, quote }] = (await claude.ending(sessionId)).output.annotations;
  assert.deepEqual([lines, quote], [[5, 6], "Write it\nMeasure it twice"]);
});

test("a result that is too large leaves out earlier notes before new ones", async (t) => {
  const box = await sandbox(t);
  const claude = await agent(box);
  let [follows, result] = [];
  for (const [round, count] of [
    ["old", 100],
    ["new", 20],
  ]) {
    follows = (await claude.call("ui_ask", ask(PLAN, { follows }))).sessionId;
    const notes = Array.from({ length: count }, () => ({ block: 0, text: round.repeat(100) }));
    await post(box, follows, "answer", { actionId: "no", notes });
    result = await claude.ending(follows);
  }
  assert.ok(result.truncated);
  assert.equal(result.output.annotations.filter(({ text }) => text.startsWith("new")).length, 20);
});

test("a suggestion starts from the source of its lines, and arrives exactly", async (t) => {
  const files = { "plan.md": PLAN, "a.py": "def a():\n\treturn 1  \n" };
  const { page, claude, sessionId } = await shown(
    t,
    [
      { kind: "code", path: "a.py" },
      { kind: "markdown", path: "plan.md" },
    ],
    { files },
  );
  await pressGutter(page.locator(".line").last());
  await button(page, "Suggest an edit").click();
  assert.equal(await page.locator(".suggestion:focus").inputValue(), "\treturn 1  ");
  await page.locator(".suggestion:focus").fill("\treturn 2\n");
  await button(page, "Send now").click();
  await notePassage(page, "old");
  await button(page, "Suggest an edit").click();
  assert.equal(await page.locator(".suggestion:focus").inputValue(), "We keep the **old** cache for a week.");
  await page.locator(".suggestion:focus").fill("");
  await button(page, "Submit").click();
  const { annotations } = (await claude.ending(sessionId)).output;
  assert.deepEqual(
    annotations.map(({ lines, suggestion }) => [lines, suggestion]),
    [
      [[2, 2], "\treturn 2\n"],
      [[3, 3], ""],
    ],
  );
});

test("on a phone a box is drawn, a scroll from a line's number is no note, and two taps make a range", async (t) => {
  const content = [
    { kind: "image", path: "a.svg" },
    { kind: "code", value: numbered(80) },
  ];
  const phone = {
    hasTouch: true,
    isMobile: true,
    viewport: { width: 375, height: 700 },
    files: { "a.svg": svg("teal") },
  };
  const { page, claude, sessionId } = await shown(t, content, phone);
  await button(page, "Draw a box").tap();
  const { x, y } = await page.locator(".canvas.measured img").boundingBox();
  await swipe(page, [x + 40, y + 20], [30, 100]);
  await writeNote(page, "box");
  const line = (number) => page.locator(`[data-layout]:not([aria-busy]) [data-new="${number}"]`);
  await line(20).evaluate((element) => element.scrollIntoView({ block: "center" }));
  const start = await line(20).boundingBox();
  await swipe(page, [start.x + 12, start.y + 10], [0, -60]);
  await pause();
  assert.deepEqual([await page.locator(".chosen").count(), await page.locator(".note-card").count()], [0, 1]);
  for (const number of [22, 19]) await line(number).tap({ position: { x: 12, y: 10 } });
  await writeNote(page, "range");
  assert.equal(await scrollsSideways(page), false);
  await button(page, "Submit").tap();
  const [{ region }, { lines }, more] = (await claude.ending(sessionId)).output.annotations;
  assert.deepEqual([region.width > 0, region.height > 0, lines, more], [true, true, [19, 22], undefined]);
});

test("a plan that a hook sends again is the next round, and no tool can follow or read a card", async (t) => {
  const box = await sandbox(t);
  const inbox = await followInbox(box);
  async function round(plan, answer) {
    const running = hook(box, "claude-code", "PermissionRequest", { tool_name: "ExitPlanMode", tool_input: { plan } });
    const { id } = await inbox.waiting();
    const { state } = (await inbox.watch(id)).question;
    await inbox.input(id, { answer });
    await inbox.row((row) => row.id === id && row.card.ending);
    return { id, state, said: (await running.exited).stdout };
  }
  const first = await round(PLAN, {
    actionId: "refuse",
    notes: [{ block: 0, lines: [7, 7], text: "When?", suggestion: "- Ship on Monday" }],
  });
  assert.match(first.said, /When\?.*suggestion\\n- Ship on Monday/);
  const second = await round(`Intro.\n\n${PLAN}`, { actionId: "allow_once" });
  assert.deepEqual([second.state.review.earlier, second.state.notes[0].lines], [[first.id], [9, 9]]);
  assert.doesNotMatch(second.said, /When/);
  assert.equal((await round("# Another", { actionId: "refuse" })).state.review, undefined);

  const claude = await agent(box);
  const refusal = (follows) => claude.refusal("ui_ask", ask(PLAN, { follows }));
  assert.equal(await refusal(second.id), await refusal("nosuchquestion"));
  for (const route of ["rounds", "view?round=1&since=0&hides_whitespace=false"]) {
    assert.equal((await fetch(`${box.url}/api/session/${second.id}/${route}`)).status, 401);
  }
  assert.equal((await post(box, second.id, "source", {})).status, 401);
  const stranger = await tab(box);
  stranger.send({ place: { id: second.id, notes: [{ block: 0, at: 0, round: 1, lines: [3, 3], text: "" }] } });
  assert.match((await stranger.take("refused")).message, /token/);
});

test("prune keeps a review until all of it is old and read", async (t) => {
  const box = await sandbox(t);
  const claude = await agent(box);
  const prune = async () => (await box.run(["prune", "--older-than", "0"])).stdout;
  const first = await claude.call("ui_ask", ask(PLAN));
  await post(box, first.sessionId, "answer", { actionId: "no" });
  await claude.ending(first.sessionId);
  const { sessionId } = await claude.call("ui_ask", ask(`${PLAN}More`, { follows: first.sessionId }));
  assert.doesNotMatch(await prune(), /Deleted [1-9]/);
  await post(box, sessionId, "answer", { actionId: "yes" });
  assert.doesNotMatch(await prune(), /Deleted [1-9]/);
  await claude.ending(sessionId);
  await until(async () => /Deleted 2 /.test(await prune()));
});

test("a round that follows takes no answer until its change has been seen, however many rounds come after", async (t) => {
  const plan = (far, near) => numbered(60, (number) => `Paragraph ${number} ${{ 2: near, 55: far }[number] ?? ""}\n`);
  const { page, claude, sessionId } = await asked(t, "ui_ask", ask(plan("keeps", "")));
  await button(page, "No").click();
  await claude.ending(sessionId);
  let last;
  for (const near of ["", "reworded"]) {
    last = await claude.call("ui_ask", ask(plan("DROPS", near), { follows: sessionId, replies: [{ text: "Small" }] }));
    await page.waitForURL(last.url);
    await page.locator("ins", { hasText: "DROPS" }).waitFor();
  }
  await pause();
  await button(page, "Yes").click({ force: true });
  await page.getByText("first look at what the agent changed").waitFor();
  await button(page, "Changed by the agent").click();
  await button(page, "Yes").click();
  assert.equal((await claude.ending(last.sessionId)).choice, "yes");
});

test("typing goes on through a new round", async (t) => {
  const { page, claude, sessionId } = await asked(t, "ui_ask", ask(PLAN));
  await notePassage(page, "Ship it");
  await page.keyboard.type("keep ");
  const next = await claude.call("ui_ask", ask(`Intro.\n\n${PLAN}`, { follows: sessionId }));
  await page.getByText("It goes on in a new round").waitFor();
  await page.keyboard.type("only 1 ");
  await page.waitForURL(next.url);
  await page.locator(".markdown .note-card textarea:focus").waitFor();
  await page.keyboard.type("replica");
  assert.equal(await page.locator(".note-card textarea").inputValue(), "keep only 1 replica");
});

test("another project cannot take over an open question, and unread notes stay new", async (t) => {
  const box = await sandbox(t);
  const [claude, stranger] = [await agent(box), await agent(box, { cwd: box.home })];
  const { sessionId } = await claude.call("ui_ask", ask(PLAN));
  assert.match(await stranger.refusal("ui_ask", ask(PLAN, { follows: sessionId })), /another project/);
  await post(box, sessionId, "answer", {
    actionId: "no",
    notes: [{ block: 0, lines: [3, 3], text: "", suggestion: "x" }],
  });
  assert.match((await box.run(["review", "--follows", sessionId])).stderr, /wait \w+ --markdown/);
  const second = await claude.call("ui_ask", ask(`Intro.\n\n${PLAN.replace("week", "day")}`, { follows: sessionId }));
  await post(box, second.sessionId, "answer", { actionId: "no" });
  const { output, next } = await claude.ending(second.sessionId);
  const [{ earlier, outdated, currentLines }] = output.annotations;
  assert.deepEqual([earlier, outdated, currentLines], [undefined, true, [5, 5]]);
  assert.match(next, /unless the note is outdated/);
});

async function isTypingInView(page) {
  await page.locator(".note-card textarea:focus").waitFor();
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const { y } = await page.locator(".note-card textarea:focus").boundingBox();
  assert.ok(y >= 0 && y < page.viewportSize().height, `the note is at ${y}`);
}

test("a new round does not scroll away from the note that is being typed", async (t) => {
  const plan = (steps) => ({
    kind: "markdown",
    value: `# Plan\n\n${numbered(steps, (step) => `- Step ${step} is next`)}`,
  });
  const { page, claude, sessionId } = await shown(t, plan(150));
  await notePassage(page, "Step 100 ");
  await isTypingInView(page);
  await page.keyboard.type("Why?");
  await claude.call("ui_ask", { question: "Now?", content: plan(151), follows: sessionId });
  await page.locator("ins").waitFor({ state: "attached" });
  await isTypingInView(page);
});

test("notes stand beside their words on a wide window, and under them on a narrow one", async (t) => {
  const files = { "plan.md": `# Plan\n\n${numbered(40, (number) => `- Step ${number} is next`)}` };
  const { page } = await shown(t, { kind: "markdown", path: "plan.md" }, { files });
  for (const words of ["Step 30 ", "Step 4 ", "Step 5 "]) {
    await notePassage(page, words);
    await isTypingInView(page);
    await writeNote(page, words);
  }
  const card = (line) => page.locator(".note-card", { hasText: `line ${line + 2}` }).boundingBox();
  const step = (number) => page.locator("li", { hasText: `Step ${number} is` }).boundingBox();
  const isLevel = async (number) => Math.abs((await card(number)).y - (await step(number)).y) < 20;
  await until(async () => (await isLevel(4)) && isLevel(30));
  const [fourth, fifth, text] = [await card(4), await card(5), await step(4)];
  assert.ok(fourth.x > text.x + text.width && fifth.y >= fourth.y + fourth.height);
  assert.deepEqual([await scrollsSideways(page), await accessibilityViolations(page)], [false, []]);
  await page.setViewportSize({ width: 1000, height: 720 });
  await page.locator("li", { hasText: "Step 30 " }).locator(".note-card").waitFor();
  assert.equal(await scrollsSideways(page), false);
});
