//! Conversations in the page. Each tab is a surface, which the hub keeps while the tab reloads.
//!
//! They have a thread to themselves, since they wait for the database and render long replies.

mod feed;
mod screen;
mod socket;
mod tab;
mod transcript;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use agentui_base::data_dir::DataDir;
use agentui_base::runtime;
use agentui_base::sync::lock;
use agentui_conversation::config::Environment;
use agentui_conversation::history::History;
use agentui_conversation::turn::ConversationId;
use agentui_protocol::Handover;
use tokio::runtime::Handle;

use tab::TabSurface;

pub(super) use socket::upgrade;

pub struct Conversations {
    data: DataDir,
    /// Opened for the first tab that wants it.
    history: Mutex<Option<Arc<History>>>,
    /// Started for the first tab too.
    runtime: Mutex<Option<Handle>>,
    handover: Mutex<Handover>,
    /// By the key that each page chose for itself.
    tabs: Mutex<HashMap<String, Arc<TabSurface>>>,
}

impl Conversations {
    pub fn new(data: DataDir) -> Self {
        Self {
            data,
            history: Mutex::default(),
            runtime: Mutex::default(),
            handover: Mutex::default(),
            tabs: Mutex::default(),
        }
    }

    pub fn receive(&self, handover: Handover) {
        lock(&self.handover).absorb(handover);
    }

    pub fn is_streaming(&self) -> bool {
        lock(&self.tabs).values().any(|tab| !tab.model.streaming().is_empty())
    }

    fn runtime(&self) -> std::io::Result<Handle> {
        Ok(match &mut *lock(&self.runtime) {
            Some(runtime) => runtime.clone(),
            unstarted => unstarted.insert(runtime::start_another()?).clone(),
        })
    }

    fn tab(&self, key: String) -> anyhow::Result<Arc<TabSurface>> {
        let history = match &mut *lock(&self.history) {
            Some(history) => history.clone(),
            unopened => unopened.insert(History::open(&self.data)?).clone(),
        };
        let mut tabs = lock(&self.tabs);
        // A socket holds the only other reference.
        tabs.retain(|known, tab| *known == key || Arc::strong_count(tab) > 1 || !tab.is_abandoned());
        Ok(tabs.entry(key).or_insert_with(|| TabSurface::start(history)).clone())
    }

    /// Where a new conversation runs. The hub's own folder is the data folder, which is no place for an agent.
    fn usual_folder(&self) -> PathBuf {
        lock(&self.handover).folder.clone().or_else(std::env::home_dir).unwrap_or_else(std::env::temp_dir)
    }

    fn environment(&self, folder: PathBuf) -> Environment {
        let handover = lock(&self.handover);
        let handed = handover.variables.iter().map(|(name, value)| (name.into(), value.into()));
        Environment::new(folder, std::env::vars_os().chain(handed))
    }

    /// The tab that is streaming into this conversation. It may have been closed since.
    fn streamer(&self, id: &ConversationId) -> Option<Arc<TabSurface>> {
        lock(&self.tabs).values().find(|tab| tab.model.streaming().contains(id)).cloned()
    }
}
