//! What a surface draws.

use std::sync::LazyLock;

use super::draft::control_of;
use super::{Change, Desk, Draft, Link, Open};
use crate::question::{Input, SetAside, Timestamp};
use crate::text::counted;
use crate::values;
use crate::wire::Inbox;

static NO_DRAFT: LazyLock<Draft> = LazyLock::new(Draft::default);

/// How a question stands with the person, on its own page or as a row.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Situation {
    /// An ending is on its way.
    pub is_sending: bool,
    pub is_dismissing: bool,
    pub change: Change,
    /// A press would be ignored for the moment, because the question has only just changed or moved.
    pub is_settling: bool,
    /// The same for a press on the notice of a change.
    pub is_notice_new: bool,
    pub takes_words: bool,
    pub has_draft: bool,
    /// Why the last press sent nothing.
    pub problem: Option<String>,
    /// Why the hub turned down what was sent.
    pub refusal: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SentComment {
    pub text: String,
    pub images: Vec<String>,
    pub is_stored: bool,
    /// When the hub stored it, which places it among the review's messages.
    pub ts: Timestamp,
}

/// What the person had entered that the ending does not hold.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Unsent {
    pub lines: Vec<String>,
    pub images: Vec<String>,
}

impl Unsent {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.images.is_empty()
    }
}

impl Desk {
    pub fn link(&self) -> Link {
        self.liveness.link
    }

    /// Empty until the hub has been heard.
    pub fn machine(&self) -> &str {
        &self.machine
    }

    pub fn inbox(&self) -> &Inbox {
        &self.inbox
    }

    pub fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
    }

    pub fn open(&self) -> Option<&Open> {
        self.open.as_ref()
    }

    /// The hub has no question with the id that is followed.
    pub fn is_locked_out(&self) -> bool {
        self.is_locked_out
    }

    pub fn is_missing(&self) -> bool {
        self.is_missing
    }

    pub fn draft(&self, id: &str) -> &Draft {
        self.drafts.get(id).unwrap_or(&NO_DRAFT)
    }

    pub fn situation(&self, id: &str) -> Situation {
        let (change, refusal) = (self.change_in(id), &self.draft(id).refusal);
        Situation {
            is_sending: self.is_sending(id),
            is_dismissing: self.dismissing.as_deref() == Some(id) && !self.has_ended(id),
            change,
            is_settling: change == Change::Arriving || !self.is_steady(id),
            is_notice_new: self.gaze.has_new_notice(id),
            takes_words: self.takes_words(id),
            has_draft: self.has_draft(id),
            problem: self.problem.as_ref().filter(|(about, _)| about == id).map(|(_, why)| why.clone()),
            refusal: (!refusal.is_empty()).then(|| format!("Not sent. {refusal} What you entered is kept.")),
        }
    }

    /// The questions with a refusal that the open question's own view does not show.
    pub fn refused_elsewhere(&self) -> Vec<String> {
        let is_elsewhere = |id: &String| self.followed.as_ref() != Some(id) || self.is_missing;
        let refused = self.drafts.iter().filter(|(id, draft)| !draft.refusal.is_empty() && is_elsewhere(id));
        refused.map(|(id, _)| id.clone()).collect()
    }

    /// The question that the person last ended here, once the hub has stored that.
    pub fn answered_here(&self) -> Option<&str> {
        self.ended_here.as_deref().filter(|id| self.has_ended(id))
    }

    pub fn has_ended(&self, id: &str) -> bool {
        match self.opened(id) {
            Some(open) => open.state.ending.is_some(),
            None => self.card(id).is_some_and(|card| card.ending.is_some()),
        }
    }

    pub fn takes_input(&self, id: &str) -> bool {
        (self.opened(id).is_some() || self.card(id).is_some()) && !self.has_ended(id) && !self.is_sending(id)
    }

    pub(super) fn is_sending(&self, id: &str) -> bool {
        self.outbox.inputs(id).any(Input::is_ending)
    }

    pub(super) fn takes_words(&self, id: &str) -> bool {
        match self.opened(id) {
            Some(open) => open.definition.takes_words(),
            None => self.card(id).is_some_and(|card| !card.wordless),
        }
    }

    pub(super) fn has_draft(&self, id: &str) -> bool {
        let draft = self.draft(id);
        !self.is_sending(id) && (draft.has_content() || self.has_ended(id) && !draft.reason.trim().is_empty())
    }

    /// What an ending would carry besides the values and the comment's text, such as "2 notes".
    pub fn extras(&self, id: &str) -> Vec<String> {
        let draft = self.draft(id);
        let counts = [
            (draft.notes_to_send().count(), "note"),
            (draft.images.len(), "image"),
            (draft.rejected_files.len(), "rejected file"),
        ];
        counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect()
    }

    /// The open question's comments, with those that are on their way.
    pub fn comments(&self) -> Vec<SentComment> {
        let Some(open) = &self.open else { return Vec::new() };
        let stored = &open.state.comments;
        let comment = |text: &String, images: &[String], ts: Option<Timestamp>| SentComment {
            text: text.clone(),
            images: images.to_vec(),
            is_stored: ts.is_some(),
            ts: ts.unwrap_or(Timestamp::MAX),
        };
        let sending = self.outbox.inputs(&open.id).filter_map(|input| match input {
            Input::Comment { text, images, .. } if text.is_empty() && images.is_empty() => None,
            Input::Comment { key, text, images, .. } if stored.iter().all(|sent| sent.key != *key) => {
                Some(comment(text, images, None))
            }
            _ => None,
        });
        stored.iter().map(|sent| comment(&sent.text, &sent.images, Some(sent.ts))).chain(sending).collect()
    }

    /// What the person had entered in the open question that an update took the place of.
    pub fn set_aside(&self) -> Vec<SetAside> {
        let Some(open) = &self.open else { return Vec::new() };
        let mut entries = open.state.set_aside.clone();
        if open.state.ending.is_none() {
            self.draft(&open.id).set_aside.iter().for_each(|entry| entry.clone().add_to(&mut entries));
        }
        entries
    }

    /// Empty until the open question has ended.
    pub fn unsent(&self) -> Unsent {
        let ended = self.open.as_ref().filter(|open| open.state.ending.is_some() && !self.is_sending(&open.id));
        let Some(Open { id, definition, state, .. }) = ended else { return Unsent::default() };
        let draft = self.draft(id);
        let changed =
            draft.changes.iter().filter(|(id, value)| !value.is_null() && state.values.get(*id) != Some(value));
        let entered = changed.chain(&draft.rejected).map(|(entry, value)| {
            let control = control_of(entry);
            SetAside { text: values::exact(value), ..SetAside::new(control, definition.spec.control(control), value) }
        });
        let values = entered.chain(draft.set_aside.clone()).map(|entry| format!("{}: {}", entry.label, entry.text));
        let is_new = |text: &&str| !text.is_empty() && state.comments.iter().all(|sent| sent.text != *text);
        let words = [draft.comment.trim(), draft.reason.trim()].into_iter().filter(is_new).map(str::to_owned);
        let notes = draft.notes_to_send().map(|note| format!("Note {}: {}", note.annotation.place(), note.in_words()));
        let files = draft.rejected_files.iter().map(|file| format!("Rejected: {file}"));
        Unsent { lines: values.chain(words).chain(notes).chain(files).collect(), images: draft.images.clone() }
    }
}
