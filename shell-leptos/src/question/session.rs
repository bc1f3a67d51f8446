//! The desk's view of the open question, as signals.

use std::sync::Arc;

use agentui_core::desk::{Act, Desk, Draft, Open, Shown, Situation};
use agentui_core::preview::Source;
use agentui_core::question::{Definition, Note, State};
use agentui_core::values::Values;
use agentui_core::wire::Row;
use leptos::prelude::*;

use crate::content::rounds::Rounds;
use crate::dom;
use crate::hub::{Hub, put};

const HIGHLIGHT_MS: u32 = 1_400;

#[derive(Clone, Copy)]
pub struct Session {
    pub hub: Hub,
    pub id: StoredValue<String>,
    /// Opens this question's frame and images, and nothing else.
    pub key: StoredValue<String>,
    pub definition: RwSignal<Arc<Definition>>,
    pub state: RwSignal<Arc<State>>,
    pub row: RwSignal<Row>,
    pub draft: RwSignal<Draft>,
    pub shown: RwSignal<Shown>,
    pub situation: RwSignal<Situation>,
    pub notes: RwSignal<Vec<Note>>,
    /// The fingerprint of each content block.
    pub blocks: RwSignal<Vec<u64>>,
    pub round: RwSignal<u32>,
    pub rounds: Rounds,
    pub shows_lacking: RwSignal<bool>,
    /// The controls that the agent has just moved.
    pub pushed: RwSignal<Vec<String>>,
}

impl Session {
    pub(super) fn new(hub: Hub, desk: &Desk, open: &Open) -> Self {
        let session = Self {
            hub,
            id: StoredValue::new(open.id.clone()),
            key: StoredValue::default(),
            definition: RwSignal::new(Arc::clone(&open.definition)),
            state: RwSignal::new(Arc::clone(&open.state)),
            row: RwSignal::new(open.row.clone()),
            draft: RwSignal::default(),
            shown: RwSignal::default(),
            situation: RwSignal::default(),
            notes: RwSignal::default(),
            blocks: RwSignal::default(),
            round: RwSignal::default(),
            rounds: Rounds::new(open.state.review.earlier.first().unwrap_or(&open.id)),
            shows_lacking: RwSignal::default(),
            pushed: RwSignal::default(),
        };
        session.refresh(desk, open);
        session
    }

    pub(super) fn refresh(self, desk: &Desk, open: &Open) {
        // These two can be megabytes, and are replaced whole, so their addresses tell whether they have changed.
        if !Arc::ptr_eq(&self.definition.read_untracked(), &open.definition) {
            self.definition.set(Arc::clone(&open.definition));
        }
        if !Arc::ptr_eq(&self.state.read_untracked(), &open.state) {
            self.state.set(Arc::clone(&open.state));
        }
        self.key.set_value(open.key.clone());
        put(self.row, &open.row);
        put(self.blocks, &open.blocks);
        put(self.round, &open.state.round());
        put(self.shows_lacking, &open.shows_lacking);
        put(self.draft, desk.draft(&open.id));
        put(self.shown, &desk.shown());
        put(self.situation, &desk.situation(&open.id));
        put(self.notes, &desk.notes());
    }

    /// It is ignored for the events that a browser fires while the page is being taken down.
    pub fn act(self, act: Act) {
        if let Some(id) = self.id.try_get_value() {
            self.hub.act(&id, act);
        }
    }

    pub fn flag(self, test: fn(&Situation) -> bool) -> Memo<bool> {
        Memo::new(move |_| test(&self.situation.read()))
    }

    pub fn values(self) -> Values {
        self.shown.with(|shown| shown.values.clone())
    }

    pub fn asset_address(self, asset: &str) -> String {
        format!("/asset/{}/{asset}?key={}", self.id.read_value(), self.key.read_value())
    }

    pub fn source(self) -> Source {
        self.hub.peek(|desk| desk.open().map_or(Source::Agent, |open| open.source))
    }

    pub fn has_ended(self) -> bool {
        self.state.with(|state| state.ending.is_some())
    }

    /// Whether input counts.
    pub fn is_open(self) -> bool {
        !self.state.is_disposed()
            && !self.has_ended()
            && !self.situation.read().is_sending
            && !self.row.read().is_in_terminal()
    }

    pub fn takes_notes(self) -> bool {
        self.is_open() && self.situation.read().takes_words
    }

    /// Lets these controls animate to their new values, and marks them for a moment.
    pub(super) fn glide(self, ids: Vec<String>) {
        self.pushed.set(ids.clone());
        let end = move |pushed: &mut Vec<String>| pushed.retain(|id| !ids.contains(id));
        dom::after(HIGHLIGHT_MS, move || self.pushed.try_update(end).unwrap_or_default());
    }

    pub fn stop_gliding(self, id: &str) {
        self.pushed.try_maybe_update(|pushed| (pushed.extract_if(.., |pushed| pushed == id).count() > 0, ()));
    }
}
