//! A content block as entries: the pieces that a cursor steps through, and that a note can be left on.

mod computed;
mod document;
mod figure;
mod listing;
mod sample;

pub use computed::Results;
pub use figure::meter;

use std::ops::RangeInclusive;

use agentui_core::content::Block;
use agentui_core::question::Annotation;
use agentui_core::spec::Spec;
use agentui_core::values::Values;

use crate::text::{Line, Span, hanging, prose, style};
use document::Document;
use figure::Figure;
use listing::Listing;

pub trait Evidence {
    fn count(&self) -> usize;

    fn rows(&self, entry: usize) -> Vec<Line>;

    /// The number of its rows. This is asked of every entry, and the rows only of those in view.
    fn height(&self, entry: usize) -> usize;

    /// Whether it only makes space.
    fn is_gap(&self, _entry: usize) -> bool {
        false
    }

    /// Whether it starts a file or a hunk.
    fn is_landmark(&self, _entry: usize) -> bool {
        false
    }

    /// The file that it is the heading of.
    fn file_headed(&self, _entry: usize) -> Option<&str> {
        None
    }

    /// The place and the whole quote of a note on the entries from `anchor` to `end`, in either order.
    fn annotation(&self, _anchor: usize, _end: usize) -> Option<Annotation> {
        None
    }

    /// The entry to draw a note after.
    fn entry_of_note(&self, _: &Annotation) -> Option<usize> {
        None
    }

    /// The entry that shows a line of a document's source.
    fn entry_of_line(&self, _line: usize) -> Option<usize> {
        None
    }
}

/// What a block is drawn from, besides itself.
pub struct Setting<'a> {
    pub spec: &'a Spec,
    pub values: &'a Values,
    pub results: &'a Results,
    /// The question's page.
    pub link: &'a str,
    pub width: usize,
}

pub fn lay_out(block: &Block, setting: &Setting) -> Box<dyn Evidence> {
    let Setting { width, values, .. } = *setting;
    match block {
        Block::Markdown(markdown) => Box::new(Document::of(markdown, markdown.bind.then_some(values), width)),
        Block::Code(code) => Box::new(Listing::of_code(code, values, width)),
        Block::Diff(diff) => Box::new(Listing::of_diff(diff, width)),
        Block::Sample(sample) => Box::new(sample::draw(sample, setting)),
        Block::Computed(block) => Box::new(computed::draw(block, setting)),
        Block::Image(image) => {
            let words: Vec<_> = image.alt.iter().chain(&image.caption).map(String::as_str).collect();
            Box::new(Figure(vec![only_in_browser("An image", &words.join(". "), setting.link, width)]))
        }
    }
}

/// Names something that a terminal cannot show, and says where it can be seen.
pub fn only_in_browser(kind: &str, about: &str, link: &str, width: usize) -> Vec<Line> {
    let mut spans = prose(&format!("{kind}, which only the page shows"), style::WARNING);
    spans.extend(prose(&format!("{}{about}\n", if about.is_empty() { "" } else { ": " }), style::PLAIN));
    spans.extend(prose(link, style::UNDERLINED));
    hanging(vec![Span::styled("▨ ", style::WARNING)], &spans, width)
}

fn between(anchor: usize, end: usize) -> RangeInclusive<usize> {
    anchor.min(end)..=anchor.max(end)
}
