//! What is known about each MCP client: its proper name, and how long it lets a call run.

use std::time::Duration;

/// Just under the 60 s at which most clients cut a call.
const CAUTIOUS: u64 = 50;
const PATIENT: u64 = 3_600;

/// A part of the name that it reports, the name to show, and the longest safe wait in seconds. The first match wins.
const KNOWN: [(&str, &str, u64); 10] = [
    ("claude-code", "Claude Code", PATIENT),
    ("claude-ai", "Claude Desktop", CAUTIOUS),
    ("codex", "Codex", 285),
    ("cursor", "Cursor", CAUTIOUS),
    ("gemini-cli", "Gemini CLI", 585),
    ("copilot", "Copilot", CAUTIOUS),
    ("windsurf", "Windsurf", CAUTIOUS),
    ("visual-studio-code", "VS Code", PATIENT),
    ("opencode", "opencode", CAUTIOUS),
    ("zed", "Zed", CAUTIOUS),
];

/// Whether the name that a client reports has `part` in it, as whole words.
pub fn is_named(reported: &str, part: &str) -> bool {
    format!("-{}-", agentui_core::text::words(reported).join("-")).contains(&format!("-{part}-"))
}

/// These give the model only a result's structured content when it has any, and so would drop its images.
pub fn hides_pictures_behind_structure(reported: &str) -> bool {
    ["codex", "opencode"].iter().any(|part| is_named(reported, part))
}

/// OpenCode cancels every call once it is done with it, so its cancellation does not mean that a result was lost.
pub fn cancels_finished_calls(reported: &str) -> bool {
    is_named(reported, "opencode")
}

pub fn recognise(reported: &str) -> (String, Duration) {
    let known = KNOWN.iter().find(|(part, ..)| is_named(reported, part));
    let fallback = if reported.trim().is_empty() { "An agent" } else { reported };
    let (name, seconds) = known.map_or((fallback, CAUTIOUS), |(_, name, seconds)| (name, *seconds));
    (agentui_core::text::truncate(name, 80), Duration::from_secs(seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_stay_under_each_clients_limit() {
        for (reported, name, seconds) in [
            ("claude-code", "Claude Code", 3_600),
            ("codex-mcp-client", "Codex", 285),
            ("cursor-vscode", "Cursor", 50),
            ("Visual Studio Code - Insiders", "VS Code", 3_600),
            ("gemini-cli-mcp-client", "Gemini CLI", 585),
            ("customized-bot", "customized-bot", 50),
            ("", "An agent", 50),
        ] {
            assert_eq!(recognise(reported), (name.to_owned(), Duration::from_secs(seconds)));
        }
    }
}
