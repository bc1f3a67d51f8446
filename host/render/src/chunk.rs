//! The markup of a run of lines. Every piece of the agent's text is escaped.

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
        let PairedFile { file, partners } = self.files().get(file)?;
        let start = chunk.checked_mul(CHUNK_LINES).filter(|start| *start < file.lines.len())?;
        let (span, read_from) = (start..file.lines.len().min(start + CHUNK_LINES), start.saturating_sub(RUN_UP));
        let colours = match is_coloured {
            true => highlight::runs(&file.lines[read_from..span.end], self.language.as_deref(), self.path(file)),
            false => Vec::new(),
        };
        let drawing =
            Drawing { file, partners, colours, read_from, is_bound: self.is_bound, is_split: is_split && self.is_diff };
        let mut html = String::new();
        let mut next = span.start;
        // Only a line that a numbered hunk signs as unchanged is known to be so.
        let can_fold = |line: &Line| {
            line.kind == LineKind::Context
                && line.new_number.is_some()
                && (!line.signs.is_empty() || line.text.is_empty())
        };
        for run in file.lines[span].chunk_by(|a, b| can_fold(a) == can_fold(b)) {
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
        Some(html)
    }
}

struct Drawing<'a> {
    file: &'a File<'a>,
    partners: &'a [Option<usize>],
    colours: Vec<Runs>,
    /// The line that `colours` starts at.
    read_from: usize,
    is_bound: bool,
    is_split: bool,
}

impl Drawing<'_> {
    fn rows(&self, span: Range<usize>) -> String {
        const GAP: &str = "<div class=\"gap\"></div>";
        let row = |index: usize| {
            let partner = self.partners[index].filter(|partner| span.contains(partner));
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
        span.clone().map(row).collect()
    }

    /// Numbers and signs are drawn by CSS, so that copying takes only the code. A note made here goes on `side`.
    fn line(&self, index: usize, side: &str) -> String {
        let line = &self.file.lines[index];
        let class = match line.kind {
            LineKind::Hunk | LineKind::Remark => {
                let class = if line.is_about_last_newline() { "hunk no-newline" } else { "hunk" };
                let text = unseen::to_html(&[line.signs, line.text].concat(), Setting::Code);
                return format!("<div class=\"{class}\">{text}</div>");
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
        let runs = self.colours.get(index - self.read_from).map_or(&[][..], Vec::as_slice);
        let changed = self.partners[index]
            .and_then(|partner| changed_words(text, self.file.lines[partner].text))
            .unwrap_or_default();
        Styling { runs, changed, is_bound: self.is_bound }.html(text)
    }
}
