use leptos::prelude::*;

use super::entry::Entry;
use super::field::Field;

pub fn view(field: Field) -> AnyView {
    let name = Some(format!("{} hex", field.label()));
    let entry = Entry { name, ..Entry::new("entry") };
    view! {
        <input
            id=field.part_id("input")
            type="color"
            aria-describedby=field.described_by()
            prop:value=move || field.text()
            on:input=move |event| field.set(event_target_value(&event).into())
            on:change=move |_| field.commit()
            on:blur=move |_| field.commit()
        />
        {entry.view(field, move || field.text())}
    }
    .into_any()
}
