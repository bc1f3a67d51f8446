//! The controls for a picked element's own style. They live here, and not in the app, which could forge them.

use agentui_core::desk::Act;
use agentui_core::number;
use agentui_core::preview::app::styles::{self, GROUPS, Property, Scale};
use agentui_core::preview::app::{Element, ToApp};
use agentui_core::question::Note;
use leptos::ev::Event;
use leptos::html::Input;
use leptos::prelude::*;
use wasm_bindgen::prelude::wasm_bindgen;

use super::Stage;
use super::element::{noted, reveal_note};
use crate::dom;
use crate::icon::{Icon, icon};
use crate::parts::live;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = CSS)]
    fn supports(property: &str, value: &str) -> bool;
}

#[derive(Clone, Copy)]
struct Row {
    stage: Stage,
    note: Memo<Note>,
    property: &'static Property,
}

pub(super) fn view(stage: Stage, note: Memo<Note>, key: String, element: &Element) -> AnyView {
    let subject = StoredValue::new((key.clone(), element.clone()));
    // A hot reload can change the element's style and tell nobody, so it is also measured as the person comes here.
    let measure = move || {
        let Some((key, element)) = subject.try_get_value() else { return };
        let properties = styles::properties().map(|property| property.name).collect();
        match untrack(|| noted(stage, &key, &element)) {
            Some(noted) => stage.post(&ToApp::Measure { noted, properties }),
            None => drop(stage.measured.write().insert(key, Default::default())),
        }
    };
    Effect::new(move || {
        stage.started.track();
        stage.path.track();
        stage.session.state.track();
        measure();
    });
    let is_found = Memo::new(move |_| stage.measured.read().get(&key).map(|styles| !styles.is_empty()));
    // A new note has the focus before it has its controls, which would be left behind the answer bar.
    Effect::new(move || {
        if is_found.get() == Some(true) {
            reveal_note();
        }
    });
    let group = RwSignal::new(0);
    let tab = move |(place, (name, _)): (usize, &(&'static str, _))| {
        let is_open = move || (group.get() == place).to_string();
        view! { <button class="quiet small" aria-pressed=is_open on:click=move |_| group.set(place)>{*name}</button> }
    };
    let rows = move || match is_found.get() {
        None => ().into_any(),
        Some(false) => view! { <p class="hint">"It is not on the page now."</p> }.into_any(),
        Some(true) => {
            let properties = GROUPS[group.get()].1.iter();
            untrack(|| properties.map(|property| Row { stage, note, property }.view()).collect_view()).into_any()
        }
    };
    view! {
        <div class="adjust" role="group" aria-label="Adjust" on:pointerenter=move |_| measure() on:focusin=move |_| measure()>
            <div class="tabs">{GROUPS.iter().enumerate().map(tab).collect_view()}</div>
            {live(rows)}
        </div>
    }
    .into_any()
}

impl Row {
    fn computed(self) -> String {
        let measured = self.stage.measured.read();
        measured
            .get(&self.note.read().key)
            .and_then(|styles| styles.get(self.property.name))
            .cloned()
            .unwrap_or_default()
    }

    fn shown(self) -> String {
        let (note, name) = (self.note.read(), self.property.name);
        let styles = &note.annotation.styles;
        styles
            .get(name)
            .or(styles::shorthand_over(styles, name))
            .map_or_else(|| self.computed(), |change| change.to.clone())
    }

    fn set(self, to: Option<String>) {
        let Some(Note { key, mut annotation, .. }) = self.note.try_get_untracked() else { return };
        styles::adjust(&mut annotation.styles, self.property.name, &untrack(|| self.computed()), to);
        self.stage.session.act(Act::AmendNote(key, Box::new(annotation)));
    }

    /// False if `text` is no value of this property.
    fn take(self, text: &str) -> bool {
        let value = self.property.read(text).filter(|value| supports(self.property.name, value));
        value.map(|value| self.set(Some(value))).is_some()
    }

    fn view(self) -> AnyView {
        let Property { name, label, scale } = *self.property;
        let (shown, entry, is_invalid) =
            (Memo::new(move |_| self.shown()), NodeRef::<Input>::new(), RwSignal::new(false));
        let show = move || {
            entry.get_untracked()?.set_value(&shown.try_get_untracked()?);
            is_invalid.try_set(false)
        };
        // "1" already means 1px, and rewriting it would move the caret.
        Effect::new(move |_| {
            drop(shown.get());
            entry.get().filter(|entry| !dom::is(entry, ":focus")).and_then(|_| show())
        });
        // Typing "12pz" passes through 1 and 12, which were never meant.
        let before = StoredValue::new(None::<String>);
        let remember = move |_| {
            before.set_value(self.note.read_untracked().annotation.styles.get(name).map(|change| change.to.clone()))
        };
        let finish = move |_| {
            if is_invalid.try_get_untracked() == Some(true) {
                self.set(before.get_value());
            }
            show();
        };
        let is_changed = move || self.note.read().annotation.styles.contains_key(name);
        let input = match scale {
            Scale::Length(min, max, step) => self.slider(shown, [min, max, step]),
            Scale::Weight => self.slider(shown, [100.0, 900.0, 100.0]),
            Scale::Color => self.picker(shown),
        };
        view! {
            <div class="property" class:touched=is_changed>
                <span>{label}</span>
                {input}
                <input
                    type="text"
                    node_ref=entry
                    aria-label=format!("{label} value")
                    aria-invalid=move || is_invalid.get().to_string()
                    autocomplete="off"
                    spellcheck="false"
                    on:input=move |event: Event| is_invalid.set(!self.take(&event_target_value(&event)))
                    on:focus=remember
                    on:blur=finish
                />
                <button class="quiet square" class:absent=move || !is_changed() aria-label=format!("Reset {label}") on:click=move |_| self.set(None)>
                    {icon(Icon::Reset)}
                </button>
            </div>
        }
        .into_any()
    }

    fn slider(self, shown: Memo<String>, [min, max, step]: [f64; 3]) -> AnyView {
        let first_number = |text: &str| number::parse(text.split(' ').next()?.trim_end_matches("px"));
        // A wide element must be able to grow too.
        let max = match self.property.scale {
            Scale::Length(..) => max.max((first_number(&self.computed()).unwrap_or_default() * 1.5).ceil()),
            Scale::Weight | Scale::Color => max,
        };
        let value = move || first_number(&shown.read()).unwrap_or_default().clamp(min, max);
        view! {
            <div class="slider" style=("--at", move || number::fraction(value(), min, max).to_string())>
                <input
                    type="range"
                    min=min.to_string()
                    max=max.to_string()
                    step=step.to_string()
                    aria-label=self.property.label
                    aria-valuetext=shown
                    prop:value=value
                    on:input=move |event: Event| _ = self.take(&event_target_value(&event))
                />
                <span class="track"></span><span class="fill"></span><span class="thumb"></span>
            </div>
        }
        .into_any()
    }

    fn picker(self, shown: Memo<String>) -> AnyView {
        let opaque = move || shown.read().get(..7).filter(|hex| hex.starts_with('#')).unwrap_or("#000000").to_owned();
        // The picker has no opacity, so the element keeps its own, unless that would leave the colour unseen.
        let opacity = move || {
            shown
                .read()
                .strip_prefix('#')
                .and_then(|hex| hex.get(6..8))
                .filter(|alpha| *alpha != "00")
                .unwrap_or_default()
                .to_owned()
        };
        let pick = move |event: Event| _ = self.take(&(event_target_value(&event) + &untrack(opacity)));
        view! { <input type="color" aria-label=self.property.label prop:value=opaque on:input=pick /> }.into_any()
    }
}
