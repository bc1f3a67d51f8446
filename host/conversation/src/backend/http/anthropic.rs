//! Anthropic's Messages API.

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::error::HttpError;
use super::format::{End, Flow, Format, Settings, Sink, append, distinct_id, note_odd_ending, parse_event, text};
use crate::asking::{CallResult, OfferedTool};
use crate::backend::Completion;
use crate::backend::request::Message;
use crate::turn::{Action, Usage, arguments_as_object};

/// The API has no default of its own.
const DEFAULT_MAX_TOKENS: u32 = 8192;

#[derive(Default)]
pub struct Anthropic {
    blocks: Vec<Block>,
    stop_reason: String,
    /// Each count is a running total, so the latest stands.
    counts: Value,
}

/// A content block as it began, with its deltas applied.
struct Block {
    fields: Value,
    partial_input: String,
}

impl Format for Anthropic {
    const PATH: &[&str] = &["v1", "messages"];

    fn authorize(request: RequestBuilder, key: Option<&str>) -> RequestBuilder {
        let request = request.header("anthropic-version", "2023-06-01");
        match key {
            Some(key) => request.header("x-api-key", key),
            None => request,
        }
    }

    fn body(settings: &Settings) -> Value {
        let max_tokens = settings.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS);
        let mut body = json!({ "model": settings.model, "max_tokens": max_tokens, "stream": true, "messages": [] });
        if let Some(system) = settings.system {
            body["system"] = system.into();
        }
        body
    }

    fn message(message: &Message) -> Value {
        message.as_json("text", |image| {
            let source = json!({ "type": "base64", "media_type": image.media_type, "data": image.base64 });
            json!({ "type": "image", "source": source })
        })
    }

    fn tool(OfferedTool { name, description, schema }: OfferedTool) -> Value {
        json!({ "name": name, "description": description, "input_schema": schema })
    }

    fn results(results: Vec<CallResult>) -> Vec<Value> {
        let block = |CallResult { id, text, is_error }| json!({ "type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error });
        vec![json!({ "role": "user", "content": results.into_iter().map(block).collect::<Vec<_>>() })]
    }

    fn read(&mut self, data: &str, reply: &impl Sink) -> Result<Flow, HttpError> {
        // Untyped, because an event of a new kind may reuse a field's name for anything.
        let event: Value = parse_event(data)?;
        if !event["error"].is_null() {
            return Err(HttpError::of_error(&event["error"]));
        }
        match text(&event["type"]) {
            "message_start" => {
                reply.receive(0);
                self.count(&event["message"]["usage"]);
            }
            "content_block_start" if event["content_block"].is_object() => {
                reply.receive(data.len());
                let fields = event["content_block"].clone();
                if fields["type"] == "text" {
                    reply.text(text(&fields["text"]));
                }
                self.blocks.push(Block { fields, partial_input: String::new() });
            }
            "content_block_delta" => self.apply(&event["delta"], reply),
            "message_delta" => {
                if let Some(reason) = event["delta"]["stop_reason"].as_str() {
                    reason.clone_into(&mut self.stop_reason);
                }
                self.count(&event["usage"]);
            }
            "message_stop" if self.stop_reason == "refusal" => {
                return Err(HttpError::rejection("the model refused to continue"));
            }
            "message_stop" => return Ok(Flow::Over),
            _ => {}
        }
        Ok(Flow::More)
    }

    fn finish(self, reply: &impl Sink) -> End {
        let ending = match self.stop_reason.as_str() {
            "max_tokens" | "model_context_window_exceeded" => Completion::TokenLimit,
            "" | "end_turn" | "stop_sequence" | "tool_use" => Completion::Finished,
            other => {
                note_odd_ending(other, reply);
                Completion::Finished
            }
        };
        let usage = self.usage();
        let (mut content, mut actions, mut has_state) = (Vec::new(), Vec::new(), false);
        for Block { mut fields, partial_input } in self.blocks {
            let is_input_whole = partial_input.is_empty() && fields["input"].is_object();
            let arguments = if is_input_whole { fields["input"].to_string() } else { partial_input };
            if fields.get("input").is_some() || fields["type"] == "tool_use" {
                fields["input"] = arguments_as_object(&arguments);
            }
            match text(&fields["type"]) {
                // The API refuses a text block that is blank.
                "text" if text(&fields["text"]).trim().is_empty() => continue,
                "text" => {}
                "tool_use" => {
                    let id = distinct_id(text(&fields["id"]), &actions);
                    fields["id"] = id.as_str().into();
                    actions.push(Action { id, name: text(&fields["name"]).to_owned(), arguments });
                }
                _ => has_state = true,
            }
            content.push(fields);
        }
        End { ending, actions, messages: vec![json!({ "role": "assistant", "content": content })], has_state, usage }
    }
}

impl Anthropic {
    fn apply(&mut self, delta: &Value, reply: &impl Sink) {
        let (kind, field) = match text(&delta["type"]) {
            "text_delta" => ("text", "text"),
            "thinking_delta" => ("thinking", "thinking"),
            "signature_delta" => ("thinking", "signature"),
            "input_json_delta" => {
                let piece = text(&delta["partial_json"]);
                reply.receive(piece.len());
                if let Some(block) = self.blocks.last_mut() {
                    block.partial_input += piece;
                }
                return;
            }
            _ => return reply.receive(0),
        };
        let piece = text(&delta[field]);
        if kind == "text" {
            reply.text(piece);
        } else {
            reply.receive(piece.len());
        }
        // Some servers that imitate the API never announce a block.
        if self.blocks.last().is_none_or(|block| block.fields["type"] != kind) {
            reply.receive(size_of::<Block>());
            self.blocks.push(Block { fields: json!({ "type": kind }), partial_input: String::new() });
        }
        if let Some(block) = self.blocks.last_mut() {
            append(&mut block.fields[field], piece);
        }
    }

    fn count(&mut self, usage: &Value) {
        for name in ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"] {
            if usage[name].is_u64() {
                self.counts[name] = usage[name].clone();
            }
        }
    }

    /// This API leaves cached tokens out of its count of input, and the others do not.
    fn usage(&self) -> Option<Usage> {
        let count = |name: &str| self.counts[name].as_u64();
        let input = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"].map(count);
        Some(Usage {
            input_tokens: input.into_iter().flatten().fold(0, u64::saturating_add),
            output_tokens: count("output_tokens")?,
            cached_input_tokens: count("cache_read_input_tokens"),
            reasoning_tokens: None,
        })
    }
}
