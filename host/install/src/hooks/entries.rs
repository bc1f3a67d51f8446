//! Our entries under `hooks`, in the shape that Claude Code, Codex and Gemini CLI share.

use std::path::Path;

use agentui_hooks::Subscription;
use serde_json::{Value, json};

use super::HooksState;
use crate::config::lists;
use crate::server::Server;

const SECTION: &str = "hooks";

pub struct Entries<'a> {
    pub cli_id: &'static str,
    pub server: &'a Server,
    pub runs_in_powershell: bool,
    pub timeout_units_a_second: u64,
    pub subscriptions: &'static [Subscription],
}

/// One of our hooks, as it is in a file.
struct Found {
    event: String,
    matcher: Value,
    hook: Value,
    /// Of its group in the event's list, and of itself in the group.
    place: (usize, usize),
    /// Its group has no other hook.
    is_alone: bool,
}

impl Entries<'_> {
    pub fn state(&self, text: &str) -> anyhow::Result<HooksState> {
        let (found, wanted) = (self.find(text)?, self.find(&self.written_in("", &Value::Null)?)?);
        let is_found = |wanted: &Found| {
            found.iter().any(|it| it.event == wanted.event && it.matcher == wanted.matcher && it.hook == wanted.hook)
        };
        Ok(if found.is_empty() {
            HooksState::Absent
        } else if found.len() == wanted.len() && wanted.iter().all(is_found) {
            HooksState::Current
        } else {
            HooksState::Outdated
        })
    }

    /// Where ours were, or else after the person's own, since Codex remembers by its place which hook has been trusted.
    pub fn written_in(&self, text: &str, original: &Value) -> anyhow::Result<String> {
        let mut earlier = self.find(text)?;
        let command = self.command()?;
        self.subscriptions.iter().try_fold(self.remove_from(text, original)?, |text, subscription| {
            let timeout = subscription.timeout_seconds * self.timeout_units_a_second;
            let mut hook = json!({ "type": "command", "command": command, "timeout": timeout });
            subscription.flags.iter().for_each(|flag| hook[flag] = true.into());
            let group = match subscription.matcher {
                Some(matcher) => json!({ "matcher": matcher, "hooks": [hook] }),
                None => json!({ "hooks": [hook] }),
            };
            let replaced = earlier.extract_if(.., |found| found.event == subscription.event && found.is_alone).next();
            lists::insert(&text, SECTION, subscription.event, replaced.map(|found| found.place.0), &group)
        })
    }

    /// The client gives this to a shell.
    fn command(&self) -> anyhow::Result<String> {
        // Git Bash would take a backslash for an escape.
        let program = self.server.binary.replace(std::path::MAIN_SEPARATOR, "/");
        let quoted = shlex::try_quote(&program)?;
        Ok(if self.runs_in_powershell && quoted != program {
            // There a quoted path is only a string, unless it is called. Curly quotes end a string too.
            let is_quote = |c: char| "'‘’‚‛".contains(c);
            let doubled: String =
                program.chars().flat_map(|c| std::iter::repeat_n(c, 1 + usize::from(is_quote(c)))).collect();
            format!("& '{doubled}' hook {}", self.cli_id)
        } else {
            format!("{quoted} hook {}", self.cli_id)
        })
    }

    pub fn remove_from(&self, text: &str, original: &Value) -> anyhow::Result<String> {
        lists::remove(text, SECTION, original, |_, hook| is_ours(hook, self.cli_id, self.server))
    }

    /// As Codex names them, such as `pre_tool_use:0:0`.
    pub fn places(&self, text: &str) -> Vec<String> {
        let name = |Found { event, place: (group, member), .. }| {
            format!("{}:{group}:{member}", agentui_core::text::words(&event).join("_"))
        };
        self.find(text).unwrap_or_default().into_iter().map(name).collect()
    }

    fn find(&self, text: &str) -> anyhow::Result<Vec<Found>> {
        let items = |list: &Value| list.as_array().cloned().unwrap_or_default().into_iter().enumerate();
        let mut found = Vec::new();
        for (event, groups) in lists::read(text)?[SECTION].as_object().into_iter().flatten() {
            for (group_place, group) in items(groups) {
                for (place, hook) in items(&group["hooks"]).filter(|(_, hook)| is_ours(hook, self.cli_id, self.server))
                {
                    let (event, matcher) = (event.clone(), group["matcher"].clone());
                    let is_alone = items(&group["hooks"]).len() == 1;
                    found.push(Found { event, matcher, hook, place: (group_place, place), is_alone });
                }
            }
        }
        Ok(found)
    }
}

/// A command that only runs this program's hook, wherever the program was at the time.
fn is_ours(hook: &Value, cli_id: &str, server: &Server) -> bool {
    let words =
        hook["command"].as_str().and_then(|line| shlex::split(line.trim_start_matches("& "))).unwrap_or_default();
    let [program, verb, client] = &words[..] else { return false };
    let is_this_program =
        *program == server.binary || Path::new(program).file_stem().is_some_and(|name| name == server.name);
    is_this_program && verb == "hook" && client == cli_id
}
