//! Whether the hub is there. A connection can die without closing, so a quiet one is asked.

use super::Effect;
use crate::backoff::{self, FIRST_MS, GROWTH, LONGEST_MS};
use crate::question::Timestamp;
use crate::wire::ToHub;

const PING_AFTER_MS: Timestamp = 3_000;
const PATIENCE_MS: Timestamp = 5_000;
const MOST_DOUBLINGS: u32 = 4;
/// A tick this late means that the surface was busy or asleep, and may not have read the reply yet.
const LATE_MS: Timestamp = 1_000;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Link {
    #[default]
    Connecting,
    Online,
    Reconnecting,
    /// The hub is there, and wants a token that this surface does not have.
    Locked,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Resting,
    Dialling,
    Quiet,
    Pinged,
    /// The person has been told, but a large message on a slow line may still be in the way of the reply.
    Overdue,
}

#[derive(Debug, Default)]
pub(super) struct Liveness {
    pub link: Link,
    phase: Phase,
    /// When the phase runs out.
    until: Timestamp,
    failures: u32,
    is_greeted: bool,
    was_late: bool,
    /// How many connections in a row were given up before any ping was answered. Each doubles the next one's time.
    cut_short: u32,
}

impl Liveness {
    pub fn is_connected(&self) -> bool {
        !matches!(self.phase, Phase::Resting | Phase::Dialling)
    }

    pub fn next_tick(&self) -> Timestamp {
        self.until
    }

    pub fn connect(&mut self, now: Timestamp) {
        (self.failures, self.is_greeted) = (0, false);
        self.enter(Phase::Quiet, now + PING_AFTER_MS);
    }

    pub fn hear(&mut self, is_greeting: bool, now: Timestamp) {
        self.is_greeted |= is_greeting;
        self.was_late = false;
        if self.is_greeted {
            self.link = Link::Online;
        }
        self.enter(Phase::Quiet, now + PING_AFTER_MS);
    }

    /// A reply to a ping comes after all that was sent before it, so nothing large is in the way any more.
    pub fn catch_up(&mut self) {
        self.cut_short = 0;
    }

    pub fn lose(&mut self, now: Timestamp) {
        self.doubt();
        let rest = backoff::delay_ms(self.failures.min(100), FIRST_MS, GROWTH, LONGEST_MS);
        self.failures = self.failures.saturating_add(1);
        self.enter(Phase::Resting, now + Timestamp::from(rest));
    }

    pub fn lock(&mut self) {
        if self.link == Link::Reconnecting {
            self.link = Link::Locked;
        }
    }

    pub fn tick(&mut self, now: Timestamp) -> Option<Effect> {
        if now < self.until {
            return None;
        }
        match self.phase {
            Phase::Resting => {
                self.enter(Phase::Dialling, now + PATIENCE_MS);
                return Some(Effect::Connect);
            }
            Phase::Quiet => {
                self.enter(Phase::Pinged, now + PATIENCE_MS);
                return Some(Effect::Send(Box::new(ToHub::Ping)));
            }
            Phase::Pinged if now - self.until >= LATE_MS && !self.was_late => {
                self.was_late = true;
                self.until = now + LATE_MS / 2;
            }
            Phase::Pinged if self.is_greeted && self.cut_short > 0 => {
                self.doubt();
                self.enter(Phase::Overdue, now + PATIENCE_MS * ((1 << self.cut_short) - 1));
            }
            Phase::Dialling | Phase::Pinged | Phase::Overdue => {
                if self.phase != Phase::Dialling && self.is_greeted {
                    self.cut_short = (self.cut_short + 1).min(MOST_DOUBLINGS);
                }
                self.lose(now);
                return Some(Effect::HangUp);
            }
        }
        None
    }

    fn doubt(&mut self) {
        if self.link != Link::Locked {
            self.link = Link::Reconnecting;
        }
    }

    fn enter(&mut self, phase: Phase, until: Timestamp) {
        (self.phase, self.until) = (phase, until);
    }
}
