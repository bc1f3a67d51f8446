//! The index of every question that has been asked. It follows the questions, so that asking never waits for it.

mod indexing;
mod query;
mod searching;
mod words;

pub use indexing::{Batch, compact_a_little, is_behind, next_batch};
pub use searching::{askers, search};

use agentui_base::id;
use agentui_core::history::Outcome;

/// What a filter picks by. Labels are indexed as words that no text can give, so a filter costs what a word does.
enum Label<'a> {
    /// Every question has one of these two.
    Private(bool),
    Project(&'a str),
    Agent(&'a str),
    Outcome(Outcome),
}

impl Label<'_> {
    fn word(&self) -> String {
        let digest = |text: &str| id::digest(text.as_bytes(), 10);
        match self {
            Self::Private(is_private) => format!(" §h{}", u8::from(*is_private)),
            Self::Project(folder) => format!(" §p{}", digest(folder)),
            Self::Agent(name) => format!(" §a{}", digest(&name.to_lowercase())),
            Self::Outcome(outcome) => format!(" §o{}", outcome.name()),
        }
    }
}
