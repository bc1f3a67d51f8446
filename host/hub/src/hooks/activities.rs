//! What each agent is doing. None of it is stored, since it is true only while the agent's processes live.

use std::collections::HashMap;

use agentui_core::activity::{Activity, Turn};
use agentui_core::wire::ToTab;

use crate::Hub;
use crate::board::{Board, News};

#[derive(Default)]
pub struct Activities {
    /// Holds only those that differ from the default.
    by_agent: HashMap<String, Activity>,
    /// The one waker that may wake each agent.
    wakers: HashMap<String, u64>,
    last_waker: u64,
}

impl Activities {
    pub fn of(&self, agent: &str) -> Activity {
        self.by_agent.get(agent).cloned().unwrap_or_default()
    }

    /// The questions that some agent is waiting for by name.
    pub fn awaited(&self) -> impl Iterator<Item = &String> {
        self.by_agent.values().flat_map(|activity| activity.waits.iter().flatten())
    }

    pub(super) fn is_waker(&self, agent: &str, waker: u64) -> bool {
        self.wakers.get(agent) == Some(&waker)
    }
}

impl Board {
    fn change_activity(&mut self, agent: &str, change: impl FnOnce(&mut Activity)) {
        let before = self.activities.of(agent);
        let mut activity = before.clone();
        change(&mut activity);
        // Most idle conversations have never asked anything, and there is no need to remember them.
        if activity.turn == Turn::Idle && !self.is_attending(agent) {
            activity.turn = Turn::default();
        }
        if activity == before {
            return;
        }
        self.tabs.tell_all(&ToTab::Activity { agent: agent.to_owned(), activity: activity.clone() });
        match activity == Activity::default() {
            true => self.activities.by_agent.remove(agent),
            false => self.activities.by_agent.insert(agent.to_owned(), activity),
        };
    }

    /// Also sends away the agent's waker, if it has one.
    pub fn set_turn(&mut self, agent: &str, turn: Turn) {
        if self.activities.wakers.remove(agent).is_some() {
            self.news.send(News { question_id: String::new(), agent_id: agent.to_owned() }).ok();
        }
        self.change_activity(agent, |activity| activity.turn = turn);
    }

    pub(super) fn appoint_waker(&mut self, agent: &str) -> u64 {
        self.set_turn(agent, Turn::Wakeable);
        self.activities.last_waker += 1;
        self.activities.wakers.insert(agent.to_owned(), self.activities.last_waker);
        self.activities.last_waker
    }
}

/// Marks an agent as waiting in a call, until it is dropped.
pub struct Blocked<'a> {
    hub: &'a Hub,
    agent: &'a str,
    question_id: Option<String>,
}

impl Hub {
    pub(crate) fn block<'a>(&'a self, agent: &'a str, question_id: Option<String>) -> Blocked<'a> {
        self.board().change_activity(agent, |activity| activity.waits.push(question_id.clone()));
        Blocked { hub: self, agent, question_id }
    }
}

impl Drop for Blocked<'_> {
    fn drop(&mut self) {
        self.hub.board().change_activity(self.agent, |activity| {
            if let Some(place) = activity.waits.iter().position(|id| *id == self.question_id) {
                activity.waits.remove(place);
            }
        });
    }
}
