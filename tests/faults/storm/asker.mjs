// One agent of a storm. When its process is killed a new one takes over, and collects the open questions by id.
import assert from "node:assert/strict";

import { agent } from "../../support/agent.mjs";
import { runHooks } from "./cards.mjs";
import { endingIn } from "./ledger.mjs";
import { isRound, reviewSteps } from "./reviews.mjs";

/** Long enough that a missed wake fails the storm, and is not covered up by the next call. */
const WAIT = { timeoutMs: 120_000 };
const PATIENT = { timeout: 180_000 };

/** `nextNumber` hands out the storm's questions, and then nothing. */
export function asker(world, owner, nextNumber) {
  const { box, ledger, roll, size } = world;
  const [open, reviewed] = [new Set(), new Set()];
  let current;
  let calls = 0;
  /** What is left to do for the present number. A step stays here until it has finished. */
  const steps = [];

  const call = (tool, args) => current.call(tool, args, PATIENT);
  const raw = (tool, args) => current.raw(tool, args, PATIENT);
  const wait = (sessionId, kind) => call("ui_wait", { sessionId, wakeOn: [kind], ...WAIT });

  function take(result) {
    // A wait for any question also gives a round that the agent followed without reading all of it.
    if (isRound(result.question ?? "") && reviewed.has(Number(/\d+/.exec(result.question)))) return;
    const [id, ending] = [result.sessionId, endingIn(result)];
    assert.ok(ending, `agent ${owner} awaits ${[...open]}, and was told ${JSON.stringify(result)}`);
    ledger.delivered.push({ id, title: result.question, owner, ending });
    open.delete(id);
  }

  async function ask(number, waits) {
    // A call that was killed may have asked all the same, so its repeat gets a title of its own.
    const title = `${number} from ${owner}.${++calls}`;
    const fields = [
      { id: "level", type: "number", default: 0 },
      { id: "words", default: "" },
    ];
    const result = await call("ui_ask", { question: title, options: ["Yes", "No"], fields, wait: waits, ...WAIT });
    ledger.asked.push({ id: result.sessionId, title, owner });
    open.add(result.sessionId);
    if (result.status !== "asked") take(result);
  }

  async function collectById() {
    for (const sessionId of open) take(await wait(sessionId, "finalize"));
  }

  async function collectUnnamed() {
    while (open.size > 0) take(await wait(undefined, "finalize"));
  }

  function stepsFor(number) {
    const style = ["waiting ask", "named wait", "unnamed wait", "ask another"][roll(4, "style", number)];
    const planned = [() => ask(number, style === "waiting ask")];
    if (style === "named wait") planned.push(collectById);
    if (style === "unnamed wait") planned.push(collectUnnamed);
    if (number % size.hooksEvery === 0) planned.push(() => runHooks(world, number));
    if (number % size.reviewEvery === 0) {
      reviewed.add(number);
      planned.push(...reviewSteps(world, { owner, call, raw, wait }, number));
    }
    return planned;
  }

  async function work() {
    await collectById();
    for (;;) {
      for (; steps.length > 0; steps.shift()) await steps[0]();
      const number = nextNumber();
      if (!number) break;
      steps.push(...stepsFor(number));
    }
    await collectById();
    // A process that took over with nothing left to do must attend the hub too.
    await call("ui_get_state");
  }

  async function run() {
    for (;;) {
      const process = (current = await agent(box));
      try {
        await work();
        if (!process.isKilled) return;
      } catch (error) {
        if (!process.isKilled || error instanceof assert.AssertionError) throw error;
      } finally {
        current = undefined;
      }
    }
  }

  /** False if it is between two processes, or has finished. */
  function kill() {
    if (!current || current.isKilled) return false;
    current.isKilled = true;
    return process.kill(current.pid, "SIGKILL");
  }

  return { run, kill };
}
