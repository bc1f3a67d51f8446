//! What an agent is doing, as far as the hub can tell.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Activity {
    pub turn: Turn,
    /// The question that each of its waiting calls is about. `None` is a wait for any of its own.
    pub waits: Vec<Option<String>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Turn {
    /// Also what is assumed of a client that has no hooks.
    #[default]
    Working,
    Idle,
    /// Idle, with a hook standing by to wake it.
    Wakeable,
    Waking,
}

/// How an agent stands towards one of its questions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stance {
    Blocked,
    Present(Turn),
    Gone,
}

impl Activity {
    pub fn towards(&self, question_id: &str, is_connected: bool) -> Stance {
        match self.turn {
            _ if self.waits.iter().any(|id| id.as_deref().is_none_or(|id| id == question_id)) => Stance::Blocked,
            // A resumed conversation can be woken before it has called any tool, and so before it has connected.
            Turn::Working | Turn::Idle if !is_connected => Stance::Gone,
            turn => Stance::Present(turn),
        }
    }
}
