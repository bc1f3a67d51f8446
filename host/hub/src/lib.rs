//! The hub: one process for each data folder, which owns the ports and writes the questions.

mod agents;
mod board;
mod conversations;
mod gate;
mod ports;
mod prune;
mod settings;
mod standing;
mod tabs;
mod waiters;
mod web;

pub use web::Bundle;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use agentui_base::data_dir::DataDir;
use agentui_base::platform::local_socket::Listener;
use agentui_base::sync::lock;
use agentui_base::token::Token;
use agentui_base::{Channel, logging, worker};
use agentui_library::Catalog;
use agentui_protocol::Build;
use agentui_protocol::exposure::Exposure;
use agentui_store as store;
use anyhow::Context;
use tokio::sync::watch;
use tokio::task::JoinSet;

use board::Board;
use conversations::Conversations;
use gate::Gate;
use settings::Settings;

struct Hub {
    board: Mutex<Board>,
    catalog: Catalog,
    /// One chunk is coloured at a time, in the order asked, which leaves a core for the browser.
    colouring: tokio::sync::Semaphore,
    conversations: Conversations,
    gate: Mutex<Gate>,
    /// Sockets watch it, and hang up when it changes.
    token: watch::Sender<Token>,
    settings: Settings,
    data: DataDir,
    build: Build,
    bundle: Bundle,
    port: u16,
    leaving: watch::Sender<Option<Leaving>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Leaving {
    /// Clients leave it down until their next call.
    Stopped,
    /// Clients reconnect to the newer hub.
    Replaced,
}

impl Hub {
    fn board(&self) -> MutexGuard<'_, Board> {
        // The board changes only after the database has, so a panic leaves nothing half done.
        lock(&self.board)
    }

    fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    fn leave(&self, why: Leaving) {
        self.leaving.send_replace(Some(why));
    }
}

/// The hub worker. It returns at once if another process has won the election.
pub async fn run(channel: Channel, bundle: Bundle) -> anyhow::Result<()> {
    logging::init();
    let build = Build::current();
    let data = DataDir::locate(channel)?;
    let Some(_lock) = data.try_hub_lock()? else { return Ok(()) };
    let settings = Settings::from_env()?;
    // The client's folder may be on a drive that someone wants to eject.
    std::env::set_current_dir(data.path())?;

    let db = store::open(&data)?;
    let ports = ports::bind(channel, &settings, &db)?;
    let listener = Listener::bind(data.path()).context("cannot open the hub's local socket")?;
    let (board, leaving) = (Mutex::new(Board::new(db)), watch::Sender::new(None));
    let (gate, token) = (Mutex::default(), watch::Sender::new(Token::load(&data)?));
    let hub = Arc::new(Hub {
        board,
        catalog: Catalog::default(),
        colouring: tokio::sync::Semaphore::new(1),
        conversations: Conversations::new(data.clone()),
        gate,
        token,
        settings,
        data,
        build,
        bundle,
        port: ports.number,
        leaving,
    });
    // Before the first request, so that a required token is never skipped.
    hub.widen(Exposure::from_env()?)?;
    worker::report(Ok(()));

    tokio::select! {
        () = serve_agents(&hub, listener) => Ok(()),
        failed = web::serve(&hub, ports) => failed,
    }
}

async fn serve_agents(hub: &Arc<Hub>, mut listener: Listener) {
    let mut connections = JoinSet::new();
    let mut leaving = hub.leaving.subscribe();
    let mut checks =
        tokio::time::interval(hub.settings.idle_after.clamp(Duration::from_millis(100), Duration::from_secs(10)));
    let mut last_busy = Instant::now();
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok(stream) => {
                    last_busy = Instant::now();
                    connections.spawn(agents::serve(Arc::clone(hub), stream));
                }
                Err(error) => {
                    tracing::warn!("cannot accept an agent: {error}");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            },
            Some(_) = connections.join_next() => {}
            _ = checks.tick() => {
                hub.follow_lan();
                if !connections.is_empty()
                    || hub.conversations.is_streaming()
                    || hub.board().is_needed(hub.settings.stale_after_ms())
                {
                    last_busy = Instant::now();
                }
                // With its folder deleted nobody can reach it, and it would only keep the ports from its successor.
                if last_busy.elapsed() > hub.settings.idle_after || !listener.is_reachable() {
                    hub.leave(Leaving::Stopped);
                }
            }
            _ = leaving.changed() => break,
        }
    }
    drop(listener);
    // Long enough for every connection to say why it is ending.
    tokio::time::timeout(Duration::from_secs(1), async { while connections.join_next().await.is_some() {} }).await.ok();
}
