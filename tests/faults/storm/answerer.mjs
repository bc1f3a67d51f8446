// One tab of a storm. It takes its share of what the inbox lists, and sometimes races another tab.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { decideCard, isCard } from "./cards.mjs";
import { line } from "./line.mjs";
import { isRound, reviewRound } from "./reviews.mjs";

const RELIST_BELOW = 50;
const USUAL_REFUSALS = /already (answered|closed)|changed this question just now/;

export function answerer(world, name, tabs) {
  const { box, roll, counts, fail } = world;
  const listed = new Set();
  const begun = new Set();
  let [unlisted, unfinished] = [0, 0];
  const tab = line(box, hear, counts);

  function hear({ hello, row, refused }) {
    if (hello) {
      listed.clear();
      unlisted = hello.inbox.unlisted;
      hello.inbox.rows.forEach(list);
    }
    if (row) {
      list(row);
      if (listed.size < RELIST_BELOW && unlisted > 0) tab.send("relist");
    }
    if (refused && !USUAL_REFUSALS.test(refused.message)) fail(new Error(refused.message));
  }

  function list({ id, card: { title, ending } }) {
    world.seen.add(id);
    if (ending) return listed.delete(id);
    listed.add(id);
    const number = Number(/\d+/.exec(title));
    const first = roll(tabs, "tab", number);
    const isContested = roll(5, "contested", number) === 0;
    const isRival = isContested && name === (first + 1) % tabs;
    if (begun.has(id) || (name !== first && !isRival)) return;
    begun.add(id);
    unfinished++;
    const label = isCard(title) || isRound(title) ? title : number;
    const choose = (sides, what) => roll(sides, what, label, name);
    const signed = (what) => `«${what} of tab ${name} to ${id}»`;
    const respond = isCard(title) ? decideCard : isRound(title) ? reviewRound : answerForm;
    sleep(choose(30, "thinking"))
      .then(() => respond(world, tab, { id, title, isRival, isContested, choose, signed }))
      .then(() => unfinished--, fail);
  }

  return { cut: tab.cut, isIdle: () => tab.isOpen() && unfinished === 0 && listed.size === 0 };
}

async function answerForm({ ledger, counts }, tab, { id, isRival, isContested, choose, signed }) {
  const isStored = async (input) => !(await tab.submit(id, input));
  const values = { level: 1 + choose(1e6, "level"), words: signed("words") };
  tab.look(id);
  tab.send({ input: { id, input: { interim: { level: values.level - 1 } } } });
  // The first tab's answer leaves this value out, so it is right only if the acknowledged commit was kept.
  const commits = !isRival && choose(2, "commits") === 0;
  if (commits && !(await isStored({ commit: { level: values.level } }))) return;
  const text = signed("comment");
  if (choose(3, "comments") === 0 && (await isStored({ comment: { key: text, text } }))) {
    ledger.comments.push({ id, text });
  }

  const [choice, comment, note] = [choose(2, "choice") ? "yes" : "no", signed("last word"), signed("dismissal")];
  const answer = { actionId: choice, revision: 1, changes: commits ? { words: values.words } : values, comment };
  const [input, ending] =
    choose(10, "dismisses") === 0 ? [{ dismiss: { note } }, { note }] : [{ answer }, { choice, values, comment }];
  if (await isStored(input)) ledger.acknowledged.push({ id, ending });
  else {
    assert.ok(isContested, `${id} had no rival, and its answer was refused`);
    counts.racesLost++;
  }
}
