//! What the hub says.

use std::sync::Arc;

use super::{Desk, Effect, Link, Open, Seen};
use crate::preview::Source;
use crate::question::{Author, Definition, Question, State, Timestamp};
use crate::wire::{Card, Inbox, Row, ToHub, ToTab};

/// With fewer open questions or unread answers than this listed, the desk asks for the ones that did not fit.
const RELIST_BELOW: usize = 50;
/// With more finished ones than this it asks too, since the hub lists only the latest.
const MOST_FINISHED: usize = 100;
const RELAY_LIFE_MS: Timestamp = 2_500;

impl Desk {
    pub(super) fn greet(&mut self) {
        self.liveness.connect(self.now);
        if self.followed.is_some() {
            self.send(ToHub::Watch(self.followed.clone()));
        }
        self.outbox.mark_unsent();
        self.flush();
    }

    pub(super) fn follow(&mut self, id: Option<String>) {
        if let Some(left) = self.open.as_ref().map(|open| open.id.clone()).filter(|left| self.takes_input(left)) {
            self.commit(&left);
        }
        let only_looked_at = self.open.as_ref().filter(|open| open.row.is_from_library() && !self.has_draft(&open.id));
        let abandoned = only_looked_at.map(|open| ToHub::Abandon { id: open.id.clone() });
        (self.open, self.is_missing, self.problem, self.dismissing) = (None, false, None, None);
        self.is_locked_out = false;
        self.followed.clone_from(&id);
        self.send(ToHub::Watch(id));
        abandoned.into_iter().for_each(|message| self.send(message));
    }

    pub(super) fn hear(&mut self, message: ToTab) {
        let is_greeting = matches!(message, ToTab::Hello { .. });
        // A new listing says nothing of the refusal before it, as after "Clear all".
        let is_back = is_greeting && self.liveness.link != Link::Online;
        if is_back || matches!(message, ToTab::Snapshot { .. } | ToTab::Cleared { .. } | ToTab::Done { .. }) {
            self.trouble = None;
        }
        self.liveness.hear(is_greeting, self.now);
        // A pong comes every few seconds, which ends the lingering of a row that no longer blocks.
        let may_reorder = is_greeting
            || matches!(message, ToTab::Row(_) | ToTab::Presence { .. } | ToTab::Activity { .. } | ToTab::Pong);
        match message {
            ToTab::Hello { machine, bundle, inbox } => {
                if self.bundle.replace(bundle.clone()).is_some_and(|loaded| loaded != bundle) {
                    self.effects.push(Effect::Reload);
                }
                self.machine = machine;
                self.relist(inbox);
            }
            ToTab::Pong => {
                self.liveness.catch_up();
                // The tab that these came from may have been closed.
                self.flush();
            }
            ToTab::Row(row) => self.put_row(row),
            ToTab::Presence { agent, present } => {
                let rows = self.inbox.rows.iter_mut().chain(self.open.iter_mut().map(|open| &mut open.row));
                rows.filter(|row| row.asker.id == agent).for_each(|row| row.agent_present = present);
            }
            ToTab::Activity { agent, activity } => {
                let rows = self.inbox.rows.iter_mut().chain(self.open.iter_mut().map(|open| &mut open.row));
                rows.filter(|row| row.asker.id == agent).for_each(|row| row.activity = activity.clone());
            }
            ToTab::Locked { id } => self.is_locked_out |= self.followed == Some(id),
            ToTab::Cleared { id } => {
                self.inbox.rows.retain(|row| row.id != id);
                self.forget_seen(&id);
                self.relist_if_due();
            }
            ToTab::Snapshot { question, row, key } => self.take_snapshot(*question, row, key),
            ToTab::Missing { id } => self.is_missing |= self.followed == Some(id),
            ToTab::Changed { id, state, definition } => self.replace(&id, state, definition),
            ToTab::Interim { id, values } => {
                let until = self.now + RELAY_LIFE_MS;
                if let Some(open) = self.opened_mut(&id) {
                    (open.relayed, open.source) = (Some((values, until)), Source::User);
                }
            }
            ToTab::Placed { id, notes } => self.take_places(&id, &notes),
            ToTab::Done { ticket } => self.settle(ticket, Ok(())),
            ToTab::Refused { ticket: Some(ticket), message } => self.settle(ticket, Err(message)),
            ToTab::Refused { ticket: None, message } => self.trouble = Some(message),
        }
        if may_reorder {
            self.reorder();
        }
    }

    fn relist(&mut self, inbox: Inbox) {
        let before = std::mem::replace(&mut self.inbox, inbox);
        before.rows.iter().for_each(|row| self.notice_movement(row));
        let is_over =
            |id: &&String| self.card(id).map_or(self.inbox.unlisted == 0, |card| self.is_past_comparing(id, card));
        let over: Vec<String> = self.seen.keys().filter(is_over).cloned().collect();
        over.iter().for_each(|id| self.forget_seen(id));
    }

    /// What was seen of an ended question is kept while it is listed, if a next round may yet follow it.
    fn is_past_comparing(&self, id: &str, card: &Card) -> bool {
        card.ending.is_some() && !self.seen.get(id).is_some_and(Seen::has_evidence)
    }

    fn put_row(&mut self, row: Row) {
        if let Some(open) = self.opened_mut(&row.id) {
            open.row = row.clone();
        }
        if self.is_past_comparing(&row.id, &row.card) {
            self.forget_seen(&row.id);
        }
        match self.inbox.rows.iter_mut().find(|known| known.id == row.id) {
            Some(known) => {
                let before = std::mem::replace(known, row);
                self.notice_movement(&before);
            }
            None => {
                self.effects.push(Effect::Announce(Box::new(row.clone())));
                self.inbox.rows.push(row);
            }
        }
        self.relist_if_due();
    }

    fn relist_if_due(&mut self) {
        let open = self.inbox.rows.iter().filter(|row| row.card.ending.is_none()).count();
        let unread = self.inbox.rows.iter().filter(|row| row.is_unread()).count().min(Inbox::MOST_UNREAD);
        let is_running_out =
            open < RELIST_BELOW && self.inbox.unlisted > 0 || unread < RELIST_BELOW && self.inbox.has_more_unread;
        if is_running_out || self.inbox.rows.len() - open - unread > MOST_FINISHED {
            self.send(ToHub::Relist);
        }
    }

    /// An open row that has changed or ended moves the rows below it.
    fn notice_movement(&mut self, before: &Row) {
        let is_same = self
            .card(&before.id)
            .is_some_and(|card| card.ending.is_none() && card.changed_in == before.card.changed_in);
        if before.card.ending.is_some() || is_same {
            return;
        }
        self.gaze.shift_rows(self.rank(before), self.now);
        if !self.has_ended(&before.id) {
            self.gaze.restart(&before.id);
            if before.card.changed_in == 0 {
                self.gaze.show_notice(&before.id, self.now);
            }
        }
        if !self.is_ended_here(&before.id) {
            self.guard.note_change(&before.id, self.now);
        }
    }

    fn take_snapshot(&mut self, question: Question, row: Row, key: String) {
        let id = question.id.clone();
        self.outbox.drop_settled();
        if let Some(open) = self.opened_mut(&id) {
            (open.row, open.key) = (row, key);
            self.replace(&id, question.state, Some(question.definition));
        } else if self.followed.as_ref() == Some(&id) {
            (self.open, self.is_missing) = (Some(Open::new(question, row, key)), false);
            self.compare_with_seen();
            if self.takes_input(&id) {
                self.refit(&id, None);
                // A gesture that a reload interrupted is over.
                self.commit(&id);
            }
        }
        self.follow_text(&id);
    }

    fn replace(&mut self, id: &str, state: State, definition: Option<Arc<Definition>>) {
        let (before, set_aside) = (self.shown().values, self.set_aside());
        let Some(open) = self.opened_mut(id) else { return };
        let (old, was) = (Arc::clone(&open.definition), std::mem::replace(&mut open.state, Arc::new(state)));
        let (is_push, has_changed) = (open.state.revision != was.revision, open.state.changed_in != was.changed_in);
        let has_just_ended = was.ending.is_none() && open.state.ending.is_some();
        let replies = |state: &State| {
            let threads = state.notes.iter().flat_map(|note| &note.annotation.replies);
            threads.chain(&state.review.messages).filter(|reply| reply.by == Author::Agent).count()
        };
        let has_new_reply = replies(&open.state) > replies(&was);
        open.relayed = None;
        let definition = definition.filter(|new| *new != old);
        let is_redefined = definition.is_some();
        definition.into_iter().for_each(|definition| open.redefine(definition));
        if is_push {
            open.source = Source::Agent;
        }
        if has_just_ended {
            self.let_go(id);
        }
        if has_changed || has_just_ended && !self.is_ended_here(id) {
            self.guard.trip(self.now);
        }
        if has_changed && was.changed_in == 0 {
            self.gaze.show_notice(id, self.now);
        }
        if is_redefined || has_changed {
            self.compare_with_seen();
        }
        if is_redefined && !self.has_ended(id) {
            self.refit(id, Some(&old));
            self.follow_text(id);
        }
        if has_new_reply || is_push && self.set_aside() != set_aside {
            self.gaze.unsettle(self.now);
        }
        if is_push {
            let moved = self.shown().values.into_iter().filter(|(id, value)| before.get(id) != Some(value));
            self.effects.push(Effect::Glide(moved.map(|(id, _)| id).collect()));
        }
    }
}
