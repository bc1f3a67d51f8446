// A git that never finishes.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { until } from "./sandbox.mjs";

/** `env` puts it first on PATH. `started` resolves to the pid of a child that it waits for. */
export function hangingGit(box) {
  const [folder, pidFile] = [join(box.home, "hanging"), join(box.home, "hanging/pid")];
  mkdirSync(folder);
  writeFileSync(join(folder, "git"), `#!/bin/sh\nsleep 120 &\necho $! > '${pidFile}'\nwait\n`, { mode: 0o755 });
  return {
    env: { PATH: `${folder}:${process.env.PATH}` },
    started: () => until(() => existsSync(pidFile) && Number(readFileSync(pidFile, "utf8"))),
  };
}
