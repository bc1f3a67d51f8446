//! The agent CLIs that have hooks. All that differs between them is in one file for each.

mod claude_code;
mod codex;
mod gemini_cli;
mod opencode;

pub use claude_code::CLAUDE_CODE;
pub use codex::CODEX;
pub use gemini_cli::GEMINI_CLI;
pub use opencode::OPENCODE;

use agentui_base::data_dir::DataDir;
use agentui_base::id;
use serde_json::{Map, Value};

use crate::event::{Decision, Event, Reply};
use crate::waking::Waking;

#[derive(Debug)]
pub enum Setup {
    /// Entries under `hooks` in this JSON file of the client's folder.
    Hooks { file: &'static str, timeout_units_a_second: u64, subscriptions: &'static [Subscription] },
    /// A script in this subfolder. It has `"agentui"` in the two places that name the program and the server.
    Plugin { folder: &'static str, source: &'static str },
}

#[derive(Debug)]
pub struct Subscription {
    pub event: &'static str,
    pub matcher: Option<&'static str>,
    pub timeout_seconds: u64,
    /// Settings of the hook that are set to true.
    pub flags: &'static [&'static str],
}

impl Subscription {
    /// The hook only tells the hub, and ends.
    const fn brief(event: &'static str) -> Self {
        Self { event, matcher: None, timeout_seconds: 3, flags: &[] }
    }

    /// The hook may wait for the person.
    const fn patient(event: &'static str, matcher: Option<&'static str>) -> Self {
        Self { event, matcher, timeout_seconds: 24 * 60 * 60, flags: &[] }
    }
}

/// A call of one of our tools, as the MCP server got it.
pub struct ToolCall<'a> {
    pub data: &'a DataDir,
    pub meta: &'a Map<String, Value>,
    pub arguments: &'a mut Map<String, Value>,
}

pub struct AgentCli {
    /// As in `agentui hook ID`.
    pub id: &'static str,
    pub name: &'static str,
    pub setup: Setup,
    /// Whether one MCP server serves several conversations at once.
    pub shares_its_server: bool,
    pub(crate) read: fn(&Value) -> Option<Event>,
    /// False for a headless run.
    pub(crate) is_attended: fn(&Value) -> bool,
    /// Words a decision on the event that `read` was given. `None` if the client has to ask for itself.
    pub(crate) reply: fn(&Value, &Decision) -> Option<Reply>,
    pub(crate) waking: Waking,
    pub(crate) session_of: fn(ToolCall) -> Option<String>,
}

impl AgentCli {
    pub const ALL: [&Self; 4] = [&CLAUDE_CODE, &CODEX, &GEMINI_CLI, &OPENCODE];

    pub fn with_id(id: &str) -> Option<&'static Self> {
        Self::ALL.into_iter().find(|cli| cli.id == id)
    }

    /// The same in every process of one conversation, so that its questions stay its own when it is resumed.
    pub(crate) fn agent_id(&self, session: &str) -> String {
        id::digest(format!("{} {session}", self.id).as_bytes(), 8)
    }

    /// The agent id of the conversation that makes this call, if the client tells.
    pub fn agent_behind(&self, call: ToolCall) -> Option<String> {
        (self.session_of)(call).filter(|session| !session.is_empty()).map(|session| self.agent_id(&session))
    }
}
