//! Notes that a person leaves on the evidence.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::Timestamp;
use crate::preview::app::Element;
use crate::preview::app::styles::{self, Styles};

/// An annotation, and where a surface draws it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Note {
    #[serde(flatten)]
    pub annotation: Annotation,
    /// Tells it from the question's other notes.
    #[serde(default, deserialize_with = "or_default")]
    pub key: String,
    /// The fingerprint of the block that it was made on, in decimal. Empty for a note that is on no block.
    #[serde(default, deserialize_with = "or_default")]
    pub on: String,
    /// Its block's place in `round`. `None` if that block has gone.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub at: Option<usize>,
    /// A selector for the element to draw it after.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// A selector for the elements to highlight.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub marks: Option<String>,
    /// The round that its place is a place in. Release 0.1.0 counted none, and its notes have 0.
    #[serde(default, deserialize_with = "or_default")]
    pub round: u32,
    /// For an answer in a thread, the id of that thread's note.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// Present once the agent has changed its lines.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub rewrite: Option<Rewrite>,
    /// When the hub took it. Release 0.1.0 did not say.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub ts: Option<Timestamp>,
    /// Filled in by [`Desk::notes`](crate::desk::Desk::notes).
    #[serde(skip)]
    pub stage: NoteStage,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum NoteStage {
    /// A draft, which goes with the next comment or with the ending.
    #[default]
    Held,
    Sending,
    Sent,
}

/// What became of a note's lines.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Rewrite {
    pub was: String,
    /// Empty if nothing took their place.
    pub now: String,
    /// Where `now` is. If it is empty, the line before the gap.
    pub lines: [u32; 2],
}

/// One message of a thread, or of the comments.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    pub by: Author,
    pub ts: Timestamp,
    pub text: String,
    /// An agent's Markdown, rendered.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub html: String,
    /// That of the note which it was sent as, so that sending it again adds nothing.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub key: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Author {
    #[default]
    Person,
    Agent,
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
            && self.annotation.suggestion.is_none()
            && self.annotation.styles.is_empty()
    }

    /// An element was picked and nothing came of it. People pick one just to read its styles, so this is never sent.
    pub fn is_idle_pick(&self) -> bool {
        self.annotation.element.is_some() && self.is_blank()
    }

    pub(super) fn for_agent(self) -> Annotation {
        let current_lines = self.rewrite.filter(|rewrite| !rewrite.now.is_empty()).map(|rewrite| rewrite.lines);
        let mut annotation = Annotation { current_lines, ..self.annotation };
        annotation.replies.iter_mut().for_each(|reply| (reply.html, reply.key) = Default::default());
        annotation
    }

    /// All that it says, as one text.
    pub fn in_words(&self) -> String {
        let suggestion = self.annotation.suggestion.iter().map(|text| format!("\n\nReplace it with:\n{text}"));
        (self.annotation.text.clone() + &suggestion.collect::<String>() + &styles::in_words(&self.annotation.styles))
            .trim_start()
            .to_owned()
    }

    /// Takes the place of `moved`, and keeps its own words.
    pub fn move_to(&mut self, moved: &Self) {
        let (own, theirs) = (&mut self.annotation, &moved.annotation);
        (own.block, own.file, own.lines) = (theirs.block, theirs.file.clone(), theirs.lines);
        own.outdated = theirs.outdated;
        (self.at, self.round, self.rewrite) = (moved.at, moved.round, moved.rewrite.clone());
        (self.on, self.after, self.marks) = (String::new(), moved.after.clone(), moved.marks.clone());
    }

    /// For when its block has gone. A note that is on no block has nothing to lose.
    pub fn lose_place(&mut self) {
        if self.annotation.block.is_some() {
            self.annotation.outdated = true;
            (self.at, self.on, self.after, self.marks, self.rewrite) = Default::default();
        }
    }
}

/// As much of a note as an agent gets. Its place is lines, a region of an image, an element of the app, or none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Annotation {
    /// Names it throughout its review, once the hub has it.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// The block's place in `content`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<usize>,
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
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub element: Option<Box<Element>>,
    /// What the person adjusted on `element`.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Styles::is_empty")]
    pub styles: Styles,
    /// Empty when the person only marked the place.
    pub text: String,
    /// The exact text that should replace the whole of `lines`.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// What it was about has changed. Its place is then where that last stood.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "std::ops::Not::not")]
    pub outdated: bool,
    /// For an outdated note, the lines that have taken the place of its own.
    #[serde(
        default,
        rename = "currentLines",
        deserialize_with = "or_default",
        skip_serializing_if = "Option::is_none"
    )]
    pub current_lines: Option<[u32; 2]>,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "std::ops::Not::not")]
    pub resolved: bool,
    /// It is from an earlier question of the review, and the person has not added to it since.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "std::ops::Not::not")]
    pub earlier: bool,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    pub replies: Vec<Reply>,
}

impl Annotation {
    /// Whether the person raised it in this question, and has not resolved it.
    pub fn is_pending(&self) -> bool {
        !self.resolved && !self.earlier
    }

    /// Its place, its quote and all of its thread, for a model to read.
    pub fn in_markdown(&self) -> String {
        let outdated = if self.outdated { " (outdated: this text has changed since)" } else { "" };
        let place = Some(self.place() + outdated).filter(|place| !place.is_empty()).map(|place| format!("{place}:"));
        let shown = self.element.iter().map(|element| &element.text);
        let quote = self.quote.iter().chain(shown).flat_map(|quote| quote.lines()).map(|line| format!("> {line}"));
        let suggestion = self.suggestion.iter().map(|text| {
            let what = if self.outdated {
                "They suggested, for the text as it was"
            } else {
                "Replace those lines with exactly"
            };
            format!("\n{what}{}", exactly(text))
        });
        let replies = self.replies.iter().map(|reply| match reply.by {
            Author::Person => format!("\nThe user added: {}", reply.text),
            Author::Agent => format!("\nThe agent replied: {}", reply.text),
        });
        let lines = place
            .into_iter()
            .chain(quote)
            .chain([self.text.clone() + &styles::in_words(&self.styles)])
            .chain(suggestion)
            .chain(replies);
        lines.collect::<Vec<_>>().join("\n").trim().to_owned()
    }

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
        [self.file.clone(), lines, side, region, self.element.as_deref().map(Element::place)]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// The end of a sentence that gives a suggestion. Control characters cannot be printed, so a text with any is escaped.
fn exactly(text: &str) -> String {
    let is_unprintable = |char: char| char.is_control() && !matches!(char, '\n' | '\t');
    let fence = "`".repeat(text.split(|char| char != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    if text.is_empty() {
        return " nothing: delete them.".to_owned();
    }
    if !text.contains(is_unprintable) {
        return format!(":\n{fence}suggestion\n{text}\n{fence}");
    }
    // JSON itself lets DEL and the C1 controls stand.
    let escape = |char: char| if char.is_control() { format!("\\u{:04x}", u32::from(char)) } else { char.to_string() };
    let json: String = Value::from(text).to_string().chars().map(escape).collect();
    format!(" the value of this JSON string, which has control characters:\n{fence}json\n{json}\n{fence}")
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
