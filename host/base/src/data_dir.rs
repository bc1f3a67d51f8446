//! The data folder, and the name of everything in it.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::{Channel, platform};

/// Stands for a question's id when a result is about several.
pub const NO_QUESTION: &str = "other";

#[derive(Debug, Clone)]
pub struct DataDir(PathBuf);

impl DataDir {
    /// Reads HOME and no XDG variable: some clients strip those, and every agent must find the same folder.
    pub fn locate(channel: Channel) -> anyhow::Result<Self> {
        let path = match std::env::var_os("AGENT_UI_DATA_DIR").filter(|dir| !dir.is_empty()) {
            Some(dir) => PathBuf::from(dir),
            None => std::env::home_dir()
                .context("there is no home folder; set HOME or AGENT_UI_DATA_DIR")?
                .join(format!(".{}", channel.command_name())),
        };
        Ok(Self::at(std::path::absolute(path)?))
    }

    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    pub fn create(&self) -> anyhow::Result<()> {
        platform::create_private_dir(&self.0)
            .with_context(|| format!("cannot create the data folder {}", self.0.display()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn config(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    pub fn database(&self) -> PathBuf {
        self.0.join("agentui.db")
    }

    /// Images, modules and long texts, each in a file that is named by its content.
    pub fn blobs(&self) -> PathBuf {
        self.0.join("blobs")
    }

    /// The user's own widgets.
    pub fn library(&self) -> PathBuf {
        let chosen = std::env::var_os("AGENT_UI_LIBRARY_DIR").and_then(|dir| std::path::absolute(dir).ok());
        chosen.unwrap_or_else(|| self.0.join("library"))
    }

    pub fn token(&self) -> PathBuf {
        self.0.join("token")
    }

    /// Whoever holds a lock on this file is the hub.
    pub fn hub_lock(&self) -> PathBuf {
        self.0.join("hub.lock")
    }

    /// `None` while a hub holds the lock. The system lets go of it when that process ends, however it ends.
    pub fn try_hub_lock(&self) -> anyhow::Result<Option<File>> {
        let path = self.hub_lock();
        let cannot = || format!("cannot lock {}", path.display());
        let file = File::options().create(true).append(true).read(true).open(&path).with_context(cannot)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).with_context(cannot),
        }
    }

    /// Where hooks note which conversation each client is in.
    pub fn session_notes(&self) -> PathBuf {
        self.0.join("sessions")
    }

    /// What a person has entered in a terminal and not sent, which a browser keeps in its own storage.
    pub fn terminal_drafts(&self) -> PathBuf {
        self.0.join("drafts")
    }

    /// Copies of the executable.
    pub fn programs(&self) -> PathBuf {
        self.0.join("bin")
    }

    pub fn hub_log(&self) -> PathBuf {
        self.0.join("hub.log")
    }

    /// Where a question's results go when they are too large for a tool call.
    pub fn question_files(&self, id: &str) -> PathBuf {
        self.0.join("files").join(id)
    }
}
