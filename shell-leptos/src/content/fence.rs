//! Finishes the fenced blocks of any Markdown on the page: a copy button, and colours or a diagram from the hub.

use std::cell::RefCell;
use std::collections::VecDeque;

use agentui_core::text::escape_html;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::{Value, json};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, MediaQueryList, MutationObserver, MutationObserverInit, MutationRecord};

use super::nearness::Nearness;
use crate::dom;
use crate::hub::api;

const DIAGRAM: &str = ".fence[data-language=mermaid]";
const MOST_REMEMBERED: usize = 40;
/// A fence that is still being written is replaced sooner than this, and so is never sent.
const SETTLING_MS: u32 = 120;

thread_local! {
    /// Requests and their replies. A streaming reply is drawn again at every word, and must not flicker.
    static RECENT: RefCell<VecDeque<(Value, Value)>> = RefCell::default();
    static NEARNESS: Option<Nearness> = Nearness::new(|fence, is_near, observer| {
        if is_near {
            observer.unobserve(&fence);
            ask_after(SETTLING_MS, fence);
        }
    });
}

pub fn start() -> Option<()> {
    let on_change = Closure::<dyn Fn(js_sys::Array)>::new(|records: js_sys::Array| {
        for nodes in records.iter().map(|record| record.unchecked_into::<MutationRecord>().added_nodes()) {
            for element in (0..nodes.length()).filter_map(|index| nodes.get(index)?.dyn_into::<Element>().ok()) {
                let inner = dom::within(&element, ".fence").into_iter().map(Element::from);
                inner.chain(dom::is(&element, ".fence").then_some(element)).for_each(|fence| prepare(&fence));
            }
        }
    });
    let options = MutationObserverInit::new();
    options.set_child_list(true);
    options.set_subtree(true);
    let observer = MutationObserver::new(on_change.into_js_value().unchecked_ref()).ok()?;
    observer.observe_with_options(&document(), &options).ok()?;
    let on_theme = Closure::<dyn Fn()>::new(|| dom::find_all(DIAGRAM).iter().for_each(|fence| finish_when_near(fence)));
    darkness()?.set_onchange(Some(on_theme.into_js_value().unchecked_ref()));
    Some(())
}

fn darkness() -> Option<MediaQueryList> {
    window().match_media("(prefers-color-scheme: dark)").ok()?
}

fn part(fence: &Element, selector: &str) -> Option<Element> {
    fence.query_selector(selector).ok()?
}

fn prepare(fence: &Element) {
    if fence.has_attribute("data-prepared") {
        return;
    }
    fence.set_attribute("data-prepared", "").ok();
    // Browsers keep the clipboard from pages that are served over plain HTTP to another machine.
    if window().is_secure_context() {
        fence
            .insert_adjacent_html("afterbegin", r#"<button class="copy quiet small" aria-label="Copy"></button>"#)
            .ok();
    }
    // The hub would get a mark's name and not its character, so a fence with marks keeps them and has no colours.
    if !dom::attribute(fence, "data-language").is_empty() && part(fence, "pre .code-point").is_none() {
        finish_when_near(fence);
    }
}

fn request_for(fence: &Element) -> Option<Value> {
    let (language, text) = (dom::attribute(fence, "data-language"), part(fence, "pre")?.text_content()?);
    Some(json!({ "language": language, "text": text, "isDark": darkness()?.matches() }))
}

fn finish_when_near(fence: &Element) {
    let Some(request) = request_for(fence) else { return };
    match RECENT.with_borrow(|recent| Some(recent.iter().find(|(known, _)| *known == request)?.1.clone())) {
        Some(reply) => finish(fence, &reply).unwrap_or_default(),
        None => NEARNESS.with(|nearness| nearness.iter().for_each(|nearness| nearness.watch(fence))),
    }
}

fn ask_after(milliseconds: u32, fence: Element) {
    let ask = async move {
        let Some(request) = request_for(&fence).filter(|_| fence.is_connected()) else { return };
        // Without the hub, a fence stays as plain source.
        let Ok(reply) = api::post("/api/fence", &request).await else { return };
        finish(&fence, &reply);
        RECENT.with_borrow_mut(|recent| {
            recent.push_front((request, reply));
            recent.truncate(MOST_REMEMBERED);
        });
    };
    dom::after(milliseconds, || spawn_local(ask));
}

fn finish(fence: &Element, reply: &Value) -> Option<()> {
    let source = part(fence, "pre")?;
    dom::within(fence, ".diagram, .warning").iter().for_each(|earlier| earlier.remove());
    if let Some(html) = reply["html"].as_str() {
        source.first_element_child()?.set_inner_html(html);
    } else if let Some(problem) = reply["problem"].as_str() {
        let notice = format!("<p class=\"warning\">This diagram cannot be drawn: {}</p>", escape_html(problem));
        fence.insert_adjacent_html("beforeend", &notice).ok()?;
    } else if let Some(svg) = reply["svg"].as_str() {
        if part(fence, "details").is_none() {
            fence.insert_adjacent_html("beforeend", "<details><summary>Source</summary></details>").ok()?;
            part(fence, "details")?.append_child(&source).ok()?;
        }
        // As an image, nothing in it can run or load.
        let address = format!("data:image/svg+xml,{}", js_sys::encode_uri_component(svg));
        let picture =
            format!(r#"<div class="diagram scroller" tabindex="0"><img alt="Diagram" src="{address}"></div>"#);
        part(fence, "details")?.insert_adjacent_html("beforebegin", &picture).ok()?;
    }
    fence.closest(".noted").ok()?.map(|_| super::NOTED_FENCE.with(ArcTrigger::notify))
}

pub fn copy(click: &MouseEvent) -> Option<()> {
    let button = dom::target(click).filter(|target| dom::is(target, ".fence > .copy"))?;
    let text = part(&button.parent_element()?, "pre")?.text_content()?;
    // Without its last newline, a command that is pasted into a terminal does not run at once.
    let _ = window().navigator().clipboard().write_text(text.strip_suffix('\n').unwrap_or(&text));
    button.set_attribute("aria-label", "Copied").ok();
    dom::after(1_500, move || drop(button.set_attribute("aria-label", "Copy")));
    Some(())
}
