//! The form, and the row that every control sits in.

mod color;
mod compare;
mod date;
mod entry;
mod field;
mod multiselect;
mod number;
mod other;
mod rank;
mod select;
mod slider;
mod text;
mod toggle;
mod vector;

use agentui_core::control::{Control, Kind};
use agentui_core::desk::Act;
use leptos::prelude::*;

use crate::icon::{Icon, icon};
use crate::parts::{self, live};
use crate::question::Session;
use field::{Changes, Field};

#[derive(Clone, PartialEq)]
enum Item {
    Heading(String),
    /// Controls without a group, after some that have one.
    Divider,
    Control(Box<Control>),
}

impl Item {
    fn key(&self) -> String {
        match self {
            Self::Heading(name) => format!("#{name}"),
            Self::Divider => String::new(),
            Self::Control(control) => serde_json::to_string(control).unwrap_or_default(),
        }
    }
}

pub fn form(session: Session) -> AnyView {
    let items = move || {
        let mut items = Vec::new();
        for (group, controls) in session.definition.read().spec.groups() {
            items.extend(
                group.map(|name| Item::Heading(name.to_owned())).or((!items.is_empty()).then_some(Item::Divider)),
            );
            items.extend(controls.into_iter().map(|control| Item::Control(Box::new(control.clone()))));
        }
        items
    };
    let changes = Changes::follow(session);
    let draw = move |item| match item {
        Item::Heading(name) => view! { <h2 class="group-heading" dir="auto">{name}</h2> }.into_any(),
        Item::Divider => view! { <hr /> }.into_any(),
        Item::Control(control) => row(Field::new(session, changes, &control), &control),
    };
    let counts = Memo::new(move |_| session.shown.with(|shown| (shown.touched.len(), shown.values.len())));
    let summary = move || match counts.get() {
        (0, _) if session.has_ended() => "Everything was left as suggested.".to_owned(),
        // A client's own form has no way to say what was left untouched.
        (0, _) if session.row.read().hook.is_some() => String::new(),
        (0, _) => "The agent is told what you leave untouched.".to_owned(),
        (touched, all) => format!("You set {touched} of {all}."),
    };
    let reset_all = move |_| session.act(Act::Reset(session.values().keys().cloned().collect()));
    // Every slider's entry is as wide as the widest needs to be, so that their tracks line up and hold still.
    let widest_readout = move || {
        let readout = |control: &Control| {
            if let Kind::Slider(slider) = &control.kind { slider::readout_length(slider) } else { 0 }
        };
        session.definition.read().spec.controls.iter().map(readout).max().unwrap_or(0).to_string()
    };
    view! {
        <fieldset class="form" aria-label="Controls" style=("--readout", widest_readout) disabled=move || !session.is_open()>
            <For each=items key=Item::key children=draw />
            <div class="form-foot">
                <span>{live(summary)}</span>
                <button class="quiet small" class:absent=move || counts.get().0 == 0 || session.has_ended() on:click=reset_all>
                    "Reset all"
                </button>
            </div>
        </fieldset>
    }
    .into_any()
}

/// Such a label would wrap badly in the narrow column, so it goes above its control.
fn is_sentence(label: &str) -> bool {
    const LONGEST_NAME: usize = 40;
    label.ends_with(['?', '？', '؟']) || label.chars().count() > LONGEST_NAME
}

fn row(field: Field, control: &Control) -> AnyView {
    let is_sentence = is_sentence(&control.label);
    let is_list = |control: &Control| match &control.kind {
        Kind::Select(select) => select.other || select.required,
        kind => matches!(kind, Kind::Multiselect(_)),
    };
    let has_list = || field.session.definition.read_untracked().spec.controls.iter().any(is_list);
    // The flag says whether it takes the row's whole width, under its label.
    let (input, is_block) = match &control.kind {
        Kind::Slider(slider) => (slider::view(field, slider), false),
        Kind::Number(number) => (number::view(field, number), false),
        Kind::Select(select) => select::view(field, select, is_sentence || has_list()),
        Kind::Toggle(_) => (toggle::view(field), false),
        Kind::Color(color) => (color::view(field, color), false),
        Kind::Text(text) => (text::view(field, text), text.multiline),
        Kind::Vector(vector) => (vector::view(field, vector), false),
        Kind::Multiselect(multiselect) => (multiselect::view(field, multiselect), true),
        Kind::Rank(rank) => (rank::view(field, rank), true),
        Kind::Date(date) => (date::view(field, date), false),
        Kind::Compare(compare) => (compare::view(field, compare), true),
    };
    let kind = control.kind.clone();
    let lacking = move || {
        let why = field.session.shows_lacking.get().then(|| kind.constraint().lacking(&field.value.read()))??;
        Some(view! { <p class="entry-problem" role="alert">{why}</p> })
    };
    let is_required = control.kind.constraint().lacking(&control.kind.constraint().fallback()).is_some();
    let description = control
        .description
        .as_ref()
        .map(|text| view! { <p class="about" id=field.part_id("about") dir="auto">{parts::prose(text)}</p> });
    view! {
        <div class="control" class:block=is_block || is_sentence class:required=is_required class:pushed=move || field.is_pushed() data-control=control.id.clone()>
            <label id=field.part_id("label") for=field.part_id("input") dir="auto">{control.label.clone()}</label>
            <div class="input">{input}{live(lacking)}</div>
            {situation(field)}
            {description}
        </div>
    }
    .into_any()
}

/// One button for both states, so that it keeps the focus. Pressing "suggested" agrees with the suggestion.
fn situation(field: Field) -> AnyView {
    let can_reset = Memo::new(move |_| field.touched.get() || field.has_rejected_entry());
    let press = move |_| if can_reset.get() { field.reset() } else { field.pick(field.value.get()) };
    let is_unsuggested = Memo::new(move |_| {
        !can_reset.get() && field.kind.read_value().constraint().lacking(&field.value.read()).is_some()
    });
    let text = move || match (can_reset.get(), field.session.has_ended()) {
        (true, false) => view! { {icon(Icon::Reset)}"Reset" }.into_any(),
        (true, true) => "yours".into_any(),
        (false, _) => "suggested".into_any(),
    };
    let hint = move || {
        if can_reset.get() {
            "Go back to having no opinion"
        } else {
            "The agent's suggestion. Press to make it your choice"
        }
    };
    view! {
        <button class="standing quiet small" class:absent=is_unsuggested class:touched=can_reset title=hint aria-describedby=field.part_id("label") on:click=press>
            {live(text)}
        </button>
    }
    .into_any()
}
