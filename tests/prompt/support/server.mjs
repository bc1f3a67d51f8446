// A scripted model server, and the events of each HTTP format.
import { once } from "node:events";
import { createServer } from "node:http";

/**
 * Answers request n with `scripts[n]`, and any later one with the last script.
 * A script is a list of events to stream, or a function of the response and the request.
 */
export async function serve(t, ...scripts) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()));
    const seen = { url: request.url, headers: request.headers, body, at: Date.now(), closed: false };
    response.on("close", () => (seen.closed = true));
    const script = scripts[Math.min(requests.push(seen), scripts.length) - 1];
    if (Array.isArray(script)) open(response, script).end();
    else script(response, seen);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** Starts a stream with these events and leaves it open. */
export function open(response, events = []) {
  response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
  for (const event of events) response.write(event);
  return response;
}

export const hang = (events) => (response) => open(response, events);

export const refuse = (status, error, headers) => (response) =>
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify({ error }));

export const data = (value) => `data: ${JSON.stringify(value)}\n\n`;

const LS = '{"command":"ls"}';

const delta = (fields, reason = null) => data({ choices: [{ index: 0, delta: fields, finish_reason: reason }] });

export const openai = {
  kind: "openai",
  delta,
  text: (content) => delta({ content }),
  thought: (text) => delta({ content: null, reasoning_content: text }),
  end: (reason = "stop") => delta({}, reason) + "data: [DONE]\n\n",
  tokenLimit: () => openai.end("length"),
  error: (message) => data({ error: { message } }),
  tool: (name, input = LS) =>
    delta({ tool_calls: [{ index: 0, id: "call_1", function: { name, arguments: input.slice(0, 10) } }] }) +
    delta({ tool_calls: [{ index: 0, function: { arguments: input.slice(10) } }] }) +
    delta({}, "tool_calls"),
};

const event = (type, fields) => `event: ${type}\n${data({ type, ...fields })}`;

export const anthropic = {
  kind: "anthropic",
  event,
  text: (text) => event("content_block_delta", { index: 0, delta: { type: "text_delta", text } }),
  thought: (thinking) => event("content_block_delta", { index: 0, delta: { type: "thinking_delta", thinking } }),
  end: (reason = "end_turn") => event("message_delta", { delta: { stop_reason: reason } }) + event("message_stop"),
  tokenLimit: () => anthropic.end("max_tokens"),
  error: (message, type = "api_error") => event("error", { error: { type, message } }),
  tool: (name, input = LS) =>
    event("content_block_start", { index: 1, content_block: { type: "tool_use", id: "call_1", name, input: {} } }) +
    event("content_block_delta", { index: 1, delta: { type: "input_json_delta", partial_json: input } }) +
    anthropic.end("tool_use"),
};

const item = (fields) => event("response.output_item.done", { item: fields });

export const responses = {
  kind: "responses",
  event,
  item,
  text: (delta) => event("response.output_text.delta", { delta }),
  thought: (delta) => event("response.reasoning_summary_text.delta", { delta }),
  end: (response = {}) => event("response.completed", { response }),
  tokenLimit: () => event("response.incomplete", { response: { incomplete_details: { reason: "max_output_tokens" } } }),
  error: (message) => event("response.failed", { response: { error: { message } } }),
  tool: (name, input = LS) =>
    item({ type: "function_call", call_id: "call_1", name, arguments: input }) + responses.end(),
};

/** A reply that calls `ui_ask`, after some text. */
export const asks = (input, format = openai) => [
  format.text("Let me ask."),
  format.tool("ui_ask", JSON.stringify(input)),
];

/** A whole reply. */
export const says = (text, format = openai) => [format.text(text), format.end()];
