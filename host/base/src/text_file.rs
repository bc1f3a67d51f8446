//! Reads text that a person supplied: the configuration, an attachment, a piped prompt, a named file.

use std::io::Read;

use encoding_rs::DecoderResult;

use crate::Invalid;

pub fn read(source: impl Read, name: &str, limit: usize) -> Result<String, Invalid> {
    decode(read_bytes(source, name, limit)?, name)
}

/// Stops reading at `limit` bytes, so an endless source is refused quickly.
pub fn read_bytes(source: impl Read, name: &str, limit: usize) -> Result<Vec<u8>, Invalid> {
    let mut bytes = Vec::new();
    let read = source.take(limit as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| Invalid(format!("cannot read {name}: {error}")))?;
    if bytes.len() > limit {
        return Err(Invalid(format!("{name} is over the limit of {} MiB", limit >> 20)));
    }
    Ok(bytes)
}

/// The text without its byte order mark. A NUL means a binary file, or UTF-16 with no mark.
pub fn decode(bytes: Vec<u8>, name: &str) -> Result<String, Invalid> {
    Some(decode_with(&bytes, |_| '\0'))
        .filter(|text| !text.contains('\0'))
        .ok_or_else(|| Invalid(format!("{name} is not UTF-8 text; if it is text, save it as UTF-8")))
}

/// UTF-8, or whatever a byte order mark says. Each byte that is not text becomes what `stand_in` gives for it.
pub fn decode_with(bytes: &[u8], stand_in: impl Fn(u8) -> char) -> String {
    let (mut decoder, mut buffer) = (encoding_rs::UTF_8.new_decoder(), "\0".repeat(8 * 1024));
    let (mut text, mut place) = (String::with_capacity(bytes.len()), 0);
    loop {
        let (stop, read, written) = decoder.decode_to_str_without_replacement(&bytes[place..], &mut buffer, true);
        text += &buffer[..written];
        place += read;
        match stop {
            DecoderResult::InputEmpty => return text,
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(length, read_since) => {
                let end = place - usize::from(read_since);
                text.extend(bytes[end - usize::from(length)..end].iter().copied().map(&stand_in));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(agentui_testkit::seeded(300))]

        #[test]
        fn a_byte_order_mark_is_honoured(text in "[aé🎉\r\n]{0,9}", times in 1..2_000_usize) {
            let text = text.repeat(times);
            let marked = format!("\u{feff}{text}");
            let wide = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect::<Vec<_>>();
            for bytes in [marked.clone().into_bytes(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
                prop_assert_eq!(&decode(bytes, "it").unwrap(), &text);
            }
        }

        #[test]
        fn no_byte_is_lost(bytes in prop::collection::vec(prop::sample::select(&b"a\xc3\xa9\xe9\xef\xf0\x9f"[..]), 0..12)) {
            let pieces = bytes.utf8_chunks();
            let expected = pieces.flat_map(|piece| piece.valid().chars().chain(piece.invalid().iter().map(|byte| char::from(*byte))));
            prop_assert_eq!(decode_with(&bytes, char::from), expected.collect::<String>());
        }
    }
}
