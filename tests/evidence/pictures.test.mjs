// Images and previews are whole.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { authored, stage } from "../preview/stage.mjs";
import { svg } from "../review/support.mjs";
import { example } from "../support/agent.mjs";
import { closeBrowser } from "../support/browser.mjs";
import { until } from "../support/sandbox.mjs";
import { shown } from "./support.mjs";

after(closeBrowser);

test("a drawing with no size and a very tall picture can be read, and a small one is not enlarged", async (t) => {
  const files = {
    "scalable.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 600"><circle r="90"/></svg>',
    "tall.svg": svg("red", 1280, 9000),
    "small.svg": svg("red", 64, 64),
  };
  const content = Object.keys(files).map((path) => ({ kind: "image", path }));
  const { page } = await shown(t, content, { files });
  const widths = () => page.locator(".image img").evaluateAll((images) => images.map((image) => image.width));
  await until(async () => {
    const [scalable, tall, small] = await widths();
    return scalable >= 600 && tall >= 600 && small === 64;
  });
  const cut = (scrollers) => scrollers.map((scroller) => scroller.scrollHeight - scroller.clientHeight);
  assert.deepEqual(await page.locator(".image .scroller").evaluateAll(cut), [0, 0, 0]);
});

test("every view of the gallery is whole, and a preview grows with the window", async (t) => {
  const { page, frame, call } = await stage(t, example("gallery")[1]);
  await frame.locator(".aui-panel").last().waitFor();
  await until(() => frame.locator("html").evaluate((root) => root.scrollHeight <= innerHeight));
  await until(async () => (await page.locator(".preview").boundingBox()).height < 1400, "no more room than it needs");
  await call("ui_update", authored("export default { setup({ container }) { container.append('drawn') } }"));
  await frame.getByText("drawn").waitFor();
  const before = await page.locator(".preview").boundingBox();
  await page.setViewportSize({ width: 1920, height: 1200 });
  const grown = await page.locator(".preview").boundingBox();
  assert.ok(grown.width > before.width * 1.4 && grown.height > before.height * 1.4, JSON.stringify([before, grown]));
});

test("an image's label is its caption, and a sample's path is its source", async (t) => {
  const files = { "a.svg": "<svg xmlns='http://www.w3.org/2000/svg'/>", "rows.csv": "name,ms\na,1\nb,2\n" };
  const content = [
    { kind: "image", path: "a.svg", label: "After the fix" },
    { kind: "sample", label: "Calls", path: "rows.csv", rule: "ms > cap" },
  ];
  const { page } = await shown(t, content, { files, fields: [{ id: "cap", default: 1 }] });
  await page.locator("figcaption", { hasText: "After the fix" }).waitFor();
  assert.match(await page.locator(".sample").innerText(), /rows\.csv/);
});
