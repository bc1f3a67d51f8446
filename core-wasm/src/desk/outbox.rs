//! Inputs that the hub has not acknowledged. They outlive the tab, and sending one twice does no harm.

use serde::{Deserialize, Serialize};

use super::{Desk, Effect, Record, Target};
use crate::limits::{SOCKET_FRAME_BYTES, megabytes};
use crate::question::{Changes, CloseReason, Input};
use crate::values;
use crate::wire::ToHub;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outgoing {
    pub ticket: u32,
    pub id: String,
    pub input: Input,
    /// Rises with each input that is waiting.
    #[serde(default)]
    pub order: u32,
}

#[derive(Debug)]
struct Entry {
    outgoing: Outgoing,
    /// It was made on this surface.
    is_own: bool,
    /// It has gone over the present connection.
    is_sent: bool,
    /// Another tab has had the hub's reply to it. Its values stay on show here until this tab hears from the hub too.
    is_settled: bool,
}

#[derive(Debug, Default)]
pub(super) struct Outbox(Vec<Entry>);

impl Outbox {
    pub fn insert(&mut self, outgoing: Outgoing, is_own: bool) {
        if self.place(outgoing.ticket).is_none() {
            let place = self.0.partition_point(|entry| entry.outgoing.order <= outgoing.order);
            self.0.insert(place, Entry { outgoing, is_own, is_sent: false, is_settled: false });
        }
    }

    fn place(&self, ticket: u32) -> Option<usize> {
        self.0.iter().position(|entry| entry.outgoing.ticket == ticket)
    }

    pub fn settle_elsewhere(&mut self, ticket: u32) {
        let Some(place) = self.place(ticket) else { return };
        let entry = &mut self.0[place];
        entry.is_settled = true;
        if !entry.is_own || entry.outgoing.input.committed().is_none() {
            self.0.remove(place);
        }
    }

    /// For a fresh snapshot, which holds whatever the hub had replied to.
    pub fn drop_settled(&mut self) {
        self.0.retain(|entry| !entry.is_settled);
    }

    pub fn mark_unsent(&mut self) {
        self.0.iter_mut().for_each(|entry| entry.is_sent = false);
    }

    pub fn inputs(&self, id: &str) -> impl Iterator<Item = &Input> {
        self.0.iter().filter(move |entry| entry.outgoing.id == id).map(|entry| &entry.outgoing.input)
    }

    pub fn changes(&self, id: &str) -> Changes {
        self.inputs(id).filter_map(Input::committed).flat_map(Changes::clone).collect()
    }
}

impl Desk {
    /// Whether the hub has yet to acknowledge anything.
    pub fn has_outgoing(&self) -> bool {
        self.outbox.0.iter().any(|entry| !entry.is_settled)
    }

    /// Sends something that must arrive. False if it is too large, which the view then says.
    pub(super) fn submit(&mut self, id: &str, input: Input) -> bool {
        const ENVELOPE_BYTES: usize = 200;
        let size = serde_json::to_vec(&input).map_or(0, |bytes| bytes.len()) + ENVELOPE_BYTES;
        if size > SOCKET_FRAME_BYTES {
            let (size, limit) = (megabytes(size), megabytes(SOCKET_FRAME_BYTES));
            let why = format!("This is {size} of text, and the most that can be sent at once is {limit}. Shorten it.");
            self.object(id, &why);
            return false;
        }
        let order = self.outbox.0.last().map_or(0, |last| last.outgoing.order.saturating_add(1));
        let outgoing = Outgoing { ticket: self.roll() as u32, id: id.to_owned(), input, order };
        self.effects.push(Effect::Store(Record::Outgoing(outgoing.ticket, Some(Box::new(outgoing.clone())))));
        self.outbox.insert(outgoing, true);
        self.flush();
        true
    }

    /// Another tab's inputs go too, so that an ending made here cannot overtake a comment that is stuck there.
    pub(super) fn flush(&mut self) {
        if !self.liveness.is_connected() {
            return;
        }
        for Entry { outgoing: Outgoing { ticket, id, input, .. }, is_sent, is_settled, .. } in &mut self.outbox.0 {
            if !*is_settled && !std::mem::replace(is_sent, true) {
                let message = ToHub::Input { id: id.clone(), ticket: Some(*ticket), input: input.clone() };
                self.effects.push(Effect::Send(Box::new(message)));
            }
        }
    }

    /// The hub has stored an input, or turned it down.
    pub(super) fn settle(&mut self, ticket: u32, outcome: Result<(), String>) {
        let entry = self.outbox.place(ticket).map(|place| self.outbox.0.remove(place));
        let Some(Entry { outgoing: Outgoing { id, input, .. }, is_settled: false, .. }) = entry else { return };
        match outcome {
            Ok(()) => self.edit(&id, |draft| draft.forget(&input)),
            Err(ref why) => self.take_back(&id, &input, why),
        }
        // After the draft, so that no other tab sees a moment in which the words are in neither.
        self.effects.push(Effect::Store(Record::Outgoing(ticket, None)));
        if outcome.is_err()
            && let Some(open) = self.open.as_ref().map(|open| open.id.clone())
        {
            // The words that came back may be from a round that has been replaced.
            self.follow_text(&open);
        }
        if outcome.is_ok() && matches!(&input, Input::Close(closing) if closing.reason == CloseReason::Cleared) {
            self.send(ToHub::Clear { id });
        }
    }

    fn take_back(&mut self, id: &str, input: &Input, why: &str) {
        match input {
            Input::Commit(changes) | Input::CommitOnce { changes, .. } => {
                let (mut changes, later) = (changes.clone(), self.outbox.changes(id));
                changes
                    .retain(|control, _| !later.contains_key(control) && !self.draft(id).changes.contains_key(control));
                let is_overtaken = self.opened(id).filter(|open| open.state.ending.is_none()).is_some_and(|open| {
                    changes.iter().any(|(control, value)| !values::fits(&open.definition.spec, control, value))
                });
                if changes.is_empty() {
                    return;
                }
                self.edit(id, |draft| draft.changes.extend(changes.clone()));
                if is_overtaken {
                    // An update crossed it on the way. What still fits goes again, and the view lists the rest.
                    self.refit(id, None);
                    return self.commit_only(id, |control| changes.contains_key(control));
                }
            }
            Input::Comment { text, images, notes, .. } => self.edit(id, |draft| draft.take_back(text, images, notes)),
            Input::Resolve { .. } => {}
            Input::Answer(_) | Input::Dismiss { .. } | Input::Close(_) => {
                self.ended_here = None;
                // The person may be about to type on where they left off.
                self.guard.trip(self.now);
                self.effects
                    .extend(self.left_field.take().map(|field| Effect::Focus(id.to_owned(), Target::Field(field))));
            }
            Input::Interim(_) | Input::PreviewEvent { .. } | Input::PreviewError { .. } => return,
        }
        // The message takes up room, and moves what is below it.
        self.gaze.unsettle(self.now);
        self.edit(id, |draft| draft.refusal = why.to_owned());
    }

    pub(super) fn report(&mut self, id: &str, input: Input) {
        match input {
            // Through the outbox, so that it reaches the agent even if the hub is away just now.
            Input::PreviewError { .. } if !self.has_ended(id) => drop(self.submit(id, input)),
            Input::PreviewEvent { .. } => self.send(ToHub::Input { id: id.to_owned(), ticket: None, input }),
            _ => {}
        }
    }
}
