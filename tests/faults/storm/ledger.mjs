// What each side of a storm saw, and where those accounts disagree.
import { isDeepStrictEqual } from "node:util";

import { draftLines } from "./drafts.mjs";

export const emptyLedger = () => ({
  /** `{id, title, owner}`: an agent was told that its question exists. */
  asked: [],
  /** `{id, ending}`: a tab was told that its answer or dismissal is stored. */
  acknowledged: [],
  /** `{id, text}`: a tab was told that its comment is stored. */
  comments: [],
  /** `{id, title, owner, ending}`: an agent was given an ending. */
  delivered: [],
  /** `{id, title, ending, comments}`: what a new hub read from the disk afterwards. */
  stored: [],

  /** `{review, id}`: an agent was told that this question of its review exists. */
  rounds: [],
  /** `{review, text, quote}`: a tab was told that its note is stored. */
  notes: [],
  /** `{review, to, text, isTaken}`: either side wrote under the note whose text is `to`, or else in the comments. */
  replies: [],
  /** `{id, threads}`: the notes that an agent was given with an answer. */
  threadsDelivered: [],
  /** `{id, review, draft, earlier, later, threads, messages}`: each question of a review or a plan, from the disk. */
  storedRounds: [],

  /** `{id, name, choice, decision}`: a tab was told that its answer to a card is stored. A dismissal decides nothing. */
  decisions: [],
  /** `{name, decision, hasFailed, isDisturbed}`: how a hook ended, and whether it or a hub was killed meanwhile. */
  hooks: [],
  /** `{id, isOpen, choice}`: each card, from the disk. */
  storedCards: [],
});

/** The ending in a tool's result, if it has one. */
export function endingIn({ output, closedReason, note }) {
  if (closedReason) return { note };
  return output && { choice: output.choice, values: output.values, comment: output.comments.at(-1)?.text };
}

export const threadsIn = (notes = []) =>
  notes.map(({ text, lines, outdated, replies = [] }) => ({
    text,
    lines,
    isOutdated: Boolean(outdated),
    replies: replies.map((reply) => reply.text),
  }));

const byId = (entries) => new Map(entries.map((entry) => [entry.id, entry]));

function groupedBy(key, entries) {
  const groups = new Map(entries.map((entry) => [entry[key], []]));
  for (const entry of entries) groups.get(entry[key]).push(entry);
  return groups;
}

export function discrepancies(ledger) {
  const found = [];
  const check = (holds, id, what, ...evidence) => holds || found.push(`${id}: ${what} ${JSON.stringify(evidence)}`);
  for (const audit of [checkAnswers, checkRounds, checkThreads, checkCards]) audit(ledger, check);
  return found;
}

function checkAnswers({ asked, acknowledged, comments, delivered, stored }, check) {
  const [askedAs, onDisk, wasAcknowledged, wasDelivered] = [asked, stored, acknowledged, delivered].map(byId);
  for (const { id, ending } of acknowledged) {
    const kept = onDisk.get(id)?.ending;
    check(isDeepStrictEqual(kept, ending), id, `an acknowledged answer was ${kept ? "changed" : "lost"}`, ending, kept);
  }
  for (const { id, text } of comments) {
    const times = onDisk.get(id)?.comments.filter((kept) => kept === text).length;
    check(times === 1, id, `an acknowledged comment is stored ${times} times`, text);
  }
  for (const { id, title, owner, ending } of delivered) {
    check(isDeepStrictEqual(askedAs.get(id), { id, title, owner }), id, "it went to the wrong agent", title, owner);
    check(isDeepStrictEqual(onDisk.get(id)?.ending, ending), id, "its agent was given another answer", ending);
  }
  for (const { id } of asked) check(wasDelivered.has(id), id, "the answer never reached its agent");
  const titles = new Set();
  for (const { id, title, ending } of stored) {
    check(!ending || wasAcknowledged.has(id), id, "it has an answer that no tab was told is stored", ending);
    check(!titles.has(title), id, "one call asked twice", title);
    titles.add(title);
  }
}

/** Each review's questions, in the order in which they were asked. */
function reviewsIn(storedRounds) {
  const inOrder = storedRounds.toSorted((one, other) => one.draft - other.draft);
  return groupedBy("review", inOrder);
}

function checkRounds({ rounds, threadsDelivered, storedRounds }, check) {
  const onDisk = byId(storedRounds);
  for (const { review, id } of rounds) check(onDisk.get(id)?.review === review, id, "an acknowledged round was lost");
  for (const questions of reviewsIn(storedRounds).values()) {
    const ids = questions.map(({ id }) => id);
    for (const [place, { id, earlier, later }] of questions.entries()) {
      check(isDeepStrictEqual(earlier, ids.slice(0, place)), id, "it follows the wrong rounds", earlier, ids);
      check(later === ids[place + 1], id, "it does not lead to the next round", later, ids);
    }
  }
  for (const { id, threads } of threadsDelivered) {
    check(isDeepStrictEqual(onDisk.get(id)?.threads, threads), id, "its agent was given other notes", threads);
  }
}

/** The last question of a review must hold all that was written in any of them. */
function checkThreads({ notes, replies, storedRounds }, check) {
  const latest = new Map([...reviewsIn(storedRounds)].map(([review, questions]) => [review, questions.at(-1)]));
  for (const { review, text, quote } of notes) {
    const { draft, threads = [] } = latest.get(review) ?? {};
    const kept = threads.filter((thread) => thread.text === text);
    check(kept.length === 1, review, `an acknowledged note is in the last round ${kept.length} times`, text);
    for (const { lines, isOutdated } of kept) {
      const place = draftLines(draft).indexOf(quote) + 1;
      const isRight = place === 0 ? isOutdated : !isOutdated && isDeepStrictEqual(lines, [place, place]);
      check(isRight, review, "a note is not on its own text", text, quote, { draft, lines, isOutdated });
    }
  }
  for (const { review, to, text, isTaken } of replies) {
    const { threads = [], messages = [] } = latest.get(review) ?? {};
    const places = [{ replies: messages }, ...threads].flatMap((thread) =>
      thread.replies.filter((kept) => kept === text).map(() => thread.text),
    );
    check(places.length > 0 || !isTaken, review, "an acknowledged reply was lost", text);
    check(places.length === 0 || isTaken !== false, review, "a refused reply was stored", text);
    check(places.length < 2, review, "a reply was doubled", text);
    check(!places.some((place) => place !== to), review, "a reply was misplaced", text, to, places);
  }
  const written = new Set([...notes, ...replies].map(({ review, text }) => `${review} ${text}`));
  for (const [review, { threads, messages }] of latest) {
    for (const text of [...messages, ...threads.flatMap((thread) => [thread.text, ...thread.replies])]) {
      check(written.has(`${review} ${text}`), review, "it has words that nobody is known to have sent to it", text);
    }
  }
}

function checkCards({ decisions, hooks, storedCards }, check) {
  const [decidedFor, onDisk, wasAcknowledged] = [groupedBy("name", decisions), byId(storedCards), byId(decisions)];
  for (const { name, decision, hasFailed, isDisturbed } of hooks) {
    const decided = decidedFor.get(name) ?? [];
    const meant = decided[0]?.decision;
    check(!hasFailed, name, "its hook failed");
    check(decided.length < 2, name, "it was decided twice", decided);
    if (decision) {
      const isMadeUp = decision.behavior === "allow" && meant?.behavior !== "allow";
      const what = isMadeUp ? "its hook allowed what the person did not" : "its hook was given another decision";
      check(isDeepStrictEqual(decision, meant), name, what, decision, meant);
    } else if (!isDisturbed) {
      check(decided.length > 0, name, "its hook left before the person had decided");
      check(!meant, name, "the decision never reached its hook", meant);
    }
  }
  for (const { id } of decisions) check(onDisk.has(id), id, "a decided card was lost");
  for (const { id, isOpen, choice } of storedCards) {
    check(!isOpen, id, "a card outlived its hook");
    check(choice === wasAcknowledged.get(id)?.choice, id, "a card's stored choice is not the person's", choice);
  }
}
