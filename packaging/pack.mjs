// Packs the release builds of the named targets into target/package: archives, npm tarballs and checksums.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, cpSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { notices } from "./notices.mjs";
import { platformOf } from "./platforms.mjs";

/** @typedef {import("./platforms.mjs").Platform} Platform */

const NOTICES = "THIRD-PARTY-NOTICES.txt";

/** @param {string} cwd @param {string} program @param {string[]} args @returns {string} */
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8" });

/** @type {{ target_directory: string, packages: { name: string, version: string, description: string }[] }} */
const workspace = JSON.parse(run(".", "cargo", "metadata", "--no-deps", "--format-version", "1"));
const [{ version, description }] = workspace.packages.filter(({ name }) => name === "agentui");
const out = join(workspace.target_directory, "package");
const staging = join(out, "staging");

/** @param {string} from @param {string} to */
function copyProgram(from, to) {
  cpSync(from, to);
  // A workflow's artifacts lose their mode.
  chmodSync(to, 0o755);
}

/** @param {Platform} platform @returns {string} */
const binaryOf = ({ target, program }) => join(workspace.target_directory, target, "release", program);

/** @param {Platform} platform @param {string} terms */
function archive(platform, terms) {
  const name = `agentui-${version}-${platform.target}`;
  copyProgram(binaryOf(platform), join(staging, name, platform.program));
  writeFileSync(join(staging, name, NOTICES), terms);
  for (const path of ["README.md", "ARCHITECTURE.md", "docs", "skills"]) {
    cpSync(path, join(staging, name, path), { recursive: true });
  }
  if (platform.os === "win32") run(staging, "zip", "-qr", `../${name}.zip`, name);
  else run(staging, "tar", "-czf", `../${name}.tar.gz`, name);
}

/** Packs the folder of this name in `staging`. @param {string} name @param {object} fields */
function npmPack(name, fields) {
  writeFileSync(join(staging, name, "package.json"), JSON.stringify({ name, version, ...fields }, null, 2));
  run(join(staging, name), "npm", "pack", "--silent", "--pack-destination", out);
}

/** @param {Platform} platform @param {string} terms @returns {string} The package's name. */
function binaryPackage(platform, terms) {
  const { os, cpu, program } = platform;
  const name = `agentui-${os}-${cpu}`;
  copyProgram(binaryOf(platform), join(staging, name, "bin", program));
  writeFileSync(join(staging, name, NOTICES), terms);
  // Yarn would otherwise leave the binary in a zip file, from which it cannot be run.
  npmPack(name, { description: `AgentUI's binary for ${os} on ${cpu}`, os: [os], cpu: [cpu], preferUnplugged: true });
  return name;
}

/** @param {string[]} binaryPackages */
function launcherPackage(binaryPackages) {
  copyProgram("packaging/launcher.cjs", join(staging, "agentui/launcher.cjs"));
  cpSync("README.md", join(staging, "agentui/README.md"));
  const optionalDependencies = Object.fromEntries(binaryPackages.map((name) => [name, version]));
  npmPack("agentui", {
    description,
    bin: { agentui: "launcher.cjs" },
    engines: { node: ">=18" },
    optionalDependencies,
  });
}

const platforms = process.argv.slice(2).map(platformOf);
rmSync(out, { recursive: true, force: true });
mkdirSync(staging, { recursive: true });
launcherPackage(
  platforms.map((platform) => {
    const terms = notices(platform, workspace.target_directory);
    archive(platform, terms);
    return binaryPackage(platform, terms);
  }),
);
rmSync(staging, { recursive: true });

/** @param {string} name @returns {string} */
const checksum = (name) =>
  createHash("sha256")
    .update(readFileSync(join(out, name)))
    .digest("hex");
const files = readdirSync(out).sort();
writeFileSync(join(out, "SHA256SUMS"), files.map((name) => `${checksum(name)}  ${name}\n`).join(""));
console.log(files.map((name) => join(out, name)).join("\n"));
