//! The prompt box. What is typed is kept for each conversation until the hub has saved it.

use agentui_core::conversation::Command;
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::{Connection, button};
use crate::parts::live;
use crate::{dom, keys, parts};

const CAN_ASK_KEY: &str = "agentui.can-ask";
pub const STILL_REPLYING: &str = "Wait for this reply to end, or stop it. Your prompt stays here.";

fn draft_key(conversation: &str) -> String {
    ["agentui.prompt.", conversation].concat()
}

fn receipt_key(conversation: &str) -> String {
    ["agentui.receipt.", conversation].concat()
}

pub fn saved_draft(conversation: &str) -> String {
    dom::load(&draft_key(conversation)).unwrap_or_default()
}

/// There is one if the draft was sent as it stands, and the hub has not said that it saved it.
pub fn saved_receipt(conversation: &str) -> Option<String> {
    dom::load(&receipt_key(conversation))
}

fn keep(conversation: &str, text: &String) {
    dom::store(&draft_key(conversation), Some(text).filter(|text| !text.is_empty()));
    dom::store(&receipt_key(conversation), None::<&String>);
}

pub fn edit(connection: Connection, text: String) {
    keep(&connection.screen.read_untracked().id, &text);
    connection.draft.set(text);
}

/// Empties the draft that has this receipt, whichever conversation is on show by now.
pub fn settle(connection: Connection, receipt: &str) {
    let conversation = receipt.split('.').next().unwrap_or_default();
    if saved_receipt(conversation).as_deref() == Some(receipt) {
        keep(conversation, &String::new());
        if connection.screen.read_untracked().id == conversation {
            connection.draft.set(String::new());
        }
    }
}

/// Never falls back on another backend: if the one that was picked has gone, the person has to choose again.
fn backend(connection: Connection) -> String {
    let screen = connection.screen.read();
    let name = connection.picked_backend.get().unwrap_or_else(|| screen.backend.clone());
    if screen.backends.contains(&name) { name } else { String::new() }
}

fn send(connection: Connection, ask: bool) {
    let text = connection.draft.get_untracked();
    if text.trim().is_empty() || connection.is_sending.get_untracked() {
        return;
    }
    let (id, is_streaming) = connection.screen.with_untracked(|screen| (screen.id.clone(), screen.streaming));
    if is_streaming {
        return connection.problem.set(Some(STILL_REPLYING.to_owned()));
    }
    let receipt = saved_receipt(&id).unwrap_or_else(|| [&id, ".", &dom::unique_key()].concat());
    dom::store(&receipt_key(&id), Some(&receipt));
    connection.send(&Command::Send { text, backend: untrack(|| backend(connection)), ask, receipt });
}

pub fn view(connection: Connection) -> AnyView {
    let (moved, obstacle) = (connection.text(|screen| &screen.moved), connection.text(|screen| &screen.obstacle));
    let (is_stoppable, is_blocked) =
        (connection.flag(|screen| screen.stoppable), connection.flag(|screen| !screen.obstacle.is_empty()));
    let can_undo_split = connection.flag(|screen| screen.can_undo_split);
    let can_ask = RwSignal::new(dom::load::<String>(CAN_ASK_KEY).is_none());
    let allow_asking = move |is_on: bool| {
        dom::store(CAN_ASK_KEY, (!is_on).then_some(&"off".to_owned()));
        can_ask.set(is_on);
    };
    let follow = move || {
        if can_undo_split.get() {
            return button("small", "Undo", move || connection.send(&Command::UndoSplit));
        }
        let open = move || connection.send(&Command::Open(moved.get()));
        if moved.read().is_empty() { ().into_any() } else { button("small", "Follow it", open) }
    };
    let action = move || match is_stoppable.get() {
        true => button("stop", "Stop", move || connection.send(&Command::Stop)),
        false if is_blocked.get() => ().into_any(),
        false => button("primary", "Send", move || {
            send(connection, can_ask.get_untracked());
            dom::focus("#prompt");
        }),
    };
    let on_key = move |key: KeyboardEvent| {
        let is_touch = || window().match_media("(pointer: coarse)").ok().flatten().is_some_and(|query| query.matches());
        let is_newline = key.shift_key() || is_touch() && !(key.ctrl_key() || key.meta_key());
        if key.key() == "Enter" && !keys::is_composing(&key) && !is_newline {
            key.prevent_default();
            send(connection, can_ask.get_untracked());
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
                    <input id="can-ask" type="checkbox" prop:checked=can_ask on:change=move |event| allow_asking(event_target_checked(&event)) />
                    "Can ask me"
                </label>
                {live(action)}
            </div>
        </div>
    }
    .into_any()
}

fn backends(connection: Connection) -> AnyView {
    let state = Memo::new(move |_| [backend(connection), connection.screen.read().backends.join("\0")].join("\0"));
    let options = move || {
        let state = state.read();
        let (chosen, names) = state.split_once('\0').unwrap_or_default();
        let option = |name: &str| {
            let label = if name.is_empty() { "Choose…" } else { name }.to_owned();
            view! { <option value=name.to_owned() prop:selected={name == chosen}>{label}</option> }.into_any()
        };
        chosen.is_empty().then_some("").into_iter().chain(names.split_terminator('\0')).map(option).collect::<Vec<_>>()
    };
    let pick = move |event| connection.picked_backend.set(Some(event_target_value(&event)));
    view! { <select id="backend" aria-label="Backend" on:change=pick>{live(options)}</select> }.into_any()
}
