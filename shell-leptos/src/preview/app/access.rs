//! Asking the hub whether the app may be shown, and whether it is running.

use agentui_core::desk::Act;
use agentui_core::preview::app::Availability;
use agentui_core::preview::fault::Fault;
use agentui_core::question::Input;
use leptos::prelude::*;
use serde_json::json;

use super::{Stage, hearing};
use crate::hub::{Link, api, put};

/// A dev server that restarts is back within this many ticks, and that is nothing to wake an agent for.
const TICKS_UNTIL_STOPPED: u32 = 4;
const TICKS_BETWEEN_LOOKS: u32 = 2;

/// `allow` is the person's press: true for "Show this app", and false to take that back.
pub fn ask(stage: Stage, allow: Option<bool>) {
    let Some(target) = stage.target.get_untracked().filter(|_| untrack(|| !stage.session.has_ended())) else { return };
    let (path, before) = (format!("/api/session/{}/app", stage.session.id.read_value()), stage.access.get_untracked());
    leptos::task::spawn_local(async move {
        let reply = api::post(&path, &json!({ "origin": target.origin(), "allow": allow })).await;
        let mut reply =
            reply.and_then(|reply| serde_json::from_str(&reply.to_string()).map_err(|error| error.to_string()));
        if stage.access.is_disposed() || stage.target.get_untracked() != Some(target) {
            return;
        }
        if let Ok(Availability::Showing(showing)) = &mut reply
            && let Some(why) = showing.missing_script.take()
        {
            hearing::lack_script(stage, &why);
        }
        // The app stays while the hub is away, and a reply from before a press does not take the press back.
        let is_away = reply.is_err() && matches!(before, Some(Ok(Availability::Showing(_))));
        if allow.is_some() || !is_away && *stage.access.read_untracked() == before {
            put(stage.access, &Some(reply));
        }
    });
}

#[derive(Clone, Copy)]
pub struct Watch {
    stage: Stage,
    ticks: StoredValue<u32>,
    ticks_stopped: StoredValue<u32>,
}

impl Watch {
    pub fn new(stage: Stage) -> Self {
        Self { stage, ticks: StoredValue::default(), ticks_stopped: StoredValue::default() }
    }

    pub fn tick(self) {
        let stage = self.stage;
        if document().hidden() || stage.session.hub.link.get_untracked() != Link::Online {
            return;
        }
        let is_stopped = untrack(|| is_stopped(stage));
        self.ticks.update_value(|ticks| *ticks += 1);
        self.ticks_stopped.update_value(|ticks| *ticks = if is_stopped { *ticks + 1 } else { 0 });
        if is_stopped || self.ticks.get_value().is_multiple_of(TICKS_BETWEEN_LOOKS) {
            ask(stage, None);
        }
        if let Some(target) =
            stage.target.get_untracked().filter(|_| self.ticks_stopped.get_value() == TICKS_UNTIL_STOPPED)
        {
            let Fault { message, stack } = Fault::app_stopped(&target.origin());
            stage.session.act(Act::Report(Input::PreviewError { message, stack }));
        }
    }
}

fn is_stopped(stage: Stage) -> bool {
    matches!(&*stage.access.read(), Some(Ok(Availability::Showing(showing))) if !showing.is_running)
}
