// AgentUI's plugin for OpenCode. `agentui install` writes this file, and `agentui uninstall` removes it.
// It passes OpenCode's events to `agentui hook opencode`, and does what that replies.
import { spawn } from "node:child_process";
import process from "node:process";

const PROGRAM = "agentui";
const SERVER = "agentui";

/**
 * @typedef {{ type: string, properties: Record<string, any> }} BusEvent
 * @typedef {{ post?: { url: string, body: unknown }, say?: string, endsTurn?: boolean }} Reply
 * @typedef {{ agent?: string, model?: unknown }} Voice
 * @typedef {{ tool: string, sessionID: string, callID: string }} ToolCall
 * @typedef {object} Client
 * @property {{ post(request: object): Promise<{ error?: unknown }> }} _client
 * @property {{ promptAsync(request: object): Promise<unknown> }} session
 */

/** @param {{ client: Client, directory: string, worktree: string }} context */
export const AgentUI = async ({ client, directory, worktree }) => {
  if (!["", "0", "false"].includes(process.env.AGENT_UI_NO_HOOKS ?? "")) return {};
  // Flags may come before the command.
  const headless = process.argv.includes("run", 2);
  /** @type {Map<string, string>} The session that started each subagent's. */
  const parents = new Map();
  /** @type {Map<string, Voice>} Without these a new turn would leave plan mode, or change the model. */
  const voices = new Map();
  /** @type {Map<string, string>} The tool of each call that is under way. */
  const tools = new Map();
  /** @type {Set<string>} */
  const busy = new Set();
  /** @type {Map<string, string>} What to say in a session once its turn has ended. */
  const unsaid = new Map();
  /** @type {Map<string, () => void>} Ends the hook that waits on a request, or in an idle session. */
  const waiting = new Map();

  /** @type {(session: string) => string} */
  const rootOf = (session) => (parents.has(session) ? rootOf(parents.get(session) ?? "") : session);

  /**
   * @param {BusEvent} event
   * @param {string} [waitsOn]
   * @returns {Promise<Reply>}
   */
  function hook({ type, properties }, waitsOn) {
    return new Promise((resolve) => {
      const child = spawn(PROGRAM, ["hook", "opencode"], { stdio: ["pipe", "pipe", "ignore"] });
      const end = () => child.kill();
      if (waitsOn) waiting.set(waitsOn, end);
      let output = "";
      child.stdout.setEncoding("utf8").on("data", (chunk) => (output += chunk));
      child.stdin.on("error", () => {});
      child.on("error", () => resolve({}));
      child.on("close", (code) => {
        if (waitsOn && waiting.get(waitsOn) === end) waiting.delete(waitsOn);
        resolve(code === 0 && output.endsWith("}\n") ? JSON.parse(output) : {});
      });
      const [session, tool] = [rootOf(properties.sessionID), tools.get(properties.tool?.callID)];
      child.stdin.end(JSON.stringify({ type, properties, session, tool, directory, worktree, headless }));
    });
  }

  /** @type {(id: string, text: string, voice?: Voice) => Promise<unknown>} */
  const say = (id, text, voice = voices.get(id)) =>
    client.session.promptAsync({ path: { id }, body: { ...voice, parts: [{ type: "text", text }] } });

  /** @param {BusEvent} event */
  async function onRequest(event) {
    const { id, sessionID } = event.properties;
    const { post, say: words, endsTurn } = await hook(event, id);
    if (!post) return;
    if (words && endsTurn) unsaid.set(sessionID, words);
    // The plugin's client has no method for these routes.
    const { error } = await client._client.post({ ...post, headers: { "content-type": "application/json" } });
    if (error) unsaid.delete(sessionID);
    else if (words && !endsTurn) await say(sessionID, words, { ...voices.get(sessionID), agent: "build" });
  }

  /** @param {BusEvent} event */
  async function onStatus(event) {
    const { sessionID, status } = event.properties;
    const isBusy = status.type !== "idle";
    if (isBusy === busy.has(sessionID)) return;
    waiting.get(sessionID)?.();
    if (isBusy) return (busy.add(sessionID), hook(event));
    busy.delete(sessionID);
    const words = unsaid.get(sessionID) ?? (await hook(event, sessionID)).say;
    unsaid.delete(sessionID);
    if (words) await say(sessionID, words);
  }

  /** @param {BusEvent} event */
  async function onEvent(event) {
    const { info, requestID, part } = event.properties;
    switch (event.type) {
      case "session.created":
      case "session.updated":
        return info.parentID && parents.set(info.id, info.parentID);
      case "message.updated":
        return info.role === "user" && voices.set(info.sessionID, { agent: info.agent, model: info.model });
      case "message.part.updated":
        return ["completed", "error"].includes(part.state?.status) && tools.delete(part.callID);
      case "session.status":
        return onStatus(event);
      case "permission.asked":
      case "question.asked":
        return onRequest(event);
      case "permission.replied":
      case "question.replied":
      case "question.rejected":
        return hook(event).then(() => waiting.get(requestID)?.());
      case "session.deleted":
        return hook(event);
    }
  }

  return {
    // Not awaited, since a hook may wait for hours. If one fails, OpenCode's own prompt is still there.
    event: async (/** @type {{ event: BusEvent }} */ { event }) => void onEvent(event).catch(() => {}),
    /** @type {(call: ToolCall, output: { args: Record<string, unknown> }) => Promise<void>} */
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      tools.set(callID, tool);
      // One MCP server serves every session, and OpenCode does not tell it which one is calling.
      if (tool.startsWith(`${SERVER}_ui_`)) args._session = rootOf(sessionID);
    },
    dispose: async () => waiting.forEach((end) => end()),
  };
};
