//! The library page: search, open, pin and delete saved widgets.

use agentui_core::text::counted;
use agentui_core::values::display;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::Value;

use crate::dom;
use crate::hub::{Hub, Link, api};
use crate::icon::{Icon, icon};
use crate::parts::{self, live};
use crate::route::{Page, Router};

#[derive(Clone, Copy)]
struct Library {
    query: RwSignal<String>,
    /// The hub's last reply, or null before the first.
    found: RwSignal<Value>,
    problem: RwSignal<Option<String>>,
    /// A widget, and why the last press on it failed. It shows beside the button, where the person is looking.
    refusal: RwSignal<Option<(Value, String)>>,
    /// A request is under way, so a second press must not make a second question.
    is_busy: StoredValue<bool>,
    router: Router,
}

impl Library {
    async fn refresh(self) {
        let Some(query) = self.query.try_get_untracked() else { return };
        let reply = api::get(&format!("/api/library?query={}", js_sys::encode_uri_component(&query))).await;
        // A slow reply must not replace the one for what has been typed since.
        if self.query.try_get_untracked() == Some(query) {
            self.problem.set(reply.map(|found| self.found.set(found)).err());
        }
    }

    fn act(self, verb: &'static str, widget: Value) {
        if self.is_busy.get_value() {
            return;
        }
        self.is_busy.set_value(true);
        self.refusal.set(None);
        spawn_local(async move {
            let reply = api::post(&format!("/api/library/{verb}"), &widget).await;
            self.is_busy.try_set_value(false);
            match reply {
                Ok(reply) if verb == "open" => self.router.go(Page::Question(display(&reply["sessionId"]))),
                Ok(_) => self.refresh().await,
                Err(message) => {
                    self.refusal.try_set(Some((widget, message)));
                    dom::after_redraw(|| dom::find(".widgets .problem").iter().for_each(|line| dom::reveal(line)));
                }
            }
        });
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn page() -> AnyView {
    let library = Library {
        query: RwSignal::default(),
        found: RwSignal::default(),
        problem: RwSignal::default(),
        refusal: RwSignal::default(),
        is_busy: StoredValue::new(false),
        router: expect_context(),
    };
    let search = move |query| {
        library.query.set(query);
        spawn_local(library.refresh());
    };
    let hub = expect_context::<Hub>();
    let is_away = Memo::new(move |_| hub.link.get() == Link::Reconnecting);
    // At first, and whenever the hub is back.
    Effect::new(move |before: Option<()>| {
        if !is_away.get() || before.is_none() {
            spawn_local(library.refresh());
        }
    });
    let results = move || {
        let found = library.found.read();
        let (results, total) = (items(&found["results"]), found["total"].as_u64().unwrap_or_default() as usize);
        let empty = |heading: &'static str, hint| {
            parts::blank(Icon::Folder, view! { <h2>{heading}</h2> }.into_any(), parts::prose(hint))
        };
        match results {
            _ if found.is_null() => library.problem.read().is_none().then(parts::loading).into_any(),
            [] if library.query.read_untracked().trim().is_empty() => {
                empty("Nothing is saved yet", "When a question is worth asking again, tell the agent to keep it with `ui_save`. To list a project's own, run `agentui open` in it.")
            }
            [] => empty("Nothing matches", "Search covers names, triggers, tags, descriptions and control labels."),
            _ => view! {
                <h2 class="hint">{counted(total, "widget")}{(total > results.len()).then_some("; search to see the rest")}</h2>
                <ul class="widgets">{results.iter().map(|widget| card(library, widget)).collect_view()}</ul>
            }
            .into_any(),
        }
    };
    let warnings = move || {
        Some(items(&library.found.read()["warnings"]).iter().map(display).collect::<Vec<_>>().join("\n"))
            .filter(|text| !text.is_empty())
    };
    view! {
        <main class="inbox library">
            <header><h1>"Library"</h1></header>
            <input type="search" aria-label="Search the library" placeholder="Search saved widgets" on:input=move |event| search(event_target_value(&event)) />
            {parts::problem(Signal::derive(move || library.problem.get().or_else(warnings)))}
            {live(results)}
        </main>
    }
    .into_any()
}

fn card(library: Library, widget: &Value) -> AnyView {
    let (is_pinned, is_deleting) = (widget["pinned"] == true, RwSignal::new(false));
    let target = StoredValue::new(widget.clone());
    let button = move |class: &'static str, text: &'static str, verb: Option<&'static str>| {
        let press = move |_| match verb {
            Some(verb) => library.act(verb, target.get_value()),
            None => is_deleting.update(|is_deleting| *is_deleting = !*is_deleting),
        };
        view! { <button class=class on:click=press>{text}</button> }.into_any()
    };
    let buttons = move || match is_deleting.get() {
        true => vec![button("danger", "Delete its folder", Some("delete")), button("quiet", "Cancel", None)],
        false if is_pinned => vec![
            button("", "Open", Some("open")),
            button("quiet", "Unpin", Some("unpin")),
            button("quiet dismiss", "Delete", None),
        ],
        false => vec![
            button("", "Open", Some("open")),
            button("quiet", "Pin", Some("pin")),
            button("quiet dismiss", "Delete", None),
        ],
    };
    let project = widget["project"].as_str().map(agentui_core::text::last_segment);
    let uses = counted(widget["uses"].as_u64().unwrap_or_default() as usize, "use");
    let refusal = Signal::derive(move || {
        let (about, message) = library.refusal.get()?;
        ["slug", "project"].iter().all(|key| about[key] == target.read_value()[key]).then_some(message)
    });
    let pinned = is_pinned.then(|| parts::pill("accent", "Pinned"));
    view! {
        <li class="row">
            <div class="row-title"><h3 dir="auto">{display(&widget["name"])}</h3>{pinned}</div>
            <p class="byline">
                <code>{display(&widget["slug"])}</code>
                <span>{icon(Icon::Folder)}{project.unwrap_or("Every project").to_owned()}</span>
                <span>{uses}</span>
            </p>
            <p class="description" dir="auto">{display(&widget["description"])}</p>
            <p class="hint" dir="auto">{display(&widget["controls"])}</p>
            <div class="actions">{live(buttons)}</div>
            {parts::problem(refusal)}
        </li>
    }
    .into_any()
}
