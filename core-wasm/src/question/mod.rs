//! The question state machine: a command and the time go in, and effects come out as data.

mod annotation;
mod apply;
mod command;
mod event;
mod output;
mod review;
mod set_aside;

pub use annotation::{Annotation, Author, Note, NoteStage, Region, Reply, Rewrite, Side, is_image_name};
pub use apply::RELAY_INTERVAL_MS;
pub use command::{Answer, Changes, Closing, Command, Effect, Input, Refusal, Update};
pub use event::{CloseReason, Event, EventKind, Wake};
pub use output::{Output, OutputComment};
pub use review::{NewReply, Review, Sequel, is_same_evidence};
pub use set_aside::SetAside;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::content::Block;
use crate::plan::{Plan, plan_preview};
use crate::read::Problems;
use crate::spec::Spec;
use crate::values::{self, Values};

/// Milliseconds since the Unix epoch.
pub type Timestamp = i64;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub id: String,
    pub definition: Arc<Definition>,
    pub state: State,
}

/// The part that only the agent changes. It can be megabytes, so it is stored and sent apart from the state.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    pub origin: Origin,
    pub spec: Spec,
    pub module: Option<String>,
    /// Answering lets a program run. Only a page with the token may, and no agent may change what it shows.
    #[serde(default)]
    pub needs_token: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// `ui_ask`, which keeps the question in the description when it was also given a title.
    Ask,
    /// `ui_ask`, after an update that left the question in the title.
    RevisedAsk,
    Create,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct State {
    /// Counts the agent's updates. An answer names the one that it was given to.
    pub revision: u32,
    /// The last revision that changed what is asked or shown, or 0. Pushed values do not count.
    pub changed_in: u32,
    pub last_seq: u32,
    pub values: Values,
    /// The agent's recommendations, which a reset returns to.
    pub suggested: Values,
    /// The controls that the person set, in the order of the controls.
    pub touched: Vec<String>,
    /// The keys of the latest commits.
    pub commit_keys: Vec<u32>,
    pub comments: Vec<Comment>,
    /// Every note that has been sent in this review, in order. Read them with [`Self::sent_notes`].
    pub notes: Vec<Note>,
    #[serde(skip_serializing_if = "Review::is_default")]
    pub review: Review,
    /// The files of a `partial` diff that the answer leaves out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rejected_files: Vec<String>,
    /// What the person had entered that an update took the place of.
    pub set_aside: Vec<SetAside>,
    /// The controls whose answered values came from another tab, and had not reached the one that answered.
    pub set_elsewhere: Vec<String>,
    pub ending: Option<Ending>,
    pub created_at: Timestamp,
    /// The last change by the agent or the person. Looking is no change.
    pub updated_at: Timestamp,
    pub seen: bool,
    /// The preview's errors since the agent last changed it, so that each is reported once.
    pub preview_errors: Vec<String>,
    /// How many preview events have been logged, and their bytes.
    pub preview_events: usize,
    pub preview_event_bytes: usize,
    #[serde(skip)]
    pace: apply::Pace,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comment {
    pub ts: Timestamp,
    pub text: String,
    /// File names among the question's files.
    #[serde(default)]
    pub images: Vec<String>,
    /// Chosen by the tab, so that sending it again after a lost acknowledgement adds nothing.
    pub key: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Finalized { choice: Option<String> },
    Closed { reason: Option<CloseReason>, note: Option<String> },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Active,
    Finalized,
    Closed,
}

impl Question {
    /// Starting values that do not fit fall back to the defaults, and come back as warnings.
    pub fn create(id: String, definition: Definition, starting: &Values, now: Timestamp) -> (Self, Event, Problems) {
        let (starting, warnings) = values::check(&definition.spec, starting);
        let mut values = values::defaults(&definition.spec);
        values.extend(starting);
        let mut state = State { revision: 1, suggested: values.clone(), values, created_at: now, ..State::default() };
        let event = state.record(EventKind::SessionCreated, now);
        (Self { id, definition: Arc::new(definition), state }, event, warnings)
    }

    pub fn spec(&self) -> &Spec {
        &self.definition.spec
    }

    /// The person's notes, however the question ended.
    pub fn annotations(&self) -> Vec<Annotation> {
        self.state.sent_notes().map(Note::for_agent).collect()
    }

    pub fn untouched(&self) -> Vec<String> {
        self.state.values.keys().filter(|id| !self.state.touched.contains(id)).cloned().collect()
    }
}

impl Definition {
    pub const MODULE_OR_APP: &str =
        "the preview is a module, or preview.url or path, and not both; previewModule: \"\" removes the module";

    /// The first required control that `values` leaves empty, and what to tell the person.
    pub fn lacking(&self, values: &Values) -> Option<(&str, &'static str)> {
        self.spec.controls.iter().find_map(|control| {
            Some((control.id.as_str(), control.kind.constraint().lacking(values.get(&control.id)?)?))
        })
    }

    /// Whether the person may reject some files of a diff, and answer for the rest.
    pub fn is_partial(&self) -> bool {
        self.spec.content.iter().any(|block| matches!(block, Block::Diff(diff) if diff.partial))
    }

    pub fn plan(&self) -> Plan {
        plan_preview(&self.spec, self.module.is_some())
    }

    /// What was asked.
    pub fn wording(&self) -> &str {
        self.spec.description.as_deref().filter(|_| self.origin == Origin::Ask).unwrap_or(&self.spec.title)
    }

    /// False for an approval, whose receiver takes a verdict and nothing else.
    pub fn takes_words(&self) -> bool {
        !self.needs_token || self.spec.comment.enabled
    }

    /// The origin once `spec` has replaced this one. A description stays the question only in a spec that is
    /// recognisably the same, with its title or its description unchanged.
    fn origin_with(&self, spec: &Spec) -> Origin {
        let is_like = spec.title == self.spec.title || spec.description == self.spec.description;
        match self.origin {
            Origin::Ask if self.spec.description.is_some() && is_like => Origin::Ask,
            Origin::Ask | Origin::RevisedAsk if spec.description.is_some() => Origin::RevisedAsk,
            other => other,
        }
    }

    /// Whether the person may answer with a comment and none of the options.
    pub fn offers_something_else(&self) -> bool {
        self.origin != Origin::Create && self.spec.actions.len() >= 2 && self.spec.comment.enabled
    }

    /// Someone who asked a question wants its answer, and not each step towards it.
    pub fn usual_wakes(&self) -> &'static [Wake] {
        match self.origin {
            Origin::Ask | Origin::RevisedAsk => &[Wake::Comment, Wake::Error, Wake::Finalize],
            Origin::Create => &[Wake::Values, Wake::Comment, Wake::Error, Wake::Finalize],
        }
    }
}

impl Ending {
    pub fn status_of(ending: Option<&Self>) -> Status {
        match ending {
            None => Status::Active,
            Some(Self::Finalized { .. }) => Status::Finalized,
            Some(Self::Closed { .. }) => Status::Closed,
        }
    }
}

impl State {
    pub fn status(&self) -> Status {
        Ending::status_of(self.ending.as_ref())
    }

    pub fn choice(&self) -> Option<&str> {
        match &self.ending {
            Some(Ending::Finalized { choice }) => choice.as_deref(),
            Some(Ending::Closed { .. }) | None => None,
        }
    }

    fn record(&mut self, kind: EventKind, now: Timestamp) -> Event {
        self.last_seq += 1;
        if !kind.is_passive() {
            self.updated_at = now;
        }
        Event { seq: self.last_seq, ts: now, kind }
    }
}
