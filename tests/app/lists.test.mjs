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
