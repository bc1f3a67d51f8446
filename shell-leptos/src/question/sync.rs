//! Keeps a session in step with the hub and with other tabs.

use std::sync::Arc;

use agentui_core::preview::Source;
use agentui_core::question::{Definition, State};
use agentui_core::wire::ToTab;
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{FocusOptions, HtmlElement};

use super::Session;
use crate::dom;
use crate::draft::Draft;
use crate::hub::Notice;

const HIGHLIGHT_MS: u32 = 1_400;
/// Another tab's drag is forgotten this long after its last frame, in case that tab never finishes it.
const RELAY_LIFE_MS: u32 = 2_500;

impl Session {
    pub(super) fn take(self, notice: Notice) {
        let message = match notice {
            Notice::Message(message) => *message,
            Notice::Settled(input, outcome) => {
                self.draft.update(|draft| draft.settle(&input, outcome.is_ok()));
                if let Err(message) = outcome {
                    self.problem.set(Some(format!("Not sent. {message} What you entered is kept.")));
                }
                return;
            }
        };
        match message {
            ToTab::Snapshot { question, row, key } => {
                self.key.set_value(key);
                self.row.set(row);
                self.replace(question.state, Some(question.definition));
            }
            ToTab::Changed { state, definition, .. } => self.replace(state, definition),
            ToTab::Row(row) => self.row.set(row),
            ToTab::Presence { agent, present } if self.row.read_untracked().asker.id == agent => {
                self.row.update(|row| row.agent_present = present);
            }
            ToTab::Interim { values, .. } => {
                self.source.set_value(Source::User);
                self.relayed.set(values.clone());
                let forget = move |relayed: &mut _| (*relayed == values).then(|| std::mem::take(relayed));
                dom::after(RELAY_LIFE_MS, move || drop(self.relayed.try_update(forget)));
            }
            _ => {}
        }
    }

    fn replace(self, state: State, definition: Option<Arc<Definition>>) {
        let before = self.shown.get_untracked().values;
        let is_push = state.revision != self.state.read_untracked().revision;
        if let Some(definition) = definition.filter(|new| *new != *self.definition.read_untracked()) {
            keep_focus();
            self.definition.set(definition);
        }
        self.relayed.update(|relayed| relayed.clear());
        self.state.set(state);
        if is_push {
            let after = self.shown.get_untracked().values;
            self.glide(
                after.into_iter().filter(|(id, value)| before.get(id) != Some(value)).map(|(id, _)| id).collect(),
            );
        }
    }

    /// Lets these controls animate to their new values, and marks them for a moment.
    pub(super) fn glide(self, ids: Vec<String>) {
        self.source.set_value(Source::Agent);
        self.pushed.set(ids.clone());
        let end = move |pushed: &mut Vec<String>| pushed.retain(|id| !ids.contains(id));
        dom::after(HIGHLIGHT_MS, move || self.pushed.try_update(end).unwrap_or_default());
    }

    pub(super) fn stop_gliding(self, id: &str) {
        self.pushed.maybe_update(|pushed| pushed.extract_if(.., |pushed| pushed == id).count() > 0);
    }

    /// Values reach other tabs through the hub. Unsent text reaches them through the browser's storage.
    pub(super) fn follow_other_tabs(self) {
        let listener = window_event_listener(ev::storage, move |event| {
            let id = self.id.get_value();
            // A tab that has just been answered from elsewhere keeps its own text, to show that it was not sent.
            if event.key() == Some(Draft::storage_key(&id)) && !self.has_ended() {
                let written = |text: Option<String>| {
                    let draft: Draft = text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
                    (draft.comment, draft.images, draft.notes)
                };
                let (before, after) = (written(event.old_value()), written(event.new_value()));
                if before != after {
                    self.draft.update(|draft| (draft.comment, draft.images, draft.notes) = after);
                }
            }
        });
        on_cleanup(move || listener.remove());
    }
}

/// A control that the agent redefined is drawn anew, which would drop the focus.
fn keep_focus() {
    let Some(focused) = document().active_element().filter(|element| !element.id().is_empty()) else { return };
    request_animation_frame(move || {
        let successor = document().get_element_by_id(&focused.id()).filter(|_| !focused.is_connected());
        if let Some(successor) = successor.and_then(|element| element.dyn_into::<HtmlElement>().ok()) {
            let options = FocusOptions::new();
            options.set_prevent_scroll(true);
            successor.focus_with_options(&options).ok();
        }
    });
}
