// A real commit and a long plan go through three rounds, and git says where every note should be.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { button, pause } from "../page/support.mjs";
import { agent } from "../support/agent.mjs";
import { closeBrowser, openPage } from "../support/browser.mjs";
import { root, sandbox } from "../support/sandbox.mjs";
import { tab } from "../support/tab.mjs";
import { notePassage, pressGutter, repository, writeNote } from "./support.mjs";

after(closeBrowser);

/** This repository's first commit that touches 25 files and edits 12 of them. A shallow clone has none. */
function largeCommit() {
  const log = spawnSync("git", ["log", "--reverse", "--no-merges", "--format=>%H", "--name-status"], {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  const commits = (log.stdout ?? "").split(/^>/m).map((commit) => commit.trim().split(/\n+/));
  return commits.find(
    ([, ...files]) => files.length >= 25 && files.filter((file) => file.startsWith("M")).length >= 12,
  )?.[0];
}

const linesOf = (box, file) => readFileSync(join(box.project, file), "utf8").split("\n");

/** Keeps each round's files as a tree in git, and follows line numbers between them by git's own diff. */
function oracle(box, git) {
  const trees = [];
  const env = { ...box.env, GIT_INDEX_FILE: join(box.home, "index") };
  function snapshot() {
    execFileSync("git", ["add", "--all"], { cwd: box.project, env });
    trees.push(execFileSync("git", ["write-tree"], { cwd: box.project, env, encoding: "utf8" }).trim());
  }

  /** The lines' numbers in the latest round, or nothing if any round since changed them. */
  function follow({ file, lines, round }) {
    for (; round < trees.length && lines; round++) {
      const [first, last] = lines;
      let shift = 0;
      const hunks = git("diff", "-U0", trees[round - 1], trees[round], "--", file).matchAll(
        /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))?/gm,
      );
      for (const [start, gone, come] of [...hunks].map(([, start, gone = 1, come = 1]) => [+start, +gone, +come])) {
        if (gone === 0 ? start < first : start + gone <= first) shift += come - gone;
        else if (gone === 0 ? start < last : start <= last) return undefined;
      }
      lines = [first + shift, last + shift];
    }
    return lines;
  }

  function check(annotations, made) {
    assert.deepEqual(annotations.map(({ text }) => text).sort(), made.map(({ text }) => text).sort());
    const fates = annotations.map((note) => {
      const original = made.find(({ text }) => text === note.text);
      const lines = follow(original);
      assert.deepEqual(
        [note.file, note.quote, note.outdated ? undefined : note.lines],
        [original.file, original.quote, lines],
        note.text,
      );
      return !lines ? "outdated" : lines[0] === original.lines[0] ? "stayed" : "moved";
    });
    return new Set(fates);
  }

  const changed = () =>
    git("diff", "--name-only", ...trees.slice(-2))
      .trim()
      .split("\n");
  return { snapshot, follow, check, changed };
}

/** Rewrites one noted line in three, deletes one in six, and puts new lines above many of the rest. */
function revise(box, places, round) {
  const edits = places.map((place, index) => ({ ...place, kind: (index + round) % 6 }));
  for (const { file, lines, kind } of edits.toSorted((a, b) => b.lines[0] - a.lines[0])) {
    const text = linesOf(box, file);
    const [at, mark] = [lines[0] - 1, `round${round}at${lines[0]}`];
    if (kind % 3 === 0) text[at] += ` ${mark}`;
    else if (kind === 1) text.splice(at, 1);
    else if (kind !== 2) text.splice(at, 0, `One ${mark}`, `Two ${mark}`);
    writeFileSync(join(box.project, file), text.join("\n"));
  }
}

const isTelling = (lines, index) =>
  lines[index]?.trim().length > 25 && lines.filter((line) => line === lines[index]).length === 1;

/**
 * `pick(round)` gives the places that are noted through the socket, and `noteInPage` makes one more as a person does.
 * Round two follows an answer, and round three is an update that arrives while a note is held.
 */
async function threeRounds(box, git, content, { pick, noteInPage, checkChanges }) {
  const [claude, truth, made] = [await agent(box), oracle(box, git), []];
  const question = { question: "Right?", content, options: ["Approve", "Request changes"] };
  async function takeNotes(page, sessionId, round, side) {
    const notes = pick(round).map((place, index) => {
      const quote = linesOf(box, place.file)
        .slice(place.lines[0] - 1, place.lines[1])
        .join("\n");
      return { ...place, side, quote, round, block: 0, key: `${round}${index}`, text: `${round}.${index}` };
    });
    assert.equal(await (await tab(box)).input(sessionId, { comment: { key: `${round}`, text: "", notes } }), undefined);
    const text = `by hand in ${round}`;
    made.push(...notes, { ...(await noteInPage(page, round)), text, round });
    await writeNote(page, text);
  }
  function nextRound(round) {
    const places = made.map((note) => ({ file: note.file, lines: truth.follow(note) })).filter(({ lines }) => lines);
    revise(box, places, round);
    truth.snapshot();
  }
  const side = content.kind === "diff" ? "new" : undefined;

  truth.snapshot();
  const first = await claude.call("ui_ask", question);
  const page = await openPage(box, first.url);
  await takeNotes(page, first.sessionId, 1, side);
  await button(page, "Request changes").click();
  const { output, next } = await claude.ending(first.sessionId);
  assert.deepEqual(truth.check(output.annotations, made), new Set(["stayed"]));
  assert.ok(next.includes(`follows: "${first.sessionId}"`), next);

  nextRound(2);
  const replies = output.annotations.map(({ id }) => ({ to: id, text: `Did **${id}**` }));
  const second = await claude.call("ui_ask", { ...question, follows: first.sessionId, replies });
  await page.waitForURL(second.url);
  await checkChanges(page, truth.changed(), 2);
  assert.equal(
    await page
      .locator(".note-card .agent strong")
      .getByText(/^n\d+$/)
      .count(),
    made.length,
  );
  const { notes } = (await (await tab(box)).watch(second.sessionId)).question.state;
  assert.equal(truth.check(notes, made).size, 3);
  assert.equal(await page.locator(".note-card .sides").count(), notes.filter(({ outdated }) => outdated).length);
  await button(page, "Changed by the agent").click();
  await takeNotes(page, second.sessionId, 2, side);

  nextRound(3);
  const spec = { title: "Right?", content, actions: question.options };
  assert.equal((await claude.call("ui_update", { sessionId: second.sessionId, spec })).round, 3);
  await checkChanges(page, truth.changed(), 3);
  await pause();
  await button(page, "Changed by the agent").click();
  await takeNotes(page, second.sessionId, 3, side);
  await button(page, "Approve").click();
  const { output: last, truncated } = await claude.ending(second.sessionId);
  const { annotations } = truncated ? JSON.parse(readFileSync(truncated.file, "utf8")).output : last;
  assert.equal(truth.check(annotations, made).size, 3);
  assert.ok(annotations.length >= 30, `${annotations.length} notes`);
}

const commit = largeCommit();

test(
  "a real commit of 25 files goes through three rounds",
  { skip: !commit && "this checkout has no history" },
  async (t) => {
    const box = await sandbox(t);
    const { git } = repository(box);
    git(
      "fetch",
      "--quiet",
      "--depth=2",
      "--upload-pack=git -c uploadpack.allowAnySHA1InWant=true upload-pack",
      root,
      commit,
    );
    git("checkout", "--quiet", commit);
    git("reset", "--quiet", "HEAD^");
    const files = git("diff", "--name-only", "--diff-filter=AM", "HEAD", commit)
      .trim()
      .split("\n")
      .filter((file) => !/lock|png/.test(file));

    // A file that is noted once has no two edits side by side, on which two diffs could rightly disagree.
    function pick(round) {
      return files
        .filter((_, index) => index % 3 === round - 1)
        .flatMap((file) => {
          const lines = linesOf(box, file);
          const added =
            git("diff", "-U0", "HEAD", commit, "--", file)
              .match(/^\+(?!\+).*/gm)
              ?.map((line) => line.slice(1)) ?? [];
          const fitting = lines.flatMap((line, at) =>
            added.includes(line) && isTelling(lines, at) && isTelling(lines, at + 1) ? [at + 1] : [],
          );
          const ends =
            fitting.at(-1) > fitting[0] + 6
              ? [
                  [fitting[0], fitting[0]],
                  [fitting.at(-1), fitting.at(-1) + 1],
                ]
              : [];
          return ends.map((lines) => ({ file, lines }));
        });
    }

    async function noteInPage(page, round) {
      await page.locator(".file-box").first().waitFor();
      const line =
        round === 1
          ? page
              .locator(".file[open] .line.added")
              .filter({ hasText: /\S.{30}/ })
              .first()
          : page.locator(".line.added", { hasText: `Two round${round}` }).first();
      for (let stops = 0; stops < 40 && (await line.count()) === 0; stops++)
        await page.mouse.wheel(0, 600).then(() => page.waitForTimeout(100));
      await pressGutter(line);
      return line.evaluate((line) => ({
        file: line.closest(".lines").dataset.newPath,
        lines: [+line.dataset.new, +line.dataset.new],
        quote: line.textContent,
      }));
    }

    async function checkChanges(page, changed, round) {
      await page.getByRole("button", { name: `Round ${round}`, pressed: true }).waitFor();
      await page.locator(".rounds").getByText(`${changed.length} files changed`).waitFor();
      const shown = await page
        .locator(".file-box:not(.for-threads)")
        .evaluateAll((files) => files.map((file) => file.dataset.path));
      assert.deepEqual(shown.sort(), changed.sort());
      assert.ok(changed.length < files.length);
      const added = await page.locator(".line.added").allTextContents();
      assert.ok(added.length > 0 && added.every((line) => line.includes(`round${round}at`)), added.join("\n"));
    }

    await threeRounds(box, git, { kind: "diff", git: "working" }, { pick, noteInPage, checkChanges });
  },
);

test("a long plan goes through three rounds", async (t) => {
  const box = await sandbox(t);
  const { git, commit } = repository(box);
  const pages = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
  const manual = pages
    .map((name) => readFileSync(join(root, "docs", name), "utf8"))
    .join("\n")
    .split("\n\n");
  const steps = [1, 2, 3].map((round) => `Step ${round} of the plan is noted by hand.`);
  commit({ "plan.md": ["# The plan", ...steps, ...manual.slice(0, 250)].join("\n\n") });
  assert.ok(linesOf(box, "plan.md").length > 600);

  function pick(round) {
    const lines = linesOf(box, "plan.md");
    const starts = Array.from({ length: 12 }, (_, index) => 20 + index * 48 + (round - 1) * 16);
    const found = starts.map((start) =>
      lines.findIndex((_, at) => at >= start && at < start + 8 && isTelling(lines, at)),
    );
    return found.filter((at) => at >= 0).map((at) => ({ file: "plan.md", lines: [at + 1, at + 1] }));
  }

  async function noteInPage(page, round) {
    const quote = `Step ${round} of the plan`;
    await notePassage(page, quote);
    const line = linesOf(box, "plan.md").indexOf(steps[round - 1]) + 1;
    return { file: "plan.md", lines: [line, line], quote };
  }

  async function checkChanges(page, _, round) {
    await page
      .locator("ins", { hasText: `round${round}at` })
      .first()
      .waitFor();
    assert.equal(await page.locator("ins", { hasText: new RegExp(`^\\s*round${round - 1}at\\d+$`) }).count(), 0);
    assert.ok((await page.locator("del.gone, del.revised").count()) > 0);
  }

  await threeRounds(box, git, { kind: "markdown", path: "plan.md" }, { pick, noteInPage, checkChanges });
});
