//! Answering, dismissing and clearing. Every ending that a person makes, from any page, starts here.

use serde_json::Value;

use super::draft::control_of;
use super::{Change, Desk, Draft, Effect, Field, Link, Target};
use crate::question::{Answer, Changes, CloseReason, Closing, Input, SetAside};
use crate::wire::ToHub;
use crate::{fingerprint, values};

impl Desk {
    pub(super) fn answer(&mut self, id: &str, action_id: Option<String>, by_pointer: bool) {
        if by_pointer && !self.is_steady(id) {
            return;
        }
        if matches!(self.change_in(id), Change::Arriving | Change::Unseen) {
            return self.object(id, "Not sent: first look at what the agent changed.");
        }
        if self.opened(id).is_some_and(|open| open.looks_back) {
            return self.object(id, "Not sent: this is an earlier round. Go back to the latest to answer.");
        }
        let Some((revision, shown)) = self.on_show(id, action_id.as_deref()) else { return };
        let Closing { changes, comment, images, notes, set_aside, rejected_files, .. } = self.unsent_input(id);
        let (revision, comment) = (Some(revision), comment.map(|_| self.draft(id).comment_with_reason()));
        let answer = Answer { action_id, revision, changes, comment, images, notes, set_aside, shown, rejected_files };
        self.end(id, Input::Answer(answer));
    }

    /// The revision and the values that are on show, if this option can be pressed on them.
    fn on_show(&mut self, id: &str, action_id: Option<&str>) -> Option<(u32, Vec<u64>)> {
        let Some(open) = self.opened(id) else {
            // A row can be answered only when it shows the whole question.
            let card = self.card(id)?;
            let is_offered = card.quick.as_ref()?.actions.iter().any(|action| Some(action.id.as_str()) == action_id);
            return is_offered.then(|| (card.revision, Vec::new()));
        };
        let (revision, values, draft) = (open.state.revision, self.shown().values, self.draft(id));
        let is_in_words = action_id.is_none() && !open.definition.spec.actions.is_empty();
        let lacking = open.definition.lacking(&values).filter(|_| !is_in_words).map(|(control, _)| control.to_owned());
        let rejected = draft.rejected.keys().find(|entry| self.read_entry(id, entry, "").is_some()).cloned();
        // A comment that went earlier was about something else, so it does not count.
        let has_no_words = !draft.has_comment() && draft.notes_to_send().next().is_none();
        self.opened_mut(id)?.shows_lacking = lacking.is_some();
        let (why, target) = match rejected.map(Target::Entry).or(lacking.map(Field::Control).map(Target::Field)) {
            Some(target) => ("Not sent: correct the marked field first.", target),
            None if is_in_words && has_no_words => {
                ("Write what you want instead, then press Something else again.", Target::Field(Field::Comment))
            }
            None => return Some((revision, values.values().map(fingerprint::of_value).collect())),
        };
        self.object(id, why);
        self.effects.push(Effect::Focus(id.to_owned(), target));
        None
    }

    pub(super) fn set_dismissing(&mut self, id: &str, is_dismissing: bool) {
        self.dismissing = is_dismissing.then(|| id.to_owned());
        let target = if is_dismissing { Target::Field(Field::Reason) } else { Target::DismissButton };
        self.effects.push(Effect::Focus(id.to_owned(), target));
    }

    pub(super) fn dismiss(&mut self, id: &str) {
        if self.dismissing.as_deref() == Some(id) {
            self.end(id, Input::Close(self.unsent_input(id)));
        }
    }

    /// Each takes along what was written on it, as it would by itself.
    pub(super) fn dismiss_several(&mut self, ids: &[String], reason: &str) {
        for id in ids {
            if self.takes_input(id) {
                let mut closing = self.unsent_input(id);
                closing.note = closing.note.map(|own| format!("{own}\n\n{reason}").trim().to_owned());
                self.end(id, Input::Close(closing));
            }
        }
    }

    pub(super) fn clear(&mut self, id: &str) {
        if self.takes_input(id) {
            // This takes one press, so it must not land on a row that has only just moved there.
            if self.is_steady(id) {
                self.end(id, Input::Close(Closing { reason: CloseReason::Cleared, ..self.unsent_input(id) }));
            }
        } else if self.has_ended(id) && self.can_reach_hub() {
            self.send(ToHub::Clear { id: id.to_owned() });
        }
    }

    /// A row with unsent words stays, since it is the way back to them.
    pub(super) fn clear_finished(&mut self) {
        let finished = self.inbox.rows.iter().filter(|row| row.card.ending.is_some());
        // What ends after the press has not been seen, and stays.
        if let Some(until) = finished.map(|row| row.card.updated_at).max()
            && self.can_reach_hub()
        {
            let except = self.drafts.keys().filter(|id| self.has_draft(id)).cloned().collect();
            self.trouble = None;
            self.send(ToHub::ClearFinished { until, except });
        }
    }

    fn can_reach_hub(&mut self) -> bool {
        let is_online = self.liveness.link == Link::Online;
        if !is_online {
            self.trouble = Some("The hub cannot be reached. Try again when it is back.".to_owned());
        }
        is_online
    }

    /// All that the person has entered and the hub does not have, as a dismissal would carry it.
    fn unsent_input(&self, id: &str) -> Closing {
        let Draft { changes, rejected, comment, images, reason, mut set_aside, rejected_files, .. } =
            self.draft(id).clone();
        let mut changes: Changes = self.outbox.changes(id).into_iter().chain(changes).collect();
        let open = self.opened(id);
        let control = |control: &str| open?.definition.spec.control(control);
        // A row does not know the controls, unless it shows the whole question, which then has none.
        let may_fit = |control: &str, value: &Value| match open {
            Some(open) => values::fits(&open.definition.spec, control, value),
            None => self.card(id).is_none_or(|card| card.quick.is_none()),
        };
        let misfits = changes.iter().filter(|(control, value)| !may_fit(control, value));
        for (entry, value) in misfits.chain(&rejected) {
            SetAside::new(control_of(entry), control(control_of(entry)), value).add_to(&mut set_aside);
        }
        match open {
            Some(open) => changes = self.overlay(open),
            None => changes.retain(|control, _| may_fit(control, &Value::Null)),
        }
        let values = Closing { changes, set_aside, rejected_files, ..Closing::default() };
        if self.takes_words(id) {
            Closing { note: Some(reason), comment: Some(comment), images, notes: self.held_notes(id), ..values }
        } else {
            values
        }
    }

    fn end(&mut self, id: &str, ending: Input) {
        if !self.is_attaching(id) && self.submit(id, ending) {
            (self.problem, self.ended_here, self.interrupted) = (None, Some(id.to_owned()), None);
            self.left_field = None;
            self.let_go(id);
            self.edit(id, |draft| draft.refusal.clear());
        }
    }

    /// Whether an image has yet to arrive, which the view then says.
    pub(super) fn is_attaching(&mut self, id: &str) -> bool {
        let is_attaching = self.uploads.iter().any(|upload| upload == id);
        if is_attaching {
            self.object(id, "Not sent: an image is still being attached.");
        }
        is_attaching
    }

    /// Whether it is the question that the person last ended on this surface.
    pub fn is_ended_here(&self, id: &str) -> bool {
        self.ended_here.as_deref() == Some(id)
    }

    pub(super) fn object(&mut self, id: &str, why: &str) {
        self.problem = Some((id.to_owned(), why.to_owned()));
    }
}
