// The `sqlite3` command, since Node 20 has no SQLite of its own.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { devNull } from "node:os";
import { join } from "node:path";

export const databaseOf = (box) => join(box.data, "agentui.db");

/** Runs a script on the sandbox's database, and gives what it printed. */
export function sqlite(box, script) {
  const options = { input: script, encoding: "utf8", maxBuffer: 64 << 20 };
  return execFileSync("sqlite3", ["-bail", "-batch", "-init", devNull, databaseOf(box)], options);
}

/** Has another process take the database's write lock. Gives a function that lets it go. */
export async function holdDatabase(box) {
  const holder = spawn("sqlite3", ["-batch", databaseOf(box)]);
  box.defer(() => holder.kill());
  holder.stdin.write(".timeout 5000\nBEGIN IMMEDIATE;\nSELECT 1;\n");
  await once(holder.stdout, "data");
  return () => holder.stdin.end("COMMIT;\n");
}
