import assert from "node:assert/strict";
import { copyFileSync, existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { devServer } from "../app/support.mjs";
import { agent, post } from "../support/agent.mjs";
import { root, sandbox } from "../support/sandbox.mjs";
import { tab } from "../support/tab.mjs";

test("prune deletes old finished questions with their files, and spares open and unread ones", async (t) => {
  const box = await sandbox(t);
  const claude = await agent(box);
  const ask = async (question) => (await claude.call("ui_ask", { question })).sessionId;
  const [read, unread] = [await ask("Read"), await ask("Unread"), await ask("Open")];
  await (await tab(box)).input(read, { answer: { actionId: "submit", comment: "x".repeat(40_000) } });
  const { file } = (await claude.ending(read)).truncated;
  await post(box, unread, "answer", { actionId: "submit" });

  async function prune(...flags) {
    const { stdout } = await box.run(["prune", ...flags]);
    return [
      stdout,
      (await claude.call("ui_get_state")).sessions
        .map(({ title }) => title)
        .sort()
        .join(),
    ];
  }
  assert.deepEqual(await prune(), ["Deleted 0 finished questions with their files.\n", "Open,Read,Unread"]);
  assert.match((await prune("--older-than", "0", "--dry-run")).join(), /^Would delete 1 [^]*Open,Read,Unread$/);
  assert.ok(existsSync(file));
  assert.match((await prune("--older-than", "0")).join(), /^Deleted 1 .*\nKept 1 answer[^]*Open,Unread$/);
  assert.ok(!existsSync(file));
  assert.equal((await prune("--older-than", "0", "--unread"))[1], "Open");
});

test("completions cover the subcommands, and --help names every variable that the host reads", async (t) => {
  const box = await sandbox(t);
  for (const shell of ["bash", "zsh", "fish", "powershell"])
    assert.match((await box.run(["completions", shell])).stdout, /prune/);
  const help = (await box.run(["--help"])).stdout;
  const source = readdirSync(join(root, "host"), { recursive: true }).filter((name) => name.endsWith(".rs"));
  const read = source.flatMap(
    (name) => readFileSync(join(root, "host", name), "utf8").match(/(?<=")AGENT_UI_\w+(?=")/g) ?? [],
  );
  assert.ok(read.length > 10);
  assert.deepEqual(
    read.filter((name) => !help.includes(name)),
    [],
  );
});

test("every tool call in the skill and the docs is accepted", async (t) => {
  const box = await sandbox(t);
  for (const name of ["README.md", "Cargo.toml"]) copyFileSync(join(root, name), join(box.project, name));
  const [claude, dev] = [await agent(box), await devServer(t)];
  const files = [
    "README.md",
    ...["docs", "skills/agentui"].flatMap((folder) =>
      readdirSync(join(root, folder)).map((name) => join(folder, name)),
    ),
  ];
  let count = 0;
  for (const file of files.filter((name) => name.endsWith(".md"))) {
    for (const [, text] of readFileSync(join(root, file), "utf8").matchAll(/^```json\n([^]*?)^```/gm)) {
      const { tool, arguments: args } = JSON.parse(text.replace("http://localhost:5173", dev.origin));
      if (!tool) continue;
      const { sessionId } = await claude.call("ui_ask", { question: "A question for the example to name" });
      const result = await claude.raw(tool, {
        ...args,
        ...(args.sessionId && { sessionId }),
        ...(tool === "ui_wait" && { timeoutMs: 0 }),
      });
      assert.ok(!result.isError, `${file}: ${result.content[0].text}`);
      count++;
    }
  }
  assert.ok(count >= 8, `${count} examples`);
});
