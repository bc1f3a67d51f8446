//! Searching past questions, and keeping their index up. All of it runs on other threads, and writes in short turns.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use agentui_base::sync::lock;
use agentui_core::history::{Found, Search};
use agentui_store::{history, upkeep};
use rusqlite::Connection;
use tokio::time::sleep;

use crate::Hub;
use crate::board::BoardError;

/// A search catches up by itself. This only keeps that short.
const CATCH_UP_EVERY: Duration = Duration::from_secs(3);
/// Every other writer waits while the index waits for another process.
const PATIENCE: Duration = Duration::from_millis(100);
const TURNS_A_FOLD: usize = 32;

impl Hub {
    pub(crate) async fn search(self: &Arc<Self>, search: Search, has_token: bool) -> Result<Found, BoardError> {
        self.read_history(move |db| history::search(db, &search, has_token)).await
    }

    pub(crate) async fn read_history<T: Send + 'static>(
        self: &Arc<Self>,
        read: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, BoardError> {
        self.aside(|hub, db| {
            // What is indexed can still be found when the disk is full.
            if let Err(error) = hub.catch_up(db) {
                tracing::warn!("the history lacks the latest changes: {error}");
            }
            Ok(read(db)?)
        })
        .await
    }

    pub(crate) async fn keep_indexing(self: &Arc<Self>) -> Infallible {
        loop {
            sleep(CATCH_UP_EVERY).await;
            let is_behind = history::is_behind(&self.board().db) == Ok(true);
            if is_behind && let Err(error) = self.aside(Self::catch_up).await {
                tracing::debug!("cannot index the latest questions: {error}");
            }
        }
    }

    fn catch_up(&self, db: &Connection) -> rusqlite::Result<()> {
        if !history::is_behind(db)? {
            return Ok(());
        }
        let _alone = lock(&self.indexing);
        self.write_in_turns(db, || {
            let Some(batch) = history::next_batch(db)? else { return Ok(false) };
            self.in_turn(|| batch.write(db))?;
            // Otherwise busy agents could keep a search waiting for ever.
            Ok(!batch.is_last)
        })
    }

    /// A deleted question cannot be found, but its words stay in the file until this has run.
    pub(crate) fn compact_history(&self, db: &Connection) -> rusqlite::Result<()> {
        let mut is_first = true;
        self.write_in_turns(db, || self.in_turn(|| history::compact_a_little(db, std::mem::take(&mut is_first))))
    }

    /// Runs `step`, which takes one write turn, until it gives false.
    pub(crate) fn write_in_turns(
        &self,
        db: &Connection,
        mut step: impl FnMut() -> rusqlite::Result<bool>,
    ) -> rusqlite::Result<()> {
        db.busy_timeout(PATIENCE)?;
        upkeep::put_off_folding(db, 0)?;
        let mut turns = 0;
        while self.check_folder() && step().inspect(|_| self.upkeep.count_change())? {
            turns += 1;
            if turns % TURNS_A_FOLD == 0 {
                self.fold_log(db).ok();
                db.busy_timeout(PATIENCE)?;
            }
        }
        db.busy_timeout(agentui_store::BUSY_TIMEOUT)
    }
}
