// Hooks in a storm: Claude Code's plans, questions and permission requests, each through the real `agentui hook`.
import { setTimeout as sleep } from "node:timers/promises";

import { bash, hook } from "../../hooks/support.mjs";
import { draftIn, draftLines, noteOn } from "./drafts.mjs";

/** A hook then says on stderr why it is silent. */
const TALKATIVE = { AGENT_UI_LOG_LEVEL: "debug" };

const nameIn = (title) => /card-[\d.]+\d/.exec(title)?.[0];
export const isCard = (title) => Boolean(nameIn(title));

function permission(name) {
  const rules = [{ toolName: "Bash", ruleContent: name }];
  const grant = { type: "addRules", rules, behavior: "allow", destination: "session" };
  return bash(`echo ${name}`, { permission_suggestions: [grant] });
}

function questions(name) {
  const question = { question: `Which for ${name}?`, options: [{ label: "A" }, { label: "B" }] };
  return { tool_name: "AskUserQuestion", tool_input: { questions: [question] } };
}

function plan(name, review, draft) {
  // The heading takes the place of the first line, so that the others stay where `draftLines` has them.
  const lines = [`# ${name} of ${review}, draft ${draft}`, ...draftLines(draft).slice(1)];
  return { tool_name: "ExitPlanMode", tool_input: { plan: lines.join("\n") } };
}

/** What a hook printed, in the form in which a tab records what it decided. */
function decisionIn(stdout) {
  if (stdout === "") return undefined;
  const { behavior, updatedPermissions: [grant] = [] } = JSON.parse(stdout).hookSpecificOutput.decision;
  return { behavior, grant: grant?.mode ?? grant?.rules[0].ruleContent, words: (stdout.match(/«.*?»/g) ?? []).sort() };
}

/** The client's side: up to three requests at once in one conversation, or a plan that is revised while it is sent back. */
export async function runHooks({ box, ledger, roll, counts, tempt }, number) {
  async function run(place, event) {
    const [name, hubsKilled] = [`card-${number}.${place}`, counts.hubsKilled];
    const fields = { session_id: `conversation-${number}`, ...event(name) };
    const { child, exited } = hook(box, "claude-code", "PermissionRequest", fields, TALKATIVE);
    tempt(name);
    // This is what a client does when its own terminal is answered first.
    if (roll(8, "overtaken", name) === 0) sleep(roll(80, "overtaken at", name)).then(() => child.kill("SIGKILL"));
    const { code, signal, stdout, stderr } = await exited;
    if (signal) counts.hooksKilled++;
    const isDisturbed = child.killed || counts.hubsKilled > hubsKilled || /the hub does not reply/.test(stderr);
    const ended = { name, hasFailed: code !== 0 && !child.killed, isDisturbed, decision: decisionIn(stdout) };
    ledger.hooks.push(ended);
    return ended;
  }

  if (roll(3, "plans", number) > 0) {
    const ask = (_, place) => run(place, roll(3, "subject", number, place) === 0 ? questions : permission);
    return Promise.all(Array.from({ length: 1 + roll(3, "at once", number) }, ask));
  }
  for (let draft = 1; draft <= 3; draft++) {
    const { decision, isDisturbed } = await run(draft, (name) => plan(name, `plan-${number}`, draft));
    if (isDisturbed || decision?.behavior !== "deny") break;
  }
}

/** The person's side. */
export async function decideCard({ ledger }, tab, { id, title, choose, signed }) {
  const [name, question] = [nameIn(title), await tab.look(id)];
  const { spec } = question.definition;
  const { review } = draftIn(spec) ?? {};
  if (choose(8, "dismisses") === 0) {
    if (!(await tab.submit(id, { dismiss: { note: signed("dismissal") } }))) ledger.decisions.push({ id, name });
    return;
  }

  const { id: choice } = spec.actions[choose(spec.actions.length, "choice")];
  const [comment, freeAnswer] = [signed("last word"), signed("answer")];
  const notes = review ? [noteOn(question, choose(100, "note"), signed("note"))] : [];
  const changes = choice === "submit" ? { answer_1: freeAnswer } : {};
  if (await tab.submit(id, { answer: { actionId: choice, revision: 1, changes, comment, notes } })) return;

  // A command that is allowed takes no words along.
  const isWordless = !review && choice.startsWith("allow");
  const words = isWordless ? [] : [comment, ...Object.values(changes), ...notes.map(({ text }) => text)].sort();
  const grant = choice.startsWith("allow_always") ? (review ? "acceptEdits" : name) : undefined;
  const decision = { behavior: choice === "refuse" ? "deny" : "allow", grant, words };
  ledger.decisions.push({ id, name, choice, decision });
  ledger.notes.push(...notes.map(({ text, quote }) => ({ review, text, quote })));
  if (review) ledger.replies.push({ review, text: comment, isTaken: true });
}
