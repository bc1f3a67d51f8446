//! The dialect that is parsed, and the two places where its parser drops text: long table rows and link definitions.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeWithOffset};

pub use super::document::alert_name;
use super::front_matter::FrontMatter;
pub use super::inline::language_of;

const GITHUB: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_GFM);

/// A document made ready to parse.
pub struct Source<'a> {
    pub(super) front_matter: Option<FrontMatter<'a>>,
    /// What follows the front matter.
    pub body: Cow<'a, str>,
    pub lines_before_body: usize,
    line_breaks: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let front_matter = FrontMatter::of(text);
        let (before, body) = text.split_at(front_matter.as_ref().map_or(0, |matter| matter.length));
        let body = with_long_rows_mended(body);
        let line_breaks = body.match_indices('\n').map(|(place, _)| place).collect();
        Self { front_matter, body, lines_before_body: before.lines().count(), line_breaks }
    }

    pub fn events(&self) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
        events(&self.body)
    }

    /// The line, counted from 1, that a place in the body is on.
    pub fn line_at(&self, place: usize) -> usize {
        self.lines_before_body + 1 + self.line_breaks.partition_point(|end| *end < place)
    }

    /// The place in the body where a line after its first starts.
    pub(super) fn start_of_line(&self, line: usize) -> usize {
        let end_of_last = line.checked_sub(self.lines_before_body + 2).and_then(|index| self.line_breaks.get(index));
        end_of_last.map_or(self.body.len(), |end| end + 1)
    }

    /// Where the link definitions are that some link uses, in order.
    pub fn used_definitions(&self) -> Vec<Range<usize>> {
        if !self.body.contains("]:") {
            return Vec::new();
        }
        let mut parser = Parser::new_ext(&self.body, GITHUB);
        if parser.reference_definitions().iter().next().is_none() {
            return Vec::new();
        }
        let id = |event| match event {
            Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) => Some(id.into_string()),
            _ => None,
        };
        let ids: BTreeSet<String> = parser.by_ref().filter_map(id).collect();
        let mut spans: Vec<_> =
            ids.iter().filter_map(|id| Some(parser.reference_definitions().get(id)?.span.clone())).collect();
        spans.sort_by_key(|span| span.start);
        spans.dedup();
        spans
    }
}

pub fn events(text: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    TextMergeWithOffset::new(Parser::new_ext(text, GITHUB).into_offset_iter())
}

/// Follows the events to find what a table's row has beyond the header's last column.
#[derive(Default)]
pub struct LongRows {
    last_cell_end: usize,
}

impl LongRows {
    /// Gives the rest of the row at the event that ends it.
    pub fn rest<'t>(&mut self, text: &'t str, event: &Event, span: &Range<usize>) -> Option<&'t str> {
        match event {
            Event::End(TagEnd::TableCell) => self.last_cell_end = span.end,
            Event::End(TagEnd::TableRow) => {
                let rest = text.get(self.last_cell_end..span.end)?.trim_matches([' ', '\t', '\r', '\n', '|']);
                return Some(rest).filter(|rest| !rest.is_empty());
            }
            _ => {}
        }
        None
    }
}

/// A bar ends a cell even inside backticks, which few writers expect. Where that makes a row too long, it is escaped.
fn with_long_rows_mended(text: &str) -> Cow<'_, str> {
    if text.lines().all(|line| bars_in_code(line).is_empty()) {
        return text.into();
    }
    let (mut mended, mut copied, mut long_rows) = (String::new(), 0, LongRows::default());
    for (_, row) in events(text).filter(|(event, span)| long_rows.rest(text, event, span).is_some()) {
        for bar in bars_in_code(&text[row.clone()]) {
            mended.extend([&text[copied..row.start + bar], "\\"]);
            copied = row.start + bar;
        }
    }
    (mended + &text[copied..]).into()
}

/// The places of the unescaped bars between a pair of equal runs of backticks.
fn bars_in_code(line: &str) -> Vec<usize> {
    let (mut bars, mut closed, mut opening, mut place) = (Vec::new(), 0, None, 0);
    if !line.contains('`') {
        return bars;
    }
    for run in line.as_bytes().chunk_by(|a, b| *a == b'`' && *b == b'`') {
        match (run[0], opening) {
            (b'`', None) => opening = Some(run.len()),
            (b'`', Some(length)) if length == run.len() => (opening, closed) = (None, bars.len()),
            (b'|', Some(_)) if !line[..place].ends_with('\\') => bars.push(place),
            _ => {}
        }
        place += run.len();
    }
    bars.truncate(closed);
    bars
}
