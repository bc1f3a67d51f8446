//! The ways to answer: the options, "Something else", and dismissing.

use agentui_core::desk::Act;
use agentui_core::hook::Stage;
use agentui_core::spec::Action;
use leptos::ev::MouseEvent;
use leptos::prelude::*;

use super::{Session, carried, comments};
use crate::hub::Link;
use crate::parts::live;
use crate::reply;

pub fn view(session: Session) -> AnyView {
    let has_ended = Memo::new(move |_| session.has_ended());
    live(move || (!has_ended.get()).then(|| untrack(|| while_open(session))))
}

fn while_open(session: Session) -> AnyView {
    let (hub, definition) = (session.hub, session.definition);
    let reply = reply::Reply { hub, id: session.id, situation: session.situation.into() };
    let is_dismissing = session.flag(|situation| situation.is_dismissing);
    let is_sending = session.flag(|situation| situation.is_sending);
    let actions = Memo::new(move |_| definition.read().spec.actions.clone());
    // Words that were written before the agent turned comments off stay in sight, since they will be sent.
    let has_comment_box = Memo::new(move |_| {
        let draft = session.draft.read();
        let is_in_use = !draft.comment.is_empty() || !draft.images.is_empty();
        definition.read().spec.comment.enabled || is_in_use && session.situation.read().takes_words
    });
    let options = move || match &actions.get()[..] {
        [] => reply.options(&[Action::sole("", "Done")], &str::to_owned),
        declared => reply.options(declared, &|image| session.asset_address(image)),
    };
    // A plain choice has no form to submit, so no chord picks for the person.
    let is_form = move || !definition.read().spec.controls.is_empty() || actions.read().len() < 2;
    let offers_something_else = Memo::new(move |_| definition.read().offers_something_else());
    let something_else = move || {
        let press = move |click: MouseEvent| reply.answer(None, &click);
        let button = || view! { <button class="quiet" aria-disabled=reply.is_settling() on:click=press>"Something else"</button> };
        offers_something_else.get().then(button)
    };
    let reason = Memo::new(move |_| session.draft.read().reason.trim().to_owned());
    let carried_reason = move || {
        let reason = Some(reason.get()).filter(|reason| !reason.is_empty() && !is_dismissing.get())?;
        Some(view! { <p class="hint">"With your answer: “"<bdi>{reason}</bdi>"”. Press Dismiss to change it."</p> })
    };
    let is_held = Memo::new(move |_| session.row.read().hook.is_some_and(|hook| hook.stage == Stage::Held));
    let is_in_terminal = Memo::new(move |_| session.row.read().is_in_terminal());
    let about_terminal = Memo::new(move |_| session.row.with(|row| Some(row.hook?.explain(&row.asker.name, None))));
    let progress = move || {
        let is_online = hub.link.get() == Link::Online;
        is_sending.get().then_some(if is_online {
            "Sending…"
        } else {
            "Not sent yet. It will go as soon as the hub is back."
        })
    };
    view! {
        {reply.change_notice()}
        {live(move || about_terminal.get().map(|text| view! { <p class="terminal" class:only=is_in_terminal role="status">{text}</p> }))}
        <fieldset class="reply" aria-label="Your answer" disabled=is_sending>
            {live(move || (has_comment_box.get() && !is_in_terminal.get()).then(|| untrack(|| comments::composer(session))))}
            {live(move || (!is_in_terminal.get()).then(|| untrack(|| carried::view(session))))}
            {live(carried_reason)}
            {live(move || (!is_dismissing.get()).then(|| view! {
                <div class="actions" class:submits=is_form>
                    {live(move || (!is_in_terminal.get()).then(options))}
                    {live(move || is_held.get().then(|| view! {
                        <button class="quiet" on:click=move |_| session.act(Act::HandBack)>"Answer in the terminal"</button>
                    }))}
                    {live(something_else)}
                    <button class="quiet dismiss" on:click=move |_| session.act(Act::StartDismissing)>"Dismiss"</button>
                </div>
            }))}
            {reply.dismissal()}
        </fieldset>
        <p class="sending" role="status">{live(progress)}</p>
    }
    .into_any()
}
