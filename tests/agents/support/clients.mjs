// The four agent CLIs: a home that skips onboarding, how each starts, and how it names our tools.
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { root } from "../../support/sandbox.mjs";

export const modules = join(root, "target/agents/node_modules");
const KEY = "made-up-key-0123456789abcdefghij";

export function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content, null, 2));
}

export const claudeCode = {
  id: "claude-code",
  command: ["claude", "--permission-mode", "manual"],
  open: (terminal) => terminal.shows(/❯/),
  tool: (name, input) => ({ tool: `mcp__agentui__${name}`, input }),
  shell: (command) => ({ tool: "Bash", input: { command, description: "Leave a mark" } }),
  prepare({ home, project }, url) {
    mkdirSync(join(home, ".claude"));
    write(join(home, ".claude.json"), {
      hasCompletedOnboarding: true,
      theme: "dark",
      customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
      projects: { [project]: { hasTrustDialogAccepted: true } },
    });
    return {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_TMPDIR: join(home, "tmp"),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      DISABLE_AUTOUPDATER: "1",
    };
  },
};

export const codex = {
  id: "codex",
  command: ["codex", "--no-alt-screen"],
  async open(terminal) {
    await terminal.shows(/scripted default|Trust all/);
    await sleep(2000);
    // The installer leaves this to the person.
    if (/Trust all/.test(terminal.screen())) await terminal.press("Down", "Enter");
    await terminal.until(() => /scripted default/.test(terminal.screen()) && !/Trust all/.test(terminal.screen()));
  },
  tool: (name, input) => ({ tool: name, namespace: "mcp__agentui", input }),
  shell: (cmd) => ({
    tool: "exec_command",
    input: { cmd, sandbox_permissions: "require_escalated", justification: "Leave a mark" },
  }),
  prepare({ home, project }, url) {
    const lines = [
      'model = "scripted"',
      'model_provider = "scripted"',
      'approval_policy = "on-request"',
      'sandbox_mode = "read-only"',
      "check_for_update_on_startup = false",
      "analytics.enabled = false",
      "feedback.enabled = false",
      "[features]",
      ...["plugins", "apps", "remote_plugin", "daemon_updates"].map((feature) => `${feature} = false`),
      "default_mode_request_user_input = true",
      "[model_providers.scripted]",
      'name = "scripted"',
      `base_url = "${url}/v1"`,
      'env_key = "SCRIPTED_KEY"',
      'wire_api = "responses"',
      `[projects.${JSON.stringify(project)}]`,
      'trust_level = "trusted"',
    ];
    write(join(home, ".codex/config.toml"), `${lines.join("\n")}\n`);
    return { SCRIPTED_KEY: KEY };
  },
};

export const geminiCli = {
  id: "gemini-cli",
  command: ["gemini", "--model", "gemini-2.5-pro"],
  open: (terminal) => terminal.shows(/Type your message/),
  tool: (name, input) => ({ tool: `mcp_agentui_${name}`, input }),
  shell: (command) => ({ tool: "run_shell_command", input: { command, description: "Leave a mark" } }),
  prepare({ home, project }, url) {
    write(join(home, ".gemini/trustedFolders.json"), { [project]: "TRUST_FOLDER" });
    write(join(home, ".gemini/settings.json"), {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      tools: { useRipgrep: false },
      security: { auth: { selectedType: "gemini-api-key" } },
    });
    return { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url };
  },
};

export const opencode = {
  id: "opencode",
  command: ["opencode"],
  open: (terminal) => terminal.shows(/ctrl\+p commands/),
  tool: (name, input) => ({ tool: `agentui_${name}`, input }),
  shell: (command) => ({ tool: "bash", input: { command, description: "Leave a mark" } }),
  prepare({ home }, url) {
    const folder = join(home, ".config/opencode");
    write(join(folder, "opencode.json"), {
      autoupdate: false,
      share: "disabled",
      model: "anthropic/claude-sonnet-4-5",
      permission: { bash: "ask", edit: "ask" },
      provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: KEY } } },
    });
    // OpenCode fetches this package at start unless it is there already.
    const dependencies = { "@opencode-ai/plugin": "*" };
    cpSync(join(modules, "@opencode-ai/plugin"), join(folder, "node_modules/@opencode-ai/plugin"), { recursive: true });
    write(join(folder, "package.json"), { dependencies });
    write(join(folder, "package-lock.json"), { lockfileVersion: 3, packages: { "": { dependencies } } });
    const off = ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"];
    return Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, "1"]));
  },
};
