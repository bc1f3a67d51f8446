//! A long text is kept in several files, cut where its content says. The next round of a diff or a plan then has most
//! of the same pieces, and stores only those in which something changed.

use agentui_core::content::Block;
use agentui_core::fingerprint;
use agentui_core::spec::Spec;

/// Between the names in a block's `stored`. `rounds::keep_replaced` splits at it too.
const SEPARATOR: &str = "+";
/// Each piece costs a flush, so a longer text has larger ones.
const USUAL_PIECES: usize = 12;
const SMALLEST_USUAL_BYTES: usize = 32 * 1024;

pub(crate) fn cut(text: &str) -> Vec<&str> {
    // A power of two, so that a text which has grown a little is cut at the same lines.
    let usual = (text.len() / USUAL_PIECES).next_power_of_two().max(SMALLEST_USUAL_BYTES);
    let (mut pieces, mut start, mut end) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        end += line.len();
        let is_edge = || {
            fingerprint::of_text(line).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32 & (usual as u64 - 1)
                < line.len() as u64
        };
        if end == text.len() || end - start >= usual / 4 && is_edge() {
            pieces.push(&text[start..end]);
            start = end;
        }
    }
    pieces
}

pub(crate) fn join<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(SEPARATOR)
}

pub(crate) fn names(stored: &str) -> impl Iterator<Item = &str> {
    stored.split(SEPARATOR)
}

/// The names of all the files that hold a spec's long texts.
pub fn of(spec: &Spec) -> impl Iterator<Item = &str> {
    spec.content.iter().filter_map(Block::stored).flat_map(names)
}
