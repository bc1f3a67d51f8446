//! Turning a page in UTF-16, whose tags cannot be read as ASCII, into UTF-8. Any other page passes unchanged.

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE};

/// A browser goes by this mark, whatever the page's headers say.
const UTF_8_MARK: &str = "\u{feff}";

pub enum FromUtf16 {
    /// Too little has come to tell whether it begins with a byte order mark.
    Undecided {
        declared: Option<&'static Encoding>,
        held: Vec<u8>,
    },
    Converting(Decoder),
    Passing,
}

impl FromUtf16 {
    pub fn new(declared: Option<&'static Encoding>) -> Self {
        Self::Undecided { declared, held: Vec::new() }
    }

    pub fn feed(&mut self, chunk: Vec<u8>, is_last: bool) -> Vec<u8> {
        match self {
            Self::Passing => chunk,
            Self::Converting(decoder) => {
                let mut text = String::with_capacity(decoder.max_utf8_buffer_length(chunk.len()).unwrap_or_default());
                // There is room for all of it.
                let _ = decoder.decode_to_string(&chunk, &mut text, is_last);
                text.into_bytes()
            }
            Self::Undecided { declared, held } => {
                held.extend(chunk);
                if held.len() < UTF_8_MARK.len() && !is_last {
                    return Vec::new();
                }
                let start = std::mem::take(held);
                let encoding = Encoding::for_bom(&start).map(|(marked, _)| marked).or(*declared);
                let Some(encoding) = encoding.filter(|encoding| [UTF_16BE, UTF_16LE].contains(encoding)) else {
                    *self = Self::Passing;
                    return start;
                };
                *self = Self::Converting(encoding.new_decoder_with_bom_removal());
                [UTF_8_MARK.as_bytes(), &self.feed(start, is_last)].concat()
            }
        }
    }
}
