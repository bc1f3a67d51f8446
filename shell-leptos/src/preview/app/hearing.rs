//! What the page does with a message from the app, which it does not trust, and with silence.

use agentui_core::desk::Act;
use agentui_core::preview::app::css::Sheet;
use agentui_core::preview::app::{FromApp, ToApp};
use agentui_core::preview::fault::Fault;
use agentui_core::preview::{Admitted, Alarm, FromFrame};
use agentui_core::question::Input;
use agentui_core::text::truncate;
use leptos::prelude::*;
use serde_json::json;
use web_sys::MessageEvent;

use super::{Life, Stage, element};
use crate::dom;
use crate::hub::put;

const MORE_TO_COMPILE_MS: u32 = 45_000;
const LONGEST_PATH: usize = 2_000;

pub fn receive(stage: Stage, event: &MessageEvent) {
    let heard = stage.frame.try_update_value(|frame| {
        let frame = frame.as_mut()?;
        frame.read(event).inspect(|_| frame.watchdog.hear())
    });
    let Some(message) = heard.flatten() else { return };
    put(stage.life, &Life::Live);
    untrack(|| match message {
        FromApp::Ready => {
            stage.fault.set(None);
            stage.unmatched.set(Vec::new());
            stage.guard.expect_work();
            stage.started.notify();
        }
        FromApp::At(path) if path.starts_with('/') && path.len() <= LONGEST_PATH => {
            if *stage.path.read() != path {
                stage.unmatched.set(Vec::new());
                stage.path.set(path);
            }
        }
        FromApp::At(_) => {}
        FromApp::Leaving => stage.life.set(Life::Loading),
        FromApp::StoppedPointing => stage.is_pointing.set(false),
        FromApp::Picked(picked) => element::add_note(stage, picked),
        FromApp::PickedAgain(key) => element::return_to_note(stage, key),
        FromApp::Measured { key, styles } => {
            let is_news = stage.measured.read().get(&key) != Some(&styles);
            if is_news && stage.session.notes.read().iter().any(|note| note.key == key) {
                stage.measured.write().insert(key, styles);
            }
        }
        FromApp::Unmatched(selectors) => report_unmatched(stage, among(sheet(stage).selectors, &selectors)),
        FromApp::Unsupported(declarations) => {
            let dropped = among(sheet(stage).declarations, &declarations);
            if !dropped.is_empty() {
                fail(stage, Fault::unsupported(&dropped));
            }
        }
        FromApp::Error { message, stack } => fail(stage, Fault::in_app(&message, &stack)),
    });
}

pub fn ping(stage: Stage) {
    stage.post(&ToApp::Ping);
    let alarm = stage.frame.try_update_value(|frame| {
        let frame = frame.as_mut()?;
        Some((frame.watchdog.ping()?, frame.origin.clone()))
    });
    let Some((alarm, origin)) = alarm.flatten() else { return };
    stage.life.set(Life::Silent);
    stage.is_pointing.set(false);
    match alarm {
        // The hub has said why.
        Alarm::NeverLoaded if stage.fault.read_untracked().is_some() => {}
        Alarm::NeverLoaded if stage.target.read_untracked().is_some() => await_first_page(stage, &origin),
        Alarm::NeverLoaded => fail(stage, Fault::never_loaded(&origin)),
        Alarm::Hung if stage.target.read_untracked().is_none() => {
            report(stage, FromFrame::Error(Fault::hung()));
            stage.guard.stop(Fault::hung());
        }
        // The person may have paused their own app in a debugger, or followed a link to a picture, so it wakes nobody.
        Alarm::Hung => {
            let data = "The app's page is not responding, or lacks AgentUI's script, so it is not being tuned.".into();
            report(stage, FromFrame::Event { name: "app_silent".into(), data });
        }
    }
}

/// The hub could not put our script in a page. If the script is talking, that was a page in another tab or frame.
pub fn lack_script(stage: Stage, why: &str) {
    if stage.life.get_untracked() != Life::Live {
        stage.life.set(Life::Silent);
        stage.fault.set(None);
        fail(stage, Fault::new(why, ""));
    }
}

/// The person is told now. A first page can take long to compile, so the agent is woken only if it still does not come.
fn await_first_page(stage: Stage, origin: &str) {
    let fault = Fault::app_never_loaded(origin);
    stage.fault.set(Some(fault.clone()));
    dom::after(MORE_TO_COMPILE_MS, move || {
        if stage.fault.try_get_untracked().flatten().as_ref() == Some(&fault) {
            report(stage, FromFrame::Error(fault));
        }
    });
}

fn sheet(stage: Stage) -> Sheet {
    let (definition, state) = (stage.session.definition.read(), stage.session.state.read());
    Sheet::fill(definition.spec.preview.css.as_deref().unwrap_or_default(), &state.suggested)
}

/// Keeps the app from putting words of its own in a message that reads as ours.
fn among(mut ours: Vec<String>, named: &[String]) -> Vec<String> {
    ours.retain(|text| named.contains(text));
    ours
}

/// On the page that the agent named this is its mistake. On any other it is only news.
fn report_unmatched(stage: Stage, selectors: Vec<String>) {
    let path = stage.path.get();
    let is_asked = stage.target.get().is_none_or(|target| target.is_page(&path));
    // A query can hold a sign-in's secret, so the agent is not given it.
    let page = truncate(path.split(['?', '#']).next().unwrap_or_default(), 200);
    stage.unmatched.set(selectors.clone());
    if selectors.is_empty() {
        return;
    }
    report(
        stage,
        match is_asked {
            true => FromFrame::Error(Fault::unmatched(&selectors)),
            false => FromFrame::Event {
                name: "selectors_unmatched".into(),
                data: json!({ "path": page, "selectors": selectors }),
            },
        },
    );
}

fn fail(stage: Stage, fault: Fault) {
    // The first is the cause, and the rest often follow from it.
    if stage.fault.read_untracked().is_none() {
        stage.fault.set(Some(fault.clone()));
    }
    report(stage, FromFrame::Error(fault));
}

/// Within the limits that a module has.
fn report(stage: Stage, message: FromFrame) {
    let definition = stage.session.definition.get_untracked();
    let admitted = stage.gate.write_value().admit(message, false, &definition, dom::now());
    match admitted {
        Some(Admitted::Log(input)) => stage.session.act(Act::Report(input)),
        Some(Admitted::Fault(Fault { message, stack })) => {
            stage.session.act(Act::Report(Input::PreviewError { message, stack }));
        }
        Some(Admitted::Start | Admitted::Write { .. } | Admitted::Grow(_)) | None => {}
    }
}
