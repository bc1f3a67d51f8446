//! The comment box, and the comments that have been sent.

use agentui_core::desk::{Act, Desk, Field, SentComment};
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::{Session, attachments};
use crate::icon::{Icon, icon};
use crate::parts::live;
use crate::{dom, focus, keys};

pub fn sent(session: Session) -> AnyView {
    let comments = Memo::new(move |_| session.hub.read(Desk::comments));
    let bubble = move |SentComment { text, images, is_stored, .. }| {
        view! { <li>{attachments::thumbnails(session, &images, false)}<p dir="auto" hidden=text.is_empty()>{text.clone()}</p><small>{if is_stored { "Sent" } else { "Sending…" }}</small></li> }
    };
    view! {
        <ul class="comments" aria-label="Your comments" aria-live="polite" hidden=move || comments.read().is_empty()>
            {live(move || comments.get().into_iter().map(bubble).collect_view())}
        </ul>
    }
    .into_any()
}

pub fn composer(session: Session) -> AnyView {
    let text = Memo::new(move |_| session.draft.read().comment.clone());
    let settings = Memo::new(move |_| session.definition.read().spec.comment.clone());
    let images = Memo::new(move |_| session.draft.read().images.clone());
    let is_blank = move || text.read().trim().is_empty() && images.read().is_empty();
    let send = move || session.act(Act::SendComment);
    let press_send = move |_| {
        // The button is about to be hidden.
        dom::find("#comment").inspect(focus::quietly);
        send();
    };
    let on_key = move |key: KeyboardEvent| {
        if keys::is_submit(&key) {
            key.prevent_default();
            send();
        } else if key.key() == "Escape" && !keys::is_composing(&key) {
            dom::find("#comment").map(|textarea| textarea.blur());
        }
    };
    let on_input = move |event| session.act(Act::Write(Field::Comment, event_target_value(&event)));
    view! {
        <div class="composer">
            <label for="comment" class:unseen=move || settings.read().label.is_none()>
                {live(move || settings.get().label.unwrap_or_else(|| "Comment".to_owned()))}
            </label>
            {live(move || attachments::thumbnails(session, &images.read(), true))}
            <textarea
                id="comment"
                rows="1"
                dir="auto"
                placeholder=move || settings.get().placeholder.unwrap_or_else(|| "Add a comment, or paste an image…".to_owned())
                prop:value=text
                on:input=on_input
                on:keydown=on_key
                on:paste=move |event| attachments::take(session, &event, event.clipboard_data())
                on:drop=move |event| attachments::take(session, &event, event.data_transfer())
            ></textarea>
            <button
                class="quiet square"
                aria-label="Send comment"
                title="Send now, without answering"
                hidden=is_blank
                on:click=press_send
            >
                {icon(Icon::Send)}
            </button>
            {live(move || (!settings.read().enabled).then(|| view! {
                <p class="hint">"The agent has turned comments off. This still goes with your answer, unless you delete it."</p>
            }))}
        </div>
    }
    .into_any()
}
