//! The folders that widgets live in.

use std::fs;
use std::path::{Path, PathBuf};

use agentui_base::data_dir::DataDir;
use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    User,
    Project,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Shelf {
    /// `None` for the user's own.
    pub project: Option<PathBuf>,
    root: PathBuf,
}

/// A slug is one plain folder name, so it cannot lead out of its shelf.
pub fn is_slug(text: &str) -> bool {
    (1..=80).contains(&text.len())
        && !text.starts_with('-')
        && text.chars().all(|char| matches!(char, 'a'..='z' | '0'..='9' | '-'))
}

impl Shelf {
    pub fn user(data: &DataDir) -> Self {
        Self { project: None, root: data.library() }
    }

    pub fn project(project: &Path) -> Self {
        Self { project: Some(project.to_owned()), root: project.join(".agent-ui").join("library") }
    }

    /// The shelves that a project sees. The first shadows the second.
    pub fn visible(data: &DataDir, project: &Path) -> [Self; 2] {
        [Self::project(project), Self::user(data)]
    }

    pub fn scope(&self) -> Scope {
        if self.project.is_some() { Scope::Project } else { Scope::User }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn folder(&self, slug: &str) -> Option<PathBuf> {
        is_slug(slug).then(|| self.root.join(slug))
    }

    /// In no particular order.
    pub fn slugs(&self) -> impl Iterator<Item = String> + use<> {
        let entries = fs::read_dir(&self.root).into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file()));
        folders.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| is_slug(name))
    }
}
