//! Takes a diff from a checkout. It changes neither the index nor the files.

mod checkout;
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

pub fn diff(folder: &Path, git: &Git, cancellation: &Cancellation) -> anyhow::Result<String> {
    ensure!(!git.revision.starts_with('-'), "{:?} is not a revision", git.revision);
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    let runner = Runner::new(TIME_LIMIT, cancellation);
    let checkout = Checkout::new(&runner, folder);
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
