//! Marks in a rendered document the words that an earlier round lacked, and puts back the ones that it had.
//!
//! The tags are always those of one document, so the result is as well-formed and as inert as that.

use agentui_core::content::markdown::Document;
use similar::DiffOp;

use super::Budget;
use super::pairing::{likeness, words_of};

/// How every outermost block starts. Text cannot hold a "<", so nothing else does.
const OPENING: &str = "<div dir=\"auto\" data-lines=\"";
/// The attributes that only say where something is.
const POSITIONS: [&str; 4] = [" data-lines=\"", " data-row=\"", " data-from=\"", " data-anchor=\""];
/// Blocks that share fewer of their words than this are shown one after the other, and not merged.
const LEAST_LIKENESS: f64 = 0.4;
/// How many blocks further on a rewritten one is looked for.
const LOOK_AHEAD: usize = 20;
/// Lets the page find the next change in a section that it has not fetched.
const ANCHOR: &str = ":revised";

/// Gives the number of blocks that differ.
pub(super) fn mark(old: &Document, new: &mut Document, budget: Budget) -> usize {
    let (was, now) = (blocks(old), blocks(new));
    let bare = |blocks: &[(usize, &str)]| blocks.iter().map(|(_, html)| without(html, &POSITIONS)).collect::<Vec<_>>();
    let (was_bare, now_bare) = (bare(&was), bare(&now));
    let mut sections = vec![(String::new(), 0); new.sections.len().max(1)];
    let mut write = |place: usize, html: &str, is_change: bool| {
        let (written, changes) = &mut sections[now.get(place).or(now.last()).map_or(0, |(section, _)| *section)];
        written.push_str(html);
        *changes += usize::from(is_change);
    };
    for op in budget.diff(&was_bare, &now_bare) {
        let mut left = op.old_range();
        if matches!(op, DiffOp::Equal { .. }) {
            op.new_range().for_each(|place| write(place, now[place].1, false));
            continue;
        }
        let origins: Vec<Option<usize>> = {
            let mut rest = left.clone();
            let mut origin_of = |place: usize| {
                let found = most_like(&now_bare[place], &was_bare[rest.clone()], budget)? + rest.start;
                rest.start = found + 1;
                Some(found)
            };
            op.new_range().map(&mut origin_of).collect()
        };
        for (index, place) in op.new_range().enumerate() {
            // What was taken out comes before what took its place.
            let until = origins[index..].iter().flatten().next().map_or(left.end, |origin| *origin);
            (left.start..until).for_each(|gone| write(place, &dropped(&was_bare[gone]), true));
            left.start = until + usize::from(origins[index].is_some());
            write(place, &merged(origins[index].map_or("", |origin| was[origin].1), now[place].1, budget), true);
        }
        left.for_each(|gone| write(op.new_range().end, &dropped(&was_bare[gone]), true));
    }
    let total = sections.iter().map(|(_, changes)| changes).sum();
    new.sections.resize_with(sections.len(), Default::default);
    for (section, (html, changes)) in new.sections.iter_mut().zip(sections) {
        section.html = html;
        section.anchors.extend((changes > 0).then(|| ANCHOR.to_owned()));
    }
    total
}

/// The outermost blocks, each with the place of its section.
fn blocks(document: &Document) -> Vec<(usize, &str)> {
    let mut blocks = Vec::new();
    for (place, section) in document.sections.iter().enumerate() {
        let html = &section.html;
        let mut edges: Vec<usize> = html.match_indices(OPENING).map(|(at, _)| at).chain([0, html.len()]).collect();
        edges.sort_unstable();
        edges.dedup();
        blocks.extend(edges.windows(2).map(|edge| (place, &html[edge[0]..edge[1]])));
    }
    blocks
}

fn most_like(block: &str, among: &[String], budget: Budget) -> Option<usize> {
    let text = |html: &str| tokens(html).filter(|token| !token.starts_with('<')).collect::<String>();
    let own = text(block);
    let own = words_of(&own);
    let candidates = among.iter().take(if budget.is_spent() { 0 } else { LOOK_AHEAD }).enumerate().rev();
    let scored = candidates.map(|(place, other)| (likeness(&own, &words_of(&text(other))), place));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(score, _)| *score >= LEAST_LIKENESS).map(|(_, place)| place)
}

/// `html` with no attributes that start in one of these ways.
fn without(html: &str, attributes: &[&str]) -> String {
    let strip = |tag: &str| {
        attributes.iter().fold(tag.to_owned(), |tag, start| {
            let rest =
                tag.split_once(start).and_then(|(before, after)| Some([before, after.split_once('"')?.1].concat()));
            rest.unwrap_or(tag)
        })
    };
    let mut bare = String::new();
    for token in tokens(html) {
        if token.starts_with('<') { bare += &strip(token) } else { bare += token }
    }
    bare
}

/// The page would colour or draw a fence from all of its text, which now has two versions in it.
fn as_source(html: &str) -> String {
    without(html, &[" data-language=\""])
}

fn dropped(bare: &str) -> String {
    format!("<del class=\"revised\">{}</del>", as_source(bare))
}

/// Tags, entities, words, and every other character by itself.
fn tokens(html: &str) -> impl Iterator<Item = &str> {
    let mut rest = html;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let through = |end: char| rest.find(end).map_or(rest.len(), |at| at + 1);
        // These scripts put no spaces between words.
        let in_word = |char: char| char.is_alphanumeric() && !('\u{2e80}'..='\u{9fff}').contains(&char) || char == '_';
        let length = match first {
            '<' => through('>'),
            '&' => through(';'),
            _ if in_word(first) => rest.find(|char| !in_word(char)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        rest = after;
        Some(token)
    })
}

/// Something that is read: a token of text, a picture or a task's box.
struct Word<'a> {
    /// The tags before it, and the line breaks between those.
    before: String,
    html: String,
    setting: Setting<'a>,
}

/// What a word's meaning depends on. The same word in another setting has changed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Setting<'a> {
    /// The tag of the link that it is in.
    link: &'a str,
    is_struck: bool,
    /// How many lists it is in, and how many cells its row has had.
    depth: usize,
    column: usize,
}

impl<'a> Setting<'a> {
    fn pass(&mut self, tag: &'a str) {
        match tag[1..].split([' ', '>']).next().unwrap_or_default() {
            "a" => self.link = tag,
            "/a" => self.link = "",
            name @ ("del" | "/del") => self.is_struck = name == "del",
            "ul" | "ol" => self.depth += 1,
            "/ul" | "/ol" => self.depth = self.depth.saturating_sub(1),
            "td" | "th" => self.column += 1,
            "/tr" => self.column = 0,
            _ => {}
        }
    }
}

impl Word<'_> {
    fn starts_an_item(&self) -> bool {
        self.before.contains("<li") || self.before.contains("<tr")
    }
}

/// The words of a block, and the tags after the last.
fn words(html: &str) -> (Vec<Word<'_>>, String) {
    let (mut words, mut before, mut setting, mut in_fence) = (Vec::new(), String::new(), Setting::default(), false);
    let mut tokens = tokens(html);
    while let Some(token) = tokens.next() {
        let is_task = token.starts_with("<span class=\"task\"");
        let is_layout = token == "\n" && !in_fence && !before.is_empty();
        if is_layout || token.starts_with('<') && !is_task && !token.starts_with("<img") {
            before += token;
            setting.pass(token);
            in_fence = token.starts_with("<pre") || in_fence && token != "</pre>";
        } else {
            let closing = if is_task { tokens.next().unwrap_or_default() } else { "" };
            words.push(Word { before: std::mem::take(&mut before), html: [token, closing].concat(), setting });
        }
    }
    (words, before)
}

/// The block `new`, with what differs from `old` marked.
fn merged(old: &str, new: &str, budget: Budget) -> String {
    let ((was, _), (now, tail)) = (words(old), words(new));
    // A paragraph that is only wrapped differently reads the same.
    let has_fence = new.contains("<pre");
    fn keys<'a>(words: &'a [Word<'a>], has_fence: bool) -> Vec<(bool, Setting<'a>, &'a str)> {
        let text = |word: &'a Word| if word.html == "\n" && !has_fence { " " } else { word.html.as_str() };
        words.iter().map(|word| (word.starts_an_item(), word.setting, text(word))).collect()
    }
    let (mut html, mut deleted) = (String::new(), String::new());
    for (is_change, gone, come) in joined(budget.diff(&keys(&was, has_fence), &keys(&now, has_fence)), &now) {
        if is_change && !gone.is_empty() {
            let is_whole_item = was[gone.start].starts_an_item() && was.get(gone.end).is_none_or(Word::starts_an_item);
            let class = if is_whole_item && come.is_empty() { "gone apart" } else { "gone" };
            let gap = |word: &Word| if word.before.contains('\n') || word.before.contains("<td") { " " } else { "" };
            // The style sheet shows where a link that has gone led to.
            let link = was[gone.clone()].iter().map(|word| word.setting.link).find(|link| !new.contains(link));
            let address = link.and_then(|link| link.split_once(" href=\"")?.1.split('"').next());
            let address = address.map(|address| format!(" data-address=\"{address}\"")).unwrap_or_default();
            let text: String = was[gone].iter().flat_map(|word| [gap(word), &word.html]).collect();
            deleted = format!("<del class=\"{class}\"{address}>{text}</del>");
        }
        for (index, word) in now[come.clone()].iter().enumerate() {
            let is_open = is_change && index > 0;
            if !is_open || !word.before.is_empty() {
                let (closing, opening) = (if is_open { "</ins>" } else { "" }, if is_change { "<ins>" } else { "" });
                html.extend([closing, &word.before, &std::mem::take(&mut deleted), opening]);
            }
            html += &word.html;
        }
        if is_change && !come.is_empty() {
            html += "</ins>";
        }
        // Words that nothing replaces go after the word before them. The block's first have none, and wait for the next.
        if come.start > 0 {
            html += &std::mem::take(&mut deleted);
        }
    }
    html += &tail;
    let html = if old.is_empty() { html.replace("data-language=\"", "data-was-language=\"") } else { as_source(&html) };
    html.replacen(OPENING, "<div class=\"revised\" dir=\"auto\" data-lines=\"", 1)
}

type Run = (bool, std::ops::Range<usize>, std::ops::Range<usize>);

/// Whether each run is a change, with its old and its new words. A lone space between two changes joins them.
fn joined(ops: Vec<DiffOp>, now: &[Word]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (place, op) in ops.iter().enumerate() {
        let is_lone_space =
            matches!(&now[op.new_range()], [word] if word.html == " ") && place > 0 && place + 1 < ops.len();
        let is_change = !matches!(op, DiffOp::Equal { .. }) || is_lone_space;
        match runs.last_mut() {
            Some((true, gone, come)) if is_change => (gone.end, come.end) = (op.old_range().end, op.new_range().end),
            _ => runs.push((is_change, op.old_range(), op.new_range())),
        }
    }
    runs
}
