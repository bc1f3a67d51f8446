//! One control's window on the session.

use agentui_core::control::{Control, Kind};
use agentui_core::desk::{Act, Shown, control_of};
use leptos::prelude::*;
use serde_json::Value;

use crate::question::Session;

#[derive(Clone, Copy)]
pub struct Field {
    pub session: Session,
    pub value: Signal<Value>,
    pub touched: Signal<bool>,
    pub kind: StoredValue<Kind>,
    /// The control's id and label, and whether it has a description.
    names: StoredValue<(String, String, bool)>,
}

/// Wakes only the controls that have changed, so that a drag costs the same however long the form is.
#[derive(Clone, Copy)]
pub struct Changes(StoredValue<Vec<(String, ArcTrigger)>>);

impl Changes {
    pub fn follow(session: Session) -> Self {
        let triggers = StoredValue::new(Vec::<(String, ArcTrigger)>::new());
        let mut before = session.shown.get_untracked();
        Effect::new(move || {
            let now = session.shown.get();
            for (id, trigger) in triggers.read_value().iter() {
                let of = |shown: &Shown| (shown.values.get(id).cloned(), shown.touched.contains(id));
                if of(&now) != of(&before) {
                    trigger.notify();
                }
            }
            before = now;
        });
        Self(triggers)
    }
}

impl Field {
    pub fn new(session: Session, changes: Changes, control: &Control) -> Self {
        let own = StoredValue::new((control.id.clone(), ArcTrigger::new()));
        changes.0.update_value(|triggers| {
            triggers.retain(|(id, _)| *id != control.id);
            triggers.push(own.get_value());
        });
        let id = move || {
            let (id, trigger) = own.get_value();
            trigger.track();
            id
        };
        Self {
            session,
            value: Signal::derive(move || {
                session.shown.read_untracked().values.get(&id()).cloned().unwrap_or_default()
            }),
            touched: Signal::derive(move || session.shown.read_untracked().touched.contains(&id())),
            kind: StoredValue::new(control.kind.clone()),
            names: StoredValue::new((control.id.clone(), control.label.clone(), control.description.is_some())),
        }
    }

    /// Empty once the control has left the page, when a late blur or change can still arrive.
    fn id(self) -> String {
        self.names.try_with_value(|(id, ..)| id.clone()).unwrap_or_default()
    }

    pub fn label(self) -> String {
        self.names.read_value().1.clone()
    }

    /// The id of one of its elements. No control id has a colon, so these collide with nothing.
    pub fn part_id(self, part: &str) -> String {
        format!("{}:{part}", self.id())
    }

    pub fn described_by(self) -> Option<String> {
        self.names.read_value().2.then(|| self.part_id("about"))
    }

    pub fn number(self) -> f64 {
        self.value.read().as_f64().unwrap_or_default()
    }

    pub fn text(self) -> String {
        self.value.read().as_str().unwrap_or_default().to_owned()
    }

    pub fn items(self) -> Vec<Value> {
        self.value.read().as_array().cloned().unwrap_or_default()
    }

    pub fn suggestion(self) -> Value {
        self.session.state.read().suggested.get(&self.id()).cloned().unwrap_or_default()
    }

    pub fn is_pushed(self) -> bool {
        self.session.pushed.read().contains(&self.id())
    }

    pub fn has_rejected_entry(self) -> bool {
        self.session.draft.read().rejected.keys().any(|input| control_of(input) == self.id())
    }

    pub fn set(self, value: Value) {
        self.session.stop_gliding(&self.id());
        self.session.act(Act::Set(self.id(), value));
    }

    pub fn commit(self) {
        self.session.act(Act::Commit);
    }

    /// A whole gesture in one step.
    pub fn pick(self, value: Value) {
        self.set(value);
        self.commit();
    }

    pub fn hold(self) {
        self.session.stop_gliding(&self.id());
        self.session.act(Act::Hold(self.id()));
    }

    pub fn reset(self) {
        self.session.act(Act::Reset(vec![self.id()]));
    }

    pub fn type_in(self, part: &str, text: String) {
        self.session.stop_gliding(&self.id());
        self.session.act(Act::Type { entry: self.part_id(part), text });
    }
}
