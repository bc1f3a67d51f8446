//! The unchanged lines between a diff's hunks, which the page fetches on request.

use agentui_core::content::diff::{File, Line, LineKind};

use crate::parsed::{Listing, PairedFile};

/// Of one request.
const MOST_LINES: u32 = 1_000;

impl PairedFile<'_> {
    /// The attributes that tell the page what is hidden before the line at `index`, or after the last. Empty if nothing
    /// is, or the file was not kept.
    pub(crate) fn gap_before(&self, index: usize, address: &str) -> String {
        let gap = || {
            let (contents, (before, after)) = (self.contents.as_ref()?, self.file.lines.split_at(index));
            let from = before.iter().rev().find_map(|line| line.new_number).unwrap_or(0) + 1;
            let next = after.iter().find(|line| line.is_code());
            let beside = next.or_else(|| before.iter().rfind(|line| line.is_code()))?;
            let shift = i64::from(beside.old_number?) - i64::from(beside.new_number?);
            let to = next.map_or(Some(contents.new.len() as u32), |next| next.new_number?.checked_sub(1))?;
            (from <= to).then(|| format!(" data-gap=\"{address}.{shift}\" data-from=\"{from}\" data-to=\"{to}\""))
        };
        gap().unwrap_or_default()
    }
}

impl Listing {
    /// `part` is the file's place, how far the old numbers are from the new, and the first line, with dots between.
    pub(crate) fn gap(&self, part: &str, last: usize, is_split: bool) -> Option<String> {
        let [place, shift, first] = part.split('.').collect::<Vec<_>>()[..] else { return None };
        let (paired, shift) = (self.files().get(place.parse::<usize>().ok()?)?, shift.parse::<i32>().ok()?);
        let (first, last) = (first.parse::<u32>().ok()?, u32::try_from(last).ok()?);
        let texts = paired.contents.as_ref()?.new.get(first.checked_sub(1)? as usize..last as usize)?;
        let lines = (first..).zip(texts).take(MOST_LINES as usize).map(|(new, text)| Line {
            kind: LineKind::Context,
            signs: " ",
            text,
            old_number: new.checked_add_signed(shift),
            new_number: Some(new),
        });
        let file = File { new_path: paired.file.new_path.clone(), lines: lines.collect(), ..File::default() };
        Some(self.all_rows(&PairedFile::of(file), is_split))
    }
}
