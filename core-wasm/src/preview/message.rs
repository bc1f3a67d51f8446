//! What the shell and the frame post to each other, as JSON text.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fault::Fault;
use crate::question::Definition;
use crate::values::Values;

/// Who changed the values. Only an agent's change is animated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    User,
    Agent,
}

impl Source {
    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Agent => "agent",
        }
    }

    /// The source of two changes that are drawn together. A finger must never wait for an animation.
    pub fn batched_with(self, other: Self) -> Self {
        if self == Self::User { self } else { other }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToFrame {
    /// The reply to `Ready`. The values follow at once.
    Start(Arc<Definition>),
    Values {
        values: Values,
        source: Source,
    },
    /// Nothing is written back from now on.
    Ended,
    Ping,
}

/// A module shares the frame with the code that sends these, so it can forge any of them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FromFrame {
    Ready,
    Pong,
    /// A pointer or a key went down in the frame.
    Pressed,
    Released,
    SetValues {
        values: Values,
        commit: bool,
    },
    Event {
        name: String,
        data: Value,
    },
    Error(Fault),
    /// The built-in views need a frame of this many pixels to show whole.
    NeedsHeight(u16),
}
