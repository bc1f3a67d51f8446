//! Which parts of a question have changed since the person last had them on show.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The places of the heading and of the actions among a question's parts.
const HEADING: usize = 0;
const ACTIONS: usize = 1;
/// The place of the evidence among the runs.
const EVIDENCE: usize = 3;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Seen {
    /// The version that this is about.
    pub(super) changed_in: u32,
    /// That version's fingerprints. It is empty if the question has only been a row in the inbox.
    pub(super) runs: Vec<Vec<u64>>,
    /// Places among that version's parts.
    pub(super) changed: Vec<usize>,
    pub(super) looked_at: Vec<usize>,
    /// The person pressed the notice, or had all of the question in view.
    pub(super) is_whole: bool,
}

impl Seen {
    pub(super) fn unseen(&self) -> impl Iterator<Item = usize> {
        self.changed.iter().copied().filter(|place| !self.is_whole && !self.looked_at.contains(place))
    }

    /// The record for a version with these fingerprints. What was unseen stays so, wherever it has moved.
    /// `fits_a_row` says that the inbox shows all of that version.
    pub(super) fn advanced(&self, changed_in: u32, runs: &[Vec<u64>], fits_a_row: bool) -> Self {
        if changed_in == self.changed_in && (self.runs.is_empty() || self.runs == runs) {
            return Self { runs: runs.to_vec(), ..self.clone() };
        }
        let mut next = Self { changed_in, runs: runs.to_vec(), ..Self::default() };
        if self.runs.len() != runs.len() {
            // Only a row can have been seen. If it showed the whole question, any part may differ from that.
            let count = if fits_a_row || self.is_whole { runs.iter().map(Vec::len).sum() } else { ACTIONS + 1 };
            return Self { changed: (0..count).collect(), ..next };
        }
        let mut was_unseen = vec![false; self.runs.iter().map(Vec::len).sum()];
        self.unseen().for_each(|place| was_unseen.get_mut(place).into_iter().for_each(|flag| *flag = true));
        let (mut old_start, mut new_start) = (0, 0);
        for (old, new) in self.runs.iter().zip(runs) {
            let places = changed_places(old, new, &was_unseen[old_start..]);
            next.changed.extend(places.into_iter().map(|place| new_start + place));
            if new.is_empty() && !old.is_empty() && !next.changed.contains(&HEADING) {
                next.changed.insert(0, HEADING);
            }
            (old_start, new_start) = (old_start + old.len(), new_start + new.len());
        }
        next
    }

    /// Whether a later question could be a next round of this one, to be compared with it.
    pub(super) fn has_evidence(&self) -> bool {
        self.runs.get(EVIDENCE).is_some_and(|run| !run.is_empty())
    }

    /// The record that a question which follows this one starts from.
    pub(super) fn handed_on(&self) -> Self {
        Self { runs: self.runs.clone(), changed: self.unseen().collect(), ..Self::default() }
    }

    /// Joins what another tab knows of the same version.
    pub(super) fn join(&mut self, other: &Self) {
        self.is_whole |= other.is_whole;
        if self.runs.is_empty() {
            self.runs.clone_from(&other.runs);
        }
        for (own, theirs) in [(&mut self.changed, &other.changed), (&mut self.looked_at, &other.looked_at)] {
            let missing: Vec<usize> = theirs.iter().copied().filter(|place| !own.contains(place)).collect();
            own.extend(missing);
        }
    }
}

/// The places in `new` that are new, moved or still unseen, or where something was taken out.
fn changed_places(old: &[u64], new: &[u64], was_unseen: &[bool]) -> Vec<usize> {
    let origins = origins(old, new);
    let is_changed = |place: usize| {
        let Some(origin) = origins[place] else { return true };
        // After a part that is itself new, a gap is that part's business.
        let expected = if place == 0 { Some(0) } else { origins[place - 1].map(|before| before + 1) };
        let has_lost_the_end = place + 1 == new.len() && origin + 1 != old.len();
        was_unseen[origin] || expected.is_some_and(|expected| expected != origin) || has_lost_the_end
    };
    (0..new.len()).filter(|place| is_changed(*place)).collect()
}

/// For each of `new`, its place in `old`. The ends are matched first, so that a repeated line keeps its own place.
fn origins(old: &[u64], new: &[u64]) -> Vec<Option<usize>> {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let mut middle = BTreeMap::<u64, Vec<usize>>::new();
    for place in (head..old.len() - tail).rev() {
        middle.entry(old[place]).or_default().push(place);
    }
    let origin = |(place, fingerprint): (usize, &u64)| match place {
        _ if place < head => Some(place),
        _ if place >= new.len() - tail => Some(old.len() - (new.len() - place)),
        _ => middle.get_mut(fingerprint)?.pop(),
    };
    new.iter().enumerate().map(origin).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(old: &str, new: &str) -> Vec<usize> {
        let prints = |text: &str| text.bytes().map(u64::from).collect::<Vec<_>>();
        changed_places(&prints(old), &prints(new), &[false; 10])
    }

    #[test]
    fn a_change_is_placed_where_it_is_and_nowhere_else() {
        assert_eq!(changed("abcde", "abcde"), [0; 0]);
        assert_eq!(changed("abcde", "aXcdY"), [1, 4]);
        assert_eq!(changed("abc", "aXbc"), [1]);
        assert_eq!(changed("aaaaa", "aXaaa"), [1]);
    }

    #[test]
    fn a_removal_or_a_move_is_a_change() {
        assert_eq!(changed("abcde", "abde"), [2]);
        assert_eq!(changed("abcde", "bcde"), [0]);
        assert_eq!(changed("abcde", "abcd"), [3]);
        assert_eq!(changed("abcde", "acbde"), [1, 2, 3]);
    }
}
