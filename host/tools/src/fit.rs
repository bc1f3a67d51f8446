//! Keeps a result under the size that clients accept, and says where the rest is.

use std::fs;

use agentui_base::data_dir::{DataDir, NO_QUESTION};
use agentui_base::runtime::off_thread;
use agentui_core::limits::RESULT_TEXT_BYTES;
use agentui_core::question::Event;
use agentui_core::text::truncate;
use agentui_protocol::{Delivery, Progress};
use anyhow::Context;
use serde_json::{Value, json};

/// Left for the words that explain a cut.
const RESERVE: usize = 2_500;

fn size(value: &Value) -> usize {
    value.to_string().len()
}

fn question_id(result: &Value) -> Option<&str> {
    result["sessionId"].as_str().or(result["session"]["sessionId"].as_str())
}

/// Adds as many events as fit, and says how far that takes the caller.
pub fn add_events(result: &mut Value, progress: &Progress) -> Delivery {
    let (standing, since) = (&progress.standing, progress.since);
    let events = &progress.events[..events_that_fit(result, &progress.events)];
    let seq = events.last().map_or(since, |event| event.seq);
    result["events"] = json!(events);
    if seq < standing.last_seq {
        result["moreEvents"] = format!("Events after {seq} did not fit. Call again with sinceSeq {seq}.").into();
    }
    Delivery { id: standing.id.clone(), since, seq, has_ending: standing.ending.is_some() }
}

/// How many of `events` fit beside the rest of a result. At least one does, so that a cursor always moves.
fn events_that_fit(result: &Value, events: &[Event]) -> usize {
    let mut used = size(result) + RESERVE;
    let fits = |event: &&Event| {
        used += size(&json!(event)) + 1;
        used <= RESULT_TEXT_BYTES
    };
    let count = events.iter().take_while(fits).count();
    // When even one is too many the result goes to a file, which can hold them all.
    if count == 0 { events.len() } else { count }
}

pub async fn within_limit(mut result: Value, data: &DataDir) -> anyhow::Result<Value> {
    if size(&result) <= RESULT_TEXT_BYTES {
        return Ok(result);
    }
    let data = data.clone();
    off_thread(move || cut(&mut result, &data).map(|()| result)).await
}

/// Writes the whole result to a file, and shortens it.
fn cut(result: &mut Value, data: &DataDir) -> anyhow::Result<()> {
    let folder = data.question_files(question_id(result).unwrap_or(NO_QUESTION));
    let file = folder.join(format!("result-{}.json", agentui_base::id::random(6)));
    data.create()?;
    fs::create_dir_all(&folder)
        .and_then(|()| fs::write(&file, format!("{result:#}\n")))
        .with_context(|| format!("the result is too large to return, and {} cannot be written", file.display()))?;

    let is_too_large = |result: &Value| size(result) + RESERVE > RESULT_TEXT_BYTES;
    let mut cut = Vec::new();
    for longest in [8_000, 3_000, 1_000] {
        if is_too_large(result) {
            shorten_strings(result, "", longest, &mut cut);
        }
    }
    while is_too_large(result) {
        cut.insert(0, remove_largest(result));
    }
    let mut named = std::collections::HashSet::new();
    cut.retain(|path| named.insert(path.clone()));
    result["truncated"] = json!({
        "fields": truncate(&cut.join(", "), 1_000),
        "file": file,
        "hint": "These fields were too large for a tool result. Read the file for the whole of it.",
    });
    Ok(())
}

fn shorten_strings(value: &mut Value, path: &str, longest: usize, cut: &mut Vec<String>) {
    match value {
        Value::String(text) if text.len() > longest => {
            *text = truncate(text, longest);
            cut.push(path.trim_start_matches('.').to_owned());
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                shorten_strings(item, &format!("{path}[{index}]"), longest, cut);
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                shorten_strings(field, &format!("{path}.{key}"), longest, cut);
            }
        }
        _ => {}
    }
}

/// Goes inside the fields that also hold small, vital ones, such as the choice.
fn remove_largest(object: &mut Value) -> String {
    let Value::Object(fields) = object else { return String::new() };
    let key = fields.iter().max_by_key(|(_, field)| size(field)).map(|(key, _)| key.clone()).unwrap_or_default();
    match fields.get_mut(&key).filter(|_| matches!(key.as_str(), "output" | "session")) {
        Some(inner) => format!("{key}.{}", remove_largest(inner)),
        None => {
            fields.shift_remove(&key);
            key
        }
    }
}
