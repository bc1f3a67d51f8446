// From exec to the reply to `tools/list` beside the peers, and the first ask. This needs Linux.
import { sandbox, withSandbox } from "../support/sandbox.mjs";
import { agentui, launch, measureLaunch, YES_OR_NO } from "./client.mjs";
import { BARE, NODE, peerServers, PYTHON } from "./peers/servers.mjs";
import { bench, field, inTurns, repeat, report, result, time } from "./support.mjs";

await bench("Launch", async (scope) => {
  const box = await sandbox(scope);
  const measure = (server) => measureLaunch(box, server);
  const samples = await inTurns(60, { agentui, ...peerServers() }, measure, { [NODE]: 15, [PYTHON]: 3 });

  const ms = report("From exec to the reply to tools/list", field(samples, "ms"));
  result(`agentui ÷ ${BARE}`, ms.agentui / ms[BARE], { atMost: 2.5 });
  result(`${NODE} ÷ agentui`, ms[NODE] / ms.agentui);
  result(`${PYTHON} ÷ agentui`, ms[PYTHON] / ms.agentui);
  report("Peak resident memory by then", field(samples, "megabytes"), { unit: "MB" });

  const firstAsk = async (fresh) => {
    const server = await launch(fresh);
    return time(() => server.call("ui_ask", YES_OR_NO));
  };
  const asks = report("A ui_ask that starts the hub", { cold: await repeat(15, () => withSandbox(firstAsk)) });
  result("in a new data folder", asks.cold, { unit: "ms", atMost: 60 });
});
