// An ACP agent that asks for two permissions at once, and says what it got for each.
import { createInterface } from "node:readline";

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const sessionId = "one";
const waiting = new Map();

function seek(title) {
  const options = ["allow_once", "allow_always", "reject_once"].map((kind) => ({ optionId: kind, name: kind, kind }));
  const toolCall = { toolCallId: title, title, rawInput: { command: `run ${title}` } };
  send({ id: title, method: "session/request_permission", params: { sessionId, toolCall, options } });
  return new Promise((resolve) => waiting.set(title, resolve));
}

const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: {} }),
  "session/new": () => ({ sessionId }),
  async "session/prompt"() {
    const results = await Promise.all(["first", "second"].map(seek));
    const content = {
      type: "text",
      text: `Got ${results
        .map(({ outcome }) => outcome.optionId)
        .sort()
        .join(" and ")}.`,
    };
    send({
      method: "session/update",
      params: { sessionId, update: { sessionUpdate: "agent_message_chunk", content } },
    });
    return { stopReason: "end_turn" };
  },
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, result } = JSON.parse(line);
  if (!method) waiting.get(id)(result);
  else if (methods[method]) send({ id, result: await methods[method]() });
});
