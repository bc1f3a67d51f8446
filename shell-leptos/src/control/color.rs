use agentui_core::control::color::{Color, channels_with_alpha};
use leptos::prelude::*;

use super::entry::Entry;
use super::field::Field;

/// Where the opacity begins in `#rrggbbaa`. The browser's picker knows only what is before it.
const OPAQUE_LENGTH: usize = 7;

pub fn view(field: Field, color: &Color) -> AnyView {
    let name = Some(format!("{} hex", field.label()));
    let entry = Entry { name, ..Entry::new("entry") };
    let opaque = move || field.text().get(..OPAQUE_LENGTH).unwrap_or_default().to_owned();
    let pick = move |picked: String| field.set((picked + field.text().get(OPAQUE_LENGTH..).unwrap_or_default()).into());
    let percent =
        move || channels_with_alpha(&field.text()).map_or(100.0, |[.., alpha]| (f64::from(alpha) / 2.55).round());
    let fade = move |percent: String| {
        let alpha = (percent.parse().unwrap_or(100.0_f64) * 255.0 / 100.0).round() as u8;
        field.set(format!("{}{alpha:02x}", opaque()).into());
    };
    let opacity = color.alpha.then(|| {
        view! {
            <div class="slider" style=("--at", move || (percent() / 100.0).to_string())>
                <input
                    type="range"
                    aria-label=format!("{} opacity", field.label())
                    aria-valuetext=move || format!("{}%", percent())
                    prop:value=percent
                    on:input=move |event| fade(event_target_value(&event))
                    on:change=move |_| field.commit()
                />
                <span class="track"></span><span class="fill"></span><span class="thumb"></span>
            </div>
        }
    });
    view! {
        <input
            id=field.part_id("input")
            type="color"
            aria-describedby=field.described_by()
            prop:value=opaque
            on:input=move |event| pick(event_target_value(&event))
            on:change=move |_| field.commit()
            on:blur=move |_| field.commit()
        />
        {opacity}
        {entry.view(field, move || field.text())}
    }
    .into_any()
}
