use agentui_core::content::code::Code;
use agentui_core::content::{bind, unseen};
use leptos::prelude::*;

use super::listing;
use super::notes::Notes;
use crate::icon::{Icon, icon};
use crate::parts::live;

pub fn view(notes: Notes, code: &Code) -> AnyView {
    let Code { value, language, filename, bind, .. } = code.clone();
    let value = unseen::with_bytes_spelled(&value);
    let copy =
        copy_button(move || if bind { bind::substitute(&value, &notes.session.values()) } else { value.clone() });
    view! {
        <figure class="panel code">
            <figcaption><bdi class="path">{filename}</bdi><span class="remark">{language}</span>{copy}</figcaption>
            {listing::view(notes, code.html.as_ref(), bind, Signal::derive(|| false))}
        </figure>
    }
    .into_any()
}

/// Browsers keep the clipboard from pages that are served over plain HTTP to another machine.
fn copy_button(text: impl Fn() -> String + 'static) -> Option<AnyView> {
    let is_copied = RwSignal::new(false);
    let copy = move |_| {
        let _ = window().navigator().clipboard().write_text(&text());
        is_copied.set(true);
        crate::dom::after(1_500, move || is_copied.try_update(|is_copied| *is_copied = false).unwrap_or_default());
    };
    let button = view! {
        <button class="quiet square" aria-label="Copy" title="Copy" on:click=copy>
            {live(move || icon(if is_copied.get() { Icon::Check } else { Icon::Copy }))}
        </button>
    };
    window().is_secure_context().then(|| button.into_any())
}
