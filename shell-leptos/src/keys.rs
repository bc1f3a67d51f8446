//! Keyboard shortcuts. Each presses something that is on the page, so a key can do nothing that a click cannot.

use std::cell::Cell;

use agentui_core::desk::{Effect, Event, Key, Place, Shortcut};
use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement, HtmlInputElement};

use crate::content::stepping::{self, Stop};
use crate::focus::TEXT_FIELD;
use crate::hub::Hub;
use crate::route::{Page, Router};
use crate::{dom, inbox};

const SHORTCUTS: [(&[&str], &str); 10] = [
    (&["1", "…", "9"], "Pick an option that shows its digit"),
    (&["Ctrl or ⌘", "Enter"], "Submit the form, or send the comment that you are writing"),
    (&["c"], "Write a comment"),
    (&["d"], "Dismiss the question"),
    (&["n"], "Go to the next waiting question"),
    (&["i"], "Go to the inbox"),
    (&["j", "k"], "Move down and up the inbox, or to the next and the previous file"),
    (&["]", "["], "Go to the next and the previous change"),
    (&["b"], "While held, show the app without the changes"),
    (&["?"], "Show these keys"),
];

thread_local! {
    /// What the desk made of the key that is on its way through the page.
    static SHORTCUT: Cell<Option<Shortcut>> = const { Cell::new(None) };
}

/// The desk hears each key first, so that it can stop one. A shortcut runs last, so that an element can take its key.
pub fn start(hub: Hub, router: Router) {
    dom::listen_first("keydown", move |event: KeyboardEvent| {
        SHORTCUT.set(None);
        match describe(&event).and_then(|key| hub.ask(Event::Key(key))) {
            Some(Effect::Run(shortcut)) => SHORTCUT.set(Some(shortcut)),
            Some(Effect::SwallowKey) => {
                event.prevent_default();
                event.stop_immediate_propagation();
            }
            _ => {}
        }
    });
    window_event_listener(ev::keydown, move |event| {
        let Some(shortcut) = SHORTCUT.take().filter(|_| !event.default_prevented()) else { return };
        match (shortcut, run(shortcut, hub, router)) {
            (Shortcut::TypeNumber, _) => {}
            (_, Some(())) => event.prevent_default(),
            // With nothing for it to press, it was more likely the start of a word.
            (Shortcut::Pick(_) | Shortcut::Comment | Shortcut::Dismiss, None) => hub.tell(Event::Typed),
            (_, None) => {}
        }
    });
}

/// Safari ends a composition before the Enter that confirms it, and marks that key only by its code.
pub fn is_composing(key: &KeyboardEvent) -> bool {
    key.is_composing() || key.key_code() == 229
}

/// Ctrl or Cmd with Enter, outside an input method's composition.
pub fn is_submit(key: &KeyboardEvent) -> bool {
    key.key() == "Enter" && (key.ctrl_key() || key.meta_key()) && !is_composing(key)
}

fn describe(event: &KeyboardEvent) -> Option<Key> {
    // A browser that fills in a field sends a keydown with no key.
    let name = js_sys::Reflect::get(event, &"key".into()).ok()?.as_string()?;
    let target = dom::target(event)?;
    let place = match () {
        _ if dom::find(dom::OVERLAY).is_some() => Place::Dialog,
        _ if dom::is(&target, ".dismissal input") => Place::Reason,
        _ if dom::is(&target, TEXT_FIELD) || dom::is(&target, "select") => Place::Field,
        _ if dom::is(&target, "[type=range]") => Place::Slider,
        _ if dom::is(&target, "a, button, input, summary") => Place::Button,
        _ => Place::Elsewhere,
    };
    Some(Key {
        name: if is_composing(event) { "Process".to_owned() } else { name },
        has_control: event.ctrl_key() || event.meta_key(),
        has_alt: event.alt_key(),
        is_repeat: event.repeat(),
        place,
        about: scope().and_then(|scope| dom::question_of(&scope)),
    })
}

/// The row that has the focus, or else the question that is shown in full.
fn scope() -> Option<Element> {
    let row = document().active_element().and_then(|focused| focused.closest(".row").ok()?);
    row.or_else(|| dom::find(".question").map(Into::into))
}

/// `None` if there was nothing for it to do.
fn run(shortcut: Shortcut, hub: Hub, router: Router) -> Option<()> {
    let find = |selector: &str| dom::within(&scope()?, selector).into_iter().next();
    match shortcut {
        Shortcut::Pick(digit) => {
            find(&format!(":not([hidden]) > .options .option[aria-keyshortcuts='{digit}']"))?.click()
        }
        Shortcut::Submit => find(".submits .option.primary")?.click(),
        Shortcut::Comment => find("#comment")?.focus().ok()?,
        Shortcut::Dismiss => find(".dismiss")?.click(),
        Shortcut::Next => router.go(Page::Question(next_waiting(hub, router)?)),
        Shortcut::Inbox => router.go(Page::Inbox),
        Shortcut::Down | Shortcut::Up => stepping::step(Stop::File, shortcut == Shortcut::Down)
            .or_else(|| inbox::step(shortcut == Shortcut::Down))?,
        Shortcut::NextChange | Shortcut::PreviousChange => {
            stepping::step(Stop::Change, shortcut == Shortcut::NextChange)?
        }
        Shortcut::Help => show_help(),
        Shortcut::TypeNumber => {
            let entry: HtmlInputElement = find(".slider:focus-within + .entry input")?.unchecked_into();
            entry.focus().ok()?;
            entry.select();
        }
    }
    Some(())
}

fn next_waiting(hub: Hub, router: Router) -> Option<String> {
    let (waiting, current) = (hub.waiting(), router.question_id());
    let after_current = waiting.iter().position(|row| Some(&row.id) == current.as_ref()).map_or(0, |place| place + 1);
    waiting.get(after_current).or(waiting.first()).map(|row| row.id.clone())
}

fn dialog() -> Option<HtmlDialogElement> {
    dom::find("dialog.keys")?.dyn_into().ok()
}

pub fn show_help() {
    dialog().map(|dialog| dialog.show_modal());
}

pub fn help() -> impl IntoView {
    let line = |(keys, meaning): (&'static [&'static str], &'static str)| {
        let key = |name: &&'static str| {
            if *name == "…" { name.into_any() } else { view! { <kbd>{*name}</kbd> }.into_any() }
        };
        view! { <dt>{keys.iter().map(key).collect_view()}</dt><dd>{meaning}</dd> }
    };
    view! {
        <dialog class="keys" aria-labelledby="keys-heading">
            <h2 id="keys-heading">"Keyboard shortcuts"</h2>
            <dl>{SHORTCUTS.map(line)}</dl>
            <button on:click=|_| dialog().iter().for_each(HtmlDialogElement::close)>"Close"</button>
        </dialog>
    }
}
