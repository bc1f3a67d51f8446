//! Keeps the focus and the caret through a redraw, and tells the desk when they could not be kept.

use agentui_core::desk::{Act, Event, Field, Target, control_of};
use js_sys::Reflect;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, FocusOptions, HtmlElement};

use crate::hub::Hub;
use crate::{dom, inbox};

pub const TEXT_FIELD: &str = "textarea, input:not([type=range], [type=checkbox], [type=radio], [type=color])";
const PARTS: &str = "input, textarea, select, button";

/// What had the focus before an event.
pub struct Held {
    element: HtmlElement,
    /// What was in it. A redraw may put something else there.
    value: JsValue,
    question: String,
    /// A selector for the control that it is a part of, and its place among that control's inputs and buttons.
    part: Option<(String, usize)>,
    /// Where `j` and `k` go if this is a row's, and the row leaves.
    place: Option<inbox::Place>,
}

impl Held {
    pub fn now() -> Option<Self> {
        let element: HtmlElement = document().active_element()?.dyn_into().ok()?;
        let part = element.closest("[data-control]").ok().flatten().and_then(|control| {
            let place = dom::within(&control, PARTS).iter().position(|part| *part == element)?;
            Some((format!("[data-control='{}']", dom::attribute(&control, "data-control")), place))
        });
        let (question, place) = (dom::question_of(&element)?, inbox::Place::of(&element));
        Some(Self { value: value_of(&element), question, part, place, element })
    }

    pub fn restore(self, hub: Hub, is_from_outside: bool) {
        let is_dead = |element: &Element| dom::is(element, ":disabled, [readonly]");
        let is_lost = document().active_element().is_none_or(|active| {
            dom::is(&active, "body") || active.is_same_node(Some(&self.element)) && is_dead(&active)
        });
        if !is_lost {
            return;
        }
        if let Some(successor) = self.successor().filter(|successor| !is_dead(successor)) {
            self.hand_over(hub, &successor);
            if document().active_element().as_ref() == Some(&successor) {
                return;
            }
        }
        // A disabled element that keeps the focus gets no keys, and passes none on.
        self.element.blur().ok();
        self.place.iter().for_each(|place| place.keep(&self.question));
        match self.field() {
            Some(field) => hub.act(&self.question, Act::FieldTaken(field, self.value.as_string().unwrap_or_default())),
            None if is_from_outside && !hub.peek(|desk| desk.is_ended_here(&self.question)) => {
                hub.tell(Event::Disturbed)
            }
            None => {}
        }
    }

    /// The same element if it was only moved, or else the one of its kind that was drawn in its place.
    fn successor(&self) -> Option<HtmlElement> {
        if self.element.is_connected() {
            return Some(self.element.clone());
        }
        let kind = |element: &Element| match dom::is(element, TEXT_FIELD) {
            true => dom::is(element, ".entry > *").to_string(),
            false => element.tag_name() + &dom::attribute(element, "type"),
        };
        let in_same_place = || {
            let (control, place) = self.part.as_ref()?;
            dom::within(&dom::find(control)?.into(), PARTS).into_iter().nth(*place).map(Into::into)
        };
        let found = document().get_element_by_id(&self.element.id()).or_else(in_same_place)?;
        let is_alike = kind(&found) == kind(&self.element) && dom::question_of(&found).as_ref() == Some(&self.question);
        found.dyn_into().ok().filter(|_| is_alike)
    }

    fn hand_over(&self, hub: Hub, successor: &HtmlElement) {
        let get = |name: &str| Reflect::get(&self.element, &name.into()).unwrap_or_default();
        let selection = ["selectionStart", "selectionEnd", "selectionDirection"].map(|name| (name, get(name)));
        let read = |value: &JsValue| {
            hub.peek(|desk| desk.read_entry(&self.question, &successor.id(), &value.as_string()?)?.ok())
        };
        // "15." and "15" are one number, but the next digit would make them two.
        if dom::is(successor, ".entry > *")
            && read(&self.value).is_some_and(|typed| read(&value_of(successor)) == Some(typed))
        {
            Reflect::set(successor, &"value".into(), &self.value).ok();
        }
        quietly(successor);
        if dom::is(successor, TEXT_FIELD) {
            selection.iter().for_each(|(name, value)| drop(Reflect::set(successor, &JsValue::from(*name), value)));
        }
    }

    fn field(&self) -> Option<Field> {
        let id = self.element.id();
        // A filter, an address or a length holds nothing to send.
        (dom::is(&self.element, TEXT_FIELD) && !dom::is(&self.element, "[type=search], .app-bar *, .adjust *")).then(
            || match id.strip_prefix("note-") {
                _ if id.contains(':') => Field::Control(control_of(&id).to_owned()),
                Some(key) => Field::Note(key.to_owned()),
                None if id.starts_with("suggestion-") => Field::Suggestion(id["suggestion-".len()..].to_owned()),
                None if id == "comment" => Field::Comment,
                None => Field::Reason,
            },
        )
    }
}

fn value_of(field: &Element) -> JsValue {
    Reflect::get(field, &"value".into()).unwrap_or_default()
}

/// Focuses without scrolling.
pub fn quietly(element: &HtmlElement) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    element.focus_with_options(&options).ok();
}

pub fn move_to(question: &str, target: &Target) {
    let inside = match target {
        Target::Field(Field::Comment) => "#comment".to_owned(),
        Target::Field(Field::Reason) => ".dismissal :is(input, button)".to_owned(),
        Target::Field(Field::Note(key)) => format!("#note-{key}"),
        Target::Field(Field::Suggestion(key)) => format!("#suggestion-{key}"),
        Target::Field(Field::Control(id)) => format!("[data-control='{id}'] :is(input, textarea)"),
        Target::Entry(id) => format!("[id='{id}']"),
        Target::DismissButton => ".dismiss".to_owned(),
    };
    let selector = format!("[data-question='{question}'] {inside}");
    dom::after_redraw(move || _ = dom::focus(&selector));
}
