use agentui_core::control::multiselect::{Item, Multiselect};
use agentui_core::number;
use leptos::prelude::*;
use serde_json::Value;

use super::field::Field;
use super::select::caption;
use crate::dom;
use crate::parts::live;

pub fn view(field: Field, multiselect: &Multiselect) -> AnyView {
    let (heaviest, unit) = (multiselect.heaviest(), multiselect.weight_unit.as_deref());
    let option = |item: &Item| {
        let value = Value::from(item.choice.value.clone());
        let toggled = value.clone();
        let on_change = move |event| {
            let others = field.items().into_iter().filter(|chosen| *chosen != toggled);
            field.pick(others.chain(event_target_checked(&event).then(|| toggled.clone())).collect());
        };
        let weight = item.weight.zip(heaviest).map(|(weight, heaviest)| {
            view! {
                <span class="meter"><span style:width=dom::percent(number::fraction(weight.abs(), 0.0, heaviest))></span></span>
                <span class="figure">{number::with_unit(weight, unit)}</span>
            }
        });
        view! {
            <label class="choice">
                <input type="checkbox" prop:checked=move || field.items().contains(&value) on:change=on_change />
                {caption(field, &item.choice, item.note.as_ref())}
                {weight}
            </label>
        }
    };
    let whole = multiselect.clone();
    let total = move || {
        heaviest
            .map(|_| format!("Total {}", number::with_unit(whole.total(&field.items()), whole.weight_unit.as_deref())))
    };
    let count = multiselect.options.len() + usize::from(multiselect.other);
    view! {
        <div class="choices" role="group" aria-labelledby=field.part_id("label") aria-describedby=field.described_by()>
            {multiselect.options.iter().map(option).collect_view()}
            {multiselect.other.then(|| super::other::view(field, true))}
            <p class="choices-foot" aria-live="polite">
                <span>{live(move || format!("{} of {count} chosen", field.items().len()))}</span><strong>{total}</strong>
            </p>
        </div>
    }
    .into_any()
}
