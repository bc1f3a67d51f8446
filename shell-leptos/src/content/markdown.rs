use agentui_core::content::bind::substitute_in_html;
use agentui_core::content::markdown::Markdown;
use agentui_core::question::{Annotation, Note};
use leptos::ev;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node};

use super::chunks;
use super::notes::Notes;
use crate::dom;

#[derive(Clone)]
struct Selected {
    note: Note,
    /// The selection's bottom left, from the block's top left.
    corner: [f64; 2],
}

pub fn view(notes: Notes, markdown: &Markdown) -> AnyView {
    let (html, bind, session) = (markdown.html.clone().unwrap_or_default(), markdown.bind, notes.session);
    let html = Memo::new(move |_| if bind { substitute_in_html(&html, &session.values()) } else { html.clone() });
    let root = NodeRef::<Div>::new();
    chunks::load_as_they_near(notes, root, false.into());
    Effect::new(move || {
        html.track();
        notes.redrawn.track();
        // An image's address has the tab's key in it, which the hub's cached HTML cannot have.
        for image in root.get().iter().flat_map(|root| dom::within(root, "img[data-asset]:not([src])")) {
            image.set_attribute("src", &session.asset_address(&dom::attribute(&image, "data-asset"))).ok();
        }
    });
    let file = markdown.read.as_ref().map(|read| read.from.clone());
    let selected = RwSignal::new(None::<Selected>);
    let look = move || selected.set(note_for_selection(notes, file.as_deref(), bind));
    let again = look.clone();
    let listeners =
        [window_event_listener(ev::pointerup, move |_| look()), window_event_listener(ev::keyup, move |_| again())];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    let add = move |_| {
        selected.get().into_iter().for_each(|selected| notes.add(selected.note));
        selected.set(None);
    };
    let pixels = move |axis: usize| {
        move || format!("{}px", selected.read().as_ref().map_or(0.0, |selected| selected.corner[axis]))
    };
    view! {
        <div class="markdown" node_ref=root inner_html=html></div>
        <button
            class="add-note primary small"
            hidden=move || selected.read().is_none()
            style=("--top", pixels(1))
            style=("--left", pixels(0))
            on:pointerdown=|event| event.prevent_default()
            on:click=add
        >
            "Add note"
        </button>
    }
    .into_any()
}

fn note_for_selection(notes: Notes, file: Option<&str>, is_bound: bool) -> Option<Selected> {
    let (selection, root) = (window().get_selection().ok()??, notes.root.get_untracked()?);
    let quote = String::from(selection.to_string());
    let range = selection
        .get_range_at(0)
        .ok()
        .filter(|_| !quote.trim().is_empty() && untrack(|| notes.session.takes_notes()))?;
    let block_of = |node: Node| {
        let element = node.dyn_ref::<Element>().cloned().or(node.parent_element())?;
        element.closest("[data-lines]").ok()?.filter(|block| root.contains(Some(block)))
    };
    let first = block_of(range.start_container().ok()?)?;
    // A triple click ends at the very start of the next block.
    let last = block_of(range.end_container().ok()?).filter(|_| range.end_offset() != Ok(0)).unwrap_or(first.clone());
    let line =
        |block: &Element, end: usize| dom::attribute(block, "data-lines").split(' ').nth(end)?.parse::<u32>().ok();
    let outermost = last.closest("div[data-lines]").ok()??;
    let (around, inside) = (root.get_bounding_client_rect(), range.get_bounding_client_rect());
    let annotation = Annotation {
        file: file.map(str::to_owned),
        lines: Some([line(&first, 0)?, line(&last, 1)?]),
        quote: Some(quote.trim().to_owned()),
        ..Annotation::default()
    };
    // Bound text is drawn again at every change, so its notes stay below it.
    let after = (!is_bound).then(|| format!("div[data-lines='{}']", dom::attribute(&outermost, "data-lines")));
    let corner = [inside.left() - around.left(), inside.bottom() - around.top()];
    Some(Selected { note: Note { annotation, after, ..Note::default() }, corner })
}
