use agentui_core::control::text::Text;
use leptos::prelude::*;

use super::field::Field;

pub fn view(field: Field, text: &Text) -> AnyView {
    let element = if text.multiline {
        view! { <textarea rows="3"></textarea> }.into_any()
    } else {
        view! { <input type="text" autocomplete="off" /> }.into_any()
    };
    let ends_on_enter = !text.multiline;
    let on_key = move |key: leptos::ev::KeyboardEvent| {
        if ends_on_enter && key.key() == "Enter" && !crate::keys::is_composing(&key) {
            field.commit();
        }
    };
    element
        .add_any_attr(view! {
            <{..}
                id=field.part_id("input")
                dir="auto"
                aria-required=text.required.to_string()
                placeholder=text.placeholder.clone()
                aria-describedby=field.described_by()
                prop:value=move || field.text()
                on:input=move |event| field.set(event_target_value(&event).into())
                on:blur=move |_| field.commit()
                on:keydown=on_key
            />
        })
        .into_any()
}
