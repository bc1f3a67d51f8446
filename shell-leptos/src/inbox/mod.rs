//! The inbox: every agent's questions, grouped as waiting, stale and finished.

mod place;
mod row;

pub use place::{Place, step};
pub use row::view as row;

use agentui_core::desk::Event;
use agentui_core::text::counted;
use agentui_core::wire::Row;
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
    let had_answered = hub.peek(|desk| desk.answered_here().map(str::to_owned));
    let has_answered = Memo::new(move |has_before: Option<&bool>| {
        has_before == Some(&true)
            || hub.read(|desk| desk.answered_here().is_some_and(|id| had_answered.as_deref() != Some(id)))
    });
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
        <main class="inbox" tabindex="-1">
            <header>
                <h1>"Inbox"</h1>
                {live(move || is_loaded.get().then(|| view! { <p class="hint">"on "<bdi>{hub.machine}</bdi></p> }))}
            </header>
            {live(move || if is_loaded.get() { is_clear.get().then(all_clear) } else { Some(parts::loading()) })}
            {live(move || has_answered.get().then(attention::offer))}
            {section(Group::Waiting, "Waiting")}
            {live(unlisted)}
            {section(Group::Stale, "Stale")}
            {section(Group::Finished, "Finished")}
        </main>
    }
}

fn section(group: Group, name: &'static str) -> AnyView {
    let hub = expect_context::<Hub>();
    let ids = Memo::new(move |_| group.ids(hub));
    let clear_all = move |_| hub.tell(Event::ClearFinished);
    view! {
        <section class="group" aria-label=name hidden=move || ids.with(Vec::is_empty)>
            <header>
                <h2>{name}<span class="tally">{live(move || ids.with(Vec::len))}</span></h2>
                {(group == Group::Finished).then(|| view! { <button class="quiet small" on:click=clear_all>"Clear all"</button> })}
            </header>
            <ul class:compact=group == Group::Finished>
                <For each=move || ids.get() key=String::clone children=row />
            </ul>
        </section>
    }
    .into_any()
}
