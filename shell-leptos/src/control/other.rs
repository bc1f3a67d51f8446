//! The last row of a select or a multiselect that takes a free answer.

use leptos::prelude::*;

use super::field::Field;

pub fn view(field: Field, takes_several: bool) -> AnyView {
    let free = Memo::new(move |_| field.kind.read_value().free_answer(&field.value.read()).map(str::to_owned));
    // The words stay in the box while an option is chosen, so that a stray click loses nothing.
    let typed = RwSignal::new(String::new());
    Effect::new(move || match free.get() {
        Some(free) if free.trim() != typed.read_untracked().trim() => typed.set(free),
        None if !field.touched.get() => typed.set(String::new()),
        Some(_) | None => {}
    });
    let set = move |text: String| {
        let value = field.kind.read_value().with_free_answer(&field.value.read_untracked(), text);
        field.set(value);
    };
    let kind = if takes_several { "checkbox" } else { "radio" };
    let words = NodeRef::<leptos::html::Input>::new();
    let choose = move |event: leptos::ev::Event| {
        let is_chosen = event_target_checked(&event);
        set(if is_chosen { typed.get_untracked() } else { String::new() });
        field.commit();
        if let Some(words) = words.get_untracked().filter(|_| is_chosen && typed.read_untracked().is_empty()) {
            words.focus().ok();
        }
    };
    let is_chosen = move || free.read().is_some() || !takes_several && field.touched.get() && *field.value.read() == "";
    view! {
        <div class="choice other">
            <input
                type=kind
                name=field.part_id("choice")
                aria-label="Other"
                prop:checked=is_chosen
                on:change=choose
            />
            <input
                type="text"
                node_ref=words
                id=field.part_id("other")
                dir="auto"
                autocomplete="off"
                aria-label=format!("Other: {}", field.label())
                placeholder="Other"
                prop:value=move || typed.get()
                on:input=move |event| {
                    typed.set(event_target_value(&event));
                    set(event_target_value(&event));
                }
                on:blur=move |_| field.commit()
            />
        </div>
    }
    .into_any()
}
