//! The inbox: every agent's questions, grouped as waiting, stale and finished.

mod row;

use agentui_core::text::counted;
use agentui_core::wire::{Row, ToHub};
use leptos::prelude::*;

use crate::hub::Hub;
use crate::icon::Icon;
use crate::parts::live;
use crate::{attention, parts};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Group {
    Waiting,
    Stale,
    Finished,
}

impl Group {
    fn ids(self, hub: Hub) -> Vec<String> {
        let group_of = |row: &Row| match row.card.ending {
            Some(_) => Self::Finished,
            None if hub.is_stale(row) => Self::Stale,
            None => Self::Waiting,
        };
        // New questions join at the bottom, so that nothing moves under the pointer.
        let order = |row: &Row| if self == Self::Finished { -row.card.updated_at } else { row.card.created_at };
        let mut members: Vec<_> = hub.rows.with(|rows| {
            rows.iter().filter(|row| group_of(row) == self).map(|row| (order(row), row.id.clone())).collect()
        });
        members.sort_by_key(|(order, _)| *order);
        members.into_iter().map(|(_, id)| id).collect()
    }
}

pub fn page() -> impl IntoView {
    let hub = expect_context::<Hub>();
    let has_answered = RwSignal::new(false);
    let is_loaded = Memo::new(move |_| hub.machine.with(|machine| !machine.is_empty()));
    let is_clear = Memo::new(move |_| hub.waiting().is_empty());
    let all_clear = || {
        let hint = view! { "Leave this tab open and new questions appear here. To see some, run "<code>"agentui demo"</code>"." };
        parts::blank(Icon::Inbox, view! { <h2>"Nothing is waiting for you"</h2> }.into_any(), hint.into_any())
    };
    let unlisted = move || {
        let count = hub.unlisted.get();
        (count > 0).then(
            || view! { <p class="hint">{counted(count, "older question")}" will appear as you answer these."</p> },
        )
    };
    view! {
        <main class="inbox">
            <header>
                <h1>"Inbox"</h1>
                {live(move || is_loaded.get().then(|| view! { <p class="hint">"on "<bdi>{hub.machine}</bdi></p> }))}
            </header>
            {live(move || if is_loaded.get() { is_clear.get().then(all_clear) } else { Some(parts::loading()) })}
            {live(move || has_answered.get().then(attention::offer))}
            {section(Group::Waiting, "Waiting", has_answered)}
            {live(unlisted)}
            {section(Group::Stale, "Stale", has_answered)}
            {section(Group::Finished, "Finished", has_answered)}
        </main>
    }
}

fn section(group: Group, name: &'static str, has_answered: RwSignal<bool>) -> AnyView {
    let hub = expect_context::<Hub>();
    let ids = Memo::new(move |_| group.ids(hub));
    let clear_all = move |_| {
        ids.get().into_iter().for_each(|id| hub.send(&ToHub::Clear { id }));
        hub.send(&ToHub::Relist);
    };
    view! {
        <section class="group" aria-label=name hidden=move || ids.with(Vec::is_empty)>
            <header>
                <h2>{name}<span class="tally">{live(move || ids.with(Vec::len))}</span></h2>
                {(group == Group::Finished).then(|| view! { <button class="quiet small" on:click=clear_all>"Clear all"</button> })}
            </header>
            <ul class:compact=group == Group::Finished>
                <For each=move || ids.get() key=String::clone children=move |id| row::view(id, group, has_answered) />
            </ul>
        </section>
    }
    .into_any()
}
