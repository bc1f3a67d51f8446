// An endless loop in a preview. Firefox and WebKit freeze with it, and the person has to close the tab.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { about, devServer, pageOf } from "../app/support.mjs";
import { token } from "../hooks/support.mjs";
import { authored } from "../preview/stage.mjs";
import { agent } from "../support/agent.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { NAMES, launch } from "./support/browsers.mjs";

const FRAME = [".preview iframe"];
const SOUND = `export default { setup({ container }) { container.innerHTML = "<p>drawn</p>"; } }`;
/** WebDriver cannot finish a command in a frozen page, so a loop leaves it the time to. */
const LOOP = "setTimeout(() => { for (;;); }, 2000)";
/** The delay of the loop, the watchdog's eight seconds, and some to spare. */
const UNTIL_IT_HANGS_MS = 15_000;
const PAGE = pageOf(`<p class="card">drawn</p><script>${LOOP}</script>`);

const LOOPS = {
  "a module that loops as it loads": () => ({ call: ["ui_create", authored("for (;;);")] }),

  "a module that loops on a later value": ({ browser }) => ({
    call: ["ui_create", authored(SOUND.replace("{ setup", `{ update({ size }) { if (size === 100) ${LOOP} }, setup`))],
    async provoke() {
      await browser.within(FRAME, () => browser.find(["p", "drawn"]));
      await browser.dragToEnd("[data-control=size]");
    },
    values: { size: 100 },
  }),

  "a mock-up that loops"({ box }) {
    writeFileSync(join(box.project, "mock.html"), PAGE);
    return { call: ["ui_ask", about("", { preview: { path: "mock.html" } })] };
  },

  "a running app that loops": async ({ t, name, browser }) => ({
    call: ["ui_ask", about((await devServer(t, { "/": PAGE })).origin)],
    provoke: () => browser.click(["button", "Show this app"]),
    // Chromium leaves the person's own app running, since the form is not held up.
    isLeftRunning: name === "chromium",
  }),
};

for (const name of NAMES) {
  test(name, async (t) => {
    const browser = await launch(t, name);

    async function reopen(url, meanwhile) {
      const spare = await browser.spareTab();
      await meanwhile?.();
      await browser.closeTab(spare);
      await browser.open(url);
    }

    for (const [loop, prepare] of Object.entries(LOOPS)) {
      await t.test(`${loop} leaves the question answerable`, async (t) => {
        const box = await sandbox(t);
        const claude = await agent(box);
        const { call, provoke, values, isLeftRunning } = await prepare({ t, name, box, browser });
        const { sessionId, url: link } = await claude.call(...call);
        const url = `${link}?token=${token(box)}`;
        await reopen(url, async () => {
          // Not `open`, which waits for a page that may freeze first.
          await (provoke
            ? browser.open(url).then(provoke)
            : browser.run((url) => void setTimeout(() => location.assign(url), 500), url));
          await sleep(UNTIL_IT_HANGS_MS);
        });

        if (!isLeftRunning) {
          await browser.find([".preview [role=alert]", "It may loop for ever"]);
          await reopen(url);
          await browser.find([".preview button", "Run again"]);
          await browser.photograph(`${name} ${loop}`.replace(/\W+/g, "-"));
          assert.equal(await browser.has(FRAME[0]), null);
          const errors = async () =>
            (await claude.call("ui_get_state", { sessionId, sinceSeq: 0 })).events.filter(
              ({ type, payload }) => type === "preview_error" && /may loop/.test(payload.message),
            );
          await until(async () => (await errors()).length > 0, "the agent to be told");
          assert.equal((await errors()).length, 1);
        }
        await browser.click(".dock button.primary");
        const { status, output } = await claude.ending(sessionId);
        assert.equal(status, "finalized");
        if (values) assert.deepEqual(output.values, values);
      });
    }

    await t.test("a sound module runs by itself after a reload and after reopening", async (t) => {
      const claude = await agent(await sandbox(t));
      const { url } = await claude.call("ui_create", authored(SOUND));
      for (const come of [() => browser.open(url), () => browser.send("POST", "/refresh", {}), () => reopen(url)]) {
        await come();
        await browser.within(FRAME, () => browser.find(["p", "drawn"]));
      }
    });
  });
}
