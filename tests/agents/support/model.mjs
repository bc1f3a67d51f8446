// A scripted model on loopback. It speaks the streaming dialects of Anthropic, OpenAI's Responses and Gemini.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const event = (type, fields = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;

/** Each turns a step, `{text}` or `{tool, input}`, into a response's body. */
const DIALECTS = [
  {
    path: /\/messages(\?|$)/,
    history: (body) => body.messages,
    respond({ tool, input, text }, id, body) {
      const block = tool ? { type: "tool_use", id: `toolu_${id}`, name: tool, input } : { type: "text", text };
      const ending = { stop_reason: tool ? "tool_use" : "end_turn" };
      const usage = { input_tokens: 1, output_tokens: 1 };
      const message = { id: `msg_${id}`, type: "message", role: "assistant", model: body.model, content: [], usage };
      if (!body.stream) return { ...message, ...ending, content: [block] };
      const [start, delta] = tool
        ? [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(input) }]
        : [{ text: "" }, { type: "text_delta", text }];
      return [
        event("message_start", { message }),
        event("content_block_start", { index: 0, content_block: { ...block, ...start } }),
        event("content_block_delta", { index: 0, delta }),
        event("content_block_stop", { index: 0 }),
        event("message_delta", { delta: ending, usage }),
        event("message_stop"),
      ].join("");
    },
  },
  {
    path: /\/responses$/,
    history: (body) => body.input,
    respond({ tool, namespace, input, text }, id) {
      const item = tool
        ? { type: "function_call", call_id: `call_${id}`, name: tool, namespace, arguments: JSON.stringify(input) }
        : { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] };
      const response = { id: `resp_${id}`, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } };
      return [
        event("response.created", { response }),
        event("response.output_item.done", { item }),
        event("response.completed", { response }),
      ].join("");
    },
  },
  {
    path: /generateContent/i,
    history: (body) => body.contents,
    respond({ tool, input, text }, id, body, url) {
      const parts = [tool ? { functionCall: { name: tool, args: input } } : { text }];
      const reply = { candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] };
      return url.includes("stream") ? `data: ${JSON.stringify(reply)}\n\n` : reply;
    },
  },
];

const isModels = (item) => ["assistant", "model"].includes(item.role) || item.type === "function_call";
/** Clients also ask for titles and summaries, and offer no tools when they do. */
const isAgentsTurn = (body) => body.tools?.length > 0 || body.input?.some?.((item) => item.type === "additional_tools");

/** Every string in a value, so that a test can read a message in any dialect. */
function strings(value) {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(strings) : [];
}

export async function scriptedModel(box) {
  const steps = [];
  /** For each of the agent's requests: its `body`, and what is new since the model last spoke as `news` and `text`. */
  const turns = [];
  let requests = 0;
  let lastWords;

  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => ({}));
    const send = (reply, status = 200) => {
      const isStream = typeof reply === "string";
      response.writeHead(status, { "content-type": isStream ? "text/event-stream" : "application/json" });
      response.end(isStream ? reply : JSON.stringify(reply));
    };
    if (/count_?tokens/i.test(request.url)) return send({ input_tokens: 1, totalTokens: 1 });
    const dialect = DIALECTS.find(({ path }) => path.test(request.url));
    if (!dialect) return send({}, 404);
    let step = { text: "A title" };
    if (isAgentsTurn(body)) {
      const history = dialect.history(body);
      const news = history.slice(history.findLastIndex(isModels) + 1);
      const turn = { url: request.url, body, news, text: strings(news).join("\n"), at: Date.now() };
      turns.push(turn);
      lastWords = steps.length === 0 ? `Finished turn ${turns.length}.` : undefined;
      step = steps.shift() ?? { text: lastWords };
      if (typeof step === "function") step = await step(turn);
    }
    send(dialect.respond(step, ++requests, body, request.url));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  box.defer(() => (server.closeAllConnections(), server.close()));

  /** Queues the next replies. A function gets the turn and gives the step. With none left, the turn ends. */
  const willReply = (...next) => steps.push(...next);
  return { url: `http://127.0.0.1:${server.address().port}`, turns, willReply, lastWords: () => lastWords };
}
