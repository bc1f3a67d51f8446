use agentui_core::control::select::{Choice, Select};
use leptos::prelude::*;

use super::field::Field;
use crate::parts::{self, live};

/// Options with descriptions are listed in full, unless there are too many to take in.
const MOST_LISTED: usize = 8;

/// Also says whether it is a list. `is_interview` is for a form of questions, in which it should look like a
/// multiselect; among settings a menu saves room.
pub fn view(field: Field, select: &Select, is_interview: bool) -> (AnyView, bool) {
    let is_described = select.options.iter().any(|option| option.description.is_some());
    let has_no_menu = select.other || select.required || select.options.iter().any(|option| option.image.is_some());
    let is_listed = has_no_menu || (is_described || is_interview) && select.options.len() <= MOST_LISTED;
    (if is_listed { list(field, select) } else { menu(field, select) }, is_listed)
}

fn menu(field: Field, select: &Select) -> AnyView {
    let option = |choice: &Choice| {
        let value = choice.value.clone();
        view! { <option value=choice.value.clone() prop:selected=move || *field.value.read() == value>{choice.label().to_owned()}</option> }
    };
    let choices = select.options.clone();
    let about = move || choices.iter().find(|choice| *field.value.read() == choice.value)?.description.clone();
    view! {
        <select id=field.part_id("input") aria-describedby=field.described_by() on:change=move |event| field.pick(event_target_value(&event).into())>
            {select.options.iter().map(option).collect_view()}
        </select>
        {live(move || about().map(|text| view! { <p class="about" dir="auto">{text}</p> }))}
    }
    .into_any()
}

fn list(field: Field, select: &Select) -> AnyView {
    let option = |choice: &Choice| {
        let mark = (select.recommended.as_ref() == Some(&choice.value)).then(|| parts::pill("plain", "Recommended"));
        view! { <label class="choice">{radio(field, choice)}{caption(field, choice, None)}{mark}</label> }
    };
    view! {
        <div class="choices" role="radiogroup" aria-labelledby=field.part_id("label") aria-describedby=field.described_by()>
            {select.options.iter().map(option).collect_view()}
            {select.other.then(|| super::other::view(field, false))}
        </div>
    }
    .into_any()
}

/// It listens for clicks and not changes, so that choosing the suggested option counts as a choice.
pub fn radio(field: Field, choice: &Choice) -> AnyView {
    let (value, picked) = (choice.value.clone(), choice.value.clone());
    view! {
        <input
            type="radio"
            name=field.part_id("choice")
            prop:checked=move || *field.value.read() == value
            on:click=move |_| field.pick(picked.clone().into())
        />
    }
    .into_any()
}

/// An option's picture, and its label over its description and any other remark.
pub fn caption(field: Field, choice: &Choice, remark: Option<&String>) -> AnyView {
    let lines = remark.into_iter().chain(&choice.description).map(|text| view! { <small>{parts::prose(text)}</small> });
    let picture =
        choice.image.as_ref().map(|image| parts::picture(&field.session.asset_address(image), choice.label()));
    view! { {picture}<span class="caption" dir="auto"><span>{choice.label().to_owned()}</span>{lines.collect_view()}</span> }
        .into_any()
}
