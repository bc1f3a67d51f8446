//! Git commands that give the same output whatever the person's settings.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::runner::Runner;

const SETTINGS: [&str; 13] = [
    // No program runs on a repository's say-so.
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    // Each of these could hide a change.
    "core.bigFileThreshold=512m",
    "core.checkStat=default",
    "core.ignoreStat=false",
    "core.trustctime=true",
    "core.untrackedCache=false",
    "log.showRoot=true",
    // These could stop the diff, or write to the repository.
    "core.safecrlf=false",
    "core.sparseCheckout=false",
    "core.splitIndex=false",
    "core.quotePath=true",
    "diff.suppressBlankEmpty=false",
];

const PLAIN: [&str; 8] = [
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-relative",
    "--submodule=short",
    // A submodule's own uncommitted changes are diffed separately.
    "--ignore-submodules=dirty",
    "--find-renames",
    "-O/dev/null",
];

#[derive(Clone)]
pub struct Checkout<'a> {
    pub runner: &'a Runner<'a>,
    /// Where commands run, and where their paths start.
    pub folder: PathBuf,
    /// For a repository inside the one that was asked about, its path there with a closing slash.
    pub nested_at: String,
    pub index: Option<PathBuf>,
    pub more_settings: Vec<String>,
    /// Diffs have only the files that both sides have, each with all of its lines.
    pub shows_whole_files: bool,
}

impl<'a> Checkout<'a> {
    pub fn new(runner: &'a Runner, folder: &Path) -> Self {
        let (nested_at, index, more_settings) = Default::default();
        Self { runner, folder: folder.to_owned(), nested_at, index, more_settings, shows_whole_files: false }
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.folder).env_remove("GIT_DIFF_OPTS").env_remove("GIT_LITERAL_PATHSPECS");
        if !self.nested_at.is_empty() {
            // Otherwise git could find the outer repository, through a hook's variables or by looking upwards.
            command.env("GIT_DIR", ".git").env("GIT_WORK_TREE", ".").env_remove("GIT_INDEX_FILE");
        }
        command.envs(self.index.iter().map(|index| ("GIT_INDEX_FILE", index)));
        for setting in SETTINGS.into_iter().chain(self.more_settings.iter().map(String::as_str)) {
            command.args(["-c", setting]);
        }
        command.args(arguments);
        command
    }

    /// The one line that a command prints.
    pub fn ask(&self, arguments: &[&str]) -> anyhow::Result<String> {
        let output = self.runner.run(&mut self.command(arguments))?;
        Ok(String::from_utf8_lossy(&output).trim_end_matches(['\r', '\n']).to_owned())
    }

    /// What a command with `-z` lists.
    pub fn list(&self, arguments: &[&str], paths: &[String]) -> anyhow::Result<Vec<Vec<u8>>> {
        let output = self.runner.run(self.command(arguments).arg("--").args(paths))?;
        Ok(output.split(|byte| *byte == 0).filter(|entry| !entry.is_empty()).map(<[u8]>::to_vec).collect())
    }

    /// Runs a command that reads a list from stdin.
    pub fn feed(&self, arguments: &[&str], entries: &[Vec<u8>]) -> anyhow::Result<Vec<u8>> {
        let input: Vec<u8> = entries.iter().flat_map(|entry| entry.iter().copied().chain([0])).collect();
        self.runner.run_with_input(&mut self.command(arguments), &input)
    }

    /// The same repository, from its top folder.
    pub fn top(&self) -> anyhow::Result<Self> {
        Ok(Self { folder: self.folder.join(self.ask(&["rev-parse", "--show-cdup"])?), ..self.clone() })
    }

    /// `verb` is `diff` or `show`, with its options.
    pub fn patch(&self, verb: &[&str], revision: Option<&str>, paths: &[String]) -> anyhow::Result<Vec<u8>> {
        let prefixes = [format!("--src-prefix=a/{}", self.nested_at), format!("--dst-prefix=b/{}", self.nested_at)];
        // Git leaves the prefixes off its lines about a rename, which would lose the nested folder's name.
        let renames = (!self.nested_at.is_empty()).then_some("--no-renames");
        let mut command = self.command(verb);
        command.args(if self.shows_whole_files {
            &["--unified=999999", "--diff-filter=MRC"][..]
        } else {
            &["--unified=3"]
        });
        command.args(PLAIN).args(prefixes).args(renames).arg("--end-of-options").args(revision).arg("--").args(paths);
        self.runner.run(&mut command)
    }
}
