//! Spans as the escape sequences that style them, for text that is printed and not drawn.

use std::fmt::Write;

use crossterm::style::ContentStyle;
use ratatui::backend::IntoCrossterm;
use ratatui::style::Style;

use super::{Palette, Span};

/// Leaves out the first `skipped` bytes of the spans' text. Each style ends with its span.
pub fn write(out: &mut String, spans: &[Span], mut skipped: usize, palette: Palette) {
    for span in spans {
        let text = span.content.get(skipped..).unwrap_or_default();
        skipped = skipped.saturating_sub(span.content.len());
        let style = match palette {
            Palette::Colours => span.style,
            Palette::NoColours => Style { fg: None, bg: None, ..span.style },
        };
        if !text.is_empty() {
            let style: ContentStyle = style.into_crossterm();
            write!(out, "{}", style.apply(text)).ok();
        }
    }
}
