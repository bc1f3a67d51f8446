// A hook with nothing to do, from exec to exit, beside launching the MCP server. This needs Linux.
import { once } from "node:events";

import { bash } from "../hooks/support.mjs";
import { binary, sandbox } from "../support/sandbox.mjs";
import { agentui, measureLaunch } from "./client.mjs";
import { bench, inTurns, report, result, spawnTimed } from "./support.mjs";

const SERVER = "agentui mcp, to its tool list";

await bench("Hooks", async (scope) => {
  const box = await sandbox(scope);
  const hook = (name) => async () => {
    const { child, start } = await spawnTimed(box, [binary, "hook", "claude-code"]);
    child.stdin.end(JSON.stringify({ session_id: "one", cwd: box.project, hook_event_name: name, ...bash("ls") }));
    await once(child, "exit");
    return performance.now() - start;
  };
  const server = async () => (await measureLaunch(box, agentui)).ms;
  const subjects = { [SERVER]: server, PostToolUse: hook("PostToolUse"), Stop: hook("Stop") };

  for (const title of ["With no hub", "With a hub running"]) {
    const ms = report(title, await inTurns(60, subjects, (measure) => measure()));
    result("the slower hook ÷ the server", Math.max(ms.PostToolUse, ms.Stop) / ms[SERVER], { atMost: 1 });
    await box.run(["open"]);
  }
});
