//! The hub's side of the clients' hooks: their cards, and waking their agents.

mod activities;
mod holding;
mod settling;
mod veil;
mod waking;

pub use activities::Activities;
pub use settling::Unsettled;
pub use veil::veiled;

use agentui_core::activity::Turn;
use agentui_protocol::hooks::Signal;

use crate::board::{Board, BoardError};

impl Board {
    /// Safe to repeat.
    pub fn hear(&mut self, agent: &str, signal: &Signal) -> Result<(), BoardError> {
        match signal {
            Signal::Relayed { id, expected } => self.note_relayed(agent, id, expected.as_deref()),
            Signal::CallEnded { call, outcome } => {
                if call.lane.is_empty() {
                    self.set_turn(agent, Turn::Working);
                }
                self.settle_call(agent, call, outcome)
            }
            Signal::TurnBegan { lane } | Signal::TurnEnded { lane } => {
                if lane.is_empty() {
                    let has_begun = matches!(signal, Signal::TurnBegan { .. });
                    self.set_turn(agent, if has_begun { Turn::Working } else { Turn::Idle });
                }
                self.settle_all(agent, |call| call.lane == *lane)
            }
            Signal::Left => {
                self.set_turn(agent, Turn::Idle);
                self.settle_all(agent, |_| true)
            }
        }
    }
}
