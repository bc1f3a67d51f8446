import assert from "node:assert/strict";
import { after, test } from "node:test";

import { button } from "../page/support.mjs";
import { closeBrowser } from "../support/browser.mjs";
import { codex as client } from "./support/clients.mjs";
import { desk } from "./support/desk.mjs";
import * as scenes from "./support/scenes.mjs";

after(closeBrowser);

const ASKING = /Would you like to run/;

test("Codex", async (t) => {
  const it = await desk(t, client);
  const { page, openCard, watch } = it;

  await t.test("with nobody watching, it prompts at once, and the inbox says that it waits", async () => {
    await it.prompt(client.shell("touch unwatched"));
    await it.terminal.shows(ASKING);
    await openCard(/touch unwatched/);
    await page.getByText("is waiting in its terminal").waitFor();
    await it.terminal.press("Enter");
    await page.getByText("It was left to the terminal").waitFor();
    await it.rests();
    assert.ok(it.has("unwatched"));
  });

  await t.test("asks unprompted, and gets the answer with an image", () => scenes.asksAndGetsAnImage(it, client));
  await t.test("is woken once by a late answer", (t) => scenes.isWokenOnce(t, it, client));

  await t.test("an edit is allowed, and a command refused, from the inbox", async () => {
    await watch();
    const cmd = "apply_patch <<'END'\n*** Begin Patch\n*** Add File: added.txt\n+hello\n*** End Patch\nEND";
    await it.prompt({ tool: "exec_command", input: { cmd } }, client.shell("touch refused"));
    await openCard(/added\.txt/);
    await button(page, "Allow once").click();
    await openCard(/touch refused/);
    await scenes.answerWithComment(it, "Refuse", "Not that file");
    await it.modelGets(/Not that file/);
    await it.rests();
    assert.deepEqual([it.has("added.txt"), it.has("refused")], [true, false]);
  });

  await t.test("Answer in the terminal brings up its own prompt", async () => {
    await watch();
    await it.prompt(client.shell("touch handed"));
    await openCard(/touch handed/);
    assert.doesNotMatch(it.terminal.screen(), ASKING);
    await button(page, "Answer in the terminal").click();
    await it.terminal.shows(ASKING);
    await it.terminal.press("Escape");
    await page.getByText("It was left to the terminal").waitFor();
    assert.ok(!it.has("handed"));
  });

  await t.test("its own questions get the form's answers", async () => {
    await watch();
    const questions = scenes.COLOUR_AND_EXTRAS.map((question) => ({ ...question, id: question.header }));
    await it.prompt({ tool: "request_user_input", namespace: "message_user", input: { questions } });
    await scenes.answerQuestions(it);
    await it.modelGets(/banner be\?\nAnswer: Blue.*use\?\nAnswer: DuckDB/s);
    await it.rests();
  });

  await t.test("collects after resuming", () => scenes.collectsAfterResuming(it, client, "resume", "--last"));

  await t.test("a plan is sent back, and its approval is confirmed in the terminal", async () => {
    const plan = (name) => ({ text: `<proposed_plan>\n# ${name}\nDo it.\n</proposed_plan>` });
    await it.terminal.say("/plan");
    await watch();
    await it.prompt(plan("First draft"), plan("Second draft"));
    await openCard(/First draft/);
    await scenes.answerWithComment(it, "Request changes", "Keep the table");
    await it.modelGets(/asks for changes to the plan.*Keep the table/s);
    await openCard(/Second draft/);
    await button(page, "Approve").click();
    await page.getByText("Now confirm it in Codex's terminal").waitFor();
    await it.terminal.shows(/Implement this plan/);
    await it.terminal.press("Escape");
  });

  await t.test("a plan that was sent back is not shown again when the reply has no new one", async () => {
    await watch();
    await it.prompt({ text: "<proposed_plan>\n# Third draft\n</proposed_plan>" });
    await openCard(/Third draft/);
    await scenes.answerWithComment(it, "Request changes", "Why this?");
    await it.modelGets(/Why this/);
    await it.terminal.shows(/Implement this plan/);
    assert.equal(await it.countCards(/Third draft/), 1);
  });

  await t.test("a headless run is not held, even while the inbox is watched", async () => {
    await watch();
    it.model.willReply(client.shell("touch headless"));
    assert.equal((await it.headless("exec", "Go")).code, 0);
    assert.ok(!it.has("headless"));
    assert.equal(await it.countCards(/touch headless/), 0);
  });
});
