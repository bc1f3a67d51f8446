//! What the stage says in the app's place, and under it.

use agentui_core::preview::app::Availability;
use leptos::prelude::*;

use super::{Life, Stage, access};
use crate::icon::{Icon, icon};
use crate::parts::{live, prose};
use crate::pointer;
use crate::preview::guard::Verdict;
use crate::preview::notice::{self, Status, WHY_A_CLICK};

pub fn cover(stage: Stage) -> AnyView {
    let session = stage.session;
    if let Some(source) = stage.available() {
        let run = move || stage.guard.allow();
        let name = stage.target.get().map_or_else(|| "A mock-up".to_owned(), |target| target.authority());
        return match stage.guard.verdict(source.code()) {
            Verdict::Undecided => notice::view(Status::Loading, false, run),
            Verdict::AwaitsClick => say(&name, WHY_A_CLICK, offer("Run the preview", run)),
            Verdict::Stopped(fault) => notice::view(Status::Stopped(fault), untrack(|| session.has_ended()), run),
            Verdict::MayRun => ().into_any(),
        };
    }
    let Some(target) = stage.target.get() else { return ().into_any() };
    let (name, nothing) = (target.authority(), ().into_any());
    match stage.access.get() {
        _ if session.has_ended() => say(&name, "The app is shown only while its question is open.", nothing),
        None => view! { <p class="preview-cover waiting" role="status">"Loading the preview…"</p> }.into_any(),
        Some(Err(why)) => say(&format!("{name} cannot be shown"), &why, nothing),
        Some(Ok(Availability::NeedsConsent)) => {
            let why = "The agent wants to show what is running at this address, and to hear of its errors. Allow it if \
                that is your own dev server. You are asked once for each project and port.";
            say(&name, why, offer("Show this app", move || access::ask(stage, Some(true))))
        }
        Some(Ok(Availability::NeedsToken)) => {
            let why = "The agent wants to show what is running at this address. Only you may allow that, so this \
                browser needs the token. To get in, run this in a terminal:";
            say(&name, why, prose("`agentui open`"))
        }
        Some(Ok(Availability::OnlyLocal)) => {
            let how = "To see it over your own network, set other_devices = true under [apps] in config.toml. You can \
                still answer here.";
            say(&format!("{name} is shown only on the agent's machine"), how, nothing)
        }
        Some(Ok(Availability::Showing(showing))) if !showing.is_running => say(
            &format!("{name} has stopped"),
            "It comes back here as soon as it runs again. You can still answer.",
            nothing,
        ),
        Some(Ok(Availability::Showing(_))) => nothing,
    }
}

fn say(heading: &str, text: &str, action: AnyView) -> AnyView {
    view! { <div class="preview-cover" role="status"><strong>{heading.to_owned()}</strong><p>{text.to_owned()}</p>{action}</div> }
        .into_any()
}

fn offer(label: &'static str, accept: impl Fn() + 'static) -> AnyView {
    view! { <button on:click=move |_| (!pointer::is_echo()).then(&accept).unwrap_or_default()>{label}</button> }
        .into_any()
}

/// They lie over the app's foot, so that the app is not laid out anew when one appears.
pub fn lines(stage: Stage) -> AnyView {
    let line = |tone: &'static str, text: String, close: Option<AnyView>| {
        view! { <p class=tone><span>{text}</span>{close}</p> }.into_any()
    };
    let closer = |close: Box<dyn Fn()>| {
        let button = view! { <button class="quiet square" aria-label="Close this message" on:click=move |_| close()>{icon(Icon::Cross)}</button> };
        Some(button.into_any())
    };
    let hint = move || {
        let text = match stage.life.get() {
            _ if stage.source().is_none() => return None,
            Life::Loading => "Loading…",
            Life::Silent => "This page is not responding, or lacks the tools. Try Reload, or Open in a tab.",
            Life::Live if stage.is_pointing.get() => "Press an element, or use the arrow keys and Enter. Escape stops.",
            Life::Live => return None,
        };
        Some(line("plain", text.to_owned(), None))
    };
    let unmatched = move || {
        let selectors = stage.unmatched.get().join(", ");
        let close = closer(Box::new(move || stage.unmatched.set(Vec::new())));
        (!selectors.is_empty()).then(|| line("warn", format!("Nothing on this page matches {selectors}"), close))
    };
    let fault = move || Some(line("bad", stage.fault.get()?.message, closer(Box::new(move || stage.fault.set(None)))));
    view! { <div class="app-notices" role="status">{live(fault)}{live(unmatched)}{live(hint)}</div> }.into_any()
}
