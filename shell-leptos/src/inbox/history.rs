//! The inbox's search, and the history that it shows in place of the lists.

use agentui_core::history::{Entry, Found, Outcome, Search};
use agentui_core::text::{capitalize, last_segment};
use leptos::ev::{Event, KeyboardEvent};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::hub::{Hub, Link, api};
use crate::icon::Icon;
use crate::keys;
use crate::parts::{self, live, pill};
use crate::route::{Page, Router};

const PAGE: usize = 50;
/// The search is kept in the tab's own storage. In the address it would reach a proxy's log.
const STORAGE_KEY: &str = "agentui:search";

/// It outlives the page, so that coming back from a question finds the search as it was.
#[derive(Clone, Copy, Default)]
pub struct History {
    search: RwSignal<Search>,
    /// `None` until the first reply.
    found: RwSignal<Option<Found>>,
    /// Each project's folder with each of its agents.
    askers: RwSignal<Vec<(String, String)>>,
    problem: RwSignal<Option<String>>,
    /// How many entries are wanted beyond one page.
    older: StoredValue<usize>,
    /// Present while a search is under way. It is true if another must follow that one.
    loading: StoredValue<Option<bool>>,
    /// The person came by typing, so emptying the field takes them back.
    came_by_typing: StoredValue<bool>,
}

fn read<T: DeserializeOwned>(reply: Result<Value, String>) -> Result<T, String> {
    serde_json::from_value(reply?).map_err(|error| error.to_string())
}

async fn fetch(mut search: Search, count: usize) -> Result<Found, String> {
    let mut entries = Vec::new();
    loop {
        search.limit = Some(count - entries.len());
        let page: Found = read(api::post("/api/history", &json!(search)).await)?;
        entries.extend(page.entries);
        search.before = page.next;
        if page.next.is_none() || entries.len() >= count {
            return Ok(Found { entries, next: page.next });
        }
    }
}

impl History {
    /// With the search that this tab had before it was reloaded.
    pub fn restored() -> Self {
        let kept = || serde_json::from_str(&window().session_storage().ok()??.get_item(STORAGE_KEY).ok()??).ok();
        let search = kept().and_then(|kept| read(Ok(kept)).ok()).unwrap_or_default();
        Self { search: RwSignal::new(search), ..Self::default() }
    }

    pub(super) fn find_unread(self) {
        self.start_afresh(false);
        self.search.write().outcome = Some(Outcome::Unread);
    }

    /// Always from the top, so that what is shown is one search at one time.
    fn load(self) {
        if let Ok(Some(storage)) = window().session_storage() {
            storage.set_item(STORAGE_KEY, &json!(self.search.get_untracked()).to_string()).ok();
        }
        let is_under_way = self.loading.get_value().is_some();
        self.loading.set_value(Some(true));
        if is_under_way {
            return;
        }
        spawn_local(async move {
            while self.loading.get_value() == Some(true) {
                self.loading.set_value(Some(false));
                let search = self.search.get_untracked();
                let found = fetch(search.clone(), PAGE + self.older.get_value()).await;
                if self.search.get_untracked() == search {
                    self.problem.set(found.map(|found| self.found.set(Some(found))).err());
                }
            }
            self.loading.set_value(None);
        });
    }

    fn change(self, change: impl FnOnce(&mut Search)) {
        self.search.update(change);
        self.older.set_value(0);
        self.load();
    }

    fn show_older(self) {
        self.older.set_value(self.found.read_untracked().as_ref().map_or(0, |found| found.entries.len()));
        self.load();
    }

    fn refresh(self) {
        self.load();
        spawn_local(async move {
            if let Ok(askers) = read(api::get("/api/history/askers").await) {
                crate::hub::put(self.askers, &askers);
            }
        });
    }

    fn start_afresh(self, came_by_typing: bool) {
        self.came_by_typing.set_value(came_by_typing);
        self.search.set(Search::default());
        self.older.set_value(0);
        self.found.set(None);
    }
}

/// Stays in place while what is below it changes, so that typing goes on undisturbed.
pub fn search_bar(is_shown: Memo<bool>) -> AnyView {
    let (history, router) = (expect_context::<History>(), expect_context::<Router>());
    let on_input = move |event: Event| {
        let query = event_target_value(&event);
        if query.is_empty() && history.came_by_typing.get_value() {
            return router.go(Page::Inbox);
        }
        if !is_shown.get_untracked() {
            history.start_afresh(true);
        }
        history.change(|search| search.query = query);
        router.go(Page::History);
    };
    let on_key = move |key: KeyboardEvent| {
        if key.key() == "Escape" && !keys::is_composing(&key) {
            router.go(Page::Inbox);
        }
    };
    let query = move || if is_shown.get() { history.search.read().query.clone() } else { String::new() };
    let other_page = move || if is_shown.get() { Page::Inbox } else { Page::History };
    let on_click = move |_| {
        if !is_shown.get_untracked() {
            history.start_afresh(false);
        }
    };
    view! {
        <div class="search" role="search">
            <input
                type="search"
                dir="auto"
                aria-label="Search every question"
                placeholder="Search every question"
                prop:value=query
                on:input=on_input
                on:keydown=on_key
            />
            <a class="button" href=move || other_page().path() on:click=on_click>
                {live(move || if is_shown.get() { "Back" } else { "History" })}
            </a>
        </div>
    }
    .into_any()
}

pub fn view() -> AnyView {
    let (history, hub) = (expect_context::<History>(), expect_context::<Hub>());
    let news = Memo::new(move |_| {
        let rows = hub.rows.read();
        let changed_at = rows.iter().map(|row| row.card.updated_at).max();
        (hub.link.get() == Link::Online).then(|| (changed_at, rows.len(), rows.iter().filter(|row| row.read).count()))
    });
    Effect::new(move || {
        if news.get().is_some() || history.found.read_untracked().is_none() {
            history.refresh();
        }
    });
    let entries = move || history.found.read().as_ref().map(|found| found.entries.clone()).unwrap_or_default();
    let is_empty = Memo::new(move |_| history.found.read().as_ref().map(|found| found.entries.is_empty()));
    let blank = move || match is_empty.get() {
        None => history.problem.read().is_none().then(parts::loading),
        Some(true) => {
            let hint = "Every word must be found, in a title, an option, an answer, a comment or a note.";
            Some(parts::blank(Icon::Inbox, view! { <h2>"Nothing matches"</h2> }.into_any(), hint.into_any()))
        }
        Some(false) => None,
    };
    let next = move || history.found.read().as_ref().and_then(|found| found.next);
    let summary = move || match history.found.read().as_ref().map(|found| (found.entries.len(), found.next)) {
        Some((count @ 1.., Some(_))) => format!("The latest {count}"),
        Some((count @ 1.., None)) => format!("{count} found"),
        Some(_) | None => String::new(),
    };
    let key = |entry: &Entry| (entry.row.id.clone(), entry.row.card.updated_at, entry.row.read, entry.excerpt.clone());
    view! {
        {filters(history)}
        {parts::problem(history.problem.into())}
        <section class="group history" aria-label="History">
            <header><h2 aria-live="polite">{live(summary)}<span class="unseen">" in the history"</span></h2></header>
            <ul class="compact" hidden=move || is_empty.get() != Some(false)>
                <For each=entries key=key children=entry />
            </ul>
            {live(blank)}
            <button class="more" hidden=move || next().is_none() on:click=move |_| history.show_older()>"Show older"</button>
        </section>
    }
    .into_any()
}

fn filters(history: History) -> AnyView {
    let distinct = move |pick: fn(&(String, String)) -> &String| {
        let names: std::collections::BTreeSet<String> = history.askers.read().iter().map(pick).cloned().collect();
        names.into_iter().collect::<Vec<_>>()
    };
    let projects = move || {
        let folders = distinct(|(project, _)| project);
        let label = |folder: &String| {
            let has_twin = folders.iter().any(|other| other != folder && last_segment(other) == last_segment(folder));
            (folder.clone(), if has_twin { folder.clone() } else { last_segment(folder).to_owned() })
        };
        folders.iter().map(label).collect()
    };
    let agents = move || distinct(|(_, agent)| agent).into_iter().map(|name| (name.clone(), name)).collect();
    let outcomes =
        || Outcome::ALL.iter().map(|outcome| (outcome.name().to_owned(), capitalize(outcome.name()))).collect();
    let by_project = Filter { get: |search| search.project.clone(), set: |search, folder| search.project = folder };
    let by_agent = Filter { get: |search| search.agent.clone(), set: |search, name| search.agent = name };
    let by_outcome = Filter {
        get: |search| search.outcome.map(|outcome| outcome.name().to_owned()),
        set: |search, name| search.outcome = name.as_deref().and_then(Outcome::named),
    };
    view! {
        <div class="filters">
            {by_project.view(history, "Project", "Any project", Signal::derive(projects))}
            {by_agent.view(history, "Agent", "Any agent", Signal::derive(agents))}
            {by_outcome.view(history, "Outcome", "Any outcome", Signal::derive(outcomes))}
            <label hidden=!crate::hub::token::is_known()>
                <input
                    type="checkbox"
                    prop:checked=move || history.search.read().permissions
                    on:change=move |event| history.change(|search| search.permissions = event_target_checked(&event))
                />
                "Permission requests"
            </label>
        </div>
    }
    .into_any()
}

struct Filter {
    get: fn(&Search) -> Option<String>,
    set: fn(&mut Search, Option<String>),
}

impl Filter {
    /// `options` are values with their labels.
    fn view(
        self,
        history: History,
        name: &'static str,
        any: &'static str,
        options: Signal<Vec<(String, String)>>,
    ) -> AnyView {
        let Self { get, set } = self;
        let on_change = move |event: Event| {
            history.came_by_typing.set_value(false);
            history.change(|search| set(search, Some(event_target_value(&event)).filter(|value| !value.is_empty())));
        };
        let options = move || {
            let chosen = get(&history.search.read_untracked());
            let option = |(value, label): (String, String)| {
                let is_chosen = chosen.as_ref() == Some(&value);
                view! { <option value=value selected=is_chosen>{label}</option> }
            };
            options.get().into_iter().map(option).collect_view()
        };
        view! { <select aria-label=name on:change=on_change><option value="">{any}</option>{live(options)}</select> }
            .into_any()
    }
}

fn entry(Entry { row, answer, excerpt }: Entry) -> AnyView {
    let situation = match Outcome::of(row.card.ending.as_ref()) {
        Outcome::Waiting => Some(pill("live", "Waiting")),
        Outcome::Withdrawn => Some(pill("plain", "Withdrawn")),
        Outcome::Answered | Outcome::Dismissed | Outcome::Unread => super::row::unread_mark(&row),
    };
    let line = |class: &'static str, text: String| view! { <p class=class dir="auto">{parts::prose(&text)}</p> };
    view! {
        <li class="row">
            <div class="row-text">
                {super::row::title(&row)}
                {answer.map(|answer| line("answer", answer))}
                {excerpt.map(|excerpt| line("excerpt hint", excerpt))}
                {parts::byline(&row)}
            </div>
            {situation}
        </li>
    }
    .into_any()
}
