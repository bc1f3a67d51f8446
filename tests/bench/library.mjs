// Searching, asking and launching with a library of 1,000 widgets, beside an empty one. This needs Linux.
import assert from "node:assert/strict";

import { shelve } from "../library/support.mjs";
import { example } from "../support/agent.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { launch, measureLaunch } from "./client.mjs";
import { bench, field, inTurns, repeat, report, result, time } from "./support.mjs";

const WORDS = "retry timeout palette spacing easing cache quota layout shadow price damage volume threshold".split(" ");
const { spec } = example("tune")[1];

function fillLibrary(box) {
  for (let index = 0; index < 1000; index++) {
    const [a, b, c] = [1, 3, 7].map((step) => WORDS[Math.floor(index / step) % WORDS.length]);
    const description = `Tunes the ${a} and the ${c} of service${index}.`;
    shelve(box, `${a}-${index}`, {
      name: `${a} ${b} ${index}`,
      description,
      tags: [b, c],
      triggers: [`change the ${a}`],
      spec,
    });
  }
}

const timeSearch = (server) =>
  time(async () => assert.ok((await server.call("ui_library", { query: "palete treshold" })).total > 100));

await bench("A library of 1,000 widgets", async (scope) => {
  const [empty, full] = [await sandbox(scope), await sandbox(scope)];
  fillLibrary(full);

  const [first, later] = [[], []];
  await repeat(15, async () => {
    const server = await launch(full);
    first.push(await timeSearch(server));
    later.push(...(await repeat(5, () => timeSearch(server))));
    await server.close();
  });
  const searches = report("Searching", { "a process's first": first, later });
  result("a process's first", searches["a process's first"], { unit: "ms", atMost: 20 });
  result("later", searches.later, { unit: "ms", atMost: 20 });

  const launches = await inTurns(40, { empty, full }, (box) => measureLaunch(box));
  report("From exec to the reply to tools/list", field(launches, "ms"));
  report("Peak resident memory by then", field(launches, "megabytes"), { unit: "MB" });

  const servers = { empty: await launch(empty), full: await launch(full) };
  const create = (server) => time(() => server.call("ui_create", { spec }));
  report("ui_create, which looks for a widget that it repeats", await inTurns(30, servers, create));
});
