//! What a client's hook tells the hub. None of it can answer a card: it can only show one, or take it back.

use agentui_core::hook::Hook;
use serde::{Deserialize, Serialize};

use crate::NewQuestion;

/// A card that is withdrawn if its connection closes. The hub responds twice: with `Created`, and then with the
/// card's `Progress` once it has ended, or with `Done` once it is left to the terminal.
#[derive(Debug, Serialize, Deserialize)]
pub struct Hold {
    pub question: NewQuestion,
    pub hook: Hook,
    pub call: Call,
}

/// The tool call that a card is about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The subagent that makes it, or empty for the main agent.
    pub lane: String,
    pub key: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Signal {
    TurnBegan {
        lane: String,
    },
    /// The hook is passing on this card's answer. If the client acts on it, it reports `expected`, or nothing.
    Relayed {
        id: String,
        expected: Option<String>,
    },
    CallEnded {
        call: Call,
        outcome: String,
    },
    TurnEnded {
        lane: String,
    },
    /// The conversation has been closed or cleared.
    Left,
}

/// What is still to reach an agent.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outstanding {
    /// Its questions with an answer, a dismissal or a comment that it has not read.
    pub unread: Vec<String>,
    /// Whether it has any question that is open or unread.
    pub expects_news: bool,
}
