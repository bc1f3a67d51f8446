use agentui_core::content::diff::Diff;
use leptos::prelude::*;

use super::listing;
use super::notes::Notes;
use crate::dom;

const LAYOUT_KEY: &str = "agentui:split-diffs";

pub fn view(notes: Notes, diff: &Diff) -> AnyView {
    let is_split = RwSignal::new(dom::load(LAYOUT_KEY).unwrap_or(false));
    let layout = move |text: &'static str, splits: bool| {
        let choose = move |_| {
            is_split.set(splits);
            dom::store(LAYOUT_KEY, Some(&splits));
        };
        view! { <button class="quiet small" aria-pressed=move || (is_split.get() == splits).to_string() on:click=choose>{text}</button> }
    };
    view! {
        <div class="diff">
            <div class="toolbar">
                <span class="hint">{notes.session.standing.read_untracked().takes_words.then_some("Press a line's number to leave a note, or drag over several.")}</span>
                {layout("Unified", false)}{layout("Split", true)}
            </div>
            {listing::view(notes, diff.html.as_ref(), false, is_split.into())}
        </div>
    }
    .into_any()
}
