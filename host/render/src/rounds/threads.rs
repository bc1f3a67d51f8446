//! The files that a comparison would leave out as unchanged, and that have threads to read.

use agentui_core::content::diff::{Line, LineKind};
use agentui_core::question::{Note, Side};

use super::notes::noted_file;
use super::{hunks, sides};
use crate::parsed::{Listing, PairedFile, Purpose};

/// Each with the lines around its notes. A review's notes only grow in number, and a file stays listed once its threads
/// are resolved, so a file keeps its place, which its chunks' addresses have, when the comparison is made again.
pub(super) fn unchanged_files<'a>(new: &'a Listing, notes: &[&Note], shown: &[PairedFile]) -> Vec<PairedFile<'a>> {
    let mut noted: Vec<(&PairedFile, Vec<&Note>)> = Vec::new();
    for (file, note) in notes.iter().filter_map(|note| Some((noted_file(new, note)?, *note))) {
        match noted.iter_mut().find(|(known, _)| known.origin == file.origin) {
            Some((_, notes)) => notes.push(note),
            None => noted.push((file, vec![note])),
        }
    }
    noted.retain(|(file, _)| shown.iter().all(|other| other.has_left || other.origin != file.origin));
    noted.into_iter().map(|(file, notes)| excerpt(file, &notes)).collect()
}

fn excerpt<'a>(paired: &PairedFile<'a>, notes: &[&Note]) -> PairedFile<'a> {
    let open = || notes.iter().filter(|note| !note.annotation.resolved);
    let spans: Vec<[u32; 2]> = (open().filter(|note| note.annotation.side != Some(Side::Old)))
        .filter_map(|note| note.rewrite.as_ref().map(|rewrite| rewrite.lines).or(note.annotation.lines))
        .collect();
    let is_noted = |line: &Line| {
        line.new_number.is_some_and(|number| spans.iter().any(|[first, last]| (*first..=*last).contains(&number)))
    };
    let as_before = |(number, text)| Line {
        kind: LineKind::Context,
        signs: " ",
        text,
        old_number: Some(number),
        new_number: Some(number),
    };
    let rows: Vec<_> = sides::lines_of(paired, Side::New, &Default::default()).into_iter().map(as_before).collect();
    let lines = hunks::around(&rows, is_noted, [&paired.file; 2]);
    // A card whose lines are not here goes after the file's last, so there must be one.
    let lines = if lines.is_empty() { vec![hunks::opening("")] } else { lines };
    PairedFile {
        is_comparison: true,
        remark: Some("unchanged, shown for its notes"),
        purpose: if open().next().is_some() { Purpose::OpenThreads } else { Purpose::KeepingItsPlace },
        ..paired.with_lines(lines)
    }
}
