//! Lets a turn put questions to the person through the inbox, and wait for as long as they take.

mod approval;
mod in_words;
mod inbox;
mod leftovers;
mod mcp;
mod model_call;

use std::sync::Mutex;
use std::sync::atomic::AtomicU32;

use agentui_base::data_dir::DataDir;
use agentui_client::{Caller, Client};
use agentui_core::conversation::asker_id;

use super::config::Target;
use super::turn::ConversationId;

pub use approval::{Approval, Evidence, Offer, OfferKind, Verdict};
pub(crate) use in_words::in_words;
pub(crate) use leftovers::Leftovers;
pub use model_call::{CallResult, OfferedTool};

/// A surface's consent to questions. Without it a backend is offered no tool.
#[derive(Clone)]
pub struct Asking {
    pub data: DataDir,
    pub can_open_browser: bool,
    pub can_read_files: bool,
}

/// One turn's line to the inbox.
pub struct Inquirer {
    asking: Asking,
    client: Client,
    caller: Caller,
    /// Whether an agent is allowed each single step without a question.
    autoexecutes: bool,
    /// The questions that the turn is waiting on.
    waiting: Mutex<Vec<String>>,
    /// The open questions that an agent asked through `agentui mcp`.
    asked_over_mcp: Mutex<Vec<String>>,
    invalid_calls: AtomicU32,
}

impl Inquirer {
    pub(super) fn new(asking: Asking, conversation: &ConversationId, target: &Target, autoexecutes: bool) -> Self {
        let name = target.choice.model.clone().or(target.choice.backend.clone()).unwrap_or_default();
        Self {
            client: Client::with_id(asking.data.clone(), &asker_id(&conversation.to_string())),
            caller: Caller { name, project: target.folder.clone(), can_read_files: asking.can_read_files },
            asking,
            autoexecutes,
            waiting: Mutex::default(),
            asked_over_mcp: Mutex::default(),
            invalid_calls: AtomicU32::new(0),
        }
    }
}
