// An agent's own HTML file, with the tools of an app and the confinement of a module.
import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { closeBrowser } from "../support/browser.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { about, ask, CARDS, CSS, devServer, hasStyle, pageOf, showApp } from "./support.mjs";

after(closeBrowser);

async function showMockUp(t, html, options) {
  const box = await sandbox(t);
  writeFileSync(join(box.project, "mock.html"), html);
  return showApp(t, { ...about(), preview: { path: "mock.html", css: CSS } }, { box, ...options });
}

test("a mock-up is tuned and pointed at, and outlives its file in a saved widget", async (t) => {
  const { box, asker, asked, page, app, slider, point, call } = await showMockUp(t, `${CARDS}<a href="/docs">Docs</a>`);
  await app.getByRole("link").click();
  rmSync(join(box.project, "mock.html"));
  await slider.fill("40");
  await hasStyle(app.locator(".card").first(), "padding-top", "40px");
  await point(app.getByText("Pro"));
  await page.keyboard.type("Louder");
  await page.getByRole("button", { name: "Submit" }).click();
  const [{ element, text }] = (await asker.ending(asked.sessionId)).output.annotations;
  assert.deepEqual([element.url, element.text, text], ["mock.html", "Pro", "Louder"]);

  await call("ui_save", { name: "Cards" });
  await page.goto((await asker.call("ui_create", { template: "cards" })).url);
  await hasStyle(app.locator(".card").first(), "padding-top", "40px");
});

test("a mock-up reaches no server and no other question's mock-up", async (t) => {
  const outside = await devServer(t);
  const own = `http://127.0.0.1:${outside.port}`;
  const html = pageOf(`${CARDS}<img src="${own}/image" alt=""><script src="${own}/script"></script>`);
  const { box, asked, page, app } = await showMockUp(t, html, { allow: /Content Security Policy|Blocked opening/ });
  const tries = await app.locator("main").evaluate(
    async (_, urls) => [
      ...(await Promise.all(
        urls.map((url) =>
          fetch(url, { mode: "no-cors" }).then(
            () => "reached",
            () => "blocked",
          ),
        ),
      )),
      open(urls[0]),
    ],
    [own, `${box.url}/api/library`],
  );
  assert.deepEqual(tries, ["blocked", "blocked", null]);
  const refused = page.waitForEvent("console", (message) => message.text().includes("frame-src"));
  await app.locator("main").evaluate((_, url) => location.assign(url), own);
  await refused;
  assert.deepEqual(outside.seen, []);
  assert.equal((await ask(box.port + 1, `/mock-up/${asked.sessionId}?key=guess`)).status, 404);
});
