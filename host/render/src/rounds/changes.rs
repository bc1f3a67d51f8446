//! What an agent did between two rounds of a diff or of code, as a diff of its own.

use std::collections::HashSet;
use std::sync::Arc;

use agentui_core::content::diff::{File, Line, LineKind, Relation};
use agentui_core::question::{Definition, Note, Side};
use similar::DiffOp;

use super::sides::{self, Directory, Numbered};
use super::{Budget, hunks, threads};
use crate::parsed::{Listing, PairedFile};
use crate::{Piece, ReadText};

pub(super) const REJECTED: &str = "you rejected this, and it is unchanged";

/// A file that was `rejected` is shown even if it is unchanged, since an approval of this round would cover it.
pub(super) fn between(
    old: &Arc<Listing>,
    new: &Arc<Listing>,
    rejected: &[String],
    notes: &[&Note],
    budget: Budget,
) -> Listing {
    Listing::derived("changes", vec![Arc::clone(new), Arc::clone(old)], |sources| {
        let (new, old) = (&*sources[0], &*sources[1]);
        if !new.is_diff {
            return vec![changed_code(old, new, budget)];
        }
        let mut files = changed_files(old, new, rejected, budget);
        files.extend(threads::unchanged_files(new, notes, &files));
        files
    })
}

/// The paths in `new` of those of `paths` whose changes are as they were in `old`, also under another name.
pub fn unchanged_files(paths: &[String], old: &Definition, new: &Definition, read_text: ReadText) -> Vec<String> {
    let [old, new] = [old, new].map(|definition| Piece::all(definition, read_text));
    fn diffs(pieces: &[Piece]) -> impl Iterator<Item = &Listing> {
        pieces.iter().filter_map(|piece| piece.listing.as_deref()).filter(|listing| listing.is_diff)
    }
    fn changes<'a>(file: &'a File) -> impl Iterator<Item = (&'a str, &'a str)> {
        file.lines.iter().filter(|line| line.is_change()).map(|line| (line.signs, line.text))
    }
    let mut unchanged = Vec::new();
    for (was, now) in diffs(&old).flat_map(|was| diffs(&new).map(move |now| (was, now))) {
        let (here, there) = (Directory::of(was), Directory::of(now));
        let is_wanted = |file: &&File| paths.iter().any(|path| Some(path.as_str()) == was.path(file));
        for file in was.files().iter().map(|paired| &paired.file).filter(is_wanted) {
            let found =
                there.find(file).or_else(|| sides::renamed(file, &here, now)).map(|place| &now.files()[place].file);
            unchanged.extend(
                found
                    .filter(|found| changes(found).eq(changes(file)))
                    .and_then(|found| now.path(found))
                    .map(str::to_owned),
            );
        }
    }
    unchanged
}

/// All of the code stays on show, since its gaps could not be expanded.
fn changed_code<'a>(old: &'a Listing, new: &'a Listing, budget: Budget) -> PairedFile<'a> {
    let [was, now] = [old, new].map(|listing| sides::lines_of(&listing.files()[0], Side::New, &Default::default()));
    PairedFile { is_comparison: true, ..new.files()[0].with_lines(rows(&was, &now, budget)) }
}

fn changed_files<'a>(old: &'a Listing, new: &'a Listing, rejected: &[String], budget: Budget) -> Vec<PairedFile<'a>> {
    let stamps = |listing: &Listing| listing.files().iter().map(|paired| paired.stamp).collect::<HashSet<_>>();
    let (old_stamps, new_stamps, directory) = (stamps(old), stamps(new), Directory::of(old));
    let new_directory = Directory::of(new);
    let (mut files, mut is_continued) = (Vec::new(), vec![false; old.files().len()]);
    for now in new.files() {
        let renamed = || sides::renamed(&now.file, &new_directory, old);
        let origin = directory.find(&now.file).or_else(|| (!budget.is_spent()).then(renamed)?);
        origin.into_iter().for_each(|place| is_continued[place] = true);
        if !old_stamps.contains(&now.stamp) {
            let changes = origin.and_then(|place| changed_file(&old.files()[place], now, budget));
            let remark = Some(if origin.is_some() { "shown whole" } else { "first in this round" });
            files.push(changes.unwrap_or_else(|| PairedFile { remark, ..now.clone() }));
        } else if rejected.iter().any(|path| Some(path.as_str()) == new.path(&now.file)) {
            files.push(PairedFile { remark: Some(REJECTED), ..now.clone() });
        }
    }
    let new_paths: HashSet<_> = new.files().iter().map(|paired| paired.file.path()).collect();
    let has_left = |(was, is_continued): &(&PairedFile, bool)| {
        !is_continued && !new_stamps.contains(&was.stamp) && !new_paths.contains(&was.file.path())
    };
    // It may have been undone or committed, and a diff cannot tell which.
    files.extend(old.files().iter().zip(is_continued).filter(has_left).map(|(was, _)| PairedFile {
        remark: Some("no longer in the diff"),
        has_left: true,
        ..PairedFile::of(edit_of(was.file.path()))
    }));
    files
}

fn edit_of<'a>(path: Option<&str>) -> File<'a> {
    File { old_path: path.map(str::to_owned), new_path: path.map(str::to_owned), ..File::default() }
}

/// `None` if a comparison of the new sides could leave something out.
fn changed_file<'a>(was: &PairedFile<'a>, now: &PairedFile<'a>, budget: Budget) -> Option<PairedFile<'a>> {
    let remarks = |file: &File<'a>| -> Vec<&'a str> {
        let modes = file.header.iter().copied().filter(|line| line.contains(" mode "));
        file.lines.iter().filter(|line| line.kind == LineKind::Remark).map(|line| line.text).chain(modes).collect()
    };
    let is_alike = remarks(&was.file) == remarks(&now.file) && was.file.is_crlf == now.file.is_crlf;
    if !is_alike || now.file.new_path.is_none() && now.file.old_path.is_some() || !sides::are_comparable(was, now) {
        return None;
    }
    let [old, new] = sides::both(was, now, Side::New);
    let lines = hunks::around(&rows(&old, &new, budget), |row| row.is_change(), [&was.file, &now.file]);
    let lines = Some(lines).filter(|lines| !lines.is_empty())?;
    let mut changes = PairedFile { is_comparison: true, ..now.with_lines(lines) };
    changes.file.old_path = was.file.path().map(str::to_owned);
    (changes.file.relation, changes.file.header) = (Relation::Changed, Vec::new());
    Some(changes)
}

/// Every line of both, in the order of a diff.
fn rows<'a>(old: &Numbered<'a>, new: &Numbered<'a>, budget: Budget) -> Vec<Line<'a>> {
    let mut rows = Vec::new();
    for op in budget.diff(&sides::texts(old), &sides::texts(new)) {
        let (was, now) = (&old[op.old_range()], &new[op.new_range()]);
        let line = |kind, signs, text, old_number, new_number| Line { kind, signs, text, old_number, new_number };
        if matches!(op, DiffOp::Equal { .. }) {
            rows.extend(
                was.iter().zip(now).map(|(was, now)| line(LineKind::Context, " ", now.1, Some(was.0), Some(now.0))),
            );
        } else {
            rows.extend(was.iter().map(|(number, text)| line(LineKind::Removed, "-", *text, Some(*number), None)));
            rows.extend(now.iter().map(|(number, text)| line(LineKind::Added, "+", *text, None, Some(*number))));
        }
    }
    rows
}
