//! Takes a diff from a checkout. It changes neither the index nor the files.

mod runner;

pub use runner::{CancelOnDrop, Cancellation};

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use agentui_core::content::diff::Git;
use anyhow::ensure;
use runner::Runner;

/// For all the commands of one diff. Most clients give up on a call after a minute.
const TIME_LIMIT: Duration = Duration::from_secs(30);

/// The same output whatever the person's settings, and no program run on a repository's say-so.
const PLAIN: [&str; 8] = [
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-relative",
    "--submodule=short",
    "--find-renames",
    "--src-prefix=a/",
    "--dst-prefix=b/",
];

pub fn diff(checkout: &Path, git: &Git, cancellation: &Cancellation) -> anyhow::Result<String> {
    ensure!(!git.revision.starts_with('-'), "{:?} is not a revision", git.revision);
    ensure!(checkout.is_dir(), "{} is not a folder", checkout.display());
    let in_checkout = |arguments: &[&str]| {
        let mut command = Command::new("git");
        command.current_dir(checkout).args(["-c", "core.fsmonitor=false"]).args(arguments);
        command
    };
    let runner = Runner::new(TIME_LIMIT, cancellation);
    let run = |command: &mut Command| runner.run(command);
    let index = checkout.join(run(&mut in_checkout(&["rev-parse", "--git-path", "index"]))?.trim());
    let scratch = tempfile::tempdir()?;
    let (mut command, revision) = match git.revision.as_str() {
        "staged" => (in_checkout(&["diff", "--cached"]), None),
        "working" => {
            // Untracked files are noted in a copy of the index, so that they show as new.
            let copy = scratch.path().join("index");
            if index.exists() {
                std::fs::copy(&index, &copy)?;
                // Git trusts a file's time only if it is older than the index's.
                std::fs::File::options().write(true).open(&copy)?.set_modified(index.metadata()?.modified()?)?;
            }
            run(in_checkout(&["add", "--intent-to-add", "--", ":/"]).env("GIT_INDEX_FILE", &copy))?;
            let base = run(&mut in_checkout(&["rev-parse", "--verify", "HEAD"]))
                .or_else(|_| run(&mut in_checkout(&["hash-object", "-t", "tree", "--stdin"])))?;
            let mut command = in_checkout(&["diff"]);
            command.env("GIT_INDEX_FILE", copy);
            (command, Some(base.trim().to_owned()))
        }
        range if range.contains("..") => (in_checkout(&["diff"]), Some(range.to_owned())),
        commit => (
            in_checkout(&["show", "--format=", "--no-show-signature", "--diff-merges=first-parent"]),
            Some(format!("{commit}^{{commit}}")),
        ),
    };
    run(command.args(PLAIN).arg("--end-of-options").args(revision).arg("--").args(&git.paths))
}
