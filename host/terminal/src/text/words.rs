//! The ways in which outside text becomes spans.

use std::ops::Range;

use agentui_base::plain_text;
use agentui_core::content::unseen::{self, Setting};
use ratatui::style::Style;

use super::{Span, style};

const TAB: &str = "    ";
/// Or a tab that became spaces would look like no change.
const CHANGED_TAB: &str = "→   ";

/// Escape sequences are dropped, and what could reorder or hide words is named. Line breaks stay, for [`super::wrap`].
pub fn prose(text: &str, style: Style) -> Vec<Span> {
    let text = plain_text::clean(&with_words_freed(text)).replace('\t', " ");
    cut(&text, Setting::Prose, Vec::new(), 0..0, |_| style)
}

/// Some sequences run on to a terminator. One with words in it loses only its escape, so that it hides none of them.
fn with_words_freed(text: &str) -> String {
    let has_words = |sequence: &str| {
        sequence.starts_with([']', 'P', 'X', '^', '_'])
            && sequence.split(['\x07', '\n']).next().is_some_and(|inside| inside.contains(' '))
    };
    let mut pieces = text.split('\x1b');
    let first = pieces.next();
    first.into_iter().chain(pieces.flat_map(|piece| [if has_words(piece) { "" } else { "\x1b" }, piece])).collect()
}

/// The same, with what stands between backticks set as code, as the page does for titles and options.
pub fn quoting_code(text: &str, style: Style) -> Vec<Span> {
    if text.matches('`').count() % 2 == 1 || text.contains("``") {
        return prose(text, style);
    }
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => prose(piece, style),
        _ => cut(piece, Setting::Code, Vec::new(), 0..0, |_| style.patch(style::CODE)),
    };
    text.split('`').enumerate().flat_map(piece).collect()
}

/// Words that will be sent as they are, so nothing is dropped from them.
pub fn exact(text: &str, style: Style) -> Vec<Span> {
    cut(text, Setting::Prose, Vec::new(), 0..0, |_| style)
}

/// One line of code. Every character counts here, so an escape is spelled out and nothing is dropped.
/// `runs` says where each syntax class starts, and `changed` is the part that an edit changed.
pub fn code(text: &str, base: Style, runs: &[(usize, &str)], changed: Range<usize>) -> Vec<Span> {
    let edges = runs.iter().map(|(start, _)| *start).chain([changed.start, changed.end]).collect();
    cut(text, Setting::Code, edges, changed.clone(), |place| {
        let run = runs[..runs.partition_point(|(start, _)| *start <= place)].last();
        let style = base.patch(run.map_or(style::PLAIN, |(_, class)| style::of_syntax(class)));
        if changed.contains(&place) { style.patch(style::STRONG).patch(style::UNDERLINED) } else { style }
    })
}

fn cut(
    text: &str,
    setting: Setting,
    mut edges: Vec<usize>,
    changed: Range<usize>,
    style_at: impl Fn(usize) -> Style,
) -> Vec<Span> {
    let marks: Vec<_> = unseen::find(text, setting).collect();
    edges.extend(marks.iter().flat_map(|(span, _)| [span.start, span.end]).chain([0, text.len()]));
    edges.sort_unstable();
    edges.dedup();
    let piece = |edge: &[usize]| match marks.binary_search_by_key(&edge[0], |(span, _)| span.start) {
        Ok(mark) => Span::styled(marks[mark].1.clone(), style::WARNING.patch(style::INVERSE)),
        Err(_) => Span::styled(
            text[edge[0]..edge[1]].replace('\t', if changed.contains(&edge[0]) { CHANGED_TAB } else { TAB }),
            style_at(edge[0]),
        ),
    };
    edges.windows(2).map(piece).collect()
}
