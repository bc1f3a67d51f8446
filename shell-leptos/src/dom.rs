//! Small conveniences over the browser's API.

use std::time::Duration;

use agentui_core::question::Timestamp;
use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

pub fn now() -> Timestamp {
    js_sys::Date::now() as Timestamp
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

/// For an element that is about to be drawn.
pub fn focus_soon(selector: &'static str) {
    request_animation_frame(move || {
        focus(selector);
    });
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
