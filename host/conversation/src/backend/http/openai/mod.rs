//! OpenAI's chat completions, which Ollama, llama.cpp, Gemini, DeepSeek, Mistral and OpenRouter also speak.

mod calls;
mod state;
mod think_tags;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::error::HttpError;
use super::format::{End, Flow, Format, Settings, Sink, note_odd_ending, parse_event, text};
use super::remove;
use crate::asking::{CallResult, OfferedTool};
use crate::backend::Completion;
use crate::backend::request::Message;
use crate::turn::Usage;
use calls::Calls;
use state::State;
use think_tags::ThinkTags;

#[derive(Default)]
pub struct OpenAi {
    content: ThinkTags,
    /// What came in a list of content and is not text, such as Mistral's thinking.
    other_parts: Vec<Value>,
    state: State,
    calls: Calls,
    ending: Option<Completion>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Chunk {
    choices: Option<Vec<Choice>>,
    error: Option<Value>,
    usage: Option<Value>,
}

#[derive(Default, Deserialize)]
struct Choice {
    delta: Option<BTreeMap<String, Value>>,
    finish_reason: Option<String>,
    error: Option<Value>,
}

impl Format for OpenAi {
    const PATH: &[&str] = &["chat", "completions"];

    fn body(settings: &Settings) -> Value {
        let system = Vec::from_iter(settings.system.map(|content| json!({ "role": "system", "content": content })));
        let mut body = json!({ "model": settings.model, "stream": true, "messages": system });
        // For these two hosts, `amend` would cost every prompt a refused request.
        let host = settings.base_url.host_str().unwrap_or_default();
        if host != "api.mistral.ai" {
            body["stream_options"] = json!({ "include_usage": true });
        }
        if let Some(limit) = settings.max_tokens {
            // OpenAI's reasoning models refuse the old name, and Ollama knows no other.
            body[if host == "api.openai.com" { "max_completion_tokens" } else { "max_tokens" }] = limit.into();
        }
        body
    }

    fn message(message: &Message) -> Value {
        message.as_json("text", |image| json!({ "type": "image_url", "image_url": { "url": super::data_url(image) } }))
    }

    fn tool(OfferedTool { name, description, schema }: OfferedTool) -> Value {
        json!({ "type": "function", "function": { "name": name, "description": description, "parameters": schema } })
    }

    fn results(results: Vec<CallResult>) -> Vec<Value> {
        let message = |CallResult { id, text, .. }| json!({ "role": "tool", "tool_call_id": id, "content": text });
        results.into_iter().map(message).collect()
    }

    fn amend(body: &mut Value, complaint: &str) -> bool {
        if complaint.contains("stream_options") && remove(body, "stream_options").is_some() {
            return true;
        }
        if complaint.contains("max_completion_tokens")
            && let Some(limit) = remove(body, "max_tokens")
        {
            body["max_completion_tokens"] = limit;
            return true;
        }
        body["messages"].as_array_mut().is_some_and(|messages| state::amend(messages, complaint))
    }

    fn read(&mut self, data: &str, reply: &impl Sink) -> Result<Flow, HttpError> {
        if data == "[DONE]" {
            return Ok(Flow::Over);
        }
        let chunk: Chunk = parse_event(data)?;
        let choice = chunk.choices.into_iter().flatten().next().unwrap_or_default();
        for (field, value) in choice.delta.into_iter().flatten() {
            match (field.as_str(), value) {
                ("content" | "refusal", content) => self.take_content(content, reply),
                ("tool_calls", Value::Array(fragments)) => self.calls.take(fragments, reply),
                (_, value) => self.state.take(field, value, reply),
            }
        }
        if let Some(error) = chunk.error.or(choice.error) {
            return Err(HttpError::of_error(&error));
        }
        if let Some(reason) = choice.finish_reason.filter(|reason| !reason.is_empty() && self.ending.is_none()) {
            self.ending = Some(self.ending_for(&reason, reply)?);
        }
        let usage = chunk.usage.as_ref().and_then(read_usage);
        self.usage = usage.or(self.usage);
        Ok(match (self.ending, usage) {
            (None, _) => Flow::More,
            (Some(_), None) => Flow::Whole,
            (Some(_), Some(_)) => Flow::Over,
        })
    }

    fn finish(mut self, reply: &impl Sink) -> End {
        let ending = self.ending.unwrap_or(Completion::Finished);
        let is_whole_reply = ending == Completion::Finished && self.calls.is_empty();
        let has_tags = self.content.has_reasoning();
        let said = self.content.finish(is_whole_reply, reply);
        let has_state = !self.state.is_empty() || !self.other_parts.is_empty() || self.calls.have_state();
        let content = if self.other_parts.is_empty() {
            said.into()
        } else {
            self.other_parts.extend((!said.is_empty()).then(|| json!({ "type": "text", "text": said })));
            Value::Array(self.other_parts)
        };
        let mut message = json!({ "role": "assistant", "content": content });
        self.state.put_in(&mut message);
        let (actions, calls) = self.calls.finish();
        // Reasoning in tags is wanted back only around calls. Elsewhere it would just fill a small context.
        let has_state = has_state || has_tags && !calls.is_empty();
        if !calls.is_empty() {
            message["tool_calls"] = calls.into();
        }
        End { ending, actions, messages: vec![message], has_state, usage: self.usage }
    }
}

impl OpenAi {
    fn take_content(&mut self, content: Value, reply: &impl Sink) {
        match content {
            Value::String(piece) => self.content.take(&piece, reply),
            Value::Array(parts) => {
                for part in parts {
                    if part["type"] == "text" {
                        self.content.take(text(&part["text"]), reply);
                    } else if part.is_object() {
                        state::add_item(&mut self.other_parts, part, reply);
                    }
                }
            }
            _ => {}
        }
    }

    fn ending_for(&self, reason: &str, reply: &impl Sink) -> Result<Completion, HttpError> {
        match reason.to_ascii_lowercase().as_str() {
            "length" | "model_length" | "max_tokens" | "model_context_window_exceeded" => Ok(Completion::TokenLimit),
            "error" | "abort" | "aborted" => Err(HttpError::new("the server ended the reply with an error")),
            "insufficient_system_resource" | "network_error" => {
                Err(HttpError::passing(format!("server error: it gave up on the reply ({reason})")))
            }
            "content_filter" | "safety" | "sensitive" => Err(HttpError::filtered()),
            "tool_calls" | "function_call" if self.calls.is_empty() => {
                Err(HttpError::new("the model stopped to use a tool, but named none"))
            }
            "stop" | "tool_calls" | "function_call" | "end_turn" | "stop_sequence" | "eos" | "eos_token" => {
                Ok(Completion::Finished)
            }
            _ => {
                note_odd_ending(reason, reply);
                Ok(Completion::Finished)
            }
        }
    }
}

fn read_usage(counts: &Value) -> Option<Usage> {
    Some(Usage {
        input_tokens: counts["prompt_tokens"].as_u64()?,
        output_tokens: counts["completion_tokens"].as_u64()?,
        cached_input_tokens: counts["prompt_tokens_details"]["cached_tokens"].as_u64(),
        reasoning_tokens: counts["completion_tokens_details"]["reasoning_tokens"].as_u64(),
    })
}
