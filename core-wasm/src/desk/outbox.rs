//! Inputs that the hub has not acknowledged. They outlive the tab, and sending one twice does no harm.

use serde::{Deserialize, Serialize};

use super::{Desk, Effect, Record};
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

/// In order, each with whether it has gone over the present connection.
#[derive(Debug, Default)]
pub(super) struct Outbox(Vec<(Outgoing, bool)>);

impl Outbox {
    pub fn insert(&mut self, outgoing: Outgoing) {
        if self.0.iter().all(|(known, _)| known.ticket != outgoing.ticket) {
            self.0.insert(self.0.partition_point(|(known, _)| known.order <= outgoing.order), (outgoing, false));
        }
    }

    pub fn remove(&mut self, ticket: u32) -> Option<Outgoing> {
        Some(self.0.remove(self.0.iter().position(|(known, _)| known.ticket == ticket)?).0)
    }

    pub fn mark_unsent(&mut self) {
        self.0.iter_mut().for_each(|(_, is_sent)| *is_sent = false);
    }

    pub fn inputs(&self, id: &str) -> impl Iterator<Item = &Input> {
        self.0.iter().filter(move |(outgoing, _)| outgoing.id == id).map(|(outgoing, _)| &outgoing.input)
    }

    pub fn changes(&self, id: &str) -> Changes {
        let committed = |input: &Input| if let Input::Commit(changes) = input { Some(changes.clone()) } else { None };
        self.inputs(id).filter_map(committed).flatten().collect()
    }
}

impl Desk {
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
        let order = self.outbox.0.last().map_or(0, |(last, _)| last.order.saturating_add(1));
        let outgoing = Outgoing { ticket: self.roll() as u32, id: id.to_owned(), input, order };
        self.effects.push(Effect::Store(Record::Outgoing(outgoing.ticket, Some(Box::new(outgoing.clone())))));
        self.outbox.insert(outgoing);
        self.flush();
        true
    }

    /// Another tab's inputs go too, so that an ending made here cannot overtake a comment that is stuck there.
    pub(super) fn flush(&mut self) {
        if !self.liveness.is_connected() {
            return;
        }
        for (Outgoing { ticket, id, input, .. }, is_sent) in &mut self.outbox.0 {
            if !std::mem::replace(is_sent, true) {
                let message = ToHub::Input { id: id.clone(), ticket: Some(*ticket), input: input.clone() };
                self.effects.push(Effect::Send(Box::new(message)));
            }
        }
    }

    /// The hub has stored an input, or turned it down.
    pub(super) fn settle(&mut self, ticket: u32, outcome: Result<(), String>) {
        let Some(Outgoing { id, input, .. }) = self.outbox.remove(ticket) else { return };
        match outcome {
            Ok(()) => self.edit(&id, |draft| draft.forget(&input)),
            Err(ref why) => self.take_back(&id, &input, why),
        }
        // After the draft, so that no other tab sees a moment in which the words are in neither.
        self.effects.push(Effect::Store(Record::Outgoing(ticket, None)));
        if outcome.is_ok() && matches!(&input, Input::Close(closing) if closing.reason == CloseReason::Cleared) {
            self.send(ToHub::Clear { id });
        }
    }

    fn take_back(&mut self, id: &str, input: &Input, why: &str) {
        match input {
            Input::Commit(changes) => {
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
            Input::Comment { text, images, .. } => self.edit(id, |draft| draft.take_back(text, images)),
            Input::Answer(_) | Input::Dismiss { .. } | Input::Close(_) => self.ended_here = None,
            Input::Interim(_) | Input::PreviewEvent { .. } | Input::PreviewError { .. } => return,
        }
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
