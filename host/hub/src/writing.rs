//! Changing the board without ever blocking the hub's thread on the database's lock.

use std::sync::Arc;
use std::time::{Duration, Instant};

use agentui_base::asset::Asset;
use agentui_base::runtime::off_thread;
use agentui_core::read::Problems;
use agentui_core::spec::Spec;
use agentui_protocol::NewQuestion;
use agentui_store as store;
use agentui_store::blobs::{self, Kept};
use tokio::time::{sleep, timeout};

use crate::Hub;
use crate::board::{Board, BoardError};
use crate::reviews::until_not_overtaken;

const RETRY_EVERY: Duration = Duration::from_millis(2);
/// How long a reader waits for the note that it has read.
const BRIEFLY: Duration = Duration::from_millis(100);

impl Hub {
    /// Runs `step` in its turn. While another process holds the database it is run again, so it must be safe to repeat.
    pub(crate) async fn change<T>(
        &self,
        mut step: impl FnMut(&mut Board) -> Result<T, BoardError>,
    ) -> Result<T, BoardError> {
        let deadline = Instant::now() + store::BUSY_TIMEOUT;
        let _turn = self.write_turn.lock().await;
        loop {
            if !self.check_folder() {
                return Err(BoardError::FolderGone);
            }
            let outcome = step(&mut self.board());
            match outcome {
                Err(BoardError::Store(error)) if store::is_busy(&error) && Instant::now() < deadline => {}
                outcome => {
                    self.upkeep.count_board_change();
                    return outcome;
                }
            }
            sleep(RETRY_EVERY).await;
        }
    }

    /// For a change that reading brings about. It keeps its place in the queue, but the reader does not wait long for it.
    pub(crate) fn change_in_passing<S: FnMut(&mut Board) -> Result<(), BoardError> + Send + 'static>(
        self: &Arc<Self>,
        step: S,
    ) -> impl Future<Output = ()> + use<S> {
        let hub = Arc::clone(self);
        // Questions must still open, and answers still be read, when the disk is full.
        let changed = tokio::spawn(async move { hub.change(step).await.ok() });
        async { drop(timeout(BRIEFLY, changed).await) }
    }

    /// For a write on another thread, with a connection of its own. It must be short, since every other one waits.
    pub(crate) fn in_turn<T>(&self, write: impl FnOnce() -> T) -> T {
        let _turn = self.write_turn.blocking_lock();
        write()
    }

    /// Writes the assets and the long texts to disk, and gives back `owner` without them.
    pub(crate) async fn keep<T: Send + 'static>(
        &self,
        mut owner: T,
        spec_of: fn(&mut T) -> Option<&mut Spec>,
        assets: Vec<Asset>,
    ) -> Result<(T, Kept), BoardError> {
        if assets.is_empty() && spec_of(&mut owner).is_none_or(blobs::fits_inline) {
            return Ok((owner, Kept::default()));
        }
        // Writing would make the folder again.
        if !self.check_folder() {
            return Err(BoardError::FolderGone);
        }
        let blobs = self.blobs.clone();
        let kept = off_thread(move || blobs.keep(spec_of(&mut owner), assets).map(|kept| (owner, kept))).await;
        Ok(kept?)
    }

    /// Gives the warnings about starting values.
    pub(crate) async fn create(&self, mut new: NewQuestion) -> Result<Problems, BoardError> {
        let assets = std::mem::take(&mut new.assets);
        let (new, kept) = self.keep(new, |new| Some(&mut new.definition.spec), assets).await?;
        let created = until_not_overtaken(|| async {
            let inheritance = self.inheritance(&new).await?;
            self.change(|board| board.create(&new, &kept.assets, None, inheritance.as_ref())).await
        });
        created.await.inspect_err(|_| self.upkeep.sweep_soon())
    }
}
