//! Markdown as passages: the smallest pieces of a document that a person can point at.

use std::ops::Range;

use agentui_core::content::markdown::syntax::{LongRows, Source, alert_name, language_of};
use agentui_core::content::{bind, unseen};
use agentui_core::values::Values;
use agentui_render::highlight::Colouring;
use pulldown_cmark::{Alignment, CodeBlockKind, Event, HeadingLevel, Tag, TagEnd};
use ratatui::style::{Modifier, Style};

use super::table::{self, Cells};
use super::{Line, Span, chop, code, prose, style, width_of, wrap};

/// Colouring more of a document's code would keep the person waiting.
const MOST_COLOURED_LINES: usize = 1_500;
/// Deeper lists and quotes are indented no further.
const DEEPEST: usize = 12;

/// A paragraph, a heading, a line of code or a row of a table.
#[derive(Debug, Clone)]
pub struct Passage {
    /// The first and the last line of the source, counted from 1.
    pub lines: [usize; 2],
    /// The blank row that parts it from the passage before.
    pub gap: Option<Line>,
    pub rows: Vec<Line>,
    /// Where it ends in the source.
    pub(super) end: usize,
    /// No text that follows could add to it.
    pub(super) is_whole: bool,
}

/// With `values`, the document's placeholders are filled from them.
pub fn passages(text: &str, width: usize, values: Option<&Values>) -> Vec<Passage> {
    let (source, mut fence) = (Source::new(text), None);
    let settings = Settings { width, values, from: 0, is_printed: false };
    let front_matter = unseen::lines(text).into_iter().take(source.lines_before_body).zip(1..).map(|(text, line)| {
        let rows = wrap(&prose(text, style::FAINT), width);
        Passage { lines: [line, line], gap: None, rows, end: 0, is_whole: true }
    });
    let mut passages: Vec<_> = front_matter.chain(write(&source, settings, &mut fence)).collect();
    passages.iter_mut().take(1).for_each(|first| first.gap = None);
    passages
}

#[derive(Clone, Copy)]
pub(super) struct Settings<'a> {
    pub width: usize,
    pub values: Option<&'a Values>,
    /// Passages that start before this place in the source are left out.
    pub from: usize,
    /// It is for the scrollback. The terminal then wraps a long line of code itself, so that it can be copied whole.
    /// Line breaks and indentation stay too, since a reply may be a program's output.
    pub is_printed: bool,
}

/// `fence` is the colouring of the last fence, which a stream keeps from one call to the next.
pub(super) fn write(source: &Source, settings: Settings, fence: &mut Option<Colouring>) -> Vec<Passage> {
    let mut writer = Writer { source, settings, fence, state: State::default() };
    source.events().for_each(|(event, span)| writer.take(event, span));
    writer.show_definitions(source.body.len());
    writer.state.passages
}

struct Writer<'a> {
    source: &'a Source<'a>,
    settings: Settings<'a>,
    fence: &'a mut Option<Colouring>,
    state: State,
}

#[derive(Default)]
struct State {
    passages: Vec<Passage>,
    containers: Vec<Container>,
    /// The next number of each open list, if it has numbers.
    lists: Vec<Option<u64>>,
    styles: Vec<Style>,
    /// The text of the passage being written, and where it is in the source.
    words: Vec<Span>,
    words_at: Option<Range<usize>>,
    /// For each open link, its address and title, and its place among the words.
    links: Vec<(String, String, usize)>,
    table: Option<Table>,
    long_rows: LongRows,
    /// Set inside a code block, and true if that is an indented one.
    code: Option<bool>,
    coloured_lines: usize,
    depth: usize,
    starts_block: bool,
    last_end: usize,
    /// How much of the source has been accounted for.
    covered: usize,
}

/// A quote or a list's item, and what it puts before its rows.
struct Container {
    /// Takes the place of `indent` on its first row.
    marker: Option<Span>,
    indent: Span,
}

struct Table {
    alignments: Vec<Alignment>,
    rows: Vec<Cells>,
    spans: Vec<Range<usize>>,
}

impl Writer<'_> {
    fn take(&mut self, event: Event, span: Range<usize>) {
        let is_inline = match &event {
            Event::Start(tag) => is_inline(tag.to_end()),
            Event::End(tag) => is_inline(*tag),
            other => !matches!(other, Event::Rule),
        };
        if !is_inline && self.state.table.is_none() {
            self.end_words();
        }
        self.account_for(&event, &span);
        self.state.starts_block |= self.state.depth == 0;
        if let Some(rest) = self.state.long_rows.rest(&self.source.body, &event, &span) {
            self.add(rest, style::FAINT);
            self.end_cell();
        }
        if is_inline && self.state.code.is_none() {
            let known = self.state.words_at.take().unwrap_or(span.clone());
            self.state.words_at = Some(known.start..known.end.max(span.end));
        }
        match event {
            Event::Start(tag) => self.open(tag, span),
            Event::End(tag) => self.close(tag, span),
            Event::Text(text) if self.state.code.is_some() => self.add_code(&text, span),
            Event::InlineHtml(tag) if matches!(&*tag, "<br>" | "<br/>" | "<br />") => self.add("\n", style::PLAIN),
            Event::Html(line) => {
                self.add(line.trim_end(), style::PLAIN);
                self.end_words();
            }
            Event::Text(text) | Event::InlineHtml(text) | Event::InlineMath(text) | Event::DisplayMath(text) => {
                self.add(&text, style::PLAIN);
            }
            Event::Code(text) => {
                let spans = code(&self.filled(&text), self.style().patch(style::CODE), &[], 0..0);
                self.state.words.extend(spans);
            }
            Event::FootnoteReference(label) => self.add(&format!("[^{label}]"), style::FAINT),
            Event::SoftBreak if self.settings.is_printed => {
                let spaces = self.source.body[span.end..].bytes().take_while(|byte| *byte == b' ').count();
                let indent = " ".repeat(spaces.saturating_sub(self.settings.width - self.room()).min(self.room() / 2));
                self.add(&["\n", &indent].concat(), style::PLAIN);
            }
            Event::SoftBreak => self.add(" ", style::PLAIN),
            Event::HardBreak => self.add("\n", style::PLAIN),
            Event::TaskListMarker(is_done) => self.add(if is_done { "[x] " } else { "[ ] " }, style::ACCENT),
            Event::Rule => self.push(span, true, |_, width| rule("", width)),
        }
    }

    fn open(&mut self, tag: Tag, span: Range<usize>) {
        self.state.depth += 1;
        let modified = |modifier| Style::new().add_modifier(modifier);
        let style = match tag {
            Tag::Heading { level: HeadingLevel::H1, .. } => style::ACCENT.patch(style::STRONG).patch(style::UNDERLINED),
            Tag::Heading { level: HeadingLevel::H2, .. } => style::ACCENT.patch(style::STRONG),
            Tag::Heading { .. } | Tag::Strong | Tag::TableHead => style::STRONG,
            Tag::Emphasis => modified(Modifier::ITALIC),
            Tag::Strikethrough => modified(Modifier::CROSSED_OUT),
            Tag::Link { .. } => style::UNDERLINED,
            _ => style::PLAIN,
        };
        self.state.styles.push(self.style().patch(style));
        let first_line = span.start..self.end_of_line(span.start);
        if matches!(tag, Tag::Image { .. }) {
            self.add("Image: ", style::FAINT);
        }
        match tag {
            Tag::BlockQuote(kind) => {
                let indent = Span::styled("│ ", style::FAINT);
                self.state.containers.push(Container { marker: Some(indent.clone()), indent });
                if let Some(kind) = kind {
                    let name = Span::styled(alert_name(kind), style::WARNING.patch(style::STRONG));
                    self.push(first_line, true, |_, _| vec![name.into()]);
                }
            }
            Tag::List(first) => self.state.lists.push(first),
            Tag::Item => {
                let number = self.state.lists.last_mut().and_then(Option::as_mut);
                let number = number.map(|next| std::mem::replace(next, *next + 1));
                let marker = number.map_or_else(|| "• ".to_owned(), |number| format!("{number}. "));
                let indent = Span::raw(" ".repeat(marker.chars().count()));
                self.state.containers.push(Container { marker: Some(Span::styled(marker, style::ACCENT)), indent });
            }
            Tag::FootnoteDefinition(label) => {
                self.add(&format!("[^{label}]:"), style::FAINT);
                self.state.words_at = Some(span.start..span.start + 1);
                self.end_words();
                self.state.containers.push(Container { marker: None, indent: Span::raw("  ") });
            }
            Tag::CodeBlock(kind) => self.open_code(kind, first_line),
            Tag::Table(alignments) => {
                self.state.table = Some(Table { alignments, rows: Vec::new(), spans: Vec::new() })
            }
            Tag::TableHead | Tag::TableRow => {
                if let Some(table) = &mut self.state.table {
                    table.rows.push(Cells::new());
                    table.spans.push(span);
                }
            }
            Tag::Link { dest_url, title, .. } | Tag::Image { dest_url, title, .. } => {
                self.state.links.push((dest_url.into_string(), title.into_string(), self.state.words.len()));
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd, span: Range<usize>) {
        self.state.depth -= 1;
        self.state.styles.pop();
        match tag {
            TagEnd::BlockQuote(_) | TagEnd::Item | TagEnd::FootnoteDefinition => {
                if self.state.containers.last().is_some_and(|container| container.marker.is_some()) {
                    self.push(span, false, |_, _| vec![Line::default()]);
                }
                self.state.containers.pop();
            }
            TagEnd::List(_) => drop(self.state.lists.pop()),
            TagEnd::CodeBlock => {
                let rest = self.state.last_end.min(span.end)..span.end;
                let is_closed = self.source.body[rest.clone()].contains(['`', '~']);
                if self.state.code.take() == Some(false) && is_closed {
                    self.push(rest, true, |_, width| rule("", width));
                }
            }
            TagEnd::TableCell => self.end_cell(),
            TagEnd::Table => self.end_table(),
            TagEnd::Link | TagEnd::Image => self.end_link(),
            _ => {}
        }
    }

    fn style(&self) -> Style {
        self.state.styles.last().copied().unwrap_or_default()
    }

    /// Values go in after the Markdown was parsed, so they are never markup.
    fn filled(&self, text: &str) -> String {
        self.settings.values.map_or_else(|| text.to_owned(), |values| bind::substitute(text, values))
    }

    fn add(&mut self, text: &str, style: Style) {
        let spans = prose(&self.filled(text), self.style().patch(style));
        self.state.words.extend(spans);
    }

    /// A terminal has nothing to hover over, so a link's address is written out.
    fn end_link(&mut self) {
        let Some((address, title, from)) = self.state.links.pop() else { return };
        let text: String = self.state.words.iter().skip(from).map(|span| &*span.content).collect();
        let shown = [if text == address { "" } else { &address }, &title].join(" ");
        if !shown.trim().is_empty() {
            self.add(&format!(" ({})", shown.trim()), style::FAINT);
        }
    }

    fn end_words(&mut self) {
        let words = std::mem::take(&mut self.state.words);
        if let Some(span) = self.state.words_at.take() {
            self.push(span, false, |_, width| wrap(&words, width));
        }
    }

    fn end_cell(&mut self) {
        let (cell, _) = (std::mem::take(&mut self.state.words), self.state.words_at.take());
        if let Some(cells) = self.state.table.as_mut().and_then(|table| table.rows.last_mut()) {
            cells.push(cell);
        }
    }

    fn end_table(&mut self) {
        let Some(Table { alignments, rows, spans }) = self.state.table.take() else { return };
        for (rows, span) in table::lay_out(&rows, &alignments, self.room()).into_iter().zip(spans) {
            self.push(span, true, |_, _| rows);
        }
    }

    fn open_code(&mut self, kind: CodeBlockKind, first_line: Range<usize>) {
        let info = if let CodeBlockKind::Fenced(info) = &kind { Some(info.trim()) } else { None };
        let language = language_of(info.unwrap_or_default());
        if first_line.start >= self.settings.from {
            let is_affordable = self.state.coloured_lines < MOST_COLOURED_LINES && !language.is_empty();
            *self.fence = is_affordable.then(|| Colouring::of(&language)).flatten();
        }
        if let Some(info) = info {
            self.push(first_line, true, |_, width| rule(info, width));
        }
        self.state.code = Some(info.is_none());
    }

    fn add_code(&mut self, text: &str, span: Range<usize>) {
        let mut start = span.start;
        for line in text.lines() {
            let end = self.end_of_line(start);
            self.push(start..end, true, |writer, width| writer.code_rows(line, width));
            start = end;
        }
    }

    fn code_rows(&mut self, line: &str, width: usize) -> Vec<Line> {
        let line = [if self.state.code == Some(true) { "    " } else { "" }, &self.filled(line)].concat();
        self.state.coloured_lines += 1;
        let colouring = self.fence.as_mut().filter(|_| self.state.coloured_lines <= MOST_COLOURED_LINES);
        let spans = code(&line, style::PLAIN, &colouring.map(|fence| fence.line(&line)).unwrap_or_default(), 0..0);
        chop(&spans, if self.settings.is_printed { usize::MAX } else { width })
    }

    fn end_of_line(&self, start: usize) -> usize {
        self.source.body[start..].find('\n').map_or(self.source.body.len(), |length| start + length + 1)
    }

    /// The parser says nothing of a link's definition, which may be a sentence that only looks like one.
    fn account_for(&mut self, event: &Event, span: &Range<usize>) {
        let (gap_end, covered) = match event {
            Event::Start(Tag::FootnoteDefinition(_)) => {
                (span.start, span.start + self.source.body[span.clone()].find("]:").map_or(0, |place| place + 2))
            }
            Event::Start(_) => (span.start, span.start),
            Event::End(TagEnd::BlockQuote(_) | TagEnd::Item | TagEnd::List(_) | TagEnd::FootnoteDefinition) => {
                (span.end, span.end)
            }
            Event::End(_) => (0, span.end),
            _ => (span.start, span.end),
        };
        if self.state.code.is_none() && self.state.words_at.is_none() {
            self.show_definitions(gap_end);
        }
        self.state.covered = self.state.covered.max(covered);
    }

    fn show_definitions(&mut self, until: usize) {
        let source = self.source;
        let gap = source.body.get(self.state.covered..until).filter(|gap| gap.contains("]:"));
        let Some(mut start) = gap.and_then(|gap| Some(self.state.covered + gap.find('[')?)) else { return };
        for line in source.body[start..until].split_inclusive('\n') {
            if !line.trim().is_empty() {
                self.push(start..start + line.len(), true, |_, width| wrap(&prose(line.trim(), style::FAINT), width));
            }
            start += line.len();
        }
    }

    /// The innermost containers, as many as leave half of the width.
    fn indenting(&self) -> Range<usize> {
        let (containers, mut taken) = (&self.state.containers, 0);
        let fits = |container: &&Container| {
            taken += container.indent.width();
            taken <= self.settings.width / 2
        };
        containers.len() - containers.iter().rev().take(DEEPEST).take_while(fits).count()..containers.len()
    }

    fn indents(&self) -> Vec<Span> {
        self.state.containers[self.indenting()].iter().map(|container| container.indent.clone()).collect()
    }

    fn room(&self) -> usize {
        self.settings.width - width_of(&self.indents())
    }

    fn push(&mut self, span: Range<usize>, is_whole: bool, draw: impl FnOnce(&mut Self, usize) -> Vec<Line>) {
        let body = &*self.source.body;
        let written = span.start + body[span.clone()].trim_end().len();
        let between = body.get(self.state.last_end..span.start).unwrap_or_default();
        let is_spaced = std::mem::take(&mut self.state.starts_block)
            || self.state.code.is_none() && has_blank_line(between, body[..self.state.last_end].ends_with('\n'));
        self.state.last_end = span.end;
        let (indents, indenting) = (self.indents(), self.indenting());
        let old = self.state.containers[indenting.clone()].iter().take_while(|container| container.marker.is_none());
        let gap = is_spaced.then(|| old.map(|container| container.indent.clone()).collect());
        let first = |container: &mut Container| container.marker.take().unwrap_or_else(|| container.indent.clone());
        let mut lead: Option<Vec<_>> = Some(self.state.containers[indenting].iter_mut().map(first).collect());
        if span.start < self.settings.from {
            return;
        }
        let mut rows = draw(self, self.room());
        for row in &mut rows {
            row.spans.splice(..0, lead.take().unwrap_or_else(|| indents.clone()));
        }
        let lines = [span.start, written.saturating_sub(1).max(span.start)].map(|place| self.source.line_at(place));
        self.state.passages.push(Passage { lines, gap, rows, end: span.end, is_whole });
    }
}

pub(super) fn is_inline(tag: TagEnd) -> bool {
    matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image)
}

fn has_blank_line(text: &str, starts_a_line: bool) -> bool {
    let mut lines = text.split_inclusive('\n').skip(usize::from(!starts_a_line));
    lines.any(|line| line.ends_with('\n') && line.trim_matches([' ', '\t', '>', '\r', '\n']).is_empty())
}

/// A faint line across, with a label in it if there is one.
fn rule(label: &str, width: usize) -> Vec<Line> {
    let mut spans = if label.is_empty() { Vec::new() } else { prose(&format!("── {label} "), style::FAINT) };
    spans.push(Span::styled("─".repeat(width.saturating_sub(width_of(&spans))), style::FAINT));
    chop(&spans, width)
}
