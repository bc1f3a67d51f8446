//! Facts about the project that a question comes from.

use std::fs;
use std::path::Path;

/// The checked-out branch. It is read from git's files, because starting git would double the cost of asking.
pub fn branch(project: &Path) -> Option<String> {
    let dot_git = project.ancestors().map(|folder| folder.join(".git")).find(|path| path.exists())?;
    let git_dir = match fs::read_to_string(&dot_git) {
        // In a worktree or a submodule, `.git` is a file that points elsewhere.
        Ok(pointer) => dot_git.parent()?.join(pointer.strip_prefix("gitdir:")?.trim()),
        Err(_) => dot_git,
    };
    let head = fs::read_to_string(git_dir.join("HEAD")).ok()?;
    // Git's reftable format leaves this placeholder in HEAD.
    head.trim().strip_prefix("ref: refs/heads/").filter(|name| *name != ".invalid").map(str::to_owned)
}
