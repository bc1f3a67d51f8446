//! Everything since HEAD: with untracked files, files that git was told to overlook, and nested repositories.

use std::fs;
use std::path::{Component, Path, PathBuf};

use agentui_core::limits::{FILE_BYTES, megabytes};
use anyhow::{Context, ensure};

use super::checkout::Checkout;
use super::patch;

/// A repository inside another, by its path from the other's top.
struct Nested {
    path: String,
    is_submodule: bool,
}

pub fn diff(checkout: &Checkout, paths: &[String]) -> anyhow::Result<String> {
    // All the bookkeeping goes into a copy of the index.
    let scratch = tempfile::tempdir()?;
    let copy = scratch.path().join("index");
    copy_index(&checkout.folder.join(checkout.ask(&["rev-parse", "--git-path", "index"])?), &copy)?;
    let checkout = Checkout { index: Some(copy), ..checkout.clone() };
    let top = checkout.top()?;
    let mut nested = trust_only_the_files(&top)?;
    let untracked = top.list(&["ls-files", "-z", "--others", "--exclude-standard"], &[])?;
    // Git lists a repository as a folder, and does not look inside.
    let repositories: Vec<_> = untracked.iter().filter_map(|path| path.strip_suffix(b"/")).collect();
    nested.extend(
        repositories.iter().map(|path| Nested { path: String::from_utf8_lossy(path).into(), is_submodule: false }),
    );
    let chosen = chosen_inside(&checkout, &nested, paths)?;

    let mut to_add = vec![b".".to_vec()];
    for (path, repository) in repositories.iter().zip(nested.iter().filter(|nested| !nested.is_submodule)) {
        // Git notes a nested repository by its commit, and gives up on one that has none.
        if repository.open(&top).and_then(|inner| inner.ask(&["rev-parse", "--verify", "HEAD"])).is_err() {
            to_add.push([b":(exclude,literal)", *path].concat());
        }
    }
    if untracked.len() >= to_add.len() {
        top.feed(&["add", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul"], &to_add)?;
    }
    let base = (checkout.ask(&["rev-parse", "--verify", "HEAD"]))
        .or_else(|_| checkout.ask(&["hash-object", "-t", "tree", "--stdin"]))?;
    let mut text = patch::take(&checkout, &["diff"], Some(&base), paths)?;
    for (repository, paths) in nested.iter().zip(chosen).filter_map(|(nested, paths)| Some((nested, paths?))) {
        let inner = repository.open(&top).and_then(|inner| diff(&inner, &paths));
        text += &inner.with_context(|| format!("in the nested repository {}", repository.path))?;
        ensure!(
            text.len() <= FILE_BYTES,
            "the diff is over the limit of {}; narrow it with paths",
            megabytes(FILE_BYTES)
        );
    }
    Ok(text)
}

fn copy_index(index: &Path, copy: &Path) -> std::io::Result<()> {
    if !index.exists() {
        return Ok(());
    }
    fs::copy(index, copy)?;
    // Git trusts a file's time only if it is older than the index's.
    fs::File::options().write(true).open(copy)?.set_modified(index.metadata()?.modified()?)
}

/// Takes the marks off the files that git would assume to be unchanged, and gives the submodules that are checked out.
fn trust_only_the_files(top: &Checkout) -> anyhow::Result<Vec<Nested>> {
    let (mut assumed, mut skipped, mut submodules) = (Vec::new(), Vec::new(), Vec::<Nested>::new());
    // Each entry is a tag, a mode, a hash and a stage, then a tab and the path.
    for entry in top.list(&["ls-files", "-z", "-v", "--stage"], &[])? {
        let tab = entry.iter().position(|byte| *byte == b'\t').context("git listed a file with no name")?;
        let (tag, path, name) = (entry[0], &entry[tab + 1..], String::from_utf8_lossy(&entry[tab + 1..]));
        if tag.is_ascii_lowercase() {
            assumed.push(path.to_vec());
        }
        // A skipped file that is absent lies outside a sparse checkout, and was not deleted.
        if tag.eq_ignore_ascii_case(&b's') && top.folder.join(&*name).symlink_metadata().is_ok() {
            skipped.push(path.to_vec());
        }
        let is_new = submodules.last().is_none_or(|last| last.path != name);
        if entry[2..].starts_with(b"160000") && is_new && is_own_repository(&top.folder.join(&*name)) {
            submodules.push(Nested { path: name.into_owned(), is_submodule: true });
        }
    }
    for (flag, paths) in [("--no-assume-unchanged", assumed), ("--no-skip-worktree", skipped)] {
        if !paths.is_empty() {
            top.feed(&["update-index", flag, "-z", "--stdin"], &paths)?;
        }
    }
    Ok(submodules)
}

/// A link could lead back to the repository above.
fn is_own_repository(folder: &Path) -> bool {
    !folder.is_symlink() && folder.join(".git").exists()
}

/// For each nested repository, the paths to show inside it. `None` if `paths` leaves it out, and none for all of it.
fn chosen_inside(checkout: &Checkout, nested: &[Nested], paths: &[String]) -> anyhow::Result<Vec<Option<Vec<String>>>> {
    if paths.is_empty() || nested.is_empty() {
        return Ok(vec![Some(Vec::new()); nested.len()]);
    }
    let listed =
        checkout.list(&["ls-files", "-z", "--full-name", "--cached", "--others", "--exclude-standard"], paths)?;
    let from_top = PathBuf::from(checkout.ask(&["rev-parse", "--show-prefix"])?);
    let top = checkout.ask(&["rev-parse", "--show-toplevel"])?;
    let resolved =
        |path: &String| without_dots(Path::new(path).strip_prefix(&top).map_or(from_top.join(path), Path::to_owned));
    let choose = |nested: &Nested| {
        let inside = |path| Some(resolved(path).strip_prefix(&nested.path).ok()?.to_str()?.to_owned());
        let inside: Vec<String> = paths.iter().filter_map(inside).collect();
        let is_listed = listed.iter().any(|path| path.strip_suffix(b"/").unwrap_or(path) == nested.path.as_bytes());
        match inside.is_empty() || inside.iter().any(String::is_empty) {
            true => (is_listed || !inside.is_empty()).then(Vec::new),
            false => Some(inside),
        }
    };
    Ok(nested.iter().map(choose).collect())
}

fn without_dots(path: PathBuf) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut kept, part| {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(kept.pop()),
            other => kept.push(other),
        }
        kept
    })
}

impl Nested {
    fn open<'a>(&self, outer: &Checkout<'a>) -> anyhow::Result<Checkout<'a>> {
        let nested_at = format!("{}{}/", outer.nested_at, self.path);
        let mut inner = Checkout {
            nested_at,
            shows_whole_files: outer.shows_whole_files,
            ..Checkout::new(outer.runner, &outer.folder.join(&self.path))
        };
        if !self.is_submodule {
            // This one may have come out of an archive with settings of its own, so its filters are not run.
            let names = inner.ask(&["config", "--name-only", "--get-regexp", "^filter\\."]).unwrap_or_default();
            let turn_off = |name: &str| format!("{name}={}", if name.ends_with(".required") { "false" } else { "" });
            inner.more_settings = names.lines().map(turn_off).collect();
            ensure!(!names.contains('='), "it has a filter that cannot be turned off");
        }
        Ok(inner)
    }
}
