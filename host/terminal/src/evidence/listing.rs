//! A diff or a piece of code. A line is styled only once it is in view, so a huge diff opens as fast as it parses.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use agentui_core::content::code::Code;
use agentui_core::content::diff::{self, Diff, File, LineKind, Reading, changed_words};
use agentui_core::content::{bind, unseen};
use agentui_core::question::{Annotation, Side};
use agentui_core::text::counted;
use agentui_core::values::Values;
use agentui_render::highlight::{self, Runs};
use ratatui::style::Style;

use super::{Evidence, between};
use crate::text::{Line, Span, chop, code, style};

/// Lines are coloured this many at a time.
const CHUNK_LINES: usize = 100;

#[derive(Default)]
pub struct Listing {
    entries: Vec<Entry>,
    heights: Vec<usize>,
    files: Vec<Source>,
    language: Option<String>,
    is_diff: bool,
    width: usize,
    /// Of the longest line number.
    digits: usize,
    /// By the first entry of each chunk.
    colours: RefCell<HashMap<usize, Vec<Runs>>>,
}

struct Source {
    path: Option<String>,
    old_path: Option<String>,
    /// Its entries that are lines.
    lines: Range<usize>,
}

enum Entry {
    Gap,
    /// A summary or a remark, or with a file's number that file's heading.
    Caption(Vec<Line>, Option<usize>),
    Line(CodeLine),
}

struct CodeLine {
    file: usize,
    kind: LineKind,
    signs: String,
    text: String,
    old_number: Option<u32>,
    new_number: Option<u32>,
    /// The entry of the line that it replaces or is replaced by.
    partner: Option<usize>,
}

impl Listing {
    pub fn of_code(block: &Code, values: &Values, width: usize) -> Self {
        let mut listing = Self { language: block.language.clone(), width, ..Self::default() };
        if let Some(name) = &block.filename {
            listing.add_caption(plain(name, style::STRONG), None);
        }
        let text = if block.bind { &bind::substitute(&block.value, values) } else { &block.value };
        listing.add_lines(&numbered(text, block.first_line.unwrap_or(1)), block.filename.as_deref());
        listing.measured()
    }

    pub fn of_diff(block: &Diff, width: usize) -> Self {
        let mut listing = Self { width, ..Self::default() };
        let Reading::Diff { files, .. } = diff::read(&block.value) else {
            listing.add_lines(&numbered(&block.value, 1), None);
            return listing.measured();
        };
        listing.is_diff = true;
        let changed: Vec<_> = files.iter().filter(|file| !file.is_message()).collect();
        let origin = block.read.iter().flat_map(|read| plain(&format!("{}  ", read.from), style::FAINT));
        let mut summary: Vec<_> = origin.collect();
        if changed.len() > 1 {
            summary.push(Span::styled(format!("{} changed", counted(changed.len(), "file")), style::STRONG));
            summary.extend(stats(&changed));
        }
        if !summary.is_empty() {
            listing.add_caption(summary, None);
        }
        for file in &files {
            listing.add_file(file, file.path().or(block.filename.as_deref()));
        }
        listing.measured()
    }

    fn measured(self) -> Self {
        Self { heights: (0..self.entries.len()).map(|entry| self.measure(entry)).collect(), ..self }
    }

    fn measure(&self, entry: usize) -> usize {
        let line = match &self.entries[entry] {
            Entry::Gap => return 1,
            Entry::Caption(rows, _) => return rows.len(),
            Entry::Line(line) => line,
        };
        match line.text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            true => line.text.len().div_ceil(self.room(line)).max(1),
            false => chop(&plain(&line.text, style::PLAIN), self.room(line)).len(),
        }
    }

    fn add_caption(&mut self, spans: Vec<Span>, file: Option<usize>) {
        self.entries.push(Entry::Caption(chop(&spans, self.width), file));
    }

    fn add_file(&mut self, file: &File, path: Option<&str>) {
        if !self.entries.is_empty() {
            self.entries.push(Entry::Gap);
        }
        let name = if file.is_message() { "Message" } else { path.unwrap_or("Changes") };
        let mut heading = plain(name, style::STRONG.patch(style::UNDERLINED));
        for remark in file.fate().into_iter().chain(file.is_crlf.then(|| "CRLF line endings".to_owned())) {
            heading.extend(plain(&format!("  {remark}"), style::WARNING));
        }
        heading.extend(stats(&[file]).into_iter().filter(|_| !file.is_message()));
        self.add_caption(heading, Some(self.files.len()));
        // The heading says all of the header but a new file's mode, which can make it a program or a link.
        for line in file.header.iter().filter(|line| line.starts_with("new file mode") && !line.ends_with("100644")) {
            self.add_caption(plain(line, style::FAINT), None);
        }
        if file.is_binary {
            self.add_caption(plain("A binary file, which cannot be shown.", style::FAINT), None);
        }
        self.add_lines(file, path);
    }

    fn add_lines(&mut self, file: &File, path: Option<&str>) {
        let first = self.entries.len();
        for (line, partner) in file.lines.iter().zip(file.partners()) {
            let diff::Line { kind, signs, text, old_number, new_number } = *line;
            let (file, partner) = (self.files.len(), partner.map(|partner| first + partner));
            let (signs, text) = (signs.to_owned(), text.to_owned());
            self.entries.push(Entry::Line(CodeLine { file, kind, signs, text, old_number, new_number, partner }));
            let widest = old_number.max(new_number).and_then(u32::checked_ilog10);
            self.digits = self.digits.max(widest.map_or(0, |power| power as usize + 1));
        }
        let [path, old_path] =
            [path, file.old_path.as_deref().or(path)].map(|path| path.map(unseen::with_bytes_spelled));
        self.files.push(Source { path, old_path, lines: first..self.entries.len() });
    }

    fn line(&self, entry: usize) -> Option<&CodeLine> {
        if let Entry::Line(line) = self.entries.get(entry)? { Some(line) } else { None }
    }

    /// The numbers and the signs. With `is_first` false, for the rows that a long line runs on to.
    fn margin(&self, line: &CodeLine, is_first: bool) -> Vec<Span> {
        let numbers = [line.old_number, line.new_number].into_iter().skip(usize::from(!self.is_diff));
        let number = |number: Option<u32>| {
            let number = number.filter(|_| is_first).map(|number| number.to_string()).unwrap_or_default();
            Span::styled(format!("{number:>0$} ", self.digits), style::FAINT)
        };
        let signs = match self.is_diff {
            _ if !is_first => plain(&format!("{:1$} ", "↪", line.signs.len()), tone(line.kind).patch(style::FAINT)),
            true => plain(&format!("{:1} ", line.signs), tone(line.kind).patch(style::STRONG)),
            // Without it, a line and its number would look like an option and its digit.
            false => plain("│ ", style::FAINT),
        };
        numbers.filter(|_| self.digits > 0).map(number).chain(signs).collect()
    }

    fn room(&self, line: &CodeLine) -> usize {
        let numbers = if self.digits > 0 { (self.digits + 1) * (1 + usize::from(self.is_diff)) } else { 0 };
        self.width.saturating_sub(numbers + line.signs.len().max(1) + 1).max(2)
    }

    fn runs(&self, entry: usize, line: &CodeLine) -> Runs {
        let Source { path, lines, .. } = &self.files[line.file];
        let start = entry - (entry - lines.start) % CHUNK_LINES;
        let colour = || {
            let chunk = (start..lines.end.min(start + CHUNK_LINES)).filter_map(|entry| self.line(entry));
            let chunk: Vec<_> = chunk.map(|line| unnumbered(line.kind, &line.text)).collect();
            highlight::runs(&chunk, self.language.as_deref(), path.as_deref())
        };
        self.colours.borrow_mut().entry(start).or_insert_with(colour).get(entry - start).cloned().unwrap_or_default()
    }

    fn line_rows(&self, entry: usize, line: &CodeLine) -> Vec<Line> {
        // A terminal's colours have no pale backgrounds, so a changed line is red or green throughout.
        let runs = if line.kind == LineKind::Context { self.runs(entry, line) } else { Runs::new() };
        let partner = line.partner.and_then(|partner| self.line(partner));
        let changed = partner.and_then(|other| changed_words(&line.text, &other.text)).unwrap_or_default();
        let mut rows = chop(&code(&line.text, tone(line.kind), &runs, changed), self.room(line));
        for (index, row) in rows.iter_mut().enumerate() {
            row.spans.splice(..0, self.margin(line, index == 0));
        }
        rows
    }
}

impl CodeLine {
    fn is_on(&self, side: Side) -> bool {
        self.kind == LineKind::Context
            || self.kind == if side == Side::Old { LineKind::Removed } else { LineKind::Added }
    }

    fn number(&self, side: Side) -> Option<u32> {
        if side == Side::Old { self.old_number } else { self.new_number }
    }
}

impl Source {
    fn path_on(&self, side: Side) -> &Option<String> {
        if side == Side::Old { &self.old_path } else { &self.path }
    }
}

impl Evidence for Listing {
    fn count(&self) -> usize {
        self.entries.len()
    }

    fn rows(&self, entry: usize) -> Vec<Line> {
        match &self.entries[entry] {
            Entry::Gap => vec![Line::default()],
            Entry::Caption(rows, _) => rows.clone(),
            Entry::Line(line) => self.line_rows(entry, line),
        }
    }

    fn height(&self, entry: usize) -> usize {
        self.heights[entry]
    }

    fn is_gap(&self, entry: usize) -> bool {
        matches!(self.entries[entry], Entry::Gap)
    }

    fn is_landmark(&self, entry: usize) -> bool {
        let is_heading = |entry: usize| matches!(self.entries[entry], Entry::Caption(_, Some(_)));
        is_heading(entry)
            || self.line(entry).is_some_and(|line| line.kind == LineKind::Hunk && !is_heading(entry.saturating_sub(1)))
    }

    fn file_headed(&self, entry: usize) -> Option<&str> {
        let Entry::Caption(_, Some(file)) = self.entries.get(entry)? else { return None };
        self.files[*file].path.as_deref()
    }

    /// A range stays in the file and on the side that it began on.
    fn annotation(&self, anchor: usize, end: usize) -> Option<Annotation> {
        let begun = self.line(anchor)?;
        let side = if begun.kind == LineKind::Removed { Side::Old } else { Side::New };
        let chosen = between(anchor, end).filter_map(|entry| self.line(entry));
        let chosen: Vec<_> = chosen.filter(|line| line.file == begun.file && line.is_on(side)).collect();
        Some(Annotation {
            file: self.files[begun.file].path_on(side).clone(),
            side: self.is_diff.then_some(side),
            lines: chosen.first()?.number(side).zip(chosen.last()?.number(side)).map(Into::into),
            quote: Some(chosen.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n")),
            ..Annotation::default()
        })
    }

    fn entry_of_note(&self, note: &Annotation) -> Option<usize> {
        let side = note.side.unwrap_or(Side::New);
        // A diff with no hunk headers has no numbers, and its notes are found by what they quote.
        let is_its_end = |line: &CodeLine| match note.lines {
            Some([_, last]) => line.number(side) == Some(last),
            None => note.quote.as_deref().and_then(|quote| quote.rsplit('\n').next()) == Some(&line.text),
        };
        let files = self.files.iter().filter(|file| *file.path_on(side) == note.file);
        let mut entries = files.flat_map(|file| file.lines.clone());
        entries.find(|entry| self.line(*entry).is_some_and(|line| line.is_on(side) && is_its_end(line)))
    }
}

fn plain(text: &str, style: Style) -> Vec<Span> {
    code(&text.replace('\n', "\\n"), style, &[], 0..0)
}

fn tone(kind: LineKind) -> Style {
    match kind {
        LineKind::Context => style::PLAIN,
        LineKind::Added => style::GOOD,
        LineKind::Removed => style::BAD,
        LineKind::Hunk => style::ACCENT,
        LineKind::Remark => style::WARNING,
    }
}

fn stats(files: &[&File]) -> [Span; 2] {
    let total = |kind| files.iter().map(|file| file.count(kind)).sum::<usize>();
    let (added, removed) = (total(LineKind::Added), total(LineKind::Removed));
    [Span::styled(format!("  +{added}"), style::GOOD), Span::styled(format!(" −{removed}"), style::BAD)]
}

fn unnumbered(kind: LineKind, text: &str) -> diff::Line<'_> {
    diff::Line { kind, signs: "", text, old_number: None, new_number: None }
}

fn numbered(text: &str, first_line: u32) -> File<'_> {
    let line = |(number, text)| diff::Line { new_number: Some(number), ..unnumbered(LineKind::Context, text) };
    File { lines: (first_line..).zip(unseen::lines(text)).map(line).collect(), ..File::default() }
}
