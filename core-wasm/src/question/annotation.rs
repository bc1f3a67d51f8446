//! Notes that a person leaves on the evidence.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// An annotation, and where a page draws it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Note {
    #[serde(flatten)]
    pub annotation: Annotation,
    /// Tells it from the question's other notes.
    #[serde(default, deserialize_with = "or_default")]
    pub key: String,
    /// The fingerprint of the block that it was made on, in decimal.
    #[serde(default, deserialize_with = "or_default")]
    pub on: String,
    /// That block's place when the note was sent, since another release may have other fingerprints.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub at: Option<usize>,
    /// A selector for the element to draw it after.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// A selector for the elements to highlight.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub marks: Option<String>,
}

/// Release 0.1.0 stored whatever an HTTP client put beside an annotation's own fields.
fn or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(from: D) -> Result<T, D::Error> {
    Ok(T::deserialize(Value::deserialize(from)?).unwrap_or_default())
}

impl Note {
    pub fn is_on(&self, fingerprint: u64) -> bool {
        self.on.parse() == Ok(fingerprint)
    }

    /// It marks a place and says nothing about it.
    pub fn is_blank(&self) -> bool {
        self.annotation.text.trim().is_empty()
    }
}

/// As much of a note as an agent gets.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Annotation {
    /// The block's place in `content`, when the note was made.
    pub block: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// The first and the last, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<Region>,
    /// Empty when the person only marked the place.
    pub text: String,
}

impl Annotation {
    /// Where it is, in words.
    pub fn place(&self) -> String {
        let lines =
            self.lines.map(
                |[first, last]| {
                    if first == last { format!("line {first}") } else { format!("lines {first} to {last}") }
                },
            );
        let side = (self.side == Some(Side::Old)).then(|| "before the change".to_owned());
        let region = self.region.map(|region| format!("at {}, {}", region.x, region.y));
        [self.file.clone(), lines, side, region].into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Old,
    New,
}

/// In the image's own pixels, from its top left. A point has no width or height.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
    pub image_width: u32,
    pub image_height: u32,
}

/// Whether `name` can be one of a comment's images: a plain file name, since an agent's process opens it.
pub fn is_image_name(name: &str) -> bool {
    let is_plain =
        |part: &str| !part.is_empty() && part.len() <= 40 && part.chars().all(|char| char.is_ascii_alphanumeric());
    name.split_once('.').is_some_and(|(stem, extension)| is_plain(stem) && is_plain(extension))
}
