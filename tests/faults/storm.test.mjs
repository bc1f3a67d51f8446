// Agents, hooks and tabs ask, review and answer while hubs, agents, hooks and sockets are killed.
// AGENTUI_STORM=full runs it at full size, and AGENTUI_SEED picks another storm.
import assert from "node:assert/strict";
import { test } from "node:test";

import { sandbox } from "../support/sandbox.mjs";
import { needsProc } from "./machine.mjs";
import { discrepancies, emptyLedger } from "./storm/ledger.mjs";
import { storm } from "./storm/storm.mjs";

const SIZES = {
  quick: { agents: 8, tabs: 3, questions: 240, hooksEvery: 4, reviewEvery: 7, killEvery: 8, timeout: 300_000 },
  full: { agents: 50, tabs: 10, questions: 5000, hooksEvery: 8, reviewEvery: 13, killEvery: 15, timeout: 1_800_000 },
};
const size = SIZES[process.env.AGENTUI_STORM ?? "quick"] ?? assert.fail("AGENTUI_STORM is quick or full");
const seed = process.env.AGENTUI_SEED ?? "1";

test(
  `no acknowledged answer, decision, note or reply is lost, changed or misdelivered among ${size.questions} questions, with seed ${seed}`,
  { ...needsProc, timeout: size.timeout },
  async (t) => {
    const { ledger, counts, hubs } = await storm(await sandbox(t), size, seed);
    t.diagnostic(JSON.stringify(counts));
    assert.deepEqual(discrepancies(ledger), []);
    assert.ok(ledger.asked.length >= size.questions, "too few questions were asked");
    const { hubsKilled, agentsKilled, hooksKilled, socketsCut } = counts;
    assert.ok(hubsKilled && agentsKilled && hooksKilled && socketsCut, "the storm was calm");
    const verdicts = new Set(ledger.hooks.map(({ decision }) => decision?.behavior));
    assert.deepEqual(verdicts, new Set(["allow", "deny", undefined]), "the hooks did not end in every way");
    const carried = ledger.storedRounds.flatMap(({ earlier, threads }) => (earlier.length > 0 ? threads : []));
    assert.ok(
      carried.some(({ isOutdated }) => isOutdated) && carried.some(({ replies }) => replies.length > 0),
      "no note was outdated, or none was replied to",
    );
    assert.equal(hubs.length, 1);
  },
);

/** `wrongs` are pairs of what the checker must say, and a change that makes the sound ledger wrong. */
function assertFinds(sound, wrongs) {
  assert.deepEqual(discrepancies({ ...emptyLedger(), ...sound() }), []);
  for (const [finding, falsify] of wrongs) {
    const ledger = { ...emptyLedger(), ...sound() };
    falsify(ledger);
    assert.match(discrepancies(ledger).join("\n"), finding, `${falsify}`);
  }
}

test("the storm's checker finds each kind of wrong answer", () => {
  const ending = { choice: "yes", comments: ["first"] };
  const sound = () => ({
    asked: [{ id: "a", title: "A", owner: 0 }],
    acknowledged: [{ id: "a", ending }],
    comments: [{ id: "a", text: "first" }],
    delivered: [{ id: "a", title: "A", owner: 0, ending }],
    stored: [{ id: "a", title: "A", ending, comments: ["first"] }],
  });
  assertFinds(sound, [
    [/lost/, (ledger) => (ledger.stored[0].ending = undefined)],
    [/lost/, (ledger) => ledger.stored.pop()],
    [/changed/, (ledger) => (ledger.stored[0].ending = { choice: "no" })],
    [/changed/, (ledger) => ledger.acknowledged.push({ id: "a", ending: { choice: "no" } })],
    [/no tab was told/, (ledger) => ledger.acknowledged.pop()],
    [/never reached/, (ledger) => ledger.delivered.pop()],
    [/another answer/, (ledger) => (ledger.delivered[0].ending = { choice: "no" })],
    [/wrong agent/, (ledger) => (ledger.delivered[0].owner = 1)],
    [/wrong agent/, (ledger) => (ledger.delivered[0].title = "B")],
    [/stored 0 times/, (ledger) => ledger.stored[0].comments.pop()],
    [/stored 2 times/, (ledger) => ledger.stored[0].comments.push("first")],
    [/asked twice/, (ledger) => ledger.stored.push({ ...ledger.stored[0], id: "b" })],
  ]);
});

test("the storm's checker finds each kind of wrong round, note and reply", () => {
  const threads = () => [
    { text: "moved", lines: [5, 5], isOutdated: false, replies: ["done"] },
    { text: "rewritten", lines: [7, 7], isOutdated: true, replies: [] },
  ];
  const sound = () => ({
    rounds: ["a", "b"].map((id) => ({ review: "r", id })),
    notes: [
      { review: "r", text: "moved", quote: "Point 0, as of draft 0." },
      { review: "r", text: "rewritten", quote: "Point 2, as of draft 0." },
    ],
    replies: [
      { review: "r", to: "moved", text: "done", isTaken: true },
      { review: "r", text: "to all", isTaken: true },
      { review: "r", text: "too late", isTaken: false },
      { review: "r", text: "killed", isTaken: undefined },
    ],
    threadsDelivered: [{ id: "b", threads: threads() }],
    storedRounds: [
      { id: "b", review: "r", draft: 2, earlier: ["a"], threads: threads(), messages: ["to all"] },
      { id: "a", review: "r", draft: 1, earlier: [], later: "b", threads: [], messages: [] },
    ],
  });
  const last = (ledger) => ledger.storedRounds[0];
  assertFinds(sound, [
    [/round was lost/, (ledger) => ledger.storedRounds.pop()],
    [/follows the wrong rounds/, (ledger) => last(ledger).earlier.pop()],
    [/does not lead to the next/, (ledger) => delete ledger.storedRounds[1].later],
    [/given other notes/, (ledger) => ledger.threadsDelivered[0].threads.pop()],
    [/last round 0 times/, (ledger) => last(ledger).threads.pop()],
    [/last round 2 times/, (ledger) => last(ledger).threads.push(threads()[1])],
    [/not on its own text/, (ledger) => (last(ledger).threads[0].lines = [3, 3])],
    [/not on its own text/, (ledger) => (last(ledger).threads[0].isOutdated = true)],
    [/not on its own text/, (ledger) => (last(ledger).threads[1].isOutdated = false)],
    [/reply was lost/, (ledger) => last(ledger).threads[0].replies.pop()],
    [/reply was lost/, (ledger) => last(ledger).messages.pop()],
    [/reply was doubled/, (ledger) => last(ledger).threads[0].replies.push("done")],
    [/reply was doubled/, (ledger) => last(ledger).messages.push("killed", "killed")],
    [/reply was misplaced/, (ledger) => last(ledger).threads[1].replies.push(last(ledger).threads[0].replies.pop())],
    [/reply was misplaced/, (ledger) => last(ledger).threads[0].replies.push(last(ledger).messages.pop())],
    [/refused reply was stored/, (ledger) => last(ledger).messages.push("too late")],
    [/nobody is known to have sent/, (ledger) => last(ledger).messages.push("from another review")],
  ]);
});

test("the storm's checker finds each kind of wrong decision", () => {
  const allow = () => ({ behavior: "allow", grant: undefined, words: [] });
  const deny = () => ({ behavior: "deny", grant: undefined, words: ["no"] });
  const sound = () => ({
    decisions: [
      { id: "a", name: "allowed", choice: "allow_once", decision: allow() },
      { id: "b", name: "refused", choice: "refuse", decision: deny() },
      { id: "c", name: "dismissed" },
    ],
    hooks: [
      { name: "allowed", decision: allow() },
      { name: "refused", decision: deny() },
      { name: "dismissed" },
      { name: "killed", isDisturbed: true },
    ],
    storedCards: [{ id: "a", choice: "allow_once" }, { id: "b", choice: "refuse" }, { id: "c" }, { id: "d" }],
  });
  assertFinds(sound, [
    ...[1, 2, 3].map((place) => [/allowed what the person did not/, ({ hooks }) => (hooks[place].decision = allow())]),
    [/another decision/, ({ hooks }) => (hooks[0].decision.grant = "everything")],
    [/another decision/, ({ hooks }) => (hooks[0].decision = deny())],
    [/another decision/, ({ hooks }) => (hooks[1].decision.words = ["another card's"])],
    [/never reached its hook/, ({ hooks }) => delete hooks[0].decision],
    [/left before/, ({ hooks }) => (hooks[3].isDisturbed = false)],
    [/hook failed/, ({ hooks }) => (hooks[3].hasFailed = true)],
    [/decided twice/, ({ decisions }) => decisions.push(decisions[0])],
    [/card was lost/, ({ storedCards }) => storedCards.shift()],
    [/outlived its hook/, ({ storedCards }) => (storedCards[3].isOpen = true)],
    [/not the person's/, ({ storedCards }) => (storedCards[3].choice = "allow_once")],
    [/not the person's/, ({ storedCards }) => delete storedCards[1].choice],
  ]);
});
