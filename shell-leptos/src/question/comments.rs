//! The comment box, and the comments that have been sent.

use agentui_core::desk::{Act, Desk, Field, SentComment};
use agentui_core::question::{Author, Reply, State};
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::{Session, attachments};
use crate::content::thread;
use crate::icon::{Icon, icon};
use crate::parts::live;
use crate::{dom, focus, keys};

/// What the agent said as it began this round. It goes above the evidence, where it is read first.
pub fn opening(session: Session) -> AnyView {
    let (state, agent) = (session.state.read_untracked(), session.row.read_untracked().asker.name.clone());
    let messages = state.review.messages.iter().filter(|message| is_opening(message, &state));
    let html: String = messages.map(|message| thread::message(message, &agent)).collect();
    view! { <div class="opening" inner_html=html></div> }.into_any()
}

fn is_opening(message: &Reply, state: &State) -> bool {
    message.by == Author::Agent && message.ts == state.created_at
}

#[derive(Clone, PartialEq)]
enum Said {
    Comment(SentComment),
    /// The agent's, or the person's on an earlier question of the review.
    Message(Reply),
}

pub fn sent(session: Session) -> AnyView {
    let comments = Memo::new(move |_| session.hub.read(Desk::comments));
    let said = Memo::new(move |_| {
        let state = session.state.read();
        let mut said: Vec<_> = comments.get().into_iter().map(|comment| (comment.ts, Said::Comment(comment))).collect();
        for message in state.review.messages.iter().filter(|message| !is_opening(message, &state)) {
            said.insert(
                said.partition_point(|(ts, _)| *ts <= message.ts),
                (message.ts, Said::Message(message.clone())),
            );
        }
        said
    });
    let bubble = move |(ts, said)| {
        let (text, images, status) = match said {
            Said::Comment(SentComment { text, images, is_stored, .. }) => {
                (text, images, if is_stored { "Sent" } else { "Sending…" })
            }
            Said::Message(Reply { by: Author::Person, text, .. }) => (text, Vec::new(), "In an earlier round"),
            Said::Message(reply) => {
                return view! { <li inner_html=thread::message(&reply, &session.row.read_untracked().asker.name)></li> }.into_any();
            }
        };
        view! { <li>{attachments::thumbnails(session, &images, false)}<p dir="auto" hidden=text.is_empty()>{text.clone()}</p><small>{status}</small><small inner_html=thread::time(ts)></small></li> }.into_any()
    };
    view! {
        <ul class="comments" aria-label="Comments" aria-live="polite" hidden=move || said.read().is_empty()>
            {live(move || said.get().into_iter().map(bubble).collect_view())}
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
