//! What a tab says, carried out in the order in which it was said.

use std::sync::Arc;

use agentui_core::question::{Command, Input, Note};
use agentui_core::text::truncate;
use agentui_core::wire::{ToHub, ToTab};
use futures_util::StreamExt;
use futures_util::stream::SplitStream;
use tokio::sync::{Notify, mpsc, watch};
use tokio_tungstenite::tungstenite::Message;

use super::{Disconnect, LAPSE_AFTER, Socket};
use crate::Hub;
use crate::board::{Board, BoardError};
use crate::tabs::TabId;
use crate::web::access::Peer;
use crate::web::bundle;

/// Past this many messages that have not been carried out, the socket is left unread.
const MOST_WAITING: usize = 16;

/// The tab counts as connected for as long as this lives.
pub struct Reader<'a> {
    pub hub: &'a Arc<Hub>,
    pub id: TabId,
    pub peer: Peer,
    pub pong_is_due: &'a Notify,
    pub watching: watch::Sender<Option<String>>,
}

impl Reader<'_> {
    pub async fn run(self, stream: &mut SplitStream<Socket>) -> Disconnect {
        let (heard, mut waiting) = mpsc::channel(MOST_WAITING);
        // It goes on after the connection has ended, for an answer that was sent just before the tab closed.
        let carry_out = async {
            self.handle(ToHub::Relist).await;
            while let Some(message) = waiting.recv().await {
                self.handle(message).await;
                // A flood of frames must leave time for the responses to them, and for everyone else.
                tokio::task::yield_now().await;
            }
        };
        tokio::join!(self.listen(stream, heard), carry_out).0
    }

    async fn listen(&self, stream: &mut SplitStream<Socket>, heard: mpsc::Sender<ToHub>) -> Disconnect {
        loop {
            let frame = match tokio::time::timeout(LAPSE_AFTER, stream.next()).await {
                Ok(Some(Ok(message @ (Message::Text(_) | Message::Binary(_))))) => message.into_data(),
                Ok(Some(Ok(_))) => continue,
                Ok(Some(Err(_))) => return Disconnect::BadFrame,
                Ok(None) => return Disconnect::Closed,
                Err(_) => return Disconnect::Silence,
            };
            match serde_json::from_slice(&frame) {
                // A ping does not queue behind a write that is waiting for the database.
                Ok(ToHub::Ping) => self.handle(ToHub::Ping).await,
                Ok(message) => drop(heard.send(message).await),
                Err(error) => {
                    let message = truncate(&format!("The hub cannot read this frame: {error}"), 400);
                    self.tell(&ToTab::Refused { ticket: None, message });
                    tokio::task::yield_now().await;
                }
            }
        }
    }

    async fn handle(&self, message: ToHub) {
        let (ticket, outcome) = match message {
            ToHub::Ping => return self.pong_is_due.notify_one(),
            ToHub::Attention(is_attended) => {
                if is_attended && self.hub.board().tabs.shows_questions(self.id) {
                    self.hub.notifier.note_sight(self.watching.borrow().as_deref(), self.peer.has_token);
                }
                return self.hub.board().tabs.note_attention(self.id, is_attended);
            }
            ToHub::Elsewhere(is_elsewhere) => return self.hub.board().tabs.note_elsewhere(self.id, is_elsewhere),
            ToHub::Announces => return self.hub.board().tabs.note_announcer(self.id, self.peer.is_loopback),
            ToHub::Abandon { id } => return drop(self.hub.change(|board| board.abandon(&id)).await),
            ToHub::ClearFinished { until, except } => {
                (None, self.hub.clear_finished(until, except, self.peer.has_token).await)
            }
            ToHub::HandBack { id } => {
                let hand_back = |board: &mut Board| {
                    board.check_access(&id, self.peer.has_token).and_then(|()| board.hand_back(&id))
                };
                (None, self.hub.change(hand_back).await)
            }
            ToHub::Watch(id) => (None, self.watch(id).await),
            ToHub::Place { id, notes } => (None, self.place(id, notes).await),
            ToHub::Relist => (None, self.relist()),
            ToHub::Clear { id } => (None, self.hub.change(|board| board.clear(&id, self.peer.has_token)).await),
            ToHub::Input { id, ticket, input } => {
                let outcome = self.take(&id, input).await;
                // A drag frame that an update has overtaken is nothing to trouble the person with.
                (ticket, if ticket.is_some() { outcome } else { Ok(()) })
            }
        };
        match (outcome, ticket) {
            (Ok(()), None) => {}
            (Ok(()), Some(ticket)) => self.tell(&ToTab::Done { ticket }),
            (Err(error), ticket) => self.tell(&ToTab::Refused { ticket, message: error.to_string() }),
        }
    }

    async fn take(&self, id: &str, input: Input) -> Result<(), BoardError> {
        let take = |board: &mut Board, input| board.take(id, input, self.peer.has_token, Some(self.id));
        match input {
            // A drag frame is never stored, so it need not wait its turn.
            Input::Interim(_) => take(&mut self.hub.board(), input),
            _ => self.hub.take_placed(id, input, take).await,
        }
    }

    async fn place(&self, id: String, notes: Vec<Note>) -> Result<(), BoardError> {
        self.hub.board().check_access(&id, self.peer.has_token)?;
        let notes = self.hub.place(&id, notes).await?;
        self.tell(&ToTab::Placed { id, notes });
        Ok(())
    }

    fn relist(&self) -> Result<(), BoardError> {
        let board = &mut *self.hub.board();
        let greeting = self.hub.greeting(board, self.peer.has_token)?;
        board.tabs.tell(self.id, &greeting);
        Ok(())
    }

    async fn watch(&self, id: Option<String>) -> Result<(), BoardError> {
        self.hub.board().tabs.watch(self.id, None);
        if let Some(left) = self.watching.send_replace(id.clone()) {
            self.log(left, Command::TabLeft).await;
        }
        let Some(id) = id else { return Ok(()) };
        let access = self.hub.board().check_access(&id, self.peer.has_token);
        if let Err(BoardError::Private) = access {
            self.watching.send_replace(None);
            self.tell(&ToTab::Locked { id });
            return Ok(());
        }
        access?;
        self.log(id.clone(), Command::TabOpened).await;
        // Both under one lock, so that the tab hears of every change after the snapshot, and of none before it.
        let board = &mut *self.hub.board();
        board.tabs.watch(self.id, Some(id.clone()));
        let message = match board.question(&id) {
            Ok(question) => ToTab::Snapshot {
                question: Box::new(question),
                row: board.row(&id)?,
                key: self.hub.token().key_for(&id),
            },
            Err(BoardError::Unknown) => ToTab::Missing { id },
            Err(error) => return Err(error),
        };
        board.tabs.tell(self.id, &message);
        Ok(())
    }

    fn log(&self, id: String, presence: Command) -> impl Future<Output = ()> + use<> {
        let hub = Arc::clone(self.hub);
        hub.change_in_passing(move |board| board.apply(&id, presence.clone()))
    }

    fn tell(&self, message: &ToTab) {
        self.hub.board().tabs.tell(self.id, message);
    }
}

impl Drop for Reader<'_> {
    fn drop(&mut self) {
        self.hub.board().tabs.leave(self.id);
        if let Some(left) = self.watching.send_replace(None) {
            self.hub.abandon_soon(left.clone());
            // The change goes ahead without being waited for.
            drop(self.log(left, Command::TabLeft));
        }
    }
}

impl Hub {
    pub(crate) fn greeting(&self, board: &Board, has_token: bool) -> Result<ToTab, BoardError> {
        let machine = gethostname::gethostname().to_string_lossy().into_owned();
        Ok(ToTab::Hello {
            machine,
            bundle: bundle::version(self),
            inbox: board.inbox(self.settings.stale_after_ms(), has_token)?,
        })
    }
}
