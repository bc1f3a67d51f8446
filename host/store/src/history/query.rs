//! What a person or an agent typed, as something that can be matched. No text is an error, and none reaches FTS5's syntax.

use super::words::spellings;

const LONGEST_QUERY: usize = 1_000;
const MOST_TERMS: usize = 24;
/// A shorter beginning would match much of the index, and mean little.
const SHORTEST_PREFIX: usize = 2;
/// A short number is meant as it is: 500 is not the beginning of 5000. A long one may begin a commit's hash.
const SHORTEST_HASH: usize = 6;

/// Each group must match, and any of a group's terms will do.
#[derive(Debug, Clone)]
pub struct Query(Vec<Vec<Term>>);

/// Words in a row.
#[derive(Debug, Clone)]
struct Term {
    /// As [`spellings`] gives them.
    words: String,
    /// The last one may go on.
    is_prefix: bool,
}

impl Query {
    /// `None` for a text that has something in it and no word, which nothing can match.
    pub fn parse(text: &str) -> Option<Self> {
        let text = &text[..text.floor_char_boundary(LONGEST_QUERY)];
        let pieces = text.split(['"', '“', '”', '„', '「', '」']).enumerate().flat_map(|(place, piece)| {
            let is_quoted = place % 2 == 1;
            // Chinese has these where English has a space.
            let is_gap = move |char: char| !is_quoted && (char.is_whitespace() || "，、。；".contains(char));
            piece.split(is_gap).map(move |typed| (typed, is_quoted))
        });
        let read = |(typed, is_quoted): (_, bool)| {
            let forms: Vec<_> = spellings(typed).into_iter().filter_map(|words| Term::new(words, is_quoted)).collect();
            let operator = Some(typed).filter(|typed| !is_quoted && matches!(*typed, "OR" | "AND"));
            (!forms.is_empty()).then_some((forms, operator))
        };
        let terms: Vec<_> = pieces.filter_map(read).take(MOST_TERMS).collect();
        let (count, mut groups, mut joins) = (terms.len(), Vec::<Vec<Term>>::new(), false);
        for (place, (forms, operator)) in terms.into_iter().enumerate() {
            match (operator.filter(|_| place > 0 && place + 1 < count), groups.last_mut()) {
                (Some(operator), _) => joins = operator == "OR",
                (None, Some(group)) if joins => {
                    group.extend(forms);
                    joins = false;
                }
                (None, _) => groups.push(forms),
            }
        }
        (!groups.is_empty() || text.trim().is_empty()).then_some(Self(groups))
    }

    /// Adds a group: one of these labels must be among a question's words.
    pub fn require(&mut self, labels: impl IntoIterator<Item = String>) {
        self.0.push(labels.into_iter().map(|words| Term { words, is_prefix: false }).collect());
    }

    /// Words hold no quote, so each term is one string to FTS5.
    pub fn to_fts(&self) -> String {
        let term = |term: &Term| format!("\"{}\"{}", term.words, if term.is_prefix { "*" } else { "" });
        let group = |terms: &Vec<Term>| format!("({})", terms.iter().map(term).collect::<Vec<_>>().join(" OR "));
        self.0.iter().map(group).collect::<Vec<_>>().join(" AND ")
    }

    /// What the index would say of a question with these words.
    pub fn matches(&self, words: &str) -> bool {
        self.0.iter().all(|group| group.iter().any(|term| term.is_in(words)))
    }

    /// The same query, less the groups that these words account for.
    pub fn unmatched_by(&self, words: &str) -> Self {
        let left = self.0.iter().filter(|group| !group.iter().any(|term| term.is_in(words)));
        Self(left.cloned().collect())
    }

    pub fn touches(&self, words: &str) -> bool {
        self.0.iter().flatten().any(|term| term.is_in(words))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Term {
    fn new(words: String, is_quoted: bool) -> Option<Self> {
        let last = words.rsplit(' ').next().filter(|last| !last.is_empty())?;
        let shortest = if last.chars().all(char::is_numeric) { SHORTEST_HASH } else { SHORTEST_PREFIX };
        let is_prefix = !is_quoted && last.chars().count() >= shortest;
        Some(Self { is_prefix, words })
    }

    fn is_in(&self, words: &str) -> bool {
        words.contains(&self.words)
            && (self.is_prefix || words.ends_with(&self.words) || words.contains(&format!("{} ", self.words)))
    }
}
