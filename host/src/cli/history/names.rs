//! Working out which project or agent the person means, among those that have asked.

use std::collections::BTreeSet;
use std::path::Path;

use agentui_base::plain_text::one_line;
use agentui_core::text::last_segment;
use anyhow::bail;

use crate::cli::output::remark;

const MOST_LISTED: usize = 12;
const LONGEST_NAME: usize = 200;

pub fn project(typed: &Path, known: &BTreeSet<&str>) -> anyhow::Result<String> {
    // The folder may have been deleted since. On Windows the standard library would give it a prefix that no project has.
    let folder = dunce::canonicalize(typed).or_else(|_| std::path::absolute(typed))?;
    let name = typed.to_string_lossy().trim_end_matches(std::path::is_separator).to_lowercase();
    let is_name = typed.file_name().is_some();
    // Agents do get started in the home folder or above it, but what lies inside that is not a part of their project.
    let home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok()).unwrap_or_default();
    let is_project = |above: &&Path| !home.starts_with(above) && known.iter().any(|known| Path::new(known) == *above);
    let enclosing = folder.ancestors().find(is_project).filter(|_| folder.exists());
    let tests: [&dyn Fn(&str) -> bool; 4] = [
        &|known| Path::new(known) == folder,
        &|known| is_name && Path::new(&known.to_lowercase()).ends_with(&name),
        &|known| Some(Path::new(known)) == enclosing,
        &|known| is_name && last_segment(known).to_lowercase().contains(&name),
    ];
    pick("project", &typed.to_string_lossy(), known, &tests)
}

pub fn agent(typed: &str, known: &BTreeSet<&str>) -> anyhow::Result<String> {
    // A search takes an agent's name in any case, so two that differ only in that are one.
    let (name, mut seen) = (letters(typed), BTreeSet::new());
    let known = known.iter().copied().filter(|known| seen.insert(known.to_lowercase())).collect();
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|known| known.to_lowercase() == typed.to_lowercase(), &|known| letters(known) == name, &|known| {
            letters(known).contains(&name)
        }];
    pick("agent", typed, &known, &tests)
}

/// So that `claude-code` is "Claude Code".
fn letters(name: &str) -> String {
    name.to_lowercase().chars().filter(|char| char.is_alphanumeric()).collect()
}

/// The one that passes the first test that any passes. If none does, it is what was typed, which will find nothing.
fn pick(kind: &str, typed: &str, known: &BTreeSet<&str>, tests: &[&dyn Fn(&str) -> bool]) -> anyhow::Result<String> {
    for test in tests {
        let fitting: BTreeSet<&str> = known.iter().copied().filter(|known| test(known)).collect();
        match fitting.first() {
            None => {}
            Some(&only) if fitting.len() == 1 => return Ok(only.to_owned()),
            Some(_) => bail!("--{kind} {typed:?} could be any of these, so give more of it:{}", list(&fitting)),
        }
    }
    if !known.is_empty() {
        remark!("No {kind} like {typed:?} has asked. These have:{}", list(known));
    }
    Ok(typed.to_owned())
}

fn list(names: &BTreeSet<&str>) -> String {
    let more = (names.len() > MOST_LISTED).then(|| format!("and {} more", names.len() - MOST_LISTED));
    let lines = names.iter().take(MOST_LISTED).map(|name| one_line(name, LONGEST_NAME)).chain(more);
    lines.fold(String::new(), |list, line| list + "\n  " + &line)
}
