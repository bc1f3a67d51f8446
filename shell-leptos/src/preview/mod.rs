//! The shell's side of the preview: the frame, and what is said over it when it cannot draw.

pub mod app;
mod guard;
mod notice;
mod run;
mod typing;

use std::time::Duration;

use agentui_core::preview::Watchdog;
use leptos::prelude::*;
use leptos::{ev, html};

use crate::parts::live;
use crate::question::Session;
use guard::{Code, Guard, Verdict};
use notice::Status;
use run::Run;

#[component]
pub fn Preview() -> impl IntoView {
    let session = expect_context::<Session>();
    let (holder, status) = (NodeRef::<html::Div>::new(), RwSignal::new(Status::Loading));
    let run = StoredValue::new_local(None::<Run>);
    let with_run = move |work: &dyn Fn(&mut Run)| _ = run.try_update_value(|run| run.as_mut().map(work));
    let (guard, restarted) = (Guard::new(session), Trigger::new());
    let code = Memo::new(move |_| session.definition.read().module.as_deref().map(Code::by_agent));
    guard.watch(move || code.get());
    let verdict = Memo::new(move |_| code.get().map_or(Verdict::MayRun, |code| guard.verdict(code)));

    Effect::new(move || {
        restarted.track();
        let (definition, verdict) = (session.definition.get(), verdict.get());
        let Some(holder) = holder.get() else { return };
        // Always a new element: a hung frame ignores a new address.
        run.set_value(None);
        status.set(Status::Loading);
        match verdict {
            Verdict::Undecided => {}
            Verdict::AwaitsClick => status.set(Status::AwaitingClick),
            Verdict::Stopped(fault) => status.set(Status::Stopped(fault)),
            Verdict::MayRun => run.set_value(Run::start(session, definition, &holder, status, guard)),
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

    let restart = move || {
        guard.allow();
        restarted.notify();
    };
    view! {
        <div class="preview-frame" node_ref=holder></div>
        {live(move || notice::view(status.get(), untrack(|| session.has_ended()), restart))}
    }
}
