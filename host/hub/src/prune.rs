//! Deleting old finished questions and their files. It runs on another thread, and takes turns with every other writer.

use std::sync::Arc;

use agentui_base::clock;
use agentui_base::data_dir::NO_QUESTION;
use agentui_protocol::{Prune, Pruned};
use agentui_store::{hook_cards, questions, upkeep};
use rusqlite::Connection;

use crate::Hub;
use crate::board::BoardError;

/// Keeps the log under about 16 MB.
const STEPS_A_FOLD: usize = 64;
const PERMISSION_LIFE_MS: i64 = 7 * 24 * 60 * 60 * 1000;

impl Hub {
    pub(crate) async fn prune(self: &Arc<Self>, prune: Prune) -> Result<Pruned, BoardError> {
        self.aside(move |hub, db| {
            let (doomed, kept): (Vec<_>, Vec<_>) = questions::ended_by(db, prune.ended_by)?
                .into_iter()
                .partition(|(_, is_read)| *is_read || prune.takes_unread);
            let ids: Vec<String> = doomed.into_iter().map(|(id, _)| id).collect();
            let mut deleted = ids.len();
            if !prune.is_dry_run {
                let changes_before = hub.upkeep.board_changes();
                deleted = hub.erase(db, &ids)?;
                if deleted > 0 {
                    hub.compact_history(db).and_then(|()| hub.shrink(db)).ok();
                }
                // While others are writing, the log's own space waits for their next pause.
                let is_pause = hub.upkeep.board_changes() == changes_before;
                let fold = if is_pause { Self::fold_and_cut_log } else { Self::fold_log };
                fold(hub, db).ok();
                std::fs::remove_dir_all(hub.data.question_files(NO_QUESTION)).ok();
            }
            Ok(Pruned { deleted, kept_unread: kept.len() })
        })
        .await
    }

    /// A command can hold a secret, so it is not kept for long.
    pub(crate) async fn drop_old_permissions(self: &Arc<Self>) -> Result<(), BoardError> {
        let ids = hook_cards::old_permissions(&self.board().db, clock::now() - PERMISSION_LIFE_MS)?;
        if ids.is_empty() {
            return Ok(());
        }
        self.aside(move |hub, db| {
            hub.erase(db, &ids)?;
            hub.fold_log(db).ok();
            // The log still holds what was deleted. A reader in another process is not worth waiting for.
            db.busy_timeout(std::time::Duration::ZERO)?;
            Ok(hub.in_turn(|| upkeep::empty_log(db))?)
        })
        .await
    }

    fn erase(&self, db: &Connection, ids: &[String]) -> Result<usize, BoardError> {
        upkeep::put_off_folding(db, 0)?;
        let deleted = self.delete(db, ids)?;
        // This needs free space for the log. Without it the freed pages are reused all the same.
        self.shrink(db).ok();
        // Last, because the steps before it wait for the disk, and deleting large files makes that slow.
        self.blobs.sweep(db)?;
        Ok(deleted)
    }

    /// Gives how many were still there, since another prune may be running.
    fn delete(&self, db: &Connection, ids: &[String]) -> Result<usize, BoardError> {
        let mut deleted = 0;
        for batch in ids.chunks(STEPS_A_FOLD) {
            for id in batch {
                deleted +=
                    usize::from(self.in_turn(|| questions::delete(db, id).inspect(|_| self.board().forget(id)))?);
                std::fs::remove_dir_all(self.data.question_files(id)).ok();
            }
            if batch.len() == STEPS_A_FOLD {
                self.fold_log(db).ok();
            }
        }
        if !ids.is_empty() {
            // One new listing costs less than a message for each question.
            let board = &mut *self.board();
            let (with_token, without) = (self.greeting(board, true)?, self.greeting(board, false)?);
            board.tabs.tell_by_token(&with_token, &without);
        }
        Ok(deleted)
    }

    /// The file gets shorter when the log is next folded.
    fn shrink(&self, db: &Connection) -> rusqlite::Result<()> {
        let mut steps = 0;
        while self.in_turn(|| upkeep::shrink_a_little(db))? {
            steps += 1;
            if steps % STEPS_A_FOLD == 0 {
                self.fold_log(db).ok();
            }
        }
        Ok(())
    }
}
