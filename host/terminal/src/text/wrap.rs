//! Breaking spans into rows. Rows fill from the left, so more text never moves a word that was placed already.

use ratatui::style::Style;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::{Line, Span};

/// What takes one or two cells.
struct Glyph<'a> {
    text: &'a str,
    style: Style,
    width: usize,
}

fn glyphs(spans: &[Span]) -> impl Iterator<Item = Glyph<'_>> {
    spans.iter().flat_map(|span| {
        span.content.graphemes(true).map(|text| Glyph { text, style: span.style, width: text.width() })
    })
}

pub fn width_of(spans: &[Span]) -> usize {
    glyphs(spans).map(|glyph| glyph.width).sum()
}

struct Rows {
    rows: Vec<Line>,
    width: usize,
    used: usize,
}

impl Rows {
    fn new(width: usize) -> Self {
        Self { rows: vec![Line::default()], width: width.max(2), used: 0 }
    }

    fn start_row(&mut self) {
        self.rows.push(Line::default());
        self.used = 0;
    }

    fn put(&mut self, glyph: &Glyph) {
        if glyph.text == "\n" {
            return self.start_row();
        }
        if self.used > 0 && self.used + glyph.width > self.width {
            self.start_row();
        }
        self.used += glyph.width;
        let Some(row) = self.rows.last_mut() else { return };
        match row.spans.last_mut().filter(|span| span.style == glyph.style) {
            Some(span) => span.content.to_mut().push_str(glyph.text),
            None => row.spans.push(Span::styled(glyph.text.to_owned(), glyph.style)),
        }
    }

    /// `word` may start with spaces, which go if it moves to the next row.
    fn put_word(&mut self, word: &mut Vec<Glyph>) {
        let spaces = word.iter().take_while(|glyph| glyph.text == " ").count();
        let moves = self.used > 0 && self.used + word.iter().map(|glyph| glyph.width).sum::<usize>() > self.width;
        if spaces < word.len() {
            if moves {
                self.start_row();
            }
            word[if moves { spaces } else { 0 }..].iter().for_each(|glyph| self.put(glyph));
        }
        word.clear();
    }
}

/// Breaks between words, and inside one only if it is wider than a row. There is always at least one row.
pub fn wrap(spans: &[Span], width: usize) -> Vec<Line> {
    let (mut rows, mut word) = (Rows::new(width), Vec::<Glyph>::new());
    for glyph in glyphs(spans) {
        // Chinese and Japanese have no spaces, and may break beside any of their wide characters.
        let starts_word = word
            .last()
            .is_some_and(|last| last.text != " " && (glyph.text == " " || last.width > 1 || glyph.width > 1));
        if starts_word || glyph.text == "\n" {
            rows.put_word(&mut word);
        }
        if glyph.text == "\n" { rows.start_row() } else { word.push(glyph) }
    }
    rows.put_word(&mut word);
    rows.rows
}

/// Breaks wherever a row is full, and keeps every space.
pub fn chop(spans: &[Span], width: usize) -> Vec<Line> {
    let mut rows = Rows::new(width);
    glyphs(spans).for_each(|glyph| rows.put(&glyph));
    rows.rows
}

/// Wraps `spans` beside `lead`, which the later rows leave blank.
pub fn hanging(lead: Vec<Span>, spans: &[Span], width: usize) -> Vec<Line> {
    let indent = width_of(&lead);
    let (mut rows, mut lead) = (wrap(spans, width.saturating_sub(indent)), Some(lead));
    for row in &mut rows {
        row.spans.splice(..0, lead.take().unwrap_or_else(|| vec![Span::raw(" ".repeat(indent))]));
    }
    rows
}

/// Exactly `width` cells on one row: padded, or cut with an ellipsis.
pub fn fit(spans: &[Span], width: usize) -> Vec<Span> {
    let is_cut = glyphs(spans).take(4 * width + 1).map(|glyph| glyph.width).sum::<usize>() > width;
    let (mut row, room) = (Rows::new(usize::MAX), width.saturating_sub(usize::from(is_cut)));
    for glyph in glyphs(spans) {
        let glyph = if glyph.text == "\n" { Glyph { text: " ", width: 1, ..glyph } } else { glyph };
        if row.used + glyph.width > room {
            break;
        }
        row.put(&glyph);
    }
    let rest = format!("{:1$}", if is_cut && width > 0 { "…" } else { "" }, width - row.used);
    row.rows.into_iter().flat_map(|row| row.spans).chain([Span::raw(rest)]).collect()
}
