//! Deleting old finished questions and their files. It runs on another thread, and takes turns with every other writer.

use std::sync::Arc;

use agentui_base::data_dir::NO_QUESTION;
use agentui_protocol::{Prune, Pruned};
use agentui_store::{questions, upkeep};
use rusqlite::Connection;

use crate::Hub;
use crate::board::BoardError;

/// Keeps the log under about 16 MB.
const STEPS_A_FOLD: usize = 64;

impl Hub {
    pub(crate) async fn prune(self: &Arc<Self>, prune: Prune) -> Result<Pruned, BoardError> {
        self.aside(move |hub, db| {
            let (doomed, kept): (Vec<_>, Vec<_>) = questions::ended_by(db, prune.ended_by)?
                .into_iter()
                .partition(|(_, is_read)| *is_read || prune.takes_unread);
            let ids: Vec<String> = doomed.into_iter().map(|(id, _)| id).collect();
            let mut deleted = ids.len();
            if !prune.is_dry_run {
                upkeep::put_off_folding(db, 0)?;
                deleted = hub.delete(db, &ids)?;
                // This needs free space for the log. Without it the freed pages are reused all the same.
                hub.shrink(db).ok();
                // Last, because the steps before it wait for the disk, and deleting large files makes that slow.
                hub.blobs.sweep(db)?;
            }
            Ok(Pruned { deleted, kept_unread: kept.len() })
        })
        .await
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
                upkeep::fold_log(db).ok();
            }
        }
        std::fs::remove_dir_all(self.data.question_files(NO_QUESTION)).ok();
        if !ids.is_empty() {
            // One new listing costs less than a message for each question.
            let board = &mut *self.board();
            let greeting = self.greeting(board)?;
            board.tabs.tell_all(&greeting);
        }
        Ok(deleted)
    }

    fn shrink(&self, db: &Connection) -> rusqlite::Result<()> {
        let mut steps = 0;
        while self.in_turn(|| upkeep::shrink_a_little(db))? {
            steps += 1;
            if steps % STEPS_A_FOLD == 0 {
                upkeep::fold_log(db)?;
            }
        }
        self.fold_log(db)
    }
}
