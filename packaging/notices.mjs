// The licences of everything that is linked into or embedded in one platform's binary.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {{ name: string, version: string, source: string | null, license: string | null, authors: string[], manifest_path: string }} Crate */
/** @typedef {{ owner: string, text: string }} Notice */

const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice|unlicense)(?!.*\.(rs|toml|bin)$)/i;

/** Where Debian keeps the terms of the C library that is linked in. @type {Record<string, Record<string, string>>} */
const C_LIBRARIES = {
  linux: { musl: "/usr/share/doc/musl/copyright" },
  win32: { "The MinGW-w64 runtime": "/usr/share/doc/mingw-w64-common/copyright" },
  darwin: {},
};

/** @param {string} program @param {string[]} args @returns {string} */
const output = (program, ...args) =>
  execFileSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28, stdio: ["ignore", "pipe", "inherit"] });

/** @param {string} owner @param {string} path @returns {Notice} */
const fromFile = (owner, path) => ({ owner, text: readFileSync(path, "utf8") });

/** As "name vVERSION". @param {string} root @param {string} target @returns {string[]} */
function linkedInto(root, target) {
  const only = ["--package", root, "--target", target, "--edges", "normal,no-proc-macro"];
  const lines = output("cargo", "tree", "--locked", "--prefix", "none", ...only).split("\n");
  return lines.map((line) => line.split(" ", 2).join(" "));
}

/** Looks in subfolders too, where a crate keeps the C code that it bundles. @param {Crate} crate @returns {Notice[]} */
function noticesOf({ name, version, license, authors, manifest_path }) {
  const owner = `${name} ${version} (${license})`;
  const entries = readdirSync(dirname(manifest_path), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name));
  if (files.length > 0) return files.map((file) => fromFile(owner, join(file.parentPath, file.name)));
  const by = authors.length > 0 ? authors.join(", ") : `the authors of ${name}`;
  return [{ owner, text: `By ${by}, under ${license}. The crate ships no text of its own.` }];
}

/** @param {import("./platforms.mjs").Platform} platform @param {string} targetFolder @returns {string} */
export function notices({ target, os }, targetFolder) {
  const linked = new Set([...linkedInto("agentui", target), ...linkedInto("agentui-shell", "wasm32-unknown-unknown")]);
  /** @type {Crate[]} */
  const crates = JSON.parse(output("cargo", "metadata", "--locked", "--format-version", "1")).packages;
  const rust = join(output("rustc", "--print", "sysroot").trim(), "share/doc/rust/licenses");
  const all = [
    ...crates.filter(({ name, version, source }) => source && linked.has(`${name} v${version}`)).flatMap(noticesOf),
    ...["MIT", "Apache-2.0", "Unicode-3.0"].map((id) => fromFile("Rust's standard library", join(rust, `${id}.txt`))),
    ...Object.entries(C_LIBRARIES[os]).map(([owner, path]) => fromFile(owner, path)),
    fromFile("three.js", join(targetFolder, "web/npm/node_modules/three/LICENSE")),
    { owner: "The grammars that colour code", text: output("cargo", "run", "--locked", "-qp", "grammar-notices") },
  ];

  // Hundreds of crates carry the same few texts, so each is given once.
  /** @type {Map<string, Set<string>>} */
  const owners = new Map();
  for (const { owner, text } of all) {
    const plain = text.replaceAll("\r\n", "\n").trim();
    owners.set(plain, (owners.get(plain) ?? new Set()).add(owner));
  }
  const sections = [...owners].map(([text, names]) => `${[...names].join("\n")}\n\n${text}`);
  const heading = "AgentUI includes the work of others. Each section names that work, then gives its terms.";
  return `${[heading, ...sections].join(`\n\n${"=".repeat(100)}\n`)}\n`;
}
