//! What the hub does in the background, so that memory and disk come back.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use agentui_base::platform::memory;
use agentui_base::runtime::off_thread;
use agentui_store as store;
use tokio::sync::Notify;
use tokio::time::{MissedTickBehavior, interval};

use crate::Hub;

const TIDY_EVERY: Duration = Duration::from_secs(5);
/// Long enough to reload a page, or to come straight back to it.
const RENDERING_LIFE: Duration = Duration::from_secs(10);
/// About 2 MB of log.
const CHANGES_A_FOLD: u32 = 50;

#[derive(Default)]
pub struct Upkeep {
    changes: AtomicU32,
    fold_is_due: Notify,
    sweep_is_due: AtomicBool,
}

impl Upkeep {
    pub fn count_change(&self) {
        if self.changes.fetch_add(1, Relaxed) % CHANGES_A_FOLD == CHANGES_A_FOLD - 1 {
            self.fold_is_due.notify_one();
        }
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
        loop {
            let outcome = tokio::select! {
                () = self.upkeep.fold_is_due.notified() => self.aside(|_, db| store::upkeep::fold_log(db)).await,
                _ = ticks.tick() => self.tidy().await,
            };
            if let Err(error) = outcome {
                tracing::debug!("cannot tidy the data folder: {error}");
            }
        }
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
            memory::return_free_pages();
        })
        .await;
        if self.upkeep.sweep_is_due.swap(false, Relaxed) { self.sweep().await } else { Ok(()) }
    }
}
