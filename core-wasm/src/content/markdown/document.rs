//! Writes a document's blocks as HTML, in sections.

use std::collections::BTreeMap;
use std::ops::Range;

use pulldown_cmark::{BlockQuoteKind, CodeBlockKind, Event, HeadingLevel, Tag, TagEnd, html};

use super::inline::Filter;
use super::syntax::{LongRows, Source};
use super::{Images, long_fence};
use crate::content::unseen::{self, Setting};

/// Of source. A section ends with the first block that takes it past this.
const SECTION_BYTES: usize = 12_000;
/// A list or a table is cut in two only when it is much longer than that.
const LONGEST_BLOCK_BYTES: usize = 4 * SECTION_BYTES;
const BYTES_IN_A_LINE: usize = 90;

#[derive(Debug, Default)]
pub struct Document {
    pub sections: Vec<Section>,
    pub headings: Vec<Heading>,
}

#[derive(Debug, Default)]
pub struct Section {
    pub html: String,
    /// The line of the source at which it starts.
    pub first_line: usize,
    /// Roughly how many lines it takes on a page.
    pub height: usize,
    /// The `data-anchor` of each heading and footnote in it.
    pub anchors: Vec<String>,
}

#[derive(Debug)]
pub struct Heading {
    /// How many headings it is under.
    pub depth: usize,
    pub text: String,
    /// As GitHub makes it.
    pub anchor: String,
}

impl Document {
    pub(super) fn into_html(self) -> String {
        self.sections.into_iter().map(|section| section.html).collect()
    }
}

pub(super) fn write(text: &str, images: &Images, marks_lines: bool) -> Document {
    let source = Source::new(text);
    let mut writer = Writer {
        source: &source,
        marks_lines,
        has_anchors: marks_lines || source.body.contains("(#") || source.body.contains(": #"),
        filter: Filter::new(images),
        used_definitions: source.used_definitions(),
        state: State::default(),
    };
    if let Some(matter) = &source.front_matter {
        writer.open_block(1, source.lines_before_body);
        writer.filter.markup(matter.to_html());
        writer.close_block();
    }
    source.events().for_each(|(event, span)| writer.take(event, span));
    writer.finish()
}

struct Writer<'a> {
    source: &'a Source<'a>,
    marks_lines: bool,
    has_anchors: bool,
    filter: Filter<'a>,
    used_definitions: Vec<Range<usize>>,
    state: State<'a>,
}

#[derive(Default)]
struct State<'a> {
    document: Document,
    /// Where the section being written starts in the source, and its anchors so far.
    section_from: usize,
    anchors: Vec<String>,
    /// How much of the source has been accounted for.
    covered: usize,
    depth: usize,
    /// The tag that would carry on the outermost list or table, and where that block ends.
    outermost: Option<(Tag<'a>, usize)>,
    table_head: Vec<Event<'a>>,
    /// For the open fence if it is to be cut, its kind and its first line of code.
    long_fence: Option<(CodeBlockKind<'a>, usize)>,
    long_rows: LongRows,
    /// The written levels of the headings that the text is under.
    levels: Vec<HeadingLevel>,
    /// The open heading's place among the events, and its text so far.
    heading: Option<(usize, String)>,
    anchor_uses: BTreeMap<String, usize>,
    /// By label, in the order of their first references.
    footnote_numbers: BTreeMap<String, usize>,
    /// For each open footnote, its label and its place among the events.
    open_footnotes: Vec<(String, usize)>,
    footnotes: Vec<(String, Range<usize>, Vec<Event<'a>>)>,
}

impl<'a> Writer<'a> {
    fn take(&mut self, event: Event<'a>, span: Range<usize>) {
        self.account_for(&event, &span);
        let is_footnote =
            matches!(event, Event::Start(Tag::FootnoteDefinition(_)) | Event::End(TagEnd::FootnoteDefinition));
        let (opens, closes) = (matches!(event, Event::Start(_)), matches!(event, Event::End(_)));
        if self.state.depth == 0 && !is_footnote {
            self.state.outermost = if let Event::Start(tag) = &event { Some((tag.clone(), span.end)) } else { None };
            let (first, last) = self.lines_of(&span);
            self.open_block(first, last);
        } else if self.state.depth == 1 && matches!(event, Event::Start(Tag::Item | Tag::TableRow)) {
            self.cut_if_too_long(span.start);
        }
        if let Some(rest) = self.state.long_rows.rest(&self.source.body, &event, &span) {
            self.filter.markup(format!("<td class=\"extra\">{}</td>", unseen::to_html(rest, Setting::Prose)));
        }
        self.write(event, &span);
        self.state.depth = self.state.depth + usize::from(opens) - usize::from(closes);
        if self.state.depth == 0 && !is_footnote {
            self.close_block();
            if span.end - self.state.section_from >= SECTION_BYTES {
                self.end_section(span.end);
            }
        }
    }

    fn write(&mut self, event: Event<'a>, span: &Range<usize>) {
        if let (Event::Text(text) | Event::Code(text) | Event::InlineHtml(text), Some((_, heading))) =
            (&event, &mut self.state.heading)
        {
            heading.push_str(text);
        }
        match event {
            Event::Start(Tag::Item) if self.marks_lines => {
                let (first, last) = self.lines_of(span);
                self.filter.markup(format!("<li data-lines=\"{first} {last}\">"));
            }
            Event::Start(Tag::TableRow) if self.marks_lines => {
                // The renderer must see the row start, to align its cells. `end_section` joins its tag with this one.
                self.filter.markup(format!("<tr data-row=\"{}\"", self.source.line_at(span.start)));
                self.filter.take(event);
            }
            Event::Start(Tag::CodeBlock(ref kind)) if self.marks_lines => {
                let first = self.source.line_at(span.start) + usize::from(kind.is_fenced());
                if self.state.depth == 0 && span.len() > long_fence::LONGEST_WHOLE_BYTES {
                    self.filter.open_part_of_fence(kind, "first part", first);
                    self.state.long_fence = Some((kind.clone(), first));
                } else {
                    self.filter.open_fence(kind, Some(first));
                }
            }
            Event::Text(code) if self.state.long_fence.is_some() => self.write_in_parts(&code),
            Event::End(TagEnd::CodeBlock) => {
                self.state.long_fence = None;
                self.filter.take(event);
            }
            Event::Start(Tag::Heading { level, .. }) => {
                self.state.levels.retain(|above| *above < level);
                self.state.levels.push(level);
                self.state.heading = Some((self.filter.events.len(), String::new()));
            }
            Event::End(TagEnd::Heading(_)) => self.end_heading(),
            Event::Start(Tag::BlockQuote(Some(kind))) => {
                let name = alert_name(kind);
                let class = name.to_lowercase();
                self.filter.markup(format!("<div class=\"alert {class}\"><p class=\"alert-title\">{name}</p>\n"));
            }
            Event::End(TagEnd::BlockQuote(Some(_))) => self.filter.markup("</div>\n"),
            Event::End(TagEnd::TableHead) => {
                self.filter.take(event);
                let from = self.filter.events.iter().rposition(|event| *event == Event::Start(Tag::TableHead));
                self.state.table_head = self.filter.events[from.unwrap_or_default()..].to_vec();
            }
            Event::FootnoteReference(label) => self.refer_to_footnote(&label),
            Event::Start(Tag::FootnoteDefinition(label)) => {
                self.state.open_footnotes.push((label.into_string(), self.filter.events.len()));
            }
            Event::End(TagEnd::FootnoteDefinition) => {
                let Some((label, from)) = self.state.open_footnotes.pop() else { return };
                self.state.footnotes.push((label, span.clone(), self.filter.events.split_off(from)));
            }
            other => self.filter.take(other),
        }
    }

    /// The parser says nothing of a link definition. One that no link uses may be a sentence, so it is shown.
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
        if !self.filter.in_code {
            self.show_definitions(gap_end);
        }
        self.state.covered = self.state.covered.max(covered);
    }

    fn show_definitions(&mut self, until: usize) {
        let body = &*self.source.body;
        let gap = self.state.covered..until;
        if !body.get(gap.clone()).is_some_and(|text| text.contains("]:")) {
            return;
        }
        let used = &self.used_definitions[self.used_definitions.partition_point(|span| span.end <= gap.start)..];
        let (mut unused, mut copied) = (String::new(), gap.start);
        for span in used.iter().take_while(|span| span.start < gap.end) {
            unused += body.get(copied..span.start).unwrap_or_default();
            copied = span.end;
        }
        unused += body.get(copied..gap.end).unwrap_or_default();
        if let Some(start) = unused.find('[').filter(|_| unused.contains("]:")) {
            let text = unseen::to_html(&unused[start..].trim_end().replace('\r', ""), Setting::Prose);
            self.filter.markup(format!("<span class=\"raw definition\">{text}</span>\n"));
        }
    }

    fn lines_of(&self, span: &Range<usize>) -> (usize, usize) {
        let last = span.start + self.source.body[span.clone()].trim_end().len().saturating_sub(1);
        (self.source.line_at(span.start), self.source.line_at(last))
    }

    /// Each block finds its own direction. On the whole document that costs a browser minutes.
    fn open_block(&mut self, first_line: usize, last_line: usize) {
        if self.marks_lines {
            self.filter.markup(format!("<div dir=\"auto\" data-lines=\"{first_line} {last_line}\">"));
        }
    }

    fn close_block(&mut self) {
        if self.marks_lines {
            self.filter.markup("</div>");
        }
    }

    /// Called before each item or row of an outermost list or table.
    fn cut_if_too_long(&mut self, place: usize) {
        let Some((tag, end)) = self.state.outermost.clone() else { return };
        if let Some((Tag::List(Some(next_number)), _)) = &mut self.state.outermost {
            *next_number += 1;
        }
        if !self.marks_lines || place - self.state.section_from < LONGEST_BLOCK_BYTES {
            return;
        }
        self.filter.events.push(Event::End(tag.to_end()));
        self.close_block();
        self.end_section(place);
        self.open_block(self.source.line_at(place), self.source.line_at(end - 1));
        let head = if matches!(tag, Tag::Table(_)) { &self.state.table_head[..] } else { &[] };
        self.filter.events.extend([Event::Start(tag)].into_iter().chain(head.iter().cloned()));
    }

    /// All of a fence's code comes as one event. Each part of it ends a section.
    fn write_in_parts(&mut self, code: &str) {
        let (Some((kind, mut line)), Some((_, end))) = (self.state.long_fence.take(), self.state.outermost.clone())
        else {
            return;
        };
        for (index, part) in long_fence::parts(code).into_iter().enumerate() {
            if index > 0 {
                self.filter.take(Event::End(TagEnd::CodeBlock));
                self.close_block();
                self.end_section(self.source.start_of_line(line).min(end));
                self.open_block(line, self.source.line_at(end - 1));
                self.filter.open_part_of_fence(&kind, "continued", line);
            }
            self.filter.text(part.to_owned().into(), Setting::Code);
            line += part.matches('\n').count();
        }
    }

    fn end_heading(&mut self) {
        let Some((place, text)) = self.state.heading.take() else { return };
        let kept = text.chars().filter(|char| char.is_alphanumeric() || matches!(char, ' ' | '-' | '_'));
        let mut anchor = kept.collect::<String>().to_lowercase().replace(' ', "-");
        let uses = self.state.anchor_uses.entry(anchor.clone()).or_default();
        if *uses > 0 {
            anchor = format!("{anchor}-{uses}");
        }
        *uses += 1;
        // The page's title is the only first-level heading, and no level is skipped below it.
        let depth = self.state.levels.len() - 1;
        let level = (depth + 2).min(6);
        let attribute = if self.has_anchors { format!(" data-anchor=\"{anchor}\"") } else { String::new() };
        self.filter.events.insert(place, Event::Html(format!("<h{level}{attribute}>").into()));
        self.filter.markup(format!("</h{level}>"));
        self.state.anchors.push(anchor.clone());
        self.state.document.headings.push(Heading { depth, text, anchor });
    }

    /// A footnote's anchors have a colon, which no heading's has.
    fn refer_to_footnote(&mut self, label: &str) {
        let next = self.state.footnote_numbers.len() + 1;
        let number = *self.state.footnote_numbers.entry(label.to_lowercase()).or_insert(next);
        if self.filter.is_in_link() {
            return self.filter.markup(format!("<sup>{number}</sup>"));
        }
        self.state.anchors.push(format!("from:{number}"));
        self.filter.markup(format!("<sup data-anchor=\"from:{number}\"><a href=\"#note:{number}\">{number}</a></sup>"));
    }

    fn end_section(&mut self, until: usize) {
        let mut html = String::new();
        html::push_html(&mut html, self.filter.events.drain(..));
        // Text cannot hold a "<" by now, so these match only the renderer's own tags.
        let html = html
            .replace("\"<tr>", "\">")
            .replace("<table>", "<div class=\"scroller\" tabindex=\"0\"><table>")
            .replace("</table>\n", "</table></div>\n");
        let written = self.source.body.get(self.state.section_from..until).unwrap_or_default();
        let height = written.lines().map(|line| 1 + line.len() / BYTES_IN_A_LINE).sum();
        let start = self.state.section_from + (written.len() - written.trim_start().len());
        let (first_line, anchors) = (self.source.line_at(start), std::mem::take(&mut self.state.anchors));
        self.state.document.sections.push(Section { html, first_line, height, anchors });
        self.state.section_from = until;
    }

    fn finish(mut self) -> Document {
        let end = self.source.body.len();
        self.show_definitions(end);
        let mut footnotes = std::mem::take(&mut self.state.footnotes);
        let numbers = std::mem::take(&mut self.state.footnote_numbers);
        let number_of = |label: &str| numbers.get(&label.to_lowercase());
        footnotes.sort_by_cached_key(|(label, ..)| number_of(label).unwrap_or(&usize::MAX));
        for (label, span, events) in footnotes {
            let (first, last) = self.lines_of(&span);
            self.open_block(first, last);
            // GitHub leaves out a footnote that nothing refers to. Here it keeps its label.
            self.filter.markup(match number_of(&label) {
                Some(number) => {
                    self.state.anchors.push(format!("note:{number}"));
                    format!("<div class=\"footnote\" data-anchor=\"note:{number}\"><a href=\"#from:{number}\">{number}.</a>\n<div>")
                }
                None => format!("<div class=\"footnote\"><span>{}</span>\n<div>", unseen::to_html(&label, Setting::Prose)),
            });
            self.filter.events.extend(events);
            self.filter.markup("</div></div>\n");
            self.close_block();
        }
        if !self.filter.events.is_empty() {
            self.end_section(end);
        }
        self.state.document
    }
}

pub fn alert_name(kind: BlockQuoteKind) -> &'static str {
    match kind {
        BlockQuoteKind::Note => "Note",
        BlockQuoteKind::Tip => "Tip",
        BlockQuoteKind::Important => "Important",
        BlockQuoteKind::Warning => "Warning",
        BlockQuoteKind::Caution => "Caution",
    }
}
