//! The typed client: everything that asks a question, in any process, does it through [`Client`].

mod app;
pub mod banner;
pub mod browser;
mod control;
mod create;
mod error;
mod history;
mod hooks;
mod link;
mod patience;
mod prepared;
mod questions;
mod results;
mod shelves;

use std::path::PathBuf;
use std::sync::Arc;

pub use create::Created;
pub use error::CallError;
pub use prepared::Prepared;
pub use questions::{Updated, Waited};

use agentui_base::data_dir::DataDir;
use agentui_base::{id, runtime};

use link::Link;
use shelves::Shelves;

/// Set for the `agentui mcp` of a conversation's agent, so that its questions belong to that conversation.
pub const AGENT_ID_VARIABLE: &str = "AGENT_UI_AGENT_ID";

/// One agent, with an id that outlasts any hub. Dropping a call's future cancels the call.
#[derive(Clone)]
pub struct Client {
    link: Arc<Link>,
    shelves: Arc<Shelves>,
}

/// Who is asking, and what they may do.
#[derive(Debug, Clone)]
pub struct Caller {
    pub name: String,
    pub project: PathBuf,
    /// False in the hub, which asks for the models that a page talks to, and must open no path that they name.
    pub can_read_files: bool,
}

impl Client {
    pub fn new(data: DataDir) -> Self {
        Self::with_id(data, &id::random(16))
    }

    pub fn with_id(data: DataDir, agent_id: &str) -> Self {
        Self { link: Arc::new(Link::new(data, agent_id)), shelves: Arc::default() }
    }

    pub fn data(&self) -> &DataDir {
        self.link.data()
    }

    pub fn agent_id(&self) -> &str {
        self.link.agent_id()
    }

    /// Runs `work` on another thread, for whatever reads files or the store.
    pub async fn off_thread<T: Send + 'static>(&self, work: impl FnOnce(&Self) -> T + Send + 'static) -> T {
        let client = self.clone();
        runtime::off_thread(move || work(&client)).await
    }
}
