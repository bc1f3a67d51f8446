//! Deleting old finished questions, and their files.

use agentui_protocol::{Prune, Response};
use agentui_store::questions;

use crate::Hub;
use crate::board::{Board, BoardError};

impl Hub {
    pub(crate) fn prune(&self, board: &mut Board, prune: &Prune) -> Result<Response, BoardError> {
        let finished = questions::ended_by(&board.db, prune.ended_by)?;
        let (doomed, kept): (Vec<_>, Vec<_>) =
            finished.into_iter().partition(|(_, is_read)| *is_read || prune.takes_unread);
        let ids: Vec<String> = doomed.into_iter().map(|(id, _)| id).collect();
        if !prune.is_dry_run {
            board.delete(&ids)?;
            for id in ids.iter().map(String::as_str).chain([agentui_base::data_dir::NO_QUESTION]) {
                std::fs::remove_dir_all(self.data.question_files(id)).ok();
            }
        }
        Ok(Response::Pruned(agentui_protocol::Pruned { deleted: ids.len(), kept_unread: kept.len() }))
    }
}
