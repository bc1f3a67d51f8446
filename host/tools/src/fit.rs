//! Keeps a result under the size that clients accept, and says where the rest is.

use std::fs;

use agentui_base::data_dir::{DataDir, NO_QUESTION};
use agentui_base::runtime::off_thread;
use agentui_base::size::json_size;
use agentui_core::limits::RESULT_TEXT_BYTES;
use agentui_core::text::truncate;
use anyhow::Context;
use serde_json::{Value, json};

/// Left for the words that explain a cut.
pub const RESERVE: usize = 2_500;
/// What long strings are cut to, each tried in turn.
const LENGTHS: [usize; 3] = [8_000, 3_000, 1_000];
/// Removing a field smaller than this would lose more than it gains.
const SMALLEST_REMOVED: usize = 500;
/// The fields that hold what the person wrote.
const WORDS: [&str; 8] =
    ["comment", "comments", "annotations", "rejectedFiles", "events", "note", "setAside", "superseded"];

/// Whether a step of cutting may touch the field at this path.
type Applies = fn(&str) -> bool;

fn question_id(result: &Value) -> Option<&str> {
    result["sessionId"].as_str().or(result["session"]["sessionId"].as_str())
}

pub async fn within_limit(mut result: Value, data: &DataDir) -> anyhow::Result<Value> {
    if json_size(&result) <= RESULT_TEXT_BYTES {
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

    let is_too_large = |result: &Value| json_size(result) + RESERVE > RESULT_TEXT_BYTES;
    let mut cut = Vec::new();
    // An ending repeats all that the person said in its events.
    let has_ending = result.get("output").or(result.get("comments")).is_some();
    if has_ending && let Some(events) = result.get_mut("events") {
        *events = json!([]);
        cut.push("events".to_owned());
    }
    // A note's place is enough to find its quote by. The person's own words are the last to be cut.
    let is_quote: Applies = |path| path.ends_with(".quote");
    let is_not_words: Applies = |path| !path.split(['.', '[']).any(|key| WORDS.contains(&key));
    let stages: [(Applies, &[usize]); 3] = [(is_quote, &[400, 100]), (is_not_words, &LENGTHS), (|_| true, &LENGTHS)];
    for (applies, lengths) in stages {
        for &longest in lengths {
            if is_too_large(result) {
                shorten_strings(result, "", applies, longest, &mut cut);
            }
        }
        while is_too_large(result)
            && let Some(removed) = remove_largest(result, applies)
        {
            cut.insert(0, removed);
        }
    }
    let mut named = std::collections::HashSet::new();
    cut.retain(|path| named.insert(path.clone()));
    result["truncated"] = json!({
        "fields": truncate(&cut.join(", "), 1_000),
        "file": file,
        "hint": "These fields were too large for a tool result. Read the file for the whole of it.",
    });
    if let Some(Value::String(next)) = result.get_mut("next") {
        next.push_str(" Some of this was cut to fit: read truncated.file for the whole.");
    }
    Ok(())
}

fn shorten_strings(value: &mut Value, path: &str, applies: Applies, longest: usize, cut: &mut Vec<String>) {
    match value {
        Value::String(text) if text.len() > longest && applies(path) => {
            *text = truncate(text, longest);
            cut.push(path.trim_start_matches('.').to_owned());
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                shorten_strings(item, &format!("{path}[{index}]"), applies, longest, cut);
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                shorten_strings(field, &format!("{path}.{key}"), applies, longest, cut);
            }
        }
        _ => {}
    }
}

/// Goes inside the fields that also hold small, vital ones, such as the choice. A list of notes keeps its first ones.
fn remove_largest(object: &mut Value, applies: Applies) -> Option<String> {
    let fields = object.as_object_mut()?;
    let mut sizes: Vec<_> = fields.iter().map(|(key, field)| (json_size(field), key.clone())).collect();
    sizes.retain(|(size, key)| *size >= SMALLEST_REMOVED && key != "next" && applies(key));
    sizes.sort();
    for (_, key) in sizes.into_iter().rev() {
        match (key.as_str(), fields.get_mut(&key)?) {
            ("output" | "session", inner) => match remove_largest(inner, applies) {
                Some(removed) => return Some(format!("{key}.{removed}")),
                None => continue,
            },
            ("annotations" | "comments", Value::Array(items)) if items.len() > 1 => {
                // The notes that need nothing more go before any that does.
                let (mut excess, is_done) =
                    (items.len().div_ceil(10), |note: &Value| note["earlier"] == true || note["resolved"] == true);
                match items.iter().any(is_done) {
                    true => {
                        items.retain(|note| !is_done(note) || excess.checked_sub(1).map(|left| excess = left).is_none())
                    }
                    false => items.truncate(items.len() - excess),
                }
            }
            _ => drop(fields.shift_remove(&key)),
        }
        return Some(key);
    }
    None
}
