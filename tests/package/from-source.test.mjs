// Each way to install with cargo, from a clone of HEAD that is deleted before the binary runs. These are release builds.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { closeBrowser } from "../support/browser.mjs";
import { root, sandbox } from "../support/sandbox.mjs";
import { servesPreviews, target } from "./support.mjs";

after(closeBrowser);

// Sharing the project's target folder saves compiling every dependency again.
const env = { ...process.env, CARGO_TARGET_DIR: target };
const shell = (command, cwd) => execFileSync("sh", ["-c", command], { cwd, stdio: ["ignore", 2, 2], env });

const WAYS = {
  "cargo install --path": "cargo install --locked --path host --bin agentui --root ../installed",
  "cargo install --git": 'cargo install --locked --git "file://$PWD" agentui --bin agentui --root ../installed',
};

for (const [way, command] of Object.entries(WAYS)) {
  test(`${way} gives a binary that serves a question and a preview from any folder`, async (t) => {
    const box = await sandbox(t);
    const clone = join(box.home, "clone");
    shell(`git clone --quiet . "${clone}"`, root);
    shell(command, clone);
    rmSync(clone, { recursive: true });
    await servesPreviews(box, join(box.home, "installed/bin/agentui"));
  });
}
