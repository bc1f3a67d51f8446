//! Why the hub did not carry out a request.

use agentui_core::read::Problems;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum HubError {
    UnknownQuestion,
    /// The request breaks a rule, and the caller can correct it.
    Invalid(Problems),
    /// The hub could not do its part, as when the disk is full.
    Internal(String),
}

impl HubError {
    /// The error as problems with a call's arguments.
    pub fn into_problems(self) -> Problems {
        match self {
            Self::UnknownQuestion => {
                Problems::one("sessionId", "no question has this id; ui_get_state with no id lists this project's")
            }
            Self::Invalid(problems) => problems,
            Self::Internal(message) => Problems::one("hub", message),
        }
    }
}
