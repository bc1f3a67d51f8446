//! The tab's view of the hub: the connection, the inbox, and the one question that it follows.

pub mod api;
mod outbox;
mod socket;
pub mod token;

pub use outbox::Outbox;

use std::rc::Rc;
use std::time::Duration;

use agentui_core::limits::{SOCKET_FRAME_BYTES, megabytes};
use agentui_core::question::{Input, Timestamp};
use agentui_core::wire::{Row, ToHub, ToTab};
use leptos::prelude::*;

use crate::{attention, dom};
use socket::Socket;

/// With fewer open questions than this on show, the tab asks for the ones that did not fit.
const RELIST_BELOW: usize = 50;
/// With more finished ones than this it asks too, since the hub lists only the latest.
const MOST_FINISHED: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Link {
    Connecting,
    Online,
    Reconnecting,
    /// The hub is there, and wants a token that this browser does not have.
    Locked,
}

/// What the page that follows a question is told.
pub enum Notice {
    Message(Box<ToTab>),
    /// An input has left the outbox, stored or refused.
    Settled(Input, Result<(), String>),
}

type Watcher = (String, Rc<dyn Fn(Notice)>);

#[derive(Clone, Copy)]
pub struct Hub {
    pub link: RwSignal<Link>,
    pub machine: RwSignal<String>,
    pub rows: RwSignal<Vec<Row>>,
    pub unlisted: RwSignal<usize>,
    pub outbox: Outbox,
    /// Why the hub could not list the inbox, open a question or clear one. It stays until something works.
    pub trouble: RwSignal<Option<String>>,
    /// The time, to the half minute.
    pub now: RwSignal<Timestamp>,
    stale_after_ms: RwSignal<Timestamp>,
    bundle: StoredValue<Option<String>>,
    socket: Socket,
    watcher: StoredValue<Option<Watcher>, LocalStorage>,
}

impl Hub {
    pub fn connect() -> Self {
        token::take_from_address();
        let hub = Self {
            link: RwSignal::new(Link::Connecting),
            machine: RwSignal::default(),
            rows: RwSignal::default(),
            unlisted: RwSignal::default(),
            outbox: Outbox::restore(),
            trouble: RwSignal::default(),
            now: RwSignal::new(dom::now()),
            stale_after_ms: RwSignal::new(Timestamp::MAX),
            bundle: StoredValue::default(),
            socket: Socket::new(),
            watcher: StoredValue::new_local(None),
        };
        hub.socket.open(hub);
        set_interval(move || hub.now.set(dom::now()), Duration::from_secs(30));
        hub
    }

    pub fn is_stale(self, row: &Row) -> bool {
        row.card.is_stale(self.now.get(), self.stale_after_ms.get())
    }

    /// The open questions that are not stale, oldest first.
    pub fn waiting(self) -> Vec<Row> {
        let is_waiting = |row: &&Row| row.card.ending.is_none() && !self.is_stale(row);
        let mut waiting: Vec<Row> = self.rows.with(|rows| rows.iter().filter(is_waiting).cloned().collect());
        waiting.sort_by_key(|row| row.card.created_at);
        waiting
    }

    /// Follows a question for as long as the calling view is on the page.
    pub fn watch(self, id: String, on_notice: impl Fn(Notice) + 'static) {
        self.watcher.set_value(Some((id.clone(), Rc::new(on_notice))));
        self.socket.send(&ToHub::Watch(Some(id)));
        on_cleanup(move || {
            self.watcher.set_value(None);
            self.socket.send(&ToHub::Watch(None));
        });
    }

    /// Sends something that must arrive: it is kept, and sent again, until the hub has replied.
    pub fn submit(self, id: String, input: Input) -> Result<(), String> {
        let size = serde_json::to_vec(&input).map_or(0, |bytes| bytes.len()) + 200;
        if size > SOCKET_FRAME_BYTES {
            let (size, limit) = (megabytes(size), megabytes(SOCKET_FRAME_BYTES));
            return Err(format!(
                "This is {size} of text, and the most that can be sent at once is {limit}. Shorten it."
            ));
        }
        self.socket.send(&self.outbox.add(id, input));
        Ok(())
    }

    /// Sends something that does not matter later, if there is a connection.
    pub fn send(self, message: &ToHub) {
        self.socket.send(message);
    }

    fn on_open(self) {
        if let Some((id, _)) = self.watcher.get_value() {
            self.socket.send(&ToHub::Watch(Some(id)));
        }
        self.outbox.messages().iter().for_each(|message| self.socket.send(message));
    }

    fn on_message(self, message: ToTab) {
        // A new listing says nothing of the refusal before it, as after "Clear all".
        let is_back = matches!(message, ToTab::Hello { .. }) && self.link.get_untracked() != Link::Online;
        if is_back || matches!(message, ToTab::Snapshot { .. } | ToTab::Cleared { .. } | ToTab::Done { .. }) {
            self.trouble.maybe_update(|trouble| trouble.take().is_some());
        }
        let about = match &message {
            ToTab::Hello { machine, bundle, inbox } => {
                if self.bundle.with_value(|loaded| loaded.as_ref().is_some_and(|loaded| loaded != bundle)) {
                    location().reload().ok();
                }
                self.bundle.set_value(Some(bundle.clone()));
                self.machine.set(machine.clone());
                self.stale_after_ms.set(inbox.stale_after_ms);
                self.unlisted.set(inbox.unlisted);
                self.rows.set(inbox.rows.clone());
                self.now.set(dom::now());
                self.link.set(Link::Online);
                None
            }
            ToTab::Row(row) => {
                self.put_row(row);
                Some(row.id.clone())
            }
            ToTab::Presence { agent, present } => {
                self.rows.maybe_update(|rows| {
                    rows.iter_mut().filter(|row| row.asker.id == *agent).map(|row| row.agent_present = *present).count()
                        > 0
                });
                self.watcher.get_value().map(|(id, _)| id)
            }
            ToTab::Cleared { id } => {
                self.rows.update(|rows| rows.retain(|row| row.id != *id));
                None
            }
            ToTab::Snapshot { question, .. } => Some(question.id.clone()),
            ToTab::Missing { id } | ToTab::Changed { id, .. } | ToTab::Interim { id, .. } => Some(id.clone()),
            ToTab::Pong => None,
            ToTab::Done { ticket } => return self.settle(*ticket, Ok(())),
            ToTab::Refused { ticket: Some(ticket), message } => return self.settle(*ticket, Err(message.clone())),
            ToTab::Refused { ticket: None, message } => return self.trouble.set(Some(message.clone())),
        };
        if let Some(id) = about {
            self.notify(&id, Notice::Message(Box::new(message)));
        }
    }

    fn put_row(self, row: &Row) {
        let mut rows = self.rows.write();
        match rows.iter_mut().find(|known| known.id == row.id) {
            Some(known) => *known = row.clone(),
            None => {
                attention::announce(row);
                rows.push(row.clone());
            }
        }
        let open = rows.iter().filter(|row| row.card.ending.is_none()).count();
        if open < RELIST_BELOW && self.unlisted.get_untracked() > 0 || rows.len() - open > MOST_FINISHED {
            self.socket.send(&ToHub::Relist);
        }
    }

    fn settle(self, ticket: u32, outcome: Result<(), String>) {
        if let Some((id, input)) = self.outbox.settle(ticket, outcome.is_ok()) {
            self.notify(&id, Notice::Settled(input, outcome));
        }
    }

    fn notify(self, id: &str, notice: Notice) {
        if let Some((_, on_notice)) = self.watcher.get_value().filter(|(watched, _)| watched == id) {
            on_notice(notice);
        }
    }
}
