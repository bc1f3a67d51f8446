//! The server's entry in one client's config file.

use std::path::Path;

use anyhow::ensure;

use crate::clients::Client;
use crate::config::Slot;
use crate::entry::{Entry, Shape};
use crate::server::Server;
use crate::user_file::{Mode, UserFile};
use crate::{Outcome, allowing};

#[derive(Debug, Clone, Copy)]
pub struct Registration<'a> {
    pub path: &'a Path,
    slot: Slot,
    shape: Shape,
}

/// Something that keeps the client from starting a correct entry, and that only the person should change.
#[derive(Debug)]
pub struct Obstacle {
    pub problem: String,
    pub fix: String,
}

impl<'a> Registration<'a> {
    fn at(path: &'a Path, client: &Client, server: &Server) -> Self {
        Self { path, slot: client.slot(server), shape: client.shape }
    }

    /// One for each config that the client has.
    pub fn existing(client: &'a Client, server: &Server) -> Vec<Self> {
        client.existing_configs().map(|path| Self::at(path, client, server)).collect()
    }

    /// The one that the client obeys: where the entry is, or else where it belongs.
    pub fn effective(client: &'a Client, server: &Server) -> Self {
        let existing = Self::existing(client, server);
        let decisive = existing.iter().find(|config| !matches!(config.entry(), Ok(None)));
        decisive.or(existing.first()).copied().unwrap_or_else(|| Self::at(&client.config, client, server))
    }

    pub fn entry(&self) -> anyhow::Result<Option<Entry>> {
        self.slot.read(UserFile::read(self.path)?.text())
    }

    pub fn install(&self, binary: &str, mode: Mode) -> anyhow::Result<Outcome> {
        let file = UserFile::read(self.path)?;
        let found = self.slot.read(file.text())?;
        let is_new = found.is_none();
        let entry = found.unwrap_or_default();
        ensure!(!entry.is_remote(), "its `{}` is a remote server; rename or remove that entry", self.slot.name);
        let changes = entry.changes(self.shape, binary);
        if changes.is_empty() {
            return Ok(Outcome::Current);
        }
        file.replace(&self.slot.write(file.text(), &changes)?, mode)?;
        let replaced = entry.program().filter(|&program| program != binary).map(str::to_owned);
        Ok(if is_new { Outcome::Added } else { Outcome::Updated { replaced } })
    }

    pub fn uninstall(&self, mode: Mode) -> anyhow::Result<Option<Outcome>> {
        let file = UserFile::read(self.path)?;
        let Some(entry) = self.slot.read(file.text())? else { return Ok(None) };
        if entry.is_remote() {
            return Ok(Some(Outcome::Kept { reason: "the entry is a remote server".into() }));
        }
        let original = file.backup_text();
        let fresh = self.fresh_config(entry.program().unwrap_or_default())?;
        let fresh_with_tools_allowed = self.slot.write(&fresh, &[allowing::trust()])?;
        let made_by_install = original.is_none()
            && !self.path.is_symlink()
            && [&fresh, &fresh_with_tools_allowed].iter().any(|text| *text == file.text());
        if made_by_install {
            file.delete(mode)?;
        } else {
            let had_section = original.is_some_and(|text| self.slot.has_section(&text));
            file.replace(&self.slot.remove(file.text(), had_section)?, mode)?;
        }
        Ok(Some(Outcome::Removed))
    }

    pub fn obstacle(&self) -> Option<Obstacle> {
        let file = UserFile::read(self.path).ok()?;
        let entry = self.slot.read(file.text()).ok()?;
        let (path, Slot { section, name, .. }) = (self.path.display(), self.slot);
        if let Some(objection) = self.slot.client_objection(file.text()) {
            return Some(Obstacle {
                problem: format!("the client reads only plain JSON: {objection}"),
                fix: format!("take the comments and trailing commas out of {path}"),
            });
        }
        entry?.off_switch().map(|field| Obstacle {
            problem: "the server is switched off".into(),
            fix: format!("remove `{field}` from `{section}.{name}` in {path}"),
        })
    }

    /// A config that holds this entry and nothing else.
    pub fn fresh_config(&self, binary: &str) -> anyhow::Result<String> {
        self.slot.write("", &Entry::default().changes(self.shape, binary))
    }
}
