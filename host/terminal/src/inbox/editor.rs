//! The one field that is being typed in. Its text goes to the desk with every key.

use agentui_base::plain_text;
use agentui_core::control::{Control, Kind};
use agentui_core::desk::{Act, Desk, Field, control_of};
use agentui_core::question::Note;
use agentui_core::values;
use ratatui_textarea::{CursorMove, TextArea, WrapMode};
use serde_json::Value;

use crate::text::style;

#[derive(Debug, Clone, PartialEq)]
pub enum Slot {
    Field(Field),
    /// A control's number, colour or date: the control, and which of a vector's numbers.
    Entry(String, usize),
    /// A control's free answer.
    Other(String),
}

impl Slot {
    pub fn of_entry(entry: &str) -> Self {
        let component = entry.rsplit(':').next().and_then(|part| part.parse().ok());
        Self::Entry(control_of(entry).to_owned(), component.unwrap_or(0))
    }

    pub fn control_id(&self) -> Option<&str> {
        match self {
            Self::Field(Field::Control(id)) | Self::Entry(id, _) | Self::Other(id) => Some(id),
            Self::Field(Field::Comment | Field::Reason | Field::Note(_) | Field::Suggestion(_)) => None,
        }
    }

    fn control<'a>(&self, desk: &'a Desk) -> Option<&'a Control> {
        desk.open()?.definition.spec.control(self.control_id()?)
    }

    pub fn note<'a>(&self, desk: &'a Desk) -> Option<&'a Note> {
        let Self::Field(Field::Note(key) | Field::Suggestion(key)) = self else { return None };
        desk.draft(&desk.open()?.id).notes.iter().find(|note| note.key == *key)
    }

    /// As the desk knows it when it is taken from under the typist.
    pub fn field(&self) -> Field {
        match self {
            Self::Field(field) => field.clone(),
            Self::Entry(id, _) | Self::Other(id) => Field::Control(id.clone()),
        }
    }

    fn value(&self, desk: &Desk) -> Option<Value> {
        desk.shown().values.shift_remove(self.control_id()?)
    }

    /// What the desk holds for it. `None` if it is no longer there to type in.
    fn text(&self, desk: &Desk) -> Option<String> {
        let id = desk.open().map(|open| &open.id).filter(|id| desk.takes_input(id))?;
        let (draft, situation) = (desk.draft(id), desk.situation(id));
        match self {
            Self::Field(Field::Comment) => situation.takes_words.then(|| draft.comment.clone()),
            Self::Field(Field::Reason) => {
                (situation.takes_words && situation.is_dismissing).then(|| draft.reason.clone())
            }
            Self::Field(Field::Note(_)) => Some(self.note(desk)?.annotation.text.clone()),
            Self::Field(Field::Suggestion(_)) => self.note(desk)?.annotation.suggestion.clone(),
            Self::Field(Field::Control(_)) => matches!(self.control(desk)?.kind, Kind::Text(_))
                .then(|| values::exact(&self.value(desk).unwrap_or_default())),
            Self::Entry(control, component) => {
                let (entry, value) = (format!("{control}:{component}"), self.value(desk)?);
                desk.read_entry(id, &entry, "").map(|_| {
                    values::exact(draft.rejected.get(&entry).unwrap_or(value.get(component).unwrap_or(&value)))
                })
            }
            Self::Other(_) => {
                let kind = &self.control(desk)?.kind;
                let takes_one = matches!(kind, Kind::Select(select) if select.other)
                    || matches!(kind, Kind::Multiselect(list) if list.other);
                Some(kind.free_answer(&self.value(desk).filter(|_| takes_one)?).unwrap_or_default().to_owned())
            }
        }
    }

    fn write(&self, desk: &Desk, text: String) -> Option<Act> {
        Some(match self {
            Self::Field(field) => Act::Write(field.clone(), text),
            Self::Entry(control, component) => Act::Type { entry: format!("{control}:{component}"), text },
            Self::Other(id) => {
                Act::Set(id.clone(), self.control(desk)?.kind.with_free_answer(&self.value(desk)?, text))
            }
        })
    }

    pub fn takes_several_lines(&self, desk: &Desk) -> bool {
        matches!(self, Self::Field(Field::Comment | Field::Note(_) | Field::Suggestion(_)))
            || self.control(desk).is_some_and(|control| matches!(&control.kind, Kind::Text(text) if text.multiline))
    }

    pub fn label(&self, desk: &Desk) -> String {
        let place = self.note(desk).map(|note| note.annotation.place()).unwrap_or_default();
        match (self, self.control(desk)) {
            (Self::Entry(_, component), Some(Control { label, kind: Kind::Vector(vector), .. })) => {
                format!("{label}, {}: {}", vector.labels[*component], vector.bounds.describe("a number"))
            }
            (Self::Entry(..), Some(control)) => format!("{}: {}", control.label, control.kind.constraint().expected()),
            (_, Some(control)) => control.label.clone(),
            (Self::Field(Field::Reason), _) => "Dismiss. Tell the agent why, if you like".to_owned(),
            (Self::Field(Field::Suggestion(_)), _) => format!("Replacement for {place}"),
            (Self::Field(Field::Note(_)), _) if place.is_empty() => "Your note".to_owned(),
            (Self::Field(Field::Note(_)), _) => format!("Note on {place}"),
            _ => {
                desk.open().and_then(|open| open.definition.spec.comment.label.clone()).unwrap_or("Comment".to_owned())
            }
        }
    }
}

pub struct Editor {
    pub slot: Slot,
    pub area: TextArea<'static>,
    /// What the desk held at the last look. It may differ from what was typed, as 1.5 does from 1.50.
    known: String,
}

impl Editor {
    pub fn open(slot: Slot, desk: &Desk) -> Option<Self> {
        let known = slot.text(desk)?;
        let mut area = TextArea::new(plain_text::clean(&known).split('\n').map(str::to_owned).collect());
        area.set_cursor_line_style(style::PLAIN);
        area.set_selection_style(style::INVERSE);
        area.set_wrap_mode(WrapMode::WordOrGlyph);
        area.move_cursor(CursorMove::Bottom);
        area.move_cursor(CursorMove::End);
        if matches!(slot, Slot::Entry(..)) && !known.is_empty() {
            area.select_all();
        }
        Some(Self { slot, area, known })
    }

    pub fn text(&self) -> String {
        self.area.lines().join("\n")
    }

    /// What tells the desk of the text. Call [`Self::agree`] once it has been told.
    pub fn to_act(&self, desk: &Desk) -> Option<Act> {
        self.slot.write(desk, self.text())
    }

    pub fn agree(&mut self, desk: &Desk) {
        self.known = self.slot.text(desk).unwrap_or_default();
    }

    /// Takes up a change that was not typed here. False if the field has gone.
    pub fn follow(&mut self, desk: &Desk) -> bool {
        let Some(text) = self.slot.text(desk) else { return false };
        if text != self.known
            && let Some(fresh) = Self::open(self.slot.clone(), desk)
        {
            *self = fresh;
        }
        true
    }
}
