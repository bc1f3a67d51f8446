//! A card that stands for a client's own prompt, and how it stands between the inbox and the terminal.

use serde::{Deserialize, Serialize};

use crate::question::{Ending, Timestamp};

/// The inbox counts as watched for this long after the person's last input.
pub const WATCHED_FOR_MS: Timestamp = 60_000;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hook {
    pub subject: Subject,
    pub stage: Stage,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Subject {
    Plan,
    Questions,
    Permission,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    /// The terminal asks too, and the first answer wins.
    Racing,
    /// The terminal shows nothing until the hook lets go.
    Held,
    /// Only the terminal can answer.
    InTerminal,
    /// The client has done as the inbox answered.
    Taken,
    /// The client had an answer from its terminal first.
    Overtaken,
}

impl Hook {
    /// What to tell the person about the client's side. `client` is its name.
    pub fn explain(self, client: &str, ending: Option<&Ending>) -> String {
        match (ending, self.stage) {
            (None, Stage::Held) => format!("{client} shows no prompt of its own while you are here."),
            (None, Stage::InTerminal) => format!("{client} is waiting in its terminal. Answer it there."),
            (None, Stage::Racing | Stage::Taken | Stage::Overtaken) => {
                format!("{client} is also asking in its terminal. The first answer wins.")
            }
            (Some(Ending::Closed { reason: None, .. }), _) => "It was left to the terminal.".to_owned(),
            (Some(Ending::Closed { .. }), _) => format!("Nothing was decided here. {client} asks in its terminal."),
            (Some(Ending::Finalized { .. }), Stage::Taken) => format!("{client} did as you answered."),
            (Some(Ending::Finalized { .. }), Stage::Overtaken) => {
                "The terminal answered first, so this answer was not used.".to_owned()
            }
            (Some(Ending::Finalized { .. }), Stage::Racing) => {
                format!("Sent. Until {client} confirms it, the terminal may have answered first.")
            }
            (Some(Ending::Finalized { .. }), Stage::Held | Stage::InTerminal) => match self.subject {
                Subject::Plan => format!("Now confirm it in {client}'s terminal."),
                Subject::Questions | Subject::Permission => format!("On its way to {client}."),
            },
        }
    }
}
