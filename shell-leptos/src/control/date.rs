use agentui_core::control::date::Date;
use leptos::prelude::*;

use super::entry::Entry;
use super::field::Field;

pub fn view(field: Field, date: &Date) -> AnyView {
    Entry { date: Some(date.clone()), ..Entry::new("input") }.view(field, move || field.text())
}
