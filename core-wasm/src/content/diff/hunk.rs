//! Counts and numbers the lines under one `@@` header.

use super::{Line, LineKind};

pub(super) struct Hunk {
    /// One for each parent. Empty if the header gave no numbers.
    old: Vec<Side>,
    new: Option<Side>,
}

#[derive(Clone, Copy)]
struct Side {
    next: u32,
    /// How many more lines the header promised.
    promised: u32,
}

impl Side {
    fn read(range: &str) -> Option<Self> {
        let (start, count) = range.split_once(',').unwrap_or((range, "1"));
        Some(Self { next: start.parse().ok()?, promised: count.parse().ok()? })
    }

    fn take(&mut self) -> u32 {
        let number = self.next;
        *self = Self { next: number.saturating_add(1), promised: self.promised.saturating_sub(1) };
        number
    }
}

impl Hunk {
    pub const UNNUMBERED: Self = Self { old: Vec::new(), new: None };

    /// Reads `@@ -1,2 +1,3 @@`, or a merge's `@@@ -1,2 -1,2 +1,3 @@@`.
    pub fn of(header: &str) -> Self {
        const MOST_PARENTS: usize = 100;
        let parents = header.bytes().skip(1).take(MOST_PARENTS).take_while(|byte| *byte == b'@').count();
        let mut words = header.split(' ').skip(1);
        let mut side = |sign: char| Side::read(words.next()?.strip_prefix(sign)?);
        let old: Option<Vec<_>> = (0..parents).map(|_| side('-')).collect();
        old.zip(side('+')).map_or(Self::UNNUMBERED, |(old, new)| Self { old, new: Some(new) })
    }

    pub fn is_merge(&self) -> bool {
        self.old.len() > 1
    }

    /// How many more old and new lines the header promised.
    pub fn promised(&self) -> (u32, u32) {
        (self.old.iter().map(|side| side.promised).max().unwrap_or(0), self.new.map_or(0, |side| side.promised))
    }

    /// Whether the header gave counts, and all of those lines have come.
    pub fn is_complete(&self) -> bool {
        self.new.is_some() && self.promised() == (0, 0)
    }

    /// Whether these are just as many lines as the header promised. A header with no counts promises nothing.
    pub fn is_met_by(&self, lines: &[Line]) -> bool {
        let count = |number: fn(&Line) -> Option<u32>| lines.iter().filter_map(number).count() as u32;
        let counted = (count(|line| line.old_number), count(|line| line.new_number));
        self.old.first().zip(self.new).is_none_or(|(old, new)| (old.promised, new.promised) == counted)
    }

    /// A line's signs and the rest of it, if it starts with any. There is at most one for each parent.
    pub fn split<'a>(&self, line: &'a str) -> Option<(&'a str, &'a str)> {
        let signs = line.bytes().take(self.old.len().max(1)).take_while(|byte| b"+- ".contains(byte)).count();
        (signs > 0).then(|| line.split_at(signs))
    }

    /// In a merge, a line that any parent lacks is added, and a line that the result lacks is removed.
    pub fn take<'a>(&mut self, signs: &'a str, text: &'a str) -> Line<'a> {
        let (kind, sign_if_in_parent) = match (signs.contains('-'), signs.contains('+')) {
            (true, _) => (LineKind::Removed, b'-'),
            (false, true) => (LineKind::Added, b' '),
            (false, false) => (LineKind::Context, b' '),
        };
        let mut old_number = None;
        for (parent, side) in self.old.iter_mut().enumerate() {
            if *signs.as_bytes().get(parent).unwrap_or(&b' ') == sign_if_in_parent {
                let number = side.take();
                old_number = old_number.or((parent == 0).then_some(number));
            }
        }
        let new_number = self.new.as_mut().filter(|_| kind != LineKind::Removed).map(Side::take);
        Line { kind, signs, text, old_number, new_number }
    }
}
