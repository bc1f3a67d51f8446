// What npm calls each Rust target that can be packaged.

/** @typedef {{ target: string, os: string, cpu: string, program: string }} Platform */

/** @type {Record<string, string>} */
const CPUS = { x86_64: "x64", aarch64: "arm64" };
/** @type {Record<string, string>} */
const SYSTEMS = { "unknown-linux-musl": "linux", "pc-windows-gnu": "win32", "apple-darwin": "darwin" };

/** @param {string} target @returns {Platform} */
export function platformOf(target) {
  const [processor, ...system] = target.split("-");
  const [cpu, os] = [CPUS[processor], SYSTEMS[system.join("-")]];
  if (!cpu || !os) {
    const known = `${Object.keys(CPUS).join(" or ")}, then ${Object.keys(SYSTEMS).join(" or ")}`;
    throw new Error(`cannot package ${target}; a target is ${known}`);
  }
  return { target, os, cpu, program: os === "win32" ? "agentui.exe" : "agentui" };
}
