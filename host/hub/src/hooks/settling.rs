//! Finding out, from what a client does next, whether its terminal or the inbox answered first.

use agentui_core::hook::Stage;
use agentui_core::question::{Command, Status};
use agentui_protocol::hooks::Call;
use agentui_store::hook_cards;

use crate::board::{Board, BoardError};

/// A client that is killed never settles its cards, so the oldest are forgotten.
const MOST_UNSETTLED: usize = 1_000;

/// A card whose outcome the client has not reported yet.
pub struct Unsettled {
    id: String,
    agent: String,
    call: Call,
    expected: Expected,
}

#[derive(PartialEq)]
enum Expected {
    /// No answer has been passed on.
    Unknown,
    /// As after a refusal, when the call is never made.
    Nothing,
    Outcome(String),
}

impl Board {
    pub(super) fn expect_outcome(&mut self, agent: &str, id: &str, call: Call) {
        if self.unsettled.len() == MOST_UNSETTLED {
            self.unsettled.remove(0);
        }
        self.unsettled.push(Unsettled {
            id: id.to_owned(),
            agent: agent.to_owned(),
            call,
            expected: Expected::Unknown,
        });
    }

    pub(super) fn note_relayed(&mut self, agent: &str, id: &str, expected: Option<&str>) -> Result<(), BoardError> {
        let Some(place) = self.unsettled.iter().position(|card| card.id == id && card.agent == agent) else {
            return Ok(());
        };
        // The terminal showed nothing, so it cannot have answered.
        if self.stage(id)? == Some(Stage::Held) {
            return self.settle(place, Some(Stage::Taken));
        }
        self.unsettled[place].expected =
            expected.map_or(Expected::Nothing, |outcome| Expected::Outcome(outcome.into()));
        Ok(())
    }

    pub(super) fn settle_call(&mut self, agent: &str, call: &Call, outcome: &str) -> Result<(), BoardError> {
        let Some(place) = self.unsettled.iter().position(|card| card.agent == agent && card.call == *call) else {
            return Ok(());
        };
        let is_as_answered =
            matches!(&self.unsettled[place].expected, Expected::Outcome(expected) if expected == outcome);
        let was_racing = self.stage(&self.unsettled[place].id)? == Some(Stage::Racing);
        self.settle(place, was_racing.then_some(if is_as_answered { Stage::Taken } else { Stage::Overtaken }))
    }

    /// The client has moved on from these calls without making them.
    pub(super) fn settle_all(&mut self, agent: &str, is_over: impl Fn(&Call) -> bool) -> Result<(), BoardError> {
        while let Some(place) = self.unsettled.iter().position(|card| card.agent == agent && is_over(&card.call)) {
            self.settle(place, (self.unsettled[place].expected == Expected::Nothing).then_some(Stage::Taken))?;
        }
        Ok(())
    }

    /// The agent tries a call again, so an earlier card for it that waits on no hook must not take this one's outcome.
    pub(super) fn settle_earlier(&mut self, agent: &str, call: &Call) -> Result<(), BoardError> {
        let Some(place) = self.unsettled.iter().position(|card| card.agent == agent && card.call == *call) else {
            return Ok(());
        };
        let id = self.unsettled[place].id.clone();
        let is_open = self.question(&id).is_ok_and(|question| question.state.ending.is_none());
        match self.unsettled[place].expected {
            Expected::Nothing => self.settle(place, Some(Stage::Taken)),
            Expected::Unknown if !is_open || self.stage(&id)? == Some(Stage::InTerminal) => self.settle(place, None),
            Expected::Unknown | Expected::Outcome(_) => Ok(()),
        }
    }

    /// The card's hook has gone without its answer, which is what a client does to it when the terminal refuses.
    pub fn withdraw(&mut self, id: &str) -> Result<(), BoardError> {
        let place = self.unsettled.iter().position(|card| card.id == id);
        place.map_or(Ok(()), |place| self.settle(place, Some(Stage::Overtaken)))
    }

    /// Closes the card if it is open. If it was answered, `verdict` says what came of that, where it is known.
    fn settle(&mut self, place: usize, verdict: Option<Stage>) -> Result<(), BoardError> {
        let id = self.unsettled[place].id.clone();
        match (self.question(&id).map(|question| question.state.status()), verdict) {
            (Ok(Status::Active), _) => self.apply(&id, Command::Close(None))?,
            (Ok(Status::Finalized), Some(stage)) => self.set_stage(&id, stage)?,
            (Ok(Status::Finalized | Status::Closed) | Err(BoardError::Unknown), _) => {}
            (Err(error), _) => return Err(error),
        }
        self.unsettled.remove(place);
        Ok(())
    }

    /// Hooks end with their hub, so nobody waits for the answer to a card from an earlier one.
    pub fn withdraw_leftovers(&mut self) -> Result<(), BoardError> {
        hook_cards::open(&self.db)?.iter().try_for_each(|id| self.apply(id, Command::Close(None)))
    }
}
