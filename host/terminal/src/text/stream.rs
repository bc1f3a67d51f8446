//! Markdown for the scrollback, where nothing can be taken back. Text is held until what follows cannot change it.

use agentui_base::plain_text::EscapeFilter;
use agentui_core::content::markdown::syntax::{self, Source};
use agentui_render::highlight::Colouring;
use pulldown_cmark::{Event, Tag};

use super::markdown::{self, Passage, Settings, is_inline};
use super::{Line, Palette, ansi};

const NARROWEST: usize = 10;

pub struct MarkdownStream {
    palette: Palette,
    width: usize,
    /// A passage keeps the width that it was begun with.
    next_width: usize,
    filter: EscapeFilter,
    /// The source from the outermost block that is still open. It starts with a line break, so it has no front matter.
    source: String,
    /// How much of the source has been looked at, and how much of that is printed in full.
    settled: usize,
    printed: usize,
    /// The rows printed of the passage after that. The cursor is at the end of the last.
    open_rows: Vec<String>,
    fence: Option<Colouring>,
    has_begun: bool,
}

impl MarkdownStream {
    pub fn new(width: usize, palette: Palette) -> Self {
        let (width, (filter, open_rows)) = (width.max(NARROWEST), Default::default());
        let (source, next_width) = ("\n".to_owned(), width);
        Self {
            palette,
            width,
            next_width,
            filter,
            source,
            settled: 0,
            printed: 0,
            open_rows,
            fence: None,
            has_begun: false,
        }
    }

    pub fn set_width(&mut self, width: usize) {
        self.next_width = width.max(NARROWEST);
    }

    /// What to print now that `chunk` has come.
    pub fn feed(&mut self, chunk: &str) -> String {
        self.source += &self.filter.feed(chunk);
        let settled = settled_length(&self.source);
        if settled <= self.settled {
            return String::new();
        }
        let text = self.print(settled, ends_with_blank_line(&self.source[..settled]));
        self.forget_printed_blocks();
        text
    }

    /// What was still held, up to the end of its line. Whatever is fed next is a new document.
    pub fn finish(&mut self) -> String {
        let mut text = self.print(self.source.len(), true);
        if !self.open_rows.is_empty() {
            text.push('\n');
        }
        *self = Self::new(self.next_width, self.palette);
        text
    }

    fn print(&mut self, length: usize, is_complete: bool) -> String {
        if self.open_rows.is_empty() {
            self.width = self.next_width;
        }
        let source = Source::new(&self.source[..length]);
        let settings = Settings { width: self.width, values: None, from: self.printed, is_printed: true };
        let passages = markdown::write(&source, settings, &mut self.fence);
        // Reading may have mended a table, and the passages' places are in the mended text.
        let mended = source.body.into_owned();
        self.source.replace_range(..length, &mended);
        self.settled = mended.len();
        let mut text = String::new();
        for (index, passage) in passages.iter().enumerate() {
            self.print_rest_of(passage, &mut text);
            if is_complete || passage.is_whole || index + 1 < passages.len() {
                self.open_rows.clear();
                self.printed = passage.end;
                text.push('\n');
            }
        }
        text
    }

    /// Should a row turn out differently from how it was printed, it is printed again, so that no word is lost.
    fn print_rest_of(&mut self, passage: &Passage, text: &mut String) {
        let gap = passage.gap.as_ref().filter(|_| self.has_begun && self.open_rows.is_empty());
        if let Some(gap) = gap {
            ansi::write(text, &gap.spans, 0, self.palette);
            text.push('\n');
        }
        let rows: Vec<String> = passage.rows.iter().map(Line::to_string).collect();
        let before = std::mem::take(&mut self.open_rows);
        let same = before.iter().zip(&rows).take_while(|(printed, row)| printed == row).count();
        for (index, row) in passage.rows.iter().enumerate().skip(same) {
            let begun = before
                .last()
                .filter(|last| index + 1 == before.len() && index == same && rows[index].starts_with(*last));
            if begun.is_none() && (index > 0 || !before.is_empty()) {
                text.push('\n');
            }
            ansi::write(text, &row.spans, begun.map_or(0, String::len), self.palette);
        }
        (self.open_rows, self.has_begun) = (rows, true);
    }

    /// Keeps the cost of a chunk from growing with the reply.
    fn forget_printed_blocks(&mut self) {
        let (mut depth, mut last_start) = (0, 0);
        for (event, span) in syntax::events(&self.source[..self.settled]) {
            if depth == 0 && span.start <= self.printed {
                last_start = start_of_line(&self.source, span.start);
            }
            depth = depth + usize::from(matches!(event, Event::Start(_))) - usize::from(matches!(event, Event::End(_)));
        }
        let forgotten = last_start.saturating_sub(1);
        self.source.drain(..forgotten);
        (self.settled, self.printed) = (self.settled - forgotten, self.printed - forgotten);
    }
}

fn start_of_line(text: &str, place: usize) -> usize {
    text[..place].rfind('\n').map_or(0, |end| end + 1)
}

fn ends_with_blank_line(text: &str) -> bool {
    text.strip_suffix('\n').is_some_and(|text| text[start_of_line(text, text.len())..].trim().is_empty())
}

/// How much of `text` would be drawn the same whatever came next.
fn settled_length(mut text: &str) -> usize {
    loop {
        text = &text[..up_to_last_word(text)];
        match first_doubt(text).filter(|place| *place < text.len()) {
            Some(place) => text = &text[..place],
            None => return text.len(),
        }
    }
}

/// Leaves out the last word, which may be half of one, or the whole last line while its kind is unknown.
fn up_to_last_word(text: &str) -> usize {
    let line_start = start_of_line(text, text.len());
    let is_marker = |char: char| char.is_whitespace() || char.is_ascii_digit() || ">-+*#.)_=".contains(char);
    let words = text[line_start..].trim_start_matches(is_marker);
    if words.starts_with(['<', '[']) || words.starts_with("``") || words.starts_with("~~~") || words.contains('|') {
        return line_start;
    }
    let is_ideograph = |char: char| char >= '\u{2e80}' && char.is_alphabetic();
    let last_break = words.rfind(|char| char == ' ' || is_ideograph(char)).filter(|place| *place > 0);
    // A backslash or a hash at the very end means something else than it does before more text.
    let kept = last_break.map(|place| words[..place].trim_end_matches([' ', '\\', '#']).len()).filter(|kept| *kept > 0);
    kept.map_or(line_start, |kept| text.len() - words.len() + kept)
}

/// Where something starts in the last block that may yet become emphasis, code, a link or a table.
fn first_doubt(text: &str) -> Option<usize> {
    if ends_with_blank_line(text) {
        return None;
    }
    let last_line = start_of_line(text, text.strip_suffix('\n').unwrap_or(text).len());
    let (mut doubt, mut is_prose) = (None, false);
    for (event, span) in syntax::events(text) {
        let is_last = span.end >= text.len();
        match event {
            Event::Start(Tag::Table(_)) if is_last => return Some(start_of_line(text, span.start)),
            Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock) if is_last => {
                return Some(start_of_line(text, text.len()));
            }
            Event::Start(tag) if !is_inline(tag.to_end()) => {
                (doubt, is_prose) = (None, matches!(tag, Tag::Paragraph | Tag::Item | Tag::Heading { .. }));
            }
            Event::Text(_) if is_prose && doubt.is_none() => {
                doubt = span.clone().find(|place| may_open(text, *place));
            }
            _ => {}
        }
    }
    let may_be_header = is_prose && text[last_line..].contains('|');
    doubt.into_iter().chain(may_be_header.then_some(last_line)).min()
}

/// For a character that the parser has so far taken for plain text.
fn may_open(text: &str, place: usize) -> bool {
    let Some((before, rest)) = text.split_at_checked(place) else { return false };
    let mut after = rest.chars();
    let (first, leans_right) = (after.next(), after.next().is_some_and(|next| !next.is_whitespace()));
    match first {
        Some('`') => true,
        Some('*' | '~' | '<') => leans_right,
        Some('_') => leans_right && !before.ends_with(char::is_alphanumeric),
        Some('[') => rest.split_once(']').is_none_or(|(inside, next)| inside.contains('[') || next.starts_with('(')),
        _ => false,
    }
}
