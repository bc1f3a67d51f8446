//! Comparing two rounds of a review: what changed between them, and where a note's text has gone.

mod changes;
mod hunks;
mod notes;
mod pairing;
mod sides;
#[cfg(test)]
mod tests;
mod threads;
mod whitespace;
mod words;

pub use changes::unchanged_files;
pub use notes::{carry, noted_text};

use std::hash::Hash;
use std::sync::Arc;
use std::time::{Duration, Instant};

use agentui_core::content::Block;
use agentui_core::content::markdown::to_document;
use agentui_core::question::{Definition, Note};
use agentui_core::text::counted;
use similar::{Algorithm, DiffOp};

use crate::parsed::{Listing, Purpose, digest};
use crate::prose::Prose;
use crate::{Piece, ReadText, Rendering};

/// Past this, whatever has not been compared yet counts as replaced. That is coarse, and hides nothing.
const LONGEST_COMPARISON: Duration = Duration::from_secs(3);

/// The time that one comparison of two rounds has.
#[derive(Clone, Copy)]
struct Budget(Instant);

impl Budget {
    fn new() -> Self {
        Self(Instant::now() + LONGEST_COMPARISON)
    }

    fn is_spent(self) -> bool {
        Instant::now() > self.0
    }

    fn diff<T: Hash + Ord>(self, old: &[T], new: &[T]) -> Vec<DiffOp> {
        let mut ops = similar::capture_diff_slices_deadline(Algorithm::Patience, old, new, Some(self.0));
        // The library slides changes about, and leaves stale the index on the side that a change has no length on.
        let (mut old_at, mut new_at) = (0, 0);
        for op in &mut ops {
            match op {
                DiffOp::Delete { new_index, .. } => *new_index = new_at,
                DiffOp::Insert { old_index, .. } => *old_index = old_at,
                DiffOp::Equal { .. } | DiffOp::Replace { .. } => {}
            }
            (old_at, new_at) = (op.old_range().end, op.new_range().end);
        }
        ops
    }
}

/// A round to compare with.
pub struct Earlier {
    pub definition: Definition,
    /// The files that the person rejected in it.
    pub rejected: Vec<String>,
    /// The review's notes, with their places in the later round.
    pub notes: Vec<Note>,
}

impl Rendering {
    /// `definition` with what has changed since `earlier` picked out, and a sentence about that.
    pub fn compared(
        definition: &Definition,
        earlier: Option<&Earlier>,
        hides_whitespace: bool,
        read_text: ReadText,
    ) -> (Self, String) {
        let (mut pieces, budget) = (Piece::all(definition, read_text), Budget::new());
        let summary = earlier
            .map(|earlier| pick_out_changes(&Piece::all(&earlier.definition, read_text), &mut pieces, earlier, budget));
        for listing in pieces.iter_mut().filter(|_| hides_whitespace).filter_map(|piece| piece.listing.as_mut()) {
            if listing.is_diff {
                *listing = Arc::new(whitespace::hidden(listing, budget));
            }
        }
        (Self::of_pieces(definition, pieces), summary.unwrap_or_default())
    }
}

fn pick_out_changes(
    old: &[Piece],
    new: &mut [Piece],
    Earlier { rejected, notes, .. }: &Earlier,
    budget: Budget,
) -> String {
    let origins = pairing::origins(old, new);
    let (mut files, mut kept, mut passages, mut others) = (0, 0, 0, 0);
    for (block, (piece, origin)) in new.iter_mut().zip(&origins).enumerate() {
        let Some(before) = origin.map(|place| &old[place]) else {
            others += 1;
            continue;
        };
        match (&before.block, &piece.block, &before.listing, &piece.listing) {
            _ if before.is_like(piece) && (rejected.is_empty() || !matches!(piece.block, Block::Diff(_))) => {}
            (_, _, Some(was), Some(now)) if was.is_diff == now.is_diff && !now.is_bound => {
                let notes: Vec<_> = notes.iter().filter(|note| note.at == Some(block)).collect();
                let changes = changes::between(was, now, rejected, &notes, budget);
                let picked = changes.files().iter().filter(|file| file.purpose == Purpose::Changes).count();
                // A diff of the same files in another order has nothing to pick out.
                if picked > 0 {
                    let unchanged =
                        changes.files().iter().filter(|file| file.remark == Some(changes::REJECTED)).count();
                    (files, kept) = (files + picked - unchanged, kept + unchanged);
                    piece.listing = Some(Arc::new(changes));
                }
            }
            (Block::Markdown(was), Block::Markdown(now), ..) if !was.bind && !now.bind => {
                let mut document = to_document(&now.value, &now.images);
                passages += words::mark(&to_document(&was.value, &was.images), &mut document, budget).max(1);
                piece.prose = Some(Prose::of_document(digest((&was.value, &now.value, &now.images)), document));
            }
            _ => others += 1,
        }
    }
    let gone = old.len() - origins.iter().flatten().count();
    let parts = [
        (files, "file", "changed"),
        (kept, "rejected file", "unchanged"),
        (passages, "passage", "changed"),
        (others, "block", "new"),
        (gone, "block", "gone"),
    ];
    let parts: Vec<String> = (parts.into_iter().filter(|(count, ..)| *count > 0))
        .map(|(count, noun, fate)| format!("{} {fate}", counted(count, noun)))
        .collect();
    if parts.is_empty() { "Nothing changed".to_owned() } else { parts.join(", ") }
}

impl Piece {
    /// Whether the two show the same.
    fn is_like(&self, other: &Self) -> bool {
        let digest = |piece: &Self| piece.listing.as_deref().map(|listing: &Listing| listing.digest);
        match (&self.block, &other.block) {
            (Block::Markdown(own), Block::Markdown(theirs)) => own.value == theirs.value && own.images == theirs.images,
            (Block::Image(own), Block::Image(theirs)) => own.asset == theirs.asset,
            _ if self.listing.is_some() => digest(self) == digest(other),
            (own, theirs) => {
                agentui_core::question::is_same_evidence(std::slice::from_ref(own), std::slice::from_ref(theirs))
            }
        }
    }
}
