//! The line with which each program opens a file's part of a diff.

use super::names;
use super::{File, Line, LineKind, Relation};

/// What may follow an opening line, before the file's first hunk.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expect {
    /// Git's lines about modes and renames. The paths are already known.
    GitHeader,
    /// `---` and `+++`, which name the file.
    Paths,
    Lines,
    Nothing,
}

/// The file that starts at `line`, if one does.
pub(super) fn read<'a>(line: &'a str, next: &str) -> Option<(File<'a>, Expect)> {
    let file =
        |(old_path, new_path), relation| File { old_path, new_path, relation, header: vec![line], ..File::default() };
    let edit = |path: &str| file((Some(names::unquote(path)), Some(names::unquote(path))), Relation::Changed);
    let remark =
        |path: &str| File { header: Vec::new(), lines: vec![Line::unsigned(LineKind::Remark, line)], ..edit(path) };
    let after = |start: &str| line.strip_prefix(start);

    Some(if let Some(paths) = after("diff --git ") {
        // Two names with no line about a rename come from `git diff --no-index`.
        (file(names::of_git_line(paths), Relation::Compared), Expect::GitHeader)
    } else if let Some(path) = after("diff --cc ").or(after("diff --combined ")) {
        (File { relation: Relation::Merged, ..edit(path) }, Expect::GitHeader)
    } else if let Some(path) = after("* Unmerged path ") {
        (remark(path), Expect::Nothing)
    } else if let Some(path) = after("Index: ").filter(|_| next.starts_with("====")) {
        (edit(path), Expect::Paths)
    } else if after("diff ").is_some() && next.starts_with("--- ") {
        (file((None, None), Relation::Compared), Expect::Paths)
    } else if let Some(path) = next.strip_prefix("Binary file ").filter(|_| after("diff -r ").is_some()) {
        (File { is_binary: true, ..edit(path.trim_end().strip_suffix(" has changed")?) }, Expect::Nothing)
    } else if let Some((folder, name)) = after("Only in ").and_then(|rest| rest.split_once(": ")) {
        (remark(&format!("{}/{name}", folder.trim_end_matches('/'))), Expect::Nothing)
    } else if let Some(paths) = after("Binary files ").and_then(|rest| rest.strip_suffix(" differ")) {
        let (old, new) = paths.split_once(" and ")?;
        (File { is_binary: true, ..file(names::of_header(old, new, true), Relation::Compared) }, Expect::Nothing)
    // The rest are from the patches that OpenAI's models write.
    } else if let Some(path) = after("*** Update File: ") {
        (edit(path), Expect::Lines)
    } else if let Some(path) = after("*** Add File: ") {
        (File { old_path: None, ..edit(path) }, Expect::Lines)
    } else {
        (File { new_path: None, ..edit(after("*** Delete File: ")?) }, Expect::Lines)
    })
}

/// As `git format-patch`, `git log` and `hg export` write it.
pub(super) fn starts_commit(line: &str) -> bool {
    let hash = line.strip_prefix("From ").or(line.strip_prefix("commit ")).and_then(|rest| rest.split(' ').next());
    let is_hash = |hash: &str| (7..=64).contains(&hash.len()) && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    hash.is_some_and(is_hash) || line == "# HG changeset patch"
}
