//! Which conversation a client's process is in now.
//!
//! A client keeps its MCP server when the person clears or switches the conversation, and tells only its hooks. So
//! the hook leaves a note under the client's process id, where the server finds it.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use agentui_base::data_dir::DataDir;

use crate::{AgentCli, launcher};

/// A client that is killed leaves its note behind.
const ABANDONED_AFTER: Duration = Duration::from_secs(90 * 24 * 60 * 60);

fn path(data: &DataDir, cli: &AgentCli) -> Option<PathBuf> {
    Some(data.session_notes().join(format!("{}-{}", cli.id, launcher::id()?)))
}

pub fn write(data: &DataDir, cli: &AgentCli, session: &str) -> anyhow::Result<()> {
    let Some(path) = path(data, cli) else { return Ok(()) };
    data.create()?;
    fs::create_dir_all(data.session_notes())?;
    for note in fs::read_dir(data.session_notes())?.flatten() {
        let age = note.metadata().ok().and_then(|file| file.modified().ok()?.elapsed().ok());
        if age.is_some_and(|age| age > ABANDONED_AFTER) {
            fs::remove_file(note.path()).ok();
        }
    }
    Ok(fs::write(path, session)?)
}

pub fn read(data: &DataDir, cli: &AgentCli) -> Option<String> {
    let path = path(data, cli).filter(|_| !crate::are_switched_off())?;
    fs::read_to_string(path).ok().filter(|session| !session.is_empty())
}

/// Leaves a note that is already about the next conversation.
pub fn remove(data: &DataDir, cli: &AgentCli, session: &str) {
    if let Some(path) = path(data, cli).filter(|_| read(data, cli).as_deref() == Some(session)) {
        fs::remove_file(path).ok();
    }
}
