//! A typist does not stop when their field goes. What they go on to type is added to what was in it.

use serde_json::Value;

use super::draft::control_of;
use super::{Desk, Effect, Field, Key, Target};
use crate::question::{SetAside, Timestamp};

/// After a pause this long, the person has noticed.
const LONGEST_PAUSE_MS: Timestamp = 10_000;

#[derive(Debug)]
pub(super) struct Interrupted {
    id: String,
    field: Field,
    text: String,
    typed_at: Timestamp,
}

impl Desk {
    pub(super) fn interrupt(&mut self, id: &str, field: Field, text: String) {
        if self.is_ended_here(id) {
            self.left_field = Some(field);
        } else {
            self.guard.trip(self.now);
            self.interrupted = Some(Interrupted { id: id.to_owned(), field, text, typed_at: self.now });
        }
    }

    /// Gives a typist their field back in the question that has taken over from `earlier`.
    pub(super) fn resume_typing(&mut self, earlier: &str, id: &str) {
        let is_words = |field: &Field| matches!(field, Field::Comment | Field::Note(_) | Field::Suggestion(_));
        let Some(typing) = self.interrupted.as_mut().filter(|typing| typing.id == earlier && is_words(&typing.field))
        else {
            return;
        };
        id.clone_into(&mut typing.id);
        let (field, text) = (typing.field.clone(), typing.text.clone());
        // The comment has been trimmed on its way, and they may have just typed a space.
        if field == Field::Comment && self.draft(id).comment == text.trim() {
            self.write(id, &field, text);
        }
        self.effects.push(Effect::Focus(id.to_owned(), Target::Field(field)));
    }

    /// The `d` that started a dismissal was the first letter of a word, which is a comment and no reason.
    pub(super) fn take_for_typing(&mut self) {
        let Some(id) = self.dismissing.take() else { return };
        let comment = &self.draft(&id).comment;
        let gap = if comment.is_empty() || comment.ends_with(char::is_whitespace) { "" } else { " " };
        let text = format!("{comment}{gap}d");
        self.interrupt(&id, Field::Comment, text);
    }

    /// False if the key is not text, or no field has been taken.
    pub(super) fn catch(&mut self, key: &Key) -> bool {
        self.interrupted.take_if(|interrupted| self.now - interrupted.typed_at > LONGEST_PAUSE_MS);
        let Some(Interrupted { id, field, text, typed_at }) = &mut self.interrupted else { return false };
        *typed_at = self.now;
        let before = text.clone();
        match (key.name.as_str(), key.character()) {
            ("Backspace", _) => drop(text.pop()),
            ("Enter", _) => text.push('\n'),
            (_, Some(character)) => text.push(character),
            (_, None) => return false,
        }
        let (id, field, text) = (id.clone(), field.clone(), text.clone());
        match &field {
            Field::Control(control) => self.keep_aside(&id, control, &before, text),
            Field::Note(key) | Field::Suggestion(key) if self.draft(&id).notes.iter().all(|note| note.key != *key) => {
                self.keep_aside(&id, "note", &before, text);
            }
            Field::Comment | Field::Reason | Field::Note(_) | Field::Suggestion(_) => self.write(&id, &field, text),
        }
        // A comment box shows whenever it has text, and then it must have the focus too.
        if field == Field::Comment && self.takes_input(&id) {
            self.effects.push(Effect::Focus(id, Target::Field(field)));
        }
        true
    }

    fn keep_aside(&mut self, id: &str, control: &str, before: &str, text: String) {
        let known = self.opened(id).and_then(|open| open.definition.spec.control(control));
        let mut entry = SetAside { prose: true, ..SetAside::new(control, known, &Value::String(text)) };
        if let Some(earlier) = self.set_aside().into_iter().find(|earlier| earlier.id == control) {
            entry.label = earlier.label;
        }
        self.edit(id, |draft| {
            draft.changes.retain(|id, value| id != control || value != before);
            draft.rejected.retain(|entry, text| control_of(entry) != control || text != before);
            draft.set_aside.retain(|kept| kept.id != control || kept.text != before);
            entry.add_to(&mut draft.set_aside);
        });
    }
}
