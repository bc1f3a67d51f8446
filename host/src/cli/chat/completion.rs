//! What Tab offers: commands, the names of backends, and paths.

use std::fs;
use std::path::is_separator;

use agentui_base::data_dir::DataDir;
use agentui_conversation::config::Config;
use reedline::{Completer, CompletionResult, Span, Suggestion};

use super::commands::{COMMANDS, path_of};

pub struct Completions(pub DataDir);

impl Completer for Completions {
    fn complete(&mut self, line: &str, cursor: usize) -> CompletionResult {
        let typed = line.get(..cursor).unwrap_or(line);
        let (begun, candidates) = match typed.split_once(' ') {
            None if typed.starts_with('/') => {
                (typed, COMMANDS.iter().map(|command| format!("{} ", command.name)).collect())
            }
            Some(("/backend", begun)) => {
                (begun, Config::of_file(&self.0).map(|config| config.backend_names()).unwrap_or_default())
            }
            Some(("/attach", begun)) => (begun, paths_beside(begun)),
            None | Some(_) => ("", Vec::new()),
        };
        let span = Span::new(typed.len() - begun.len(), typed.len());
        let fitting =
            candidates.into_iter().filter(|value| value.starts_with(begun) && !value.contains(char::is_control));
        CompletionResult::fresh(Vec::from_iter(fitting.map(|value| Suggestion {
            value,
            span,
            ..Suggestion::default()
        })))
    }
}

/// Everything in the folder that a half-typed path is in.
fn paths_beside(begun: &str) -> Vec<String> {
    let folder = begun.trim_end_matches(|character| !is_separator(character));
    let entries = fs::read_dir(path_of(if folder.is_empty() { "." } else { folder })).into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(entries.filter_map(|entry| {
        let slash = if entry.path().is_dir() { "/" } else { "" };
        Some(format!("{folder}{}{slash}", entry.file_name().to_str()?))
    }));
    paths.sort();
    paths
}
