//! OpenAI's Responses API. The server is asked to store nothing, so each request carries the whole conversation.

use serde_json::{Value, json};

use super::error::HttpError;
use super::format::{End, Flow, Format, Settings, Sink, distinct_id, note_odd_ending, parse_event, text};
use crate::asking::{CallResult, OfferedTool};
use crate::backend::Completion;
use crate::backend::request::Message;
use crate::turn::{Action, Usage, arguments_as_object};

#[derive(Default)]
pub struct Responses {
    /// The finished items of output, which go back as input just as they came.
    items: Vec<Value>,
    /// Whether the message that is under way has come in pieces.
    has_streamed: bool,
    has_spoken: bool,
    is_cut_short: bool,
    usage: Option<Usage>,
}

impl Format for Responses {
    const PATH: &[&str] = &["responses"];
    const MESSAGES: &str = "input";

    fn body(settings: &Settings) -> Value {
        let mut body = json!({
            "model": settings.model,
            "stream": true,
            "store": false,
            "include": ["reasoning.encrypted_content"],
            "input": [],
        });
        if let Some(system) = settings.system {
            body["instructions"] = system.into();
        }
        if let Some(limit) = settings.max_tokens {
            body["max_output_tokens"] = limit.into();
        }
        body
    }

    fn message(message: &Message) -> Value {
        let picture =
            |image: &_| json!({ "type": "input_image", "image_url": super::data_url(image), "detail": "auto" });
        let mut item = message.as_json("input_text", picture);
        item["type"] = "message".into();
        item
    }

    fn tool(OfferedTool { name, description, schema }: OfferedTool) -> Value {
        // A strict tool, which is the default here, cannot have optional arguments.
        json!({ "type": "function", "name": name, "description": description, "parameters": schema, "strict": false })
    }

    fn results(results: Vec<CallResult>) -> Vec<Value> {
        let item =
            |CallResult { id, text, .. }| json!({ "type": "function_call_output", "call_id": id, "output": text });
        results.into_iter().map(item).collect()
    }

    fn amend(body: &mut Value, complaint: &str) -> bool {
        let is_about_include = complaint.contains("\"include\"") || complaint.contains("encrypted content is not");
        is_about_include && super::remove(body, "include").is_some()
    }

    fn read(&mut self, data: &str, reply: &impl Sink) -> Result<Flow, HttpError> {
        let mut event: Value = parse_event(data)?;
        if !event["error"].is_null() {
            return Err(HttpError::of_error(&event["error"]));
        }
        match text(&event["type"]) {
            "error" => return Err(HttpError::of_error(&event)),
            "response.failed" => return Err(HttpError::of_error(&event["response"]["error"])),
            "response.output_text.delta" | "response.refusal.delta" => self.say(text(&event["delta"]), reply),
            "response.output_item.done" => {
                reply.receive(data.len());
                self.keep(event["item"].take(), reply);
            }
            "response.completed" | "response.incomplete" => {
                reply.receive(if self.items.is_empty() { data.len() } else { 0 });
                return self.conclude(&event["response"], reply).map(|()| Flow::Over);
            }
            kind if kind.starts_with("response.") => reply.receive(0),
            _ => {}
        }
        Ok(Flow::More)
    }

    fn finish(mut self, _: &impl Sink) -> End {
        self.drop_references();
        let mut actions = Vec::new();
        for call in self.items.iter_mut().filter(|item| item["type"] == "function_call") {
            let (id, name) = (distinct_id(text(&call["call_id"]), &actions), text(&call["name"]).to_owned());
            let arguments = text(&call["arguments"]).to_owned();
            call["call_id"] = id.as_str().into();
            call["arguments"] = arguments_as_object(&arguments).to_string().into();
            actions.push(Action { id, name, arguments });
        }
        let is_plain =
            |item: &Value| matches!(text(&item["type"]), "message" | "function_call") && item["phase"].is_null();
        End {
            ending: if self.is_cut_short { Completion::TokenLimit } else { Completion::Finished },
            actions,
            has_state: !self.items.iter().all(is_plain),
            messages: self.items,
            usage: self.usage,
        }
    }
}

impl Responses {
    /// A reply can hold several messages, and each starts a paragraph.
    fn say(&mut self, piece: &str, reply: &impl Sink) {
        if piece.is_empty() {
            return;
        }
        if self.has_spoken && !self.has_streamed {
            reply.text("\n\n");
        }
        (self.has_spoken, self.has_streamed) = (true, true);
        reply.text(piece);
    }

    fn keep(&mut self, item: Value, reply: &impl Sink) {
        if item["type"] == "message" {
            if !self.has_streamed {
                let parts = item["content"].as_array().into_iter().flatten();
                let whole: String = parts.flat_map(|part| [text(&part["text"]), text(&part["refusal"])]).collect();
                self.say(&whole, reply);
            }
            self.has_streamed = false;
        }
        self.items.extend(item.is_object().then_some(item));
    }

    /// Reasoning that came as only an id refers to what the server was told not to store, and so do the ids beside it.
    fn drop_references(&mut self) {
        let count = self.items.len();
        let has_content = |item: &Value| item["encrypted_content"].is_string() || !item["content"][0].is_null();
        self.items.retain(|item| item["type"] != "reasoning" || has_content(item));
        if self.items.len() < count {
            for item in self.items.iter_mut().filter(|item| item["type"] != "reasoning") {
                super::remove(item, "id");
            }
        }
    }

    fn conclude(&mut self, response: &Value, reply: &impl Sink) -> Result<(), HttpError> {
        if self.items.is_empty() {
            response["output"].as_array().into_iter().flatten().for_each(|item| self.keep(item.clone(), reply));
        }
        match text(&response["incomplete_details"]["reason"]) {
            "" => {}
            "max_output_tokens" | "max_tokens" => self.is_cut_short = true,
            "content_filter" => return Err(HttpError::filtered()),
            other => note_odd_ending(other, reply),
        }
        let counts = &response["usage"];
        self.usage = counts["output_tokens"].as_u64().map(|output_tokens| Usage {
            input_tokens: counts["input_tokens"].as_u64().unwrap_or_default(),
            output_tokens,
            cached_input_tokens: counts["input_tokens_details"]["cached_tokens"].as_u64(),
            reasoning_tokens: counts["output_tokens_details"]["reasoning_tokens"].as_u64(),
        });
        Ok(())
    }
}
