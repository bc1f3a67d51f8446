//! The inbox: every agent's questions, grouped as waiting, stale and finished.

mod history;
mod picking;
mod place;
mod row;

pub use history::History;
pub use place::{Place, step};
pub use row::view as row;

use agentui_core::desk::Event;
use agentui_core::history::Outcome;
use agentui_core::text::counted;
use agentui_core::wire::{Inbox, Row};
use leptos::prelude::*;

use crate::hub::Hub;
use crate::icon::Icon;
use crate::parts::live;
use crate::route::{Page, Router};
use crate::{attention, parts};
use picking::Picking;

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
        // The open ones are in order already, and the sort is stable.
        let order = |row: &Row| if self == Self::Finished { -row.card.updated_at } else { 0 };
        let mut members: Vec<_> = hub.rows.with(|rows| {
            rows.iter().filter(|row| group_of(row) == self).map(|row| (order(row), row.id.clone())).collect()
        });
        members.sort_by_key(|(order, _)| *order);
        members.into_iter().map(|(_, id)| id).collect()
    }
}

pub fn page() -> impl IntoView {
    let (hub, router, picking) = (expect_context::<Hub>(), expect_context::<Router>(), Picking::default());
    let shows_history = Memo::new(move |_| router.page.get() == Page::History);
    let is_loaded = Memo::new(move |_| hub.machine.with(|machine| !machine.is_empty()));
    let body = move || match shows_history.get() {
        true => untrack(history::view),
        false => untrack(|| lists(is_loaded, picking)),
    };
    view! {
        <main class="inbox" tabindex="-1">
            <header>
                <h1>{live(move || if shows_history.get() { "History" } else { "Inbox" })}</h1>
                {live(move || is_loaded.get().then(|| view! { <p class="hint">"on "<bdi>{hub.machine}</bdi></p> }))}
                <div class="tools" hidden=shows_history>{picking.button()}{attention::switch()}</div>
            </header>
            {history::search_bar(shows_history)}
            {live(body)}
        </main>
    }
}

fn lists(is_loaded: Memo<bool>, picking: Picking) -> AnyView {
    provide_context(picking);
    let hub = expect_context::<Hub>();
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
        {live(move || if is_loaded.get() { is_clear.get().then(all_clear) } else { Some(parts::loading()) })}
        {picking.bar()}
        {section(Group::Waiting, "Waiting")}
        {live(unlisted)}
        {section(Group::Stale, "Stale")}
        {section(Group::Finished, "Finished")}
    }
    .into_any()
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
            {(group == Group::Finished).then(|| below_finished(ids))}
        </section>
    }
    .into_any()
}

/// Says why some rows stay, and where the ones are that did not fit.
fn below_finished(ids: Memo<Vec<String>>) -> AnyView {
    let (hub, history) = (expect_context::<Hub>(), expect_context::<History>());
    let is_kept = |row: &Row| {
        row.is_unread() && !row.is_from_library() && Outcome::of(row.card.ending.as_ref()) == Outcome::Answered
    };
    let keeps_none = move || !hub.rows.read().iter().any(is_kept);
    let is_whole = move || ids.with(Vec::len) < Inbox::LATEST_FINISHED;
    view! {
        <p class="hint older">
            <span hidden=keeps_none>"“Clear all” leaves the answers that no agent has read. "</span>
            <span hidden=is_whole>"Older questions are in the history."</span>
        </p>
        <a
            class="button more"
            href=Page::History.path()
            hidden=move || !hub.read(|desk| desk.inbox().has_more_unread)
            on:click=move |_| history.find_unread()
        >
            "Show every unread answer"
        </a>
    }
    .into_any()
}
