//! A document's source in pieces that each have a fingerprint, so that a change can be placed without the old text.

use serde::{Deserialize, Serialize};

use crate::fingerprint;

/// A surface stores the fingerprints, so a longer document gets longer passages and not more of them.
pub const MOST_PASSAGES: usize = 5_000;

/// Its first and last lines, counted from 1, and its fingerprint.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Passage(pub usize, pub usize, pub u64);

/// One for each line that is not blank, or in a long document one for every few. A line's own text decides whether a
/// passage ends with it, so that an insertion leaves the other passages as they were.
pub fn of(source: &str, is_bound: bool) -> Vec<Passage> {
    let written = source.split('\n').zip(1..).filter(|(text, _)| !text.trim().is_empty());
    let alone =
        |(text, line)| Passage(line, line, fingerprint::of_text(&[if is_bound { "{" } else { " " }, text].concat()));
    let mut passages: Vec<Passage> = written.map(alone).collect();
    let mut one_in = 1_u64;
    let ends = |one_in: u64| passages.iter().filter(|line| ends_a_passage(line, one_in)).count();
    while ends(one_in) >= MOST_PASSAGES && one_in < 1 << 40 {
        one_in *= 4;
    }
    if one_in > 1 {
        passages = passages.split_inclusive(|line| ends_a_passage(line, one_in)).map(joined).collect();
    }
    passages
}

fn ends_a_passage(Passage(.., print): &Passage, one_in: u64) -> bool {
    // The lowest bits of a fingerprint are poorly mixed.
    (print >> 8).is_multiple_of(one_in)
}

fn joined(lines: &[Passage]) -> Passage {
    let prints: String = lines.iter().map(|Passage(.., print)| format!("{print:x} ")).collect();
    Passage(lines[0].0, lines[lines.len() - 1].1, fingerprint::of_text(&prints))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_insertion_in_a_long_document_changes_only_its_own_passage() {
        let mut lines: Vec<String> = (0..40_000).map(|step| format!("Step {step}.")).collect();
        let before = of(&lines.join("\n"), false);
        lines.insert(30_000, "Drop everything.".into());
        let after = of(&lines.join("\n"), false);
        assert!(after.len() <= MOST_PASSAGES);
        let new: Vec<_> = after.iter().filter(|passage| before.iter().all(|old| old.2 != passage.2)).collect();
        assert!(matches!(new.len(), 1 | 2) && (new[0].0..=new[0].1).contains(&30_001), "{new:?}");
    }

    #[test]
    fn one_line_repeated_gives_few_passages() {
        assert!(of(&"- again\n".repeat(40_000), false).len() <= MOST_PASSAGES);
    }
}
