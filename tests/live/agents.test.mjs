// Gemini CLI and OpenCode as the chat's ACP agents, on a scripted model. `tests/live/run` installs them.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { geminiCli, opencode } from "../agents/support/clients.mjs";
import { scriptedModel } from "../agents/support/model.mjs";
import { chat, pick, saved } from "../chat/support.mjs";
import { terminal } from "../prompt/support/terminal.mjs";
import { root } from "../support/sandbox.mjs";

const installed = (folder, name) => join(root, "target/live", folder, "node_modules/.bin", name);

function prepareOpenCode(box, url) {
  const config = {
    autoupdate: false,
    share: "disabled",
    snapshot: false,
    permission: { bash: "ask" },
    provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: "made-up-key" } } },
  };
  const off = ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"].map((name) => [
    `OPENCODE_DISABLE_${name}`,
    "1",
  ]);
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify(config), npm_config_offline: "true", ...Object.fromEntries(off) };
}

for (const { client, command, model, prepare } of [
  {
    client: geminiCli,
    command: [installed("gemini", "gemini"), "--acp"],
    model: "gemini-2.5-flash",
    prepare: geminiCli.prepare,
  },
  {
    client: opencode,
    command: [installed("opencode", "opencode"), "acp"],
    model: "anthropic/claude-haiku-4-5",
    prepare: prepareOpenCode,
  },
]) {
  test(
    `${client.id}: two turns in one session, approved in place and then by auto`,
    { timeout: 300_000 },
    async (t) => {
      const box = await terminal(t, { main: { kind: "acp", command } });
      const provider = await scriptedModel(box);
      const term = await chat(box, ["--model", model], { env: prepare(box, provider.url), cols: 120 });

      provider.willReply(client.shell("touch first.txt"), { text: "Pelican is noted." });
      await term.enter("My name is Pelican.");
      await term.patiently(() => term.modes().alternate && term.screen().includes("touch first.txt"));
      assert.equal(existsSync(join(box.project, "first.txt")), false);
      await pick(term, "1");
      await term.patiently(() => /Pelican is noted\.\n\n.* ›$/.test(term.screen()));

      await term.say("/auto on");
      provider.willReply(client.shell("touch second.txt"), { text: "That is all." });
      await term.enter("Once more.");
      await term.patiently(() => /That is all\.\n\n.* ›$/.test(term.screen()));
      t.diagnostic(term.scrollback());
      assert.match(term.scrollback(), /Allowed once without asking: .*touch second\.txt/);
      assert.ok(["first.txt", "second.txt"].every((name) => existsSync(join(box.project, name))));
      assert.equal(term.scrollback().split("Pelican is noted.").length, 2, "an old reply was printed again");

      const [first, second] = await box.turns({ id: (await saved(box))[0].conversation_id });
      assert.deepEqual(
        [
          second.session.id,
          second.reply
            .flatMap((part) => part.text ?? [])
            .join("")
            .trim(),
        ],
        [first.session.id, "That is all."],
      );
      const last = provider.turns.at(-1);
      assert.match(JSON.stringify(last.body), /Pelican is noted/, "the agent forgot the first turn");
      assert.ok(`${last.url} ${last.body.model}`.includes(model.split("/").at(-1)), "the agent used another model");
    },
  );
}
