//! What each key does. The desk hears it first, and says whether it is a shortcut, typing, or to be ignored.

use agentui_base::plain_text;
use agentui_core::desk::{Act, Effect, Event, Field, Key, Place, Shortcut};
use agentui_core::question::Timestamp;
use agentui_core::spec::Style;
use crossterm::event::{self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::app::App;
use super::body::{self, Button, Item, Spot};
use super::editor::Slot;
use super::{Left, list};

/// A `q` that another key follows within this time starts a word.
const QUIT_AFTER_MS: Timestamp = 300;
const KEYS_ARE_OFF: &str = "That key came straight after typing or a change, so it did nothing. Wait a second.";

impl App {
    pub fn take_input(&mut self, batch: &[event::Event]) {
        self.read_storage();
        for (index, input) in batch.iter().enumerate() {
            if self.is_leaving() {
                return;
            }
            match input {
                event::Event::Key(key) if key.kind != KeyEventKind::Release => {
                    // A terminal that does not mark a paste sends it as keys, all at once.
                    let is_followed = batch[index + 1..].iter().any(event::Event::is_key_press);
                    self.key(*key, is_followed);
                }
                event::Event::Paste(text) => self.paste(text),
                event::Event::FocusGained => self.has_focus = true,
                event::Event::FocusLost => self.has_focus = false,
                event::Event::Key(_) | event::Event::Mouse(_) | event::Event::Resize(..) => {}
            }
            self.settle();
        }
    }

    /// For keys that came while a long question was being laid out, which must not answer it unread.
    pub fn take_blind_input(&mut self, batch: &[event::Event]) {
        let could_answer =
            |key: KeyEvent| matches!(key.code, KeyCode::Char('1'..='9') | KeyCode::Enter) || is_chord(key, 's');
        if batch.iter().filter_map(event::Event::as_key_event).any(could_answer) {
            self.turn_keys_off();
        }
        self.take_input(batch);
    }

    fn key(&mut self, key: KeyEvent, is_followed: bool) {
        self.note_presence();
        (self.notice, self.quit_at) = (None, None);
        if is_chord(key, 'c') {
            return self.leave(Left::Interrupted);
        }
        if self.is_too_small {
            return self.turn_keys_off();
        }
        let (place, takes_single_keys) = (self.place(key), self.desk.takes_single_keys());
        if is_followed
            && matches!(key.code, KeyCode::Char('1'..='9'))
            && !matches!(place, Place::Field | Place::Reason | Place::Slider)
        {
            self.tell(Event::Typed);
        }
        let verdict = self.tell(Event::Key(described(key, place, self.open_id())));
        match verdict {
            _ if std::mem::take(&mut self.shows_help) => {}
            Some(Effect::Run(shortcut)) => self.run(shortcut, key),
            Some(_) if is_chord(key, 's') && !takes_single_keys => self.notice = Some(KEYS_ARE_OFF),
            Some(_) => {}
            None if self.editor.is_some() => self.type_key(key),
            None if place == Place::Field => self.start_typing(key),
            None if key.code == KeyCode::Char('q') && takes_single_keys => {
                self.quit_at = Some(self.now() + QUIT_AFTER_MS)
            }
            None if character(key).is_some_and(|char| "123456789cdjknq?".contains(char)) => {
                self.notice = Some(KEYS_ARE_OFF)
            }
            None => self.command(key),
        }
    }

    pub fn is_dismissing(&self) -> bool {
        self.open_id().is_some_and(|id| self.desk.standing(&id).is_dismissing)
    }

    fn place(&self, key: KeyEvent) -> Place {
        match (&self.editor, &self.viewport.spot) {
            _ if self.shows_help => Place::Dialog,
            (Some(editor), _) if editor.slot == Slot::Field(Field::Reason) => Place::Reason,
            (Some(_), _) => Place::Field,
            (None, _) if self.is_dismissing() => Place::Button,
            (None, _) if character(key).is_some() && self.is_on_words() => Place::Field,
            (None, _) if self.bounds_at_cursor().is_some() => Place::Slider,
            (None, Spot::Control(..) | Spot::Button(_)) => Place::Button,
            (None, _) => Place::Elsewhere,
        }
    }

    /// Whether the cursor is on something that takes any text, so that a letter is no shortcut.
    pub fn is_on_words(&self) -> bool {
        self.slot_at_cursor().is_some() && self.bounds_at_cursor().is_none()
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
            self.tell(Event::Typed);
        }
    }

    fn pick(&mut self, digit: char) -> Option<()> {
        let digits = body::digits(self.desk.open().filter(|_| !self.is_dismissing())?);
        let (_, action) = digits.iter().find(|(known, _)| *known == digit)?;
        self.press(Button::of(action));
        Some(())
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
        if let Some(button) = self.submit_button() {
            self.press(button);
        }
    }

    /// For when a key may have been meant for something else. A terminal cannot tell a held key from a new press.
    fn turn_keys_off(&mut self) {
        self.tell(Event::Typed);
    }

    /// A plain choice has no form to submit, so no chord picks for the person.
    pub fn submit_button(&self) -> Option<Button> {
        let open = self.desk.open()?;
        let actions = body::sole_or_declared(open);
        let is_form = !open.definition.spec.controls.is_empty() || actions.len() < 2;
        actions.iter().find(|action| is_form && action.style == Style::Primary).map(Button::of)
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
    fn command(&mut self, key: KeyEvent) {
        let page = self.viewport.height.saturating_sub(2).max(1) as isize;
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
            KeyCode::PageUp => self.viewport.page(&self.body, -page),
            KeyCode::PageDown => self.viewport.page(&self.body, page),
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
            _ if is_chord(key, 'g') => self.act(Act::Acknowledge),
            _ => {}
        }
    }

    fn start_typing(&mut self, key: KeyEvent) {
        if let Some(slot) = self.slot_at_cursor() {
            self.edit(slot);
            self.type_key(key);
        }
    }

    fn type_key(&mut self, key: KeyEvent) {
        let Some(editor) = &mut self.editor else { return };
        let takes_several_lines = editor.slot.takes_several_lines(&self.desk);
        match key.code {
            KeyCode::Enter if editor.slot == Slot::Field(Field::Reason) => self.act(Act::Dismiss),
            KeyCode::Esc => self.close_editor(),
            // These are the keys that the text area breaks a line for.
            _ if !takes_several_lines && (key.code == KeyCode::Enter || is_chord(key, 'm')) => self.close_editor(),
            KeyCode::Tab | KeyCode::BackTab | KeyCode::Up | KeyCode::Down
                if !takes_several_lines || matches!(key.code, KeyCode::Tab | KeyCode::BackTab) =>
            {
                self.close_editor();
                self.settle();
                self.command(key);
            }
            KeyCode::PageUp | KeyCode::PageDown => self.scroll_behind_editor(key.code == KeyCode::PageDown),
            _ if is_chord(key, 't') => self.switch_to_replacement(),
            _ if is_chord(key, 'g') => self.act(Act::Acknowledge),
            _ if is_chord(key, 'j') => {
                if takes_several_lines {
                    editor.area.insert_newline();
                    self.write();
                }
            }
            _ if is_chord(key, 'u') => {
                editor.area.delete_line_by_head();
                self.write();
            }
            _ if is_chord(key, 'z') => {
                editor.area.undo();
                self.write();
            }
            _ => {
                if editor.area.input(key) {
                    self.write();
                }
            }
        }
    }

    fn scroll_behind_editor(&mut self, is_down: bool) {
        let rows = self.viewport.height.saturating_sub(2).max(1) as isize;
        self.viewport.page(&self.body, if is_down { rows } else { -rows });
    }

    fn write(&mut self) {
        if let Some(act) = self.editor.as_ref().and_then(|editor| editor.to_act(&self.desk)) {
            self.act(act);
            self.editor.iter_mut().for_each(|editor| editor.agree(&self.desk));
        }
    }

    /// A paste is only ever text. With no field open it goes to the one at the cursor, or else to the comment.
    fn paste(&mut self, text: &str) {
        self.note_presence();
        (self.notice, self.quit_at) = (None, None);
        if self.editor.is_none() {
            self.tell(Event::Typed);
            let comment = self.body.find(&Spot::Comment).map(|_| Slot::Field(Field::Comment));
            match self.slot_at_cursor().or(comment) {
                Some(slot) => self.edit(slot),
                None => self.notice = Some("There is nowhere here to paste that."),
            }
        }
        let Some(editor) = &mut self.editor else { return };
        let text = plain_text::clean(text);
        let one_line = || text.trim_end_matches('\n').replace('\n', " ");
        editor.area.insert_str(if editor.slot.takes_several_lines(&self.desk) { text.clone() } else { one_line() });
        self.write();
    }
}

fn is_chord(key: KeyEvent, letter: char) -> bool {
    key.code == KeyCode::Char(letter) && key.modifiers == KeyModifiers::CONTROL
}

/// AltGr, which types a character, arrives as Ctrl and Alt together.
fn character(key: KeyEvent) -> Option<char> {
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
