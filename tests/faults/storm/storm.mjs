// Runs a storm, and then reads back what is on the disk. The seed fixes every choice, but not how processes interleave.
import { setTimeout as sleep } from "node:timers/promises";

import { agent, hubStatus } from "../../support/agent.mjs";
import { until } from "../../support/sandbox.mjs";
import { sqlite } from "../../support/sqlite.mjs";
import { answerer } from "./answerer.mjs";
import { asker } from "./asker.mjs";
import { isCard } from "./cards.mjs";
import { dice } from "./dice.mjs";
import { draftIn } from "./drafts.mjs";
import { hubsOf, killHubs } from "./hubs.mjs";
import { emptyLedger, endingIn, threadsIn } from "./ledger.mjs";
import { line } from "./line.mjs";

export async function storm(box, size, seed) {
  const [ledger, roll, seen] = [emptyLedger(), dice(seed), new Set()];
  const harm = { hubsKilled: 0, agentsKilled: 0, hooksKilled: 0, socketsCut: 0 };
  const counts = { ...harm, inputsResent: 0, racesLost: 0, roundsByUpdate: 0, staleAnswers: 0 };
  let fail;
  const failed = new Promise((_, reject) => (fail = reject));
  const world = { box, size, ledger, roll, counts, seen, fail, tempt };
  const strikes = [];
  let handedOut = 0;

  // Paced by the work and not by the clock, so that a slow machine gets the same storm.
  function tempt(...labels) {
    if (roll(size.killEvery, "strikes", labels) === 0) strikes.push(strike(labels).catch(fail));
  }

  function nextNumber() {
    if (handedOut === size.questions) return undefined;
    tempt(++handedOut);
    return handedOut;
  }

  async function strike(labels) {
    await sleep(roll(20, "delay", labels));
    const target = ["hub", "hub twice", "agent", "agent", "socket", "socket"][roll(6, "target", labels)];
    if (target === "agent") counts.agentsKilled += askers[roll(size.agents, "victim", labels)].kill();
    else if (target === "socket") counts.socketsCut += answerers[roll(size.tabs, "victim", labels)].cut();
    else counts.hubsKilled += killHubs(box);
    if (target === "hub twice") {
      // Catches a successor while it is starting or recovering the database.
      await sleep(roll(100, "again", labels));
      counts.hubsKilled += killHubs(box);
    }
  }

  const answerers = Array.from({ length: size.tabs }, (_, name) => answerer(world, name, size.tabs));
  const askers = Array.from({ length: size.agents }, (_, owner) => asker(world, owner, nextNumber));

  async function blowOver() {
    await Promise.all(askers.map(({ run }) => run()));
    await Promise.all(strikes);
    await until(() => answerers.every(({ isIdle }) => isIdle()), "the tabs to reconnect and finish");
    await until(async () => (await hubStatus(box)).agents === size.agents, "every agent to attend one hub");
    await until(() => hubsOf(box).length <= 1, "the losers of the election to leave");
    return hubsOf(box);
  }
  const hubs = await Promise.race([blowOver(), failed]);

  killHubs(box);
  await readBack(box, ledger, seen);
  const lengths = Object.entries(ledger).map(([name, entries]) => [name, entries.length]);
  return { ledger, hubs, counts: { ...Object.fromEntries(lengths), ...counts } };
}

/** Fills in what a new hub reads from the disk: through the tools, and as a tab where they do not show it. */
async function readBack(box, ledger, seen) {
  const auditor = await agent(box);
  await auditor.call("ui_get_state");
  const tab = line(box);
  const onDisk = sqlite(box, "SELECT id FROM questions;").split("\n").filter(Boolean);
  for (const id of new Set([...onDisk, ...seen])) {
    const question = await tab.look(id);
    if (!question) continue;
    const [{ spec }, { ending, review, notes, comments = [] }] = [question.definition, question.state];
    if (draftIn(spec)) {
      const { earlier = [], later, messages = [] } = review ?? {};
      const [threads, said] = [threadsIn(notes), [...messages, ...comments].map(({ text }) => text)];
      ledger.storedRounds.push({ id, ...draftIn(spec), earlier, later: later ?? undefined, threads, messages: said });
    }
    if (isCard(spec.title)) ledger.storedCards.push({ id, isOpen: !ending, choice: ending?.finalized?.choice });
    else ledger.stored.push(await readQuestion(auditor, id));
  }
  await box.run(["stop"]);
  const verdict = sqlite(box, "PRAGMA integrity_check;").trim();
  if (verdict !== "ok") throw new Error(`the database is damaged: ${verdict}`);
}

async function readQuestion(auditor, id) {
  const state = await auditor.call("ui_get_state", { sessionId: id });
  const comments = state.events.filter(({ type }) => type === "comment").map(({ payload }) => payload.text);
  return { id, title: state.session.title, ending: endingIn(state), comments };
}
