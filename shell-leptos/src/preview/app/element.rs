//! A note on an element of the app: making one, and showing all that the agent will get about the element.

use agentui_core::desk::{Act, Field, Target};
use agentui_core::preview::app::{Adjusted, Element, Noted, ToApp, styles};
use agentui_core::question::{Annotation, Author, Note, NoteStage};
use leptos::prelude::*;

use super::{Stage, adjust};
use crate::parts::live;
use crate::{dom, focus};

/// Only a press on Point lets the app open a note, and then only one.
pub(super) fn add_note(stage: Stage, element: Element) {
    if !stage.is_pointing.get() {
        return;
    }
    stage.is_pointing.set(false);
    let url = match stage.target.get() {
        Some(target) => format!("{}/{}", target.origin(), element.url.strip_prefix('/').unwrap_or_default()),
        None => stage.session.definition.read().spec.preview.path.clone().unwrap_or_default(),
    };
    let element = Element { url, ..element }.bounded();
    let annotation = Annotation { element: Some(Box::new(element)), ..Annotation::default() };
    stage.session.act(Act::AddNote(Box::new(Note { annotation, ..Note::default() })));
}

/// Two sets of controls for one element would fight over it.
pub(super) fn return_to_note(stage: Stage, key: String) {
    if stage.is_pointing.get() && stage.session.notes.read().iter().any(|note| note.key == key) {
        stage.is_pointing.set(false);
        focus::move_to(&stage.session.id.read_value(), &Target::Field(Field::Note(key)));
        reveal_note();
    }
}

/// Shows the note that has the focus. If it does not fit, its head is what matters.
pub(super) fn reveal_note() {
    dom::after_redraw(|| {
        let parts = dom::find_all(".note-card:has(> textarea:focus), .note-heading:has(~ textarea:focus)");
        parts.iter().for_each(|part| dom::reveal(part));
    });
}

/// The notes that are on elements, each with its number.
fn numbered(notes: &[Note]) -> impl Iterator<Item = (usize, &Note, &Element)> {
    let on_elements = notes.iter().filter_map(|note| Some((note, note.annotation.element.as_deref()?)));
    on_elements.zip(1..).map(|((note, element), number)| (number, note, element))
}

/// `None` if it was picked in another app. A mock-up's path is empty.
pub(super) fn noted(stage: Stage, key: &str, element: &Element) -> Option<Noted> {
    let path = stage.target.read().as_ref().map_or(Some(String::new()), |target| target.path_of(&element.url))?;
    Some(Noted { key: key.to_owned(), selector: element.selector.clone(), item: element.item.clone(), path })
}

/// What the app should mark and adjust.
pub(super) fn adjustments(stage: Stage) -> ToApp {
    let notes = stage.session.notes.read();
    let adjusted = |(number, note, element): (usize, &Note, &Element)| {
        let Annotation { styles, replies, resolved, earlier, .. } = &note.annotation;
        // Once the agent has dealt with it, the person must see the app's own style and not their sketch of it.
        let is_sketched = !earlier && !replies.iter().any(|reply| reply.by == Author::Agent);
        let in_order =
            styles::properties().filter_map(|property| Some((property.name, styles.get(property.name)?.to.clone())));
        let noted = noted(stage, &note.key, element)?;
        let styles = in_order.filter(|_| is_sketched).collect();
        (!resolved).then_some(Adjusted { noted, number, is_held: note.stage == NoteStage::Held, styles })
    };
    ToApp::Adjust { elements: numbered(&notes).filter_map(adjusted).collect() }
}

/// For the top of a note's card. It is empty unless the note is on an element.
pub fn description(note: &Note) -> AnyView {
    let Some(element) = note.annotation.element.clone() else { return ().into_any() };
    let Element { selector, text, item, rect, url, viewport, component, source } = *element;
    let (stage, key) = (expect_context::<Stage>(), note.key.clone());
    let number =
        move || numbered(&stage.session.notes.read()).find(|(_, note, _)| note.key == key).map(|(number, ..)| number);
    let written = [component, source].into_iter().flatten().collect::<Vec<_>>().join(" in ");
    let item = item.map(|item| format!("In the item “{item}”")).unwrap_or_default();
    let place = format!(
        "{} × {} at {}, {} in {} × {} · {url}",
        rect.width, rect.height, rect.x, rect.y, viewport.width, viewport.height
    );
    view! {
        <div class="element">
            <b class="number">{number}</b>
            <code class="selector">{selector}</code>
            <q dir="auto">{text}</q>
            <p>{item}</p>
            <p>{written}</p>
            <p>{place}</p>
        </div>
    }
    .into_any()
}

/// For under a note's text: the controls while it can be changed, and the changes that it carries.
pub fn styles(note: &Note) -> AnyView {
    let Some(element) = note.annotation.element.clone() else { return ().into_any() };
    let (stage, key) = (expect_context::<Stage>(), note.key.clone());
    let own = key.clone();
    let note =
        Memo::new(move |_| stage.session.notes.read().iter().find(|note| note.key == own).cloned().unwrap_or_default());
    let is_adjustable = Memo::new(move |_| {
        note.read().stage == NoteStage::Held
            && stage.session.takes_notes()
            && stage.session.definition.read().spec.preview.is_app()
    });
    let change = |(name, change): (&String, &styles::Change)| {
        view! { <li><code>{format!("{name}: {} → {}", change.from, change.to)}</code></li> }
    };
    view! {
        {live(move || is_adjustable.get().then(|| untrack(|| adjust::view(stage, note, key.clone(), &element))))}
        <ul class="style-changes">{live(move || note.read().annotation.styles.iter().map(change).collect_view())}</ul>
    }
    .into_any()
}
