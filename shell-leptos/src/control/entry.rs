//! A typed field that keeps what it cannot accept, and says why beside it.
//!
//! It is a text field even for numbers. The browser's number field turns "1,5" into 15, and the wheel can change it.

use agentui_core::control::date::Date;
use agentui_core::control::number::Bounds;
use agentui_core::{number, values};
use leptos::ev::KeyboardEvent;
use leptos::html::Input;
use leptos::prelude::*;

use super::field::Field;
use crate::parts::live;

#[derive(Default)]
pub struct Entry {
    /// Names its element among the control's.
    pub part: String,
    /// Which of a vector's numbers it holds.
    pub component: usize,
    /// For an input that the control's label does not point to.
    pub name: Option<String>,
    /// Makes it a number field.
    pub bounds: Option<Bounds>,
    /// Makes it the browser's date field.
    pub date: Option<Date>,
    pub prefix: Option<String>,
    pub unit: Option<String>,
}

/// Stands for a date with a part missing, which the browser would report as no date at all.
const PARTIAL_DATE: &str = "an unfinished date";

fn held(input: &web_sys::HtmlInputElement) -> String {
    if input.validity().bad_input() { PARTIAL_DATE.to_owned() } else { input.value() }
}

impl Entry {
    pub fn new(part: &str) -> Self {
        Self { part: part.to_owned(), ..Self::default() }
    }

    pub fn number(part: &str, bounds: Bounds, unit: Option<&String>) -> Self {
        Self { bounds: Some(bounds), unit: unit.cloned(), ..Self::new(part) }
    }

    /// An entry for a control that holds one number.
    pub fn whole_value(self, field: Field) -> AnyView {
        self.view(field, move || number::exact(field.number()))
    }

    /// `shown` is the text for the current value.
    pub fn view(self, field: Field, shown: impl Fn() -> String + 'static) -> AnyView {
        let (id, problem_id) = (field.part_id(&self.part), field.part_id(&format!("{}-problem", self.part)));
        let (component, bounds) = (self.component, self.bounds);
        let (part, input) = (StoredValue::new(self.part.clone()), NodeRef::<Input>::new());
        let read = move |text: &str| field.kind.read_value().read_entry(component, text, &field.value.read_untracked());
        let own_id = id.clone();
        let rejected = Memo::new(move |_| {
            field.session.draft.read().rejected.get(&own_id).map(values::exact).filter(|_| !field.session.has_ended())
        });
        // What the field holds, which sets its width so that no digit is out of sight.
        let text = RwSignal::new(String::new());
        Effect::new(move || {
            let (Some(input), rejected, shown) = (input.get(), rejected.get(), shown()) else { return };
            // "1.50" already means 1.5, and rewriting it would move the caret.
            let is_in_step = rejected.is_none() && read(&held(&input)) == Some(Ok(field.value.get()));
            let wanted = rejected.unwrap_or(shown);
            if !is_in_step && held(&input) != wanted {
                input.set_value(&wanted);
            }
            text.set(held(&input));
        });
        let take = move |typed: String| {
            if let Some(part) = part.try_get_value() {
                text.set(typed.clone());
                field.type_in(&part, typed);
            }
        };
        let on_key = move |key: KeyboardEvent| {
            let direction = [("ArrowUp", 1.0), ("ArrowDown", -1.0)].into_iter().find(|(name, _)| *name == key.key());
            let (Some((_, direction)), Some(bounds), Some(input)) = (direction, bounds, input.get()) else { return };
            key.prevent_default();
            let next = number::exact(bounds.stepped(number::parse(&input.value()).unwrap_or_default(), direction));
            input.set_value(&next);
            take(next);
        };
        let bound = |pick: fn(Bounds) -> Option<f64>| bounds.and_then(pick).map(number::exact);
        let described_by = {
            let problem_id = problem_id.clone();
            move || if rejected.read().is_some() { Some(problem_id.clone()) } else { field.described_by() }
        };
        let kind = if self.date.is_some() { "date" } else { "text" };
        let message = Memo::new(move |_| read(rejected.read().as_ref()?)?.err());
        // A phone's decimal keys have no minus, and in many countries no point.
        let has_no_minus = bounds.and_then(|bounds| bounds.min).is_some_and(|min| min >= 0.0);
        let is_whole = bounds.and_then(|bounds| bounds.step).is_some_and(|step| step.fract() == 0.0);
        view! {
            <span class="entry" class:invalid=move || rejected.read().is_some() style=("--length", move || text.read().chars().count().to_string())>
                {self.prefix.clone().map(|prefix| view! { <span class="affix" aria-hidden="true">{prefix}</span> })}
                <input
                    node_ref=input
                    id=id
                    type=kind
                    min=self.date.as_ref().and_then(|date| date.min.clone())
                    max=self.date.as_ref().and_then(|date| date.max.clone())
                    role=bounds.map(|_| "spinbutton")
                    inputmode=(has_no_minus && is_whole).then_some("decimal")
                    aria-valuemin=bound(|bounds| bounds.min)
                    aria-valuemax=bound(|bounds| bounds.max)
                    aria-valuenow=move || bounds.and(number::parse(&text.read())).map(number::exact)
                    autocomplete="off"
                    spellcheck="false"
                    aria-label=self.name.clone()
                    aria-invalid=move || rejected.read().is_some().to_string()
                    aria-describedby=described_by
                    on:input=move |event: leptos::ev::Event| take(held(&event_target(&event)))
                    on:blur=move |event: leptos::ev::FocusEvent| {
                        // A date field sends no input event until its date is whole.
                        let typed = held(&event_target(&event));
                        if typed == PARTIAL_DATE || rejected.try_get_untracked().flatten().is_some_and(|text| text == PARTIAL_DATE) {
                            take(typed);
                        }
                        field.commit();
                    }
                    on:keydown=on_key
                    on:keyup=move |key| matches!(key.key().as_str(), "Enter" | "ArrowUp" | "ArrowDown").then(|| field.commit()).unwrap_or_default()
                />
                {self.unit.clone().map(|unit| view! { <span class="affix">{unit}</span> })}
            </span>
            {live(move || message.get().map(|message| view! { <p class="entry-problem" id=problem_id.clone() role="alert">{message}</p> }))}
        }
        .into_any()
    }
}
