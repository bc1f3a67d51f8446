use agentui_core::content::bind::substitute_in_html;
use agentui_core::content::markdown::Markdown;
use agentui_core::question::{Annotation, Note};
use leptos::ev;
use leptos::html::Div;
use leptos::prelude::*;

use super::notes::Notes;
use super::{chunks, passage};
use crate::dom;

#[derive(Clone, PartialEq)]
struct Selected {
    note: Note,
    /// The selection's bottom left, from the block's top left.
    corner: [f64; 2],
}

pub fn view(notes: Notes, markdown: &Markdown) -> AnyView {
    let (html, bind, session) = (notes.html(markdown.html.as_ref()), markdown.bind, notes.session);
    let html = Memo::new(move |_| if bind { substitute_in_html(&html.read(), &session.values()) } else { html.get() });
    let root = NodeRef::<Div>::new();
    chunks::show(notes, root, html, false.into());
    Effect::new(move || {
        notes.redrawn.track();
        // An image's address has the tab's key in it, which the hub's cached HTML cannot have.
        for image in root.get().iter().flat_map(|root| dom::within(root, "img[data-asset]:not([src])")) {
            image.set_attribute("src", &session.asset_address(&dom::attribute(&image, "data-asset"))).ok();
        }
    });
    let file = StoredValue::new(markdown.read.as_ref().map(|read| read.from.clone()));
    let selected = RwSignal::new(None::<Selected>);
    let look = move || crate::hub::put(selected, &note_for_selection(notes, root, file.get_value()));
    // A finger moves a selection's ends with no pointer event. A mouse's drag must not have the button under it.
    let is_dragging = StoredValue::new(false);
    let listeners = [
        window_event_listener(ev::pointerdown, move |event| is_dragging.set_value(event.pointer_type() == "mouse")),
        window_event_listener(ev::pointerup, move |_| {
            is_dragging.set_value(false);
            look();
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    Effect::new(move || {
        super::SELECTION.with(ArcTrigger::track);
        if !is_dragging.get_value() {
            untrack(look);
        }
    });
    let add = move |_: ev::MouseEvent| {
        selected.get().into_iter().for_each(|selected| notes.add(selected.note));
        selected.set(None);
    };
    let pixels = move |axis: usize| {
        move || format!("{}px", selected.read().as_ref().map_or(0.0, |selected| selected.corner[axis]))
    };
    // Where the keys have got to among the passages, and where their range began.
    let ends = StoredValue::new(None::<[usize; 2]>);
    let choose = move |key: ev::KeyboardEvent| {
        let step = [("ArrowDown", 1), ("ArrowUp", -1)].into_iter().find(|(name, _)| key.key() == *name);
        if let Some(((_, step), root)) = step.zip(root.get()) {
            key.prevent_default();
            ends.set_value(passage::select_next(&root, ends.get_value(), step, key.shift_key()));
        }
    };
    let add_chosen = move |click| {
        look();
        add(click);
    };
    view! {
        <button class="pick-passage small" hidden=move || notes.is_past || !session.takes_notes() on:keydown=choose on:blur=move |_| _ = ends.try_set_value(None) on:click=add_chosen>
            "Note a passage: the arrows choose, and Enter adds the note"
        </button>
        <div class="markdown" node_ref=root inner_html=html.get_untracked()></div>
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

fn note_for_selection(notes: Notes, document: NodeRef<Div>, file: Option<String>) -> Option<Selected> {
    let selection =
        window().get_selection().ok()?.filter(|selection| !selection.is_collapsed() && notes.are_taken())?;
    let (range, document) = (selection.get_range_at(0).ok()?, document.get_untracked()?);
    let lines = passage::selected_lines(&document, &range)?;
    // The style sheet then keeps the other notes' cards out of the selection's text.
    document.toggle_attribute("data-quoting").ok();
    let quote = String::from(selection.to_string()).trim().to_owned();
    document.toggle_attribute("data-quoting").ok();
    let (around, inside) = (notes.root.get_untracked()?.get_bounding_client_rect(), range.get_bounding_client_rect());
    let annotation = Annotation { file, lines: Some(lines), quote: Some(quote), ..Annotation::default() };
    let corner = [inside.left() - around.left(), inside.bottom() - around.top()];
    Some(Selected { note: Note { annotation, ..Note::default() }, corner })
}
