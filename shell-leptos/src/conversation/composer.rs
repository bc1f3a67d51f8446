//! The prompt box. What is typed is kept for each conversation until the hub has saved it.

use agentui_core::conversation::Command;
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, HtmlSelectElement};

use super::{Connection, button};
use crate::parts::live;
use crate::{dom, keys, parts};

fn storage_key(conversation: &str) -> String {
    ["agentui.prompt.", conversation].concat()
}

pub fn saved_draft(conversation: &str) -> String {
    dom::load(&storage_key(conversation)).unwrap_or_default()
}

pub fn edit(connection: Connection, text: String) {
    dom::store(&storage_key(&connection.screen.read_untracked().id), Some(&text).filter(|text| !text.is_empty()));
    connection.draft.set(text);
}

fn send(connection: Connection) -> Option<()> {
    let text = connection.draft.get_untracked();
    if text.trim().is_empty() || connection.screen.read_untracked().streaming || connection.is_sending.get_untracked() {
        return None;
    }
    let backend = dom::find("#backend")?.unchecked_into::<HtmlSelectElement>().value();
    let ask = dom::find("#can-ask")?.unchecked_into::<HtmlInputElement>().checked();
    connection.send(&Command::Send { text, backend, ask });
    Some(())
}

pub fn view(connection: Connection) -> AnyView {
    let (moved, obstacle) = (connection.text(|screen| &screen.moved), connection.text(|screen| &screen.obstacle));
    let (is_stoppable, is_blocked) =
        (connection.flag(|screen| screen.stoppable), connection.flag(|screen| !screen.obstacle.is_empty()));
    let follow = move || {
        let open = move || connection.send(&Command::Open(moved.get()));
        if moved.read().is_empty() { ().into_any() } else { button("small", "Follow it", open) }
    };
    let action = move || match is_stoppable.get() {
        true => button("stop", "Stop", move || connection.send(&Command::Stop)),
        false if is_blocked.get() => ().into_any(),
        false => button("primary", "Send", move || {
            send(connection);
            dom::focus("#prompt");
        }),
    };
    let on_key = move |key: KeyboardEvent| {
        let is_touch = || window().match_media("(pointer: coarse)").ok().flatten().is_some_and(|query| query.matches());
        let is_newline = key.shift_key() || is_touch() && !(key.ctrl_key() || key.meta_key());
        if key.key() == "Enter" && !keys::is_composing(&key) && !is_newline {
            key.prevent_default();
            send(connection);
        }
    };
    view! {
        <div class="prompt-dock">
            <p class="notice" role="status"><span>{connection.text(|screen| &screen.notice)}</span>{live(follow)}</p>
            {parts::problem(connection.problem.into())}
            <div class="prompt-box" class:blocked=is_blocked>
                <p class="obstacle">{obstacle}</p>
                <textarea
                    id="prompt"
                    dir="auto"
                    aria-label="Prompt"
                    placeholder="Write a prompt"
                    prop:readOnly=connection.is_sending
                    prop:value=connection.draft
                    on:input=move |event| edit(connection, event_target_value(&event))
                    on:keydown=on_key
                ></textarea>
                {backends(connection)}
                <label title="Lets a model ask you questions, and an agent ask for permission">
                    <input id="can-ask" type="checkbox" checked />"Can ask me"
                </label>
                {live(action)}
            </div>
        </div>
    }
    .into_any()
}

/// Drawn anew when the names or their order change, which selects the first.
fn backends(connection: Connection) -> AnyView {
    let names = Memo::new(move |_| connection.screen.read().backends.join("\0"));
    let options = move || {
        dom::find("#backend").inspect(|select| select.unchecked_ref::<HtmlSelectElement>().set_selected_index(0));
        let option = |name: &str| view! { <option value=name.to_owned()>{name.to_owned()}</option> }.into_any();
        names.read().split('\0').map(option).collect::<Vec<_>>()
    };
    view! { <select id="backend" aria-label="Backend">{live(options)}</select> }.into_any()
}
