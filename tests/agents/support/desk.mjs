// One agent CLI after a real `agentui install`, with its scripted model, its terminal, and Chromium as its person.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";

import { openInbox } from "../../hooks/support.mjs";
import { sandbox } from "../../support/sandbox.mjs";
import { modules } from "./clients.mjs";
import { scriptedModel } from "./model.mjs";
import { openTerminal } from "./terminal.mjs";

export async function desk(t, client, { install = [], env = {} } = {}) {
  const path = [join(modules, ".bin"), dirname(process.execPath), "/usr/bin", "/bin"].join(":");
  const box = await sandbox(t, { PATH: path, TERM: "xterm-256color", LANG: "C.UTF-8", SHELL: "/bin/bash", ...env });
  const model = await scriptedModel(box);
  mkdirSync((box.env.TMPDIR = join(box.home, "tmp")));
  execFileSync("git", ["init", "--quiet", "--initial-branch=main", box.project], { env: box.env });
  Object.assign(box.env, client.prepare(box, model.url));
  const installed = await box.run(["install", "--only", client.id, ...install]);
  assert.equal(installed.code, 0, installed.stderr);
  const person = await openInbox(box);
  const [name, ...usual] = client.command;
  const program = join(modules, ".bin", name);
  let prompts = 0;
  let heard = 0;

  const it = {
    box,
    model,
    ...person,
    terminal: undefined,
    /** Whether the project has this file, which shows whether a command ran. */
    has: (name) => existsSync(join(box.project, name)),
    headless: (...args) => box.run(args, { bin: program, input: "" }),

    async start(...args) {
      await it.terminal?.close();
      it.terminal = openTerminal(box, [program, ...usual, ...args], box.env);
      await client.open(it.terminal);
    },

    /** Types a prompt, to which the model replies with `steps`. */
    async prompt(...steps) {
      const words = `Task ${++prompts}.`;
      model.willReply(...steps);
      await it.terminal.say(words);
      await it.modelGets(new RegExp(words));
    },

    /** The next turn in which the model is told something that matches. */
    async modelGets(pattern) {
      const find = () => model.turns.findIndex((turn, place) => place >= heard && pattern.test(turn.text)) + 1;
      heard = await it.terminal.until(find, `the model to get ${pattern}`).catch((error) => {
        throw new Error(`${error.message}\nThe model last got:\n${model.turns.at(-1)?.text.slice(-1500)}`);
      });
      return model.turns[heard - 1];
    },

    /** Waits until the model has ended its turn, and the client has shown that. */
    async rests() {
      await it.terminal.until(() => model.lastWords() && it.terminal.screen().includes(model.lastWords()), "a rest");
    },
  };
  await it.start();
  return it;
}
