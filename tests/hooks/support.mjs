// Hooks run as a client runs them, and a person in an inbox that has the token.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { openPage } from "../support/browser.mjs";
import { until } from "../support/sandbox.mjs";
import { tab } from "../support/tab.mjs";

export const SILENCE = { code: 0, signal: null, stdout: "", stderr: "" };

export const token = (box) => readFileSync(join(box.data, "token"), "utf8").trim();
export const tabWithToken = (box) => tab(box, { headers: { authorization: `Bearer ${token(box)}` } });

/** Starts a hook with one event. */
export function hook(box, client, name, fields = {}, env = {}) {
  const event = { session_id: "one", cwd: box.project, hook_event_name: name, ...fields };
  return box.start(["hook", client], { input: JSON.stringify(event), env });
}

export const bash = (command, more = {}) => ({ tool_name: "Bash", tool_input: { command }, ...more });

/** The fields that make an event of Codex one from its terminal, or from `codex exec`. */
export function codexTranscript(box, originator = "codex-tui") {
  const transcript_path = join(box.home, `${originator}.jsonl`);
  writeFileSync(transcript_path, `${JSON.stringify({ type: "session_meta", payload: { originator } })}\n`);
  return { transcript_path };
}

/** Starts the hub, and follows its rows as a tab with the token does. */
export async function followInbox(box) {
  await box.run(["open"]);
  const inbox = await tabWithToken(box);
  const rows = () => {
    const heard = [...inbox.hello.inbox.rows, ...inbox.received.flatMap((message) => message.row ?? [])];
    return [...new Map(heard.map((row) => [row.id, row])).values()];
  };
  const row = (test) => until(() => rows().find(test), `a row for which ${test}`);
  const waiting = (title = "") => row(({ card }) => !card.ending && card.title.match(title));
  return { ...inbox, rows, row, waiting };
}

export async function openInbox(box, options) {
  const inbox = await followInbox(box);
  const page = await openPage(box, `${box.url}/?token=${token(box)}`, options);

  /** Goes to the waiting card with this title by its link, since a reload would leave the inbox unwatched. */
  async function openCard(title) {
    const { id } = await inbox.waiting(title);
    if (!page.url().endsWith(id)) {
      await page.locator('header a[href="/"]').first().click();
      await page.locator(`main a[href="/s/${id}"]`).first().click();
    }
    await page.getByRole("heading", { level: 1, name: title }).waitFor();
    return id;
  }

  const watch = () => page.keyboard.press("Shift");
  const countCards = (title) => inbox.rows().filter(({ card }) => card.title.match(title)).length;
  return { page, inbox, openCard, watch, countCards };
}
