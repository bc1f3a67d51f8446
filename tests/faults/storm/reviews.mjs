// Reviews in a storm: an agent revises a document and replies, while tabs leave notes and answer in threads.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { draftIn, draftLines, noteOn } from "./drafts.mjs";
import { endingIn, threadsIn } from "./ledger.mjs";

/** Long enough to be kept in `blobs/`. */
const APPENDIX = "And so on. ".repeat(2000);
const OPTIONS = ["Yes", "No"];

export const isRound = (title) => title.includes("Review of");

/** The agent's side, as steps. A step whose process is killed is run again, with words of its own. */
export function reviewSteps({ ledger, roll, counts, tempt }, { owner, call, raw, wait }, number) {
  /** The text of each note that the agent has been given, by its id. */
  const notes = new Map();
  let [calls, draft] = [0, 0];
  let review, current;

  function nextDraft() {
    const value = draftLines(++draft).join("\n") + (roll(4, "long", number) === 0 ? `\n${APPENDIX}` : "");
    return { heading: `Review of ${review}, draft ${draft}`, content: [{ kind: "markdown", value }] };
  }

  /** Replies to some notes and to none. `send` resolves to whether they were taken; a killed call leaves that unknown. */
  async function replying(send) {
    tempt(number, ++calls);
    const targets = [undefined, ...[...notes.keys()].filter((id) => roll(2, "replies", number, calls, id))];
    const replies = targets.map((to) => ({ to, text: `reply ${calls} in ${review} to ${to ?? "all"}` }));
    const entries = replies.map(({ to, text }) => ({ review, to: notes.get(to), text, isTaken: undefined }));
    ledger.replies.push(...entries);
    const isTaken = await send(replies);
    entries.forEach((entry) => (entry.isTaken = isTaken));
  }

  async function ask(more) {
    const { heading: title, content } = nextDraft();
    const { sessionId: id } = await call("ui_ask", { question: title, options: OPTIONS, content, ...more });
    current = { id, title, owner };
    ledger.rounds.push({ review, id });
  }

  function begin() {
    review = `${number}.${++calls}`;
    return ask();
  }

  const follow = () => replying((replies) => ask({ follows: current.id, replies }).then(() => true));

  const learn = (annotations) => annotations?.forEach(({ id, text }) => notes.set(id, text));

  async function awaitNotes() {
    const { events, output } = await wait(current.id, "comment");
    [...events.map(({ payload }) => payload), output].forEach((news) => learn(news?.annotations));
  }

  async function update(replies, spec) {
    const { isError, content } = await raw("ui_update", { sessionId: current.id, replies, spec });
    if (isError) assert.match(content[0].text, /^Not updated, because the question has ended/);
    else if (spec) counts.roundsByUpdate++;
    return !isError;
  }

  const reply = () => replying(update);

  function revise() {
    const { heading: description, content } = nextDraft();
    return replying((replies) => update(replies, { title: current.title, description, content, actions: OPTIONS }));
  }

  async function collect() {
    const result = await wait(current.id, "finalize");
    learn(result.output.annotations);
    ledger.asked.push(current);
    ledger.delivered.push({ id: result.sessionId, title: result.question, owner, ending: endingIn(result) });
    ledger.threadsDelivered.push({ id: result.sessionId, threads: threadsIn(result.output.annotations) });
  }

  // A round that is not collected is followed while the person may still be writing on it.
  const middles = [[collect], [reply, collect], [revise, collect], [revise, reply], []];
  const rounds = Array.from({ length: 1 + roll(2, "rounds", number) }, (_, round) => [
    awaitNotes,
    ...middles[roll(middles.length, "middle", number, round)],
    follow,
  ]);
  return [begin, ...rounds.flat(), collect];
}

/** The person's side. What they send may cross an update, or find that the agent has gone on to another question. */
export async function reviewRound({ ledger, counts }, tab, { id, choose, signed }) {
  let question = await tab.look(id);
  const { review } = draftIn(question.definition.spec);
  const note = (what) => noteOn(question, choose(100, what), signed(what));

  /** An answer in one of the threads, if there are any. */
  function inThread(what) {
    const { notes = [] } = question.state;
    const [place, text] = [choose(notes.length || 1, what), signed(what)];
    return notes[place] ? [{ key: text, text, to: `n${place + 1}` }] : [];
  }

  function record(comment, notes) {
    ledger.replies.push({ review, text: comment, isTaken: true });
    for (const { text, quote, to } of notes) {
      if (to) ledger.replies.push({ review, to: question.state.notes[to.slice(1) - 1].text, text, isTaken: true });
      else ledger.notes.push({ review, text, quote });
    }
  }

  for (const turn of ["first", "second"]) {
    const [text, notes] = [signed(`${turn} comment`), [note(`${turn} note`), ...inThread(`${turn} reply`)]];
    if (await tab.submit(id, { comment: { key: text, text, notes } })) return;
    record(text, notes);
    await sleep(choose(60, `${turn} pause`));
  }

  const [choice, comment] = [choose(2, "choice") ? "yes" : "no", signed("last word")];
  const notes = [note("last note"), ...inThread("last reply")];
  for (;;) {
    const { revision } = question.state;
    const refusal = await tab.submit(id, { answer: { actionId: choice, revision, comment, notes } });
    if (!refusal) break;
    if (/already/.test(refusal)) return;
    counts.staleAnswers++;
    question = await tab.look(id);
  }
  record(comment, notes);
  ledger.acknowledged.push({ id, ending: { choice, values: {}, comment } });
}
