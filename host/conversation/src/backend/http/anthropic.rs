//! Anthropic's Messages API.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::{End, Endpoint, Format, HttpError, Sink, parse_event};
use crate::asking::{CallResult, OfferedTool};
use crate::backend::{Backend, BackendError, Completion, Request};
use crate::reply::Reply;
use crate::turn::Action;

/// The API has no default of its own.
const DEFAULT_MAX_TOKENS: u32 = 8192;

pub struct Anthropic {
    pub endpoint: Endpoint,
    pub model: String,
    pub max_tokens: Option<u32>,
}

#[derive(Default)]
pub struct Progress {
    calls: Vec<Action>,
    stop_reason: String,
}

impl Backend for Anthropic {
    fn describe(&self) -> String {
        format!("anthropic {}", self.endpoint.address())
    }

    fn stream<'a>(
        &'a self,
        request: &'a Request,
        reply: &'a Arc<Reply>,
    ) -> BoxFuture<'a, Result<Completion, BackendError>> {
        let mut body = json!({
            "model": self.model,
            "max_tokens": self.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS),
            "stream": true,
            "messages": request.messages(),
        });
        if let Some(system) = &request.system {
            body["system"] = system.as_str().into();
        }
        Box::pin(self.endpoint.stream::<Self>(body, reply))
    }
}

impl Format for Anthropic {
    type Progress = Progress;

    const PATH: &[&str] = &["v1", "messages"];

    fn authorize(request: RequestBuilder, key: Option<&str>) -> RequestBuilder {
        let request = request.header("anthropic-version", "2023-06-01");
        match key {
            Some(key) => request.header("x-api-key", key),
            None => request,
        }
    }

    fn tool(OfferedTool { name, description, schema }: OfferedTool) -> Value {
        json!({ "name": name, "description": description, "input_schema": schema })
    }

    fn exchange(said: String, results: Vec<CallResult>) -> Vec<Value> {
        // The API refuses a text block that is blank.
        let mut asked = Vec::from_iter((!said.trim().is_empty()).then(|| json!({ "type": "text", "text": said })));
        let mut answers = Vec::new();
        for CallResult { id, name, arguments, text, is_error } in results {
            asked.push(json!({ "type": "tool_use", "id": id, "name": name, "input": arguments }));
            answers.push(json!({ "type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error }));
        }
        vec![json!({ "role": "assistant", "content": asked }), json!({ "role": "user", "content": answers })]
    }

    fn read(progress: &mut Progress, data: &str, reply: &impl Sink) -> Result<Option<End>, HttpError> {
        // Untyped, because an event of a new kind may reuse a field's name for anything.
        let event: Value = parse_event(data)?;
        if !event["error"].is_null() {
            return Err(HttpError::of_error(&event["error"]));
        }
        let (block, delta) = (&event["content_block"], &event["delta"]);
        match text(&event["type"]) {
            "content_block_start" if block["type"] == "tool_use" => {
                reply.receive(data.len());
                let (id, name) = (text(&block["id"]).into(), text(&block["name"]).into());
                progress.calls.push(Action { id, name, arguments: String::new() });
            }
            "content_block_start" if block["type"] == "text" => reply.text(text(&block["text"])),
            "content_block_delta" if delta["type"] == "text_delta" => reply.text(text(&delta["text"])),
            "content_block_delta" if delta["type"] == "input_json_delta" => {
                reply.receive(data.len());
                if let Some(call) = progress.calls.last_mut() {
                    call.arguments += text(&delta["partial_json"]);
                }
            }
            "message_start" | "content_block_start" | "content_block_delta" => reply.activity(),
            "message_delta" => progress.stop_reason += text(&delta["stop_reason"]),
            "message_stop" => {
                let ending = match progress.stop_reason.as_str() {
                    "max_tokens" | "model_context_window_exceeded" => Completion::TokenLimit,
                    "refusal" => return Err(HttpError::rejection("the model refused to continue")),
                    _ => Completion::Finished,
                };
                return Ok(Some(End { ending, actions: std::mem::take(&mut progress.calls) }));
            }
            _ => {}
        }
        Ok(None)
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
