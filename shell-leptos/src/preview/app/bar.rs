//! The tools above the app: its address, reload, widths, comparing and pointing.

use agentui_core::preview::app::{Availability, Target};
use agentui_frame::port;
use leptos::ev::{Event, FocusEvent, KeyboardEvent};
use leptos::prelude::*;
use web_sys::HtmlInputElement;

use super::{Life, Stage, access};
use crate::icon::{Icon, icon};
use crate::keys;

const WIDTHS: [(&str, Icon, Option<u16>); 4] = [
    ("Fit", Icon::Fit, None),
    ("Phone", Icon::Phone, Some(390)),
    ("Tablet", Icon::Tablet, Some(820)),
    ("Desktop", Icon::Desktop, Some(1280)),
];

pub fn view(stage: Stage) -> AnyView {
    let is_empty = Memo::new(move |_| stage.source().is_none());
    let is_idle = move || stage.life.get() != Life::Live;
    let width = move |(name, symbol, pixels): (&'static str, Icon, Option<u16>)| {
        let title = pixels.map_or_else(|| "Fill the space".to_owned(), |pixels| format!("{name}, {pixels} px wide"));
        let is_chosen = move || (stage.width.get() == pixels).to_string();
        view! {
            <button class="quiet square" aria-label=name title=title aria-pressed=is_chosen on:click=move |_| stage.width.set(pixels)>
                {icon(symbol)}
            </button>
        }
        .into_any()
    };
    let compare = move |is_on| stage.is_comparing.set(is_on);
    let point = move |_| {
        stage.is_pointing.update(|is_on| *is_on = !*is_on);
        if stage.is_pointing.get_untracked() {
            stage.frame.read_value().iter().for_each(|frame| frame.focus());
        }
    };
    // A sign-in through another site cannot happen in a frame, and a tab shares its cookies with this one.
    let own_tab = move || match stage.access.get()? {
        Ok(Availability::Showing(showing)) if !is_empty.get() => {
            Some(port::neighbour(showing.offset) + &stage.path.read())
        }
        Ok(_) | Err(_) => None,
    };
    let is_allowed =
        move || matches!(*stage.access.read(), Some(Ok(Availability::Showing(_)))) && !stage.session.has_ended();
    view! {
        <div class="app-bar">
            <button class="quiet square" aria-label="Reload" title="Reload" disabled=is_empty on:click=move |_| stage.reload()>
                {icon(Icon::Reset)}
            </button>
            {address(stage, is_empty)}
            <a class="button quiet square" aria-label="Open in a tab" title="Open in a tab" target="_blank" rel="noreferrer" href=own_tab hidden=move || own_tab().is_none()>
                {icon(Icon::Outward)}
            </a>
            <button class="quiet square" aria-label="Stop showing this app" title="Stop showing this app, until you allow it again" hidden=move || !is_allowed() on:click=move |_| access::ask(stage, Some(false))>
                {icon(Icon::Lock)}
            </button>
            <div class="widths" role="group" aria-label="Width">{WIDTHS.map(width)}</div>
            <button
                class="quiet"
                title="Hold this, or B, to see the app without the changes"
                aria-pressed=move || stage.is_comparing.get().to_string()
                disabled=is_idle
                on:pointerdown=move |_| compare(true)
                on:pointerup=move |_| compare(false)
                on:pointerleave=move |_| compare(false)
                on:contextmenu=|event| event.prevent_default()
                on:keydown=move |key: KeyboardEvent| matches!(key.key().as_str(), " " | "Enter").then(|| compare(true)).unwrap_or_default()
            >
                {icon(Icon::Eye)}"Original"
            </button>
            <button
                class="point"
                title="Pick an element, to leave a note on it or adjust it"
                aria-pressed=move || stage.is_pointing.get().to_string()
                disabled=move || is_idle() || !stage.session.takes_notes()
                on:click=point
            >
                {icon(Icon::Point)}"Point"
            </button>
        </div>
    }
    .into_any()
}

fn address(stage: Stage, is_empty: Memo<bool>) -> AnyView {
    let shown = Memo::new(move |_| match stage.target.get() {
        Some(target) => target.authority() + &stage.path.read(),
        None => stage.session.definition.read().spec.preview.path.clone().unwrap_or_default(),
    });
    let is_fixed = move || is_empty.get() || stage.target.read().is_none();
    let on_key = move |key: KeyboardEvent| {
        let input: HtmlInputElement = event_target(&key);
        let Some(target) = stage.target.get_untracked().filter(|_| !untrack(is_fixed)) else { return };
        if key.key() == "Enter" && !keys::is_composing(&key) && !keys::is_submit(&key) {
            let path = path_at(&target, input.value().trim());
            input.set_custom_validity(if path.is_some() { "" } else { "Only this app's own pages can be shown here." });
            input.report_validity();
            path.into_iter().for_each(|path| stage.open(path));
        }
    };
    let forgive = |event: Event| event_target::<HtmlInputElement>(&event).set_custom_validity("");
    let put_back = move |event: FocusEvent| {
        let input: HtmlInputElement = event_target(&event);
        input.set_custom_validity("");
        input.set_value(&shown.try_get_untracked().unwrap_or_default());
    };
    view! {
        <input
            type="text"
            aria-label="Address"
            autocomplete="off"
            spellcheck="false"
            readonly=is_fixed
            prop:value=shown
            on:keydown=on_key
            on:input=forgive
            on:blur=put_back
        />
    }
    .into_any()
}

fn path_at(target: &Target, typed: &str) -> Option<String> {
    match typed {
        _ if typed.starts_with('/') => Some(typed.to_owned()),
        _ => target.path_of(typed).or_else(|| target.path_of(&format!("//{typed}"))),
    }
}
