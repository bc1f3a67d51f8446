//! Accepting agents, for as long as the hub is needed and its data folder is its own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use agentui_base::platform::FileIdentity;
use agentui_base::platform::local_socket::Listener;
use tokio::task::JoinSet;
use tokio::time::{interval, sleep, timeout};

use crate::{Hub, agents};

/// How soon a hub whose folder was deleted gives up its ports.
pub const FOLDER_CHECK_EVERY: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Leaving {
    /// Clients leave it down until their next call.
    Stopped,
    /// Clients reconnect to the newer hub.
    Replaced,
}

impl Hub {
    pub(crate) fn leave(&self, why: Leaving) {
        self.leaving.send_replace(Some(why));
    }

    /// False once the folder has been deleted or replaced, and then the hub is leaving: nobody would read what it stored.
    pub(crate) fn check_folder(&self) -> bool {
        let is_own = self.own_files.iter().all(FileIdentity::is_still_there);
        if !is_own {
            self.leave(Leaving::Stopped);
        }
        is_own
    }

    pub(crate) async fn serve_agents(self: &Arc<Self>, mut listener: Listener) {
        let mut connections = JoinSet::new();
        let mut leaving = self.leaving.subscribe();
        let mut idle_checks =
            interval(self.settings.idle_after.clamp(Duration::from_millis(100), Duration::from_secs(10)));
        let mut folder_checks = interval(FOLDER_CHECK_EVERY);
        let mut last_busy = Instant::now();
        loop {
            tokio::select! {
                accepted = listener.accept() => match accepted {
                    // With a long path the socket is elsewhere, and outlives the folder. Hanging up starts a new hub.
                    Ok(_) if !self.check_folder() => {}
                    Ok(stream) => {
                        last_busy = Instant::now();
                        connections.spawn(agents::serve(Arc::clone(self), stream));
                    }
                    Err(error) => {
                        tracing::warn!("cannot accept an agent: {error}");
                        sleep(Duration::from_millis(100)).await;
                    }
                },
                Some(_) = connections.join_next() => {}
                _ = folder_checks.tick() => {
                    if self.check_folder() && !listener.is_reachable() {
                        self.leave(Leaving::Stopped);
                    }
                }
                _ = idle_checks.tick() => {
                    self.follow_lan();
                    if !connections.is_empty()
                        || self.conversations.is_streaming()
                        || self.board().is_needed(self.settings.stale_after_ms())
                    {
                        last_busy = Instant::now();
                    }
                    if last_busy.elapsed() > self.settings.idle_after {
                        self.leave(Leaving::Stopped);
                    }
                }
                _ = leaving.changed() => break,
            }
        }
        drop(listener);
        // Long enough for every connection to say why it is ending.
        timeout(Duration::from_secs(1), async { while connections.join_next().await.is_some() {} }).await.ok();
    }
}
