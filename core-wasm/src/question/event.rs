//! A question's log.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Annotation, Timestamp};
use crate::values::Values;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// From 1, for each question.
    pub seq: u32,
    pub ts: Timestamp,
    #[serde(flatten)]
    pub kind: EventKind,
}

/// Drag frames are not here: they are relayed between tabs and never logged, so they cannot wake anyone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum EventKind {
    SessionCreated,
    SpecUpdated,
    ClientConnected,
    ClientDisconnected,
    PreviewEvent {
        name: String,
        data: Value,
    },
    ValuesCommitted {
        values: Values,
        touched: Vec<String>,
    },
    Comment {
        text: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        images: Vec<String>,
        /// The notes that came with it, and the threads in which the person answered.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        annotations: Vec<Annotation>,
    },
    Action {
        action_id: String,
    },
    PreviewError {
        message: String,
        stack: String,
    },
    Finalized {
        #[serde(skip_serializing_if = "Option::is_none")]
        choice: Option<String>,
    },
    Closed {
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<CloseReason>,
        #[serde(skip_serializing_if = "Option::is_none")]
        note: Option<String>,
    },
}

/// Why a person ended a question without answering. An agent's own close has no reason.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CloseReason {
    #[default]
    Dismissed,
    Cleared,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wake {
    Values,
    Comment,
    Error,
    Finalize,
}

impl Wake {
    pub const NAMED: [(&str, Self); 4] =
        [("values", Self::Values), ("comment", Self::Comment), ("error", Self::Error), ("finalize", Self::Finalize)];
}

impl EventKind {
    pub fn wake(&self) -> Option<Wake> {
        match self {
            Self::SessionCreated
            | Self::SpecUpdated
            | Self::ClientConnected
            | Self::ClientDisconnected
            | Self::PreviewEvent { .. } => None,
            Self::ValuesCommitted { .. } => Some(Wake::Values),
            Self::Comment { .. } | Self::Action { .. } => Some(Wake::Comment),
            Self::PreviewError { .. } => Some(Wake::Error),
            Self::Finalized { .. } | Self::Closed { .. } => Some(Wake::Finalize),
        }
    }

    /// Things that happen just because a tab is open. They do not keep a question from going stale.
    pub(super) fn is_passive(&self) -> bool {
        matches!(self, Self::ClientConnected | Self::ClientDisconnected | Self::PreviewEvent { .. })
    }
}
