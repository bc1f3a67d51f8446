// Searching 100,000 questions, and asking beside them and beside 100.
import assert from "node:assert/strict";

import { copy, search } from "../history/support.mjs";
import { post } from "../support/agent.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { launch, YES_OR_NO } from "./client.mjs";
import { bench, inTurns, percentile, report, result, scaled, time } from "./support.mjs";

const [FEW, MANY] = [100, Math.max(1_000, scaled(100_000))];
const VERBS = "Rename Remove Cache Retry Migrate Split Merge Deploy Revert Compress Index".split(" ");
const NOUNS = "cache config connection container consumer schema session socket queue table token worker route".split(
  " ",
);
const CHINESE = "数据库 缓存 配置 连接 队列 数据表 路由".split(" ");

const oneOf = (words) => `(json('${JSON.stringify(words)}') ->> (n % ${words.length}))`;
/** Words that are in every title, in a tenth of them and in one. */
const TITLE = `${oneOf(VERBS)} || ' the ' || ${oneOf(NOUNS)} || ' in module m' || (n * 7919 % 5003) || ' for ticket t' || n
  || ' 是否修改' || ${oneOf(CHINESE)}`;

/** One question is answered through the tools, and copied in the database with other titles. */
async function stock(scope, count) {
  const box = await sandbox(scope);
  const first = await launch(box);
  const { sessionId } = await first.call("ui_ask", { ...YES_OR_NO, question: "The oldest decision" });
  await post(box, sessionId, "answer", { actionId: "yes", comment: "Fine, but keep the old behaviour behind a flag." });
  await first.call("ui_wait", { sessionId });
  await first.close();
  await box.run(["stop"]);
  copy(box, sessionId, count - 1, TITLE);
  const server = await launch(box);
  const indexingMs = await time(() => server.call("ui_get_state", { query: "oldest" }));
  return { box, server, indexingMs };
}

await bench("History", async (scope) => {
  const stores = { [FEW]: await stock(scope, FEW), [MANY]: await stock(scope, MANY) };
  const { box, server, indexingMs } = stores[MANY];
  result(`indexing ${MANY} old questions, once`, indexingMs / 1000, { unit: "s" });

  const fromPage = (fields, count) => async () => assert.equal((await search(box, fields)).entries.length, count);
  const searches = {
    "no query": fromPage({}, 50),
    "the last page": fromPage({ before: 30 }, 29),
    "a word in only the oldest": fromPage({ query: "oldest" }, 1),
    "a word in all, with excerpts": fromPage({ query: "behaviour" }, 50),
    "the start of several words": fromPage({ query: "con" }, 50),
    "two letters that start a word in all": fromPage({ query: "mo" }, 50),
    "two letters that start a tenth of all words": fromPage({ query: "t1" }, 50),
    "a word with parts": fromPage({ query: "oldBehaviour" }, 50),
    "four words in all": fromPage({ query: "module ticket keep flag" }, 50),
    "two common words that never meet": fromPage({ query: "rename remove" }, 0),
    "a phrase of common words in none": fromPage({ query: '"module the"' }, 0),
    "Chinese, in a seventh": fromPage({ query: "数据库" }, 50),
    "a word in all, and a filter that none passes": fromPage({ query: "module", outcome: "dismissed" }, 0),
    "ui_get_state with a query": () => server.call("ui_get_state", { query: "cache schema" }),
  };
  const samples = await inTurns(30, searches, time);
  const medians = report(`Searching ${MANY} questions`, samples);
  result("the slowest median", Math.max(...Object.values(medians)), { unit: "ms", atMost: 50 });
  result("p95 of all", percentile(Object.values(samples).flat(), 0.95), { unit: "ms", atMost: 50 });

  async function timeAsk({ server }) {
    let sessionId;
    const elapsed = await time(async () => ({ sessionId } = await server.call("ui_ask", YES_OR_NO)));
    await server.call("ui_close", { sessionId });
    return elapsed;
  }
  const ms = report("One ui_ask", await inTurns(1_000, stores, timeAsk));
  result(`${MANY} ÷ ${FEW}`, ms[MANY] / ms[FEW], { atMost: 1.5 });
});
