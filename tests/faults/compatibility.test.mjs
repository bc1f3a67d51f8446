// What each release wrote, opened by this build.
import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { about, askAsPerson, devServer, proxyPort } from "../app/support.mjs";
import { configure, webhook } from "../away/support.mjs";
import { filledIn, observe, readFile, releases, restore } from "../fixtures/release.mjs";
import { history } from "../history/support.mjs";
import { SILENCE, bash, followInbox, hook, token } from "../hooks/support.mjs";
import { button } from "../page/support.mjs";
import { openai, says, serve } from "../prompt/support/server.mjs";
import { assertEnded, scripted, terminal } from "../prompt/support/terminal.mjs";
import { agent, post } from "../support/agent.mjs";
import { closeBrowser, openPage } from "../support/browser.mjs";
import { freePortPair, sandbox, until } from "../support/sandbox.mjs";
import { databaseOf, sqlite } from "../support/sqlite.mjs";
import { openInbox } from "../terminal/support.mjs";

after(closeBrowser);

/** `actual` without the fields that `expected` lacks, since a later release may add some. */
function narrowed(actual, expected) {
  if (Array.isArray(actual)) return actual.map((item, index) => narrowed(item, expected?.[index]));
  if (!(actual instanceof Object && expected instanceof Object)) return actual;
  return Object.fromEntries(Object.keys(expected).map((key) => [key, narrowed(actual[key], expected[key])]));
}

async function assertImagesLoad(page) {
  const loads = (images) => Promise.all(images.map((image) => fetch(image.src).then(({ ok }) => ok)));
  const loaded = await page.locator('img[src^="/asset/"]').evaluateAll(loads);
  assert.ok(loaded.length > 0 && loaded.every(Boolean), `${loaded}`);
}

/** The id of the question with this title, and what was read of it. */
const titled = (questions, wanted) => Object.entries(questions).find(([, { title }]) => title === wanted);

test("this version has a fixture", async (t) => {
  const version = (await (await sandbox(t)).run(["--version"])).stdout.trim().split(" ").at(-1);
  assert.ok(existsSync(join(releases, version)), "run: node tests/fixtures/generate.mjs");
});

test("the generator leaves a fixture that exists as it is", async (t) => {
  const box = await sandbox(t);
  const generator = join(releases, "../generate.mjs");
  const env = { AGENTUI_BIN: box.program() };
  const { code, stderr } = await box.run([generator, box.project], { bin: process.execPath, env });
  assert.deepEqual([code, readdirSync(box.project)], [1, []]);
  assert.match(stderr, /exists/);
});

for (const version of readdirSync(releases)) {
  test(`the data of ${version} reads as it did then`, async (t) => {
    const box = await sandbox(t);
    const expected = restore(box, version);
    assert.deepEqual(narrowed(await observe(box), expected), expected);
  });

  test(`every question of ${version} shows in the page, and the open one can be answered`, async (t) => {
    const box = await sandbox(t);
    const { questions } = restore(box, version);
    // As if blocks had other fingerprints now, which any change to how they are drawn brings about.
    sqlite(box, `UPDATE questions SET state = replace(state, '"on":"', '"on":"1","was":"');`);
    const claude = await agent(box);
    await claude.call("ui_get_state");
    const page = await openPage(box, box.url);
    for (const [id, { title, values, shows, output }] of Object.entries(questions)) {
      await page.goto(`${box.url}/s/${id}`);
      await page.getByRole("heading", { name: title, level: 1 }).waitFor();
      assert.equal(await page.locator("[data-control]").count(), Object.keys(values).length);
      if (shows.blocks.includes("image")) await assertImagesLoad(page);
      for (const { text } of output?.comments ?? []) await page.getByText(text).waitFor();
      const notes = () => page.locator(".note-card .message > p").allTextContents();
      // A resolved thread is folded.
      const unfolded = (output?.annotations ?? []).filter(({ resolved }) => !resolved);
      for (const { text } of unfolded) await until(async () => (await notes()).includes(text), text);
      assert.equal(await page.getByText("On an earlier version").count(), 0);
    }
    const [id, open] = titled(questions, "Open");
    await page.goto(`${box.url}/s/${id}`);
    await button(page, "Drop").click();
    const { output } = await claude.ending(id);
    assert.deepEqual([output.choice, output.values, output.touched], ["drop", open.values, open.touched]);
  });

  test(`a conversation of ${version} carries on`, async (t) => {
    const box = await scripted(t, openai, [says("Eleven.")]);
    const { conversation_id: id } = restore(box, version).conversations.find(({ turns }) => turns.length > 1);
    assertEnded(await box.followUp({ id }, "Another?"), "Success", "Eleven.\n");
    assert.match(JSON.stringify(box.messages(0)), /Be brief.*Primes only.*Seven.*From a model.*Another/s);
  });

  test(`the widget of ${version} opens with its last answer, and also without the database`, async (t) => {
    for (const hasDatabase of [true, false]) {
      const box = await sandbox(t);
      const { widget, questions } = restore(box, version);
      if (!hasDatabase) rmSync(databaseOf(box));
      const savedFrom = Object.values(questions).find(
        ({ title, output }) => title === "Answered" && output.annotations,
      );
      const { values, url, warnings } = await (await agent(box)).call("ui_create", { template: "everything" });
      assert.deepEqual([values, warnings], [hasDatabase ? widget.lastValues : savedFrom.values, undefined]);
      await assertImagesLoad(await openPage(box, url));
    }
  });
}

// 0.1.0 stored none of what follows.
for (const version of readdirSync(releases).filter((version) => version !== "0.1.0")) {
  test(`a review of ${version} shows its rounds and threads, and goes on`, async (t) => {
    const box = await sandbox(t);
    const [id, { review }] = titled(restore(box, version).questions, "Next round");
    const claude = await agent(box);
    await claude.call("ui_get_state");
    const page = await openPage(box, `${box.url}/s/${id}`);
    await page.locator("ins", { hasText: "Opening" }).waitFor();
    for (const text of ["Friday stays", "An hour would do"]) await page.getByText(text).waitFor();
    await button(page, "Round 1").click();
    const earlier = page.getByRole("region", { name: "An earlier round" });
    for (const text of ["cache for a week", "The appendix goes on"]) await earlier.getByText(text).first().waitFor();

    const content = "One.\n\nTwo.\n\nThree.\n\nShip on Friday.\n";
    const next = await claude.call("ui_ask", { question: "Now?", options: ["Yes", "No"], content, follows: id });
    await post(box, next.sessionId, "answer", { actionId: "yes" });
    const { annotations } = (await claude.ending(next.sessionId)).output;
    const { lines, suggestion, replies } = annotations.find(({ text }) => text === "Not Friday");
    assert.deepEqual(
      [next.round, annotations.length, lines, suggestion, replies[0].text],
      [review.rounds.length + 1, review.threads.length, [7, 7], "Ship on Monday.", "Friday stays"],
    );
  });

  test(`the hooks' cards of ${version} show and are found with the token, and no tool reads them`, async (t) => {
    const box = await sandbox(t);
    const { cards } = restore(box, version);
    assert.equal(new Set(Object.values(cards).map(({ hook }) => hook.subject)).size, 3);
    const claude = await agent(box);
    await claude.call("ui_get_state");
    const page = await openPage(box, `${box.url}/?token=${token(box)}`);
    for (const [sessionId, { title }] of Object.entries(cards)) {
      await page.goto(`${box.url}/s/${sessionId}`);
      await page.getByRole("heading", { name: title, level: 1 }).waitFor();
      assert.ok(
        (await history(box, "--permissions", title)).some((found) => found.sessionId === sessionId),
        title,
      );
      await claude.refusal("ui_get_state", { sessionId });
    }
  });

  test(`an app that was allowed in ${version} still is, at the same address, and no other is`, async (t) => {
    const box = await sandbox(t);
    restore(box, version);
    const apps = [];
    for (const [name, port] of Object.entries(JSON.parse(readFile(version, "apps.json")))) {
      // The fixture's port may be another program's here.
      const server = await devServer(t);
      const moved = sqlite(box, `UPDATE apps SET port = ${server.port} WHERE port = ${port} RETURNING proxy_port;`);
      apps.push({ name, origin: server.origin, proxy: Number(moved) });
    }
    const [claude, states] = [await agent(box), {}];
    for (const { name, origin, proxy } of apps) {
      const asked = await claude.call("ui_ask", about(`${origin}/pricing`));
      assert.equal(proxyPort(asked), proxy);
      const availability = JSON.parse((await askAsPerson(box, asked.sessionId, { origin })).text);
      states[name] = availability.showing ? "showing" : availability;
    }
    assert.deepEqual(states, { allowed: "showing", other: "needsConsent" });
  });

  test(`config.toml of ${version} is obeyed, and what was told or kept under it is not forgotten`, async (t) => {
    // A stale question is never told of, and the fixture's are old.
    const box = await terminal(t, undefined, { AGENT_UI_STALE_AFTER_HOURS: "1000000" });
    const [model, receiver] = [await serve(t, says("Eleven.")), await webhook(box)];
    const actual = { model: model.url, webhook: receiver.url, publicPort: await freePortPair() };
    const { conversations } = restore(box, version, actual);
    configure(box, filledIn(readFile(version, "config.toml"), actual));

    await (await agent(box)).call("ui_ask", { question: "New" });
    const { body: message } = await until(() => receiver.posts[0]);
    assert.deepEqual([message.count, message.questions[0].title], [1, "New"]);
    assert.match(message.link, /^https:\/\/fixture.example:8443\//);

    const { conversation_id: id } = conversations.find(({ turns }) => turns.length > 1);
    assertEnded(await box.followUp({ id }, "Another?"), "Success", "Eleven.\n");
    const [{ body, headers }] = model.requests;
    assert.deepEqual([body.temperature, headers["x-title"]], [0.25, "Fixture"]);
    assert.match(JSON.stringify(body.messages), /data:image\/png.*"reasoning_content":"Hm\."/);

    const ask = (cwd) => hook(box, "claude-code", "PermissionRequest", bash("make install", { cwd }));
    assert.deepEqual(await ask(box.home).exited, SILENCE);
    ask(box.project);
    await (await followInbox(box)).waiting("make install");
  });

  test(`what was left unsent in a browser and a terminal of ${version} is taken up`, async (t) => {
    const box = await sandbox(t);
    const [id] = titled(restore(box, version).questions, "Drafted");
    const term = openInbox(box, { rows: 50 });
    await term.shows("Unsent in a terminal");

    const origins = [{ origin: box.url, localStorage: [] }];
    for (const [name, value] of Object.entries(JSON.parse(readFile(version, "browser.json")))) {
      origins[0].localStorage.push({ name, value });
    }
    const page = await openPage(box, `${box.url}/s/${id}`, { storageState: { cookies: [], origins } });
    await button(page, "Yes").click();
    const { values, comments, annotations } = (await (await agent(box)).ending(id)).output;
    assert.deepEqual(
      [values.name, comments[0].text, annotations[0].text],
      ["Unsent value", "Unsent in a browser", "Unsent note"],
    );
  });
}
