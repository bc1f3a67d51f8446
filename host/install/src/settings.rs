//! A client's JSON settings, in which more than one step of the installer may have a part.

use std::path::Path;

use serde_json::Value;

use crate::allowing;
use crate::clients::Client;
use crate::config::lists;
use crate::hooks::Hooks;
use crate::server::Server;
use crate::user_file::{Mode, UserFile};

pub struct Settings {
    file: UserFile,
    /// The installer made the file, so there is nothing of the person's to back up or to leave behind.
    is_only_ours: bool,
}

impl Settings {
    pub fn read(path: &Path, client: &Client, server: &Server) -> anyhow::Result<Self> {
        let file = UserFile::read(path)?;
        let mut theirs = allowing::remove_rule(file.text(), &Value::Null, server)?;
        if let Some(hooks) = Hooks::of(client, server) {
            theirs = hooks.taken_out_of(&theirs)?;
        }
        if path == client.config && client.slot(server).read(&theirs)?.is_some() {
            theirs = client.slot(server).remove(&theirs, false)?;
        }
        let is_only_ours =
            theirs != file.text() && is_blank(&theirs) && file.backup_text().is_none() && !path.is_symlink();
        Ok(Self { file, is_only_ours })
    }

    pub fn text(&self) -> &str {
        self.file.text()
    }

    /// The settings from before the installer first changed them, or null.
    pub fn original(&self) -> Value {
        self.file.backup_text().and_then(|text| lists::read(&text).ok()).unwrap_or_default()
    }

    pub fn save(&self, text: &str, mode: Mode) -> anyhow::Result<()> {
        match self.is_only_ours {
            true if is_blank(text) => self.file.delete(mode),
            true => self.file.replace_without_backup(text, mode),
            false => self.file.replace(text, mode),
        }
    }
}

fn is_blank(text: &str) -> bool {
    text.split_whitespace().collect::<String>() == "{}"
}
