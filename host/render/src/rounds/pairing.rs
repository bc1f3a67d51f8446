//! Which block of one round is which of another. An agent may add, drop and reorder them.

use std::collections::HashSet;
use std::mem::discriminant;

use agentui_core::content::Block;

use crate::Piece;

/// Enough of a text to know it by.
const MOST_WORDS: usize = 2_000;
/// Two pasted documents that share fewer of their words than this are not versions of each other.
const LEAST_LIKENESS: f64 = 0.3;

/// For each of `new`, its place among `old`.
pub(super) fn origins(old: &[Piece], new: &[Piece]) -> Vec<Option<usize>> {
    let (old_words, new_words): (Vec<_>, Vec<_>) = (old.iter().map(words).collect(), new.iter().map(words).collect());
    let mut matches = Vec::new();
    for (to, now) in new.iter().enumerate() {
        for (from, was) in old.iter().enumerate() {
            let likeness = likeness(&old_words[from], &new_words[to]);
            let score = match (name(was), name(now), &now.block) {
                _ if discriminant(&was.block) != discriminant(&now.block) => continue,
                _ if was.is_like(now) => 4.0,
                (Some(was), Some(now), _) if was == now => 2.0 + likeness,
                // A diff is compared file by file, whatever it was taken from.
                (.., Block::Diff(_)) => likeness,
                _ if likeness >= LEAST_LIKENESS => likeness,
                _ => continue,
            };
            matches.push((score, from, to));
        }
    }
    matches.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut origins, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    for (_, from, to) in matches {
        if origins[to].is_none() && !std::mem::replace(&mut is_taken[from], true) {
            origins[to] = Some(from);
        }
    }
    origins
}

fn name(piece: &Piece) -> Option<&str> {
    match &piece.block {
        Block::Markdown(markdown) => markdown.read.as_ref().map(|read| &*read.from),
        Block::Diff(diff) => diff.read.as_ref().map(|read| &*read.from),
        Block::Code(code) => code.filename.as_deref(),
        Block::Image(_) | Block::Sample(_) | Block::Computed(_) => None,
    }
}

fn words(piece: &Piece) -> HashSet<&str> {
    let text = match (&piece.block, &piece.listing) {
        (Block::Markdown(markdown), _) => &markdown.value,
        (_, Some(listing)) => listing.text(),
        (_, None) => "",
    };
    words_of(text)
}

pub(super) fn words_of(text: &str) -> HashSet<&str> {
    text.split(|char: char| !char.is_alphanumeric()).filter(|word| !word.is_empty()).take(MOST_WORDS).collect()
}

/// From 0 to 1.
pub(super) fn likeness(a: &HashSet<&str>, b: &HashSet<&str>) -> f64 {
    2.0 * a.intersection(b).count() as f64 / (a.len() + b.len()).max(1) as f64
}
