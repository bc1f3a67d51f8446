import { setTimeout } from "node:timers/promises";

import { agent } from "../support/agent.mjs";
import { openPage } from "../support/browser.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { tab } from "../support/tab.mjs";

/** One agent's question, open in a page. */
export async function asked(t, tool, args, options) {
  const box = await sandbox(t);
  const claude = await agent(box);
  const { sessionId, url } = await claude.call(tool, args);
  const page = await openPage(box, url, options);
  async function state() {
    const { values, touched } = (await claude.call("ui_get_state", { sessionId })).session;
    return { values, touched };
  }
  const status = () => statusOf(claude, sessionId);
  const update = (change) => claude.call("ui_update", { sessionId, ...change });
  return { box, claude, sessionId, url, page, state, status, update };
}

/** Several questions of one agent, and a page on the inbox. */
export async function inInbox(t, questions, options) {
  const box = await sandbox(t);
  const claude = await agent(box);
  const ids = [];
  for (const question of questions) {
    ids.push((await claude.call("ui_ask", { question, options: ["Yes", "No"] })).sessionId);
  }
  const page = await openPage(box, box.url, options);
  const row = (index) => page.locator(`.row[data-question="${ids[index]}"]`);
  await row(ids.length - 1).waitFor();
  return { box, claude, page, ids, row, statuses: () => Promise.all(ids.map((id) => statusOf(claude, id))) };
}

/** It gives an ending that is on its way the time to arrive, so that "active" means something. */
async function statusOf(claude, sessionId) {
  await claude.call("ui_wait", { sessionId, wakeOn: ["finalize"], timeoutMs: 300 });
  return (await claude.call("ui_get_state", { sessionId })).session.status;
}

/** The question as the hub has stored it, which holds more than any one result. */
export const stored = async (box, sessionId) => (await (await tab(box)).watch(sessionId)).question.state;

/** Longer than single keys stay off. */
export const pause = () => setTimeout(1_100);

export const commentBox = (page) => page.getByLabel("Comment", { exact: true });
export const slider = (id) => ({ id, type: "slider", min: 0, max: 100, default: 20 });
export const button = (page, name) => page.getByRole("button", { name: new RegExp(`^${name}\\b`) });
export const control = (page, id) => page.locator(`[data-control="${id}"]`);
