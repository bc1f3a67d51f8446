//! The frame around every page.

use agentui_core::desk::{Act, Desk};
use leptos::prelude::*;

use crate::hub::{Hub, Link, token};
use crate::icon::{Icon, icon};
use crate::parts::live;
use crate::route::{Page, Router};
use crate::{attention, content, conversation, inbox, keys, library, parts, pointer, question, watched};

pub fn app() -> impl IntoView {
    let (hub, router) = (Hub::connect(), Router::start());
    provide_context(hub);
    provide_context(router);
    provide_context(inbox::History::restored());
    pointer::start();
    content::start();
    attention::start(hub, router);
    keys::start(hub, router);
    watched::start(hub, router);
    // The history is a part of the inbox, which is not drawn again for it.
    let drawn = move || Some(router.page.get()).filter(|page| *page != Page::History).unwrap_or(Page::Inbox);
    let page = Memo::new(move |_| (hub.link.get() != Link::Locked).then(drawn));
    view! {
        <div class="banners">{top_bar(hub, router)}{refusals(hub)}</div>
        {live(move || match page.get() {
            None => locked(),
            Some(Page::Inbox | Page::History) => untrack(inbox::page).into_any(),
            Some(Page::Conversations) => untrack(conversation::page),
            Some(Page::Library) => untrack(library::page),
            Some(Page::Question(id)) => untrack(|| question::page(id)).into_any(),
        })}
        {keys::help()}
    }
}

/// What the hub turned down, on whatever page the person has gone on to.
fn refusals(hub: Hub) -> AnyView {
    let trouble = Memo::new(move |_| hub.read(|desk| desk.trouble().map(str::to_owned)));
    let describe = |desk: &Desk, id: String| {
        let title = desk.inbox().rows.iter().find(|row| row.id == id).map_or("A question", |row| &row.card.title);
        (title.to_owned(), desk.situation(&id).refusal, id)
    };
    let refused = Memo::new(move |_| {
        hub.read(|desk| desk.refused_elsewhere().into_iter().map(|id| describe(desk, id)).collect::<Vec<_>>())
    });
    let line = move |(title, refusal, id): (String, Option<String>, String)| {
        let path = Page::Question(id.clone()).path();
        view! {
            <p class="problem" role="alert">
                {icon(Icon::Alert)}
                <span><a href=path><bdi>{title}</bdi></a>" · "{refusal}</span>
                <button class="quiet square" aria-label="Close this message" on:click=move |_| hub.act(&id, Act::ForgetRefusal)>
                    {icon(Icon::Cross)}
                </button>
            </p>
        }
    };
    view! { {parts::problem(trouble.into())}{live(move || refused.get().into_iter().map(line).collect_view())} }
        .into_any()
}

pub fn locked() -> AnyView {
    let heading = view! { <h1>"This browser needs a link"</h1> }.into_any();
    let hint = parts::prose(
        "On the machine where the agents run, `agentui status` prints one for another device, and `agentui open` opens one there.",
    );
    let (pasted, problem) = (StoredValue::new(String::new()), RwSignal::new(None));
    let use_link = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        problem.set(None);
        let link = pasted.get_value();
        leptos::task::spawn_local(async move {
            problem.try_set(token::take_from_link(&link).await.err().map(str::to_owned));
        });
    };
    // A page on a phone's home screen has no address bar, and may not share the browser's storage.
    view! {
        <main>
            {parts::blank(Icon::Lock, heading, hint)}
            <form class="paste-link" on:submit=use_link>
                <input
                    type="text"
                    aria-label="Link"
                    placeholder="Or paste the link here"
                    autocomplete="off"
                    required
                    on:input=move |event| pasted.set_value(event_target_value(&event))
                />
                <button>"Open"</button>
                {parts::problem(problem.into())}
            </form>
        </main>
    }
    .into_any()
}

fn top_bar(hub: Hub, router: Router) -> impl IntoView {
    let waiting = Memo::new(move |_| hub.count_waiting());
    let is_at = move |page: Page| move || (router.page.get() == page).then_some("page");
    view! {
        <header class="top-bar">
            <a class="brand" href="/" aria-label="AgentUI">{icon(Icon::Logo)}<span>"AgentUI"</span></a>
            <nav aria-label="Pages">
                <a href="/" aria-current=is_at(Page::Inbox)>
                    "Inbox"
                    {live(move || (waiting.get() > 0).then(|| view! { <span class="count">{waiting.get()}</span> }))}
                </a>
                <a href="/conversations" aria-current=is_at(Page::Conversations)>"Conversations"</a>
                <a href="/library" aria-current=is_at(Page::Library)>"Library"</a>
            </nav>
            <p class="link" role="status">
                {live(move || (hub.link.get() == Link::Reconnecting).then(|| view! {
                    <span class="pill warn" title="Nothing is lost. If the hub was stopped, run: agentui open">"Reconnecting…"</span>
                }))}
            </p>
            <button class="quiet square keys-button" aria-label="Keyboard shortcuts" on:click=|_| keys::show_help()>
                {icon(Icon::Keyboard)}
            </button>
        </header>
    }
}
