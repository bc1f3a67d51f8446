//! Small conveniences over the browser's API.

use std::time::Duration;

use agentui_core::question::Timestamp;
use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, Event, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition, WebSocket};

/// Whatever is in front of the page.
pub const OVERLAY: &str = "dialog[open], :popover-open";

pub fn now() -> Timestamp {
    js_sys::Date::now() as Timestamp
}

/// Milliseconds since the page loaded, which setting the clock does not change.
pub fn steady_now() -> Timestamp {
    window().performance().map_or_else(now, |performance| performance.now() as Timestamp)
}

/// Runs once the signals that have been set are drawn, and before the browser delivers another key.
pub fn after_redraw(work: impl FnOnce() + 'static) {
    // An effect can create or wake another, and each of those takes one more turn of the queue.
    const DEEPEST_EFFECT: usize = 8;
    leptos::task::spawn_local(async move {
        for _ in 0..DEEPEST_EFFECT {
            leptos::task::tick().await;
        }
        work();
    });
}

/// Hears an event before any element does, for as long as the page lives.
pub fn listen_first<E: JsCast>(name: &str, listener: impl Fn(E) + 'static) {
    let listener = Closure::<dyn Fn(Event)>::new(move |event: Event| listener(event.unchecked_into()));
    window().add_event_listener_with_callback_and_bool(name, listener.into_js_value().unchecked_ref(), true).ok();
}

pub fn listen_to_socket(socket: &WebSocket, handler: Option<&js_sys::Function>) {
    socket.set_onopen(handler);
    socket.set_onmessage(handler);
    socket.set_onclose(handler);
}

pub fn hang_up(socket: &WebSocket) {
    listen_to_socket(socket, None);
    socket.close().ok();
}

pub fn after(milliseconds: u32, work: impl FnOnce() + 'static) {
    set_timeout(work, Duration::from_millis(milliseconds.into()));
}

/// Unique among this person's tabs.
pub fn unique_key() -> String {
    format!("{:x}-{:x}", now(), (js_sys::Math::random() * f64::from(u32::MAX)) as u32)
}

pub fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

pub fn find_all(selector: &str) -> Vec<HtmlElement> {
    document().document_element().map(|root| within(&root, selector)).unwrap_or_default()
}

pub fn within(root: &Element, selector: &str) -> Vec<HtmlElement> {
    let Ok(nodes) = root.query_selector_all(selector) else { return Vec::new() };
    (0..nodes.length()).filter_map(|index| nodes.get(index)?.dyn_into().ok()).collect()
}

pub fn target(event: &Event) -> Option<Element> {
    event.target()?.dyn_into().ok()
}

pub fn is(element: &Element, selector: &str) -> bool {
    element.matches(selector).unwrap_or(false)
}

/// The id of the question, in full or as a row, that an element is in.
pub fn question_of(element: &Element) -> Option<String> {
    element.closest("[data-question]").ok()??.get_attribute("data-question")
}

pub fn attribute(element: &Element, name: &str) -> String {
    element.get_attribute(name).unwrap_or_default()
}

/// Scrolls no more than it takes to show the element.
pub fn reveal(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// True if there was something to focus.
pub fn focus(selector: &str) -> bool {
    find(selector).is_some_and(|element| element.focus().is_ok())
}

pub fn percent(fraction: f64) -> String {
    format!("{}%", (fraction * 1e4).round() / 100.0)
}

pub fn load<T: DeserializeOwned>(key: &str) -> Option<T> {
    serde_json::from_str(&window().local_storage().ok()??.get_item(key).ok()??).ok()
}

/// Without storage the page still works; its drafts then last as long as the tab.
pub fn store(key: &str, value: Option<&impl Serialize>) {
    let Ok(Some(storage)) = window().local_storage() else { return };
    match value.and_then(|value| serde_json::to_string(value).ok()) {
        Some(text) => storage.set_item(key, &text).ok(),
        None => storage.remove_item(key).ok(),
    };
}
