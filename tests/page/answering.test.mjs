import assert from "node:assert/strict";
import { after, test } from "node:test";

import { agent, example, hubStatus, killHub } from "../support/agent.mjs";
import { closeBrowser, drag, openPage } from "../support/browser.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { asked, button, control, slider } from "./support.mjs";

after(closeBrowser);

const EXAMPLES = {
  choice: { answer: (page) => button(page, "Stay up").click(), choice: "stay_up", values: {}, touched: [] },
  diff: {
    async answer(page) {
      assert.deepEqual(await page.locator(".diff mark").allTextContents(), ["NORMAL", "FULL"]);
      await page.keyboard.press("2");
    },
    choice: "keep_it_as_it_is",
    values: {},
    touched: [],
  },
  form: {
    async answer(page) {
      await page.getByLabel("Pin port").check();
      await page.getByLabel("Log level").selectOption("debug");
      await page.getByLabel("Data folder").fill("/srv/données");
      await page.keyboard.press("Control+Enter");
    },
    choice: "submit",
    values: { port: 4600, pin_port: true, log_level: "debug", data_folder: "/srv/données" },
    touched: ["pin_port", "log_level", "data_folder"],
  },
  sample: {
    async answer(page) {
      await page.getByRole("spinbutton").fill("300");
      await page.getByText("4 of 6 too long").waitFor();
      await button(page, "Use this wait").click();
    },
    choice: "use_this_wait",
    values: { wait_s: 300 },
    touched: ["wait_s"],
  },
  bind: {
    async answer(page) {
      await page.getByLabel("Name").fill("star_rating");
      await page.getByText("StarRating(StarRating)").waitFor();
      await page.getByText('"type": "star-rating"').waitFor();
      await button(page, "Done").click();
    },
    choice: undefined,
    values: { name: "star_rating" },
    touched: ["name"],
  },
  compare: {
    async answer(page) {
      await page.getByRole("radio", { name: "Poll the database" }).check();
      await page.getByRole("checkbox", { name: "Text" }).uncheck();
      await page.getByRole("checkbox", { name: "Images" }).check();
      await page.getByText("Total 61 MB").waitFor();
      await button(page, "Build it this way").click();
    },
    choice: "go",
    values: { transport: "polling", limits: ["module", "images"] },
    touched: ["transport", "limits"],
  },
};

for (const [name, { answer, ...expected }] of Object.entries(EXAMPLES)) {
  test(`the ${name} example is asked, answered and read back`, async (t) => {
    const { page, claude, sessionId } = await asked(t, ...example(name));
    await answer(page);
    const { choice, values, touched } = (await claude.ending(sessionId)).output;
    assert.deepEqual({ choice, values, touched }, expected);
    await page.getByText("Read by the agent.").waitFor();
    // Viewed only helps with reading, and is no part of an answer.
    assert.equal(await page.locator("main :is(input, select, textarea):enabled:not(.viewed *)").count(), 0);
  });
}

test("a colour and a vector can be typed", async (t) => {
  const fields = [
    { id: "tint", default: "#000000" },
    { id: "at", default: [1, 2, 3], max: 9 },
  ];
  const { page, claude, sessionId } = await asked(t, "ui_ask", { question: "Q", fields, preview: { auto: false } });
  await page.getByLabel("Tint hex").fill("F80");
  await page.getByLabel("At y").fill("2.50");
  await button(page, "Submit").click();
  assert.deepEqual((await claude.ending(sessionId)).values, { tint: "#ff8800", at: [1, 2.5, 3] });
});

test("a long drag wakes the agent once, when it ends", async (t) => {
  const { page, claude, sessionId } = await asked(t, "ui_create", {
    spec: { title: "T", controls: [slider("level")] },
  });
  await drag(page, page.getByRole("slider"), 0.9, { steps: 60, release: false });
  assert.equal((await claude.call("ui_wait", { sessionId, timeoutMs: 400 })).reason, "timeout");
  await page.mouse.up();
  const { events, values } = await claude.call("ui_wait", { sessionId });
  assert.deepEqual([events.map((event) => event.type), values], [["values_committed"], { level: 90 }]);
  assert.equal((await claude.call("ui_wait", { sessionId, timeoutMs: 200 })).reason, "timeout");
});

test("a control is suggested until touched, and a reset takes the opinion back", async (t) => {
  const { page, state } = await asked(t, "ui_ask", { question: "Q", fields: ["a", "b", "c"].map(slider) });
  const expect = (values, touched) =>
    until(async () => JSON.stringify(await state()) === JSON.stringify({ values, touched }));
  await control(page, "a").getByRole("slider").press("End");
  await control(page, "b").getByRole("button", { name: "suggested" }).click();
  await control(page, "c").getByRole("slider").press("ArrowRight");
  await expect({ a: 100, b: 20, c: 21 }, ["a", "b", "c"]);
  await control(page, "a").getByRole("button", { name: "Reset" }).click();
  await expect({ a: 20, b: 20, c: 21 }, ["b", "c"]);
  await button(page, "Reset all").click();
  await expect({ a: 20, b: 20, c: 20 }, []);
  assert.equal(await button(page, "suggested").count(), 3);
});

test("an entry out of range gets a message, stays as typed and holds the answer back", async (t) => {
  const { page, claude, sessionId, state } = await asked(t, "ui_ask", { question: "Q", fields: [slider("level")] });
  await page.getByRole("spinbutton").clear();
  await page.getByRole("spinbutton").pressSequentially("500");
  await button(page, "Submit").click();
  await page.getByText("Not sent: correct the marked field").waitFor();
  await page.reload();
  await page.getByText("Enter a number from 0 to 100.").waitFor();
  assert.equal(await page.getByRole("spinbutton").inputValue(), "500");
  assert.deepEqual(await state(), { values: { level: 20 }, touched: [] });
  await page.getByRole("spinbutton").fill("50");
  await button(page, "Submit").click();
  assert.deepEqual((await claude.ending(sessionId)).values, { level: 50 });
});

test("a comment is sent by its chord, stays visible and picks nothing", async (t) => {
  const { page, claude, sessionId } = await asked(t, "ui_ask", {
    question: "Q",
    fields: [slider("level")],
    options: ["Yes", "No"],
  });
  await page.keyboard.press("c");
  await page.keyboard.type("1 more thing");
  await page.keyboard.press("Control+Enter");
  const { status, events } = await claude.call("ui_wait", { sessionId });
  assert.deepEqual([status, events.at(-1).payload], ["active", { text: "1 more thing" }]);
  await page.reload();
  await page.getByRole("listitem").getByText("1 more thing").waitFor();
  assert.equal(await page.getByLabel("Comment", { exact: true }).inputValue(), "");
});

test("images that are dropped on the comment reach the agent, up to the limit", async (t) => {
  const { page, claude, sessionId } = await asked(t, "ui_ask", { question: "Q" });
  const isLeftToBrowser = await page.locator("#comment").evaluate(async (box) => {
    const canvas = new OffscreenCanvas(8, 8);
    canvas.getContext("2d").fillRect(0, 0, 4, 4);
    const dataTransfer = new DataTransfer();
    for (let count = 0; count < 9; count++) dataTransfer.items.add(new File([await canvas.convertToBlob()], "a.png"));
    return box.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
  assert.equal(isLeftToBrowser, false);
  await page.getByText("A comment takes at most 8 images.").waitFor();
  await button(page, "Submit").click();
  const { content } = await claude.raw("ui_wait", { sessionId, wakeOn: ["finalize"] });
  assert.equal(content.filter(({ mimeType }) => mimeType === "image/png").length, 8);
});

test("Something else needs words, and gives no choice", async (t) => {
  const { page, claude, sessionId } = await asked(t, "ui_ask", { question: "Q", options: ["Yes", "No"] });
  await button(page, "Something else").click();
  await page.getByText("Write what you want instead").waitFor();
  await page.keyboard.type("Ask Friday");
  await button(page, "Something else").click();
  const { output, next } = await claude.ending(sessionId);
  assert.deepEqual(["choice" in output, output.comments[0].text], [false, "Ask Friday"]);
  assert.match(next, /picked none of the options/);
});

test("dismissing takes two steps, and its reason reaches the agent", async (t) => {
  const { page, claude, sessionId } = await asked(t, "ui_ask", { question: "Q" });
  await button(page, "Dismiss").click();
  await page.getByLabel("Reason").fill("Wrong branch");
  assert.equal((await claude.call("ui_get_state", { sessionId })).session.status, "active");
  await button(page, "Dismiss question").click();
  const { reason, closedReason, note } = await claude.ending(sessionId);
  assert.deepEqual([reason, closedReason, note], ["closed", "dismissed", "Wrong branch"]);
});

test("Enter during composition submits nothing", async (t) => {
  const { page, claude, sessionId } = await asked(t, "ui_ask", { question: "Q", fields: [{ id: "name" }] });
  const composingEnter = (input) => input.dispatchEvent("keydown", { key: "Enter", ctrlKey: true, isComposing: true });
  for (const input of [page.getByLabel("Name"), page.getByLabel("Comment", { exact: true })]) {
    await input.fill("にほ");
    await composingEnter(input);
  }
  await button(page, "Dismiss").click();
  await composingEnter(page.getByLabel("Reason"));
  assert.equal((await claude.call("ui_wait", { sessionId, timeoutMs: 300 })).reason, "timeout");
});

test("an answer given after its agent was killed, and whose hub was then killed, is read by a new agent", async (t) => {
  const { box, page, claude, sessionId } = await asked(t, "ui_ask", { question: "Ship?", options: ["Yes", "No"] });
  const second = await claude.call("ui_ask", { question: "Tag?", options: ["Yes", "No"] });
  await page.getByText("Waiting for you").waitFor();
  await claude.kill();
  await page.getByText("Agent gone").waitFor();
  await button(page, "No").click();
  await page.getByText("Sent. The agent has gone").waitFor();
  const successor = await agent(box);
  assert.equal((await successor.ending(sessionId)).output.choice, "no");
  await successor.kill();

  await page.getByRole("heading", { name: "Tag?" }).waitFor();
  await button(page, "Yes").click();
  await page.getByText("Sent. The agent has gone").waitFor();
  await killHub(box);
  assert.equal((await hubStatus(box)).running, false);
  assert.equal((await (await agent(box)).ending(second.sessionId)).output.choice, "yes");
  await page.getByText("Read by the agent.").waitFor();
});

test("three agents share one inbox, and each gets its own answer", async (t) => {
  const box = await sandbox(t);
  const agents = [];
  for (const name of ["claude-code", "codex-mcp-client", "Zed"]) {
    agents.push(await agent(box, { name }));
    await agents
      .at(-1)
      .call("ui_ask", { question: `From ${name}`, details: "The **details**.", options: ["One", "Two", "Three"] });
  }
  const page = await openPage(box, box.url);
  const waiting = page.getByRole("region", { name: "Waiting" }).getByRole("listitem");
  await waiting.nth(2).waitFor();
  assert.deepEqual(await waiting.locator(".agent").allTextContents(), ["Claude Code", "Codex", "Zed"]);
  assert.match(await waiting.first().textContent(), /project.*The details\./s);
  await until(async () => (await page.title()) === "(3) AgentUI");
  assert.match(await page.locator("link[rel=icon]").getAttribute("href"), /%3E3%3C/);

  for (const key of ["j", "j", "j", "k", "3"]) await page.keyboard.press(key);
  await waiting.filter({ hasText: "Zed" }).getByRole("button", { name: "One" }).click();
  await until(async () => (await waiting.count()) === 1);
  await button(page, "Dismiss").click();
  await button(page, "Dismiss question").click();
  const results = await Promise.all(agents.map((each) => each.call("ui_wait")));
  assert.deepEqual(
    results.map((result) => [result.question, result.choice ?? result.reason]),
    [
      ["From claude-code", "closed"],
      ["From codex-mcp-client", "three"],
      ["From Zed", "one"],
    ],
  );
  await button(page, "Clear all").click();
  await page.getByRole("listitem").first().waitFor({ state: "detached" });
});
