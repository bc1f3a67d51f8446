//! The cursor, the scrolling, and which of the agent's changes have been in view.

use std::ops::Range;

use agentui_core::desk::Part;

use super::body::{Body, Facet, Item, Spot};

/// The rows that stay in view beyond the cursor as it moves.
const MARGIN: usize = 2;

#[derive(Default)]
pub struct Viewport {
    pub spot: Spot,
    /// Where a range of lines began.
    pub anchor: Option<Spot>,
    pub top: usize,
    pub height: usize,
    /// The rows of the cursor's item, when it was last found.
    cursor_rows: Option<Range<usize>>,
    /// For each changed part that is too tall for the screen, its rows that have been in view, counted from its top.
    passed: Vec<(Part, Range<usize>)>,
    /// A row that was brought into view. It stays there if a message takes room, until the cursor moves.
    shown_row: Option<usize>,
    /// The first rows of the changes that Ctrl-G has gone on from, in order.
    pub visited: Vec<usize>,
}

impl Viewport {
    /// For another question.
    pub fn restart(&mut self) {
        *self = Self { height: self.height, ..Self::default() };
    }

    pub fn rows(&self) -> Range<usize> {
        self.top..self.top + self.height
    }

    pub fn cursor(&self, body: &Body) -> usize {
        body.find(&self.spot).unwrap_or(0)
    }

    /// For a body that was made again. The cursor's item stays where it was on the screen.
    pub fn follow(&mut self, body: &Body) {
        if self.anchor.as_ref().is_some_and(|anchor| body.find(anchor).is_none()) {
            self.anchor = None;
        }
        let Some(index) = body.find(&self.spot) else {
            let above = body
                .items
                .iter()
                .take(body.item_at(self.cursor_rows.as_ref().map_or(0, |rows| rows.start)) + 1)
                .rev()
                .find(|item| is_inert(item));
            self.spot = above.and_then(|item| item.spot.clone()).unwrap_or_default();
            self.cursor_rows = above.map(|item| item.rows.clone());
            return self.scroll_to(body, self.top);
        };
        let rows = body.items[index].rows.clone();
        let before = self.cursor_rows.replace(rows.clone());
        let was_whole = before.as_ref().is_none_or(|before| self.shows(before));
        self.scroll_to(body, (self.top + rows.start).saturating_sub(before.map_or(rows.start, |before| before.start)));
        if was_whole {
            self.reveal(body, rows);
        }
    }

    fn shows(&self, rows: &Range<usize>) -> bool {
        self.top <= rows.start && rows.end <= self.rows().end
    }

    /// The person is moving the cursor's item, so the screen should stay.
    pub fn let_cursor_move(&mut self) {
        self.cursor_rows = None;
    }

    pub fn resize(&mut self, body: &Body, height: usize) {
        let cursor = body.items.get(self.cursor(body)).map(|item| item.rows.clone());
        let was_whole = cursor.filter(|rows| self.shows(rows));
        self.height = height;
        self.reveal(body, self.shown_row.map(|row| row..row + 1).or(was_whole).unwrap_or(self.top..self.top));
    }

    fn scroll_to(&mut self, body: &Body, top: usize) {
        self.top = top.min(body.height().saturating_sub(self.height));
    }

    /// Scrolls as little as it takes. Of rows that do not fit, the first show.
    fn reveal(&mut self, body: &Body, rows: Range<usize>) {
        self.scroll_to(body, self.top.max(rows.end.saturating_sub(self.height)).min(rows.start));
    }

    fn rest_on(&mut self, body: &Body, index: usize) -> Range<usize> {
        self.shown_row = None;
        let Some(Item { spot: Some(spot), rows, .. }) = body.items.get(index) else { return self.rows() };
        (self.spot, self.cursor_rows) = (spot.clone(), Some(rows.clone()));
        rows.clone()
    }

    /// What is out of view comes near the top, so that what belongs under it shows too.
    pub fn jump_to(&mut self, body: &Body, index: usize) {
        let rows = self.rest_on(body, index);
        if !self.shows(&rows) {
            self.scroll_to(body, rows.start.saturating_sub(self.height / 5));
        }
        self.reveal(body, rows);
    }

    /// To the next item, or through one that runs off the screen.
    pub fn step(&mut self, body: &Body, is_down: bool) {
        self.shown_row = None;
        let Some(rows) = body.items.get(self.cursor(body)).map(|item| item.rows.clone()) else { return };
        match is_down {
            true if rows.end > self.rows().end => self.scroll_to(body, self.top + 1),
            false if rows.start < self.top => self.top -= 1,
            _ => {
                let Some(next) = self.next(body, is_down, |item| item.spot.is_some()) else { return };
                let rows = self.rest_on(body, next);
                let start = if is_down { rows.start } else { rows.start.max(rows.end.saturating_sub(self.height)) };
                let margin = MARGIN.min(self.height.saturating_sub(rows.len()) / 2);
                self.reveal(body, start.saturating_sub(margin)..rows.end + margin);
            }
        }
    }

    pub fn next(&self, body: &Body, is_down: bool, is_wanted: impl Fn(&Item) -> bool) -> Option<usize> {
        let (cursor, is_wanted) = (self.cursor(body), |index: &usize| is_wanted(&body.items[*index]));
        if is_down { (cursor + 1..body.items.len()).find(is_wanted) } else { (0..cursor).rfind(is_wanted) }
    }

    pub fn turn_page(&mut self, body: &Body, is_down: bool) {
        let rows = self.height.saturating_sub(MARGIN).max(1) as isize;
        self.page(body, if is_down { rows } else { -rows });
    }

    /// Brings a row into view, without putting the cursor on a button or a field.
    pub fn show(&mut self, body: &Body, row: usize) {
        self.jump_to(body, body.item_at(row));
        if !body.items.get(self.cursor(body)).is_some_and(is_inert) {
            self.page(body, 0);
        }
        self.shown_row = Some(row);
    }

    /// Scrolls by this many rows, and takes the cursor along to something that Enter would not press.
    pub fn page(&mut self, body: &Body, rows: isize) {
        self.scroll_to(body, self.top.saturating_add_signed(rows));
        let first = body.item_at(self.top);
        let in_view = (first..body.items.len()).take_while(|index| body.items[*index].rows.start < self.rows().end);
        let is_no_button = |index: &usize| !matches!(body.items[*index].spot, None | Some(Spot::Button(_)));
        let found = in_view.clone().find(|index| is_inert(&body.items[*index]));
        let found = found.or(in_view.chain((0..first).rev()).find(is_no_button));
        self.rest_on(body, found.unwrap_or(0));
    }

    /// Whether all of it is in view. For a part too tall for that, all of it has been, and some still is.
    pub fn has_in_view(&mut self, part: &Part, rows: Range<usize>) -> bool {
        let (start, end) = (rows.start.max(self.top), rows.end.min(self.rows().end));
        if end <= start {
            return false;
        }
        let mut seen = start - rows.start..end - rows.start;
        if rows.len() > self.height / 2 {
            let earlier = self.passed.extract_if(.., |(known, _)| known == part).next().map(|(_, earlier)| earlier);
            if let Some(earlier) = earlier.filter(|earlier| earlier.start <= seen.end && seen.start <= earlier.end) {
                seen = seen.start.min(earlier.start)..seen.end.max(earlier.end);
            }
            self.passed.push((part.clone(), seen.clone()));
        }
        seen.len() >= rows.len()
    }

    /// For when the parts, or their rows, are no longer the same.
    pub fn forget_passed(&mut self) {
        self.passed.clear();
        self.visited.clear();
    }
}

/// Enter neither answers nor sets anything there, so the cursor can be put on it unasked.
fn is_inert(item: &Item) -> bool {
    matches!(
        item.spot,
        Some(Spot::Heading | Spot::Remark(_) | Spot::Entry(..) | Spot::Thread(_) | Spot::Control(_, Facet::Label))
    )
}
