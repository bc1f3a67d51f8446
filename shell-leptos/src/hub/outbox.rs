//! Inputs that the hub has not acknowledged. They outlive the tab, and sending one twice does no harm.

use agentui_core::question::{Changes, Input};
use agentui_core::wire::ToHub;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::dom;
use crate::draft::Draft;

const STORAGE_KEY: &str = "agentui:outbox";

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Entry {
    /// Random, because tabs share the stored list.
    ticket: u32,
    id: String,
    input: Input,
}

impl Entry {
    fn message(&self) -> ToHub {
        ToHub::Input { id: self.id.clone(), ticket: Some(self.ticket), input: self.input.clone() }
    }
}

#[derive(Clone, Copy)]
pub struct Outbox(RwSignal<Vec<Entry>>);

impl Outbox {
    pub(super) fn restore() -> Self {
        let outbox = Self(RwSignal::new(dom::load(STORAGE_KEY).unwrap_or_default()));
        // Another tab that found the same entries may have delivered them first.
        window_event_listener(leptos::ev::storage, move |event| {
            if event.key().is_some_and(|key| key == STORAGE_KEY) {
                let tickets = |text: Option<String>| -> Vec<u32> {
                    let entries: Vec<Entry> =
                        text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
                    entries.iter().map(|entry| entry.ticket).collect()
                };
                let (before, after) = (tickets(event.old_value()), tickets(event.new_value()));
                outbox
                    .0
                    .update(|own| own.retain(|entry| !before.contains(&entry.ticket) || after.contains(&entry.ticket)));
            }
        });
        outbox
    }

    fn edit(self, edit: impl Fn(&mut Vec<Entry>)) {
        let mut stored: Vec<Entry> = dom::load(STORAGE_KEY).unwrap_or_default();
        edit(&mut stored);
        dom::store(STORAGE_KEY, Some(&stored).filter(|stored| !stored.is_empty()));
        self.0.update(edit);
    }

    pub(super) fn add(self, id: String, input: Input) -> ToHub {
        let entry = Entry { ticket: (js_sys::Math::random() * f64::from(u32::MAX)) as u32, id, input };
        self.edit(|entries| entries.push(entry.clone()));
        entry.message()
    }

    pub(super) fn messages(self) -> Vec<ToHub> {
        self.0.with_untracked(|entries| entries.iter().map(Entry::message).collect())
    }

    /// Takes an entry out, and brings the stored draft in line with what became of it.
    pub(super) fn settle(self, ticket: u32, is_stored: bool) -> Option<(String, Input)> {
        let Entry { id, input, .. } =
            self.0.with_untracked(|entries| entries.iter().find(|entry| entry.ticket == ticket).cloned())?;
        Draft::edit(&id, |draft| draft.settle(&input, is_stored));
        self.edit(|entries| entries.retain(|entry| entry.ticket != ticket));
        Some((id, input))
    }

    /// One question's inputs, in the order in which they were made.
    pub fn inputs<T>(self, id: &str, pick: impl Fn(&Input) -> Option<T>) -> Vec<T> {
        self.0.with(|entries| {
            entries.iter().filter(|entry| entry.id == id).filter_map(|entry| pick(&entry.input)).collect()
        })
    }

    pub fn changes(self, id: &str) -> Changes {
        let committed = |input: &Input| if let Input::Commit(changes) = input { Some(changes.clone()) } else { None };
        self.inputs(id, committed).into_iter().flatten().collect()
    }
}
