use agentui_core::control::vector::Vector;
use agentui_core::values;
use leptos::prelude::*;

use super::entry::Entry;
use super::field::Field;

pub fn view(field: Field, vector: &Vector) -> AnyView {
    let bounds = vector.bounds;
    let component = |(index, label): (usize, &String)| {
        let part = if index == 0 { "input".to_owned() } else { index.to_string() };
        let name = Some(format!("{} {label}", field.label()));
        let shown = move || field.items().get(index).map(values::exact).unwrap_or_default();
        Entry {
            name,
            component: index,
            prefix: Some(label.clone()),
            ..Entry::number(&part, bounds, vector.unit.as_ref())
        }
        .view(field, shown)
    };
    view! { <div class="vector">{vector.labels.iter().enumerate().map(component).collect_view()}</div> }.into_any()
}
