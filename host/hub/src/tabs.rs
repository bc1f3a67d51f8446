//! The connected tabs, and what each one is looking at.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use agentui_base::size::json_size;
use agentui_core::hook::WATCHED_FOR_MS;
use agentui_core::wire::ToTab;
use agentui_protocol::Audience;
use agentui_store::blobs::{Blob, Blobs};
use agentui_store::pieces;
use axum::body::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};

/// A tab this far behind has stopped reading. It is dropped, and catches up from a snapshot when it reconnects.
const MOST_QUEUED_BYTES: usize = 16 * 1024 * 1024;
/// What one message counts for, so that there is room for 1,024 of the smallest and 8 of the largest.
const LEAST_WEIGHT: usize = MOST_QUEUED_BYTES / 1024;
const MOST_WEIGHT: usize = MOST_QUEUED_BYTES / 8;
/// How long a browser gets to start before another is tried.
const OPENING_TIME: Duration = Duration::from_secs(20);

pub type TabId = u64;

/// A message, and the room that it takes in its tab's queue.
pub type Queued = (Outgoing, OwnedSemaphorePermit);

#[derive(Clone)]
pub enum Outgoing {
    Text(Bytes),
    /// It holds a definition, which the tab's socket renders when it comes to it.
    /// Its texts are held until then, since another update may replace them meanwhile.
    ToRender(Box<ToTab>, Arc<[Blob]>),
}

/// The socket's end of a tab.
pub struct Joined {
    pub id: TabId,
    pub queued: mpsc::UnboundedReceiver<Queued>,
    /// Gets a message if the tab is dropped for not reading.
    pub overflowed: oneshot::Receiver<()>,
}

struct Tab {
    outbox: mpsc::UnboundedSender<Queued>,
    room: Arc<Semaphore>,
    overflow: oneshot::Sender<()>,
    watching: Option<String>,
    has_token: bool,
    /// The person's last input, while the tab is in view.
    last_input: Option<Instant>,
    /// It raises notifications on this machine's desktop.
    announces: bool,
    /// It shows no question, and not their list.
    is_elsewhere: bool,
}

pub struct Tabs {
    blobs: Blobs,
    tabs: HashMap<TabId, Tab>,
    last_id: TabId,
    opening_since: Option<Instant>,
}

impl Tabs {
    pub fn new(blobs: Blobs) -> Self {
        Self { blobs, tabs: HashMap::new(), last_id: 0, opening_since: None }
    }

    pub fn join(&mut self, has_token: bool) -> Joined {
        let ((outbox, queued), (overflow, overflowed)) = (mpsc::unbounded_channel(), oneshot::channel());
        let room = Arc::new(Semaphore::new(MOST_QUEUED_BYTES));
        self.last_id += 1;
        self.opening_since = None;
        let tab = Tab {
            outbox,
            room,
            overflow,
            watching: None,
            has_token,
            last_input: None,
            announces: false,
            is_elsewhere: false,
        };
        self.tabs.insert(self.last_id, tab);
        Joined { id: self.last_id, queued, overflowed }
    }

    pub fn leave(&mut self, tab: TabId) {
        self.tabs.remove(&tab);
    }

    pub fn watch(&mut self, tab: TabId, question_id: Option<String>) {
        if let Some(tab) = self.tabs.get_mut(&tab) {
            tab.watching = question_id;
        }
    }

    pub fn count(&self) -> usize {
        self.tabs.len()
    }

    pub fn watching(&self, question_id: &str) -> usize {
        self.tabs.values().filter(|tab| tab.watching.as_deref() == Some(question_id)).count()
    }

    pub fn watched(&self) -> impl Iterator<Item = &str> {
        self.tabs.values().filter_map(|tab| tab.watching.as_deref())
    }

    pub fn note_attention(&mut self, tab: TabId, is_attended: bool) {
        if let Some(tab) = self.tabs.get_mut(&tab) {
            tab.last_input = is_attended.then(Instant::now);
        }
    }

    /// Whether a person who could answer a hook's card is at the page.
    pub fn is_watched(&self) -> bool {
        self.tabs.values().any(|tab| tab.has_token && tab.is_attended())
    }

    /// Whether a person is at any tab.
    pub fn is_attended(&self) -> bool {
        self.tabs.values().any(Tab::is_attended)
    }

    pub fn note_announcer(&mut self, tab: TabId, announces: bool) {
        if let Some(tab) = self.tabs.get_mut(&tab) {
            tab.announces = announces;
        }
    }

    pub fn note_elsewhere(&mut self, tab: TabId, is_elsewhere: bool) {
        if let Some(tab) = self.tabs.get_mut(&tab) {
            tab.is_elsewhere = is_elsewhere;
        }
    }

    pub fn shows_questions(&self, tab: TabId) -> bool {
        self.tabs.get(&tab).is_some_and(|tab| tab.watching.is_some() || !tab.is_elsewhere)
    }

    pub fn has_announcer(&self) -> bool {
        self.tabs.values().any(|tab| tab.announces)
    }

    /// Lets only one caller at a time start a browser.
    pub fn audience(&mut self, can_open_browser: bool) -> Audience {
        self.audience_given(self.count() > 0, can_open_browser)
    }

    /// For a card that only a tab with the token can show.
    pub fn audience_with_token(&mut self) -> Audience {
        self.audience_given(self.tabs.values().any(|tab| tab.has_token), true)
    }

    fn audience_given(&mut self, has_tab: bool, can_open_browser: bool) -> Audience {
        if has_tab {
            Audience::Tab
        } else if self.opening_since.is_some_and(|since| since.elapsed() < OPENING_TIME) {
            Audience::TabOpening
        } else if can_open_browser {
            self.opening_since = Some(Instant::now());
            Audience::OpenOne
        } else {
            Audience::Nobody
        }
    }

    pub fn stop_expecting_one(&mut self) {
        self.opening_since = None;
    }

    pub fn tell(&mut self, tab: TabId, message: &ToTab) {
        self.send(message, |id, _| id == tab);
    }

    pub fn tell_all(&mut self, message: &ToTab) {
        self.send(message, |_, _| true);
    }

    pub fn tell_by_token(&mut self, with: &ToTab, without: &ToTab) {
        self.send(with, |_, tab| tab.has_token);
        self.send(without, |_, tab| !tab.has_token);
    }

    pub fn tell_watchers(&mut self, question_id: &str, except: Option<TabId>, message: &ToTab) {
        self.send(message, |id, tab| Some(id) != except && tab.watching.as_deref() == Some(question_id));
    }

    fn send(&mut self, message: &ToTab, is_for: impl Fn(TabId, &Tab) -> bool) {
        let definition = match message {
            ToTab::Snapshot { question, .. } => Some(&question.definition),
            ToTab::Changed { definition, .. } => definition.as_ref(),
            _ => None,
        };
        let weighed = std::cell::LazyCell::new(|| match definition {
            Some(definition) => {
                let texts = pieces::of(&definition.spec).map(|name| self.blobs.hold(name));
                (Outgoing::ToRender(Box::new(message.clone()), texts.collect()), json_size(message))
            }
            None => {
                let text = to_text(message);
                (Outgoing::Text(text.clone()), text.len())
            }
        });
        for (_, tab) in self.tabs.extract_if(|id, tab| is_for(*id, tab) && !tab.enqueue(&weighed.0, weighed.1)) {
            tab.overflow.send(()).ok();
        }
    }
}

impl Tab {
    fn is_attended(&self) -> bool {
        self.last_input.is_some_and(|input| input.elapsed() < Duration::from_millis(WATCHED_FOR_MS as u64))
    }

    /// False if there is no room for it.
    fn enqueue(&self, message: &Outgoing, bytes: usize) -> bool {
        let weight = bytes.clamp(LEAST_WEIGHT, MOST_WEIGHT) as u32;
        let room = Arc::clone(&self.room).try_acquire_many_owned(weight);
        room.is_ok_and(|room| self.outbox.send((message.clone(), room)).is_ok())
    }
}

pub fn to_text(message: &ToTab) -> Bytes {
    serde_json::to_vec(message).expect("a message is plain data").into()
}
