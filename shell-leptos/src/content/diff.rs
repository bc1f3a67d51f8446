use agentui_core::content::diff::Diff;
use leptos::prelude::*;

use super::files::Files;
use super::listing;
use super::notes::Notes;
use super::tree::Tree;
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
    let (files, hides_whitespace) = (Files::new(notes, diff.partial), notes.session.rounds.hides_whitespace);
    let tree = Tree::new(files);
    let toggle = move |text: &'static str, is_hidden: bool, is_on: RwSignal<bool>| {
        view! { <button class="quiet small" hidden=is_hidden aria-pressed=move || is_on.get().to_string() on:click=move |_| is_on.set(!is_on.get())>{text}</button> }
    };
    view! {
        <div
            class="diff"
            class:shows-headers=shows_headers
            on:change=move |event| files.tick(&event).unwrap_or_default()
            on:input=move |event| tree.type_in(&event).unwrap_or_default()
            on:click=move |click| tree.toggle(&click).unwrap_or_default()
        >
            <div class="toolbar">
                <span class="hint">{notes.are_taken().then_some("Press a line's number to leave a note, or drag over several.")}</span>
                {toggle("Hide whitespace", is_plain, hides_whitespace)}
                {toggle("Headers", !has_headers, shows_headers)}
                {layout("Unified", false)}{layout("Split", true)}
            </div>
            {listing::view(notes, diff.html.as_ref(), false, is_split.into())}
        </div>
    }
    .into_any()
}
