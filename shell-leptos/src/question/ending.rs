//! What a question shows once it has ended, and moving on from it.

use agentui_core::desk::{Act, Desk, Event, Unsent};
use agentui_core::question::Ending;
use leptos::prelude::*;

use super::{Session, attachments};
use crate::icon::{Icon, icon};
use crate::parts::live;
use crate::route::{Page, Router};
use crate::{attention, dom, parts};

/// Long enough to see that the answer was sent.
const PAUSE_BEFORE_NEXT_MS: u32 = 1_200;

pub fn view(session: Session, is_embedded: bool) -> AnyView {
    let has_ended = Memo::new(move |_| session.has_ended());
    let ended_here = !has_ended.get_untracked();
    let unsent = Memo::new(move |_| session.hub.read(Desk::unsent));
    if !is_embedded {
        move_on(session, ended_here, unsent);
    }
    let is_answered = Memo::new(move |_| matches!(session.state.read().ending, Some(Ending::Finalized { .. })));
    view! {
        <div role="status">{live(move || has_ended.get().then(|| banner(session)))}</div>
        {live(move || (!unsent.read().is_empty()).then(|| kept_draft(session, unsent.get())))}
        {live(move || (ended_here && is_answered.get()).then(attention::offer))}
    }
    .into_any()
}

fn banner(session: Session) -> Option<AnyView> {
    let row = session.row.get();
    let (symbol, outcome) = parts::outcome(&row)?;
    let delivery = row.delivery_in_words(session.state.read().review.later.is_some());
    let note = match session.state.get().ending.clone()? {
        Ending::Closed { reason: Some(_), note } => note,
        Ending::Finalized { .. } | Ending::Closed { reason: None, .. } => None,
    };
    let onward = move || match session.hub.waiting().first() {
        Some(next) => (Page::Question(next.id.clone()), "Next question", "n"),
        None => (Page::Inbox, "Inbox", "i"),
    };
    let banner = view! {
        <div class="ending" class:answered=symbol != Icon::Cross>
            <span class="seal">{icon(symbol)}</span>
            <div>
                <strong dir="auto">{parts::prose(&outcome)}</strong>
                {note.map(|note| view! { <p class="note" dir="auto">{note}</p> })}
                {not_picked(session)}
                {set_elsewhere(session)}
                <p>{delivery}</p>
            </div>
            <a class="button" href=move || onward().0.path()>
                {live(move || onward().1)}<kbd aria-hidden="true">{live(move || onward().2)}</kbd>
            </a>
        </div>
    };
    Some(banner.into_any())
}

fn not_picked(session: Session) -> Option<AnyView> {
    let (state, definition) = (session.state.read(), session.definition.read());
    let actions = Some(&definition.spec.actions).filter(|actions| actions.len() > 1)?;
    let others = actions.iter().filter(|action| Some(action.id.as_str()) != state.choice());
    let labels: Vec<_> = others.map(|action| action.label.as_str()).collect();
    Some(view! { <p class="not-picked" tabindex="0">"Not picked: "<bdi>{labels.join(" · ")}</bdi></p> }.into_any())
}

/// The values that went with the answer, and were not the ones on show in the tab that gave it.
fn set_elsewhere(session: Session) -> AnyView {
    let (state, definition) = (session.state.read(), session.definition.read());
    let line = |id: &String| {
        let control = definition.spec.control(id)?;
        let value = control.display(state.values.get(id)?);
        Some(
            view! { <p class="note"><bdi>{control.label.clone()}</bdi>" was set in another tab, and went as "<bdi>{value}</bdi>"."</p> },
        )
    };
    state.set_elsewhere.iter().filter_map(line).collect_view().into_any()
}

fn kept_draft(session: Session, unsent: Unsent) -> AnyView {
    view! {
        <section class="unsent" aria-label="Unsent draft">
            <header>
                <strong>"The question ended before this was sent"</strong>
                <button class="quiet small" on:click=move |_| session.act(Act::Discard)>"Discard"</button>
            </header>
            {unsent.lines.into_iter().map(|line| view! { <p dir="auto">{line}</p> }).collect_view()}
            {attachments::thumbnails(session, &unsent.images, false)}
        </section>
    }
    .into_any()
}

/// Someone who opened a finished question to read it is moved only by a question that is newer than their visit.
fn move_on(session: Session, ended_here: bool, unsent: Memo<Unsent>) {
    let router = expect_context::<Router>();
    let known: Vec<String> = if ended_here {
        Vec::new()
    } else {
        session.hub.rows.read_untracked().iter().map(|row| row.id.clone()).collect()
    };
    let next = Memo::new(move |_| {
        let is_refused = session.situation.read().refusal.is_some();
        // The next round takes over what was not sent, but for images.
        let later = session.state.read().review.later.clone().filter(|_| ended_here && unsent.read().images.is_empty());
        if later.is_some() {
            return later;
        }
        let is_at_rest = session.row.read().card.ending.is_some() && unsent.read().is_empty() && !is_refused;
        let agent = session.row.read().asker.id.clone();
        let waiting = if is_at_rest { session.hub.waiting() } else { Vec::new() };
        waiting.into_iter().find(|row| row.asker.id == agent && !known.contains(&row.id)).map(|row| row.id)
    });
    Effect::new(move || {
        if next.read().is_some() {
            dom::after(PAUSE_BEFORE_NEXT_MS, move || {
                if let Some(id) = next.try_get_untracked().flatten() {
                    session.hub.tell(Event::Disturbed);
                    router.go(Page::Question(id));
                }
            });
        }
    });
}
