//! The open question as one column of items. It is made again from the desk whenever that changes.

mod choices;
mod content;
mod controls;
mod heading;
mod reply;
mod threads;

pub use content::Cache;
pub use reply::{NO_KEY, key, options};

use std::ops::Range;
use std::rc::Rc;

use agentui_core::desk::{Desk, Open, Part, Shown};
use ratatui::style::Style;

use crate::evidence::{Evidence, Results};
use crate::text::{Line, Span, exact, prose, style, wrap};

/// Where the cursor can rest. It names things by their ids, so it stays on them when the agent reorders them.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Spot {
    #[default]
    Heading,
    /// Something that is only read, by its place among those.
    Remark(usize),
    /// An entry of the block with this fingerprint.
    Entry(u64, usize),
    Control(String, Facet),
    /// A note that has not been sent, by its key.
    Held(String),
    /// A sent note, by its id.
    Thread(String),
    Comment,
    Button(Button),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Facet {
    /// The heading of a control that takes several rows.
    Label,
    /// Its value, or one of a vector's numbers.
    Value(usize),
    Option(String),
    /// The free answer.
    Other,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Button {
    /// With the option's id, or with none for "Done" and "Something else".
    Answer(Option<String>),
    HandBack,
    Dismiss,
    Discard,
    Clear,
}

pub struct Item {
    /// `None` for a gap.
    pub spot: Option<Spot>,
    /// Tab stops here.
    pub is_stop: bool,
    pub rows: Range<usize>,
    drawing: Drawing,
}

enum Drawing {
    Rows(Vec<Line>),
    /// A block's place, and one of its entries.
    Entry(usize, usize),
}

pub struct LaidOut {
    pub fingerprint: u64,
    pub evidence: Rc<dyn Evidence>,
    /// The item of each entry.
    items: Vec<usize>,
}

#[derive(Default)]
pub struct Body {
    pub items: Vec<Item>,
    /// In the order of the question's content, whatever their order here.
    blocks: Vec<LaidOut>,
    parts: Vec<(Part, Range<usize>)>,
    remarks: usize,
}

/// What a body is made from.
pub struct Sources<'a> {
    pub desk: &'a Desk,
    pub open: &'a Open,
    pub shown: Shown,
    pub results: &'a Results,
    /// The question's page.
    pub link: String,
    pub width: usize,
}

impl Body {
    pub fn of(from: &Sources, cache: &mut Cache) -> Self {
        let mut body = Self { blocks: cache.lay_out(from), ..Self::default() };
        let mut notes = threads::Notes::of(from, &body.blocks);
        body.add_part(Part::Heading, |body| heading::add(body, from));
        content::add_preview(&mut body, from);
        // What follows a control comes after it, so that both fit on a small screen.
        content::add_blocks(&mut body, from, &mut notes, false);
        controls::add(&mut body, from);
        content::add_blocks(&mut body, from, &mut notes, true);
        notes.add_unplaced(&mut body, from);
        threads::add_comments(&mut body, from);
        body.add_gap();
        body.add_part(Part::Actions, |body| reply::add(body, from));
        body
    }

    pub fn height(&self) -> usize {
        self.items.last().map_or(0, |item| item.rows.end)
    }

    pub fn find(&self, spot: &Spot) -> Option<usize> {
        match spot {
            Spot::Entry(fingerprint, entry) => self.block(*fingerprint)?.items.get(*entry).copied(),
            // These are at the end, below what may be a million lines.
            Spot::Comment | Spot::Button(_) => self.items.iter().rposition(|item| item.spot.as_ref() == Some(spot)),
            _ => self.items.iter().position(|item| item.spot.as_ref() == Some(spot)),
        }
    }

    /// The item that has this row, or else the last.
    pub fn item_at(&self, row: usize) -> usize {
        self.items.partition_point(|item| item.rows.start <= row).saturating_sub(1)
    }

    pub fn block(&self, fingerprint: u64) -> Option<&LaidOut> {
        self.blocks.iter().find(|block| block.fingerprint == fingerprint)
    }

    pub fn draw(&self, item: &Item) -> Vec<Line> {
        match &item.drawing {
            Drawing::Rows(rows) => rows.clone(),
            Drawing::Entry(block, entry) => self.blocks[*block].evidence.rows(*entry),
        }
    }

    /// The heading stands in for a part that draws nothing.
    pub fn rows_of(&self, part: &Part) -> Range<usize> {
        let whole = |wanted: &Part| {
            self.parts.iter().find(|(part, rows)| part == wanted && !rows.is_empty()).map(|(_, rows)| rows.clone())
        };
        let rows = match *part {
            Part::Line { block, line } => {
                let item =
                    self.blocks.get(block).and_then(|block| block.items.get(block.evidence.entry_of_line(line)?));
                item.map(|item| self.items[*item].rows.clone()).or_else(|| whole(&Part::Block(block)))
            }
            Part::Passage { block, lines } => {
                let [first, last] = lines.map(|line| self.rows_of(&Part::Line { block, line }));
                Some(first.start..last.end)
            }
            Part::Heading | Part::Actions | Part::Preview | Part::Block(_) | Part::Control(_) => whole(part),
        };
        rows.or_else(|| whole(&Part::Heading)).unwrap_or_default()
    }

    fn add_part(&mut self, part: Part, add: impl FnOnce(&mut Self)) {
        let start = self.height();
        add(self);
        self.parts.push((part, start..self.height()));
    }

    fn push(&mut self, spot: Option<Spot>, height: usize, drawing: Drawing) -> &mut Item {
        let start = self.height();
        self.items.push_mut(Item { spot, is_stop: false, rows: start..start + height, drawing })
    }

    fn add(&mut self, spot: Spot, rows: Vec<Line>) -> &mut Item {
        self.push(Some(spot), rows.len(), Drawing::Rows(rows))
    }

    fn add_stop(&mut self, spot: Spot, rows: Vec<Line>) {
        self.add(spot, rows).is_stop = true;
    }

    fn add_remark(&mut self, rows: Vec<Line>) {
        self.remarks += 1;
        self.add(Spot::Remark(self.remarks), rows);
    }

    fn add_words(&mut self, text: &str, style: Style, width: usize) {
        self.add_remark(wrap(&prose(text, style), width));
    }

    fn add_gap(&mut self) {
        if self.items.last().is_some_and(|item| item.spot.is_some()) {
            self.push(None, 1, Drawing::Rows(vec![Line::default()]));
        }
    }
}

/// A field's text, to its last character since it will be sent, or else its placeholder.
fn entered(text: &str, placeholder: Option<&str>) -> Vec<Span> {
    match text {
        "" => prose(placeholder.unwrap_or("Type here"), style::FAINT.patch(style::UNDERLINED)),
        _ => exact(text, style::ACCENT),
    }
}
