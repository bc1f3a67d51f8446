//! The fields that providers add to a message or a call, and want back: put together from their pieces, and never read.

use serde_json::{Map, Value};

use crate::backend::http::format::{Sink, append};

/// A field with one of these in its name is kept. Other extra fields are bookkeeping, which strict servers refuse.
const NAME_PARTS: [&str; 7] =
    ["reason", "think", "thought", "signature", "encrypted", "extra_content", "provider_specific"];
/// Within an object, these come in pieces. Any other string comes whole, perhaps many times.
const STREAMED: [&str; 3] = ["text", "summary", "thinking"];

#[derive(Default)]
pub struct State(Map<String, Value>);

impl State {
    pub fn take(&mut self, field: String, piece: Value, reply: &impl Sink) {
        if piece.is_null() || !NAME_PARTS.iter().any(|part| field.contains(part)) {
            return;
        }
        reply.receive(if self.0.contains_key(&field) { 0 } else { field.len() });
        let is_streamed = !field.contains("signature");
        merge(self.0.entry(field).or_insert(Value::Null), piece, is_streamed, reply);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn put_in(self, object: &mut Value) {
        for (field, value) in self.0 {
            object[field] = value;
        }
    }
}

fn merge(whole: &mut Value, piece: Value, is_streamed: bool, reply: &impl Sink) {
    match (whole, piece) {
        (_, Value::Null) => {}
        (whole @ Value::String(_), Value::String(piece)) if is_streamed || piece.is_empty() => {
            reply.receive(piece.len());
            append(whole, &piece);
        }
        (Value::Array(items), Value::Array(more)) => more.into_iter().for_each(|item| add_item(items, item, reply)),
        (whole @ Value::Null, Value::Array(more)) => {
            *whole = Value::Array(Vec::new());
            merge(whole, more.into(), is_streamed, reply);
        }
        (Value::Object(fields), Value::Object(more)) => {
            for (name, piece) in more {
                reply.receive(if fields.contains_key(&name) { 0 } else { name.len() });
                let is_streamed = STREAMED.contains(&name.as_str());
                merge(fields.entry(name).or_insert(Value::Null), piece, is_streamed, reply);
            }
        }
        (whole, piece) if *whole == piece => {}
        (whole, piece) => {
            reply.receive(piece.to_string().len());
            *whole = piece;
        }
    }
}

/// A block of reasoning comes as many items of a list, and its signature holds only for the whole.
pub fn add_item(items: &mut Vec<Value>, item: Value, reply: &impl Sink) {
    match items.last_mut().filter(|last| continues(last, &item)) {
        Some(last) => merge(last, item, false, reply),
        None => {
            reply.receive(item.to_string().len());
            items.push(item);
        }
    }
}

fn continues(last: &Value, item: &Value) -> bool {
    let has = |item: &Value, field: &str| item[field].as_str().is_some_and(|text| !text.is_empty());
    let is_other = |field: &&str| has(last, field) && has(item, field) && last[*field] != item[*field];
    let is_after_signature = has(last, "signature") && STREAMED.iter().any(|field| has(item, field));
    last.is_object()
        && item.is_object()
        && (&last["type"], &last["index"]) == (&item["type"], &item["index"])
        && !["id", "data", "signature"].iter().any(is_other)
        && !is_after_signature
}

/// Some servers refuse the very field that they sent. DeepSeek demands its field even of replies that never had it.
pub fn amend(messages: &mut [Value], complaint: &str) -> bool {
    let is_refusal = ["unsupported", "not permitted", "not allowed", "unknown", "unrecognized", "extra_forbidden"]
        .iter()
        .any(|word| complaint.contains(word));
    let mut has_changed = false;
    for message in messages.iter_mut().filter(|message| message["role"] == "assistant") {
        let Some(fields) = message.as_object_mut() else { continue };
        let count = fields.len();
        if is_refusal {
            fields.retain(|name, _| !(NAME_PARTS.iter().any(|part| name.contains(part)) && complaint.contains(name)));
        } else if complaint.contains("reasoning_content") {
            fields.entry("reasoning_content").or_insert("".into());
        }
        has_changed |= fields.len() != count;
    }
    has_changed
}
