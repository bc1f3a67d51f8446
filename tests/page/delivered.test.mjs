// What a person wrote goes with any ending, what is on show is what is sent, and a dead connection is noticed.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { pressGutter, svg, writeNote } from "../review/support.mjs";
import { accessibilityViolations, cable, closeBrowser, openPage } from "../support/browser.mjs";
import { until } from "../support/sandbox.mjs";
import { asked, button, commentBox, control, slider, stored } from "./support.mjs";

after(closeBrowser);

const choice = { question: "Ship?", options: ["Yes", "No"] };

/** Pastes a picture, with text if there is any. Resolves to whether the browser is left to insert that text. */
const paste = (field, { text, isLarge } = {}) =>
  field.evaluate(
    async (field, [text, isLarge]) => {
      const canvas = new OffscreenCanvas(1200, 1200);
      const context = canvas.getContext("2d");
      const dark = context.createImageData(1200, isLarge ? 900 : 1);
      dark.data.forEach((_, at) => (dark.data[at] = at % 4 === 3 ? 255 : Math.random() * 90));
      context.putImageData(dark, 0, 0);
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([await canvas.convertToBlob()], "pasted.png"));
      if (text) clipboardData.setData("text/plain", text);
      return field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
    },
    [text, isLarge],
  );

test("a dismissal from the inbox carries the comment, the image, the note and the half-typed value", async (t) => {
  const args = { ...choice, fields: ["name"], content: { kind: "code", value: "one\ntwo" } };
  const { box, page, claude, sessionId } = await asked(t, "ui_ask", args);
  await pressGutter(page.locator(".line").first());
  await paste(page.locator(".note-card textarea"));
  await writeNote(page, "this line");
  await button(page, "Remove image").waitFor();
  await page.getByText("1 note will go with your answer.").waitFor();
  await commentBox(page).fill("see the note");
  await page.getByLabel("Name").fill("half");
  const inbox = await openPage(box, box.url, { beside: page });
  await button(inbox, "Dismiss").click();
  await inbox.keyboard.type("not now\n");
  assert.equal((await claude.ending(sessionId)).note, "not now");
  const { comments, notes, values } = await stored(box, sessionId);
  assert.deepEqual(
    [comments.map(({ text, images }) => [text, images.length]), notes.map(({ text }) => text), values],
    [[["see the note", 1]], ["this line"], { name: "half" }],
  );
  await page.locator(".ending").waitFor();
  await until(() =>
    page.evaluate(() => Object.keys(localStorage).every((key) => /^agentui:(reviews|seen:)/.test(key))),
  );
});

test("an answer in another tab's inbox shows the comment that it takes along", async (t) => {
  const { box, page, claude, sessionId } = await asked(t, "ui_ask", choice);
  const inbox = await openPage(box, box.url, { beside: page });
  await commentBox(page).fill("only on Friday");
  await inbox.getByText("With your answer: “only on Friday”").waitFor();
  await button(inbox, "Yes").click();
  assert.equal((await claude.ending(sessionId)).output.comments[0].text, "only on Friday");
});

test("clearing a stale question carries its comment", async (t) => {
  const prepare = (page) =>
    page.routeWebSocket(/\/ws/, (socket) =>
      socket
        .connectToServer()
        .onMessage((text) => socket.send(text.replace(/"staleAfterMs":\d+/, '"staleAfterMs":-9999'))),
    );
  const { box, page, claude, sessionId } = await asked(t, "ui_ask", choice, { prepare });
  await commentBox(page).fill("too late now");
  await page.getByRole("link", { name: "Inbox" }).click();
  await button(page, "Clear").click();
  assert.equal((await claude.ending(sessionId)).closedReason, "cleared");
  assert.equal((await stored(box, sessionId)).comments[0].text, "too late now");
  await page.locator(".row").waitFor({ state: "detached" });
});

test("a mark on an image arrives without words of its own", async (t) => {
  const content = { kind: "image", dataUri: `data:image/svg+xml,${svg("teal")}` };
  const { page, claude, sessionId } = await asked(t, "ui_ask", { ...choice, content });
  await page.locator(".canvas img").click({ position: { x: 100, y: 50 } });
  await commentBox(page).fill("where I marked");
  await button(page, "Yes").click();
  const [{ region, text }] = (await claude.ending(sessionId)).output.annotations;
  assert.deepEqual([Math.round(region.x / 10), text], [10, ""]);
});

test("a paste keeps its text, and a large transparent picture stays legible", async (t) => {
  const { page, claude, sessionId } = await asked(t, "ui_ask", choice);
  assert.equal(await paste(commentBox(page), { text: "words", isLarge: true }), true);
  await button(page, "Remove image").waitFor();
  await button(page, "Yes").click();
  const [path] = (await claude.ending(sessionId)).output.comments[0].images;
  assert.match(path, /jpeg$/);
  const corner = await page.evaluate(
    async (base64) => {
      const context = new OffscreenCanvas(1200, 1200).getContext("2d");
      context.drawImage(
        await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))])),
        0,
        0,
      );
      return [...context.getImageData(1190, 1190, 1, 1).data];
    },
    readFileSync(path, "base64"),
  );
  assert.deepEqual(corner, [255, 255, 255, 255]);
});

test("a draft and an outbox that release 0.1.0 left in the browser are taken up", async (t) => {
  const { page, claude, sessionId } = await asked(t, "ui_ask", { ...choice, fields: ["name"] });
  await page.evaluate((id) => {
    const note = {
      file: null,
      lines: [1, 1],
      quote: "q",
      after: null,
      top: 3,
      block: 0,
      on: "12",
      key: "k",
      text: "noted",
    };
    const draft = { changes: { name: "typed" }, rejected: {}, comment: "half", images: [], notes: [note], note: "" };
    const input = { comment: { key: "c", text: "stuck", images: [] } };
    localStorage[`agentui:draft:${id}`] = JSON.stringify(draft);
    localStorage["agentui:outbox"] = JSON.stringify([{ ticket: 7, id, input }]);
  }, sessionId);
  await page.reload();
  await button(page, "Yes").click();
  const { values, comments, annotations } = (await claude.ending(sessionId)).output;
  assert.deepEqual(
    [values.name, comments.map(({ text }) => text), annotations[0].text],
    ["typed", ["stuck", "half"], "noted"],
  );
});

test("a comment stays in sight when the agent turns comments off, since it is sent", async (t) => {
  const { page, claude, sessionId, update } = await asked(t, "ui_ask", choice);
  await commentBox(page).fill("my ");
  await update({ spec: { title: "Ship?", actions: ["Yes", "No"], comment: false } });
  await page.getByText("The agent has turned comments off.").waitFor();
  await page.keyboard.type("words");
  assert.equal(await commentBox(page).inputValue(), "my words");
  await button(page, "Yes").click();
  assert.equal((await claude.ending(sessionId)).output.comments[0].text, "my words");
});

for (const width of [1280, 375]) {
  test(`a number shows and arrives to its last digit at ${width} px`, async (t) => {
    const fields = [
      { id: "rate", type: "slider", max: 50000, default: 12500, unit: "req/s" },
      { id: "code", type: "number" },
      { id: "ratio", type: "number" },
    ];
    const args = { question: "Q", fields, preview: { auto: false } };
    const { page, claude, sessionId } = await asked(t, "ui_ask", args, { viewport: { width, height: 720 } });
    await page.getByLabel("Code").fill("4006381333931");
    await page.getByLabel("Ratio").fill("0.1234567890123456");
    await page.reload();
    const shown = () =>
      page.getByRole("spinbutton").evaluateAll((all) => all.map((it) => it.scrollWidth <= it.clientWidth && it.value));
    await control(page, "ratio").waitFor();
    assert.deepEqual(await shown(), ["12500", "4006381333931", "0.1234567890123456"]);

    await page.getByLabel("Ratio").clear();
    await page.keyboard.type("1,5");
    await page.getByText("with a point for decimals").waitFor();
    await page.getByLabel("Ratio").fill("1.5");
    await page.getByLabel("Code").press("ArrowUp");
    await button(page, "Submit").click();
    assert.deepEqual((await claude.ending(sessionId)).values, { rate: 12500, code: 4006381333932, ratio: 1.5 });
  });
}

test("an entry follows the agent's new range, and what an update replaces stays on show", async (t) => {
  const spec = (max) => ({ title: "T", controls: [{ id: "size", max }, slider("level")], preview: { auto: false } });
  const { page, claude, sessionId, state, update } = await asked(t, "ui_create", { spec: spec(10) });
  await page.getByRole("slider").press("End");
  await page.getByLabel("Size").fill("50");
  await page.getByText("Enter a number of 10 or less.").waitFor();
  await update({ spec: spec(100) });
  await until(async () => (await state()).values.size === 50);
  assert.equal(await page.getByRole("alert").count(), 0);

  await update({ spec: spec(20), values: { level: 5 } });
  await page.reload();
  const aside = page.getByRole("region", { name: "Set aside" });
  await aside.waitFor();
  assert.deepEqual(await aside.locator("p").allTextContents(), ["Size: 50", "Level: 100"]);
  assert.deepEqual(await accessibilityViolations(page), []);
  await button(page, "Done").click();
  assert.deepEqual(
    (await claude.ending(sessionId)).output.setAside.map(({ text }) => text),
    ["50", "100"],
  );
});

test("a refusal reaches the person on the page that they have gone on to", async (t) => {
  const line = cable();
  const { url, page, update } = await asked(t, "ui_ask", choice, { prepare: line.prepare });
  await line.cut();
  await button(page, "Yes").click();
  await page.getByRole("link", { name: "Library" }).click();
  await update({ spec: { title: "Ship twice?", actions: ["Yes", "No"] } });
  line.mend();
  const alert = page.getByRole("alert").filter({ hasText: "Not sent. The agent changed this question" });
  await alert.waitFor();
  assert.deepEqual(await accessibilityViolations(page), []);
  await alert.getByRole("link", { name: "Ship twice?" }).click();
  await page.waitForURL(url);
  await page.locator(".dock").getByRole("alert").waitFor();
});

test("a connection that falls silent is noticed, and what was missed comes over the next", async (t) => {
  const line = cable();
  const { page, claude, sessionId } = await asked(t, "ui_ask", choice, { prepare: line.prepare });
  line.silence();
  await button(page, "Yes").click();
  await claude.call("ui_ask", { question: "Missed?" });
  await page.getByText("Reconnecting…").waitFor();
  await page.getByText("Not sent yet").waitFor();
  line.mend();
  assert.equal((await claude.ending(sessionId)).choice, "yes");
  await page.getByRole("heading", { name: "Missed?" }).waitFor();
});
