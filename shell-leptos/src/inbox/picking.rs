//! Picking several rows, to dismiss them at once.

use agentui_core::desk::Event;
use agentui_core::text::counted;
use agentui_core::wire::Row;
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use crate::hub::Hub;
use crate::parts::live;
use crate::{dom, keys};

/// The ids that have been ticked. `None` unless the person is picking.
#[derive(Clone, Copy, Default)]
pub struct Picking(RwSignal<Option<Vec<String>>>);

impl Picking {
    pub fn is_on(self) -> bool {
        self.0.read().is_some()
    }

    fn switch(self, is_on: bool) {
        self.0.set(is_on.then(Vec::new));
        dom::after_redraw(move || _ = dom::focus(if is_on { ".pick input" } else { "main.inbox" }));
    }

    /// It shows once there is more than one to dismiss. It always takes its room, so that no row moves when it comes.
    pub fn button(self) -> AnyView {
        let hub = expect_context::<Hub>();
        let is_hidden = move || self.is_on() || open_ids(hub).len() < 2;
        view! { <button class="quiet small" class:absent=is_hidden on:click=move |_| self.switch(true)>"Select"</button> }
            .into_any()
    }

    pub fn checkbox(self, row: &Row) -> AnyView {
        let (id, name) = (StoredValue::new(row.id.clone()), format!("Select: {}", row.card.title));
        let is_on = Memo::new(move |_| self.is_on());
        let is_ticked = move || self.0.read().iter().flatten().any(|picked| *picked == *id.read_value());
        let toggle = move |event| {
            if let Some(picked) = &mut *self.0.write() {
                picked.retain(|picked| *picked != *id.read_value());
                picked.extend(event_target_checked(&event).then(|| id.get_value()));
            }
        };
        let checkbox = move || {
            view! { <label class="pick"><input type="checkbox" aria-label=name.clone() prop:checked=is_ticked on:change=toggle /></label> }
        };
        live(move || is_on.get().then(&checkbox))
    }

    pub fn bar(self) -> AnyView {
        let (hub, is_on) = (expect_context::<Hub>(), Memo::new(move |_| self.is_on()));
        live(move || is_on.get().then(|| untrack(|| self.confirmation(hub))))
    }

    fn confirmation(self, hub: Hub) -> AnyView {
        let reason = StoredValue::new(String::new());
        let picked = Memo::new(move |_| {
            let ticked = self.0.read();
            open_ids(hub)
                .into_iter()
                .filter(|id| ticked.iter().flatten().any(|picked| picked == id))
                .collect::<Vec<_>>()
        });
        let dismiss = move || {
            let ids = picked.get_untracked();
            if !ids.is_empty() {
                hub.tell(Event::DismissSeveral { ids, reason: reason.get_value() });
                // The rows that are left move up under the pointer.
                hub.tell(Event::Disturbed);
                self.switch(false);
            }
        };
        let on_key = move |key: KeyboardEvent| match key.key().as_str() {
            _ if keys::is_composing(&key) => {}
            "Enter" => dismiss(),
            "Escape" => self.switch(false),
            _ => {}
        };
        let has_all = move || picked.read().len() == open_ids(hub).len();
        // Only those that are listed now. One that arrives later has not been seen.
        let pick_all = move |_| self.0.set(Some(if has_all() { Vec::new() } else { open_ids(hub) }));
        view! {
            <div class="dismissal picking" role="group" aria-label="Dismiss the selected questions">
                <button class="quiet" on:click=pick_all>{live(move || if has_all() { "Select none" } else { "Select all" })}</button>
                <input
                    type="text"
                    dir="auto"
                    aria-label="Reason (optional)"
                    placeholder="Tell the agents why (optional)"
                    on:input=move |event| reason.set_value(event_target_value(&event))
                    on:keydown=on_key
                />
                <button class="danger" disabled=move || picked.read().is_empty() on:click=move |_| dismiss()>
                    {live(move || format!("Dismiss {}", counted(picked.read().len(), "question")))}
                </button>
                <button class="quiet" on:click=move |_| self.switch(false)>"Cancel"</button>
            </div>
        }
        .into_any()
    }
}

fn open_ids(hub: Hub) -> Vec<String> {
    hub.rows.read().iter().filter(|row| row.card.ending.is_none()).map(|row| row.id.clone()).collect()
}
