//! A client's hooks: entries in its settings, or a plugin file.

mod entries;
mod plugin;

use std::path::PathBuf;

use agentui_hooks::Setup;

use crate::Outcome;
use crate::clients::{Client, ClientId};
use crate::config::lists;
use crate::registration::Obstacle;
use crate::server::Server;
use crate::settings::Settings;
use crate::user_file::{Mode, UserFile};
use entries::Entries;
use plugin::Plugin;

pub struct Hooks<'a> {
    pub path: PathBuf,
    client: &'a Client,
    server: &'a Server,
    form: Form<'a>,
}

enum Form<'a> {
    Entries(Entries<'a>),
    Plugin(Plugin),
}

#[derive(Debug, PartialEq, Eq)]
pub enum HooksState {
    Absent,
    /// Some are missing, have been edited, or start another binary.
    Outdated,
    Current,
}

impl<'a> Hooks<'a> {
    /// `None` for a client that has no hooks.
    pub fn of(client: &'a Client, server: &'a Server) -> Option<Self> {
        let cli = client.cli?;
        let (path, form) = match cli.setup {
            Setup::Hooks { file, timeout_units_a_second, subscriptions } => {
                // On Windows, Claude Code alone runs its hooks in Git Bash.
                let runs_in_powershell = cfg!(windows) && client.id != ClientId::ClaudeCode;
                let entries =
                    Entries { cli_id: cli.id, server, runs_in_powershell, timeout_units_a_second, subscriptions };
                (client.folder.join(file), Form::Entries(entries))
            }
            Setup::Plugin { folder, source } => {
                let path = client.folder.join(folder).join(format!("{}.js", server.name));
                (path, Form::Plugin(Plugin::new(source, server)))
            }
        };
        Some(Self { path, client, server, form })
    }

    /// What `install` adds, in a few words.
    pub fn summary(&self) -> String {
        match &self.form {
            Form::Entries(entries) => {
                entries.subscriptions.iter().map(|subscription| subscription.event).collect::<Vec<_>>().join(", ")
            }
            Form::Plugin(_) => "a plugin".into(),
        }
    }

    pub fn state(&self) -> anyhow::Result<HooksState> {
        let file = UserFile::read(&self.path)?;
        match &self.form {
            Form::Entries(entries) => entries.state(file.text()),
            Form::Plugin(plugin) => plugin.state(&file),
        }
    }

    pub fn install(&self, mode: Mode) -> anyhow::Result<Outcome> {
        let outcome = match self.state()? {
            HooksState::Current => return Ok(Outcome::Current),
            HooksState::Outdated => Outcome::Updated { replaced: None },
            HooksState::Absent => Outcome::Added,
        };
        match &self.form {
            Form::Entries(entries) => {
                let settings = Settings::read(&self.path, self.client, self.server)?;
                settings.save(&entries.written_in(settings.text(), &settings.original())?, mode)?;
            }
            Form::Plugin(plugin) => plugin.write(&self.path, mode)?,
        }
        Ok(outcome)
    }

    /// `None` if there were none.
    pub fn uninstall(&self, mode: Mode) -> anyhow::Result<Option<Outcome>> {
        // A file that cannot be read is no obstacle unless it may hold something of ours.
        let command = format!("hook {}", self.client.id.name());
        let mentions_us = UserFile::read(&self.path).is_ok_and(|file| file.text().contains(&command));
        let is_theirs = matches!(&self.form, Form::Plugin(_)) && self.state().is_err();
        if !mentions_us || is_theirs || self.state()? == HooksState::Absent {
            return Ok(None);
        }
        match &self.form {
            Form::Entries(entries) => {
                let settings = Settings::read(&self.path, self.client, self.server)?;
                settings.save(&entries.remove_from(settings.text(), &settings.original())?, mode)?;
            }
            Form::Plugin(plugin) => plugin.delete(&self.path, mode)?,
        }
        Ok(Some(Outcome::Removed))
    }

    /// The text of a settings file without our hooks.
    pub fn taken_out_of(&self, text: &str) -> anyhow::Result<String> {
        match &self.form {
            Form::Entries(entries) => entries.remove_from(text, &serde_json::Value::Null),
            Form::Plugin(_) => Ok(text.to_owned()),
        }
    }

    /// A switch with which the person has turned off all of this client's hooks.
    pub fn obstacle(&self) -> Option<Obstacle> {
        let settings = lists::read(UserFile::read(&self.path).ok()?.text()).ok()?;
        let switch = match self.client.id {
            ClientId::ClaudeCode if settings["disableAllHooks"] == true => "disableAllHooks",
            ClientId::GeminiCli if settings["hooksConfig"]["enabled"] == false => "hooksConfig.enabled",
            _ => return None,
        };
        let fix = format!("remove `{switch}` from {}", self.path.display());
        Some(Obstacle { problem: "the client's hooks are switched off".into(), fix })
    }

    /// Codex runs a hook only once the person has trusted it, and notes that in its config under the hook's place.
    pub fn awaits_trust(&self) -> bool {
        let (Form::Entries(entries), ClientId::Codex) = (&self.form, self.client.id) else { return false };
        let text = |path| UserFile::read(path).map(|file| file.text().to_owned()).unwrap_or_default();
        let config: serde_json::Value = toml_edit::de::from_str(&text(&self.client.config)).unwrap_or_default();
        let is_trusted = |place: &String| {
            config["hooks"]["state"][format!("{}:{place}", self.path.display())]["trusted_hash"].is_string()
        };
        let places = entries.places(&text(&self.path));
        places.is_empty() || !places.iter().all(is_trusted)
    }
}
