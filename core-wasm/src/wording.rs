//! What the page and the terminal both say about a question.

use crate::activity::{Stance, Turn};
use crate::question::{CloseReason, Ending, Timestamp};
use crate::wire::Row;

pub fn age(elapsed: Timestamp) -> String {
    match elapsed / 60_000 {
        ..1 => "just now".to_owned(),
        minutes @ ..60 => format!("{minutes} min ago"),
        minutes @ ..2_880 => format!("{} h ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1_440),
    }
}

impl Row {
    /// What the agent of an open question is doing, as a tone and a text.
    pub fn stance_in_words(&self, is_stale: bool) -> (&'static str, &'static str) {
        match self.stance() {
            _ if self.is_in_terminal() => ("warn", "Waiting in its terminal"),
            _ if self.hook.is_some() => ("live", "Agent is waiting for this answer"),
            Stance::Blocked => ("live", "Agent is waiting for this answer"),
            _ if self.is_from_library() => ("plain", "Your answer will be kept for this project's agents"),
            Stance::Present(Turn::Working) if is_stale => ("warn", "Stale: the agent may have moved on"),
            Stance::Present(Turn::Working) => ("live", "Waiting for you. Agent is working"),
            Stance::Present(Turn::Idle) => ("plain", "Agent is idle until you prompt it"),
            Stance::Present(Turn::Wakeable) => ("plain", "Agent is idle: your answer will wake it"),
            Stance::Present(Turn::Waking) => ("accent", "Agent is being woken"),
            Stance::Gone => ("warn", "Agent gone: your answer will be kept"),
        }
    }

    /// How it ended, in a few words.
    pub fn outcome_in_words(&self) -> Option<String> {
        let words = match self.card.ending.as_ref()? {
            Ending::Finalized { .. } => self.card.choice_label.as_deref().unwrap_or("Answered"),
            Ending::Closed { reason: Some(CloseReason::Dismissed | CloseReason::Cleared), .. } => "Dismissed",
            Ending::Closed { reason: None, .. } if self.hook.is_some() || self.is_from_library() => "Withdrawn",
            Ending::Closed { reason: None, .. } => "Withdrawn by the agent",
        };
        Some(words.to_owned())
    }

    /// How far its ending has got on the way to the agent. `has_sequel` says that another question follows it.
    pub fn delivery_in_words(&self, has_sequel: bool) -> String {
        if let Some(hook) = self.hook {
            return hook.explain(&self.asker.name, self.card.ending.as_ref());
        }
        let is_withdrawn = matches!(self.card.ending, Some(Ending::Closed { reason: None, .. }));
        let words = match self.stance() {
            _ if is_withdrawn && has_sequel => "It goes on in a new round, and your notes with it.",
            _ if is_withdrawn => "It no longer needs an answer.",
            _ if self.read => "Read by the agent.",
            Stance::Present(Turn::Waking) => "Sent. The agent is being woken.",
            Stance::Present(Turn::Idle | Turn::Wakeable) => {
                "Sent. The agent is idle, and will find it once you prompt it."
            }
            Stance::Present(Turn::Working) | Stance::Blocked => "Sent. The agent has not read it yet.",
            Stance::Gone => "Sent. The agent has gone, so it is kept for the next one.",
        };
        words.to_owned()
    }
}
