//! What each key does. The desk hears it first, and says whether it is a shortcut, typing, or to be ignored.

use agentui_core::desk::{Act, Effect, Event, Field, Key, Place, Shortcut};
use agentui_core::spec::{Action, Style};
use crossterm::event::{self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::app::App;
use super::body::{self, Button, Item, Spot};
use super::editor::Slot;
use super::meaning::{Company, Deed};
use super::{Left, list};

const KEYS_ARE_OFF: &str = "That key came straight after typing or a change, so it did nothing. Wait a second.";

impl App {
    /// `is_blind` says that it came before the question was first drawn.
    pub fn take_input(&mut self, batch: &[event::Event], is_blind: bool) {
        self.read_storage();
        for (index, input) in batch.iter().enumerate() {
            if self.is_leaving() {
                return;
            }
            match input {
                event::Event::Key(key) if key.kind != KeyEventKind::Release => {
                    self.key(*key, Company::of(batch, index, is_blind));
                }
                event::Event::Paste(text) => self.paste(text),
                event::Event::FocusGained => self.has_focus = true,
                event::Event::FocusLost => self.has_focus = false,
                event::Event::Key(_) | event::Event::Mouse(_) | event::Event::Resize(..) => {}
            }
            self.settle();
        }
    }

    fn key(&mut self, key: KeyEvent, company: Company) {
        self.note_presence();
        self.notice = None;
        self.decide_waiting_key(key);
        self.escaped_from.take_if(|spot| *spot != self.viewport.spot);
        if is_chord(key, 'c') {
            return self.leave(Left::Interrupted);
        }
        self.should_repaint |= is_chord(key, 'l');
        let place = self.place(key);
        if self.is_too_small || self.is_unmeant(key, place, company) {
            self.turn_keys_off();
        }
        if self.is_too_small {
            return;
        }
        let takes_single_keys = self.desk.takes_single_keys();
        let verdict = self.tell(Event::Key(described(key, place, self.open_id())));
        match verdict {
            _ if std::mem::take(&mut self.shows_help) => {}
            Some(Effect::Run(shortcut)) => self.run(shortcut, key),
            Some(_) if is_chord(key, 's') && !takes_single_keys => self.notice = Some(KEYS_ARE_OFF),
            Some(_) => {}
            None if self.editor.is_some() => self.type_key(key),
            None if place == Place::Field => self.start_typing(key),
            None if key.code == KeyCode::Char('q') && takes_single_keys => self.wait_then(Deed::Quit),
            None if character(key).is_some_and(|char| "123456789cdjknq?".contains(char)) => {
                self.notice = Some(KEYS_ARE_OFF)
            }
            None => self.command(key),
        }
    }

    pub fn is_dismissing(&self) -> bool {
        self.open_id().is_some_and(|id| self.desk.situation(&id).is_dismissing)
    }

    fn place(&self, key: KeyEvent) -> Place {
        match (&self.editor, &self.viewport.spot) {
            _ if self.shows_help => Place::Dialog,
            (Some(editor), _) if editor.slot == Slot::Field(Field::Reason) => Place::Reason,
            (Some(_), _) => Place::Field,
            (None, _) if self.is_dismissing() => Place::Button,
            (None, _) if character(key).is_some() && self.is_on_words() => Place::Field,
            (None, _) if self.bounds_at_cursor().is_some() && !self.has_escaped() => Place::Slider,
            (None, Spot::Control(..) | Spot::Button(_)) => Place::Button,
            (None, _) => Place::Elsewhere,
        }
    }

    /// Whether the cursor is on something that takes any text, so that a letter is no shortcut.
    pub fn is_on_words(&self) -> bool {
        self.slot_at_cursor().is_some() && self.bounds_at_cursor().is_none() && !self.has_escaped()
    }

    /// The cursor is still on the field that Esc has left, so keys are shortcuts again.
    pub fn has_escaped(&self) -> bool {
        self.escaped_from.as_ref() == Some(&self.viewport.spot)
    }

    fn run(&mut self, shortcut: Shortcut, key: KeyEvent) {
        let outcome = match shortcut {
            Shortcut::Pick(digit) => self.pick(digit),
            Shortcut::Submit => return self.submit(),
            Shortcut::Comment => self.body.find(&Spot::Comment).map(|_| self.edit(Slot::Field(Field::Comment))),
            Shortcut::Dismiss => self.body.find(&Spot::Button(Button::Dismiss)).map(|_| self.act(Act::StartDismissing)),
            Shortcut::Next => return self.select_next_waiting(),
            Shortcut::Down | Shortcut::Up => return self.select_neighbour(shortcut == Shortcut::Down),
            Shortcut::NextChange | Shortcut::PreviousChange => {
                return self.go_to_landmark(shortcut == Shortcut::NextChange);
            }
            Shortcut::Help => return self.shows_help = true,
            Shortcut::TypeNumber => return self.start_typing(key),
            Shortcut::Inbox => None,
        };
        // With nothing for it to press, it was more likely the start of a word.
        if outcome.is_none() {
            self.turn_keys_off();
        }
    }

    /// Sends the words that are being written, or else the form.
    fn submit(&mut self) {
        match self.editor.as_ref().map(|editor| editor.slot.field()) {
            _ if self.is_dismissing() => return self.act(Act::Dismiss),
            Some(Field::Comment) => {
                self.act(Act::SendComment);
                self.editor = None;
                return self.turn_keys_off();
            }
            Some(Field::Note(key) | Field::Suggestion(key)) => {
                self.close_editor();
                self.act(Act::SendNotes(vec![key]));
                return self.turn_keys_off();
            }
            Some(Field::Reason | Field::Control(_)) | None => self.close_editor(),
        }
        if let Some(action) = self.submit_action() {
            self.press(Button::of(&action));
        }
    }

    /// A plain choice has no form to submit, so no chord picks for the person.
    pub fn submit_action(&self) -> Option<Action> {
        let open = self.desk.open()?;
        let options = body::options(open);
        let is_form = !open.definition.spec.controls.is_empty() || options.len() < 2;
        options.into_iter().map(|(_, action)| action).find(|action| is_form && action.style == Style::Primary)
    }

    fn select_next_waiting(&mut self) {
        let waiting = list::waiting(&self.desk);
        let after = waiting.iter().position(|row| Some(&row.id) == self.selected.as_ref()).map_or(0, |place| place + 1);
        self.turn_to(waiting.get(after).or(waiting.first()).map(|row| row.id.clone()));
    }

    fn select_neighbour(&mut self, is_down: bool) {
        let rows = list::rows(&self.desk);
        let place = rows.iter().position(|row| Some(&row.id) == self.selected.as_ref());
        let place = place.map_or(0, |place| place.saturating_add_signed(if is_down { 1 } else { -1 }));
        self.turn_to(rows.get(place).map(|row| row.id.clone()));
    }

    fn turn_to(&mut self, id: Option<String>) {
        if !self.is_single && id.is_some() && id != self.selected {
            self.select(id);
        }
    }

    fn go_to_landmark(&mut self, is_down: bool) {
        let is_landmark = |item: &Item| match item.spot {
            Some(Spot::Entry(block, entry)) => {
                self.body.block(block).is_some_and(|block| block.evidence.is_landmark(entry))
            }
            _ => false,
        };
        if let Some(item) = self.viewport.next(&self.body, is_down, is_landmark) {
            self.viewport.jump_to(&self.body, item);
        }
    }

    fn go_to_stop(&mut self, is_down: bool) {
        let mut stops = (0..self.body.items.len()).filter(|index| self.body.items[*index].is_stop);
        let around = if is_down { stops.next() } else { stops.next_back() };
        if let Some(item) = self.viewport.next(&self.body, is_down, |item| item.is_stop).or(around) {
            self.viewport.jump_to(&self.body, item);
        }
    }

    /// A key outside any field that is not one of the page's shortcuts.
    pub fn command(&mut self, key: KeyEvent) {
        let steps = if key.modifiers.contains(KeyModifiers::SHIFT) { 10.0 } else { 1.0 };
        match key.code {
            KeyCode::Enter if self.is_dismissing() => self.act(Act::Dismiss),
            _ if self.is_dismissing() && character(key).is_none() => self.act(Act::StopDismissing),
            _ if self.is_dismissing() => {}
            KeyCode::Esc if self.viewport.anchor.is_some() => self.viewport.anchor = None,
            KeyCode::Esc if self.is_single => self.leave(Left::Postponed),
            KeyCode::Esc => self
                .desk
                .refused_elsewhere()
                .into_iter()
                .for_each(|id| drop(self.tell(Event::Act(id, Act::ForgetRefusal)))),
            KeyCode::Up | KeyCode::Down => self.viewport.step(&self.body, key.code == KeyCode::Down),
            KeyCode::PageUp | KeyCode::PageDown => self.viewport.turn_page(&self.body, key.code == KeyCode::PageDown),
            KeyCode::Home => self.viewport.page(&self.body, isize::MIN),
            KeyCode::End => self.viewport.page(&self.body, isize::MAX),
            KeyCode::Tab | KeyCode::BackTab => self.go_to_stop(key.code == KeyCode::Tab),
            KeyCode::Left => self.adjust(-steps),
            KeyCode::Right => self.adjust(steps),
            // Escape and then Enter can arrive as one key.
            KeyCode::Enter if key.modifiers.is_empty() => self.activate(),
            KeyCode::Char(' ') => self.mark(),
            _ if is_chord(key, 'r') => self.reset(),
            _ if is_chord(key, 'x') => self.cross_out(),
            _ if is_chord(key, 'g') => self.go_to_change(),
            _ if is_chord(key, 'z') => self.bring_note_back(),
            _ => {}
        }
    }
}

pub fn is_chord(key: KeyEvent, letter: char) -> bool {
    key.code == KeyCode::Char(letter) && key.modifiers == KeyModifiers::CONTROL
}

/// AltGr, which types a character, arrives as Ctrl and Alt together.
pub fn character(key: KeyEvent) -> Option<char> {
    let is_plain = key.modifiers.contains(KeyModifiers::CONTROL) == key.modifiers.contains(KeyModifiers::ALT);
    key.code.as_char().filter(|_| is_plain)
}

/// Few terminals can send Ctrl with Enter, so Ctrl-S stands for the page's chord.
fn described(key: KeyEvent, place: Place, about: Option<String>) -> Key {
    let name = match key.code {
        _ if is_chord(key, 's') => "Enter".to_owned(),
        KeyCode::Char(character) => character.to_string(),
        KeyCode::Enter => "Enter".to_owned(),
        KeyCode::Backspace => "Backspace".to_owned(),
        _ => "Unidentified".to_owned(),
    };
    let [has_control, has_alt] = [KeyModifiers::CONTROL, KeyModifiers::ALT].map(|held| key.modifiers.contains(held));
    Key { name, has_control, has_alt, is_repeat: key.kind == KeyEventKind::Repeat, place, about }
}
