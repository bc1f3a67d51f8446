//! The hub: one process for each data folder, which owns the ports and writes the questions.
//!
//! One thread serves every agent and tab. It may look at the board and change it, and nothing else: whatever reads
//! files, renders or scans goes through `off_thread` or [`Hub::aside`].

mod agents;
mod apps;
mod away;
mod board;
mod cache;
mod clearing;
mod conversations;
mod gate;
mod history;
mod hooks;
mod lifetime;
mod notifying;
mod ports;
mod prune;
mod requests;
mod reviews;
mod settings;
mod standing;
mod tabs;
mod upkeep;
mod waiters;
mod web;
mod writing;

pub use web::Bundle;

use std::sync::{Arc, Mutex, MutexGuard};

use agentui_base::data_dir::DataDir;
use agentui_base::platform::local_socket::Listener;
use agentui_base::platform::{FileIdentity, memory};
use agentui_base::runtime::off_thread;
use agentui_base::sync::lock;
use agentui_base::token::Token;
use agentui_base::{Channel, logging, worker};
use agentui_core::question::Definition;
use agentui_library::Catalog;
use agentui_protocol::Build;
use agentui_protocol::exposure::Exposure;
use agentui_render::{Rendering, Renderings, Views};
use agentui_store as store;
use agentui_store::blobs::{self, Blobs};
use anyhow::Context;
use rusqlite::Connection;
use tokio::sync::watch;

use board::Board;
use conversations::Conversations;
use gate::Gate;
use lifetime::Leaving;
use settings::Settings;
use upkeep::Upkeep;

struct Hub {
    board: Mutex<Board>,
    /// Writers queue here, so that one which waits for the database does not block the thread.
    write_turn: tokio::sync::Mutex<()>,
    blobs: Blobs,
    renderings: Renderings,
    views: Views,
    /// A long text takes many times its size while it is rendered, so only a few are at once.
    rendering_slots: Arc<tokio::sync::Semaphore>,
    upkeep: Upkeep,
    catalog: Catalog,
    apps: apps::Apps,
    /// One chunk is coloured at a time, in the order asked, which leaves a core for the browser.
    colouring: tokio::sync::Semaphore,
    conversations: Conversations,
    gate: Mutex<Gate>,
    away: away::Away,
    notifier: notifying::Notifier,
    /// Held by the thread that is bringing the history's index up to date.
    indexing: Mutex<()>,
    /// Sockets watch it, and hang up when it changes.
    token: watch::Sender<Token>,
    settings: Settings,
    data: DataDir,
    /// The lock and the database as they were at the start.
    own_files: [FileIdentity; 2],
    build: Build,
    bundle: Bundle,
    port: u16,
    leaving: watch::Sender<Option<Leaving>>,
}

impl Hub {
    /// For looking, and for changes that store nothing. [`Self::change`] is for the rest.
    fn board(&self) -> MutexGuard<'_, Board> {
        // The board changes only after the database has, so a panic leaves nothing half done.
        lock(&self.board)
    }

    /// Runs slow work on another thread, with a connection of its own.
    async fn aside<T: Send + 'static, E: From<rusqlite::Error> + Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self, &Connection) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        let hub = Arc::clone(self);
        off_thread(move || work(&hub, &store::open_again(&hub.data)?)).await
    }

    /// Renders on another thread, and runs `finish` there too.
    async fn render<T: Send + 'static>(
        self: &Arc<Self>,
        definition: Arc<Definition>,
        finish: impl FnOnce(&Rendering) -> T + Send + 'static,
    ) -> T {
        let is_long = definition.spec.content.iter().any(|block| block.stored().is_some());
        let slot = match is_long && !self.renderings.has(&definition) {
            true => Arc::clone(&self.rendering_slots).acquire_owned().await.ok(),
            false => None,
        };
        let hub = Arc::clone(self);
        off_thread(move || {
            let rendering = hub.renderings.of(&definition, &|name| blobs::read_text(&hub.data, name));
            drop(slot);
            finish(&rendering)
        })
        .await
    }

    fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }
}

/// The hub worker. It returns at once if another process has won the election.
pub async fn run(channel: Channel, bundle: Bundle) -> anyhow::Result<()> {
    logging::init();
    memory::return_large_blocks_at_once();
    let build = Build::current();
    let data = DataDir::locate(channel)?;
    let Some(election) = data.try_hub_lock()? else { return Ok(()) };
    // Held until the process ends, so that whoever waits for it finds the database closed and the ports free.
    std::mem::forget(election);
    let settings = Settings::from_env()?;
    // The client's folder may be on a drive that someone wants to eject.
    std::env::set_current_dir(data.path())?;

    let is_new_folder = !data.database().exists();
    let (mut db, blobs) = (store::open(&data)?, Blobs::new(&data));
    if let Err(error) = store::upkeep::modernise(&mut db, &blobs) {
        tracing::warn!("cannot move large things out of the database, so it will not shrink yet: {error:#}");
    }
    let ports = ports::bind(channel, &settings, &db, is_new_folder).await?;
    let listener = Listener::bind(data.path()).context("cannot open the hub's local socket")?;
    let hub = Arc::new(Hub {
        board: Mutex::new(Board::new(db, blobs.clone())?),
        write_turn: tokio::sync::Mutex::default(),
        blobs,
        renderings: Renderings::default(),
        views: Views::default(),
        rendering_slots: Arc::new(tokio::sync::Semaphore::new(2)),
        upkeep: Upkeep::default(),
        catalog: Catalog::default(),
        apps: apps::Apps::default(),
        colouring: tokio::sync::Semaphore::new(1),
        conversations: Conversations::new(data.clone()),
        gate: Mutex::default(),
        away: away::Away::default(),
        notifier: notifying::Notifier::default(),
        indexing: Mutex::default(),
        token: watch::Sender::new(Token::load(&data)?),
        settings,
        own_files: [FileIdentity::of(&data.hub_lock())?, FileIdentity::of(&data.database())?],
        data,
        build,
        bundle,
        port: ports.number,
        leaving: watch::Sender::new(None),
    });
    if let Err(error) = hub.change(Board::withdraw_leftovers).await {
        tracing::warn!("cannot withdraw the cards of an earlier hub's hooks: {error}");
    }
    // Before the first request, so that a required token is never skipped.
    hub.widen(Exposure::from_env()?)?;
    hub.follow_config().await;
    worker::report(Ok(()));
    hub.abandon_leftovers_soon();

    tokio::select! {
        () = hub.serve_agents(listener) => Ok(()),
        failed = web::serve(&hub, ports) => failed,
        never = hub.keep_up() => match never {},
        never = hub.keep_indexing() => match never {},
        never = hub.keep_notifying() => match never {},
        never = hub.keep_following_config() => match never {},
    }
}
