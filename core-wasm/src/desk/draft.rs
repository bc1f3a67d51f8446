//! What a person has entered and not sent. It is stored until the hub has acknowledged it.

use serde::{Deserialize, Serialize};

use crate::question::{Changes, Input, Note, SetAside};
use crate::values::Values;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    /// Values from a gesture that has not ended.
    pub changes: Changes,
    /// Text that its control does not accept, by the name of its entry.
    pub rejected: Values,
    pub comment: String,
    /// The comment's images, which the hub already holds.
    pub images: Vec<String>,
    pub notes: Vec<Note>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rejected_files: Vec<String>,
    /// It has been given the files that were rejected in the round before, so one that the person takes back stays so.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_earlier_rejections: bool,
    /// For a dismissal.
    #[serde(rename = "note")]
    pub reason: String,
    /// Entries whose control the agent removed or narrowed before they were sent.
    pub set_aside: Vec<SetAside>,
    /// Why the hub turned down the last thing that was sent.
    pub refusal: String,
}

/// The control that an entry belongs to.
pub fn control_of(entry: &str) -> &str {
    entry.split_once(':').map_or(entry, |(control, _)| control)
}

/// Which of a vector's numbers an entry holds.
pub(super) fn component_of(entry: &str) -> usize {
    entry.split_once(':').and_then(|(_, part)| part.parse().ok()).unwrap_or(0)
}

impl Draft {
    pub fn has_comment(&self) -> bool {
        !self.comment.trim().is_empty() || !self.images.is_empty()
    }

    pub fn notes_to_send(&self) -> impl Iterator<Item = &Note> {
        self.notes.iter().filter(|note| !note.is_idle_pick())
    }

    /// An answer has no reason, so one that was written for a dismissal goes with it as a part of the comment.
    pub fn comment_with_reason(&self) -> String {
        match self.reason.trim() {
            "" => self.comment.clone(),
            reason => format!("{}\n\n{reason}", self.comment).trim_start().to_owned(),
        }
    }

    /// Whether an ending would carry anything, other than a reason.
    pub fn has_content(&self) -> bool {
        self.has_comment()
            || !(self.changes.is_empty()
                && self.rejected.is_empty()
                && self.notes_to_send().next().is_none()
                && self.rejected_files.is_empty()
                && self.set_aside.is_empty())
    }

    /// Takes out what a stored ending carried. Whatever another tab has added since then stays.
    pub(super) fn forget(&mut self, ending: &Input) {
        let (changes, comment, images, notes, set_aside) = match ending {
            Input::Answer(sent) => (&sent.changes, &sent.comment, &sent.images, &sent.notes, &sent.set_aside),
            Input::Close(sent) => (&sent.changes, &sent.comment, &sent.images, &sent.notes, &sent.set_aside),
            // Only release 0.1.0 put these in an outbox, with the whole draft in their reason.
            Input::Dismiss { .. } => return *self = Self::default(),
            _ => return,
        };
        let is_set_aside = |id: &str| set_aside.iter().any(|entry| entry.id == id);
        self.changes.retain(|id, value| changes.get(id) != Some(value) && !is_set_aside(id) && !value.is_null());
        self.rejected.retain(|entry, _| !is_set_aside(control_of(entry)));
        self.set_aside.retain(|entry| !set_aside.iter().any(|sent| sent.covers(entry)));
        let sent = comment.as_deref().unwrap_or_default();
        let is_all_sent = self.comment_with_reason() == sent;
        let rest = if is_all_sent { "" } else { self.comment.strip_prefix(sent).unwrap_or(&self.comment) };
        self.comment = rest.trim().to_owned();
        if is_all_sent || matches!(ending, Input::Close(closing) if closing.note.as_ref() == Some(&self.reason)) {
            self.reason.clear();
        }
        self.images.retain(|image| !images.contains(image));
        self.notes.retain(|note| !notes.iter().any(|sent| sent.key == note.key && sent.in_words() == note.in_words()));
        self.notes.retain(|note| !note.is_idle_pick());
        self.has_earlier_rejections = false;
        self.rejected_files.retain(|file| matches!(ending, Input::Answer(sent) if !sent.rejected_files.contains(file)));
        self.refusal.clear();
    }

    pub(super) fn reject(&mut self, file: String, is_rejected: bool) {
        self.rejected_files.retain(|rejected| *rejected != file);
        self.rejected_files.extend(is_rejected.then_some(file));
    }

    /// Takes back a comment that was refused. Two tabs may both hear of that.
    pub(super) fn take_back(&mut self, text: &str, images: &[String], notes: &[Note]) {
        if !self.comment.starts_with(text) {
            self.comment = [text, "\n\n", &self.comment].concat().trim().to_owned();
        }
        self.images.retain(|image| !images.contains(image));
        self.images.extend_from_slice(images);
        for note in notes {
            if self.notes.iter().all(|held| held.key != note.key) {
                self.notes.push(note.clone());
            }
        }
    }
}
