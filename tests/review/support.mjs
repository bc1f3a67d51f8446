import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Makes the sandbox's project a repository. */
export function repository(box) {
  const env = { ...box.env, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@localhost", ...args], {
      cwd: box.project,
      env,
      encoding: "utf8",
    });
  function write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(box.project, name)), { recursive: true });
      writeFileSync(join(box.project, name), content);
    }
  }
  git("init", "--quiet", "--initial-branch=main");
  const commit = (files) => (write(files), git("add", "--all"), git("commit", "--quiet", "--message=change"));
  return { git, write, commit };
}

export const numbered = (count, line = (number) => `let line_${number} = ${number};`) =>
  Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join("");

export const svg = (colour, width = 400, height = 200) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><rect width="100%" height="100%" fill="${colour}"/></svg>`;

/** Presses a line's gutter, once its chunk has been coloured. */
export async function pressGutter(line, options) {
  const chunk = line.locator("xpath=ancestor::*[@data-chunk][1]");
  await chunk.evaluate((element) => element.scrollIntoView({ block: "nearest" }));
  await chunk.and(line.page().locator("[data-layout]:not([aria-busy])")).waitFor();
  await line.click({ position: { x: 12, y: 10 }, ...options });
}

export async function writeNote(page, text) {
  await page.locator(".note-card textarea:focus").fill(text);
  await page.keyboard.press("Control+Enter");
}

/** Selects from the start of `from` to the end of `to` in a document, and starts a note on that. */
export async function notePassage(page, from, to = from) {
  await page
    .locator(".annotated:not([hidden]) > .markdown")
    .last()
    .evaluate(
      (root, [from, to]) => {
        const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
        const texts = [];
        while (walker.nextNode()) texts.push(walker.currentNode);
        const holding = (words) =>
          texts.find((text) => text.data.includes(words) && !text.parentElement.closest(".note-card, .outline, del"));
        const [start, end] = [holding(from), holding(to)];
        start.parentElement.scrollIntoView({ block: "center" });
        getSelection().setBaseAndExtent(start, start.data.indexOf(from), end, end.data.indexOf(to) + to.length);
      },
      [from, to],
    );
  await page.getByRole("button", { name: "Add note" }).click();
}
