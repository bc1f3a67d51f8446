//! What a client reports and what a person decides, in terms that hold for every client.

use std::path::PathBuf;

use agentui_base::id;
use agentui_core::hook::Stage;
use serde_json::Value;

use crate::card::Card;

/// The outcome of a call that the client carried out.
pub const RAN: &str = "ran";

pub struct Event {
    /// The client's own id for the conversation.
    pub session: String,
    /// The subagent that it is about, or empty for the main agent.
    pub lane: String,
    pub project: PathBuf,
    pub moment: Moment,
}

pub enum Moment {
    Opened {
        is_resumed: bool,
    },
    TurnBegan,
    Asks(Ask),
    CallEnded {
        key: String,
        outcome: String,
    },
    /// With what the client asks as the turn ends, if anything.
    TurnEnded(Option<Ask>),
    Left,
}

pub struct Ask {
    /// Matches the key of the later [`Moment::CallEnded`].
    pub key: String,
    pub stage: Stage,
    pub card: Card,
}

#[derive(Debug, PartialEq)]
pub enum Decision {
    /// `grant` is the place of the lasting grant that was chosen. `remarks` are the person's notes and comments.
    Allow {
        grant: Option<usize>,
        remarks: String,
    },
    Refuse {
        reason: String,
    },
    /// For each question, the chosen labels and any free answer.
    Answers {
        answers: Vec<Vec<String>>,
        remarks: String,
    },
}

pub struct Reply {
    pub json: Value,
    /// The outcome that the client will report if it acts on this reply. `None` if it will report none.
    pub expected: Option<String>,
}

impl Event {
    /// From the fields that Claude Code, Codex and Gemini CLI have in common.
    pub fn of_hook(input: &Value, moment: Moment) -> Option<Self> {
        Some(Self {
            session: text(input, "session_id")?.to_owned(),
            lane: text(input, "agent_id").unwrap_or_default().to_owned(),
            project: text(input, "cwd")?.into(),
            moment,
        })
    }
}

/// A field that holds text which is not empty.
pub fn text<'a>(object: &'a Value, field: &str) -> Option<&'a str> {
    object[field].as_str().filter(|text| !text.is_empty())
}

/// Names a tool call, for clients whose permission request has no id. It leaves out what they change on the way.
pub fn call_key(input: &Value) -> Option<String> {
    let arguments = &input["tool_input"];
    let subject = match ["command", "file_path"].into_iter().find_map(|field| arguments.get(field)) {
        Some(subject) => subject,
        None if arguments.get("questions").is_some() => &arguments["questions"][0]["question"],
        None => arguments,
    };
    Some(format!("{} {}", text(input, "tool_name")?, id::digest(subject.to_string().as_bytes(), 8)))
}
