//! Takes a diff from a checkout. It changes neither the index nor the files.

mod checkout;
mod context;
mod patch;
mod runner;
#[cfg(all(test, unix))]
mod tests;
mod working;

pub use runner::{CancelOnDrop, Cancellation};

use std::path::Path;
use std::time::Duration;

use agentui_core::content::diff::Git;
use anyhow::ensure;
use checkout::Checkout;
use runner::Runner;

/// For all the commands of one diff. Most clients give up on a call after a minute.
const TIME_LIMIT: Duration = Duration::from_secs(30);

/// The review is whole without the context, so it is not waited for long.
const CONTEXT_TIME_LIMIT: Duration = Duration::from_secs(3);

pub fn diff(folder: &Path, git: &Git, cancellation: &Cancellation) -> anyhow::Result<String> {
    take(folder, git, &Runner::new(TIME_LIMIT, cancellation), false)
}

/// The files that `diff` changes, each as a diff with all of its lines, in a few packs. Empty if they cannot be had.
pub fn context(folder: &Path, git: &Git, diff: &str, cancellation: &Cancellation) -> Vec<String> {
    // New and deleted files are whole already.
    if !diff.lines().any(|line| line.starts_with(' ')) {
        return Vec::new();
    }
    let whole = take(folder, git, &Runner::new(CONTEXT_TIME_LIMIT, cancellation), true);
    whole.map(|whole| context::packs(diff, &whole)).unwrap_or_default()
}

fn take(folder: &Path, git: &Git, runner: &Runner, shows_whole_files: bool) -> anyhow::Result<String> {
    ensure!(!git.revision.starts_with('-'), "{:?} is not a revision", git.revision);
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    let checkout = Checkout { shows_whole_files, ..Checkout::new(runner, folder) };
    // Outside a repository, `git diff` would only print its usage.
    checkout.ask(&["rev-parse", "--git-dir"])?;
    match git.revision.as_str() {
        "working" => working::diff(&checkout, &git.paths),
        "staged" => patch::take(&checkout, &["diff", "--cached"], None, &git.paths),
        range if range.contains("..") => patch::take(&checkout, &["diff"], Some(range), &git.paths),
        commit => {
            let show = ["show", "--format=", "--no-show-signature", "--diff-merges=first-parent"];
            patch::take(&checkout, &show, Some(&format!("{commit}^{{commit}}")), &git.paths)
        }
    }
}
