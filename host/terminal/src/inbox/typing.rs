//! Keys and pastes that go into a field.

use agentui_base::plain_text;
use agentui_core::desk::{Act, Field};
use crossterm::event::{KeyCode, KeyEvent};

use super::app::App;
use super::body::Spot;
use super::editor::Slot;
use super::keys::is_chord;

impl App {
    pub fn start_typing(&mut self, key: KeyEvent) {
        if let Some(slot) = self.slot_at_cursor() {
            self.edit(slot);
            self.type_key(key);
        }
    }

    pub fn type_key(&mut self, key: KeyEvent) {
        let Some(editor) = &mut self.editor else { return };
        let takes_several_lines = editor.slot.takes_several_lines(&self.desk);
        match key.code {
            KeyCode::Enter if editor.slot == Slot::Field(Field::Reason) => self.act(Act::Dismiss),
            KeyCode::Esc => {
                self.close_editor();
                self.escaped_from = Some(self.viewport.spot.clone());
            }
            KeyCode::Tab if matches!(editor.slot, Slot::Field(Field::Suggestion(_))) => {
                editor.area.insert_char('\t');
                self.write();
            }
            // These are the keys that the text area breaks a line for.
            _ if !takes_several_lines && (key.code == KeyCode::Enter || is_chord(key, 'm')) => self.close_editor(),
            KeyCode::Tab | KeyCode::BackTab | KeyCode::Up | KeyCode::Down
                if !takes_several_lines || matches!(key.code, KeyCode::Tab | KeyCode::BackTab) =>
            {
                self.close_editor();
                self.settle();
                self.command(key);
                // In a text of several lines a Tab may have been meant to indent, and then more text follows.
                if takes_several_lines && !self.is_on_words() {
                    self.turn_keys_off();
                }
            }
            KeyCode::PageUp | KeyCode::PageDown => self.viewport.turn_page(&self.body, key.code == KeyCode::PageDown),
            _ if is_chord(key, 't') => self.switch_to_replacement(),
            _ if is_chord(key, 'g') => self.go_to_change(),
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

    fn write(&mut self) {
        if let Some(act) = self.editor.as_ref().and_then(|editor| editor.to_act(&self.desk)) {
            self.act(act);
            self.editor.iter_mut().for_each(|editor| editor.agree(&self.desk));
        }
    }

    /// A paste is only ever text. With no field open it goes to the one at the cursor, or else to the comment.
    pub fn paste(&mut self, text: &str) {
        self.note_presence();
        (self.notice, self.waiting_key) = (None, None);
        if self.is_too_small || std::mem::take(&mut self.shows_help) {
            return self.turn_keys_off();
        }
        if self.editor.is_none() {
            self.turn_keys_off();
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
