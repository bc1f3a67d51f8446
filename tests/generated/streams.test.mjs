// However a reply is cut into events, and its bytes into writes, the same text comes out.
import { test } from "node:test";

import { anthropic, open, openai, responses } from "../prompt/support/server.mjs";
import { assertEnded, scripted } from "../prompt/support/terminal.mjs";
import { seeded } from "../support/random.mjs";

const ROUNDS = 24;
const TEXTS = ["a", " ", "é", "語", "🦀", "\n", "\t", '"', "\\", "data: ", "[DONE]", "\u2028"];
/** What a model sends, and what is printed for it. */
const PIECES = [...TEXTS.map((text) => [text, text]), ["\r\n", "\n"], ["\x1b[1;31m", ""], ["\x1b]0;é\x07", ""]];

function cut(whole, { below }, longest) {
  const parts = [];
  for (let from = 0; from < whole.length; from += parts.at(-1).length) {
    parts.push(whole.slice(from, from + 1 + below(longest)));
  }
  return parts;
}

for (const format of [openai, responses, anthropic]) {
  test(`${format.kind}: any split of a stream gives the same text`, async (t) => {
    const random = seeded(4520);
    const rounds = Array.from({ length: ROUNDS }, (_, round) => {
      const pieces = random.some(10, 30, () => random.pick(PIECES));
      const [sent, printed] = [0, 1].map((side) => `<${pieces.map((piece) => piece[side]).join("")}>`);
      const events = cut([...sent], random, 5).map((characters) => {
        return random.pick(["", "", ": wait\n", ": wait\n\n", "id: 7\n"]) + format.text(characters.join(""));
      });
      const stream = [...events, format.end()].join("").replaceAll("\n", ["\n", "\r\n", "\r"][round % 3]);
      // A write is an HTTP chunk, which reaches the reader by itself whatever TCP does.
      return { printed, writes: cut(Buffer.from(stream), random, [1, 3, 40, 400][round % 4]) };
    });
    const scripts = rounds.map(({ writes }) => (response) => {
      open(response, writes).end();
    });
    const box = await scripted(t, format, scripts);
    for (const { printed } of rounds) assertEnded(await box.prompt("hi"), "Success", `${printed}\n`);
  });
}
