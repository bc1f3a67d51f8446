// An agent, and a person at `agentui inbox` on a terminal of 80 by 24.
import { setTimeout as sleep } from "node:timers/promises";

import { agent } from "../support/agent.mjs";
import { onTerminal } from "../support/pty.mjs";
import { sandbox } from "../support/sandbox.mjs";

export const CHOICE = { title: "Which cache?", actions: ["Redis", "Memcached", { label: "None", style: "danger" }] };

/** Single keys come back a second after typing or a change. */
export const pause = () => sleep(1200);

export function openInbox(box, options) {
  const term = onTerminal(box, ["inbox"], options);
  const cursor = () => /^(?:.*│)?›.*$/m.exec(term.screen())?.[0] ?? "";

  /** Presses `key` until the cursor's row has `text` in it. */
  async function goTo(text, key = "Down") {
    for (let presses = 0; !cursor().includes(text); presses++) {
      if (presses > 100) throw new Error(`the cursor never reached "${text}":\n${term.screen()}`);
      const before = term.screen();
      term.press(key);
      await term.until(() => term.screen() !== before && cursor(), `the cursor to move towards "${text}"`);
    }
  }

  /** Leaves a field. */
  async function escape() {
    term.press("Escape");
    await term.lacks(/Esc (keep|done|cancel)|Enter done/);
  }

  return { ...term, cursor, goTo, escape };
}

/** Asks `spec`, and opens the inbox on it. */
export async function asked(t, spec, options) {
  const box = await sandbox(t);
  const asker = await agent(box);
  const create = async (spec) => (await asker.call("ui_create", { spec })).sessionId;
  const id = await create(spec);
  const term = openInbox(box, options);
  await term.shows("just now · ");
  const ending = (sessionId = id) => asker.ending(sessionId);
  return {
    box,
    asker,
    id,
    term,
    create,
    ending,
    output: async (sessionId) => (await ending(sessionId)).output,
    state: async (sessionId = id) => (await asker.call("ui_get_state", { sessionId })).session,
    update: (change) => asker.call("ui_update", { sessionId: id, ...change }),
  };
}
