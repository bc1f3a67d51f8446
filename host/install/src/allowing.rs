//! `--allow-tools`: letting a client run this server's own tools without asking. Nothing else is ever allowed.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::Outcome;
use crate::clients::{Client, ClientId};
use crate::config::lists;
use crate::entry::Change;
use crate::server::Server;
use crate::settings::Settings;
use crate::user_file::{Mode, UserFile};

const SECTION: &str = "permissions";
const LIST: &str = "allow";

/// Where a client keeps that permission.
pub struct Allowance<'a> {
    pub path: PathBuf,
    client: &'a Client,
    server: &'a Server,
}

impl<'a> Allowance<'a> {
    /// `None` for a client that does not ask before our tools, or has no such setting that we know of.
    pub fn of(client: &'a Client, server: &'a Server) -> Option<Self> {
        let path = match client.id {
            ClientId::ClaudeCode => client.folder.join("settings.json"),
            ClientId::GeminiCli => client.config.clone(),
            _ => return None,
        };
        Some(Self { path, client, server })
    }

    /// Gemini CLI has it in the server's own entry, so it goes when that does.
    fn is_in_entry(&self) -> bool {
        self.path == self.client.config
    }

    pub fn is_given(&self) -> bool {
        let settings = UserFile::read(&self.path).and_then(|file| lists::read(file.text())).unwrap_or_default();
        match self.is_in_entry() {
            true => settings[self.client.section][self.server.name]["trust"] == true,
            false => has_rule(&settings, self.server),
        }
    }

    pub fn install(&self, mode: Mode) -> anyhow::Result<Outcome> {
        if self.is_given() {
            return Ok(Outcome::Current);
        }
        let settings = Settings::read(&self.path, self.client, self.server)?;
        let text = match self.is_in_entry() {
            true => self.client.slot(self.server).write(settings.text(), &[trust()])?,
            false => lists::insert(settings.text(), SECTION, LIST, None, &rule(self.server))?,
        };
        settings.save(&text, mode)?;
        if !self.is_in_entry() {
            self.receipt()?.replace_without_backup(&format!("AgentUI added {}.\n", rule(self.server)), mode)?;
        }
        Ok(Outcome::Added)
    }

    /// A rule looks the same whoever added it, so a file beside the settings says that we did.
    fn receipt(&self) -> anyhow::Result<UserFile> {
        UserFile::read(&self.path.with_added_extension("agentui-allowed"))
    }

    /// `None` if there is nothing of ours to remove.
    pub fn uninstall(&self, mode: Mode) -> anyhow::Result<Option<Outcome>> {
        let receipt = self.receipt()?;
        if receipt.text().is_empty() {
            return Ok(None);
        }
        let is_given = self.is_given();
        if is_given {
            let settings = Settings::read(&self.path, self.client, self.server)?;
            settings.save(&remove_rule(settings.text(), &settings.original(), self.server)?, mode)?;
        }
        receipt.delete(mode).map(|()| is_given.then_some(Outcome::Removed))
    }
}

pub fn trust() -> Change {
    Change::Set("trust", json!(true))
}

fn rule(server: &Server) -> Value {
    format!("mcp__{}__*", server.name).into()
}

fn has_rule(settings: &Value, server: &Server) -> bool {
    settings[SECTION][LIST].as_array().is_some_and(|rules| rules.contains(&rule(server)))
}

pub fn remove_rule(text: &str, original: &Value, server: &Server) -> anyhow::Result<String> {
    lists::remove(text, SECTION, original, |list, item| list == LIST && *item == rule(server))
}
