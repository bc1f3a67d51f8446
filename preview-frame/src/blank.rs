//! Reports the ways in which a preview stays blank with nothing thrown.

use std::cell::Cell;

use agentui_core::preview::fault::Fault;
use js_sys::Function;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, Node};

use crate::dom::{after, listen, property, window};
use crate::faults;

/// A module has this long to finish its setup and draw something.
const PATIENCE_SECONDS: i32 = 8;
const BLOCKED_WAIT_MS: i32 = 4_000;

thread_local! {
    static HAS_STARTED: Cell<bool> = const { Cell::new(false) };
    static BLOCKED: Cell<Option<Fault>> = const { Cell::new(None) };
}

/// Call this before any of the module's code runs.
pub fn watch() {
    listen(&window(), "securitypolicyviolation", |event: Event| {
        let text = |key| property(&event, key).as_string().unwrap_or_default();
        // The other kinds of request fail with an error that the module can catch, or leave no hole.
        if matches!(&*text("effectiveDirective"), "frame-src" | "object-src" | "img-src" | "media-src") {
            let message = format!(
                "The preview cannot show {}: it may embed no page, and load no picture from elsewhere. Draw it, or use a data: URI.",
                text("blockedURI")
            );
            // An error that the module throws next says more, so it gets the time to come first.
            if BLOCKED.replace(Some(Fault::new(&message, ""))).is_none() {
                after(BLOCKED_WAIT_MS, || {
                    BLOCKED.take().filter(|_| !faults::has_reported()).into_iter().for_each(faults::report)
                });
            }
        }
    });
    after(PATIENCE_SECONDS * 1000, || {
        let what = match HAS_STARTED.get() {
            _ if faults::has_reported() => return,
            false => "The module's setup has not finished, so update is never called",
            true if is_empty() => "The preview is blank: the module has put nothing visible in its container",
            true => return,
        };
        faults::report(Fault::new(&format!("{what} (after {PATIENCE_SECONDS} seconds)."), ""));
    });
}

pub fn note_started() {
    HAS_STARTED.set(true);
}

fn is_empty() -> bool {
    let Some(body) = window().document().and_then(|document| document.body()) else { return true };
    let Ok(elements) = body.query_selector_all(":not(#stage), #stage[style], #stage[class]") else { return false };
    let takes_room = |element: Element| {
        let rect = element.get_bounding_client_rect();
        rect.width() > 0.0 && rect.height() > 0.0 && !is_unpainted_canvas(&element)
    };
    let mut elements = (0..elements.length()).filter_map(|index| elements.get(index)?.dyn_into().ok());
    let has_shadow = body.first_element_child().is_some_and(|stage| property(&stage, "shadowRoot").is_truthy());
    body.inner_text().trim().is_empty() && !body.has_attribute("style") && !has_shadow && !elements.any(takes_room)
}

/// One with a background or a border may be meant for the person to draw on.
fn is_unpainted_canvas(element: &Element) -> bool {
    let pixels = |canvas: &Node| property(canvas, "toDataURL").dyn_ref::<Function>()?.call0(canvas).ok()?.as_string();
    let Ok(Some(style)) = window().get_computed_style(element) else { return false };
    let has = |name, value| style.get_property_value(name).is_ok_and(|found| found == value);
    let is_bare = has("background-color", "rgba(0, 0, 0, 0)")
        && has("background-image", "none")
        && has("border-top-width", "0px");
    // A copy of a canvas has its size, and none of its pixels.
    let is_as_new = |own| element.clone_node().ok().and_then(|copy| pixels(&copy)) == Some(own);
    is_bare && !element.has_attribute("data-drawn") && pixels(element).is_some_and(is_as_new)
}
