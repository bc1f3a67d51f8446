// The document that a storm's reviews and plans revise. Each draft moves every line down, and rewrites one.

const POINTS = 6;

/** Draft numbers count from 1. No two lines of a draft are alike, and a rewritten line never comes back. */
export function draftLines(draft) {
  const added = Array.from({ length: draft }, (_, index) => `Added in draft ${draft - index}.`);
  const lastRewrite = (point) => Math.max(0, draft - ((draft + POINTS - point) % POINTS));
  const points = Array.from({ length: POINTS }, (_, point) => `Point ${point}, as of draft ${lastRewrite(point)}.`);
  return [...added, ...points].flatMap((paragraph) => [paragraph, ""]);
}

/** Which review a question belongs to, and which draft it shows. An update names the new draft in the description. */
export function draftIn({ title, description }) {
  const [, review, draft] = /of (\S+), draft (\d+)/.exec(description ?? title) ?? [];
  return review && { review, draft: Number(draft) };
}

/** A note on one of the points of the draft that `question` shows. Any whole number picks one. */
export function noteOn({ definition, state }, choice, text) {
  const lines = draftLines(draftIn(definition.spec).draft);
  const quote = lines.find((line) => line.startsWith(`Point ${choice % POINTS},`));
  const [place, round] = [lines.indexOf(quote) + 1, (state.review?.roundsBefore ?? 0) + 1];
  return { key: text, text, block: 0, at: 0, round, lines: [place, place], quote };
}
