//! Setting values and writing words.

use std::sync::Arc;

use serde_json::Value;

use super::draft::{component_of, control_of};
use super::{Desk, Effect, Field};
use crate::limits::COMMENT_IMAGES;
use crate::preview::Source;
use crate::question::{Changes, Definition, Input, RELAY_INTERVAL_MS, SetAside};
use crate::values;
use crate::wire::ToHub;

impl Desk {
    pub(super) fn hold(&mut self, id: &str, control: String) {
        let value = self.shown().values.shift_remove(&control);
        if let Some(open) = self.opened_mut(id) {
            open.held = value.map(|value| (control, value));
        }
    }

    pub(super) fn set(&mut self, id: &str, control: &str, value: &Value) {
        self.change(id, control, value, |entry| control_of(entry) == control);
    }

    /// `is_corrected` picks the rejected entries that the new value does away with.
    fn change(&mut self, id: &str, control: &str, value: &Value, is_corrected: impl Fn(&str) -> bool) -> Option<()> {
        // A little slower than the hub's limit, so that the frame where a drag rests is not the one dropped.
        let relay_at = self.now + RELAY_INTERVAL_MS + 10;
        let open = self.opened_mut(id)?;
        let value = open.definition.spec.control(control)?.kind.constraint().accept(value)?;
        open.source = Source::User;
        open.relay_at.get_or_insert(relay_at);
        let is_dragged = open.held.as_ref().is_some_and(|(held, _)| held == control);
        if is_dragged {
            open.dragged.insert(control.to_owned(), value.clone());
        }
        self.problem = None;
        if !is_dragged || self.draft(id).rejected.keys().any(|entry| is_corrected(entry)) {
            self.edit(id, |draft| {
                draft.changes.extend((!is_dragged).then(|| (control.to_owned(), value)));
                draft.rejected.retain(|entry, _| !is_corrected(entry));
            });
        }
        Some(())
    }

    pub(super) fn type_in(&mut self, id: &str, entry: &str, text: &str) {
        let control = control_of(entry);
        match self.read_entry(id, entry, text) {
            Some(Ok(value)) => drop(self.change(id, control, &value, |rejected| rejected == entry)),
            Some(Err(_)) => self.edit(id, |draft| {
                draft.rejected.insert(entry.to_owned(), text.into());
                // Typing 500 passes through 5 and 50, which were never meant. A vector's other numbers were.
                if draft.changes.get(control).is_some_and(|value| !value.is_array()) {
                    draft.changes.shift_remove(control);
                }
            }),
            None => {}
        }
    }

    /// The control's value for this text in one of its entries, or what is wrong with it. `None` with no such entry.
    pub fn read_entry(&self, id: &str, entry: &str, text: &str) -> Option<Result<Value, String>> {
        let control = self.opened(id)?.definition.spec.control(control_of(entry))?;
        control.kind.read_entry(component_of(entry), text, self.shown().values.get(&control.id)?)
    }

    /// Moves a drag into the draft.
    pub(super) fn let_go(&mut self, id: &str) {
        let Some(open) = self.opened_mut(id) else { return };
        open.held = None;
        let dragged = std::mem::take(&mut open.dragged);
        let definition = Arc::clone(&open.definition);
        self.edit(id, |draft| {
            for (control, value) in dragged {
                // The agent may have narrowed the control during the drag.
                if values::fits(&definition.spec, &control, &value) {
                    draft.changes.insert(control, value);
                } else {
                    SetAside::new(&control, definition.spec.control(&control), &value).add_to(&mut draft.set_aside);
                }
            }
        });
    }

    pub(super) fn commit(&mut self, id: &str) {
        self.let_go(id);
        self.commit_only(id, |_| true);
    }

    pub(super) fn commit_only(&mut self, id: &str, is_wanted: impl Fn(&str) -> bool) {
        let Some(open) = self.opened(id) else { return };
        let mut changes = self.draft(id).changes.clone();
        changes.retain(|control, value| is_wanted(control) && values::fits(&open.definition.spec, control, value));
        let key = self.roll() as u32;
        if !changes.is_empty() && self.submit(id, Input::CommitOnce { key, changes: changes.clone() }) {
            self.edit(id, |draft| {
                draft.changes.retain(|control, _| !changes.contains_key(control));
                draft.set_aside.retain(|entry| entry.prose || !changes.contains_key(&entry.id));
            });
        }
    }

    pub(super) fn abandon(&mut self, id: &str) {
        if let Some(open) = self.opened_mut(id) {
            (open.held, open.dragged) = (None, Changes::new());
        }
    }

    pub(super) fn reset(&mut self, id: &str, controls: Vec<String>) {
        self.let_go(id);
        let Some(open) = self.opened_mut(id) else { return };
        open.source = Source::Agent;
        self.edit(id, |draft| {
            draft.changes.extend(controls.iter().map(|control| (control.clone(), Value::Null)));
            draft.rejected.retain(|entry, _| !controls.iter().any(|control| control == control_of(entry)));
        });
        self.effects.push(Effect::Glide(controls));
        self.commit(id);
    }

    /// Passes a gesture on to the person's other tabs, and forgets one of theirs that has gone quiet.
    pub(super) fn relay(&mut self) {
        let now = self.now;
        let Some(open) = &mut self.open else { return };
        open.relayed.take_if(|(_, until)| *until <= now);
        if open.relay_at.take_if(|at| *at <= now).is_some() {
            let (id, dragged) = (open.id.clone(), open.dragged.clone());
            let mut values: Changes = self.draft(&id).changes.clone().into_iter().chain(dragged).collect();
            values.retain(|_, value| !value.is_null());
            if !values.is_empty() {
                self.send(ToHub::Input { id, ticket: None, input: Input::Interim(values) });
            }
        }
    }

    /// Brings the draft in line with a new definition. `old` is the one that it was made for, if that is known.
    pub(super) fn refit(&mut self, id: &str, old: Option<&Definition>) {
        let Some(open) = self.opened(id) else { return };
        let (spec, mut draft) = (&open.definition.spec, self.draft(id).clone());
        let known = |control: &str| old.and_then(|old| old.spec.control(control)).or(spec.control(control));
        for (control, value) in std::mem::take(&mut draft.changes) {
            if values::fits(spec, &control, &value) {
                draft.changes.insert(control, value);
            } else {
                SetAside::new(&control, known(&control), &value).add_to(&mut draft.set_aside);
            }
        }
        let mut accepted = Vec::new();
        for (entry, text) in draft.rejected.clone() {
            match self.read_entry(id, &entry, &values::exact(&text)) {
                Some(Ok(_)) => accepted.push((entry, values::exact(&text))),
                Some(Err(_)) => {}
                None => {
                    draft.rejected.shift_remove(&entry);
                    SetAside::new(control_of(&entry), known(control_of(&entry)), &text).add_to(&mut draft.set_aside);
                }
            }
        }
        self.store_draft(id, draft);
        accepted.iter().for_each(|(entry, text)| self.type_in(id, entry, text));
        self.commit_only(id, |control| accepted.iter().any(|(entry, _)| control_of(entry) == control));
    }

    pub(super) fn write(&mut self, id: &str, field: &Field, text: String) {
        match field {
            Field::Control(control) => self.set(id, control, &text.into()),
            Field::Comment => self.edit(id, |draft| draft.comment = text),
            Field::Reason => self.edit(id, |draft| draft.reason = text),
            Field::Note(key) => self.edit_note(id, key, |note| note.annotation.text = text),
            Field::Suggestion(key) => self.edit_note(id, key, |note| note.annotation.suggestion = Some(text)),
        }
    }

    pub(super) fn attach(&mut self, id: &str, outcome: Result<String, String>) {
        if let Some(place) = self.uploads.iter().position(|upload| upload == id) {
            self.uploads.remove(place);
        }
        match outcome {
            Ok(_) if self.draft(id).images.len() >= COMMENT_IMAGES => {
                self.object(id, &format!("A comment takes at most {COMMENT_IMAGES} images."));
            }
            Ok(name) => self.edit(id, |draft| draft.images.push(name)),
            Err(why) => self.object(id, &why),
        }
    }

    pub(super) fn send_comment(&mut self, id: &str) {
        let draft = self.draft(id);
        if !draft.has_comment() || !self.takes_words(id) {
            return;
        }
        let (text, images) = (draft.comment.trim().to_owned(), draft.images.clone());
        let comment = Input::Comment { key: self.unique_key(), text, images, notes: self.held_notes(id) };
        if !self.is_attaching(id) && self.submit(id, comment) {
            self.problem = None;
            self.edit(id, |draft| {
                (draft.comment, draft.images, draft.refusal) = Default::default();
                draft.notes.retain(|note| note.is_idle_pick());
            });
        }
    }
}
