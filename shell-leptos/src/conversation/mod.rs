//! The conversations page. The hub holds the tab's state, and this draws what it is told.

mod composer;
mod connection;
mod list;
mod questions;
mod transcript;

use agentui_core::conversation::{Command, Screen};
use connection::{Connection, Stage};
use leptos::prelude::*;

use crate::hub::Hub;
use crate::icon::{Icon, icon};
use crate::parts::live;
use crate::{dom, parts};

pub const PATH: &str = "/conversations";

pub fn page() -> AnyView {
    let connection = Connection::open(expect_context::<Hub>());
    let is_locked = Memo::new(move |_| connection.stage.get() == Stage::Locked);
    live(move || if is_locked.get() { locked() } else { untrack(|| unlocked(connection)) })
}

fn locked() -> AnyView {
    let heading = view! { <h1>"Conversations need your token"</h1> };
    let hint = parts::prose(
        "Prompts can run programs. Run `agentui open` in a terminal, and this browser will keep the token from its link.",
    );
    view! { <main>{parts::blank(Icon::Lock, heading.into_any(), hint)}</main> }.into_any()
}

fn unlocked(connection: Connection) -> AnyView {
    let is_new = connection.flag(|screen| screen.id.is_empty());
    let layout = move || match &*connection.screen.read() {
        _ if connection.stage.get() == Stage::Loading => "loading",
        Screen { fullscreen: true, .. } => "fullscreen",
        _ if is_new.get() => "list",
        _ => "inline",
    };
    let folder = connection.text(|screen| &screen.folder);
    let welcome = move || {
        let hint = parts::prose(
            &["It will run in `", &folder.read(), "`. Whatever you start with `agentui chat` shows here too."].concat(),
        );
        parts::blank(Icon::Agent, view! { <h1>"New conversation"</h1> }.into_any(), hint)
    };
    view! {
        <main class="conversations" data-layout=layout data-streaming=connection.flag(|screen| screen.streaming) data-notice=connection.flag(|screen| !screen.notice.is_empty())>
            {list::view(connection)}
            <div class="talk">
                {live(move || match (connection.stage.get(), is_new.get()) {
                    (Stage::Loading, _) => parts::loading(),
                    (_, true) => welcome(),
                    (_, false) => untrack(|| heading(connection, folder)),
                })}
                <div class="scroll" role="region" aria-label="Transcript" tabindex="0">
                    <div>{transcript::view(connection)}{questions::view(connection.text(|screen| &screen.id))}</div>
                </div>
                {composer::view(connection)}
            </div>
        </main>
    }
    .into_any()
}

fn heading(connection: Connection, folder: Memo<String>) -> AnyView {
    let is_fullscreen = connection.flag(|screen| screen.fullscreen);
    let is_streaming = connection.flag(|screen| screen.streaming);
    let id = connection.text(|screen| &screen.id);
    // Holds the conversation that the first press was about, so that the second cannot delete another.
    let doomed = RwSignal::new(String::new());
    let tools = move || {
        if doomed.get() == id.get() {
            request_animation_frame(|| _ = dom::focus(".tools .quiet"));
            let delete = button("danger small", "Delete for good", move || connection.send(&Command::Delete(id.get())));
            return vec![delete, button("quiet small", "Cancel", move || doomed.set(String::new()))];
        }
        let is_on = is_fullscreen.get();
        let label = if is_on { "Show list" } else { "Fullscreen" };
        let mut tools = vec![button("quiet small", label, move || connection.send(&Command::Fullscreen(!is_on)))];
        tools.extend((!is_streaming.get()).then(|| button("quiet small", "Delete", move || doomed.set(id.get()))));
        tools
    };
    view! {
        <header class="talk-head">
            <div>
                <h1 dir="auto">{connection.text(|screen| &screen.title)}</h1>
                <p class="byline">
                    <span class="folder">{icon(Icon::Folder)}<bdi>{folder}</bdi></span>
                    <code title="For --conversation-id">{id}</code>
                </p>
            </div>
            <p class="pill live" role="status">{connection.text(|screen| &screen.status)}</p>
            <div class="tools">{live(tools)}</div>
        </header>
    }
    .into_any()
}

fn button(class: &'static str, label: &'static str, press: impl Fn() + 'static) -> AnyView {
    view! { <button class=class on:click=move |_| press()>{label}</button> }.into_any()
}
