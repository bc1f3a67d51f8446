// `--prompt`, and `chat` in a pipeline, beside aichat, mods, llm and curl, all against one scripted server. This needs GNU time.
import assert from "node:assert/strict";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { open, openai, serve } from "../prompt/support/server.mjs";
import { terminal } from "../prompt/support/terminal.mjs";
import { binary } from "../support/sandbox.mjs";
import { peerPrompters } from "./peers/prompters.mjs";
import { bench, field, inTurns, repeat, report, result, spawnTimed } from "./support.mjs";

const MOST_CHUNKS = 20_000;
const OTHER_CONVERSATIONS = 500;
const agentui = [binary, "--prompt", "hi"];
let chunks = 1;

const word = openai.text("word ");
const httpChunk = `${word.length.toString(16)}\r\n${word}\r\n`;
const longestReply = Buffer.from(httpChunk.repeat(MOST_CHUNKS));

/** Node takes longer to frame the chunks than a fast client takes to read them, so that is done beforehand. */
function reply(response) {
  open(response).socket.write(longestReply.subarray(0, chunks * httpChunk.length));
  response.end(openai.end());
}

/** Runs a command with its output in a file, and checks that the whole reply is there. */
async function run(box, command) {
  const [path, usage] = [join(box.home, "output"), join(box.home, "usage")];
  const output = openSync(path, "w");
  const { child, start } = await spawnTimed(box, ["time", "--format=%M", `--output=${usage}`, ...command], { output });
  child.stdin.end();
  const [code] = await once(child, "exit");
  const ms = performance.now() - start;
  closeSync(output);
  assert.deepEqual([code, readFileSync(path, "utf8").match(/word/g)?.length], [0, chunks], command[0]);
  return { ms, megabytes: Number(readFileSync(usage, "utf8")) / 1024 };
}

await bench("Prompts", async (scope) => {
  const { url } = await serve(scope, reply);
  const home = () => terminal(scope, { main: { kind: "openai", base_url: url, model: "m" } });
  const box = await home();
  const commands = { agentui, "agentui chat": [binary, "chat", "hi"], ...peerPrompters(box, url) };

  for (const [title, count, rounds, fewer] of [
    ["One word", 1, 40, { llm: 3 }],
    ["20,000 chunks", MOST_CHUNKS, 15, { llm: 2, mods: 2 }],
  ]) {
    chunks = count;
    const samples = await inTurns(rounds, commands, (command) => run(box, command), fewer);
    const ms = report(title, field(samples, "ms"));
    for (const peer of ["aichat", "mods", "llm"]) result(`${peer} ÷ agentui`, ms[peer] / ms.agentui, { atLeast: 1 });
    result("aichat ÷ agentui chat", ms.aichat / ms["agentui chat"], { atLeast: 1 });
    result("agentui ÷ curl", ms.agentui / ms.curl, { atMost: 1.3 });
    report(`${title}: peak memory`, field(samples, "megabytes"), { unit: "MB" });
  }

  chunks = 1;
  const homes = { alone: await home(), crowded: await home() };
  await repeat(OTHER_CONVERSATIONS, () => homes.crowded.prompt("hi"));
  for (const each of Object.values(homes)) await run(each, agentui);
  const resumed = await inTurns(40, homes, (each) => run(each, [...agentui, "--continue"]));
  const ms = report(`Resuming, alone and among ${OTHER_CONVERSATIONS} conversations`, field(resumed, "ms"));
  result("crowded ÷ alone", ms.crowded / ms.alone);
});
