//! Long evidence comes from the hub in chunks. This fetches those that scroll near, and follows links into them.

use agentui_core::fingerprint;
use agentui_core::values::display;
use leptos::ev::MouseEvent;
use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, IntersectionObserver};

use super::nearness::Nearness;
use super::notes::Notes;
use crate::hub::api;
use crate::{dom, sight};

#[derive(Clone, Copy)]
struct Loader {
    notes: Notes,
    is_split: Signal<bool>,
}

/// Keeps `html` in `root`, which must start with it, and fetches its chunks as they come near.
pub fn show(notes: Notes, root: NodeRef<Div>, html: Memo<String>, is_split: Signal<bool>) {
    let (loader, drawn) = (Loader { notes, is_split }, StoredValue::new(fingerprint::of_text(&html.read_untracked())));
    Effect::new(move |_| {
        is_split.track();
        let (root, html) = (root.get()?, html.read());
        let print = fingerprint::of_text(&html);
        if drawn.try_update_value(|drawn| std::mem::replace(drawn, print))? != print {
            notes.redraw(|| root.set_inner_html(&html));
            sight::mark(notes.session.hub);
        }
        let nearness = Nearness::new(move |chunk, is_near, observer| {
            chunk.toggle_attribute_with_force("data-near", is_near).ok();
            // A chunk that a fast scroll only passes is not worth colouring.
            if is_near {
                loader.load_after(30, chunk, observer.clone());
            }
        })?;
        dom::within(&root, ".chunk").iter().for_each(|chunk| nearness.watch(chunk));
        Some(nearness)
    });
}

impl Loader {
    fn load_after(self, milliseconds: u32, chunk: Element, observer: IntersectionObserver) {
        dom::after(milliseconds, move || {
            spawn_local(async move { self.load(chunk, observer).await.unwrap_or_default() })
        });
    }

    async fn load(self, chunk: Element, observer: IntersectionObserver) -> Option<()> {
        let layout = if self.is_split.try_get_untracked()? { "split" } else { "unified" };
        // Only lines are fetched again for another layout. The other chunks are those that list their anchors.
        let is_loaded =
            chunk.get_attribute("data-layout").is_some_and(|has| has == layout || chunk.has_attribute("data-anchors"));
        if !chunk.is_connected() || !chunk.has_attribute("data-near") || is_loaded {
            return None;
        }
        chunk.set_attribute("data-layout", layout).ok();
        chunk.set_attribute("aria-busy", "true").ok();
        let reply = api::get(&self.notes.address(layout, &dom::attribute(&chunk, "data-chunk"))?).await;
        if dom::attribute(&chunk, "data-layout") != layout || !chunk.is_connected() {
            return None;
        }
        chunk.remove_attribute("aria-busy").ok();
        chunk.toggle_attribute_with_force("data-failed", reply.is_err()).ok();
        let Ok(html) = reply else {
            chunk.remove_attribute("data-layout").ok();
            self.load_after(1_000, chunk, observer);
            return None;
        };
        self.notes.redraw(|| chunk.set_inner_html(&display(&html)));
        dom::within(&chunk, ".chunk").iter().for_each(|inner| observer.observe(inner));
        go_to(&chunk, &chunk.get_attribute("data-wanted")?)
    }
}

/// A link to a heading, a footnote or a file stays within its own document, so no two documents' anchors clash.
pub fn follow_link(click: &MouseEvent) -> Option<()> {
    let link = dom::target(click)?.closest("a[href^='#']").ok()??;
    let root = link.closest(".markdown, .listing").ok()??;
    click.prevent_default();
    go_to(&root, &dom::attribute(&link, "href")[1..])
}

fn go_to(root: &Element, anchor: &str) -> Option<()> {
    dom::find_all("[data-wanted]").iter().for_each(|chunk| drop(chunk.remove_attribute("data-wanted")));
    let find = |test: &str| root.query_selector(&format!("[{test}=\"{anchor}\"]")).ok().flatten();
    let Some(target) = find("data-anchor") else {
        // Scrolling there fetches the chunk, which then finishes the jump.
        let chunk = find("data-anchors~")?;
        chunk.set_attribute("data-wanted", anchor).ok();
        chunk.scroll_into_view();
        return None;
    };
    target.scroll_into_view();
    target.set_attribute("tabindex", "-1").ok();
    target.unchecked_into::<HtmlElement>().focus().ok()
}
