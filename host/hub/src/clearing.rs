//! Taking questions off the inbox that the person has no more use for.

use std::sync::Arc;
use std::time::Duration;

use agentui_core::question::{Command, Status, Timestamp};
use agentui_core::wire::{Row, ToTab};
use agentui_store::{listing, questions};

use crate::Hub;
use crate::board::{Board, BoardError};

/// Long enough to reload the page, or to get a dropped connection back.
const TIME_TO_RETURN: Duration = Duration::from_secs(10);
const MOST_LEFTOVERS: usize = 100;

impl Hub {
    /// There may be very many, so it runs on another thread.
    pub(crate) async fn clear_finished(
        self: &Arc<Self>,
        until: Timestamp,
        except: Vec<String>,
        has_token: bool,
    ) -> Result<(), BoardError> {
        let clear_some = move |hub: &Self, db: &_| hub.in_turn(|| listing::clear_some(db, until, &except, has_token));
        let outcome = self.aside(move |hub, db| hub.write_in_turns(db, || clear_some(hub, db))).await;
        let board = &mut *self.board();
        let (with_token, without) = (self.greeting(board, true)?, self.greeting(board, false)?);
        board.tabs.tell_by_token(&with_token, &without);
        Ok(outcome?)
    }

    /// The tabs of an earlier hub may not come back.
    pub(crate) fn abandon_leftovers_soon(self: &Arc<Self>) {
        let open = questions::inbox_rows(&self.board().db, true, MOST_LEFTOVERS).unwrap_or_default();
        open.into_iter().filter(Row::is_from_library).for_each(|row| self.abandon_soon(row.id));
    }

    /// For a question whose tab has gone without a word.
    pub(crate) fn abandon_soon(self: &Arc<Self>, id: String) {
        if questions::asker(&self.board().db, &id).is_ok_and(|asker| asker.id == id) {
            let hub = Arc::clone(self);
            tokio::spawn(async move {
                tokio::time::sleep(TIME_TO_RETURN).await;
                hub.change(|board| board.abandon(&id)).await.ok();
            });
        }
    }
}

impl Board {
    /// Closes a widget that the person opened from the library, only looked at, and has left.
    pub fn abandon(&mut self, id: &str) -> Result<(), BoardError> {
        let question = self.question(id)?;
        let is_as_opened = question.state.revision == 1 && question.state.status() != Status::Finalized;
        if question.is_unused() && is_as_opened && self.tabs.watching(id) == 0 && self.row(id)?.is_from_library() {
            self.apply(id, Command::Close(None))?;
            questions::clear(&self.db, id)?;
            self.tabs.tell_all(&ToTab::Cleared { id: id.to_owned() });
        }
        Ok(())
    }
}
