//! Blocks that name a file in place of pasting it, so that an agent spends no tokens and cannot misquote.

use serde::{Deserialize, Serialize};

use crate::question::Timestamp;
use crate::read::{Fields, Node};

/// Where a block's text came from. The page shows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub from: String,
    pub at: Timestamp,
}

/// A block's text, and the argument to blame for a problem with it.
pub(super) struct Sourced<'r> {
    pub node: Node<'r>,
    pub text: String,
    pub read: Option<Provenance>,
}

/// Reads `value`, or the file at `path` through `open`.
pub(super) fn read<'r>(
    fields: &mut Fields<'r>,
    expected: &str,
    open: impl FnOnce(&str) -> Result<(String, Provenance), String>,
) -> Option<Sourced<'r>> {
    match (fields.optional("value"), fields.optional("path")) {
        (Some(node), None) => Some(Sourced { text: node.string()?, node, read: None }),
        (None, Some(node)) => from_file(node, open),
        (None, None) => fields.fail("value", || format!("missing; expected {expected}, or a path")),
        (Some(_), Some(node)) => node.fail(|| "give a value or a path, and not both".into()),
    }
}

pub(super) fn from_file<'r>(
    node: Node<'r>,
    open: impl FnOnce(&str) -> Result<(String, Provenance), String>,
) -> Option<Sourced<'r>> {
    let (text, read) = node.outcome(open(&node.string()?))?;
    Some(Sourced { node, text, read: Some(read) })
}
