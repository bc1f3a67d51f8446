//! The order of the open questions: those that block an agent first, and otherwise the oldest first.

use super::Desk;
use crate::activity::Stance;
use crate::question::Timestamp;
use crate::wire::Row;

/// An agent whose wait has timed out usually waits again at once, and its row must not jump down and up meanwhile.
pub const LINGER_MS: Timestamp = 10_000;

/// A row's place. Lower comes first.
pub(super) type Rank = (bool, Timestamp);

#[derive(Debug, Default)]
pub(super) struct Order {
    /// The questions that come first, each with when its agent was last seen to stop waiting for it.
    blocking: Vec<(String, Option<Timestamp>)>,
    /// The open questions as they were last listed.
    listed: Vec<String>,
}

impl Desk {
    /// The open questions, in the order in which a surface lists them.
    pub fn open_rows(&self) -> Vec<&Row> {
        let mut rows: Vec<&Row> = self.inbox.rows.iter().filter(|row| row.card.ending.is_none()).collect();
        rows.sort_by_key(|row| self.rank(row));
        rows
    }

    /// Whether it is among the questions that come first. Such a question is never stale.
    pub fn is_blocking(&self, id: &str) -> bool {
        self.order.blocking.iter().any(|(blocking, _)| blocking == id)
    }

    pub(super) fn rank(&self, row: &Row) -> Rank {
        (!self.is_blocking(&row.id), row.card.created_at)
    }

    /// Brings the order up to date. A row that another has displaced takes no press for a moment.
    pub(super) fn reorder(&mut self) {
        let before = std::mem::take(&mut self.order);
        for row in self.inbox.rows.iter().filter(|row| row.card.ending.is_none()) {
            let lingering = before.blocking.iter().find(|(id, _)| *id == row.id);
            let let_go = lingering.map(|(_, let_go)| let_go.unwrap_or(self.now));
            if row.blocks_its_agent() {
                self.order.blocking.push((row.id.clone(), None));
            } else if row.stance() != Stance::Gone && let_go.is_some_and(|at| self.now - at < LINGER_MS) {
                self.order.blocking.push((row.id.clone(), let_go));
            }
        }
        let rows = self.open_rows();
        let stayed = before.listed.iter().filter(|id| rows.iter().any(|row| row.id == **id));
        let first_moved = rows.iter().zip(stayed).find(|(row, id)| row.id != **id).map(|(row, _)| self.rank(row));
        self.order.listed = rows.iter().map(|row| row.id.clone()).collect();
        if let Some(rank) = first_moved {
            self.gaze.shift_rows(rank, self.now);
        }
    }
}
