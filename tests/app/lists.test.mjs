// A note stays on its own element when the app sorts or filters a list, however the app draws that.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { closeBrowser } from "../support/browser.mjs";
import { until } from "../support/sandbox.mjs";
import { about, devServer, pageOf, showApp } from "./support.mjs";

after(closeBrowser);

const ROW = `const row = (name) => Object.assign(document.createElement("li"), {
  innerHTML: "<b>" + name + "</b><button>Edit</button><button onclick=this.lastChild.textContent++>Like <i>0</i></button>" });`;
/** Each is the body of `draw(names)`. */
const WAYS = {
  "moves its nodes": `list.replaceChildren(...names.map((name) => (kept[name] ??= row(name))))`,
  "makes new nodes": `list.replaceChildren(...names.map(row))`,
  "moves its words": `while (list.children.length > names.length) list.lastChild.remove();
    names.forEach((name, at) => ((list.children[at] ?? list.appendChild(row(name))).firstChild.textContent = name))`,
};

for (const [way, body] of Object.entries(WAYS)) {
  test(`an adjustment keeps to its item in an app that ${way}`, async (t) => {
    const listOf = (...names) =>
      pageOf(`<ul id="list"></ul><script>${ROW} const kept = {};
        window.draw = (names) => { ${body} }; draw(${JSON.stringify(names)})</script>`);
    const dev = await devServer(t, { "/": listOf("Ash", "Birch", "Cedar") });
    const { asker, asked, page, app, point, pointButton } = await showApp(t, about(dev.origin, { css: "" }));
    const editOf = (name) => app.locator("li", { hasText: name }).getByRole("button", { name: "Edit" });
    /** Draws these names, if any are given. Gives the adjusted buttons' rows as the very next frame has them. */
    const adjusted = (names) =>
      app.locator("html").evaluate(async (_, names) => {
        if (names) window.draw(names);
        await new Promise(requestAnimationFrame);
        const buttons = [...document.querySelectorAll("button")];
        const changed = buttons.filter((button) => getComputedStyle(button).paddingTop === "20px");
        return changed.map((button) => button.parentElement.firstChild.textContent).join();
      }, names);
    const settlesOn = (name) => until(async () => (await adjusted().catch(() => {})) === name, name);

    const note = await point(editOf("Birch"));
    await note.getByRole("slider", { name: "Padding" }).fill("20");
    await settlesOn("Birch");
    assert.equal(await adjusted(["Birch", "Cedar", "Ash"]), "Birch");
    assert.equal(await adjusted(["Cedar", "Ash"]), "");
    assert.equal(await adjusted(["Elm", "Ash", "Cedar", "Birch"]), "Birch");
    await app.getByRole("button", { name: "Like" }).last().click();
    assert.equal(await adjusted(), "Birch", "its own words may change");

    dev.routes["/"] = listOf("Cedar", "Ash", "Birch");
    await page.reload();
    await settlesOn("Birch");
    await pointButton.click();
    await until(async () => (await editOf("Birch").hover(), app.locator("agentui-overlay .aim").count()));
    await editOf("Birch").click();
    await note.locator("textarea:focus").waitFor();
    // This one has the selector that Birch's had.
    await (await point(editOf("Ash"))).locator("textarea").fill("And this");
    await note.getByText("In the item “Birch Edit Like 0”").waitFor();
    await page.getByRole("button", { name: "Submit" }).click();
    const { annotations } = (await asker.ending(asked.sessionId)).output;
    assert.deepEqual(
      annotations.map(({ element }) => element.item),
      ["Birch Edit Like 0", "Ash Edit Like 0"],
    );
  });
}

test("an adjustment keeps to an item that is drawn again with some of its words changed", async (t) => {
  const tiles = (...texts) => texts.map((text) => `<p class="tile">${text}</p>`).join("");
  const pageWith = (...texts) => pageOf(`<main>${tiles(...texts)}</main>`);
  const dev = await devServer(t, { "/": pageWith("Users 100", "Orders 5") });
  const { page, app, point } = await showApp(t, about(dev.origin, { css: "" }));
  const adjusted = () =>
    app
      .locator(".tile")
      .evaluateAll((all) =>
        all.filter((tile) => getComputedStyle(tile).paddingTop === "20px").map((tile) => tile.innerText),
      )
      .then(String, () => {});
  const draw = (...texts) => app.locator("main").evaluate((main, html) => (main.innerHTML = html), tiles(...texts));

  await (await point(app.getByText("Orders"))).getByRole("slider", { name: "Padding" }).fill("20");
  await until(async () => (await adjusted()) === "Orders 5");
  await draw("Users 101", "Orders 6");
  assert.equal(await adjusted(), "Orders 6");
  await draw("Users 101", "Refunds 2");
  assert.equal(await adjusted(), "");
  dev.routes["/"] = pageWith("Users 100", "Orders today 9");
  await page.reload();
  await until(async () => (await adjusted()) === "Orders today 9");
});
