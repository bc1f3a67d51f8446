//! The client's process, for clients that do not say in their events how they were started.

use agentui_base::platform::process::{self, Ancestor};

const SHELLS: [&str; 6] = ["sh", "bash", "dash", "zsh", "fish", "ksh"];

/// The nearest ancestor that is not a shell. `None` where the system does not tell.
pub fn find() -> Option<Ancestor> {
    let is_shell = |program: &String| SHELLS.contains(&agentui_core::text::last_segment(program));
    process::ancestors().find(|ancestor| !ancestor.arguments.first().is_some_and(is_shell))
}

pub fn id() -> Option<u32> {
    find().map(|launcher| launcher.id).or_else(process::parent_id)
}
