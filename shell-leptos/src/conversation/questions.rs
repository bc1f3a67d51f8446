//! The conversation's questions: one in full, and the others as rows.

use agentui_core::conversation::asker_id;
use agentui_core::desk::{Desk, Event};
use agentui_core::wire::Row;
use leptos::prelude::*;

use crate::focus::TEXT_FIELD;
use crate::hub::Hub;
use crate::{dom, inbox, question};

pub fn view(conversation: Memo<String>) -> AnyView {
    let hub = expect_context::<Hub>();
    let full = Memo::new(move |current: Option<&Option<String>>| {
        hub.read(|desk| pick(desk, &listed(desk, &conversation.read()), current.and_then(Option::as_ref)))
    });
    let others = Memo::new(move |_| {
        let ids =
            hub.read(|desk| listed(desk, &conversation.read()).iter().map(|row| row.id.clone()).collect::<Vec<_>>());
        ids.into_iter().filter(|id| full.read().as_ref() != Some(id)).collect::<Vec<_>>()
    });
    let in_full = move || {
        let id = full.get()?;
        // It has come by itself, perhaps into the place of one that was about to be answered.
        hub.tell(Event::Disturbed);
        Some(untrack(|| question::embedded(id)))
    };
    view! {
        {in_full}
        <section aria-labelledby="other-questions" hidden=move || others.read().is_empty()>
            <h2 id="other-questions" class="unseen">"Other questions"</h2>
            <ul class="other-questions"><For each=move || others.get() key=String::clone children=inbox::row /></ul>
        </section>
    }
    .into_any()
}

/// The open ones, and those that ended with words unsent. The most pressing is first.
fn listed<'d>(desk: &'d Desk, conversation: &str) -> Vec<&'d Row> {
    let asker = asker_id(conversation);
    let is_listed =
        |row: &&Row| row.asker.id == asker && (row.card.ending.is_none() || desk.situation(&row.id).has_draft);
    let mut rows: Vec<_> = desk.inbox().rows.iter().filter(is_listed).collect();
    rows.sort_by_key(|row| (row.card.ending.is_some(), !row.agent_present, !is_approval(row), row.card.created_at));
    rows
}

fn is_approval(row: &Row) -> bool {
    row.card.wordless && row.card.ending.is_none()
}

/// A question that is being worked on keeps its place. An approval holds up a reply, so it waits only for typing.
fn pick(desk: &Desk, listed: &[&Row], current: Option<&String>) -> Option<String> {
    let first = listed.first()?;
    let is_typing = || dom::find(&format!(".question :is({TEXT_FIELD}):focus")).is_some();
    let is_kept = |id: &&String| {
        listed.iter().any(|row| row.id == **id) && (is_typing() || desk.situation(id).has_draft && !is_approval(first))
    };
    Some(current.filter(is_kept).unwrap_or(&first.id).clone())
}
