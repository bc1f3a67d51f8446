//! Whether a key was meant, where a terminal knows less than a page. The desk has the rules that both share.

use agentui_core::control::Kind;
use agentui_core::desk::{Event, Place};
use agentui_core::question::Timestamp;
use crossterm::event::{self, KeyCode, KeyEvent};

use super::Left;
use super::app::App;
use super::body::{self, Button, Spot};
use super::keys::{character, is_chord};

/// A digit or a `q` that a character follows within this time starts a sentence.
const WAIT_MS: Timestamp = 250;
/// Looking this far around a key is enough to tell a paste.
const NEARBY: usize = 64;

/// What came in the same read as a key. A terminal that does not mark a paste sends it as keys, all at once.
#[derive(Clone, Copy)]
pub struct Company {
    has_text_before: bool,
    has_text_after: bool,
    has_key_after: bool,
    is_blind: bool,
}

impl Company {
    pub fn of(batch: &[event::Event], index: usize, is_blind: bool) -> Self {
        let is_text = |input: &event::Event| input.as_key_press_event().and_then(character).is_some();
        let (mut before, after) = (batch[..index].iter().rev().take(NEARBY), batch[index + 1..].iter().take(NEARBY));
        Self {
            has_text_before: before.any(is_text),
            has_text_after: after.clone().any(is_text),
            has_key_after: after.clone().any(event::Event::is_key_press),
            is_blind,
        }
    }
}

pub enum Deed {
    Quit,
    /// With the question's id and revision at the press.
    Press(Button, String, u32),
}

impl App {
    /// For when a key may have been meant for something else.
    pub fn turn_keys_off(&mut self) {
        self.tell(Event::Typed);
    }

    /// A key that would answer must come by itself, and after its question was drawn.
    pub fn is_unmeant(&self, key: KeyEvent, place: Place, company: Company) -> bool {
        let is_on_button = matches!(self.viewport.spot, Spot::Button(_)) || self.is_dismissing();
        match key.code {
            _ if matches!(place, Place::Field | Place::Reason | Place::Dialog) => false,
            KeyCode::Char('1'..='9') if place == Place::Slider => false,
            KeyCode::Enter | KeyCode::Char(' ') if !is_on_button => {
                company.has_text_after && place == Place::Button && self.slot_at_cursor().is_none()
            }
            KeyCode::Enter | KeyCode::Char('1'..='9') => {
                company.is_blind || company.has_text_before || company.has_key_after
            }
            _ => company.is_blind && is_chord(key, 's'),
        }
    }

    /// False where a digit is typed, and in a ranking, whose places look like digits to press.
    pub fn do_digits_pick(&self) -> bool {
        let is_in_ranking = self.control_at_cursor().is_some_and(|(control, _)| matches!(control.kind, Kind::Rank(_)));
        let would_type = self.editor.is_some() || self.slot_at_cursor().is_some() && !self.has_escaped();
        !(is_in_ranking || would_type || self.is_dismissing())
    }

    pub fn pick(&mut self, digit: char) -> Option<()> {
        let open = self.desk.open().filter(|_| self.do_digits_pick())?;
        let (_, action) = body::options(open).into_iter().find(|(known, _)| *known == Some(digit))?;
        let row = self.body.items[self.body.find(&Spot::Button(Button::of(&action)))?].rows.start;
        if self.are_options_cut && !self.viewport.rows().contains(&row) {
            self.viewport.show(&self.body, row);
            self.notice = Some("Here is that option in full: press its digit again to pick it.");
        } else {
            self.wait_then(Deed::Press(Button::of(&action), open.id.clone(), open.state.revision));
        }
        Some(())
    }

    pub fn wait_then(&mut self, deed: Deed) {
        self.waiting_key = Some((self.now() + WAIT_MS, deed));
    }

    /// Another key has come before the wait was over.
    pub fn decide_waiting_key(&mut self, next: KeyEvent) {
        match self.waiting_key.take() {
            Some(_) if character(next).is_some() => self.turn_keys_off(),
            Some((_, deed @ Deed::Press(..))) => self.carry_out(deed),
            Some((_, Deed::Quit)) | None => {}
        }
    }

    pub fn carry_out(&mut self, deed: Deed) {
        match deed {
            Deed::Quit => self.leave(Left::Postponed),
            Deed::Press(button, id, revision) => {
                match self.desk.open().is_some_and(|open| open.id == id && open.state.revision == revision) {
                    true => self.press(button),
                    false => self.notice = Some("Not sent: the question changed as you pressed that."),
                }
            }
        }
    }
}
