//! Which of the hooks' features are on, and where.

use std::path::{Path, PathBuf};

use super::Config;

/// Turns them all off for one run of a client.
pub const NO_HOOKS_VARIABLE: &str = "AGENT_UI_NO_HOOKS";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HookFeature {
    Plans,
    Questions,
    Permissions,
    Waking,
}

impl HookFeature {
    pub(super) const NAMED: [(&str, Self); 4] = [
        ("plans", Self::Plans),
        ("questions", Self::Questions),
        ("permissions", Self::Permissions),
        ("waking", Self::Waking),
    ];
}

/// One switch, for a folder and everything in it. The folder is empty for a switch that holds everywhere.
pub(super) struct HookRule {
    pub folder: PathBuf,
    pub feature: HookFeature,
    pub is_on: bool,
}

impl Config {
    /// The switch for the closest folder decides. With none, the feature is on.
    pub fn allows(&self, feature: HookFeature, project: &Path) -> bool {
        // A client may report the folder by another path than the person wrote, when one of them has a link in it.
        let resolved = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let project = resolved(project);
        let rules = self.hooks.iter().filter(|rule| rule.feature == feature);
        let covering =
            rules.map(|rule| (resolved(&rule.folder), rule.is_on)).filter(|(folder, _)| project.starts_with(folder));
        covering.max_by_key(|(folder, _)| folder.components().count()).is_none_or(|(_, is_on)| is_on)
    }
}
