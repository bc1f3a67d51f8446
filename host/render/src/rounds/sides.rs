//! One file in two rounds of a diff, as numbered lines that can be compared.

use std::collections::{BTreeMap, HashMap};

use agentui_core::content::diff::{File, LineKind, Relation};
use agentui_core::question::Side;

use super::pairing::{likeness, words_of};
use crate::parsed::{Listing, PairedFile};

/// The lines that are known of one side of a file, in order. There are gaps between a diff's hunks.
pub(super) type Numbered<'a> = Vec<(u32, &'a str)>;

pub(super) fn numbered<'a>(lines: impl IntoIterator<Item = &'a str>) -> Numbered<'a> {
    (1..).zip(lines).collect()
}

/// Finds a file again in another round, by its path or by the path that it was renamed from.
pub(super) struct Directory<'a> {
    /// `None` for a path that several files have, as in a series of commits.
    places: HashMap<(bool, Option<&'a str>), Option<usize>>,
}

impl<'a> Directory<'a> {
    pub fn of(listing: &'a Listing) -> Self {
        let mut places = HashMap::new();
        for (place, paired) in listing.files().iter().enumerate() {
            for key in Self::keys(&paired.file) {
                places.entry(key).and_modify(|known| *known = None).or_insert(Some(place));
            }
        }
        Self { places }
    }

    fn keys(file: &'a File) -> impl Iterator<Item = (bool, Option<&'a str>)> {
        let old_path = file.old_path.as_deref().filter(|_| file.relation != Relation::Copied);
        [(false, file.path())].into_iter().chain(old_path.map(|path| (true, Some(path))))
    }

    pub fn find(&self, file: &'a File) -> Option<usize> {
        // The other way round is for a file that was committed in between.
        let crossed = Self::keys(file).map(|(is_old, path)| (!is_old, path));
        Self::keys(file).chain(crossed).find_map(|key| self.places.get(&key))?.to_owned()
    }
}

/// The place in `there` of a new file that has another name there, which only its words can tell.
pub(super) fn renamed(file: &File, here: &Directory, there: &Listing) -> Option<usize> {
    const MOST_CANDIDATES: usize = 20;
    const LEAST_LIKENESS: f64 = 0.7;
    let is_new = |file: &File| file.old_path.is_none() && file.new_path.is_some();
    let text = |file: &File| file.lines.iter().take(200).map(|line| line.text).collect::<Vec<_>>().join("\n");
    let own = text(Some(file).filter(|file| is_new(file))?);
    let files = there.files().iter().map(|paired| &paired.file).enumerate();
    let strays = files.filter(|(_, other)| is_new(other) && !here.places.contains_key(&(false, other.path())));
    let scored =
        strays.take(MOST_CANDIDATES).map(|(place, other)| (likeness(&words_of(&own), &words_of(&text(other))), place));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(score, _)| *score >= LEAST_LIKENESS).map(|(_, place)| place)
}

/// One side of both files. Where both diffs start from the same file, each fills the gaps between the other's hunks.
pub(super) fn both<'a>(old: &PairedFile<'a>, new: &PairedFile<'a>, side: Side) -> [Numbered<'a>; 2] {
    let base = shared_base(old, new).unwrap_or_default();
    [old, new].map(|paired| lines_of(paired, side, &base))
}

/// Whether the differences between the new sides are all that the agent did to the file.
pub(super) fn are_comparable(old: &PairedFile, new: &PairedFile) -> bool {
    let is_numbered = |File { lines, relation, is_binary, .. }: &File| {
        let has_numbers = lines.iter().all(|line| !line.is_code() || line.old_number.or(line.new_number).is_some());
        has_numbers && !is_binary && *relation != Relation::Merged
    };
    let is_whole = |paired: &PairedFile| {
        paired.contents.is_some() || paired.file.old_path.is_some() != paired.file.new_path.is_some()
    };
    is_numbered(&old.file)
        && is_numbered(&new.file)
        && (is_whole(old) && is_whole(new) || shared_base(old, new).is_some())
}

fn shared_base<'a>(old: &PairedFile<'a>, new: &PairedFile<'a>) -> Option<BTreeMap<u32, &'a str>> {
    let hash = |file: &File<'a>| file.header.iter().find_map(|line| line.strip_prefix("index ")?.split("..").next());
    let is_other_blob =
        hash(&old.file).zip(hash(&new.file)).is_some_and(|(a, b)| !a.starts_with(b) && !b.starts_with(a));
    if is_other_blob || old.file.old_path != new.file.old_path {
        return None;
    }
    let mut base = BTreeMap::new();
    for (number, text) in [old, new].into_iter().flat_map(|paired| lines_of(paired, Side::Old, &BTreeMap::new())) {
        if *base.entry(number).or_insert(text) != text {
            return None;
        }
    }
    Some(base)
}

pub(super) fn lines_of<'a>(paired: &PairedFile<'a>, side: Side, base: &BTreeMap<u32, &'a str>) -> Numbered<'a> {
    if let Some(contents) = &paired.contents {
        return numbered(if side == Side::Old { &contents.old } else { &contents.new }.iter().copied());
    }
    let (mut lines, mut base, mut growth) = (Vec::new(), base.iter().peekable(), 0_i64);
    let unchanged = |(number, text): (&u32, &&'a str), growth: i64| {
        let number = if side == Side::Old { Some(*number) } else { u32::try_from(i64::from(*number) + growth).ok() };
        number.map(|number| (number, *text))
    };
    for line in &paired.file.lines {
        // An added line stands before the old line with this number.
        let Some(at) = line.old_number.map(i64::from).or(line.new_number.map(|new| i64::from(new) - growth)) else {
            continue;
        };
        while let Some(before) = base.next_if(|(number, _)| i64::from(**number) < at) {
            lines.extend(unchanged(before, growth));
        }
        base.next_if(|(number, _)| Some(**number) == line.old_number);
        growth += i64::from(line.kind == LineKind::Added) - i64::from(line.kind == LineKind::Removed);
        lines.extend(
            if side == Side::Old { line.old_number } else { line.new_number }.map(|number| (number, line.text)),
        );
    }
    lines.extend(base.filter_map(|after| unchanged(after, growth)));
    lines
}

pub(super) fn texts<'a>(lines: &Numbered<'a>) -> Vec<&'a str> {
    lines.iter().map(|(_, text)| *text).collect()
}
