//! The markup of a run of lines. Every piece of the agent's text is escaped.

use std::collections::HashMap;
use std::ops::Range;

use agentui_core::content::diff::{File, Line, LineKind, changed_words};
use agentui_core::content::unseen::{self, Setting};
use agentui_core::text::counted;

use crate::highlight::{self, Runs};
use crate::line::Styling;
use crate::parsed::{Listing, PairedFile};

pub(crate) const CHUNK_LINES: usize = 120;
/// Lines read before a chunk, so that one which starts inside a comment or a string is usually coloured rightly.
const RUN_UP: usize = 40;
/// Unchanged lines that stay in view on each side of a fold.
const KEPT_AROUND_FOLD: usize = 3;
const LONGEST_UNFOLDED: usize = 12;

impl Listing {
    pub fn chunk(&self, file: usize, chunk: usize, is_split: bool, is_coloured: bool) -> Option<String> {
        let (place, paired) = (file, self.files().get(file)?);
        let file = &paired.file;
        let start = chunk.checked_mul(CHUNK_LINES).filter(|start| *start < file.lines.len())?;
        let span = start..file.lines.len().min(start + CHUNK_LINES);
        let mut drawing = self.drawing(paired, is_split);
        drawing.gap_address = format!("{}/gap.{place}", self.digest);
        if is_coloured {
            self.colour(&mut drawing, span.clone());
            // Beside a long run of removed lines stand added ones from later chunks.
            let partners = paired.partners[span.clone()].iter().flatten().filter(|partner| **partner >= span.end);
            if let Some((first, last)) = partners.clone().min().zip(partners.max()).filter(|_| drawing.is_split) {
                self.colour(&mut drawing, *first..last + 1);
            }
        }
        let mut html = String::new();
        let mut next = span.start;
        // Only a line that a numbered hunk signs as unchanged is known to be so.
        let can_fold = |line: &Line| {
            line.kind == LineKind::Context
                && line.new_number.is_some()
                && (!line.signs.is_empty() || line.text.is_empty())
        };
        for run in file.lines[span.clone()].chunk_by(|a, b| can_fold(a) == can_fold(b)) {
            let (from, to) = (next, next + run.len());
            next = to;
            if !(self.is_diff && can_fold(&run[0]) && run.len() > LONGEST_UNFOLDED) {
                html += &drawing.rows(from..to);
                continue;
            }
            let hidden = from + KEPT_AROUND_FOLD..to - KEPT_AROUND_FOLD;
            let (before, after) = (drawing.rows(from..hidden.start), drawing.rows(hidden.end..to));
            let summary = counted(hidden.len(), "unchanged line");
            html += &format!(
                "{before}<details class=\"fold\"><summary>{summary}</summary>{}</details>{after}",
                drawing.rows(hidden)
            );
        }
        let tail = if span.end == file.lines.len() {
            paired.gap_before(span.end, &drawing.gap_address)
        } else {
            String::new()
        };
        if !tail.is_empty() {
            html += &format!("<div class=\"hunk\"{tail}></div>");
        }
        // The page keeps room for a chunk that is empty.
        Some(if html.is_empty() { "<div></div>".to_owned() } else { html })
    }

    pub(crate) fn all_rows(&self, paired: &PairedFile, is_split: bool) -> String {
        let (mut drawing, span) = (self.drawing(paired, is_split), 0..paired.file.lines.len());
        self.colour(&mut drawing, span.clone());
        drawing.rows(span)
    }

    fn drawing<'a>(&self, paired: &'a PairedFile<'a>, is_split: bool) -> Drawing<'a> {
        let (colours, gap_address) = Default::default();
        let (file, partners, is_split) = (&paired.file, &paired.partners, is_split && self.is_diff);
        Drawing { paired, file, partners, colours, gap_address, is_bound: self.is_bound, is_split }
    }

    fn colour(&self, drawing: &mut Drawing, span: Range<usize>) {
        let read_from = span.start.saturating_sub(RUN_UP);
        let lines = &drawing.file.lines[read_from..span.end];
        let runs = highlight::runs(lines, self.language.as_deref(), self.path(drawing.file));
        drawing.colours.extend((read_from..).zip(runs).skip(span.start - read_from));
    }
}

struct Drawing<'a> {
    paired: &'a PairedFile<'a>,
    file: &'a File<'a>,
    partners: &'a [Option<usize>],
    colours: HashMap<usize, Runs>,
    gap_address: String,
    is_bound: bool,
    is_split: bool,
}

impl Drawing<'_> {
    fn rows(&self, span: Range<usize>) -> String {
        const GAP: &str = "<div class=\"gap\"></div>";
        let row = |index: usize| {
            let partner = self.partners[index];
            let (left, right) = match self.file.lines[index].kind {
                LineKind::Hunk | LineKind::Remark => return self.line(index, ""),
                LineKind::Removed if !self.is_split => return self.line(index, "old"),
                LineKind::Added | LineKind::Context if !self.is_split => return self.line(index, "new"),
                LineKind::Added if partner.is_some() => return String::new(),
                LineKind::Added => (GAP.to_owned(), self.line(index, "new")),
                LineKind::Removed => {
                    (self.line(index, "old"), partner.map_or(GAP.to_owned(), |added| self.line(added, "new")))
                }
                LineKind::Context => (self.line(index, "old"), self.line(index, "new")),
            };
            format!("<div class=\"pair\">{left}{right}</div>")
        };
        span.map(row).collect()
    }

    /// Numbers and signs are drawn by CSS, so that copying takes only the code. A note made here goes on `side`.
    fn line(&self, index: usize, side: &str) -> String {
        let line = &self.file.lines[index];
        let class = match line.kind {
            LineKind::Hunk | LineKind::Remark => {
                let class = if line.is_about_last_newline() { "hunk no-newline" } else { "hunk" };
                let text = unseen::to_html(&[line.signs, line.text].concat(), Setting::Code);
                let is_hunk = line.kind == LineKind::Hunk;
                let gap = if is_hunk { self.paired.gap_before(index, &self.gap_address) } else { String::new() };
                return format!("<div class=\"{class}\"{gap}>{text}</div>");
            }
            LineKind::Context => "line",
            LineKind::Added => "line added",
            LineKind::Removed => "line removed",
        };
        let number = |name: &str, number: Option<u32>| {
            number.map(|number| format!(" data-{name}=\"{number}\"")).unwrap_or_default()
        };
        let (old, new) = (number("old", line.old_number), number("new", line.new_number));
        // A merge has a sign for each parent.
        let signs = if line.signs.len() > 1 { format!(" style=\"--signs:'{}'\"", line.signs) } else { String::new() };
        format!(
            "<div class=\"{class}\"{signs} data-line=\"{index}\" data-side=\"{side}\"{old}{new}><code>{}</code></div>",
            self.code(index)
        )
    }

    fn code(&self, index: usize) -> String {
        let text = self.file.lines[index].text;
        let runs = self.colours.get(&index).map_or(&[][..], Vec::as_slice);
        let changed = self.partners[index]
            .and_then(|partner| changed_words(text, self.file.lines[partner].text))
            .unwrap_or_default();
        Styling { runs, changed, is_bound: self.is_bound }.html(text)
    }
}
