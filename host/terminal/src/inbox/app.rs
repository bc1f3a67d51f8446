//! The terminal's desk. This feeds it events, carries out its effects, and keeps what is drawn in step with it.

use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

use agentui_base::data_dir::DataDir;
use agentui_client::Client;
use agentui_core::desk::{Act, Desk, Draft, Effect, Event, Field, Link, Target};
use agentui_core::question::{Note, Timestamp};
use agentui_core::wire::ToTab;

use super::Left;
use super::body::{Body, Cache, Facet, Sources, Spot};
use super::computing::Computing;
use super::editor::{Editor, Slot};
use super::link::{Connection, News};
use super::list;
use super::meaning::Deed;
use super::storage::Storage;
use super::viewport::Viewport;

/// Long enough to see that the answer was sent.
const PAUSE_BEFORE_NEXT_MS: Timestamp = 1_200;
const LOOK_EVERY_MS: Timestamp = 100;
/// How long leaving waits for the hub to store what is on its way.
const PARTING_MS: Timestamp = 1_500;
const OTHER_RELEASE: &str = "The hub is now another release of AgentUI. Quit, and start this again.";

pub struct App {
    pub desk: Desk,
    started: Instant,
    data: DataDir,
    storage: Storage,
    pub connection: Option<Connection>,
    pub computing: Computing,
    /// The address of the hub's page.
    pub address: String,
    /// It shows one question and no list, and is left when that ends.
    pub is_single: bool,
    pub selected: Option<String>,
    /// The person did not turn to the selected question.
    is_unasked: bool,
    has_been_drawn: bool,

    pub body: Body,
    cache: Cache,
    /// The body no longer shows what the desk holds.
    is_outdated: bool,
    width: usize,
    pub viewport: Viewport,
    pub editor: Option<Editor>,
    pub shows_help: bool,
    /// Nothing of the question is drawn, so no key may act on it.
    pub is_too_small: bool,
    /// Why the last key did nothing.
    pub notice: Option<&'static str>,
    /// What is wrong with this surface, as against the hub or a question.
    pub fault: Option<String>,
    pub should_ring: bool,

    /// When the person started this or last pressed a key.
    pub present_at: Timestamp,
    pub has_focus: bool,
    /// A key has come since the hub was lost, so it is wanted even if it was stopped.
    wants_hub: bool,
    /// The questions that were waiting when the person turned to a finished one, and which do not draw them away.
    passed_over: Vec<String>,
    move_on_at: Option<Timestamp>,
    /// What a key will do, and when, unless it turns out to start a sentence.
    pub waiting_key: Option<(Timestamp, Deed)>,
    pub escaped_from: Option<Spot>,
    pub removed_note: Option<Note>,
    /// The edge below the question has no room for all of the options' labels.
    pub are_options_cut: bool,
    pub should_repaint: bool,
    leaving: Option<(Left, Timestamp)>,
}

impl App {
    pub fn new(client: &Client, only: Option<&str>) -> Self {
        let mut storage = Storage::new(client.data().terminal_drafts());
        let mut app = Self {
            desk: Desk::new(RandomState::new().hash_one(std::process::id()), storage.changes()),
            started: Instant::now(),
            data: client.data().clone(),
            storage,
            connection: None,
            computing: Computing::new(client.clone()),
            address: String::new(),
            is_single: only.is_some(),
            selected: None,
            is_unasked: false,
            has_been_drawn: false,
            body: Body::default(),
            cache: Cache::default(),
            is_outdated: false,
            width: 0,
            viewport: Viewport::default(),
            editor: None,
            shows_help: false,
            is_too_small: false,
            notice: None,
            fault: None,
            should_ring: false,
            present_at: 0,
            has_focus: true,
            wants_hub: false,
            passed_over: Vec::new(),
            move_on_at: None,
            waiting_key: None,
            escaped_from: None,
            removed_note: None,
            are_options_cut: false,
            should_repaint: false,
            leaving: None,
        };
        app.tell(Event::Tick);
        if let Some(id) = only {
            app.select_unasked(Some(id.to_owned()));
        }
        app
    }

    pub fn now(&self) -> Timestamp {
        self.started.elapsed().as_millis() as Timestamp
    }

    pub fn open_id(&self) -> Option<String> {
        self.desk.open().map(|open| open.id.clone())
    }

    pub fn act(&mut self, act: Act) {
        if let Some(id) = self.open_id() {
            self.tell(Event::Act(id, act));
        }
    }

    /// Gives back what the desk made of a key.
    pub fn tell(&mut self, event: Event) -> Option<Effect> {
        self.is_outdated |=
            matches!(event, Event::Heard(_) | Event::Stored(_) | Event::Follow(_) | Event::Act(..) | Event::Tick);
        let mut verdict = None;
        for effect in self.desk.handle(event, self.now()) {
            match effect {
                Effect::Connect => {
                    self.connection = Some(Connection::open(self.data.clone(), std::mem::take(&mut self.wants_hub)));
                }
                Effect::HangUp => self.connection = None,
                Effect::Send(message) => self.connection.iter().for_each(|link| link.send(message.clone())),
                Effect::Store(record) => {
                    self.is_outdated = true;
                    if let Err(error) = self.storage.save(&record) {
                        self.fault =
                            Some(format!("What you enter will be lost if you quit before it is sent: {error}"));
                    }
                }
                Effect::Reload => self.fault = Some(OTHER_RELEASE.to_owned()),
                Effect::Announce(row) => self.should_ring |= row.card.ending.is_none() && !self.is_single,
                Effect::Glide(_) => {}
                Effect::Focus(id, target) if self.open_id().as_ref() == Some(&id) => self.focus(target),
                Effect::Focus(..) => {}
                Effect::Reveal(part) => self.viewport.show(&self.body, self.body.rows_of(&part).start),
                Effect::Run(_) | Effect::SwallowKey => verdict = Some(effect),
            }
        }
        verdict
    }

    pub fn hear(&mut self, news: News) {
        match news {
            News::Connected(address) => {
                (self.address, self.wants_hub) = (address, false);
                self.tell(Event::Connected);
            }
            News::Heard(message) => {
                let is_first_greeting = matches!(*message, ToTab::Hello { .. }) && self.desk.machine().is_empty();
                let version = |app: &Self| app.desk.open().map(|open| open.state.changed_in);
                let (before, had_unsent) = (version(self), !self.desk.unsent().is_empty());
                self.tell(Event::Heard(message));
                if version(self) != before {
                    self.viewport.forget_passed();
                }
                if !had_unsent && !self.desk.unsent().is_empty() {
                    self.lay_out();
                    self.viewport.page(&self.body, isize::MAX);
                }
                if is_first_greeting {
                    self.storage.sweep(|id| self.desk.open_rows().iter().any(|row| row.id == id));
                }
                self.choose_a_question(!is_first_greeting);
            }
            News::Unreadable => self.fault = Some(OTHER_RELEASE.to_owned()),
            News::Disconnected => {
                self.connection = None;
                self.tell(Event::Disconnected);
            }
        }
    }

    /// For when none is selected, or the selected one has been cleared away.
    fn choose_a_question(&mut self, is_surprise: bool) {
        let is_gone = |id: &String| {
            self.desk.inbox().rows.iter().all(|row| row.id != *id)
                && (self.desk.has_ended(id) || self.desk.is_missing())
        };
        if self.is_single || self.leaving.is_some() || !self.selected.as_ref().is_none_or(is_gone) {
            return;
        }
        let first =
            list::answerable(&self.desk).into_iter().chain(self.desk.open_rows()).next().map(|row| row.id.clone());
        if first != self.selected {
            if is_surprise { self.select_unasked(first) } else { self.select(first) }
        }
    }

    /// The person may be typing something else, so single keys are off until a moment after it shows.
    fn select_unasked(&mut self, id: Option<String>) {
        self.select(id);
        self.passed_over.clear();
        self.is_unasked = true;
    }

    pub fn select(&mut self, id: Option<String>) {
        self.close_editor();
        let answerable: Vec<_> = list::answerable(&self.desk).into_iter().map(|row| row.id.clone()).collect();
        self.passed_over = if id.as_ref().is_some_and(|id| answerable.contains(id)) { Vec::new() } else { answerable };
        (self.selected, self.is_unasked, self.move_on_at) = (id.clone(), false, None);
        (self.has_been_drawn, self.removed_note, self.escaped_from) = (false, None, None);
        self.viewport.restart();
        self.tell(Event::Follow(id));
    }

    /// Call it after each frame. True if that was the selected question's first.
    pub fn note_frame(&mut self) -> bool {
        let is_first = self.desk.open().is_some() && !std::mem::replace(&mut self.has_been_drawn, true);
        if is_first && self.is_unasked {
            self.tell(Event::Disturbed);
        }
        is_first
    }

    pub fn note_presence(&mut self) {
        (self.present_at, self.has_focus, self.move_on_at) = (self.now(), true, None);
        self.wants_hub |= self.desk.link() != Link::Online;
        self.tell(Event::Attention(true));
    }

    /// Takes in what the person's other terminals have stored.
    pub fn read_storage(&mut self) {
        for record in self.storage.changes() {
            self.tell(Event::Stored(record));
        }
    }

    /// When [`Self::tick`] is due.
    pub fn next_tick(&self) -> Timestamp {
        let is_looking = self.is_looking() && self.desk.unseen().iter().any(|sight| sight.part.is_some());
        let own = [
            self.move_on_at,
            self.waiting_key.as_ref().map(|(at, _)| *at),
            self.leaving.map(|(_, until)| until),
            is_looking.then(|| self.now() + LOOK_EVERY_MS),
        ];
        own.into_iter().flatten().fold(self.desk.next_tick(), Timestamp::min)
    }

    pub fn tick(&mut self) {
        let now = self.now();
        if now >= self.desk.next_tick() {
            self.read_storage();
            self.tell(Event::Tick);
        }
        if let Some((_, deed)) = self.waiting_key.take_if(|(at, _)| *at <= now) {
            self.carry_out(deed);
        }
        if self.move_on_at.take_if(|at| *at <= now).is_some()
            && let Some(next) = self.next_after_ending()
        {
            self.select_unasked(Some(next));
        }
    }

    /// The open question has ended, and nothing about that needs the person.
    fn is_at_rest(&self) -> bool {
        self.desk.open().is_some_and(|open| {
            let situation = self.desk.situation(&open.id);
            open.state.ending.is_some()
                && !situation.is_sending
                && situation.refusal.is_none()
                && self.desk.unsent().is_empty()
        })
    }

    /// When nothing is left to do here: the same agent's next question, or else anyone's.
    fn next_after_ending(&self) -> Option<String> {
        let open = self.desk.open()?;
        let is_elsewhere = open.state.ending.is_none() && open.row.is_in_terminal() && !self.is_dismissing();
        let is_done = self.is_at_rest() || is_elsewhere && self.editor.is_none();
        let later = open.state.review.later.as_ref();
        if !is_done && later.is_none() {
            return None;
        }
        let mut waiting = list::answerable(&self.desk);
        // Unsent words go along to the next round, so they are no reason to stay.
        waiting.retain(|row| !self.passed_over.contains(&row.id) && (is_done || Some(&row.id) == later));
        waiting.iter().find(|row| row.asker.id == open.row.asker.id).or(waiting.first()).map(|row| row.id.clone())
    }

    /// Brings everything in line with the desk, after any event.
    pub fn settle(&mut self) {
        if let Some(taken) = self.editor.take_if(|editor| !editor.follow(&self.desk)) {
            if self.has_only_blank_notes() {
                self.act(Act::Discard);
            }
            self.act(Act::FieldTaken(taken.slot.field(), taken.text()));
        }
        if self.is_outdated {
            self.computing.follow(&self.desk);
            self.lay_out();
        }
        if self.is_single && (self.is_at_rest() || self.desk.is_missing()) {
            self.leave(Left::Ended);
        } else if !self.is_single && self.move_on_at.is_none() && self.next_after_ending().is_some() {
            self.move_on_at = Some(self.now() + PAUSE_BEFORE_NEXT_MS);
        }
    }

    /// The open question has ended, and all that it left unsent is a note that was never written.
    fn has_only_blank_notes(&self) -> bool {
        let Some(id) = self.open_id().filter(|id| self.desk.has_ended(id)) else { return false };
        let draft = self.desk.draft(&id);
        draft.notes.iter().all(Note::is_blank) && Draft { notes: Vec::new(), ..draft.clone() } == Draft::default()
    }

    pub fn take_results(&mut self) {
        self.is_outdated = true;
    }

    fn lay_out(&mut self) {
        self.is_outdated = false;
        let Some(open) = self.desk.open().filter(|_| self.width > 0) else { return self.body = Body::default() };
        let (desk, results, width) = (&self.desk, &self.computing.results, self.width);
        let link = format!("{}/s/{}", self.address, open.id);
        self.body = Body::of(&Sources { desk, open, shown: desk.shown(), results, link, width }, &mut self.cache);
        self.viewport.follow(&self.body);
    }

    pub fn resize(&mut self, width: usize, height: usize) {
        if std::mem::replace(&mut self.width, width) != width {
            self.viewport.forget_passed();
            self.lay_out();
        }
        if self.viewport.height != height {
            self.viewport.resize(&self.body, height);
        }
    }

    fn focus(&mut self, target: Target) {
        self.lay_out();
        let slot = match target {
            Target::Field(field) => Slot::Field(field),
            Target::Entry(entry) => Slot::of_entry(&entry),
            Target::DismissButton => return self.editor = None,
        };
        self.edit(slot);
    }

    /// Puts the cursor on a field, and starts typing in it if it takes text.
    pub fn edit(&mut self, slot: Slot) {
        let spot = match &slot {
            // These are written in the bar at the foot, and what they are about stays in view.
            Slot::Field(Field::Comment | Field::Reason) => return self.editor = Editor::open(slot, &self.desk),
            Slot::Field(Field::Note(key) | Field::Suggestion(key)) => Spot::Held(key.clone()),
            Slot::Field(Field::Control(id)) => Spot::Control(id.clone(), Facet::Value(0)),
            Slot::Entry(id, component) => Spot::Control(id.clone(), Facet::Value(*component)),
            Slot::Other(id) => Spot::Control(id.clone(), Facet::Other),
        };
        let label = slot.control_id().map(|id| Spot::Control(id.to_owned(), Facet::Label));
        if let Some(item) = [spot].into_iter().chain(label).find_map(|spot| self.body.find(&spot)) {
            self.viewport.jump_to(&self.body, item);
        }
        self.editor = Editor::open(slot, &self.desk);
    }

    /// Keeps what was typed, and drops a note in which nothing was.
    pub fn close_editor(&mut self) {
        let Some(Editor { slot, .. }) = self.editor.take() else { return };
        if let Some(mut note) = slot.note(&self.desk).cloned() {
            let about = &mut note.annotation;
            about.suggestion.take_if(|suggestion| Some(&*suggestion) == about.quote.as_ref());
            self.act(match note.is_blank() {
                true => Act::RemoveNote(note.key),
                false => Act::AmendNote(note.key, Box::new(note.annotation)),
            });
        } else if slot == Slot::Field(Field::Reason) {
            self.act(Act::StopDismissing);
        } else if slot.control_id().is_some() {
            self.act(Act::Commit);
        }
    }

    pub fn leave(&mut self, how: Left) {
        if self.leaving.is_none() {
            let has_ended = self.selected.as_ref().is_some_and(|id| self.is_single && self.desk.has_ended(id));
            self.close_editor();
            self.leaving =
                Some((if how == Left::Postponed && has_ended { Left::Ended } else { how }, self.now() + PARTING_MS));
        }
    }

    pub fn is_leaving(&self) -> bool {
        self.leaving.is_some()
    }

    pub fn has_left(&self) -> Option<Left> {
        let is_waiting = |until| self.desk.has_outgoing() && self.desk.link() == Link::Online && self.now() < until;
        self.leaving.filter(|(_, until)| !is_waiting(*until)).map(|(how, _)| how)
    }
}
