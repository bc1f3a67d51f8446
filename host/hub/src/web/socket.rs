//! One tab's WebSocket.

use std::sync::Arc;
use std::time::{Duration, Instant};

use agentui_core::limits::{SOCKET_FRAME_BYTES, megabytes};
use agentui_core::question::{Command, Question};
use agentui_core::wire::{ToHub, ToTab};
use agentui_render::for_page;
use axum::Extension;
use axum::extract::State;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::response::Response;
use tokio::sync::mpsc;

use super::access::Peer;
use super::bundle;
use crate::Hub;
use crate::board::{Board, BoardError};
use crate::tabs::{Joined, Queued, TabId};

const PING_EVERY: Duration = Duration::from_secs(10);
/// A laptop that sleeps leaves its socket open, and would keep a new tab from being opened.
const LAPSE_AFTER: Duration = Duration::from_secs(30);

pub async fn upgrade(
    State(hub): State<Arc<Hub>>,
    Extension(peer): Extension<Peer>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let upgrade = upgrade.max_message_size(SOCKET_FRAME_BYTES).max_frame_size(SOCKET_FRAME_BYTES);
    upgrade.read_buffer_size(8 * 1024).on_upgrade(move |socket| serve(hub, peer, socket))
}

/// Why the hub hangs up on a tab.
enum Offence {
    StoppedReading,
    Silence,
    BadFrame,
}

async fn serve(hub: Arc<Hub>, peer: Peer, mut socket: WebSocket) {
    let Joined { id, queued, overflowed } = hub.board().tabs.join();
    // The tab and its queue are gone before the farewell, which a tab that is not reading would hold up.
    let offence = tokio::select! {
        biased;
        Ok(()) = overflowed => Some(Offence::StoppedReading),
        offence = converse(TabSocket { hub, id, peer, watching: None }, queued, &mut socket) => offence,
    };
    let Some(offence) = offence else { return };
    let (code, reason) = match offence {
        Offence::StoppedReading => (close_code::POLICY, "it has stopped reading".to_owned()),
        Offence::Silence => (close_code::POLICY, format!("it has been silent for {} s", LAPSE_AFTER.as_secs())),
        Offence::BadFrame => {
            (close_code::SIZE, format!("a frame must be valid, and the limit is {}", megabytes(SOCKET_FRAME_BYTES)))
        }
    };
    let close = Message::Close(Some(CloseFrame { code, reason: reason.as_str().into() }));
    // A browser that has just been closed also ends in a bad frame, which is no news.
    if code == close_code::POLICY {
        tracing::warn!("dropping a tab, because {reason}");
    }
    let farewell = async {
        socket.send(close).await.ok();
        // Closing with input unread would reset the connection, and the reason would never arrive.
        while let Some(Ok(_)) = socket.recv().await {}
    };
    tokio::time::timeout(LAPSE_AFTER, farewell).await.ok();
}

/// `None` when the connection ends through no error of the tab's.
async fn converse(
    mut tab: TabSocket,
    mut queued: mpsc::UnboundedReceiver<Queued>,
    socket: &mut WebSocket,
) -> Option<Offence> {
    let mut token = tab.hub.token.subscribe();
    tab.handle(ToHub::Relist);
    let mut pings = tokio::time::interval_at((Instant::now() + PING_EVERY).into(), PING_EVERY);
    let mut last_heard = Instant::now();
    loop {
        let outgoing = tokio::select! {
            biased;
            _ = token.changed() => return None,
            next = queued.recv() => Message::Text(next?.0),
            received = socket.recv() => {
                last_heard = Instant::now();
                match received? {
                    Ok(Message::Text(text)) => tab.read(text.as_bytes()),
                    Ok(Message::Binary(bytes)) => tab.read(&bytes),
                    Ok(Message::Ping(_) | Message::Pong(_) | Message::Close(_)) => {}
                    Err(_) => return Some(Offence::BadFrame),
                }
                continue;
            }
            _ = pings.tick() => match last_heard.elapsed() {
                silence if silence >= LAPSE_AFTER => return Some(Offence::Silence),
                _ => Message::Ping(Default::default()),
            },
        };
        match tokio::time::timeout(LAPSE_AFTER, socket.send(outgoing)).await {
            Ok(sent) => sent.ok()?,
            Err(_) => return Some(Offence::StoppedReading),
        }
    }
}

struct TabSocket {
    hub: Arc<Hub>,
    id: TabId,
    peer: Peer,
    watching: Option<String>,
}

impl TabSocket {
    fn read(&mut self, frame: &[u8]) {
        match serde_json::from_slice(frame) {
            Ok(message) => self.handle(message),
            Err(error) => {
                let message = agentui_core::text::truncate(&format!("The hub cannot read this frame: {error}"), 400);
                self.hub.board().tabs.tell(self.id, &ToTab::Refused { ticket: None, message });
            }
        }
    }

    fn handle(&mut self, message: ToHub) {
        let hub = Arc::clone(&self.hub);
        let board = &mut *hub.board();
        let (ticket, outcome) = match message {
            ToHub::Watch(id) => (None, self.watch(board, id)),
            ToHub::Ping => return board.tabs.tell(self.id, &ToTab::Pong),
            ToHub::Relist => (None, self.greet(board)),
            ToHub::Clear { id } => (None, board.clear(&id)),
            ToHub::Input { id, ticket, input } => {
                let outcome = board.take(&id, input, self.peer.has_token, Some(self.id));
                // A drag frame that an update has overtaken is nothing to trouble the person with.
                (ticket, if ticket.is_some() { outcome } else { Ok(()) })
            }
        };
        match (outcome, ticket) {
            (Ok(()), None) => {}
            (Ok(()), Some(ticket)) => board.tabs.tell(self.id, &ToTab::Done { ticket }),
            (Err(error), ticket) => board.tabs.tell(self.id, &ToTab::Refused { ticket, message: error.to_string() }),
        }
    }

    fn greet(&self, board: &mut Board) -> Result<(), BoardError> {
        let machine = gethostname::gethostname().to_string_lossy().into_owned();
        let inbox = board.inbox(self.hub.settings.stale_after_ms())?;
        board.tabs.tell(self.id, &ToTab::Hello { machine, bundle: bundle::version(&self.hub), inbox });
        Ok(())
    }

    fn watch(&mut self, board: &mut Board, id: Option<String>) -> Result<(), BoardError> {
        board.tabs.watch(self.id, id.clone());
        // Presence is only worth logging. A question must still open when the disk is full.
        if let Some(left) = std::mem::replace(&mut self.watching, id.clone()) {
            board.apply(&left, Command::TabLeft, &[], None).ok();
        }
        let Some(id) = id else { return Ok(()) };
        board.apply(&id, Command::TabOpened, &[], None).ok();
        let reply = match board.question(&id) {
            Ok(question) => ToTab::Snapshot {
                question: Box::new(Question { definition: for_page(&question.definition), ..question }),
                row: board.row(&id)?,
                key: self.hub.token().key_for(&id),
            },
            Err(BoardError::Unknown) => ToTab::Missing { id },
            Err(error) => return Err(error),
        };
        board.tabs.tell(self.id, &reply);
        Ok(())
    }
}

impl Drop for TabSocket {
    fn drop(&mut self) {
        self.handle(ToHub::Watch(None));
        self.hub.board().tabs.leave(self.id);
    }
}
