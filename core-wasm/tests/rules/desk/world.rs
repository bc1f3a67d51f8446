//! Two desks that share a storage, a hub with one question, and lines between them that can be slow, cut or silent.

use std::collections::{BTreeMap, VecDeque};

use agentui_core::desk::{Act, Desk, Effect, Event, Record};
use agentui_core::question::{self, Command, Definition, Input, Origin, Question, Timestamp, Update};
use agentui_core::wire::{Asker, Card, Inbox, Row, ToHub, ToTab};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::support::{spec, values};

pub const ID: &str = "q";

#[derive(Default)]
pub struct Tab {
    pub desk: Desk,
    pub is_on_page: bool,
    /// The line is open, and carries nothing.
    pub is_silent: bool,
    is_connected: bool,
    is_watching: bool,
    to_hub: VecDeque<ToHub>,
    to_tab: VecDeque<ToTab>,
}

pub struct World {
    pub now: Timestamp,
    pub question: Question,
    pub tabs: [Tab; 2],
    /// The input with which a person ended the question.
    pub ended_by: Option<u32>,
    storage: BTreeMap<String, Record>,
    /// What was on its way over a line that was given up. It may still arrive.
    stragglers: VecDeque<ToHub>,
    loads: u64,
}

fn through_json<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_value(json!(value)).unwrap()
}

impl World {
    /// The first tab is on the question's page, and the second on the inbox.
    pub fn new(written: Value) -> Self {
        let mut world = Self::unopened(written, false);
        world.follow(0, true);
        world.settle();
        world
    }

    pub fn unopened(written: Value, needs_token: bool) -> Self {
        let definition = Definition { origin: Origin::Ask, spec: spec(written), module: None, needs_token };
        let question = Question::create(ID.into(), definition, &values(json!({})), 0).0;
        let (tabs, storage, stragglers) = Default::default();
        let mut world = Self { now: 10_000, question, tabs, ended_by: None, storage, stragglers, loads: 0 };
        (0..2).for_each(|tab| world.reload(tab));
        world.settle();
        world
    }

    pub fn desk(&self, tab: usize) -> &Desk {
        &self.tabs[tab].desk
    }

    pub fn stored(&self) -> Vec<&Record> {
        self.storage.values().collect()
    }

    pub fn tell(&mut self, tab: usize, event: Event) -> Vec<Effect> {
        let effects = self.tabs[tab].desk.handle(event, self.now);
        for effect in &effects {
            match effect {
                Effect::Connect if !self.tabs[tab].is_silent => self.connect(tab),
                Effect::HangUp => self.drop_line(tab),
                Effect::Send(message) => self.tabs[tab].to_hub.push_back(through_json(message)),
                Effect::Store(record) => self.store(tab, record),
                _ => {}
            }
        }
        effects
    }

    pub fn act(&mut self, tab: usize, act: Act) -> Vec<Effect> {
        self.tell(tab, Event::Act(ID.into(), act))
    }

    pub fn follow(&mut self, tab: usize, is_on_page: bool) {
        self.tabs[tab].is_on_page = is_on_page;
        self.tell(tab, Event::Follow(is_on_page.then(|| ID.into())));
    }

    fn store(&mut self, from: usize, record: &Record) {
        let (key, is_kept, record) = match record {
            Record::Draft(id, draft) => {
                (format!("draft {id}"), draft.is_some(), Record::Draft(id.clone(), through_json(draft)))
            }
            Record::Seen(id, seen) => {
                (format!("seen {id}"), seen.is_some(), Record::Seen(id.clone(), through_json(seen)))
            }
            Record::Outgoing(ticket, sent) => {
                (format!("{ticket}"), sent.is_some(), Record::Outgoing(*ticket, through_json(sent)))
            }
        };
        if is_kept {
            self.storage.insert(key, record.clone())
        } else {
            self.storage.remove(&key)
        };
        self.tell(1 - from, Event::Stored(record));
    }

    pub fn reload(&mut self, tab: usize) {
        self.drop_line(tab);
        self.loads += 1;
        self.tabs[tab].desk = Desk::new(self.loads << 32, self.storage.values().cloned());
        self.follow(tab, self.tabs[tab].is_on_page);
        self.tell(tab, Event::Tick);
    }

    fn connect(&mut self, tab: usize) {
        self.tabs[tab].is_connected = true;
        self.hear(Some(tab), ToHub::Relist);
        self.tell(tab, Event::Connected);
    }

    fn drop_line(&mut self, tab: usize) {
        let tab = &mut self.tabs[tab];
        (tab.is_connected, tab.is_watching) = (false, false);
        tab.to_tab.clear();
        let unsent = std::mem::take(&mut tab.to_hub);
        if tab.is_silent && self.stragglers.is_empty() {
            self.stragglers = unsent;
        }
    }

    /// Loses all that is on the line, in both directions.
    pub fn cut(&mut self, tab: usize) {
        if self.tabs[tab].is_connected {
            self.drop_line(tab);
            self.tell(tab, Event::Disconnected);
        }
    }

    pub fn wait(&mut self, milliseconds: Timestamp) {
        let end = self.now + milliseconds;
        while let Some(tab) =
            (0..2).filter(|tab| self.desk(*tab).next_tick() <= end).min_by_key(|tab| self.desk(*tab).next_tick())
        {
            self.now = self.now.max(self.desk(tab).next_tick());
            self.tell(tab, Event::Tick);
        }
        self.now = end;
    }

    /// Each of these is false if there was nothing to carry.
    pub fn carry_to_hub(&mut self, tab: usize) -> bool {
        let is_silent = self.tabs[tab].is_silent;
        self.tabs[tab].to_hub.pop_front_if(|_| !is_silent).map(|message| self.hear(Some(tab), message)).is_some()
    }

    pub fn carry_to_tab(&mut self, tab: usize) -> bool {
        let is_silent = self.tabs[tab].is_silent;
        let message = self.tabs[tab].to_tab.pop_front_if(|_| !is_silent);
        message.map(|message| self.tell(tab, Event::Heard(Box::new(message)))).is_some()
    }

    pub fn is_greeting_next(&self, tab: usize) -> bool {
        matches!(self.tabs[tab].to_tab.front(), Some(ToTab::Hello { .. }))
    }

    pub fn carry_straggler(&mut self) -> bool {
        self.stragglers.pop_front().map(|message| self.hear(None, message)).is_some()
    }

    /// Carries all that can be carried.
    pub fn settle(&mut self) {
        while (0..2).any(|tab| self.carry_to_hub(tab) || self.carry_to_tab(tab)) {}
    }

    /// Lets this long pass over lines that are as quick as they can be.
    pub fn pass(&mut self, milliseconds: Timestamp) {
        for _ in 0..milliseconds / 100 {
            self.wait(100);
            self.settle();
        }
    }

    pub fn update(&mut self, written: Option<Value>, pushed: Value) {
        let update = Update { spec: written.map(spec), values: values(pushed), ..Update::default() };
        self.apply(Command::Update(Box::new(update)), None).ok();
    }

    pub fn withdraw(&mut self) {
        self.apply(Command::Close(None), None).ok();
    }

    fn row(&self) -> Row {
        Row {
            id: ID.into(),
            asker: Asker::default(),
            card: Card::of(&self.question),
            agent_present: true,
            read: false,
            activity: Default::default(),
            hook: None,
        }
    }

    fn send(&mut self, message: &ToTab, is_for: impl Fn(usize, &Tab) -> bool) {
        for (index, tab) in self.tabs.iter_mut().enumerate() {
            if tab.is_connected && is_for(index, tab) {
                tab.to_tab.push_back(through_json(message));
            }
        }
    }

    /// What the host does with a tab's message.
    fn hear(&mut self, from: Option<usize>, message: ToHub) {
        let reply = match message {
            ToHub::Ping => ToTab::Pong,
            ToHub::Attention(_) | ToHub::HandBack { .. } => return,
            ToHub::Announces | ToHub::Elsewhere(_) | ToHub::Abandon { .. } | ToHub::ClearFinished { .. } => return,
            ToHub::Relist => {
                let inbox = Inbox { rows: vec![self.row()], stale_after_ms: Timestamp::MAX, ..Inbox::default() };
                ToTab::Hello { machine: "here".into(), bundle: "one".into(), inbox }
            }
            ToHub::Watch(id) => {
                from.into_iter().for_each(|tab| self.tabs[tab].is_watching = id.is_some());
                let Some(_) = id else { return };
                ToTab::Snapshot { question: Box::new(self.question.clone()), row: self.row(), key: String::new() }
            }
            // The host compares the rounds. Here no text survives an update.
            ToHub::Place { id, mut notes } => {
                for note in &mut notes {
                    note.lose_place();
                    note.round = self.question.state.round();
                }
                ToTab::Placed { id, notes }
            }
            ToHub::Clear { id } => {
                assert!(self.question.state.ending.is_some(), "this way of clearing would leave the draft behind");
                return self.send(&ToTab::Cleared { id }, |_, _| true);
            }
            ToHub::Input { ticket, input, .. } => match (self.take(input, ticket, from), ticket) {
                (_, None) => return,
                (Ok(()), Some(ticket)) => ToTab::Done { ticket },
                (Err(refusal), ticket) => ToTab::Refused { ticket, message: refusal.to_string() },
            },
        };
        self.send(&reply, |tab, _| Some(tab) == from);
    }

    fn take(&mut self, input: Input, ticket: Option<u32>, from: Option<usize>) -> Result<(), question::Refusal> {
        let was_open = self.question.state.ending.is_none();
        self.apply(Command::Input(input), from)?;
        if was_open && self.question.state.ending.is_some() {
            self.ended_by = ticket;
        }
        Ok(())
    }

    fn apply(&mut self, command: Command, from: Option<usize>) -> Result<(), question::Refusal> {
        let before = self.question.definition.clone();
        for effect in self.question.apply(command, self.now)? {
            match effect {
                question::Effect::Broadcast => {
                    let definition = Some(self.question.definition.clone()).filter(|after| *after != before);
                    let changed = ToTab::Changed { id: ID.into(), state: self.question.state.clone(), definition };
                    self.send(&changed, |_, tab| tab.is_watching);
                    self.send(&ToTab::Row(self.row()), |_, _| true);
                }
                question::Effect::Relay(values) => {
                    self.send(&ToTab::Interim { id: ID.into(), values }, |index, tab| {
                        tab.is_watching && Some(index) != from
                    });
                }
                question::Effect::Persist(_) | question::Effect::Wake => {}
            }
        }
        Ok(())
    }
}
