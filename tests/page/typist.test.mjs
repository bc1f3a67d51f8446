// Someone types prose and scrolls by touch, while agents update, reorder and withdraw questions at random.
// AGENTUI_SEED picks another run.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { agent } from "../support/agent.mjs";
import { closeBrowser, openPage, swipe } from "../support/browser.mjs";
import { seeded } from "../support/random.mjs";
import { sandbox, until } from "../support/sandbox.mjs";
import { commentBox, control, slider, stored } from "./support.mjs";

after(closeBrowser);

const SEED = Number(process.env.AGENTUI_SEED ?? 4520);
/** Each starts with a shortcut's key or has one in it. */
const WORDS = "use 1 replica do not ship in 2 days only if j k drop 3 nodes count it?".split(" ");
const PLACES = ["comment", "field", "reason"];
const UPSETS = ["reorder", "redefine", "remove", "withdraw"];
const SLIDERS = Array.from({ length: 8 }, (_, index) => slider(`s${index}`));
const PHONE = { hasTouch: true, isMobile: true, viewport: { width: 375, height: 667 } };

test(`nothing that is typed or scrolled answers, sets a value or is lost (seed ${SEED})`, async (t) => {
  const { below, pick, some, between } = seeded(SEED);
  const shuffled = (list) =>
    list
      .map((item) => [below(1e6), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  const box = await sandbox(t);
  const [claude, codex] = [await agent(box), await agent(box, { name: "codex-mcp-client" })];
  const asked = [];
  let version = 0;

  async function create(asker, spec) {
    const { sessionId } = await asker.call("ui_create", { spec: { preview: { auto: false }, ...spec } });
    const update = (spec) => asker.call("ui_update", { sessionId, spec: { preview: { auto: false }, ...spec } });
    asked.push({ sessionId, update, withdraw: () => asker.call("ui_close", { sessionId }) });
    return asked.at(-1);
  }
  const choice = () => ({ title: `Choice ${++version}`, actions: shuffled(["Yes", "No", "Later"]) });
  const form = (...fields) => ({
    ...choice(),
    controls: shuffled([...SLIDERS, { id: "on", default: false }, ...fields]),
  });
  const bystanders = [await create(codex, choice()), await create(claude, choice())];
  const page = await openPage(box, box.url, PHONE);

  /** With no space or line break at either end, since those are trimmed on the way. */
  const prose = (hasLines) =>
    some(3, 6, () => pick(WORDS)).reduce((text, word) => text + pick(hasLines ? "  \n" : " ") + word);

  async function scroll() {
    const boxes = await page
      .getByRole("slider")
      .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));
    const inReach = boxes.filter(({ top }) => top > 130 && top < 500);
    const { left, width, top, height } = pick(inReach) ?? { left: 0, width: 375, top: 300, height: 0 };
    await swipe(
      page,
      [left + width * between(0.4, 0.95), top + height / 2],
      [between(-6, 6), pick([-1, 1]) * between(60, 110)],
    );
  }

  async function round(place, upset) {
    const question = await create(claude, place === "reason" ? choice() : form("why"));
    const part = page.locator(`[data-question="${question.sessionId}"]`);
    await page.goto(place === "reason" ? box.url : `${box.url}/s/${question.sessionId}`);
    await part.waitFor();
    await scroll();
    if (place === "reason") await part.getByRole("button", { name: "Dismiss" }).dispatchEvent("click");
    await {
      comment: commentBox(page),
      field: control(page, "why").locator("input"),
      reason: page.getByLabel("Reason"),
    }[place].focus();
    const address = page.url();

    let typed = "";
    // Enter in a reason is meant to dismiss, and a one-line field has no use for it.
    const type = async (hasLines = place === "comment") => {
      const text = (typed && " ") + prose(hasLines);
      typed += text;
      await page.keyboard.type(text, { delay: 15 });
    };
    const upsets = {
      reorder: () => question.update(form("why", `extra${version}`, `more${version}`)),
      redefine: () => question.update(form({ id: "why", label: `Why ${version}` })),
      remove: () => question.update(form()),
      withdraw: () => question.withdraw(),
    };
    // The typist does not look up, so the upset lands wherever in a word it happens to.
    await type();
    await Promise.all([type(), pick(bystanders).update(choice()), upsets[pick(["reorder", "redefine"])]()]);
    await Promise.all([type(), upsets[upset]()]);
    const isFieldGone = upset === "withdraw" || (upset === "remove" && place === "field");
    await until(
      async () =>
        !isFieldGone || (await page.locator(":is(input, textarea):focus").count()) === 0 || (await type(), false),
    );
    await type(isFieldGone || undefined);
    const inFocus = await page.evaluate(() => document.activeElement.value);
    assert.equal(inFocus, isFieldGone ? undefined : typed, `${place}, ${upset}: what the focused field holds`);
    await scroll();
    assert.equal(page.url(), address, "typing went to another page");

    await page.goto(`${box.url}/s/${question.sessionId}`);
    await page.locator(".dock").waitFor();
    if (place === "reason" && upset !== "withdraw")
      await page.getByRole("button", { name: "Dismiss" }).dispatchEvent("click");
    const onPage = await page.evaluate(() =>
      [...document.querySelectorAll("input, textarea, .unsent p, .set-aside p")].map(
        (it) => it.value ?? it.textContent,
      ),
    );
    assert.ok(
      onPage.some((text) => text.endsWith(typed)),
      `${place}, ${upset}: ${JSON.stringify({ typed, onPage })}`,
    );
    question.isWithdrawn = upset === "withdraw";
    question.mayTouch = place === "field" ? ["why"] : [];
  }

  for (const [place, upset] of shuffled(PLACES.flatMap((place) => UPSETS.map((upset) => [place, upset])))) {
    await round(place, upset);
  }
  for (const { sessionId, isWithdrawn, mayTouch = [] } of asked) {
    const { ending, touched, setAside } = await stored(box, sessionId);
    assert.deepEqual(ending, isWithdrawn ? { closed: { reason: null, note: null } } : null);
    assert.deepEqual(
      [...touched, ...setAside.map(({ id }) => id)].filter((id) => !mayTouch.includes(id)),
      [],
    );
  }
});
