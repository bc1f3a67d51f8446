use agentui_core::control::rank::Rank;
use agentui_core::values::display;
use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::prelude::*;

use super::field::Field;
use super::select::caption;
use crate::dom;
use crate::icon::{Icon, icon};

pub fn view(field: Field, rank: &Rank) -> AnyView {
    let options = rank.options.clone();
    let order = move || field.items().iter().map(display).collect::<Vec<_>>();
    let carried = RwSignal::new(None::<String>);
    let put = move |value: &str, place: usize| {
        let mut items = field.items();
        items.retain(|item| item != value);
        items.insert(place.min(items.len()), value.into());
        // A press that moves nothing sets nothing.
        if items != field.items() {
            field.set(items.into());
        }
    };
    // The list holds the pointer, since the row itself is moved in the document and would lose it.
    let carry = move |event: PointerEvent| {
        let (Some(value), Some(list)) = (carried.get(), dom::target(&event)) else { return };
        let above = dom::within(&list, "li")
            .iter()
            .filter(|row| row.get_bounding_client_rect().bottom() < f64::from(event.client_y()))
            .count();
        put(&value, above);
    };
    let drop_it = move |_| {
        carried.set(None);
        field.commit();
    };
    let row = move |value: String| {
        let place = options.iter().position(|option| option.value == value)?;
        let (option, id, value) = (&options[place], field.part_id(&place.to_string()), StoredValue::new(value));
        let lift = move |event: PointerEvent| {
            let list =
                dom::target(&event).and_then(|handle| handle.closest("ol").ok()?).filter(|_| field.session.is_open());
            if list.is_some_and(|list| list.set_pointer_capture(event.pointer_id()).is_ok()) {
                carried.set(Some(value.get_value()));
                field.hold();
            }
        };
        let position = move || order().iter().position(|item| *item == *value.read_value()).unwrap_or_default();
        let selector = format!("[id='{id}']");
        let on_key = move |event: KeyboardEvent| {
            let step = match event.key().as_str() {
                "ArrowUp" => -1,
                "ArrowDown" => 1,
                _ => return,
            };
            event.prevent_default();
            put(&value.get_value(), position().saturating_add_signed(step));
            field.commit();
            let selector = selector.clone();
            leptos::task::spawn_local(async move {
                leptos::task::tick().await;
                dom::focus(&selector);
            });
        };
        let label = option.label().to_owned();
        Some(view! {
            <li class="choice" class:carried=move || carried.get() == Some(value.get_value())>
                {caption(field, option, None)}
                <button
                    id=id
                    class="quiet square handle"
                    title="Drag, or use the arrow keys"
                    aria-label=move || format!("Move {label}, now number {}", position() + 1)
                    on:pointerdown=lift
                    on:keydown=on_key
                >
                    {icon(Icon::Grip)}
                </button>
            </li>
        })
    };
    view! {
        <ol class="choices rank" aria-labelledby=field.part_id("label") on:pointermove=carry on:lostpointercapture=drop_it>
            <For each=order key=String::clone children=row />
        </ol>
    }
    .into_any()
}
