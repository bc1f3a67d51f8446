//! What can be done to a question, and what comes of it.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{CloseReason, Ending, Event, NewReply, Note, SetAside};
use crate::read::Problems;
use crate::spec::Spec;
use crate::values::Values;

#[derive(Debug, Clone, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "most are inputs, and each is handled and dropped at once")]
pub enum Command {
    Update(Box<Update>),
    Close(Option<CloseReason>),
    /// The question with this id is the next round, which withdraws this one if it is open.
    FollowedBy(String),
    TabOpened,
    TabLeft,
    Input(Input),
}

/// An agent's change. All of it is applied, or none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Update {
    pub spec: Option<Spec>,
    /// An empty one removes the module.
    pub module: Option<String>,
    pub values: Values,
    #[serde(default)]
    pub replies: Vec<NewReply>,
    /// The sent notes with their places in `spec`. Only the hub works these out.
    #[serde(skip)]
    pub moved: Vec<Note>,
}

impl Update {
    pub fn has_only_replies(&self) -> bool {
        self.spec.is_none() && self.module.is_none() && self.values.is_empty() && !self.replies.is_empty()
    }
}

/// What only a tab can send.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Input {
    /// A gesture that is still under way.
    Interim(Values),
    Commit(Changes),
    /// A commit that may arrive again, late, and must not then undo what came after it.
    CommitOnce {
        key: u32,
        changes: Changes,
    },
    /// Words that do not wait for the answer: a comment, notes, or both.
    Comment {
        key: String,
        text: String,
        #[serde(default)]
        images: Vec<String>,
        #[serde(default)]
        notes: Vec<Note>,
    },
    /// Closes the thread of the note with this id, or opens it again.
    Resolve {
        id: String,
        is_resolved: bool,
    },
    Answer(Answer),
    /// Short for a `Close` that is a dismissal and carries only its reason.
    Dismiss {
        note: Option<String>,
    },
    Close(Closing),
    PreviewEvent {
        name: String,
        data: Value,
    },
    PreviewError {
        message: String,
        stack: String,
    },
}

/// Only what this tab changed, so that a stale tab overwrites nothing. `null` resets a control to "no opinion".
pub type Changes = Values;

/// A button press, with the changes and the comment that had not been sent yet.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Answer {
    pub action_id: Option<String>,
    /// The revision that the person was looking at.
    pub revision: Option<u32>,
    pub changes: Changes,
    pub comment: Option<String>,
    pub images: Vec<String>,
    pub notes: Vec<Note>,
    pub set_aside: Vec<SetAside>,
    /// The fingerprint of each value that was on show, in the order of the controls.
    pub shown: Vec<u64>,
    pub rejected_files: Vec<String>,
}

/// Ending a question without answering it, with all that had not been sent yet.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Closing {
    pub reason: CloseReason,
    /// The reason in the person's words.
    pub note: Option<String>,
    /// Those that no longer fit are set aside, since nothing may stop a person from saying no.
    pub changes: Changes,
    pub comment: Option<String>,
    pub images: Vec<String>,
    pub notes: Vec<Note>,
    pub set_aside: Vec<SetAside>,
    pub rejected_files: Vec<String>,
}

impl Input {
    pub fn committed(&self) -> Option<&Changes> {
        if let Self::Commit(changes) | Self::CommitOnce { changes, .. } = self { Some(changes) } else { None }
    }

    pub fn notes_mut(&mut self) -> Option<&mut Vec<Note>> {
        match self {
            Self::Comment { notes, .. } | Self::Answer(Answer { notes, .. }) | Self::Close(Closing { notes, .. }) => {
                Some(notes)
            }
            _ => None,
        }
    }

    pub fn is_ending(&self) -> bool {
        matches!(self, Self::Answer(_) | Self::Dismiss { .. } | Self::Close(_))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    /// Store the state with these events, in one transaction, before any other effect.
    Persist(Vec<Event>),
    /// Show the new state in every tab.
    Broadcast,
    /// Pass a drag frame to the other tabs.
    Relay(Values),
    /// Have the waiting agents look at the log.
    Wake,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Refusal {
    Invalid(Problems),
    /// The agent changed the question after the person last saw it.
    Stale,
    Ended(Ending),
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Invalid(problems) => problems.fmt(out),
            Self::Stale => out.write_str("The agent changed this question just now. Check it, then answer again."),
            Self::Ended(Ending::Finalized { .. }) => out.write_str("This question was already answered."),
            Self::Ended(Ending::Closed { .. }) => out.write_str("This question was already closed."),
        }
    }
}

impl std::error::Error for Refusal {}
