//! The answer bar's line about the review: what will go with the answer, and what the agent has replied.

use agentui_core::desk::Act;
use agentui_core::question::{Author, NoteStage};
use agentui_core::text::counted;
use leptos::prelude::*;

use super::Session;
use crate::content::stepping;
use crate::parts::live;

pub fn view(session: Session) -> AnyView {
    let held = Memo::new(move |_| {
        session.notes.read().iter().filter(|note| note.stage == NoteStage::Held && !note.is_idle_pick()).count()
    });
    let rejected = Memo::new(move |_| session.draft.read().rejected_files.clone());
    // Selectors for the threads in which the agent spoke last, and for its comment if the person has not answered that.
    let replies = Memo::new(move |_| {
        let state = session.state.read();
        let threads = state.sent_notes().map(|note| note.annotation);
        let waiting =
            threads.filter(|note| !note.resolved && note.replies.last().is_some_and(|reply| reply.by == Author::Agent));
        let spoke_at = state.comments.last().map_or(state.created_at, |comment| comment.ts);
        let comment =
            state.review.messages.last().filter(|message| message.by == Author::Agent && message.ts > spoke_at);
        let comment = comment.map(|_| ".comments li:has(> .agent):last-child".to_owned());
        waiting.map(|note| format!("[data-thread='{}']", note.id)).chain(comment).collect::<Vec<_>>()
    });
    let turn = StoredValue::new(0);
    let show_next = move |_| {
        let (replies, place) = (replies.get(), turn.get_value());
        turn.set_value(place + 1);
        replies.get(place % replies.len().max(1)).map(|reply| stepping::show(reply));
    };
    let take_back = move |_| rejected.get().into_iter().for_each(|file| session.act(Act::RejectFile(file, false)));
    let about_notes = move || {
        (held.get() > 0)
            .then(|| view! { <p class="hint">{counted(held.get(), "note")}" will go with your answer."</p> })
    };
    let about_files = move || {
        let files = Some(rejected.get()).filter(|files| !files.is_empty())?;
        let names = if files.len() > 3 { counted(files.len(), "file") } else { files.join(", ") };
        Some(
            view! { <p class="hint">"Rejected: "<bdi>{names}</bdi>"."</p><button class="quiet small" on:click=take_back>"Undo"</button> },
        )
    };
    let about_replies = move || match replies.read().len() {
        1 => "Show the agent's reply".to_owned(),
        count => format!("Step through the agent's {count} replies"),
    };
    let has_replies = Memo::new(move |_| !replies.read().is_empty());
    view! {
        <div class="about-review">
            {live(move || has_replies.get().then(|| view! { <button class="quiet small repeats" on:click=show_next>{live(about_replies)}</button> }))}
            {live(about_notes)}
            {live(about_files)}
        </div>
    }
    .into_any()
}
