import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";

import { button } from "../page/support.mjs";
import { closeBrowser } from "../support/browser.mjs";
import { opencode as client, write } from "./support/clients.mjs";
import { desk } from "./support/desk.mjs";
import * as scenes from "./support/scenes.mjs";

after(closeBrowser);

test("OpenCode", async (t) => {
  const it = await desk(t, client, { env: { OPENCODE_EXPERIMENTAL_PLAN_MODE: "1" } });
  const { page, openCard } = it;

  await t.test("asks, and gets the answer with a pasted image", () => scenes.asksAndGetsAnImage(it, client));
  await t.test("is woken once by a late answer", (t) => scenes.isWokenOnce(t, it, client));
  await scenes.racesForPermission(t, it, client, { asking: /Allow once/, refuse: ["Escape"] });

  await t.test("an edit is shown as a diff", async () => {
    await it.prompt({ tool: "write", input: { filePath: join(it.box.project, "notes.txt"), content: "changed\n" } });
    await openCard(/notes\.txt/);
    await page.locator(".lines").getByText("changed").waitFor();
    await button(page, "Allow once").click();
    await it.rests();
    assert.ok(it.has("notes.txt"));
  });

  await scenes.racesForAnswers(t, it, "question", scenes.COLOUR_AND_EXTRAS);

  await t.test("collects after resuming", () => scenes.collectsAfterResuming(it, client, "--continue"));

  await t.test("a plan is sent back without leaving plan mode, and then approved", async () => {
    let file;
    const exitWith = (content) => (turn) => {
      file ??= /\/\S*\/plans\/[\w-]+\.md/.exec(turn.text)[0];
      write(file, content);
      return { tool: "plan_exit", input: {} };
    };
    await it.terminal.press("Tab");
    await it.prompt(exitWith("# First draft\n"), exitWith("# Second draft\n"));
    await openCard(/First draft/);
    await scenes.answerWithComment(it, "Request changes", "Keep the table");
    const { body } = await it.modelGets(/asks for changes to the plan.*Keep the table/s);
    assert.ok(body.tools.some((tool) => tool.name === "plan_exit"));
    await openCard(/Second draft/);
    await scenes.answerWithComment(it, "Approve", "Mind the index");
    await it.modelGets(/Mind the index/);
    assert.match(JSON.stringify(it.model.turns.at(-1).body), /has been approved/);
    await it.rests();
  });

  await t.test("a headless run is not held", async () => {
    it.model.willReply(client.shell("touch headless"));
    await it.headless("run", "Go");
    assert.ok(!it.has("headless"));
    assert.equal(await it.countCards(/touch headless/), 0);
  });
});
