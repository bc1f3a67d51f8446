// Questions and approvals inside the transcript.
import assert from "node:assert/strict";
import { copyFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pause } from "../page/support.mjs";
import { asks, open, openai, says } from "../prompt/support/server.mjs";
import { assertEnded, scripted, terminal, withAgent } from "../prompt/support/terminal.mjs";
import { agent } from "../support/agent.mjs";
import { accessibilityViolations, closeBrowser } from "../support/browser.mjs";
import { binary, until } from "../support/sandbox.mjs";
import { socket, unlock, visit } from "./support.mjs";

after(closeBrowser);

const QUESTION = { question: "How many retries?", fields: [{ id: "retries", default: 3 }] };
const answered = (tab) => tab.page.locator(".exchange p").allTextContents();

test("a model asks, is answered in the transcript, and uses the answer", async (t) => {
  const useAnswer = (response) => {
    const { values } = JSON.parse(box.requests[1].body.messages.at(-1).content);
    open(response, says(`Using ${values.retries} retries.`)).end();
  };
  const box = await scripted(t, openai, [asks(QUESTION), useAnswer]);
  const tab = await visit(box);
  await tab.send("Configure it");
  const question = tab.page.getByRole("region", { name: "Transcript" }).getByRole("region", { name: "Question" });
  await question.locator('[data-control="retries"] input').fill("7");
  await question.getByRole("button", { name: "Submit" }).click();
  await tab.shows("Using 7 retries.");
  await question.waitFor({ state: "detached" });
  assert.deepEqual(await answered(tab), ["Submit\nretries: 7"]);
  await until(async () => JSON.parse((await box.run(["status", "--json"])).stdout).agents === 0, "the turn to let go");
});

test("the hub opens no file that a page's model names", async (t) => {
  const content = [
    { kind: "code", path: ".agentui/token" },
    { kind: "diff", git: "working" },
  ];
  const box = await scripted(t, openai, [
    asks({ question: "Look?", content }),
    (response) => open(response, says("Sorry.")).end(),
  ]);
  const tab = await visit(box);
  await tab.send("Show me");
  await tab.shows("Sorry.");
  assert.equal(box.requests[1].body.messages.at(-1).content.match(/files cannot be read/g).length, 2);
});

test("an agent's permission request is allowed once and refused once", async (t) => {
  const tab = await visit(await withAgent(t));
  await tab.send("build");
  await tab.shows("make clean all");
  await tab.shows("/srv/app");
  assert.equal(await tab.page.locator("#comment").count(), 0, "the agent could not be given a comment");
  await tab.button("Allow once").click();
  await tab.shows("Got id-allow_once.");

  await tab.send("edit");
  await tab.shows("tries = 5");
  await tab.button("Refuse").click();
  await tab.shows("Got id-reject_once.");
  assert.deepEqual(await answered(tab), ["Allow once", "Refuse"]);
});

test("what a terminal's agent asks over MCP is answered in its read-only transcript", async (t) => {
  const box = await withAgent(t);
  const tab = await visit(box);
  const run = box.begin("consult", "--ask");
  await tab.page.getByRole("link", { name: /^consult/ }).click();
  await tab.button("8080").click();
  assertEnded(await run.ended, "Success", "Port 8080.\n");
});

test("Stop withdraws the question, and a model that may not ask is offered no tool", async (t) => {
  const box = await scripted(t, openai, [asks(QUESTION)]);
  const tab = await visit(box);
  await tab.send("Configure it");
  await tab.shows("How many retries?");
  await tab.button("Stop").click();
  await tab.shows("The turn ended before an answer came");
  await tab.page.locator(".question").waitFor({ state: "detached" });

  await tab.page.getByLabel("Can ask me").uncheck();
  await tab.send("Alone, then");
  await tab.shows("Unsupported action");
  assert.equal(box.requests[1].body.tools, undefined);
});

test("a hub whose file has been upgraded can still ask", async (t) => {
  const box = await scripted(t, openai, [asks(QUESTION)]);
  const bin = join(box.home, "agentui");
  copyFileSync(binary, bin);
  const { send } = await socket(box, await unlock(box, { bin }));
  const status = async () => JSON.parse((await box.run(["status", "--json"])).stdout);
  const { pid } = await status();
  const later = new Date(Date.now() + 60_000);
  utimesSync(bin, later, later);
  await send({ ask: true });
  await until(async () => (await status()).waiting === 1);
  assert.equal((await status()).pid, pid);
});

test("neither a second press nor typing reaches the approval that takes the place of the first", async (t) => {
  const box = await terminal(t);
  box.configure({ main: { kind: "acp", command: [process.execPath, join(import.meta.dirname, "two-approvals.mjs")] } });
  const tab = await visit(box);
  await tab.send("go");
  const [full, rows] = [tab.page.locator(".question"), tab.page.locator(".other-questions .row")];
  await rows.waitFor();
  assert.equal(await full.locator("[aria-keyshortcuts='2']").count(), 0, "a lasting permission has no digit");
  await full.locator("h1").click();
  await pause();
  await tab.page.keyboard.press("1");
  await rows.waitFor({ state: "detached" });
  await full.locator("fieldset.reply:enabled").waitFor();
  await tab.page.keyboard.type("1 use v2");

  // The agent takes a verdict and no words, so the page asks for none.
  await full
    .locator(".line")
    .first()
    .click({ position: { x: 12, y: 10 } });
  await full.getByRole("button", { name: "Dismiss" }).click();
  await tab.button("Dismiss question").waitFor();
  assert.equal(await full.locator("input, textarea").count(), 0);
  await tab.button("Dismiss question").click();
  await tab.shows("Got allow_once and reject_once.");
});

test("an older question does not hide an approval, and keeps its words if it is withdrawn", async (t) => {
  const box = await withAgent(t);
  const tab = await visit(box);
  await tab.send("hello");
  const helper = await agent(box, { env: { AGENT_UI_AGENT_ID: `conversation-${await tab.id()}` } });
  const { sessionId } = await helper.call("ui_ask", { question: "Which port?", options: ["80", "8080"] });
  await tab.page.locator("#comment").fill("whichever is free");
  await tab.send("build");
  await tab.shows("make clean all");
  await tab.page.getByRole("region", { name: "Other questions" }).getByRole("button", { name: "8080" }).waitFor();
  assert.deepEqual(await accessibilityViolations(tab.page), []);
  await tab.page.locator(".question .option").first().click();
  await tab.shows("Got id-allow_once.");
  await helper.call("ui_close", { sessionId });
  await tab.page.getByRole("region", { name: "Unsent draft" }).getByText("whichever is free").waitFor();
});
