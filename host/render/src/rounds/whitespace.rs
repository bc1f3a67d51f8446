//! A diff in which lines that differ only in whitespace count as unchanged.

use std::sync::Arc;

use agentui_core::content::diff::{Line, LineKind, Relation};
use similar::DiffOp;

use super::Budget;
use crate::parsed::{Listing, PairedFile};

pub(super) fn hidden(listing: &Arc<Listing>, budget: Budget) -> Listing {
    Listing::derived("whitespace", vec![Arc::clone(listing)], |sources| {
        sources[0].files().iter().map(|paired| without_whitespace(paired, budget)).collect()
    })
}

fn without_whitespace<'a>(paired: &PairedFile<'a>, budget: Budget) -> PairedFile<'a> {
    // A note on a line with no number goes by its place among the lines, which must not move.
    let has_no_number = |line: &Line| line.is_change() && line.old_number.or(line.new_number).is_none();
    if paired.file.relation == Relation::Merged || paired.file.lines.iter().any(has_no_number) {
        return paired.clone();
    }
    let mut lines = Vec::new();
    for run in paired.file.lines.chunk_by(|a, b| a.is_change() == b.is_change()) {
        let (added, removed): (Vec<Line>, Vec<Line>) = run.iter().partition(|line| line.kind == LineKind::Added);
        if !run[0].is_change() || added.is_empty() || removed.is_empty() {
            lines.extend(run);
            continue;
        }
        let bare =
            |lines: &[Line]| lines.iter().map(|line| line.text.split_whitespace().collect()).collect::<Vec<String>>();
        for op in budget.diff(&bare(&removed), &bare(&added)) {
            let (was, now) = (&removed[op.old_range()], &added[op.new_range()]);
            if matches!(op, DiffOp::Equal { .. }) {
                let same = |(was, now): (&Line, &Line<'a>)| Line {
                    kind: LineKind::Context,
                    signs: " ",
                    old_number: was.old_number,
                    ..*now
                };
                lines.extend(was.iter().zip(now).map(same));
            } else {
                lines.extend(was.iter().chain(now));
            }
        }
    }
    let is_hiding = lines.len() < paired.file.lines.len();
    PairedFile { remark: is_hiding.then_some("whitespace hidden").or(paired.remark), ..paired.with_lines(lines) }
}
