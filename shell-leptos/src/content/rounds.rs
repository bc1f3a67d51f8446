//! Which round of a review is on show, and what it is compared with.

use std::cell::Cell;

use agentui_core::desk::{Act, Change};
use agentui_core::rounds::{Lens, Round, View};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::{Deserialize, Serialize};

use super::stepping::{self, Stop};
use crate::hub::{Link, api, put};
use crate::parts::live;
use crate::question::{Session, comments};
use crate::route::{Page, Router};
use crate::{dom, focus};

const STORAGE_KEY: &str = "agentui:reviews";
const MOST_REMEMBERED: usize = 50;

thread_local! {
    /// The round to open, for a press on one that belongs to another question's page.
    static WANTED: Cell<Option<u32>> = const { Cell::new(None) };
}

/// What this browser knows of one review.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Memory {
    review: String,
    /// The last two rounds that the person has seen, in order.
    seen: [u32; 2],
    /// The stamps of the files that they have marked as viewed, sorted.
    viewed: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Rounds {
    /// The earlier round that is on show in place of the latest.
    pub past: RwSignal<Option<u32>>,
    pub hides_whitespace: RwSignal<bool>,
    /// The page has opened on a comparison, which has not come yet.
    pub is_opening: RwSignal<bool>,
    /// A round, and what the person chose to compare it with.
    choice: RwSignal<[u32; 2]>,
    view: RwSignal<Option<(Lens, View)>>,
    memory: RwSignal<Memory>,
}

fn stored(review: &str) -> Memory {
    let found = dom::load::<Vec<Memory>>(STORAGE_KEY).into_iter().flatten().find(|memory| memory.review == review);
    found.unwrap_or_else(|| Memory { review: review.to_owned(), ..Memory::default() })
}

impl Rounds {
    pub fn new(review: &str) -> Self {
        let memory = RwSignal::new(stored(review));
        let (past, hides_whitespace, is_opening, choice, view) = Default::default();
        Self { past, hides_whitespace, is_opening, choice, view, memory }
    }

    /// It starts from what is stored, which another tab may have changed.
    fn remember(self, change: &dyn Fn(&mut Memory)) {
        let (mut all, own) = (dom::load::<Vec<Memory>>(STORAGE_KEY).unwrap_or_default(), self.memory.get_untracked());
        let stored = all.extract_if(.., |memory| memory.review == own.review).next();
        let mut memory = stored.unwrap_or(own);
        change(&mut memory);
        put(self.memory, &memory);
        all.insert(0, memory);
        all.truncate(MOST_REMEMBERED);
        dom::store(STORAGE_KEY, Some(&all));
    }

    pub fn track_viewed(self) {
        self.memory.track();
    }

    pub fn is_viewed(self, stamp: &str) -> bool {
        self.memory.read().viewed.binary_search_by(|viewed| viewed.as_str().cmp(stamp)).is_ok()
    }

    pub fn set_viewed(self, stamp: String, is_viewed: bool) {
        self.remember(&|memory| match (memory.viewed.binary_search(&stamp), is_viewed) {
            (Err(place), true) => memory.viewed.insert(place, stamp.clone()),
            (Ok(place), false) => drop(memory.viewed.remove(place)),
            _ => {}
        });
    }

    /// The latest round as the person has chosen to see it, unless that is whole or has not come yet.
    pub fn latest(self, session: Session) -> Option<(Lens, View)> {
        self.view.get().filter(|(lens, _)| lens.round == session.round.get())
    }

    /// The last round before `round` that the person saw here or answered anywhere, or 0.
    fn last_seen(self, session: Session, round: u32) -> u32 {
        let answered = session.state.read().review.answered_round;
        self.memory.read().seen.into_iter().chain([answered]).filter(|seen| *seen < round).max().unwrap_or(0)
    }

    /// A round counts as seen by the desk's rule, and only in a tab that is in view.
    fn note_seen(self, session: Session) {
        let Some(round) = session.round.try_get_untracked() else { return };
        let is_seen = match session.situation.read_untracked().change {
            Change::Seen => true,
            // The desk knows of no earlier round, so it cannot vouch for the changes since one that was answered elsewhere.
            Change::None => untrack(|| self.last_seen(session, round)) == 0,
            Change::Arriving | Change::Unseen => false,
        };
        if !is_seen || self.memory.read_untracked().seen[1] >= round || session.blocks.read_untracked().is_empty() {
            return;
        }
        if document().hidden() {
            return dom::after(1_000, move || self.note_seen(session));
        }
        self.remember(&|memory| {
            memory.seen = if memory.seen[1] < round { [memory.seen[1], round] } else { memory.seen }
        });
    }
}

/// The bar of rounds, and under it an earlier round if one is on show.
pub fn view(session: Session) -> AnyView {
    let rounds = session.rounds;
    rounds.past.set(WANTED.take().filter(|wanted| *wanted < session.round.get_untracked()));
    let listener = window_event_listener(leptos::ev::storage, move |event| {
        if event.key().as_deref() == Some(STORAGE_KEY) {
            let memory = stored(&rounds.memory.read_untracked().review);
            put(rounds.memory, &memory);
        }
    });
    on_cleanup(move || listener.remove());
    let change = Memo::new(move |_| session.situation.read().change);
    Effect::new(move || {
        // A memo that has never been read follows nothing, so tracking it would not do.
        change.get();
        session.round.track();
        rounds.note_seen(session);
    });
    Effect::new(move || session.act(Act::LookBack(rounds.past.read().is_some())));
    let lens = Memo::new(move |_| {
        let (round, [chosen_in, chosen]) = (session.round.get(), rounds.choice.get());
        let since = if chosen_in == round { chosen } else { rounds.last_seen(session, round) };
        let hides_whitespace = rounds.hides_whitespace.get();
        rounds.past.get().map_or(Lens { round, since, hides_whitespace }, |round| Lens {
            round,
            since: 0,
            hides_whitespace,
        })
    });
    rounds.is_opening.set(lens.read_untracked().since > 0);
    let (list, has_failed) = (RwSignal::new(Vec::<Round>::new()), RwSignal::new(false));
    let is_online = Memo::new(move |_| session.hub.link.get() == Link::Online);
    Effect::new(move |before: Option<()>| {
        is_online.get();
        fetch(session, lens, has_failed, before.is_none());
    });
    let extent = Memo::new(move |_| {
        session.state.with(|state| (state.round(), state.review.later.is_some(), state.ending.is_some()))
    });
    let is_review = Memo::new(move |_| extent.read().0 > 1 || extent.read().1);
    Effect::new(move || {
        extent.track();
        if is_review.get() && is_online.get() {
            let address = format!("/api/session/{}/rounds", session.id.read_value());
            spawn_local(async move {
                let listed = api::get_as(&address).await;
                listed.map(|listed| list.try_set(listed));
            });
        }
    });
    let past = move || {
        let (lens, view) = rounds.view.get().filter(|(lens, _)| Some(lens.round) == rounds.past.get())?;
        Some(untrack(|| super::past(session, lens, &view.definition.spec.content)))
    };
    view! {
        {live(move || is_review.get().then(|| untrack(|| bar(session, lens, list, has_failed))))}
        {comments::opening(session)}
        {live(past)}
    }
    .into_any()
}

fn fetch(session: Session, wanted: Memo<Lens>, has_failed: RwSignal<bool>, is_opening: bool) {
    let (lens, view) = (wanted.get(), session.rounds.view);
    has_failed.set(false);
    if lens == (Lens { round: session.round.get_untracked(), ..Lens::default() }) {
        put(session.rounds.is_opening, &false);
        return put(view, &None);
    }
    if view.read_untracked().as_ref().is_some_and(|(shown, _)| *shown == lens) {
        return;
    }
    let address = format!("/api/session/{}/view?{}", session.id.read_value(), lens.query());
    spawn_local(async move {
        let reply = api::get_as(&address).await;
        if wanted.try_get_untracked() == Some(lens) {
            has_failed.set(reply.is_none());
            view.set(reply.map(|reply| (lens, reply)));
            put(session.rounds.is_opening, &false);
            // A question that was updated has the desk's notice, which leads there.
            if is_opening && session.state.read_untracked().changed_in == 0 {
                let typed_in = document().active_element().filter(|active| dom::is(active, focus::TEXT_FIELD));
                dom::after_redraw(|| match typed_in {
                    Some(field) => dom::reveal(&field),
                    None => show_first_revision().unwrap_or_default(),
                });
            }
        }
    });
}

/// A long document's first change may be far down. What the agent said of the round comes first, though.
fn show_first_revision() -> Option<()> {
    let first = dom::find(".revised, [data-anchors~=':revised'], .file-box, .opening .message")?;
    let is_missed = dom::is(&first, ":not(.file-box, .message)") && !stepping::is_on_screen(&first);
    (is_missed && window().scroll_y().ok()? == 0.0).then(|| stepping::step(Stop::Change, true))?
}

fn bar(session: Session, lens: Memo<Lens>, list: RwSignal<Vec<Round>>, has_failed: RwSignal<bool>) -> AnyView {
    let (rounds, router) = (session.rounds, expect_context::<Router>());
    let tab = move |Round { number, question, verdict }: Round| {
        let press = move |_| {
            if question == *session.id.read_value() {
                rounds.past.set(Some(number).filter(|number| *number != session.round.get()));
            } else {
                WANTED.set(Some(number));
                router.go(Page::Question(question.clone()));
            }
        };
        let is_shown = move || (lens.read().round == number).to_string();
        view! { <button class="quiet small" title=verdict aria-label=format!("Round {number}") aria-pressed=is_shown on:click=press>{number.to_string()}</button> }
    };
    let compare = move |since: u32| rounds.choice.set([session.round.get(), since]);
    // What "Changes" compares with: the choice, or else the last round seen, or else the one before.
    let since = Memo::new(move |_| {
        let round = session.round.get();
        [lens.read().since, rounds.last_seen(session, round)].into_iter().find(|since| *since > 0).unwrap_or(round - 1)
    });
    let options = move || {
        let option = |round: &Round| {
            let selected = if round.number == since.get() { " selected" } else { "" };
            format!("<option value=\"{0}\"{selected}>since round {0}</option>", round.number)
        };
        list.read().iter().filter(|round| round.number < session.round.get()).map(option).collect::<String>()
    };
    let is_comparing = move || lens.read().since > 0;
    let summary =
        move || match (rounds.past.get(), rounds.view.read().as_ref().filter(|(shown, _)| *shown == lens.get())) {
            (Some(_), _) if has_failed.get() => "This round cannot be shown just now.".to_owned(),
            (Some(round), _) => format!("This is round {round}, which has been replaced."),
            (None, _) if has_failed.get() => "The changes cannot be picked out, so this is all of it.".to_owned(),
            (None, _) if session.state.read().review.later.is_some() => "There is a later round.".to_owned(),
            (None, Some((_, view))) => view.summary.clone(),
            (None, None) => if is_comparing() { "Comparing…" } else { "" }.to_owned(),
        };
    view! {
        <nav class="rounds toolbar" aria-label="Rounds">
            <div class="numbers"><strong>"Round"</strong><For each=move || list.get() key=|round| (round.number, round.verdict.clone()) children=tab /></div>
            <span class="hint" role="status">{live(summary)}</span>
            <button class="quiet small repeats" hidden=move || !is_comparing() on:click=|_| stepping::step(Stop::Change, true).unwrap_or_default()>"Next change"</button>
            <div class="lenses" hidden=move || rounds.past.read().is_some() || session.round.get() == 1>
                <button class="quiet small" aria-pressed=move || is_comparing().to_string() on:click=move |_| compare(since.get())>"Changes"</button>
                <select aria-label="Compare with" inner_html=options on:change=move |event| compare(event_target_value(&event).parse().unwrap_or(0))></select>
                <button class="quiet small" aria-pressed=move || (!is_comparing()).to_string() on:click=move |_| compare(0)>"Whole"</button>
            </div>
        </nav>
    }
    .into_any()
}
