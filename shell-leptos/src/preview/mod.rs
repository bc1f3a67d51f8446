//! The shell's side of the preview: the frame, and what is said over it when it cannot draw.

pub mod app;
mod notice;
mod run;
mod typing;

use std::time::Duration;

use agentui_core::preview::Watchdog;
use leptos::prelude::*;
use leptos::{ev, html};

use crate::parts::live;
use crate::question::Session;
use notice::Status;
use run::Run;

#[component]
pub fn Preview() -> impl IntoView {
    let session = expect_context::<Session>();
    let (holder, status) = (NodeRef::<html::Div>::new(), RwSignal::new(Status::Loading));
    let run = StoredValue::new_local(None::<Run>);
    let with_run = move |work: &dyn Fn(&mut Run)| _ = run.try_update_value(|run| run.as_mut().map(work));
    // The module that the person last asked to run. Setting it again restarts the frame.
    let requested = RwSignal::new(None::<String>);

    Effect::new(move || {
        let (definition, requested) = (session.definition.get(), requested.get());
        let Some(holder) = holder.get() else { return };
        // Always a new element: a hung frame ignores a new address.
        run.set_value(None);
        // Outside a secure context the frame shares the page's process, where an endless loop would freeze the form.
        if window().is_secure_context() || definition.module.is_none() || definition.module == requested {
            status.set(Status::Loading);
            run.set_value(Run::start(session, definition, &holder, status));
        } else {
            status.set(Status::AwaitingClick);
        }
    });
    Effect::new(move || {
        session.shown.track();
        session.state.track();
        untrack(|| with_run(&Run::send_values));
    });

    typing::keep_focus();
    let listeners = [
        window_event_listener(ev::message, move |event| with_run(&|run| run.receive(&event))),
        window_event_listener(ev::pointerdown, move |_| with_run(&|run| run.note_outside(false))),
        window_event_listener(ev::pointerup, move |_| with_run(&|run| run.note_outside(false))),
        window_event_listener(ev::keydown, move |key| with_run(&|run| run.note_outside(typing::is_tab(&key)))),
    ];
    let interval = Duration::from_millis(Watchdog::PING_INTERVAL_MS.into());
    let pings = set_interval_with_handle(move || with_run(&Run::ping), interval).ok();
    on_cleanup(move || {
        listeners.into_iter().for_each(WindowListenerHandle::remove);
        pings.iter().for_each(IntervalHandle::clear);
    });

    let restart = move || requested.set(session.definition.read_untracked().module.clone());
    view! {
        <div class="preview-frame" node_ref=holder></div>
        {live(move || notice::view(status.get(), untrack(|| session.has_ended()), restart))}
    }
}
