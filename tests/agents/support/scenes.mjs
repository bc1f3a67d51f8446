// What is tried in more than one client.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { button } from "../../page/support.mjs";

export const COLOUR_AND_EXTRAS = [
  {
    question: "Which colour should the banner be?",
    header: "Colour",
    options: [
      { label: "Red", description: "Loud" },
      { label: "Blue", description: "Calm" },
    ],
  },
  {
    question: "Which database should it use?",
    header: "Database",
    options: [
      { label: "SQLite", description: "One file" },
      { label: "Postgres", description: "A server" },
    ],
  },
];

/** Picks Blue, and writes a database of its own. */
export async function answerQuestions({ page, openCard }) {
  await openCard(/2 questions/);
  await page.getByRole("radio", { name: "Blue" }).check();
  await page.getByRole("textbox", { name: "Other" }).last().fill("DuckDB");
  await button(page, "Submit").click();
}

export async function answerWithComment({ page }, label, comment) {
  await page.locator("#comment").fill(comment);
  await button(page, label).click();
}

/** The calls have the forms that the skill teaches, which a client that validates them must let through. */
export async function asksAndGetsAnImage(it, client) {
  const question = {
    question: "Ship it?",
    options: ["Ship", { label: "Scrap", style: "danger" }],
    fields: [{ id: "size", options: [{ value: "s", label: "Small" }, "m"], default: "m" }],
  };
  await it.prompt(client.tool("ui_ask", question), client.tool("ui_wait", {}));
  await it.openCard(/Ship it/);
  await it.page.getByText("is waiting for this answer").waitFor();
  await it.page.locator("#comment").evaluate(async (box) => {
    const canvas = new OffscreenCanvas(40, 40);
    canvas.getContext("2d").fillRect(0, 0, 10, 10);
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([await canvas.convertToBlob()], "pasted"));
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  await button(it.page, "Remove image").waitFor();
  await button(it.page, "Ship").click();
  const { text } = await it.modelGets(/"choice": ?"ship"/);
  assert.match(text, /iVBORw0KGgo/, "the model gets the PNG itself");
  await it.rests();
}

/** Asks, and ends the turn with no answer. Gives the question's id. */
export async function asksAndRests(it, client, question) {
  await it.prompt(client.tool("ui_ask", { question, options: ["Tea", "Coffee"] }));
  const [, id] = /"sessionId": ?"(\w+)"/.exec((await it.modelGets(/"sessionId"/)).text);
  await it.rests();
  return id;
}

export async function isWokenOnce(t, it, client, question = "Which drink?") {
  const id = await asksAndRests(it, client, question);
  await it.openCard(question);
  await it.page.getByText("your answer will wake it").waitFor();
  it.model.willReply(client.tool("ui_wait", {}));
  const answered = Date.now();
  await button(it.page, "Coffee").click();
  const wake = await it.modelGets(new RegExp(`Question ${id} has news: call ui_wait`));
  t.diagnostic(`${client.id}: the model was woken ${wake.at - answered} ms after the click began`);
  assert.doesNotMatch(wake.text, /drink|coffee/i);
  await it.modelGets(/"choice": ?"coffee"/);
  await it.rests();
  const turns = it.model.turns.length;
  await sleep(3000);
  assert.equal(it.model.turns.length, turns, "nothing wakes it again");
}

export async function collectsAfterResuming(it, client, ...resume) {
  await asksAndRests(it, client, "Which drink, later?");
  await it.start(...resume);
  await it.prompt(client.tool("ui_wait", {}));
  await it.openCard(/Which drink, later/);
  await it.page.getByText("is waiting for this answer").waitFor();
  await button(it.page, "Tea").click();
  await it.modelGets(/"choice": ?"tea"/);
  await it.rests();
}

/** For a client that asks in its terminal at the same time. */
export async function racesForPermission(t, it, client, { asking, refuse }) {
  const { page, openCard } = it;
  await t.test("a command is allowed from the inbox", async () => {
    await it.prompt(client.shell("touch allowed"));
    await it.terminal.shows(asking);
    await openCard(/touch allowed/);
    await button(page, "Allow once").click();
    await page.getByText("did as you answered").waitFor();
    assert.ok(it.has("allowed"));
    await it.rests();
  });

  await t.test("a command is refused from the inbox, with a comment", async () => {
    await it.prompt(client.shell("touch refused"));
    await openCard(/touch refused/);
    await answerWithComment(it, "Refuse", "Not that file");
    await it.modelGets(/Not that file/);
    await page.getByText("did as you answered").waitFor();
    assert.ok(!it.has("refused"));
    await it.rests();
  });

  await t.test("a yes in the terminal withdraws the card", async () => {
    await it.prompt(client.shell("touch terminal"));
    await openCard(/touch terminal/);
    await it.terminal.shows(asking);
    await it.terminal.press("Enter");
    await page.getByText("It was left to the terminal").waitFor();
    await it.rests();
    assert.ok(it.has("terminal"));
  });

  await t.test("a no in the terminal withdraws the card", async () => {
    await it.prompt(client.shell("touch never"));
    await openCard(/touch never/);
    await it.terminal.shows(asking);
    await it.terminal.press(...refuse);
    await page.getByText("It was left to the terminal").waitFor();
    assert.ok(!it.has("never"));
  });

  await t.test("a lasting grant says what it grants, and lasts", async () => {
    await it.prompt(client.shell("npm run first"), client.shell("npm run first -- again"));
    await openCard(/npm run first/);
    await button(page, "Always allow")
      .filter({ hasText: /npm run (first )?\*/ })
      .click();
    await it.modelGets(/package\.json/);
    await it.modelGets(/package\.json/);
    await it.rests();
  });
}

/** For a client whose question `tool` asks in its terminal at the same time. */
export async function racesForAnswers(t, it, tool, questions) {
  await t.test("its own questions get the form's answers", async () => {
    await it.prompt({ tool, input: { questions } });
    await answerQuestions(it);
    await it.modelGets(/banner be\?"="Blue".*use\?"="DuckDB"/s);
    await it.page.getByText("did as you answered").waitFor();
    await it.rests();
  });

  await t.test("a question that is answered in the terminal is withdrawn", async () => {
    await it.prompt({ tool, input: { questions: questions.slice(0, 1) } });
    await it.openCard(/Which colour/);
    await it.terminal.shows(/Loud/);
    await it.terminal.press("Enter");
    await it.modelGets(/"="Red"/);
    await it.page.getByText("It was left to the terminal").waitFor();
    await it.rests();
  });
}
