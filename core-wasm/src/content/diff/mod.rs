//! Unified diffs.

mod check;
mod file;
mod hunk;
mod names;
mod opening;
mod parse;
mod words;

pub use check::{Reading, read};
pub use file::{File, Line, LineKind, Relation};
pub use parse::{Doubt, parse};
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
    /// Let the person reject some files and answer for the rest. They arrive in output.rejectedFiles.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// The files in which the hub keeps the same diff with every line of context.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub context: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub read: Option<Provenance>,
    /// What both the agent and the person should know about how this was read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub warnings: Vec<String>,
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
        let mut paths =
            fields.optional("paths").map(|node| node.each(0..=limits::OPTIONS, "paths", |path| path.label()));
        let (cwd, filename) = (fields.text("cwd"), fields.text("filename"));
        let (partial, mut context) = (fields.flag("partial", false), Vec::new());
        let source = match fields.optional("git") {
            Some(node) => {
                let (value, path) = (fields.optional("value"), fields.optional("path"));
                if value.is_some() {
                    return node.fail(|| "give only one of value, path and git".into());
                }
                // Beside git, a path can only mean the part of the checkout to show.
                if let Some(path) = path {
                    paths.get_or_insert(Some(Vec::new())).as_mut()?.push(path.label()?);
                }
                let git =
                    Git { revision: node.label()?.trim().to_owned(), paths: paths.unwrap_or(Some(Vec::new()))?, cwd };
                let (text, read) = node.outcome(scope.files.git_diff(&git))?;
                context = scope.files.git_context(&git, &text);
                Sourced { node, text, read: Some(read) }
            }
            None => {
                if paths.is_some() || cwd.is_some() {
                    fields.fail::<()>("git", || "missing; paths and cwd go only with it".into());
                }
                source::read(fields, "a unified diff, git", |path| scope.files.source_text(path))?
            }
        };
        if source.text.trim().is_empty() {
            return source.node.fail(|| "the diff is empty, so there is nothing to review".into());
        }
        if source.text.starts_with("\x1b[") {
            return source.node.fail(|| "the diff has terminal colours, which hide its signs; use --no-color".into());
        }
        Some(Self {
            warnings: read(&source.text).warning().into_iter().collect(),
            value: source.text,
            path: None,
            git: None,
            paths: None,
            cwd: None,
            filename,
            partial,
            context,
            read: source.read,
            stored: None,
            html: None,
        })
    }
}
