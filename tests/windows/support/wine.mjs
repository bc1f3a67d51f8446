// A scratch Windows, under Wine, and sandboxes whose binary runs in it.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

import { root, sandbox } from "../../support/sandbox.mjs";

export const exe = process.env.AGENTUI_EXE ?? join(root, "target/x86_64-pc-windows-gnu/debug/agentui.exe");

const folder = mkdtempSync(join(tmpdir(), "agentui-wine-"));
const drive = join(folder, "prefix/drive_c");
export const profile = join(drive, "users", userInfo().username);
const wineVariables = {
  WINEPREFIX: join(folder, "prefix"),
  WINEDEBUG: "-all",
  WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
  LANG: "C.UTF-8",
};

/** The name that Windows has for a file of this machine. */
export const onWindows = (path) =>
  (path.startsWith(drive) ? `C:${path.slice(drive.length)}` : `Z:${path}`).replaceAll("/", "\\");

export const wine = (program, ...args) =>
  execFileSync(program, args, { env: { PATH: process.env.PATH, HOME: folder, ...wineVariables }, stdio: "ignore" });

/** Builds one of the C files beside this one. */
export function compile(name, to, ...flags) {
  execFileSync("x86_64-w64-mingw32-gcc", [join(import.meta.dirname, `${name}.c`), "-o", to, ...flags]);
  return to;
}

/** A script that runs this Windows program. */
export function underWine(program) {
  const script = join(mkdtempSync(join(folder, "run-")), "agentui");
  // Wine leaves its own stderr open in every descendant, so a pipe there would stay open for as long as a hub ran.
  const lines = [`log=$(mktemp -p "${folder}")`, `wine "${program}" "$@" 2>"$log"`, `code=$?`, `cat "$log" >&2`];
  writeFileSync(script, ["#!/bin/sh", ...lines, "exit $code"].join("\n"), { mode: 0o755 });
  return script;
}

/** A sandbox whose data folder is its own. The Windows profile is shared with the other tests of the file. */
export async function windows(t, program = exe) {
  const box = await sandbox(t, wineVariables, underWine(program));
  box.env.AGENT_UI_DATA_DIR = onWindows(box.data);
  return box;
}

mkdirSync(wineVariables.WINEPREFIX);
// Kept running, so that no test's pipes are inherited by Wine's services.
wine("wineserver", "--persistent");
after(() => {
  wine("wineserver", "--kill");
  wine("wineserver", "--wait");
  rmSync(folder, { recursive: true, force: true });
});
wine("wine", "wineboot", "--init");
const missingLibrary = join(drive, "windows/system32/bcryptprimitives.dll");
if (!existsSync(missingLibrary)) compile("prng", missingLibrary, "-shared");
