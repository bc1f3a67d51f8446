//! One question as a row.

use agentui_core::activity::{Stance, Turn};
use agentui_core::desk::{Act, Change, Situation};
use agentui_core::wire::Row;
use leptos::prelude::*;

use super::picking::Picking;
use crate::hub::{Hub, Link};
use crate::icon::{Icon, icon};
use crate::parts::{self, live, pill};
use crate::reply::Reply;
use crate::route::Page;

pub fn view(id: String) -> AnyView {
    let hub = expect_context::<Hub>();
    let reply = Reply { hub, id: StoredValue::new(id.clone()), situation: hub.situation(id.clone()).into() };
    let row = Memo::new(move |_| {
        let row = hub.rows.with(|rows| rows.iter().find(|row| row.id == *reply.id.read_value()).cloned())?;
        // What the agent is doing changes often, and has a pill of its own so that the buttons are not drawn again.
        Some((hub.is_stale(&row), Row { activity: Default::default(), ..row }))
    });
    let content = move || {
        let (is_stale, row) = row.get()?;
        Some(untrack(|| if row.card.ending.is_some() { finished(&row, reply) } else { open(&row, reply, is_stale) }))
    };
    let problem = Memo::new(move |_| reply.situation.read().problem.clone());
    view! { <li class="row" data-question=id>{live(content)}{reply.dismissal()}{parts::problem(problem.into())}</li> }
        .into_any()
}

pub fn title(row: &Row) -> AnyView {
    let path = Page::Question(row.id.clone()).path();
    view! { <h3 dir="auto"><a href=path>{parts::prose(&row.card.title)}</a></h3> }.into_any()
}

/// No agent waits for the answer to a widget from the library, so that one has no mark.
pub fn unread_mark(row: &Row) -> Option<AnyView> {
    (row.is_unread() && !row.is_from_library()).then(|| pill("accent", "Unread"))
}

/// `closes` says that the question is still open.
fn clear_button(reply: Reply, closes: bool) -> AnyView {
    let is_settling = move || reply.is_settling()().filter(|_| closes);
    let clear = move |_| reply.act(Act::Clear);
    view! { <button class="quiet square" aria-label="Clear" title="Clear from the inbox" aria-disabled=is_settling on:click=clear>{icon(Icon::Cross)}</button> }.into_any()
}

/// A pill that comes and goes without the row being drawn again.
fn status(
    reply: Reply,
    pick: impl Fn(&Situation) -> Option<(&'static str, &'static str)> + Send + Sync + 'static,
) -> AnyView {
    let status = Memo::new(move |_| pick(&reply.situation.read()));
    live(move || status.get().map(|(tone, text)| pill(tone, text)))
}

fn open(row: &Row, reply: Reply, is_stale: bool) -> AnyView {
    let quick = row.card.quick.as_ref().filter(|_| !is_stale);
    let picking = use_context::<Picking>();
    let is_hidden = move || reply.situation.read().is_dismissing || picking.is_some_and(Picking::is_on);
    let answers = quick.map(|quick| {
        view! {
            <div class="markdown" dir="auto" inner_html=quick.html.clone()></div>
            {carried(reply)}
            <fieldset disabled=move || reply.situation.read().is_sending hidden=is_hidden>
                {reply.options(&quick.actions, &str::to_owned)}
            </fieldset>
        }
    });
    let change = match quick {
        Some(_) => reply.change_notice(),
        None => status(reply, |situation| {
            matches!(situation.change, Change::Arriving | Change::Unseen).then_some(("warn", "Changed by the agent"))
        }),
    };
    let stance = Memo::new(move |_| {
        let rows = reply.hub.rows.read();
        let row = rows.iter().find(|row| row.id == *reply.id.read_value())?;
        match row.stance() {
            _ if row.is_in_terminal() => Some(("warn", "In its terminal")),
            _ if row.hook.is_some() => Some(("live", "Agent blocked")),
            Stance::Blocked => Some(("live", "Agent blocked")),
            _ if row.is_from_library() => None,
            Stance::Present(Turn::Working) => None,
            Stance::Present(Turn::Idle | Turn::Wakeable) => Some(("plain", "Agent idle")),
            Stance::Present(Turn::Waking) => Some(("accent", "Waking the agent")),
            Stance::Gone => Some(("plain", "Agent gone")),
        }
    });
    let progress = move |situation: &Situation| match situation {
        Situation { is_sending: true, .. } if reply.hub.link.get() == Link::Online => Some(("plain", "Sending…")),
        Situation { is_sending: true, .. } => Some(("warn", "Not sent yet")),
        Situation { refusal: Some(_), .. } => Some(("warn", "Not sent")),
        _ => situation.has_draft.then_some(("accent", "Draft")),
    };
    view! {
        <div class="row-head">
            {picking.map(|picking| picking.checkbox(row))}
            {parts::byline(row)}
            {change}
            {status(reply, progress)}
            {live(move || stance.get().map(|(tone, text)| pill(tone, text)))}
            <button class="quiet small dismiss" on:click=move |_| reply.act(Act::StartDismissing)>"Dismiss"</button>
            {is_stale.then(|| clear_button(reply, true))}
        </div>
        <div class="row-title">{title(row)}{icon(Icon::Arrow)}</div>
        {row.card.description.as_ref().map(|text| view! { <p class="description" dir="auto">{parts::prose(text)}</p> })}
        {answers}
    }
    .into_any()
}

/// What was written on the question's page, since an answer given here takes it along.
fn carried(reply: Reply) -> AnyView {
    let words = Memo::new(move |_| {
        let id = reply.id.read_value();
        let (comment, extras) =
            reply.hub.read(|desk| (desk.draft(&id).comment_with_reason().trim().to_owned(), desk.extras(&id)));
        let parts: Vec<_> = (!comment.is_empty()).then(|| format!("“{comment}”")).into_iter().chain(extras).collect();
        (!parts.is_empty() && reply.situation.with(|situation| situation.takes_words && !situation.is_dismissing))
            .then(|| parts.join(", "))
    });
    live(move || words.get().map(|words| view! { <p class="carried hint">"With your answer: "<bdi>{words}</bdi></p> }))
}

fn finished(row: &Row, reply: Reply) -> AnyView {
    let delivery = match row.hook {
        Some(hook) => hook.explain(&row.asker.name, row.card.ending.as_ref()),
        None => if row.read { "read by the agent" } else { "sent, and not read yet" }.to_owned(),
    };
    let outcome = parts::outcome(row).map(|(symbol, text)| {
        view! {
            <span class="outcome" class:answered=symbol != Icon::Cross title=delivery.clone()>
                {icon(symbol)}<bdi>{text}</bdi><span class="unseen">", "{delivery.clone()}</span>
            </span>
        }
    });
    view! {
        <div class="row-text">{title(row)}{parts::byline(row)}</div>
        {status(reply, |situation| situation.has_draft.then_some(("warn", "Unsent draft")))}
        {unread_mark(row)}
        {outcome}
        {clear_button(reply, false)}
    }
    .into_any()
}
