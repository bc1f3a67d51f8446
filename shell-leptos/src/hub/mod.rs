//! The tab's desk. This feeds it events, carries out its effects, and tells the page when to look at it again.

pub mod api;
mod socket;
mod storage;
pub mod token;

pub use agentui_core::desk::Link;

use std::rc::Rc;
use std::time::Duration;

use agentui_core::desk::{Act, Desk, Effect, Event, Situation};
use agentui_core::question::Timestamp;
use agentui_core::wire::{Row, ToHub};
use leptos::prelude::*;

use crate::sight::Lookout;
use crate::{attention, dom, focus, sight};
use socket::Socket;

/// Called after each event, with the controls that are to glide.
type Watcher = Rc<dyn Fn(Option<Vec<String>>)>;

#[derive(Clone, Copy)]
pub struct Hub {
    pub link: RwSignal<Link>,
    pub machine: RwSignal<String>,
    /// The open ones come first, in the desk's order.
    pub rows: RwSignal<Vec<Row>>,
    blocking: RwSignal<Vec<String>>,
    pub unlisted: RwSignal<usize>,
    /// The time, to the half minute.
    pub now: RwSignal<Timestamp>,
    stale_after_ms: RwSignal<Timestamp>,
    desk: StoredValue<Desk>,
    changed: Trigger,
    /// When the desk will next be given a tick.
    alarm: StoredValue<Option<Timestamp>>,
    socket: Socket,
    lookout: Lookout,
    watcher: StoredValue<Option<Watcher>, LocalStorage>,
}

impl Hub {
    pub fn connect() -> Self {
        let seed = (js_sys::Math::random() * 2_f64.powi(53)) as u64;
        let hub = Self {
            link: RwSignal::default(),
            machine: RwSignal::default(),
            rows: RwSignal::default(),
            blocking: RwSignal::default(),
            unlisted: RwSignal::default(),
            now: RwSignal::new(dom::now()),
            stale_after_ms: RwSignal::new(Timestamp::MAX),
            desk: StoredValue::new(Desk::new(seed, storage::load())),
            changed: Trigger::new(),
            alarm: StoredValue::default(),
            socket: Socket::new(),
            lookout: Lookout::new(),
            watcher: StoredValue::new_local(None),
        };
        storage::follow(move |record| hub.tell(Event::Stored(record)));
        hub.tell(Event::Tick);
        set_interval(move || hub.now.set(dom::now()), Duration::from_secs(30));
        hub
    }

    /// Reads the desk, and again after each event if the caller is reactive.
    pub fn read<T>(self, view: impl FnOnce(&Desk) -> T) -> T {
        self.changed.track();
        self.peek(view)
    }

    pub fn peek<T>(self, view: impl FnOnce(&Desk) -> T) -> T {
        view(&self.desk.read_value())
    }

    pub fn situation(self, id: String) -> Memo<Situation> {
        Memo::new(move |_| self.read(|desk| desk.situation(&id)))
    }

    pub fn is_stale(self, row: &Row) -> bool {
        row.card.is_stale(self.now.get(), self.stale_after_ms.get()) && !self.blocking.read().contains(&row.id)
    }

    /// The open questions that are not stale, in the inbox's order.
    pub fn waiting(self) -> Vec<Row> {
        let is_waiting = |row: &&Row| row.card.ending.is_none() && !self.is_stale(row);
        self.rows.with(|rows| rows.iter().filter(is_waiting).cloned().collect())
    }

    /// A browser that has been locked out is told nothing, so it must not go on showing what it was told before.
    pub fn count_waiting(self) -> usize {
        if self.link.get() == Link::Locked { 0 } else { self.waiting().len() + self.unlisted.get() }
    }

    /// For what the desk has no part in. It is lost if there is no connection.
    pub fn send(self, message: &ToHub) {
        self.socket.send(message);
    }

    /// Follows a question for as long as the calling view is on the page.
    pub fn watch(self, id: String, refresh: impl Fn(Option<Vec<String>>) + 'static) {
        self.tell(Event::Follow(Some(id)));
        self.watcher.set_value(Some(Rc::new(refresh)));
        on_cleanup(move || {
            self.watcher.set_value(None);
            self.tell(Event::Follow(None));
        });
    }

    pub fn act(self, id: &str, act: Act) {
        self.tell(Event::Act(id.to_owned(), act));
    }

    pub fn tell(self, event: Event) {
        self.ask(event);
    }

    /// Gives back what the desk made of a key, which only the key's own listener can carry out.
    pub fn ask(self, event: Event) -> Option<Effect> {
        untrack(|| {
            let is_from_outside = matches!(event, Event::Heard(_) | Event::Stored(_));
            let may_redraw = match &event {
                Event::Act(_, act) => !matches!(act, Act::Set(..) | Act::Commit | Act::FieldTaken(..)),
                _ => is_from_outside,
            };
            let held = may_redraw.then(focus::Held::now).flatten();
            let effects = self.desk.write_value().handle(event, dom::steady_now());
            if is_from_outside {
                self.mirror_inbox();
            }
            put(self.link, &self.peek(Desk::link));
            self.changed.notify();
            let (mut gliding, mut verdict) = (None, None);
            for effect in effects {
                match effect {
                    Effect::Connect => self.socket.open(self),
                    Effect::HangUp => self.socket.hang_up(),
                    Effect::Send(message) => self.socket.send(&message),
                    Effect::Store(record) => storage::save(&record),
                    Effect::Reload => drop(location().reload()),
                    Effect::Announce(row) => attention::announce(&row),
                    Effect::Glide(controls) => gliding = Some(controls),
                    Effect::Focus(id, target) => focus::move_to(&id, &target),
                    Effect::Reveal(part) => sight::reveal(self, &part),
                    Effect::Run(_) | Effect::SwallowKey => verdict = Some(effect),
                }
            }
            if let Some(refresh) = self.watcher.get_value() {
                refresh(gliding);
            }
            if let Some(held) = held {
                dom::after_redraw(move || held.restore(self, is_from_outside));
            }
            self.lookout.start(self);
            self.set_alarm();
            verdict
        })
    }

    fn mirror_inbox(self) {
        let desk = self.desk.read_value();
        put(self.machine, &desk.machine().to_owned());
        put(self.unlisted, &desk.inbox().unlisted);
        put(self.stale_after_ms, &desk.inbox().stale_after_ms);
        let (open, finished) = (desk.open_rows(), desk.inbox().rows.iter().filter(|row| row.card.ending.is_some()));
        put(self.blocking, &open.iter().map(|row| &row.id).filter(|id| desk.is_blocking(id)).cloned().collect());
        put(self.rows, &open.into_iter().chain(finished).cloned().collect());
    }

    fn set_alarm(self) {
        let due = self.peek(Desk::next_tick);
        if self.alarm.get_value().is_none_or(|alarm| due < alarm) {
            self.alarm.set_value(Some(due));
            dom::after((due - dom::steady_now()).max(1) as u32, move || {
                if self.alarm.get_value() == Some(due) {
                    self.alarm.set_value(None);
                    self.tell(Event::Tick);
                }
            });
        }
    }
}

/// Sets a signal only if that changes it, so that nothing is drawn again for no reason.
pub fn put<T: Clone + PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: &T) {
    if *signal.read_untracked() != *value {
        signal.set(value.clone());
    }
}
