//! Finding widgets by what they are for, and noticing when a new spec is nearly one of them.

use std::collections::HashMap;
use std::path::Path;

use agentui_core::spec::Spec;

use crate::catalog::{ControlOutline, SpecOutline};
use crate::{Entry, Widget};

const MOST_QUERY_WORDS: usize = 12;
const FILLER: [&str; 12] = ["a", "an", "and", "for", "in", "is", "my", "of", "on", "the", "to", "with"];

/// A widget's text in lower case, each part with how much a match there counts.
#[derive(Debug)]
pub struct Words([(f64, String); 5]);

fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(|char: char| !char.is_alphanumeric()).filter(|word| !word.is_empty())
}

impl Words {
    pub(crate) fn bytes(&self) -> usize {
        self.0.iter().map(|(_, text)| text.len()).sum()
    }

    pub(crate) fn of(slug: &str, widget: &Widget<SpecOutline>) -> Self {
        let labels: Vec<_> =
            widget.spec.controls.iter().map(|control| control.label.as_deref().unwrap_or(&control.id)).collect();
        let parts = [
            (5.0, format!("{} {slug}", widget.name)),
            (4.0, widget.triggers.join(" ")),
            (3.0, widget.tags.join(" ")),
            (2.0, format!("{} {}", widget.description, widget.spec.title)),
            (1.5, labels.join(" ")),
        ];
        Self(parts.map(|(weight, text)| (weight, text.to_lowercase())))
    }
}

/// A word of the query.
struct Wanted<'a> {
    text: &'a str,
    is_ascii: bool,
    letters: u32,
    typos_allowed: usize,
    /// Widgets share most of their words, so each distance is worked out once.
    is_typo_of: HashMap<&'a str, bool>,
}

/// A bit for each letter in the word. Several letters share each bit.
fn letters(word: &str) -> u32 {
    word.chars().fold(0, |bits, char| bits | (1 << (u32::from(char) % 32)))
}

impl<'a> Wanted<'a> {
    fn new(text: &'a str) -> Self {
        let typos_allowed = match text.chars().count() {
            ..4 => 0,
            4..8 => 1,
            _ => 2,
        };
        Self { text, is_ascii: text.is_ascii(), letters: letters(text), typos_allowed, is_typo_of: HashMap::new() }
    }

    /// How well a word of a widget answers this one, from 0 to 1.
    fn likeness(&mut self, word: &'a str) -> f64 {
        let wanted = self.text;
        let is_part = word.as_bytes().first() == wanted.as_bytes().first()
            && (word.starts_with(wanted) || word.len() >= 4 && wanted.starts_with(word));
        if is_part || !self.is_ascii && word.contains(wanted) {
            if word == wanted { 1.0 } else { 0.8 }
        } else if self.is_near(word) {
            0.6
        } else {
            0.0
        }
    }

    fn is_near(&mut self, word: &'a str) -> bool {
        let (wanted, allowed) = (self.text, self.typos_allowed);
        // A typo loses one letter at most, which rules out nearly every word before the costly comparison.
        word.len().abs_diff(wanted.len()) <= allowed
            && (self.letters & !letters(word)).count_ones() as usize <= allowed
            && *self.is_typo_of.entry(word).or_insert_with(|| strsim::osa_distance(wanted, word) <= allowed)
    }
}

/// The sum, over the query's words, of each one's best match.
fn score<'a>(words: &'a Words, query: &mut [Wanted<'a>]) -> u32 {
    let mut best = [0.0_f64; MOST_QUERY_WORDS];
    for (weight, text) in &words.0 {
        if best[..query.len()].iter().all(|best| best >= weight) {
            continue;
        }
        for word in split(text) {
            for (best, wanted) in best.iter_mut().zip(query.iter_mut()) {
                *best = best.max(weight * wanted.likeness(word));
            }
        }
    }
    (best.iter().sum::<f64>() * 100.0) as u32
}

/// The matches, best first. With no query, everything, in order of favour.
pub fn rank<'s>(entries: Vec<Entry<'s>>, query: &str, project: &Path) -> Vec<Entry<'s>> {
    let query = query.to_lowercase();
    let is_all_filler = split(&query).all(|word| FILLER.contains(&word));
    let telling = split(&query).filter(|word| is_all_filler || !FILLER.contains(word));
    let mut wanted: Vec<_> = telling.take(MOST_QUERY_WORDS).map(Wanted::new).collect();
    let is_blank = wanted.is_empty();
    let scores: Vec<_> = entries.iter().map(|entry| score(&entry.indexed.words, &mut wanted)).collect();
    let mut matches: Vec<_> = scores.into_iter().zip(entries).filter(|(score, _)| *score > 0 || is_blank).collect();
    matches.sort_by_cached_key(|(score, entry)| (std::cmp::Reverse(*score), entry.rank(project)));
    matches.into_iter().map(|(_, entry)| entry).collect()
}

/// How many in a hundred of their controls the two share, if that makes `spec` a near copy.
pub(crate) fn overlap(saved: &SpecOutline, spec: &Spec) -> Option<usize> {
    let is_shared = |saved: &&ControlOutline| {
        spec.controls.iter().any(|control| control.id == saved.id || saved.label.as_ref() == Some(&control.label))
    };
    let shared = saved.controls.iter().filter(is_shared).count().min(spec.controls.len());
    // One control in common is chance, unless the question is the same too.
    let is_telling = shared >= 2 || saved.title.eq_ignore_ascii_case(&spec.title);
    let percent = 100 * shared / (saved.controls.len() + spec.controls.len() - shared).max(1);
    (is_telling && percent >= 60).then_some(percent)
}
