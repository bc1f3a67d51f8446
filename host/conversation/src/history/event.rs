//! What history tells the surfaces.

use serde::Serialize;

use crate::turn::{Action, AnswerInWords, AskedQuestion, ConversationId, Status, SurfaceId, Usage};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HistoryEvent {
    pub surface: SurfaceId,
    pub change: Change,
}

/// Serialised, these are the lines of `--json`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Change {
    Started {
        conversation_id: ConversationId,
    },
    Updated {
        conversation_id: ConversationId,
        #[serde(flatten)]
        update: Update,
    },
    StatusChanged {
        conversation_id: ConversationId,
        status: Status,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<String>,
    },
    Restored {
        conversation_id: ConversationId,
    },
    Cleared,
    Split {
        conversation_id: ConversationId,
        new_half: ConversationId,
    },
    Removed {
        conversation_id: ConversationId,
    },
    Deleted {
        conversation_id: ConversationId,
    },
    Transferred {
        conversation_id: ConversationId,
        to: SurfaceId,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Update {
    /// The next piece of the reply, and only that piece.
    Text(String),
    /// A remark about the request, such as a retry. It is no part of the reply.
    Notice(String),
    /// The turn now waits until its surface decides.
    Action(Action),
    Question(AskedQuestion),
    Answer(AnswerInWords),
    /// The whole turn's, just before it ends.
    Usage(Usage),
}
