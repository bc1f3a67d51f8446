//! What the hub tells a page about a review's rounds, and about a diff's files.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::question::Definition;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub number: u32,
    /// The id of the question that it is a round of.
    pub question: String,
    /// The label of the option that the person answered it with.
    pub verdict: Option<String>,
}

/// One way of looking at a review's evidence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Lens {
    pub round: u32,
    /// The round to compare it with, or 0 for all of it.
    pub since: u32,
    pub hides_whitespace: bool,
}

impl Lens {
    /// As a part of an address.
    pub fn query(self) -> String {
        format!("round={}&since={}&hides_whitespace={}", self.round, self.since, self.hides_whitespace)
    }
}

/// A round, as a lens shows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub definition: Arc<Definition>,
    /// What has changed, in words. Empty without `since`.
    pub summary: String,
}

/// A line of a diff's file tree. They come sorted by path.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ListedFile {
    /// Its place in the listing that is on show.
    pub place: usize,
    pub path: String,
    /// Its path before it was renamed, which notes on its old side have.
    pub old_path: Option<String>,
    /// Changes when the file's part of the whole diff does.
    pub stamp: String,
    /// Such as "new" or "renamed from a.rs", for anything but an edit.
    pub fate: Option<String>,
    pub added: usize,
    pub removed: usize,
}
