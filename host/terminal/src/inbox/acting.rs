//! Turns a press on whatever is under the cursor into the desk's acts.

use agentui_core::content::Block;
use agentui_core::control::number::Bounds;
use agentui_core::control::{Control, Kind};
use agentui_core::desk::{Act, Field};
use agentui_core::number;
use agentui_core::question::{Annotation, Note, Side};
use serde_json::Value;

use super::app::App;
use super::body::{Button, Facet, Spot};
use super::editor::Slot;

impl App {
    pub fn takes_input(&self) -> bool {
        self.open_id().is_some_and(|id| self.desk.takes_input(&id))
    }

    pub fn control_at_cursor(&self) -> Option<(&Control, &Facet)> {
        let Spot::Control(id, facet) = &self.viewport.spot else { return None };
        Some((self.desk.open().filter(|_| self.takes_input())?.definition.spec.control(id)?, facet))
    }

    pub fn bounds_at_cursor(&self) -> Option<Bounds> {
        match self.control_at_cursor()? {
            (Control { kind: Kind::Vector(vector), .. }, Facet::Value(_)) => Some(vector.bounds),
            (control, _) => control.kind.quantity().map(|(bounds, _)| bounds),
        }
    }

    pub fn slot_at_cursor(&self) -> Option<Slot> {
        if self.viewport.spot == Spot::Comment && self.takes_input() {
            return Some(Slot::Field(Field::Comment));
        }
        let (Control { id, kind, .. }, facet) = self.control_at_cursor()?;
        match (kind, facet) {
            (_, Facet::Other) => Some(Slot::Other(id.clone())),
            (_, Facet::Label | Facet::Option(_)) | (Kind::Toggle(_), _) => None,
            (Kind::Text(_), Facet::Value(_)) => Some(Slot::Field(Field::Control(id.clone()))),
            (_, Facet::Value(component)) => Some(Slot::Entry(id.clone(), *component)),
        }
    }

    pub fn press(&mut self, button: Button) {
        self.act(match button {
            Button::Answer(action_id) => Act::Answer { action_id, by_pointer: false },
            Button::HandBack => Act::HandBack,
            Button::Dismiss => Act::StartDismissing,
            Button::Discard => Act::Discard,
            Button::Clear => Act::Clear,
        });
    }

    /// Enter.
    pub fn activate(&mut self) {
        if let Some(slot) = self.slot_at_cursor() {
            return self.edit(slot);
        }
        match self.viewport.spot.clone() {
            Spot::Button(button) => self.press(button),
            Spot::Control(..) => self.choose(),
            Spot::Entry(..) => self.add_note(),
            Spot::Held(key) => self.edit(Slot::Field(Field::Note(key))),
            Spot::Thread(id) => self.act(Act::Respond(id)),
            Spot::Heading | Spot::Remark(_) | Spot::Comment => {}
        }
    }

    /// Space. It presses no button, since it is also the key that people page with.
    pub fn mark(&mut self) {
        match self.viewport.spot {
            Spot::Control(..) => self.choose(),
            _ if self.viewport.anchor.take().is_some() => {}
            _ => self.viewport.anchor = self.note_at_cursor().map(|_| self.viewport.spot.clone()),
        }
    }

    fn set(&mut self, next: impl FnOnce(&Kind, &Facet, Value) -> Option<Value>) {
        let Some((control, facet)) = self.control_at_cursor() else { return };
        let value = self.desk.shown().values.shift_remove(&control.id);
        if let Some(value) = value.and_then(|value| next(&control.kind, facet, value)) {
            self.act(Act::Set(control.id.clone(), value));
            self.act(Act::Commit);
        }
    }

    fn choose(&mut self) {
        self.set(|kind, facet, value| match (kind, facet) {
            (Kind::Toggle(_), _) => Some((value != true).into()),
            (Kind::Select(_) | Kind::Compare(_), Facet::Option(option)) => Some(option.as_str().into()),
            (Kind::Multiselect(_), Facet::Option(option)) => {
                let mut chosen = value.as_array()?.clone();
                let was_chosen = chosen.extract_if(.., |item| item == option).count() > 0;
                Some(chosen.into_iter().chain((!was_chosen).then(|| option.as_str().into())).collect())
            }
            // Agreeing with an order is a decision too.
            (Kind::Rank(_), Facet::Option(_)) => Some(value),
            _ => None,
        });
    }

    /// Left and right. `steps` is negative for left.
    pub fn adjust(&mut self, steps: f64) {
        let bounds = self.bounds_at_cursor();
        if matches!(self.viewport.spot, Spot::Control(_, Facet::Option(_))) {
            self.viewport.let_cursor_move();
        }
        self.set(|kind, facet, mut value| {
            match (kind, facet) {
                (Kind::Rank(_), Facet::Option(option)) => {
                    let order = value.as_array_mut()?;
                    let (place, last) = (order.iter().position(|item| item == option)?, order.len() - 1);
                    let moved = order.remove(place);
                    order.insert(place.saturating_add_signed(steps as isize).min(last), moved);
                }
                (_, Facet::Value(component)) => {
                    let number = if value.is_array() { value.get_mut(component)? } else { &mut value };
                    *number = number::to_json(bounds?.stepped(number.as_f64()?, steps));
                }
                (_, Facet::Label | Facet::Option(_) | Facet::Other) => return None,
            }
            Some(value)
        });
    }

    pub fn reset(&mut self) {
        if let Some((control, _)) = self.control_at_cursor() {
            self.act(Act::Reset(vec![control.id.clone()]));
        }
    }

    /// A note on the line under the cursor, or on the range that ends there.
    pub fn note_at_cursor(&self) -> Option<Note> {
        let id = self.open_id().filter(|_| self.takes_input())?;
        let Spot::Entry(block, end) = self.viewport.spot else { return None };
        let anchor = match self.viewport.anchor {
            Some(Spot::Entry(same, anchor)) if same == block => anchor,
            _ => end,
        };
        let annotation = self.body.block(block)?.evidence.annotation(anchor, end)?;
        self.desk.situation(&id).takes_words.then(|| Note { annotation, on: block.to_string(), ..Note::default() })
    }

    fn add_note(&mut self) {
        if let Some(note) = self.note_at_cursor() {
            self.viewport.anchor = None;
            self.act(Act::AddNote(Box::new(note)));
        }
    }

    /// The file whose heading is under the cursor, if it can be rejected.
    pub fn rejectable_file(&self) -> Option<String> {
        let Spot::Entry(block, entry) = self.viewport.spot else { return None };
        let open = self.desk.open().filter(|_| self.takes_input())?;
        let place = open.blocks.iter().position(|known| *known == block)?;
        let is_partial = matches!(&open.definition.spec.content[place], Block::Diff(diff) if diff.partial);
        self.body.block(block)?.evidence.file_headed(entry).filter(|_| is_partial).map(str::to_owned)
    }

    /// Removes a held note, resolves a thread or rejects a file. A second press undoes the last two.
    pub fn cross_out(&mut self) {
        let Some(id) = self.open_id() else { return };
        match (self.viewport.spot.clone(), self.rejectable_file()) {
            (Spot::Held(key), _) => {
                self.removed_note = self.desk.notes().into_iter().rfind(|note| note.key == key);
                self.act(Act::RemoveNote(key));
                self.notice = Some("The note is removed. Ctrl-Z brings it back.");
            }
            (Spot::Thread(thread), _) => {
                let is_resolved =
                    self.desk.notes().iter().any(|note| note.annotation.id == thread && note.annotation.resolved);
                self.act(Act::Resolve(thread, !is_resolved));
            }
            (_, Some(file)) => {
                let is_rejected = self.desk.draft(&id).rejected_files.contains(&file);
                self.act(Act::RejectFile(file, !is_rejected));
            }
            (_, None) => {}
        }
    }

    pub fn bring_note_back(&mut self) {
        if let Some(note) = self.removed_note.take() {
            self.act(Act::AddNote(Box::new(note)));
        }
    }

    /// The text that a suggested edit of the note being written starts from.
    pub fn replaceable_text(&self) -> Option<String> {
        let Annotation { suggestion, side, lines, quote, .. } =
            &self.editor.as_ref()?.slot.note(&self.desk)?.annotation;
        let ([first, last], quote) = ((*lines)?, quote.as_ref()?);
        // A quote that was cut short would delete the rest.
        let is_whole = quote.split('\n').filter(|line| !line.ends_with('…')).count() == (last - first + 1) as usize;
        suggestion.clone().or_else(|| (is_whole && *side != Some(Side::Old)).then(|| quote.clone()))
    }

    /// Moves between a note's words and its suggested edit.
    pub fn switch_to_replacement(&mut self) {
        match (self.editor.as_ref().map(|editor| editor.slot.field()), self.replaceable_text()) {
            (Some(Field::Suggestion(key)), _) => self.edit(Slot::Field(Field::Note(key))),
            (Some(Field::Note(key)), Some(text)) => {
                self.act(Act::Write(Field::Suggestion(key.clone()), text));
                self.edit(Slot::Field(Field::Suggestion(key)));
            }
            _ => {}
        }
    }
}
