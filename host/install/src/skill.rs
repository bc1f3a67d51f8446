//! The skill, which teaches an agent when and how to ask.

use std::path::PathBuf;

use crate::Outcome;
use crate::clients::Client;
use crate::server::is_same_file;
use crate::user_file::{Mode, UserFile};

const TEXT: &str = include_str!("../../../skills/agentui/SKILL.md");

#[derive(Debug)]
pub struct Skill {
    pub path: PathBuf,
    folder: PathBuf,
    name: &'static str,
}

#[derive(Debug, PartialEq, Eq)]
pub enum SkillState {
    Missing,
    Outdated,
    Current,
}

impl Skill {
    /// The copy that `client` loads, if it loads skills from disk.
    pub fn of(client: &Client, name: &'static str) -> Option<Self> {
        let folder = client.skills.as_ref()?.join(name);
        Some(Self { path: folder.join("SKILL.md"), folder, name })
    }

    /// The distinct copies that these clients load, each with the first client that loads it.
    pub fn distinct<'a>(clients: &[&'a Client], name: &'static str) -> Vec<(&'a Client, Self)> {
        let mut skills: Vec<(&Client, Self)> = Vec::new();
        for (client, skill) in clients.iter().filter_map(|&client| Some((client, Self::of(client, name)?))) {
            if !skills.iter().any(|(_, seen)| seen.path == skill.path) {
                skills.push((client, skill));
            }
        }
        // A link may point at another copy, which has to be made first.
        skills.sort_by_key(|(_, skill)| skill.is_linked());
        skills
    }

    pub fn is_loaded_by(&self, client: &Client) -> bool {
        Self::of(client, self.name).is_some_and(|theirs| is_same_file(&theirs.path, &self.path))
    }

    pub fn state(&self) -> anyhow::Result<SkillState> {
        Ok(self.state_of(&UserFile::read(&self.path)?))
    }

    pub fn install(&self, mode: Mode) -> anyhow::Result<Outcome> {
        let file = UserFile::read(&self.path)?;
        let outcome = match self.state_of(&file) {
            SkillState::Current => return Ok(Outcome::Current),
            SkillState::Outdated => Outcome::Updated { replaced: None },
            SkillState::Missing => Outcome::Added,
        };
        file.replace(&self.text(), mode)?;
        Ok(outcome)
    }

    pub fn uninstall(&self, mode: Mode) -> anyhow::Result<Outcome> {
        if self.is_linked() {
            return Ok(Outcome::Kept { reason: "it is a link, which install did not make".into() });
        }
        let file = UserFile::read(&self.path)?;
        if self.state_of(&file) == SkillState::Outdated {
            file.back_up(mode)?;
        }
        file.delete(mode)?;
        if mode == Mode::Write {
            // This fails, as it should, if anything else is in the folder.
            std::fs::remove_dir(&self.folder).ok();
        }
        Ok(Outcome::Removed)
    }

    fn is_linked(&self) -> bool {
        self.folder.is_symlink() || self.path.is_symlink()
    }

    fn state_of(&self, file: &UserFile) -> SkillState {
        if !file.exists() {
            SkillState::Missing
        } else if file.text().lines().eq(self.text().lines()) {
            SkillState::Current
        } else {
            SkillState::Outdated
        }
    }

    /// A skill's name must match its folder, and each channel has its own.
    fn text(&self) -> String {
        TEXT.replacen("name: agentui", &format!("name: {}", self.name), 1)
    }
}
