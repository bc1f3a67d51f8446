//! What the hub does in the background, so that memory and disk come back.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Duration;

use agentui_base::platform::memory;
use agentui_base::runtime::off_thread;
use agentui_store as store;
use rusqlite::Connection;
use tokio::sync::Notify;
use tokio::time::{MissedTickBehavior, interval};

use crate::Hub;

const TIDY_EVERY: Duration = Duration::from_secs(5);
const EXPIRE_EVERY: Duration = Duration::from_secs(10 * 60);
/// Long enough to reload a page, or to come straight back to it.
const RENDERING_LIFE: Duration = Duration::from_secs(10);
/// A change adds about 40 KB to the log. A fold costs some write a wait for the disk, so it is left for a pause if it can be.
const CHANGES_TO_FOLD_IN_A_PAUSE: u32 = 50;
const CHANGES_TO_FOLD_AT_ONCE: u32 = 500;

#[derive(Default)]
pub struct Upkeep {
    /// Since the log was last folded.
    changes: AtomicU32,
    /// Since the hub started, and without its own upkeep.
    board_changes: AtomicU32,
    fold_is_due: Notify,
    /// The log's file is longer than what it holds.
    cut_is_due: AtomicBool,
    sweep_is_due: AtomicBool,
}

impl Upkeep {
    pub fn count_change(&self) {
        if self.changes.fetch_add(1, Relaxed) == CHANGES_TO_FOLD_AT_ONCE {
            self.fold_is_due.notify_one();
        }
    }

    pub fn count_board_change(&self) {
        self.board_changes.fetch_add(1, Relaxed);
        self.count_change();
    }

    pub fn board_changes(&self) -> u32 {
        self.board_changes.load(Relaxed)
    }

    /// Some file in `blobs/` may be of no more use.
    pub fn sweep_soon(&self) {
        self.sweep_is_due.store(true, Relaxed);
    }
}

impl Hub {
    pub(crate) async fn keep_up(self: &Arc<Self>) -> Infallible {
        let mut ticks = interval(TIDY_EVERY);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        ticks.tick().await;
        // The last hub may have died between writing a file and naming it.
        self.upkeep.sweep_soon();
        let mut changes_at_last_tick = 0;
        let mut expiries = interval(EXPIRE_EVERY);
        expiries.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            let outcome = tokio::select! {
                _ = expiries.tick() => {
                    if let Err(error) = self.drop_old_permissions().await {
                        tracing::warn!("cannot delete old requests for permission: {error}");
                    }
                    continue;
                }
                () = self.upkeep.fold_is_due.notified() => self.aside(Self::fold_log).await,
                _ = ticks.tick() => {
                    let changes = self.upkeep.changes.load(Relaxed);
                    let is_pause = std::mem::replace(&mut changes_at_last_tick, changes) == changes;
                    let is_due = changes >= CHANGES_TO_FOLD_IN_A_PAUSE || self.upkeep.cut_is_due.load(Relaxed);
                    let cut = if is_pause && is_due { self.aside(Self::fold_and_cut_log).await } else { Ok(()) };
                    cut.and(self.tidy().await)
                }
            };
            if let Err(error) = outcome {
                tracing::debug!("cannot tidy the data folder: {error}");
            }
        }
    }

    /// It blocks, so it is for [`Self::aside`]. If the log grew instead, the board's own thread would have to fold it.
    pub(crate) fn fold_log(&self, db: &Connection) -> rusqlite::Result<()> {
        self.upkeep.changes.store(0, Relaxed);
        self.upkeep.cut_is_due.store(true, Relaxed);
        store::upkeep::put_off_folding(db, 0)?;
        store::upkeep::fold_log(db)?;
        // Nothing is lost by giving up, and waiting for another process would keep every writer waiting.
        db.busy_timeout(Duration::ZERO)?;
        let restarted = self.in_turn(|| store::upkeep::restart_log(db));
        db.busy_timeout(store::BUSY_TIMEOUT).and(restarted)
    }

    /// The same, and the log's space comes back too. It is for a pause: every writer waits while the file is cut, which
    /// takes tens of milliseconds on a disk that is told of each freed block.
    pub(crate) fn fold_and_cut_log(&self, db: &Connection) -> rusqlite::Result<()> {
        store::upkeep::cut_log_at_restart(db)?;
        self.fold_log(db).inspect(|()| self.upkeep.cut_is_due.store(false, Relaxed))
    }

    /// Deletes the files that no question uses.
    pub(crate) async fn sweep(self: &Arc<Self>) -> rusqlite::Result<()> {
        // In a folder that is now another hub's, this one cannot know what is being written.
        self.aside(|hub, db| if hub.check_folder() { hub.blobs.sweep(db) } else { Ok(()) }).await
    }

    async fn tidy(self: &Arc<Self>) -> rusqlite::Result<()> {
        let (hub, on_show) = (Arc::clone(self), self.board().tidy());
        off_thread(move || {
            hub.renderings.expire(RENDERING_LIFE, &on_show);
            hub.views.expire(RENDERING_LIFE);
            memory::return_free_pages();
        })
        .await;
        if self.upkeep.sweep_is_due.swap(false, Relaxed) { self.sweep().await } else { Ok(()) }
    }
}
