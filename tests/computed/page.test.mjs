import assert from "node:assert/strict";
import { after, test } from "node:test";

import { asked, button, control } from "../page/support.mjs";
import { accessibilityViolations, cable, closeBrowser, drag, scrollsSideways } from "../support/browser.mjs";
import { until } from "../support/sandbox.mjs";
import { DOUBLE, PRODUCT, block, figure, level, question, type, when } from "./support.mjs";

after(closeBrowser);

const result = (page, text, id) =>
  figure(page, id).locator(".result strong").getByText(text, { exact: true }).waitFor();
const curve = (more) =>
  block(PRODUCT, { args: ["level", "x"], over: { name: "x", from: 0, to: 10, unit: "s" }, unit: "ms", ...more });

test("a result follows a drag with the hub out of reach, beside the suggested one", async (t) => {
  const line = cable();
  const { page } = await asked(t, "ui_ask", question(block(DOUBLE, { unit: "ms" })), { prepare: line.prepare });
  await result(page, "40 ms");
  await line.cut();
  await page.context().setOffline(true);
  const slider = control(page, "level").getByRole("slider");
  await drag(page, slider, 0.8, { release: false });
  await result(page, `${2 * (await slider.inputValue())} ms`);
  assert.match(await figure(page).innerText(), /suggested 40 ms[^]*Source: a test/);
});

test("a curve has labelled axes, the suggested trace, a readout and a table", async (t) => {
  const { page } = await asked(t, "ui_ask", question(curve()));
  const plot = figure(page);
  const labels = (axis) => plot.locator(`.${axis} p`).allTextContents();
  await plot.locator("path.shown[d]").waitFor({ state: "attached" });
  assert.ok(await plot.locator("path.suggested").isHidden());
  await type(page, "level", 50);
  await plot.locator(".up").getByText("500").waitFor();
  assert.deepEqual(await labels("up"), ["0", "100", "200", "300", "400", "500"]);
  assert.deepEqual(await labels("across"), ["0", "2", "4", "6", "8", "10"]);
  assert.deepEqual(await plot.locator(".up-label, .across-label").allTextContents(), ["ms", "X (s)"]);
  assert.match(await plot.locator("path.shown").getAttribute("d"), /^M0 10000.*L10000 0$/);
  assert.match(await plot.locator("path.suggested:visible").getAttribute("d"), /L10000 6000$/);

  const { width } = await plot.locator(".area").boundingBox();
  await plot.locator(".area").hover({ position: { x: width * 0.31, y: 50 } });
  assert.equal(await plot.locator(".readout").innerText(), "3 s 150 ms suggested 60 ms");
  await plot.getByText("Table").press("Enter");
  await plot.getByRole("row", { name: "10 s 500 ms 200 ms" }).waitFor();
  assert.equal(await plot.getByRole("rowheader").count(), 11);
});

test("NaN and infinity are gaps", async (t) => {
  const quotient = "(param f64 f64) (result f64) (f64.div (local.get 0) (local.get 1))";
  const gapped = block(quotient, { args: ["level", "x"], over: { name: "x", from: -2, to: 2 } });
  const { page } = await asked(t, "ui_ask", question(gapped));
  await figure(page).getByText("Table").click();
  await figure(page).getByRole("row", { name: "0 no value" }).waitFor();
  assert.equal(await figure(page).locator("path.shown").getAttribute("d"), "M0 7500h0L2500 10000M7500 0h0L10000 2500");
});

for (const [fault, instructions, message] of [
  ["a trap", "unreachable", /^f\(level = 55\): unreachable/],
  ["a hang", "(loop (br 0))", /^f\(level = 55\): stopped after 2 seconds/],
]) {
  test(`${fault} shows in its block alone, which recovers, and the form still submits`, async (t) => {
    const blocks = [block(when(55, instructions)), block(DOUBLE, { id: "fine" })];
    const { page, claude, sessionId } = await asked(t, "ui_ask", question(blocks));
    await result(page, "20");
    await page.context().setOffline(true);
    await type(page, "level", 55);
    await result(page, "110", "fine");
    assert.match(await figure(page).getByRole("alert").innerText(), message);
    await type(page, "level", 56);
    await result(page, "56");
    assert.equal(await figure(page).getByRole("alert").count(), 0);
    await page.context().setOffline(false);
    await type(page, "level", 55);
    await button(page, "Submit").click();
    assert.deepEqual((await claude.ending(sessionId)).output.computed, { out: null, fine: 110 });
  });
}

test("a typed fraction is never rounded to fit an integer parameter", async (t) => {
  const { page } = await asked(t, "ui_ask", question(block(when(0, ""))));
  await type(page, "level", 2.5);
  await figure(page).getByText("f takes level as an i32, which cannot hold 2.5").waitFor();
});

test("an update brings a new function or recommendation, and a block that goes takes its worker", async (t) => {
  const { page, claude, sessionId } = await asked(t, "ui_ask", question(block(DOUBLE)));
  const update = (content) => claude.call("ui_update", { sessionId, spec: { title: "T", controls: [level], content } });
  await result(page, "40");
  await claude.call("ui_update", { sessionId, values: { level: 30 } });
  await result(page, "60");
  await update(block(PRODUCT, { args: ["level", "level"] }));
  await result(page, "900");
  await update("Nothing to compute.");
  await until(() => page.workers().length === 0);
});

for (const colorScheme of ["light", "dark"]) {
  test(`every way of showing it is accessible at 320 px in ${colorScheme}, and labels stay text`, async (t) => {
    const label = "<img src=x onerror=alert(1)> " + "long ".repeat(20);
    const rows = [3, -1].map((x) => ({ label, x }));
    const blocks = [
      block(DOUBLE, { label, source: label }),
      ...["line", "bars", "table"].map((show) => curve({ id: show, show })),
      curve({ id: "rows", over: null, rows }),
    ];
    const { page } = await asked(t, "ui_ask", question(blocks), { colorScheme, viewport: { width: 320, height: 700 } });
    await type(page, "level", 50);
    await figure(page, "rows").getByText("-50 ms").waitFor();
    await until(async () => (await page.locator(".computed.differs[aria-busy=false]").count()) === blocks.length);
    assert.equal(await page.locator(".computed img").count(), 0);
    assert.equal(await scrollsSideways(page), false);
    assert.deepEqual(await accessibilityViolations(page), []);
  });
}

test("a result shows its cents, and says when the agent's own run may be stopped", async (t) => {
  const count = `(local i32) (if (f64.eq (local.get 0) (f64.const 55)) (then
    (loop (br_if 0 (i32.lt_u (local.tee 1 (i32.add (local.get 1) (i32.const 1))) (i32.const 60000000))))))`;
  const priced = block(`(param f64) (result f64) ${count} (f64.const 23815.05)`, { unit: "€" });
  const { page, claude, sessionId } = await asked(t, "ui_ask", question(priced));
  await result(page, "23815.05 €");
  assert.equal(await figure(page).locator(".caution").textContent(), "");
  await type(page, "level", 55);
  await figure(page).getByText("The agent may get no result for these values").waitFor();
  await button(page, "Submit").click();
  const { computed, computedErrors } = (await claude.ending(sessionId)).output;
  assert.equal(computed.out, null);
  assert.match(computedErrors.out, /out of fuel/);
});
