// `agentui inbox` on a PTY with a hub running: from exec to its first screen, and from a key to what it does.
import { setTimeout as sleep } from "node:timers/promises";

import { agent, example } from "../support/agent.mjs";
import { onTerminal } from "../support/pty.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { bench, repeat, report, result } from "./support.mjs";

const LINES = 20_000;
const hunk = Array.from({ length: LINES }, (_, line) => `${line % 5 ? " " : "+"}let value_${line} = compute(${line});`);
const diff = `--- a/big.rs\n+++ b/big.rs\n@@ -1,${LINES * 0.8} +1,${LINES} @@\n${hunk.join("\n")}\n`;

const QUESTIONS = {
  "a choice": [{ title: "Which cache?", actions: ["Redis", "Memcached"] }, "Memcached"],
  "a form of twelve controls": [example("gallery")[1].spec, "#4a5bd9"],
  [`a diff of ${LINES} lines`]: [{ title: "Right?", content: [{ kind: "diff", value: diff }] }, "compute(1);"],
};

/** Does `act`, and gives the milliseconds until the emulator's screen passes each of `tests`. */
function timeUntil(term, act, ...tests) {
  const start = performance.now();
  const shown = (test) =>
    new Promise((done) => {
      const stop = term.onDraw(() => test(term.screen()) && (stop(), done(performance.now() - start)));
    });
  const times = Promise.all(tests.map(shown));
  act();
  return times;
}

await bench("The terminal inbox", async (scope) => {
  for (const [name, [spec, lastToShow]] of Object.entries(QUESTIONS)) {
    const box = await sandbox(scope);
    const asker = await agent(box);
    await asker.call("ui_create", { spec });
    for (let other = 0; other < 49; other++) await asker.call("ui_create", { spec: QUESTIONS["a choice"][0] });

    const samples = await repeat(30, async () => {
      // Node takes longer to fork than this takes to start, so a shell waits on the PTY and the clock starts at its exec.
      const term = onTerminal(box, [], { shell: 'echo ready; read -r go; exec "$AGENTUI" inbox' });
      await term.shows("ready");
      const has = (text) => (screen) => screen.includes(text);
      const [list, question] = await timeUntil(term, () => term.press("Enter"), has("50 waiting"), has(lastToShow));
      await sleep(50);
      const before = term.screen();
      const [key] = await timeUntil(
        term,
        () => term.press("Down"),
        (screen) => screen !== before,
      );
      term.press("Ctrl-C");
      await term.exited;
      return { list, question, key };
    });
    const of = (part) => samples.map((sample) => sample[part]);
    const ms = report(`50 questions waiting, of which the first is ${name}`, {
      "exec to the list": of("list"),
      "exec to the question in full": of("question"),
      "a key to its frame": of("key"),
    });
    const first = spec.content?.[0].kind === "diff" ? "exec to the list" : "exec to the question in full";
    result(first, ms[first], { unit: "ms", atMost: 50 });
  }
});
