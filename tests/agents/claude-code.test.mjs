import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { button } from "../page/support.mjs";
import { closeBrowser } from "../support/browser.mjs";
import { claudeCode as client } from "./support/clients.mjs";
import { desk } from "./support/desk.mjs";
import * as scenes from "./support/scenes.mjs";

after(closeBrowser);

test("Claude Code", async (t) => {
  const it = await desk(t, client, { install: ["--allow-tools"] });
  const { page, openCard } = it;

  await t.test("asks, and gets the answer with a pasted image", () => scenes.asksAndGetsAnImage(it, client));
  await t.test("is woken once by a late answer", (t) => scenes.isWokenOnce(t, it, client));
  await scenes.racesForPermission(t, it, client, { asking: /Do you want to proceed/, refuse: ["Escape"] });

  await t.test("a refusal that comes after the terminal's yes is shown as too late", async () => {
    await it.prompt(client.shell("touch began; until [ -e go ]; do sleep 0.1; done"));
    await openCard(/touch began/);
    await it.terminal.shows(/Do you want to proceed/);
    await it.terminal.press("Enter");
    await it.terminal.until(() => it.has("began"));
    await button(page, "Refuse").click();
    await page.getByText("the terminal may have answered first").waitFor();
    writeFileSync(join(it.box.project, "go"), "");
    await page.getByText("this answer was not used").waitFor();
    await it.rests();
  });

  await t.test("an edit is shown as a diff", async () => {
    const file_path = join(it.box.project, "notes.txt");
    writeFileSync(file_path, "first\nsecond\n");
    const edit = { tool: "Edit", input: { file_path, old_string: "second", new_string: "changed" } };
    await it.prompt({ tool: "Read", input: { file_path } }, edit);
    await openCard(/notes\.txt/);
    await page.locator(".lines").getByText("changed").waitFor();
    await button(page, "Allow once").click();
    await it.rests();
    assert.equal(readFileSync(file_path, "utf8"), "first\nchanged\n");
  });

  const questions = scenes.COLOUR_AND_EXTRAS.map((question) => ({ ...question, multiSelect: false }));
  await scenes.racesForAnswers(t, it, "AskUserQuestion", questions);

  await t.test("a plan is sent back, and then approved with a comment", async () => {
    let file_path;
    const writePlan = (content) => (turn) => {
      [file_path] = file_path ? [file_path] : /\/[^\s"]*\/plans\/[\w-]+\.md/.exec(turn.text);
      return { tool: "Write", input: { file_path, content } };
    };
    const exit = { tool: "ExitPlanMode", input: {} };
    const enter = { tool: "EnterPlanMode", input: {} };
    await it.prompt(enter, writePlan("# First draft\n\nDrop it.\n"), exit, writePlan("# Second draft\n"), exit);
    await openCard(/First draft/);
    await scenes.answerWithComment(it, "Request changes", "Keep the table");
    await it.modelGets(/asks for changes to the plan.*Keep the table/s);
    await openCard(/Second draft/);
    await scenes.answerWithComment(it, "Approve(?!,)", "Mind the index");
    await it.modelGets(/approved your plan.*Mind the index/s);
    await page.getByText("did as you answered").waitFor();
    await it.rests();
  });

  await t.test("is woken in the new conversation after /clear", async (t) => {
    await it.terminal.say("/clear");
    await it.terminal.until(() => !it.terminal.screen().includes(it.model.lastWords()));
    await scenes.isWokenOnce(t, it, client, "Which drink now?");
  });

  await t.test("collects after resuming", () => scenes.collectsAfterResuming(it, client, "--continue"));

  await t.test("a headless run is not held", async () => {
    it.model.willReply(client.shell("touch headless"));
    assert.equal((await it.headless("--permission-mode", "manual", "-p", "Go")).code, 0);
    assert.ok(!it.has("headless"));
    assert.equal(await it.countCards(/touch headless/), 0);
  });
});
