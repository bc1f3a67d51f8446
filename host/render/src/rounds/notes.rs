//! Notes follow their text from one round to another.

use std::collections::HashMap;
use std::ops::Range;

use agentui_core::content::Block;
use agentui_core::limits::{QUOTE_BYTES, QUOTED_LINES};
use agentui_core::question::{Annotation, Definition, Note, Rewrite, Side};
use agentui_core::text::truncate;
use similar::DiffOp;

use super::Budget;
use super::pairing::{self, likeness, words_of};
use super::sides::{self, Directory, Numbered};
use crate::parsed::{Listing, PairedFile};
use crate::{Piece, ReadText};

/// Text that is shorter than this, such as a closing brace, may turn up elsewhere by chance.
const SHORTEST_MOVE: usize = 12;
/// How many lines are searched for the one that is most like a rewritten one.
const MOST_CANDIDATES: usize = 500;

/// Gives each of `notes`, which have places in `old`, its place in `new`.
pub fn carry(notes: &mut [Note], old: &Definition, new: &Definition, read_text: ReadText) {
    if notes.iter().all(|note| note.at.is_none()) {
        return notes.iter_mut().for_each(Note::lose_place);
    }
    let (old, new, budget) = (Piece::all(old, read_text), Piece::all(new, read_text), Budget::new());
    let origins = pairing::origins(&old, &new);
    // Many notes are on one file, which is compared once.
    let mut alignments = HashMap::new();
    for note in notes {
        let Some((from, to)) = note.at.zip(origins.iter().position(|origin| origin.is_some() && *origin == note.at))
        else {
            note.lose_place();
            continue;
        };
        (note.at, note.annotation.block) = (Some(to), Some(to));
        let (was, now) = (&old[from], &new[to]);
        let side = note.annotation.side.unwrap_or(Side::New);
        let alignment = match (&was.block, &now.block, &was.listing, &now.listing) {
            (_, Block::Markdown(text), ..) if was.is_like(now) => {
                note.annotation.file = text.read.as_ref().map(|read| read.from.clone());
                continue;
            }
            _ if was.is_like(now) => continue,
            (Block::Markdown(was), Block::Markdown(now), ..) => {
                note.annotation.file = now.read.as_ref().map(|read| read.from.clone());
                let lines = || [was, now].map(|text| sides::numbered(text.value.lines()));
                Some(alignments.entry((from, 0, false)).or_insert_with(|| Alignment::of(lines(), budget)))
            }
            (.., Some(was), Some(now)) => match file_in_both(was, now, note) {
                Some((was, now)) if was.stamp == now.stamp && was.origin == now.origin => continue,
                Some((before, after)) => {
                    let old_path = after.file.old_path.as_deref().filter(|_| side == Side::Old);
                    note.annotation.file = old_path.or(now.path(&after.file)).map(str::to_owned);
                    let alignment = alignments.entry((from, before.origin, side == Side::Old));
                    Some(alignment.or_insert_with(|| Alignment::of(sides::both(before, after, side), budget)))
                }
                None => None,
            },
            _ => None,
        };
        (note.after, note.marks) = (None, None);
        if alignment.and_then(|alignment| alignment.move_note(note)).is_none() {
            (note.annotation.outdated, note.rewrite) = (true, None);
        }
    }
}

/// The lines that a note is on, as their source has them.
pub fn noted_text(note: &Note, definition: &Definition, read_text: ReadText) -> Option<String> {
    let piece = Piece::of(definition.spec.content.get(note.at?)?, read_text);
    let lines = match (&piece.block, &piece.listing) {
        (Block::Markdown(markdown), _) => sides::numbered(markdown.value.lines()),
        (_, Some(listing)) => sides::lines_of(noted_file(listing, note)?, Side::New, &Default::default()),
        (_, None) => return None,
    };
    Some(sides::texts(&lines)[span(&lines, note.annotation.lines?)?].join("\n"))
}

pub(super) fn noted_file<'a>(listing: &'a Listing, note: &Note) -> Option<&'a PairedFile<'a>> {
    let Annotation { file, side, .. } = &note.annotation;
    let is_named = |paired: &&PairedFile| {
        let old_path = paired.file.old_path.as_deref().filter(|_| *side == Some(Side::Old));
        !listing.is_diff || old_path.or(listing.path(&paired.file)) == file.as_deref()
    };
    // A series of commits has a path more than once, and the page says which of them it means.
    let is_meant = |paired: &&PairedFile| {
        note.after.as_ref().is_some_and(|after| after.starts_with(&format!("[data-file='{}']", paired.origin)))
    };
    let mut named = listing.files().iter().filter(is_named);
    named.clone().find(is_meant).or_else(|| named.next())
}

fn file_in_both<'a>(
    old: &'a Listing,
    new: &'a Listing,
    note: &Note,
) -> Option<(&'a PairedFile<'a>, &'a PairedFile<'a>)> {
    let was = noted_file(old, note)?;
    let same = || new.files().iter().find(|now| now.stamp == was.stamp);
    let found = || Directory::of(new).find(&was.file).or_else(|| sides::renamed(&was.file, &Directory::of(old), new));
    Some((was, same().or_else(|| Some(&new.files()[found()?]))?))
}

/// The places of the lines with these numbers. `None` unless all of them are known.
fn span(lines: &Numbered, [first, last]: [u32; 2]) -> Option<Range<usize>> {
    let start = lines.iter().position(|(number, _)| *number == first)?;
    Some(start..start + 1 + lines[start..].iter().position(|(number, _)| *number == last)?)
}

struct Alignment<'a> {
    old: Numbered<'a>,
    new: Numbered<'a>,
    ops: Vec<DiffOp>,
}

impl<'a> Alignment<'a> {
    fn of([old, new]: [Numbered<'a>; 2], budget: Budget) -> Self {
        Self { ops: budget.diff(&sides::texts(&old), &sides::texts(&new)), old, new }
    }

    fn move_note(&self, note: &mut Note) -> Option<()> {
        let Some(earlier) = &note.rewrite else {
            let noted = span(&self.old, note.annotation.lines.filter(|_| !note.annotation.outdated)?)?;
            match self.intact(&noted) {
                Some(found) => note.annotation.lines = Some(self.numbers(&found)),
                None => (note.annotation.outdated, note.rewrite) = (true, Some(self.rewrite(&noted))),
            }
            return Some(());
        };
        // It keeps the text that it was made on, beside whatever stands there by now.
        let standing = span(&self.old, earlier.lines)?;
        let mut rewrite = Rewrite { was: earlier.was.clone(), ..self.rewrite(&standing) };
        if earlier.now.is_empty() {
            (rewrite.now, rewrite.lines) = (String::new(), [rewrite.lines[1]; 2]);
        }
        let was: Vec<&str> = rewrite.was.split('\n').collect();
        let is_whole =
            note.annotation.lines.is_some_and(|[first, last]| last.wrapping_sub(first) as usize == was.len() - 1);
        let restored = if rewrite.was == rewrite.now {
            Some(rewrite.lines)
        } else {
            self.arrival(&was).map(|found| self.numbers(&found))
        };
        match restored.filter(|_| is_whole && !rewrite.was.is_empty()) {
            Some(lines) => (note.annotation.lines, note.annotation.outdated, note.rewrite) = (Some(lines), false, None),
            None => note.rewrite = Some(rewrite),
        }
        Some(())
    }

    /// Where these old lines are now, if they are still together and the same.
    fn intact(&self, noted: &Range<usize>) -> Option<Range<usize>> {
        let op = self.op_at(noted.start)?;
        if matches!(op, DiffOp::Equal { .. }) && noted.end <= op.old_range().end {
            let start = op.new_range().start + (noted.start - op.old_range().start);
            return Some(start..start + noted.len());
        }
        let text: Vec<&str> = self.old[noted.clone()].iter().map(|(_, text)| *text).collect();
        only_place(&self.old, &text).and(only_place(&self.new, &text))
    }

    /// Where a text is that the old round did not have.
    fn arrival(&self, text: &[&str]) -> Option<Range<usize>> {
        only_place(&self.new, text).filter(|_| places(&self.old, text).next().is_none())
    }

    fn op_at(&self, place: usize) -> Option<&DiffOp> {
        self.ops.iter().find(|op| op.old_range().contains(&place))
    }

    fn rewrite(&self, noted: &Range<usize>) -> Rewrite {
        let now = self.intact(noted).unwrap_or_else(|| {
            let start = self.edge(noted.start, noted, false);
            start..self.edge(noted.end - 1, noted, true).max(start)
        });
        let text = |lines: &[(u32, &str)]| {
            let lines = &lines[..lines.len().min(QUOTED_LINES)];
            lines.iter().map(|(_, text)| truncate(text, QUOTE_BYTES / lines.len())).collect::<Vec<_>>().join("\n")
        };
        Rewrite { was: text(&self.old[noted.clone()]), now: text(&self.new[now.clone()]), lines: self.numbers(&now) }
    }

    /// Where the new lines that stand for `noted` start or end, going by its line at `place`.
    fn edge(&self, place: usize, noted: &Range<usize>, is_end: bool) -> usize {
        let Some(op) = self.op_at(place) else { return 0 };
        let (old, new) = (op.old_range(), op.new_range());
        let is_all_noted = noted.start <= old.start && old.end <= noted.end;
        let found = match op {
            DiffOp::Equal { .. } => Some(new.start + (place - old.start)),
            _ if is_all_noted || new.is_empty() => None,
            // The note is on a part of a longer rewrite.
            _ => self.most_like(place, new.clone()),
        };
        found.map_or(if is_end { new.end } else { new.start }, |found| found + usize::from(is_end))
    }

    fn most_like(&self, place: usize, among: Range<usize>) -> Option<usize> {
        let words = words_of(self.old[place].1);
        let scored = among.take(MOST_CANDIDATES).map(|at| (likeness(&words, &words_of(self.new[at].1)), at));
        scored.rev().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(score, _)| *score > 0.0).map(|(_, at)| at)
    }

    /// For no lines at all, the number of the line before them.
    fn numbers(&self, found: &Range<usize>) -> [u32; 2] {
        let number = |place: usize| self.new.get(place).map_or(1, |(number, _)| *number);
        let last = found.end.saturating_sub(1);
        [number(found.start.min(last)), number(last)]
    }
}

fn places<'l>(lines: &'l Numbered, text: &'l [&str]) -> impl Iterator<Item = usize> + 'l {
    let is_it = |window: &[(u32, &str)]| window.iter().zip(text.iter()).all(|((_, line), wanted)| line == wanted);
    lines.windows(text.len()).enumerate().filter(move |(_, window)| is_it(window)).map(|(place, _)| place)
}

fn only_place(lines: &Numbered, text: &[&str]) -> Option<Range<usize>> {
    let mut places = places(lines, text);
    let is_telling = text.iter().map(|line| line.trim().len()).sum::<usize>() >= SHORTEST_MOVE;
    places.next().filter(|_| is_telling && places.next().is_none()).map(|start| start..start + text.len())
}
