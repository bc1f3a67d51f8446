//! A hook's card, from when it is shown until it is answered or left to the terminal.

use std::time::Duration;

use agentui_core::hook::{Hook, Stage, Subject};
use agentui_protocol::hooks::Hold;
use agentui_protocol::{Audience, Response};
use agentui_store::hook_cards;

use crate::Hub;
use crate::board::{Board, BoardError};

/// How soon a held prompt goes back to the terminal once nobody is watching.
const WATCH_CHECK_EVERY: Duration = Duration::from_millis(200);

impl Hub {
    pub(crate) async fn show_card(&self, agent: &str, hold: Hold) -> Result<Response, BoardError> {
        let Hold { mut question, hook, call } = hold;
        question.definition.needs_token = true;
        let title = &question.definition.spec.title;
        question.sequel = if hook.subject == Subject::Plan { self.board().plan_before(agent, title)? } else { None };
        let (new, kept) = self.keep(question, |new| Some(&mut new.definition.spec), Vec::new()).await?;
        let inheritance = self.inheritance(&new).await?;
        self.change(|board| {
            // Holding a card that exists would be a way to read it.
            if board.question(&new.id).is_ok() {
                return Err(BoardError::Unknown);
            }
            let is_unwatched = hook.stage == Stage::Held && !board.tabs.is_watched();
            let hook = Hook { stage: if is_unwatched { Stage::InTerminal } else { hook.stage }, ..hook };
            board.settle_earlier(agent, &call)?;
            board.create(&new, &kept.assets, Some(hook), inheritance.as_ref())?;
            board.expect_outcome(agent, &new.id, call.clone());
            Ok(())
        })
        .await
        .inspect_err(|_| self.upkeep.sweep_soon())?;
        self.notifier.note_arrival(&new.id, true);
        let board = &mut *self.board();
        let audience = if new.can_open_browser { board.tabs.audience_with_token() } else { Audience::Nobody };
        Ok(Response::Created {
            standing: Box::new(self.standing(board, &new.id)?),
            warnings: Default::default(),
            audience,
        })
    }

    pub(crate) async fn await_card(&self, id: &str) -> Result<Response, BoardError> {
        let mut news = self.board().news.subscribe();
        loop {
            let (stage, is_watched) = {
                let board = &mut *self.board();
                if board.question(id)?.state.ending.is_some() {
                    return Ok(Response::Progress(self.progress(board, id, u32::MAX)?));
                }
                (board.stage(id)?, board.tabs.is_watched())
            };
            match stage {
                Some(Stage::Held) if !is_watched => self.change(|board| board.hand_back(id)).await?,
                Some(Stage::Held) => drop(tokio::time::timeout(WATCH_CHECK_EVERY, news.recv()).await),
                Some(Stage::Racing) => while news.recv().await.is_ok_and(|news| news.question_id != id) {},
                Some(Stage::InTerminal | Stage::Taken | Stage::Overtaken) | None => return Ok(Response::Done),
            }
        }
    }
}

impl Board {
    /// `None` for an ordinary question.
    pub fn stage(&self, id: &str) -> Result<Option<Stage>, BoardError> {
        Ok(hook_cards::hook(&self.db, id)?.map(|hook| hook.stage))
    }

    /// Lets the client show its own prompt. The card stays, to say that it is waiting there.
    pub fn hand_back(&mut self, id: &str) -> Result<(), BoardError> {
        if self.stage(id)? == Some(Stage::Held) && self.question(id)?.state.ending.is_none() {
            self.set_stage(id, Stage::InTerminal)?;
        }
        Ok(())
    }

    pub(super) fn set_stage(&mut self, id: &str, stage: Stage) -> Result<(), BoardError> {
        hook_cards::set_stage(&self.db, id, stage)?;
        self.announce_row(id);
        Ok(())
    }
}
