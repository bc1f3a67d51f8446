use agentui_core::content::diff::Diff;
use leptos::prelude::*;

use super::listing;
use super::notes::Notes;
use crate::dom;

const LAYOUT_KEY: &str = "agentui:split-diffs";

pub fn view(notes: Notes, diff: &Diff) -> AnyView {
    let is_split = RwSignal::new(dom::load(LAYOUT_KEY).unwrap_or(false));
    let shows_headers = RwSignal::new(false);
    let has = |piece: &str| diff.html.as_ref().is_some_and(|html| html.contains(piece));
    // Text that could not be read as a diff has no files, and so no sides.
    let (is_plain, has_headers) = (!has("class=\"panel file\""), has("class=\"file-header\""));
    let layout = move |text: &'static str, splits: bool| {
        let choose = move |_| {
            is_split.set(splits);
            dom::store(LAYOUT_KEY, Some(&splits));
        };
        view! { <button class="quiet small" hidden=is_plain aria-pressed=move || (is_split.get() == splits).to_string() on:click=choose>{text}</button> }
    };
    view! {
        <div class="diff" class:shows-headers=shows_headers>
            <div class="toolbar">
                <span class="hint">{notes.session.standing.read_untracked().takes_words.then_some("Press a line's number to leave a note, or drag over several.")}</span>
                <button
                    class="quiet small"
                    hidden=!has_headers
                    aria-pressed=move || shows_headers.get().to_string()
                    on:click=move |_| shows_headers.set(!shows_headers.get())
                >
                    "Headers"
                </button>
                {layout("Unified", false)}{layout("Split", true)}
            </div>
            {listing::view(notes, diff.html.as_ref(), false, is_split.into())}
        </div>
    }
    .into_any()
}
