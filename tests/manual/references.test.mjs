// What the manual points at must exist: pages, headings, invariants and the tests that guard them.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { root } from "../support/sandbox.mjs";

const read = (path) => readFileSync(join(root, path), "utf8");
const prose = (page) => read(page).replace(/^```.*?^```/gms, "");
const captures = (text, pattern) => [...text.matchAll(pattern)].map(([, captured]) => captured);

const docs = readdirSync(join(root, "docs")).flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : []));
const invariants = [...read("ARCHITECTURE.md").matchAll(/^\| (\d+) \| .* \| (.*) \|$/gm)];

/** As GitHub makes them. */
const anchorsOf = (page) =>
  captures(prose(page), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

/** The text of a test file or of a whole folder, as the table of invariants abbreviates its path. */
function sourceAt(named) {
  const path = named.replace(/^rules\//, "core-wasm/tests/rules/");
  const found = [path, `${path}.test.mjs`].filter((each) => existsSync(join(root, each)));
  assert.ok(found.length > 0, `there is no ${named}`);
  const isFile = (each) => statSync(join(root, each)).isFile();
  const within = (folder) => readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name));
  const files = found.flatMap((each) => (isFile(each) ? [each] : within(each).filter(isFile)));
  return files.map(read).join("\n");
}

test("every link leads to a file and a heading, and the README lists every page", () => {
  const broken = [];
  for (const page of ["README.md", "ARCHITECTURE.md", ...docs]) {
    for (const link of captures(prose(page).replace(/`.*?`/g, ""), /\]\((?!https?:)(.+?)\)/g)) {
      const [file, anchor] = link.split("#");
      const target = file ? join(dirname(page), file) : page;
      const leads = existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor));
      if (!leads) broken.push(`${page}: ${link}`);
    }
  }
  const unlisted = docs.filter((page) => !read("README.md").includes(`](${page})`));
  assert.deepEqual({ broken, unlisted }, { broken: [], unlisted: [] });
});

test("the invariants are numbered in order, and the tests that they name exist", () => {
  assert.ok(invariants.length >= 40);
  for (const [place, [, number, guards]] of invariants.entries()) {
    assert.equal(Number(number), place + 1);
    const paths = captures(guards, /`((?:tests|rules|host|core-wasm|shell-leptos|preview-frame)\/.*?)`/g);
    assert.ok(paths.length > 0, `invariant ${number} names no test`);
    const source = paths.map(sourceAt).join("\n");
    for (const name of [...captures(guards, /"(.*?)"/g), ...captures(guards, /`(\w+_\w+)…?`/g)]) {
      assert.ok(source.includes(name), `invariant ${number} names "${name}", which is in none of ${paths}`);
    }
  }
});

test("every promise in the README names invariants", () => {
  const [, section] = /^## What you can rely on$(.*?)^## /ms.exec(read("README.md"));
  const promises = captures(section, /^(\| \*\*.*)/gm);
  assert.ok(promises.length > 0);
  for (const promise of promises) {
    const numbers = /\| ([\d, ]+) \|$/.exec(promise)?.[1].split(", ") ?? [];
    assert.ok(numbers.length > 0 && numbers.every((number) => invariants[number - 1]), promise);
  }
});
