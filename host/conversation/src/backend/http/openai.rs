//! OpenAI's chat completions, which Ollama, llama.cpp and OpenRouter also speak.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use reqwest::RequestBuilder;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::{End, Endpoint, Format, HttpError, Sink, parse_event};
use crate::asking::{CallResult, OfferedTool};
use crate::backend::request::Message;
use crate::backend::{Backend, BackendError, Completion, Request};
use crate::reply::Reply;
use crate::turn::Action;

pub struct OpenAi {
    pub endpoint: Endpoint,
    pub model: String,
    pub max_tokens: Option<u32>,
}

impl Backend for OpenAi {
    fn describe(&self) -> String {
        format!("openai {}", self.endpoint.address())
    }

    fn stream<'a>(
        &'a self,
        request: &'a Request,
        reply: &'a Arc<Reply>,
    ) -> BoxFuture<'a, Result<Completion, BackendError>> {
        let system = request.system.clone().map(|content| Message { role: "system", content });
        let messages: Vec<_> = system.into_iter().chain(request.messages()).collect();
        let mut body = json!({ "model": self.model, "stream": true, "messages": messages });
        if let Some(limit) = self.max_tokens {
            // OpenAI's reasoning models refuse the old name, and Ollama knows no other.
            let is_openai = self.endpoint.base_url.host_str() == Some("api.openai.com");
            body[if is_openai { "max_completion_tokens" } else { "max_tokens" }] = limit.into();
        }
        Box::pin(self.endpoint.stream::<Self>(body, reply))
    }
}

impl Format for OpenAi {
    /// Tool calls by index.
    type Progress = BTreeMap<u32, Action>;

    const PATH: &[&str] = &["chat", "completions"];

    fn authorize(request: RequestBuilder, key: Option<&str>) -> RequestBuilder {
        match key {
            Some(key) => request.bearer_auth(key),
            None => request,
        }
    }

    fn tool(OfferedTool { name, description, schema }: OfferedTool) -> Value {
        json!({ "type": "function", "function": { "name": name, "description": description, "parameters": schema } })
    }

    fn exchange(said: String, results: Vec<CallResult>) -> Vec<Value> {
        let call = |result: &CallResult| {
            let function = json!({ "name": result.name, "arguments": result.arguments.to_string() });
            json!({ "id": result.id, "type": "function", "function": function })
        };
        let calls: Vec<_> = results.iter().map(call).collect();
        let answer = |result: CallResult| json!({ "role": "tool", "tool_call_id": result.id, "content": result.text });
        let asked = json!({ "role": "assistant", "content": said, "tool_calls": calls });
        [asked].into_iter().chain(results.into_iter().map(answer)).collect()
    }

    fn read(calls: &mut Self::Progress, data: &str, reply: &impl Sink) -> Result<Option<End>, HttpError> {
        let end = |ending, calls: &mut Self::Progress| {
            Ok(Some(End { ending, actions: std::mem::take(calls).into_values().collect() }))
        };
        if data == "[DONE]" {
            return end(Completion::Finished, calls);
        }
        let chunk: Chunk = parse_event(data)?;
        let choice = chunk.choices.into_iter().flatten().next().unwrap_or_default();
        let delta = choice.delta.unwrap_or_default();
        for text in [delta.content, delta.refusal].into_iter().flatten() {
            reply.text(&text);
        }
        if let Some(error) = chunk.error.or(choice.error) {
            return Err(HttpError::of_error(&error));
        }
        if delta.reasoning.is_some() || delta.reasoning_content.is_some() {
            reply.activity();
        }
        for (fragment, position) in delta.tool_calls.into_iter().flatten().zip(0..) {
            reply.receive(data.len());
            let call = calls.entry(fragment.index.unwrap_or(position)).or_default();
            let function = fragment.function.unwrap_or_default();
            if call.id.is_empty() {
                call.id = fragment.id.unwrap_or_default();
            }
            // Some servers repeat the whole name in every fragment.
            call.name.extend(function.name.filter(|name| *name != call.name));
            call.arguments.extend(function.arguments);
        }
        match choice.finish_reason.as_deref() {
            None | Some("") => Ok(None),
            Some("length") => end(Completion::TokenLimit, calls),
            Some("error") => Err(HttpError::new("the server ended the reply with an error")),
            Some("content_filter") => Err(HttpError::rejection("the server's content filter stopped the reply")),
            Some("tool_calls" | "function_call") if calls.is_empty() => {
                Err(HttpError::new("the model stopped to use a tool, but named none"))
            }
            Some(_) => end(Completion::Finished, calls),
        }
    }
}

#[derive(Deserialize)]
struct Chunk {
    choices: Option<Vec<Choice>>,
    error: Option<Value>,
}

#[derive(Default, Deserialize)]
struct Choice {
    delta: Option<Delta>,
    finish_reason: Option<String>,
    error: Option<Value>,
}

#[derive(Default, Deserialize)]
struct Delta {
    content: Option<String>,
    refusal: Option<String>,
    reasoning: Option<IgnoredAny>,
    reasoning_content: Option<IgnoredAny>,
    tool_calls: Option<Vec<CallFragment>>,
}

#[derive(Deserialize)]
struct CallFragment {
    index: Option<u32>,
    id: Option<String>,
    function: Option<FunctionFragment>,
}

#[derive(Default, Deserialize)]
struct FunctionFragment {
    name: Option<String>,
    arguments: Option<String>,
}
