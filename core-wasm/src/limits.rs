//! Every size limit, and the check that refuses an oversized call before any other work.

use serde_json::Value;

const MB: usize = 1024 * 1024;

pub const CONTROLS: usize = 500;
pub const BLOCKS: usize = 200;
pub const OPTIONS: usize = 1_000;
pub const SAMPLE_ROWS: usize = 5_000;
/// Of a sample's file, counting the columns that it does not use.
pub const TABLE_CELLS: usize = 1_000_000;
pub const CALL_TEXT_BYTES: usize = 8 * MB;
/// A file or a git diff that a block names.
pub const FILE_BYTES: usize = 32 * MB;
/// All of those in one call together.
pub const CALL_FILE_BYTES: usize = 64 * MB;
pub const COMMENT_IMAGE_BYTES: usize = 4 * MB;
pub const COMMENT_IMAGES: usize = 8;
pub const IMAGE_BYTES: usize = 20 * MB;
/// All the images of one call together.
pub const CALL_IMAGE_BYTES: usize = 60 * MB;
/// Those that are read with one Markdown file.
pub const DOCUMENT_IMAGES: usize = 200;
/// The source of one diagram. Mermaid itself stops here.
pub const DIAGRAM_BYTES: usize = 50_000;
pub const MODULE_BYTES: usize = MB;
/// The `css` of a preview, which is filled on every frame of a drag.
pub const PREVIEW_CSS_BYTES: usize = 64 * 1024;
pub const MOCK_UP_BYTES: usize = 20 * MB;
pub const COMPUTED_BLOCKS: usize = 20;
pub const COMPUTED_ARGS: usize = 32;
/// The numbers of a sweep, or the rows.
pub const COMPUTED_POINTS: usize = 2_000;
pub const COMPUTED_MODULE_BYTES: usize = 4 * MB;
pub const COMPUTED_MEMORY_BYTES: usize = 64 * MB;
/// About one unit an instruction, for all of a block's points together.
pub const COMPUTED_FUEL: u64 = 100_000_000;
/// Of one call.
pub const REPLIES: usize = 200;
pub const REPLY_BYTES: usize = 10_000;
/// All of an agent's replies in one review, which every tab is sent with each change.
pub const REVIEW_REPLY_BYTES: usize = MB / 4;
/// What a shorter reply counts for.
pub const LIGHTEST_REPLY_BYTES: usize = 200;
pub const QUOTED_LINES: usize = 40;
pub const QUOTE_BYTES: usize = 16_000;
/// How many replaced rounds one question keeps.
pub const KEPT_ROUNDS: u32 = 50;
/// The whole files that are kept with one call's git diffs, so that their context can be expanded.
pub const CONTEXT_BYTES: usize = 8 * MB;
pub const JSON_DEPTH: usize = 64;
pub const SOCKET_FRAME_BYTES: usize = MB;
pub const RESULT_TEXT_BYTES: usize = 30_000;
pub const PREVIEW_EVENT_BYTES: usize = 8 * 1024;
/// How many one question ever logs, and the bytes of all of those together.
pub const PREVIEW_EVENTS: usize = 1_000;
pub const PREVIEW_EVENTS_BYTES: usize = MB / 2;

/// A size as the limits are stated.
pub fn megabytes(bytes: usize) -> String {
    format!("{} MB", crate::number::display((bytes as f64 / MB as f64 * 100.0).ceil() / 100.0))
}

/// Names the limit that a call's arguments are past, if any.
pub fn check_call(arguments: &Value) -> Result<(), String> {
    let size = text_bytes(arguments, 1).ok_or_else(too_deep)?;
    if size > CALL_TEXT_BYTES {
        return Err(format!("found {} of text; the limit is {} a call", megabytes(size), megabytes(CALL_TEXT_BYTES)));
    }
    Ok(())
}

/// A preview event's data, or a note in its place if it is past the limits.
pub(crate) fn event_data(data: Value) -> Value {
    let fits = text_bytes(&data, 1).is_some() && data.to_string().len() <= PREVIEW_EVENT_BYTES;
    if fits { data } else { format!("left out: an event's data is limited to {PREVIEW_EVENT_BYTES} bytes").into() }
}

pub fn too_deep() -> String {
    format!("the JSON is nested too deeply; the limit is {JSON_DEPTH} levels")
}

/// `None` when the value is nested past the limit. Images have a limit of their own.
pub(crate) fn text_bytes(value: &Value, depth: usize) -> Option<usize> {
    match value {
        Value::Array(_) | Value::Object(_) if depth > JSON_DEPTH => None,
        Value::Array(items) => items.iter().map(|item| text_bytes(item, depth + 1)).sum(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, field)| match field {
                Value::String(uri) if key == "dataUri" && fields.contains_key("kind") && uri.starts_with("data:") => {
                    Some(0)
                }
                _ => Some(key.len() + text_bytes(field, depth + 1)?),
            })
            .sum(),
        Value::String(text) => Some(text.len()),
        Value::Null | Value::Bool(_) | Value::Number(_) => Some(1),
    }
}
