//! Telling a person who is elsewhere that something waits: the tab's title and icon, and desktop notifications.

use agentui_core::wire::{Row, ToHub};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Notification, NotificationOptions, NotificationPermission};

use crate::dom;
use crate::hub::{Hub, Link};
use crate::parts::live;
use crate::route::{Page, Router};

const DECLINED_KEY: &str = "agentui:notifications-declined";

pub fn start(hub: Hub, router: Router) {
    let waiting = Memo::new(move |_| hub.count_waiting());
    Effect::new(move || {
        let title_of = |id| hub.rows.with(|rows| Some(rows.iter().find(|row| row.id == id)?.card.title.clone()));
        let shown = router.question_id().filter(|_| hub.link.get() != Link::Locked);
        let subject = shown.and_then(title_of).map(|title| format!("{title} · ")).unwrap_or_default();
        let count = if waiting.get() > 0 { format!("({}) ", waiting.get()) } else { String::new() };
        document().set_title(&format!("{count}{subject}AgentUI"));
    });
    Effect::new(move || {
        let address = match waiting.get() {
            0 => "/static/shell/icon.svg".to_owned(),
            count => format!("data:image/svg+xml,{}", js_sys::encode_uri_component(&badge(count))),
        };
        dom::find("link[rel=icon]").map(|link| link.set_attribute("href", &address));
    });
}

fn badge(count: usize) -> String {
    let text = if count > 9 { "9+".to_owned() } else { count.to_string() };
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 32 32'><rect width='32' height='32' rx='8' fill='#d6403f'/>\
         <text x='16' y='24' font-family='sans-serif' font-size='22' font-weight='700' text-anchor='middle' fill='#fff'>\
         {text}</text></svg>"
    )
}

/// `None` in browsers that have no notifications.
fn permission() -> Option<NotificationPermission> {
    window().get("Notification").map(|_| Notification::permission())
}

/// The hub raises no notification of its own while a tab does.
pub fn report_permission(hub: Hub) {
    if permission() == Some(NotificationPermission::Granted) {
        hub.send(&ToHub::Announces);
    }
}

fn request_permission(hub: Hub) {
    if let Ok(decision) = Notification::request_permission() {
        leptos::task::spawn_local(async move {
            wasm_bindgen_futures::JsFuture::from(decision).await.ok();
            report_permission(hub);
        });
    }
}

/// Always in the inbox until the browser has been given an answer, whatever became of the [`offer`].
pub fn switch() -> AnyView {
    let (hub, is_hidden) =
        (expect_context::<Hub>(), RwSignal::new(permission() != Some(NotificationPermission::Default)));
    let turn_on = move |_| {
        request_permission(hub);
        is_hidden.set(true);
    };
    view! { <button class="quiet small" hidden=is_hidden on:click=turn_on>"Turn on notifications"</button> }.into_any()
}

/// Notifies of a new question, unless the person is already looking.
pub fn announce(row: &Row) {
    let is_looking = document().has_focus().unwrap_or(false);
    if row.card.ending.is_some() || is_looking || permission() != Some(NotificationPermission::Granted) {
        return;
    }
    let options = NotificationOptions::new();
    options.set_body(&row.card.title);
    // Every tab hears of the question, and the tag makes their notifications one.
    options.set_tag(&row.id);
    let title = format!("{} asks, in {}", row.asker.name, row.asker.project_name());
    let path = Page::Question(row.id.clone()).path();
    if let Ok(notification) = Notification::new_with_options(&title, &options) {
        let open = Closure::once_into_js(move || drop((window().focus(), location().assign(&path))));
        notification.set_onclick(Some(open.unchecked_ref()));
    }
}

/// Shown after an answer, when the person knows what they would be notified of.
pub fn offer() -> AnyView {
    let is_undecided =
        permission() == Some(NotificationPermission::Default) && dom::load::<bool>(DECLINED_KEY).is_none();
    let (hub, is_shown) = (expect_context::<Hub>(), RwSignal::new(is_undecided));
    let accept = move |_| {
        request_permission(hub);
        is_shown.set(false);
    };
    let decline = move |_| {
        dom::store(DECLINED_KEY, Some(&true));
        is_shown.set(false);
    };
    let bar = move || {
        view! {
            <div class="offer">
                <span>"Get a desktop notification when an agent asks?"</span>
                <button on:click=accept>"Notify me"</button>
                <button class="quiet" on:click=decline>"No thanks"</button>
            </div>
        }
    };
    live(move || is_shown.get().then(bar))
}
