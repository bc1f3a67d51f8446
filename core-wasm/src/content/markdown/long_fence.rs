//! Where a very long fenced block is cut, so that a page can fetch its parts one by one.

use crate::fingerprint;

/// A shorter one stays whole, so that one press copies all of it.
pub(super) const LONGEST_WHOLE_BYTES: usize = 100_000;
const SHORTEST_PART_BYTES: usize = 8_000;
const LONGEST_PART_BYTES: usize = 48_000;
/// One line in this many can end a part.
const ONE_IN: u64 = 128;

/// Whole lines, which together are `code`. A line's own text decides whether a part ends with it, so that after an
/// insertion the later parts are as they were, and a comparison of two rounds marks nothing in them.
pub(super) fn parts(code: &str) -> Vec<&str> {
    let (mut parts, mut start, mut end) = (Vec::new(), 0, 0);
    for line in code.split_inclusive('\n') {
        end += line.len();
        // The lowest bits of a fingerprint are poorly mixed.
        let can_end = end - start >= SHORTEST_PART_BYTES && (fingerprint::of_text(line) >> 8).is_multiple_of(ONE_IN);
        if can_end || end - start >= LONGEST_PART_BYTES || end == code.len() {
            parts.push(&code[start..end]);
            start = end;
        }
    }
    parts
}
