// The main jobs, by the same steps in each browser, with a real pointer and real keys.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { CARDS, about, devServer, pageOf } from "../app/support.mjs";
import { DOUBLE, block, question } from "../computed/support.mjs";
import { bash, followInbox, hook, token } from "../hooks/support.mjs";
import { pause } from "../page/support.mjs";
import { SIZE, authored } from "../preview/stage.mjs";
import { numbered, repository } from "../review/support.mjs";
import { agent, example, post } from "../support/agent.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { NAMES, launch } from "./support/browsers.mjs";
import { KEYS } from "./support/webdriver.mjs";

const button = (text) => ["main button", text];
const FRAME = [".preview iframe"];
const APP = [...FRAME, "iframe"];

const MODULE = `export default {
  setup({ container, setValues }) {
    container.innerHTML = "<p></p><button>Halve</button>";
    this.line = container.firstChild;
    // As code for dragging does. It keeps the focus out of the frame.
    container.onpointerdown = (event) => event.preventDefault();
    container.lastChild.onclick = () => setValues({ size: this.size / 2 }, { commit: true });
  },
  update({ size }) { this.line.textContent = "drawing " + (this.size = size); },
};`;

const PLAN = `# Move the uploads

1. Copy every upload to the new bucket.
2. Switch the readers over.

Then **delete the old bucket** on Friday.

| Step | Takes |
| --- | --- |
| Copy | 2 h |

\`\`\`sh
rclone sync old: new:
\`\`\`
`;

async function writeNote(browser, text) {
  await browser.find(".note-card textarea:focus");
  await browser.type(text);
  await browser.press(KEYS.control, KEYS.enter);
}

const JOBS = {
  async "answer from the inbox"({ browser, box, claude, look }) {
    const { sessionId } = await claude.call("ui_ask", { question: "Use Redis?", options: ["Yes", "No"] });
    await claude.call(...example("spring"));
    await browser.open(box.url);
    await browser.find([".row", "Use Redis?"]);
    await look();
    await browser.click([`.row[data-question="${sessionId}"] button`, "No"]);
    assert.equal((await claude.ending(sessionId)).output.choice, "no");
    const downloads = () =>
      performance.getEntriesByType("resource").filter(({ name }) => name.endsWith(".wasm")).length;
    assert.equal(await browser.run(downloads), 1);
  },

  async "a form with sliders and a live preview"({ browser, ask, look }) {
    const output = await ask("ui_create", authored(MODULE, { controls: [SIZE, { ...SIZE, id: "gap", label: "Gap" }] }));
    await browser.within(FRAME, () => browser.find(["p", "drawing 20"]));
    await browser.dragToEnd("[data-control=size]");
    await browser.within(FRAME, () => browser.find(["p", "drawing 100"]));
    await pause();
    await browser.click("button", FRAME);
    await browser.within(FRAME, () => browser.find(["p", "drawing 50"]));
    await browser.click("#comment");
    await browser.type(["One", "Two", "Three"].join(KEYS.enter));
    const isWhole = (box) => box.value.split("\n").length === 3 && box.scrollHeight <= box.clientHeight;
    await until(async () => browser.run(isWhole, await browser.find("#comment")), "three lines to show");
    await look();
    await browser.click(button("Done"));
    const { values, touched } = await output();
    assert.deepEqual({ values, touched }, { values: { size: 50, gap: 20 }, touched: ["size"] });
  },

  async "the built-in views"({ browser, ask, look }) {
    await ask(...example("gallery"));
    await browser.within(FRAME, () => browser.find(".aui-pad"));
    await look();
  },

  async "a computed block"({ browser, ask, look }) {
    const output = await ask("ui_ask", question(block(DOUBLE, { unit: "ms" })));
    await browser.find([".result strong", "40 ms"]);
    await browser.dragToEnd("[data-control=level]");
    await browser.find([".result strong", "200 ms"]);
    await look();
    await browser.click(button("Submit"));
    assert.deepEqual((await output()).computed, { out: 200 });
  },

  async "a plan with a note on a passage"({ browser, box, ask, look }) {
    writeFileSync(join(box.project, "plan.md"), PLAN);
    const content = { kind: "markdown", path: "plan.md" };
    const output = await ask("ui_ask", { question: "Go ahead?", content, options: ["Approve", "Request changes"] });
    const { x, y, width, height } = await browser.box(".markdown strong");
    await browser.stroke(...[1, width / 2, width - 1].map((across) => [x + across, y + height / 2]));
    await browser.click(button("Add note"));
    await writeNote(browser, "Keep it a month");
    await look();
    await browser.click(button("Request changes"));
    const [{ text, quote, lines }] = (await output()).annotations;
    assert.deepEqual([text, quote, lines], ["Keep it a month", "delete the old bucket", [6, 6]]);
  },

  async "a diff with a line note and a second round"({ browser, box, claude, ask, look }) {
    const { commit, write } = repository(box);
    const withFifth = (text) => numbered(20).replace("let line_5 = 5;", text);
    commit({ "main.rs": numbered(20) });
    write({ "main.rs": withFifth("let retries = 50;") });
    const review = {
      question: "Commit this?",
      content: { kind: "diff", git: "working" },
      options: ["Approve", "Request changes"],
    };
    const output = await ask("ui_ask", review);
    const { x, y } = await browser.box("[data-layout]:not([aria-busy]) .line.added");
    await browser.stroke([x + 12, y + 10]);
    await writeNote(browser, "Too many");
    await look();
    await browser.click(button("Request changes"));
    const [{ id, file, lines, quote }] = (await output()).annotations;
    assert.deepEqual([file, lines, quote], ["main.rs", [5, 5], "let retries = 50;"]);

    write({ "main.rs": withFifth("let retries = 3;") });
    const replies = [{ to: id, text: "Now three" }];
    const second = await claude.call("ui_ask", { ...review, follows: output.sessionId, replies });
    await browser.find([".line.removed", "let retries = 50;"]);
    await browser.find([".note-card .agent", "Now three"]);
    await pause();
    await look("round 2");
    await browser.click(button("Changed by the agent"));
    await browser.click(button("Approve"));
    assert.equal((await claude.ending(second.sessionId)).output.choice, "approve");
  },

  async "a hook's permission card"({ browser, box, look }) {
    const inbox = await followInbox(box);
    await browser.open(`${box.url}/?token=${token(box)}`);
    await browser.find("main h1");
    const running = hook(box, "claude-code", "PermissionRequest", bash("cargo publish"));
    await browser.click(`main a[href="/s/${(await inbox.waiting("cargo publish")).id}"]`);
    await browser.find(["main h1", "cargo publish"]);
    await pause();
    await look();
    await browser.click(button("Allow once"));
    assert.equal(JSON.parse((await running.exited).stdout).hookSpecificOutput.decision.behavior, "allow");
  },

  async "the running app: tune and point"({ t, browser, ask, look }) {
    const dev = await devServer(t, { "/": pageOf(CARDS, "<style>.card { border: 1px solid; margin: 8px }</style>") });
    const output = await ask("ui_ask", about(`${dev.origin}/`));
    const padding = () => browser.run(() => getComputedStyle(document.querySelector(".card")).paddingTop);
    const hasPadding = (value) => browser.within(APP, () => until(async () => (await padding()) === value, value));
    await browser.click(button("Show this app"));
    await browser.find(button("Point"));
    await hasPadding("24px");
    await browser.dragToEnd("[data-control=padding]");
    await hasPadding("48px");

    await browser.click(button("Point"));
    await browser.find([".app-notices", "Press an element"]);
    await browser.click(["h2", "Pro"], APP);
    await browser.find(".note-card textarea:focus");
    await browser.type("Louder");
    await look();
    await browser.click(button("Submit"));
    const { values, annotations } = await output();
    const notes = annotations.map(({ text, element }) => [text, element.text]);
    assert.deepEqual([values, notes], [{ padding: 48 }, [["Louder", "Pro"]]]);
  },

  async "history search"({ browser, box, claude, look }) {
    for (const question of ["Use Redis?", "Use Postgres?"]) {
      const { sessionId } = await claude.call("ui_ask", { question, options: ["Yes", "No"] });
      await post(box, sessionId, "answer", { actionId: "no", comment: "Not this year" });
    }
    await browser.open(box.url);
    await browser.click("input[type=search]");
    await browser.type("redis");
    const titles = () => [...document.querySelectorAll("main h3")].map((title) => title.textContent).join();
    await until(async () => (await browser.run(titles)) === "Use Redis?");
    await look();
    await browser.click(["main a", "Use Redis?"]);
    await browser.find(".ending");
    await browser.find(["main", "Not this year"]);
  },
};

for (const name of NAMES) {
  test(name, async (t) => {
    const browser = await launch(t, name);
    for (const [job, work] of Object.entries(JOBS)) {
      await t.test(job, async (t) => {
        const box = await sandbox(t);
        const claude = await agent(box);
        const look = (step = "") => browser.photograph(`${name} ${job} ${step}`.trim().replace(/\W+/g, "-"));

        /** Opens the question, and gives a function that waits for its output. */
        async function ask(tool, args) {
          const { sessionId, url } = await claude.call(tool, args);
          await browser.open(`${url}?token=${token(box)}`);
          await browser.find("main h1");
          return Object.assign(async () => (await claude.ending(sessionId)).output, { sessionId });
        }

        await work({ t, browser, box, claude, ask, look }).finally(() => look("end"));
      });
    }
  });
}
