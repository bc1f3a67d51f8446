//! The one question that is on show in full: the hub's state, with the person's unacknowledged input laid over it.

use std::sync::Arc;

use serde_json::Value;

use super::Desk;
use super::outline::Outline;
use crate::fingerprint;
use crate::preview::Source;
use crate::question::{Changes, Definition, Question, State, Timestamp};
use crate::values::{self, Values};
use crate::wire::Row;

#[derive(Debug)]
pub struct Open {
    pub id: String,
    pub definition: Arc<Definition>,
    pub state: Arc<State>,
    pub row: Row,
    /// Opens this question's frame and images, and nothing else.
    pub key: String,
    /// The fingerprint of each content block.
    pub blocks: Vec<u64>,
    /// Who made the latest change. Only an agent's changes, and resets, animate.
    pub source: Source,
    /// An answer has been tried, so required controls say what they lack.
    pub shows_lacking: bool,
    /// An earlier round is on show, so no answer may go.
    pub(super) looks_back: bool,
    pub(super) outline: Outline,
    /// Another tab's drag, and when to forget it in case that tab never finishes it.
    pub(super) relayed: Option<(Values, Timestamp)>,
    /// The control under a pointer that is down, and its value at that moment.
    pub(super) held: Option<(String, Value)>,
    /// Where that pointer has taken it. Letting go stores it: storing each frame would cost more than drawing it.
    pub(super) dragged: Changes,
    pub(super) relay_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Shown {
    pub values: Values,
    pub touched: Vec<String>,
}

impl Open {
    pub(super) fn new(question: Question, row: Row, key: String) -> Self {
        Self {
            id: question.id,
            blocks: fingerprint::of_blocks(&question.definition.spec),
            outline: Outline::of(&question.definition),
            definition: question.definition,
            state: Arc::new(question.state),
            row,
            key,
            source: Source::Agent,
            shows_lacking: false,
            looks_back: false,
            relayed: None,
            held: None,
            dragged: Changes::new(),
            relay_at: None,
        }
    }

    pub(super) fn redefine(&mut self, definition: Arc<Definition>) {
        (self.blocks, self.outline) = (fingerprint::of_blocks(&definition.spec), Outline::of(&definition));
        self.definition = definition;
    }

    pub(super) fn next_tick(&self) -> Option<Timestamp> {
        self.relay_at.into_iter().chain(self.relayed.as_ref().map(|(_, until)| *until)).min()
    }
}

impl Desk {
    /// What is on show that the hub has not stored. Later sources win.
    pub(super) fn overlay(&self, open: &Open) -> Changes {
        let relayed = open.relayed.as_ref().map(|(values, _)| values.clone()).unwrap_or_default();
        let sources =
            [relayed, self.outbox.changes(&open.id), self.draft(&open.id).changes.clone(), open.dragged.clone()];
        let mut changes: Changes = sources.into_iter().flatten().collect();
        let pushed_from_under = open.held.iter().filter(|(id, value)| open.state.values.get(id) != Some(value));
        for (id, value) in pushed_from_under {
            changes.entry(id).or_insert_with(|| value.clone());
        }
        // The agent may have replaced the spec since a change was made.
        changes.retain(|id, value| values::fits(&open.definition.spec, id, value));
        changes
    }

    /// The open question's values, as they are to be drawn and as an answer would send them.
    pub fn shown(&self) -> Shown {
        let Some(open) = &self.open else { return Shown::default() };
        let mut shown = Shown { values: open.state.values.clone(), touched: open.state.touched.clone() };
        if open.state.ending.is_some() {
            return shown;
        }
        for (id, value) in self.overlay(open) {
            shown.touched.retain(|touched| *touched != id);
            shown.touched.extend((!value.is_null()).then(|| id.clone()));
            let value =
                if value.is_null() { open.state.suggested.get(&id).cloned().unwrap_or_default() } else { value };
            shown.values.insert(id, value);
        }
        shown
    }
}
