//! A Markdown block.

use agentui_core::content::markdown::Markdown;
use agentui_core::content::unseen;
use agentui_core::question::Annotation;
use agentui_core::values::Values;

use super::{Evidence, between};
use crate::text::{self, Line, prose, style, wrap};

pub struct Document {
    entries: Vec<Entry>,
    /// The first line of each passage, with its entry, in order.
    starts: Vec<(usize, usize)>,
    source: String,
    file: Option<String>,
}

struct Entry {
    rows: Vec<Line>,
    /// The first and the last line of the source that it shows.
    lines: Option<[usize; 2]>,
    is_gap: bool,
}

impl Document {
    pub fn of(block: &Markdown, values: Option<&Values>, width: usize) -> Self {
        let file = block.read.as_ref().map(|read| read.from.clone());
        let caption =
            |file: &String| Entry { rows: wrap(&prose(file, style::FAINT), width), lines: None, is_gap: false };
        let mut entries: Vec<_> = file.iter().map(caption).collect();
        for passage in text::passages(&block.value, width, values) {
            entries.extend(passage.gap.map(|row| Entry { rows: vec![row], lines: None, is_gap: true }));
            entries.push(Entry { rows: passage.rows, lines: Some(passage.lines), is_gap: false });
        }
        let starts = entries.iter().enumerate().filter_map(|(index, entry)| Some((entry.lines?[0], index))).collect();
        Self { entries, starts, source: block.value.clone(), file }
    }
}

impl Evidence for Document {
    fn count(&self) -> usize {
        self.entries.len()
    }

    fn rows(&self, entry: usize) -> Vec<Line> {
        self.entries[entry].rows.clone()
    }

    fn height(&self, entry: usize) -> usize {
        self.entries[entry].rows.len()
    }

    fn is_gap(&self, entry: usize) -> bool {
        self.entries[entry].is_gap
    }

    fn annotation(&self, anchor: usize, end: usize) -> Option<Annotation> {
        let chosen = self.entries.get(between(anchor, end))?.iter().filter_map(|entry| entry.lines);
        let [first, last] = chosen.reduce(|[first, _], [_, last]| [first, last])?;
        Some(Annotation {
            file: self.file.clone(),
            lines: Some([first as u32, last as u32]),
            quote: Some(unseen::lines(&self.source).get(first - 1..last)?.join("\n")),
            ..Annotation::default()
        })
    }

    fn entry_of_note(&self, note: &Annotation) -> Option<usize> {
        self.entry_of_line(note.lines?[1] as usize)
    }

    /// A line that draws nothing belongs to what is above it.
    fn entry_of_line(&self, line: usize) -> Option<usize> {
        let begun = self.starts.partition_point(|(first, _)| *first <= line);
        self.starts.get(begun.saturating_sub(1)).map(|(_, entry)| *entry)
    }
}
