import assert from "node:assert/strict";
import { after, test } from "node:test";

import { button } from "../page/support.mjs";
import { closeBrowser } from "../support/browser.mjs";
import { geminiCli as client } from "./support/clients.mjs";
import { desk } from "./support/desk.mjs";
import * as scenes from "./support/scenes.mjs";

after(closeBrowser);

test("Gemini CLI", async (t) => {
  const it = await desk(t, client, { install: ["--allow-tools"] });
  const { page, openCard, watch } = it;

  await t.test("asks, and gets the answer with a pasted image", () => scenes.asksAndGetsAnImage(it, client));

  await t.test("a late answer is mentioned in the next tool result", async () => {
    const id = await scenes.asksAndRests(it, client, "Which drink?");
    await openCard(/Which drink/);
    await page.getByText("is idle").waitFor();
    await button(page, "Coffee").click();
    await it.prompt(client.tool("ui_library", {}), client.tool("ui_wait", {}));
    await it.modelGets(new RegExp(`"unread": ?\\[\\s*"${id}"`));
    await it.modelGets(/"choice": ?"coffee"/);
    await it.rests();
  });

  await t.test("a permission request shows as waiting in the terminal", async () => {
    await it.prompt(client.shell("touch terminal"));
    await openCard(/touch terminal/);
    await page.getByText("is waiting in its terminal").waitFor();
    assert.equal(await button(page, "Allow once").count(), 0);
    await it.terminal.shows(/Allow once/);
    await it.terminal.press("Enter");
    await page.getByText("It was left to the terminal").waitFor();
    await it.rests();
    assert.ok(it.has("terminal"));
  });

  const questions = scenes.COLOUR_AND_EXTRAS.map((question) => ({ ...question, type: "choice" }));
  await t.test("its own questions get the form's answers", async () => {
    await watch();
    await it.prompt({ tool: "ask_user", input: { questions } });
    await scenes.answerQuestions(it);
    await it.modelGets(/banner be\?\nAnswer: Blue.*use\?\nAnswer: DuckDB/s);
    await it.rests();
  });

  await t.test("Answer in the terminal brings up its own prompt", async () => {
    await watch();
    await it.prompt({ tool: "ask_user", input: { questions: questions.slice(0, 1) } });
    await openCard(/Which colour/);
    await button(page, "Answer in the terminal").click();
    await it.terminal.shows(/Loud/);
    await it.terminal.press("Enter");
    await it.modelGets(/"0":"Red"/);
    await page.getByText("It was left to the terminal").waitFor();
    await it.rests();
  });

  await t.test("collects after resuming", () => scenes.collectsAfterResuming(it, client, "--resume", "latest"));

  const planning = (name) => [
    { tool: "write_file", input: { file_path: "plan.md", content: `# ${name}\n` } },
    { tool: "exit_plan_mode", input: { plan_filename: "plan.md" } },
  ];
  await t.test("a plan is sent back, and its approval is confirmed in the terminal", async () => {
    await it.start("--approval-mode", "plan");
    await watch();
    await it.prompt(...planning("First draft"), ...planning("Second draft"));
    await openCard(/First draft/);
    await scenes.answerWithComment(it, "Request changes", "Keep the table");
    await it.modelGets(/asks for changes to the plan.*Keep the table/s);
    await openCard(/Second draft/);
    await button(page, "Approve").click();
    await it.terminal.shows(/Ready to start/);
  });

  await t.test("a headless run is not held, even while the inbox is watched", async () => {
    await watch();
    it.model.willReply(...planning("Headless draft"));
    assert.equal((await it.headless("--model", "gemini-2.5-pro", "--approval-mode", "plan", "-p", "Go")).code, 0);
    await it.modelGets(/Plan approved/);
    assert.equal(await it.countCards(/Headless draft/), 0);
  });
});
