//! What `agentui open` gives the hub for the page's prompts. It is held in memory and nowhere else.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Handover {
    pub folder: Option<PathBuf>,
    pub variables: BTreeMap<String, String>,
}

impl Handover {
    /// This folder, PATH, and the variables that hold the backends' keys.
    pub fn of_this_process<'a>(key_variables: impl Iterator<Item = &'a str>) -> Self {
        let read = |name: &str| Some((name.to_owned(), std::env::var(name).ok()?));
        Self {
            folder: std::env::current_dir().ok().filter(|folder| folder.to_str().is_some()),
            variables: key_variables.chain(["PATH"]).filter_map(read).collect(),
        }
    }

    /// A key from an earlier shell stays, unless this one has its own.
    pub fn absorb(&mut self, later: Self) {
        self.folder = later.folder.or(self.folder.take());
        self.variables.extend(later.variables);
    }
}

/// Names the variables, and keeps their values out of any log.
impl fmt::Debug for Handover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.variables.keys()).finish()
    }
}
