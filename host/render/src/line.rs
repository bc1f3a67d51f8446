//! The inside of one line of code: its colours, its changed words, its placeholders and what cannot be seen.

use std::ops::Range;

use agentui_core::content::bind;
use agentui_core::content::unseen::{self, Setting};
use agentui_core::text::escape_html;

#[derive(Default)]
pub(crate) struct Styling<'a> {
    /// Where each colour starts, and its class.
    pub runs: &'a [(usize, &'static str)],
    pub changed: Range<usize>,
    pub is_bound: bool,
}

impl Styling<'_> {
    pub fn html(&self, text: &str) -> String {
        let changed = &self.changed;
        let placeholders: Vec<_> = bind::spans(if self.is_bound { text } else { "" }).collect();
        let placeholder_at = |place: usize| {
            placeholders.get(placeholders.partition_point(|span| span.end <= place)).filter(|span| span.start <= place)
        };
        // Found in the whole line, since a cut may fall between an emoji and its selector.
        let marks: Vec<_> = unseen::find(text, Setting::Code).collect();
        let mark_at =
            |place: usize| marks.binary_search_by_key(&place, |(span, _)| span.start).ok().map(|at| &marks[at].1);

        let whole = 0..text.len();
        let spans = placeholders.iter().chain(marks.iter().map(|(span, _)| span)).chain([changed, &whole]);
        let edges = spans.flat_map(|span| [span.start, span.end]);
        let mut cuts: Vec<usize> = self.runs.iter().map(|(start, _)| *start).chain(edges).collect();
        cuts.retain(|cut| placeholder_at(*cut).is_none_or(|span| span.start == *cut));
        cuts.sort_unstable();
        cuts.dedup();
        let piece = |cut: &[usize]| {
            let (span, html) = (cut[0]..cut[1], escape_html(&text[cut[0]..cut[1]]));
            let html = match (mark_at(span.start), self.runs.iter().rfind(|(start, _)| *start <= span.start)) {
                (Some(name), _) => unseen::mark_html(name),
                _ if placeholder_at(span.start).is_some() => format!("<span data-bind=\"{html}\">{html}</span>"),
                (_, Some((_, class))) if !class.is_empty() => format!("<span class=\"{class}\">{html}</span>"),
                _ => html,
            };
            let opening = if span.start == changed.start && !changed.is_empty() { "<mark>" } else { "" };
            format!("{opening}{html}{}", if span.end == changed.end { "</mark>" } else { "" })
        };
        cuts.windows(2).map(piece).collect()
    }
}
