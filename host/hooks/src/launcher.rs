//! The client's process, for clients that do not say in their events how they were started.

use agentui_base::platform::ancestors::{self, Ancestor};
use agentui_core::text::last_segment;

const SHELLS: [&str; 9] = ["sh", "bash", "dash", "zsh", "fish", "ksh", "cmd", "powershell", "pwsh"];

/// The nearest ancestor that is not a shell.
pub fn find() -> Option<Ancestor> {
    let is_shell = |program: &String| SHELLS.contains(&last_segment(&program.to_lowercase()).trim_end_matches(".exe"));
    ancestors::list().find(|ancestor| !ancestor.arguments.first().is_some_and(is_shell))
}

pub fn id() -> Option<u32> {
    find().or_else(|| ancestors::list().next()).map(|launcher| launcher.id)
}
