//! Our plugin, for a client that has plugins in place of hooks.

use std::path::Path;

use anyhow::ensure;
use serde_json::Value;

use super::HooksState;
use crate::server::Server;
use crate::user_file::{Mode, UserFile};

pub struct Plugin {
    text: String,
}

impl Plugin {
    pub fn new(source: &str, server: &Server) -> Self {
        let set = |text: &str, name: &str, value: &str| {
            text.replacen(
                &format!("const {name} = \"agentui\";"),
                &format!("const {name} = {};", Value::from(value)),
                1,
            )
        };
        Self { text: set(&set(source, "SERVER", server.name), "PROGRAM", &server.binary) }
    }

    pub fn state(&self, file: &UserFile) -> anyhow::Result<HooksState> {
        if !file.exists() {
            return Ok(HooksState::Absent);
        }
        ensure!(file.text().lines().next() == self.text.lines().next(), "it is another plugin; rename it");
        Ok(if file.text().lines().eq(self.text.lines()) { HooksState::Current } else { HooksState::Outdated })
    }

    pub fn write(&self, path: &Path, mode: Mode) -> anyhow::Result<()> {
        UserFile::read(path)?.replace(&self.text, mode)
    }

    pub fn delete(&self, path: &Path, mode: Mode) -> anyhow::Result<()> {
        let file = UserFile::read(path)?;
        if self.state(&file)? == HooksState::Outdated {
            file.back_up(mode)?;
        }
        file.delete(mode)?;
        if let (Mode::Write, Some(folder)) = (mode, path.parent()) {
            // This fails, as it should, if anything else is in the folder.
            std::fs::remove_dir(folder).ok();
        }
        Ok(())
    }
}
