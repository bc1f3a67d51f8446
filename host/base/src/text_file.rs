//! Reads text that a person supplied: the configuration, an attachment, a piped prompt, a named file.

use std::io::Read;

use crate::Invalid;

/// Stops reading at `limit` bytes, so an endless source is refused quickly.
pub fn read(source: impl Read, name: &str, limit: usize) -> Result<String, Invalid> {
    let mut bytes = Vec::new();
    let read = source.take(limit as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| Invalid(format!("cannot read {name}: {error}")))?;
    if bytes.len() > limit {
        return Err(Invalid(format!("{name} is over the limit of {} MiB", limit >> 20)));
    }
    decode(bytes, name)
}

/// The text without its byte order mark. A NUL means a binary file, or UTF-16.
pub fn decode(bytes: Vec<u8>, name: &str) -> Result<String, Invalid> {
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let mut text = text.ok_or_else(|| Invalid(format!("{name} is not UTF-8 text; if it is text, save it as UTF-8")))?;
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(text)
}
