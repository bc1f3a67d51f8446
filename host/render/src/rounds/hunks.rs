//! Cutting a comparison down to hunks, each headed by the function that it is in.

use std::collections::HashMap;

use agentui_core::content::diff::{File, Line, LineKind};

const CONTEXT_LINES: usize = 3;
/// As in git.
const HEADING_BYTES: usize = 80;

/// Keeps the wanted rows and those around them. `sources` are the diffs that the old and the new side were taken from.
pub(super) fn around<'a>(
    rows: &[Line<'a>],
    is_wanted: impl Fn(&Line) -> bool,
    sources: [&File<'a>; 2],
) -> Vec<Line<'a>> {
    let given = sources.map(headings);
    let mut kept = Vec::new();
    for run in unbroken_runs(rows) {
        let (mut heading, mut is_open) = (None, false);
        for (place, row) in run.iter().enumerate() {
            // What stands above the run is not known here, but a diff's own hunk may name it.
            let of_side = |side: usize| given[side].get(&[row.old_number, row.new_number][side]?).copied();
            heading = heading.or_else(|| of_side(1)).or_else(|| of_side(0));
            let near = &run[place.saturating_sub(CONTEXT_LINES)..run.len().min(place + CONTEXT_LINES + 1)];
            let is_kept = near.iter().any(&is_wanted);
            kept.extend((is_kept && !is_open).then(|| opening(heading.unwrap_or_default())));
            kept.extend(is_kept.then_some(*row));
            is_open = is_kept;
            if row.kind != LineKind::Removed && is_heading(row.text) {
                heading = Some(row.text);
            }
        }
    }
    kept
}

pub(super) fn opening(heading: &str) -> Line<'_> {
    let text = heading[..heading.floor_char_boundary(HEADING_BYTES)].trim_end();
    Line { kind: LineKind::Hunk, signs: "", text, old_number: None, new_number: None }
}

/// Git's rule for a file whose language it has not been told.
fn is_heading(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || matches!(first, '_' | '$'))
}

/// What follows the numbers in each hunk's line, by the first line of the hunk's new side.
fn headings<'a>(file: &File<'a>) -> HashMap<u32, &'a str> {
    let of_hunk = |hunk: &[Line<'a>]| {
        let (_, heading) = hunk.first().filter(|line| line.kind == LineKind::Hunk)?.text.split_once(" @@ ")?;
        Some((hunk.iter().find_map(|line| line.new_number)?, heading))
    };
    file.lines.chunk_by(|_, next| next.kind != LineKind::Hunk).filter_map(of_hunk).collect()
}

/// The rows, cut wherever the numbers of a side jump.
fn unbroken_runs<'r, 'a>(rows: &'r [Line<'a>]) -> Vec<&'r [Line<'a>]> {
    let (mut runs, mut start, mut next) = (Vec::new(), 0, [None::<u32>; 2]);
    for (place, row) in rows.iter().enumerate() {
        let numbers = [row.old_number, row.new_number];
        if next.iter().zip(numbers).any(|(expected, found)| expected.zip(found).is_some_and(|(a, b)| a != b)) {
            runs.push(&rows[start..place]);
            (start, next) = (place, [None; 2]);
        }
        next = [0, 1].map(|side| numbers[side].map(|number| number.saturating_add(1)).or(next[side]));
    }
    runs.push(&rows[start..]);
    runs
}
