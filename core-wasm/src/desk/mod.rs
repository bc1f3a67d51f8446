//! The person's side of answering: what they have entered and not sent, what they have seen, and whether an answer
//! may go. A surface, such as a tab, owns one [`Desk`]. It feeds it events, carries out the effects and draws the view.

mod attention;
mod draft;
mod ending;
mod entering;
mod event;
mod hearing;
mod keys;
mod link;
mod looking;
mod noting;
mod open;
mod order;
mod outbox;
mod outline;
mod seen;
mod typing;
mod view;

pub use draft::{Draft, control_of};
pub use event::{Act, Effect, Event, Field, Record, Target};
pub use keys::{Key, Place, QUIET_MS, Shortcut};
pub use link::Link;
pub use looking::{Change, GLANCE_MS, Sight};
pub use open::{Open, Shown};
pub use order::LINGER_MS;
pub use outbox::Outgoing;
pub use outline::Part;
pub use seen::Seen;
pub use view::{SentComment, Situation, Unsent};

use std::collections::BTreeMap;

use crate::question::{Input, Timestamp};
use crate::wire::{Card, Inbox, ToHub};

#[derive(Debug, Default)]
pub struct Desk {
    now: Timestamp,
    effects: Vec<Effect>,
    /// Makes tickets and keys, which must differ from those of the person's other tabs.
    dice: u64,
    liveness: link::Liveness,

    machine: String,
    bundle: Option<String>,
    inbox: Inbox,
    order: order::Order,
    /// Why the hub could not list the inbox, open a question or clear one. It stays until something works.
    trouble: Option<String>,
    followed: Option<String>,
    open: Option<Open>,
    is_missing: bool,
    /// The followed question needs the token.
    is_locked_out: bool,
    /// When the hub was last told that the person is here.
    attention_sent: Option<Timestamp>,

    drafts: BTreeMap<String, Draft>,
    seen: BTreeMap<String, Seen>,
    outbox: outbox::Outbox,

    gaze: looking::Gaze,
    guard: keys::Guard,
    interrupted: Option<typing::Interrupted>,
    /// The one question whose reason for dismissal is being asked for.
    dismissing: Option<String>,
    /// A question's id, once for each image on its way to the hub.
    uploads: Vec<String>,
    /// A question's id, and why the person's last press on it sent nothing.
    problem: Option<(String, String)>,
    /// The question that the person last ended here.
    ended_here: Option<String>,
    /// The field that they were in as they did, which gets the focus back if the hub refuses.
    left_field: Option<Field>,
}

impl Desk {
    /// `stored` is all that the surface has kept from [`Effect::Store`]. The first [`Event::Tick`] connects.
    pub fn new(seed: u64, stored: impl IntoIterator<Item = Record>) -> Self {
        let inbox = Inbox { stale_after_ms: Timestamp::MAX, ..Inbox::default() };
        let mut desk = Self { dice: seed, inbox, ..Self::default() };
        stored.into_iter().for_each(|record| desk.adopt(record));
        desk
    }

    /// `now` is in milliseconds, from any clock that does not go back.
    pub fn handle(&mut self, event: Event, now: Timestamp) -> Vec<Effect> {
        self.now = now;
        match event {
            Event::Tick => self.tick(),
            Event::Connected => self.greet(),
            Event::Disconnected => self.liveness.lose(now),
            Event::Locked => self.liveness.lock(),
            Event::Heard(message) => self.hear(*message),
            Event::Stored(record) => self.adopt(record),
            Event::Follow(id) => self.follow(id),
            Event::InView(sights) => self.look(sights),
            Event::Key(key) => self.key(&key),
            Event::Typed => self.guard.trip(now),
            Event::Disturbed => self.disturb(),
            Event::Attention(is_attended) => self.report_attention(is_attended),
            Event::ClearFinished => self.clear_finished(),
            Event::DismissSeveral { ids, reason } => self.dismiss_several(&ids, &reason),
            Event::Act(id, act) => self.act(&id, act),
        }
        std::mem::take(&mut self.effects)
    }

    /// When the next [`Event::Tick`] is due.
    pub fn next_tick(&self) -> Timestamp {
        let others = [self.open.as_ref().and_then(Open::next_tick), self.gaze.next_tick()];
        others.into_iter().flatten().fold(self.liveness.next_tick(), Timestamp::min)
    }

    fn tick(&mut self) {
        self.effects.extend(self.liveness.tick(self.now));
        self.gaze.tick(self.now);
        self.relay();
    }

    fn act(&mut self, id: &str, act: Act) {
        match act {
            Act::HandBack => self.send(ToHub::HandBack { id: id.to_owned() }),
            Act::Acknowledge => self.acknowledge(id),
            Act::Clear => self.clear(id),
            Act::Discard => {
                self.interrupted = None;
                self.store_draft(id, Draft::default());
            }
            Act::ForgetRefusal => self.edit(id, |draft| draft.refusal.clear()),
            Act::Attached(outcome) => self.attach(id, outcome),
            Act::FieldTaken(field, text) => self.interrupt(id, field, text),
            Act::Report(input) => self.report(id, input),
            Act::LookBack(is_back) => self.opened_mut(id).into_iter().for_each(|open| open.looks_back = is_back),
            _ if !self.takes_input(id) => {}
            Act::Hold(control) => self.hold(id, control),
            Act::Set(control, value) => self.set(id, &control, &value),
            Act::Type { entry, text } => self.type_in(id, &entry, &text),
            Act::Commit => self.commit(id),
            Act::Abandon => self.abandon(id),
            Act::Reset(controls) => self.reset(id, controls),
            Act::Write(field, text) => self.write(id, &field, text),
            Act::AddNote(note) => self.add_note(id, *note),
            Act::RemoveNote(key) => self.edit(id, |draft| draft.notes.retain(|note| note.key != key)),
            Act::AmendNote(key, annotation) => self.edit_note(id, &key, |note| note.annotation = *annotation),
            Act::SendNotes(keys) => self.send_notes(id, &keys),
            Act::Respond(thread) => self.respond(id, thread),
            Act::Resolve(thread, is_resolved) => drop(self.submit(id, Input::Resolve { id: thread, is_resolved })),
            Act::RejectFile(path, is_rejected) => self.edit(id, |draft| draft.reject(path, is_rejected)),
            Act::Attaching => self.uploads.push(id.to_owned()),
            Act::Detach(name) => self.edit(id, |draft| draft.images.retain(|image| *image != name)),
            Act::SendComment => self.send_comment(id),
            Act::Answer { action_id, by_pointer } => self.answer(id, action_id, by_pointer),
            Act::StartDismissing => self.set_dismissing(id, true),
            Act::StopDismissing => self.set_dismissing(id, false),
            Act::Dismiss => self.dismiss(id),
        }
    }

    /// Takes in what was stored before, or by another tab.
    fn adopt(&mut self, record: Record) {
        match record {
            Record::Draft(id, Some(draft)) => drop(self.drafts.insert(id, *draft)),
            Record::Draft(id, None) => drop(self.drafts.remove(&id)),
            Record::Seen(id, Some(seen)) => self.merge_seen(&id, seen),
            Record::Seen(_, None) => {}
            Record::Outgoing(_, Some(outgoing)) => self.outbox.insert(*outgoing, false),
            Record::Outgoing(ticket, None) => self.outbox.settle_elsewhere(ticket),
        }
    }

    fn edit(&mut self, id: &str, edit: impl FnOnce(&mut Draft)) {
        let mut draft = self.draft(id).clone();
        edit(&mut draft);
        self.store_draft(id, draft);
    }

    fn store_draft(&mut self, id: &str, draft: Draft) {
        if draft != *self.draft(id) {
            let record = Record::Draft(id.to_owned(), (draft != Draft::default()).then(|| Box::new(draft)));
            self.adopt(record.clone());
            self.effects.push(Effect::Store(record));
        }
    }

    /// Sends something that does not matter later, if there is a connection.
    fn send(&mut self, message: ToHub) {
        if self.liveness.is_connected() {
            self.effects.push(Effect::Send(Box::new(message)));
        }
    }

    fn opened(&self, id: &str) -> Option<&Open> {
        self.open.as_ref().filter(|open| open.id == id)
    }

    fn opened_mut(&mut self, id: &str) -> Option<&mut Open> {
        self.open.as_mut().filter(|open| open.id == id)
    }

    fn card(&self, id: &str) -> Option<&Card> {
        self.inbox.rows.iter().find(|row| row.id == id).map(|row| &row.card)
    }

    /// SplitMix64.
    fn roll(&mut self) -> u64 {
        self.dice = self.dice.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.dice ^ self.dice >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn unique_key(&mut self) -> String {
        format!("{:x}", self.roll())
    }
}
