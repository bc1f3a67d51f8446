//! Anyone's text as styled rows of a given width. No row holds anything that a terminal would act on.

mod ansi;
mod markdown;
mod stream;
pub(crate) mod style;
mod table;
#[cfg(test)]
mod tests;
mod words;
mod wrap;

pub use markdown::{Passage, passages};
pub use stream::MarkdownStream;
pub use style::Palette;
pub use words::{code, exact, prose, quoting_code};
pub use wrap::{chop, fit, hanging, width_of, wrap};

/// A run of text in one style.
pub type Span = ratatui::text::Span<'static>;
/// One row of the screen.
pub type Line = ratatui::text::Line<'static>;

/// A whole document, for the scrollback.
pub fn markdown_to_ansi(source: &str, width: usize, palette: Palette) -> String {
    let mut stream = MarkdownStream::new(width, palette);
    stream.feed(source) + &stream.finish()
}
