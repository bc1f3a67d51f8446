//! Reads a file that a person attaches to a prompt, which is text or an image.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use agentui_base::{Invalid, text_file};
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::PROMPT_LIMIT;
use crate::turn::{Attachment, Image};

/// The ones that every provider takes.
const IMAGE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

impl Attachment {
    pub fn open(path: &Path) -> Result<Self, Invalid> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| Invalid(format!("cannot read {name}: {error}")))?;
        Self::of_bytes(&text_file::read_bytes(file, &name, PROMPT_LIMIT)?, name)
    }

    /// A log often has a few bytes that are not text, and a pipe cannot be read again. Tells how many were replaced.
    pub fn read_piped(source: impl Read) -> Result<(Self, usize), Invalid> {
        let name = "stdin".to_owned();
        let bytes = text_file::read_bytes(source, &name, PROMPT_LIMIT)?;
        Self::of_bytes(&bytes, name.clone()).map(|whole| (whole, 0)).or_else(|not_text| {
            let text = text_file::decode_with(&bytes, |_| '\0');
            let replaced = text.matches('\0').count();
            let is_mostly_text = replaced <= bytes.len().div_ceil(10) && infer::get(&bytes).is_none();
            let mended = Self { name, text: text.replace('\0', "\u{fffd}"), image: None };
            is_mostly_text.then_some((mended, replaced)).ok_or(not_text)
        })
    }

    /// Goes by the content, and not by the name.
    fn of_bytes(bytes: &[u8], name: String) -> Result<Self, Invalid> {
        let image_type = infer::get(bytes).map(|kind| kind.mime_type()).filter(|kind| kind.starts_with("image/"));
        // Text comes first, since some images' marks are plain letters, such as "BM" and "GIF".
        match (text_file::decode(bytes.to_vec(), &name), image_type) {
            (Ok(text), _) => Ok(Self { name, text, image: None }),
            (Err(_), Some(media_type)) if IMAGE_TYPES.contains(&media_type) => {
                let image = Image { media_type: media_type.to_owned(), base64: BASE64_STANDARD.encode(bytes) };
                Ok(Self { name, text: String::new(), image: Some(image) })
            }
            (Err(_), Some(other)) => {
                Err(Invalid(format!("{name} is {other}; an image must be PNG, JPEG, GIF or WebP")))
            }
            (Err(not_text), None) => Err(not_text),
        }
    }

    /// In bytes, as it was read.
    pub fn size(&self) -> usize {
        self.text.len() + self.image.as_ref().map_or(0, |image| image.base64.trim_end_matches('=').len() * 3 / 4)
    }
}
