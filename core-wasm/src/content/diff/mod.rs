//! Unified diffs.

mod parse;
mod words;

pub use parse::parse;
pub use words::changed_words;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::source::{self, Provenance, Sourced};
use crate::limits;
use crate::read::Fields;
use crate::spec::Scope;

/// A change to review, on which the person can leave notes. Give one of value, path and git.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("required" = []))]
pub struct Diff {
    /// A unified diff of one or more files. File and hunk headers are optional.
    pub value: String,
    /// A file that holds one. A relative path starts at the project.
    #[serde(skip)]
    #[schemars(!skip)]
    path: Option<String>,
    /// "working" (everything since HEAD, with untracked files), "staged", one commit, or a range such as "main...HEAD".
    #[serde(skip)]
    #[schemars(!skip)]
    git: Option<String>,
    /// With git: only these paths.
    #[serde(skip)]
    #[schemars(!skip)]
    paths: Option<Vec<String>>,
    /// With git: the checkout, if it is not the project.
    #[serde(skip)]
    #[schemars(!skip)]
    cwd: Option<String>,
    /// Names the file when the diff does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filename: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub read: Option<Provenance>,
    /// The name of the file in which the hub keeps a long `value`, which is then empty here.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub stored: Option<String>,
    /// Filled in on the way to the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub html: Option<String>,
}

/// A diff to take from a checkout.
#[derive(Debug, Clone, PartialEq)]
pub struct Git {
    pub revision: String,
    pub paths: Vec<String>,
    pub cwd: Option<String>,
}

impl Diff {
    pub(super) fn read(fields: &mut Fields, scope: &mut Scope) -> Option<Self> {
        let paths = fields.optional("paths").map(|node| node.each(0..=limits::OPTIONS, "paths", |path| path.label()));
        let (cwd, filename) = (fields.text("cwd"), fields.text("filename"));
        let source = match fields.optional("git") {
            Some(node) => {
                if ["value", "path"].map(|key| fields.optional(key).is_some()).contains(&true) {
                    return node.fail(|| "give only one of value, path and git".into());
                }
                let git =
                    Git { revision: node.label()?.trim().to_owned(), paths: paths.unwrap_or(Some(Vec::new()))?, cwd };
                let (text, read) = node.outcome(scope.files.git_diff(&git))?;
                Sourced { node, text, read: Some(read) }
            }
            None => {
                if paths.is_some() || cwd.is_some() {
                    fields.fail::<()>("git", || "missing; paths and cwd go only with it".into());
                }
                source::read(fields, scope, "a unified diff, git")?
            }
        };
        if source.text.trim().is_empty() {
            return source.node.fail(|| "the diff is empty, so there is nothing to review".into());
        }
        if source.text.starts_with("\x1b[") {
            return source.node.fail(|| "the diff has terminal colours, which hide its signs; use --no-color".into());
        }
        Some(Self {
            value: source.text,
            path: None,
            git: None,
            paths: None,
            cwd: None,
            filename,
            read: source.read,
            stored: None,
            html: None,
        })
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct File<'a> {
    /// `None` for a new file, and when the diff names none.
    pub old_path: Option<String>,
    /// `None` for a deleted file, and when the diff names none.
    pub new_path: Option<String>,
    pub is_binary: bool,
    pub lines: Vec<Line<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Line<'a> {
    pub kind: LineKind,
    /// Without its sign.
    pub text: &'a str,
    pub old_number: Option<u32>,
    pub new_number: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LineKind {
    Context,
    Added,
    Removed,
    Hunk,
    /// Anything else, such as "No newline at end of file" or a mode change. A reviewer sees every line.
    Remark,
}

impl File<'_> {
    pub fn path(&self) -> Option<&str> {
        self.new_path.as_deref().or(self.old_path.as_deref())
    }

    pub fn count(&self, kind: LineKind) -> usize {
        self.lines.iter().filter(|line| line.kind == kind).count()
    }

    /// "new", "deleted" or "renamed from …", for anything but an edit.
    pub fn fate(&self) -> Option<String> {
        match (&self.old_path, &self.new_path) {
            (None, Some(_)) => Some("new".to_owned()),
            (Some(_), None) => Some("deleted".to_owned()),
            (Some(old), Some(new)) if old != new => Some(format!("renamed from {old}")),
            _ => None,
        }
    }

    /// For each line, the line that it replaces or is replaced by, when a run of removals meets one of additions.
    pub fn partners(&self) -> Vec<Option<usize>> {
        let mut partners = vec![None; self.lines.len()];
        let mut unpaired = 0..0;
        for (index, line) in self.lines.iter().enumerate() {
            match line.kind {
                LineKind::Removed if unpaired.end == index => unpaired.end += 1,
                LineKind::Removed => unpaired = index..index + 1,
                LineKind::Added => {
                    if let Some(removed) = unpaired.next() {
                        (partners[index], partners[removed]) = (Some(removed), Some(index));
                    }
                }
                LineKind::Context | LineKind::Hunk => unpaired = 0..0,
                LineKind::Remark => {}
            }
        }
        partners
    }
}
