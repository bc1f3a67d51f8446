//! No answer goes until what the agent changed has been in view, or the person has pressed the notice of it.

use super::order::Rank;
use super::{Desk, Effect, Part, Record, Seen};
use crate::question::Timestamp;

/// How long it takes to notice something. A press that comes sooner was aimed at what was there before.
pub const GLANCE_MS: Timestamp = 600;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Change {
    /// The question is as it was first asked.
    #[default]
    None,
    /// It has only just come into view, and will be seen in a moment.
    Arriving,
    Unseen,
    Seen,
}

/// Something that the person has yet to see.
#[derive(Debug, Clone, PartialEq)]
pub struct Sight {
    pub id: String,
    /// A part of the open question, or `None` for a row that shows the whole of its question.
    pub part: Option<Part>,
}

#[derive(Debug, Default)]
pub(super) struct Gaze {
    /// What is in view, and since when.
    resting_on: Vec<(Sight, Timestamp)>,
    /// The questions that have changed since the surface last said what is in view.
    fresh: Vec<String>,
    /// The questions whose notice of a change has only just appeared, and until when that holds.
    new_notices: Vec<(String, Timestamp)>,
    /// Until when a pointer may be aimed at something that has moved.
    unsteady_until: Option<Timestamp>,
    /// The same for the rows at or below the place of one that changed or moved.
    shifted: Option<(Rank, Timestamp)>,
}

impl Gaze {
    pub fn restart(&mut self, id: &str) {
        self.resting_on.retain(|(sight, _)| sight.id != id);
        self.fresh.retain(|fresh| fresh != id);
        self.fresh.push(id.to_owned());
    }

    pub fn show_notice(&mut self, id: &str, now: Timestamp) {
        self.new_notices.push((id.to_owned(), now + GLANCE_MS));
    }

    pub fn has_new_notice(&self, id: &str) -> bool {
        self.new_notices.iter().any(|(about, _)| about == id)
    }

    pub fn unsettle(&mut self, now: Timestamp) {
        self.unsteady_until = Some(now + GLANCE_MS);
    }

    pub fn shift_rows(&mut self, from: Rank, now: Timestamp) {
        self.shifted = Some((self.shifted.map_or(from, |(earlier, _)| earlier.min(from)), now + GLANCE_MS));
    }

    pub fn next_tick(&self) -> Option<Timestamp> {
        let notices = self.new_notices.iter().map(|(_, until)| *until);
        self.unsteady_until.into_iter().chain(self.shifted.map(|(_, until)| until)).chain(notices).min()
    }

    pub fn tick(&mut self, now: Timestamp) {
        self.new_notices.retain(|(_, until)| *until > now);
        self.unsteady_until.take_if(|until| *until <= now);
        self.shifted.take_if(|(_, until)| *until <= now);
    }
}

impl Desk {
    pub(super) fn disturb(&mut self) {
        self.guard.trip(self.now);
        self.gaze.unsettle(self.now);
    }

    /// False for a moment after the question has moved under the pointer.
    pub(super) fn is_steady(&self, id: &str) -> bool {
        let row = self.inbox.rows.iter().find(|row| row.id == id).filter(|_| self.opened(id).is_none());
        let has_shifted = row.zip(self.gaze.shifted).is_some_and(|(row, (from, _))| self.rank(row) >= from);
        self.gaze.unsteady_until.is_none() && !has_shifted
    }

    pub(super) fn change_in(&self, id: &str) -> Change {
        let changed_in =
            self.opened(id).map(|open| open.state.changed_in).or(self.card(id).map(|card| card.changed_in));
        let is_unseen = match (self.seen.get(id), changed_in.unwrap_or(0)) {
            _ if self.has_ended(id) => return Change::None,
            (Some(seen), changed_in) if seen.changed_in == changed_in => seen.unseen().next().is_some(),
            // A record that is ahead comes from a tab that has heard more. The hub refuses what this one would send.
            (seen, changed_in) => seen.map_or(0, |seen| seen.changed_in) < changed_in,
        };
        let is_arriving = self.gaze.fresh.iter().any(|fresh| fresh == id)
            || self.gaze.resting_on.iter().any(|(sight, _)| sight.id == id);
        match is_unseen {
            true if is_arriving => Change::Arriving,
            true => Change::Unseen,
            false if changed_in > Some(0) || self.seen.get(id).is_some_and(|seen| !seen.changed.is_empty()) => {
                Change::Seen
            }
            false => Change::None,
        }
    }

    /// What the surface should look for, and report with `Event::InView`.
    pub fn unseen(&self) -> Vec<Sight> {
        let parts = self.open.iter().flat_map(|open| {
            let places = self.seen_of_open().into_iter().flat_map(Seen::unseen);
            let parts = places.filter_map(|place| open.outline.parts.get(place));
            parts.map(|part| Sight { id: open.id.clone(), part: Some(part.clone()) })
        });
        let rows = self.inbox.rows.iter().filter(|row| {
            row.card.changed_in > 0
                && row.card.quick.is_some()
                && self.opened(&row.id).is_none()
                && matches!(self.change_in(&row.id), Change::Arriving | Change::Unseen)
        });
        parts.chain(rows.map(|row| Sight { id: row.id.clone(), part: None })).collect()
    }

    /// The parts of the open question to mark as changed, whether or not they have been seen.
    pub fn changed_parts(&self) -> Vec<Part> {
        let (Some(open), Some(seen)) = (&self.open, self.seen_of_open()) else { return Vec::new() };
        seen.changed.iter().filter_map(|place| open.outline.parts.get(*place).cloned()).collect()
    }

    fn seen_of_open(&self) -> Option<&Seen> {
        let open = self.open.as_ref().filter(|open| open.state.ending.is_none())?;
        self.seen.get(&open.id).filter(|seen| seen.changed_in == open.state.changed_in)
    }

    pub(super) fn look(&mut self, in_view: Vec<Sight>) {
        let (before, unseen) = (std::mem::take(&mut self.gaze.resting_on), self.unseen());
        self.gaze.fresh.clear();
        let can_be_seen = |sight: &Sight| !matches!(sight.part, Some(Part::Passage { .. })) && unseen.contains(sight);
        for sight in in_view.into_iter().filter(can_be_seen) {
            let since = before.iter().find(|(known, _)| *known == sight).map_or(self.now, |(_, since)| *since);
            if self.now - since < GLANCE_MS {
                self.gaze.resting_on.push((sight, since));
            } else if let Some(part) = &sight.part {
                let place =
                    self.open.as_ref().and_then(|open| open.outline.parts.iter().position(|known| known == part));
                let mut seen = self.seen_of_open().cloned().unwrap_or_default();
                seen.looked_at.extend(place);
                self.store_seen(&sight.id, seen);
            } else {
                self.see_whole(&sight.id);
            }
        }
    }

    pub(super) fn acknowledge(&mut self, id: &str) {
        // The notice may have appeared under a pointer that was on its way to an option. Later changes leave it
        // where it is, and must not keep the person from ever pressing it.
        if self.gaze.has_new_notice(id) {
            return;
        }
        if self.opened(id).is_some() {
            let first_unseen = self.unseen().into_iter().find_map(|sight| sight.part);
            self.effects.extend(first_unseen.or(self.changed_parts().into_iter().next()).map(Effect::Reveal));
        }
        self.see_whole(id);
    }

    fn see_whole(&mut self, id: &str) {
        let changed_in = match (self.opened(id), self.card(id)) {
            (Some(open), _) => open.state.changed_in,
            (None, Some(card)) if card.quick.is_some() => card.changed_in,
            (None, _) => return,
        };
        let known = self.seen.get(id).filter(|seen| seen.changed_in >= changed_in);
        let seen = known.cloned().unwrap_or(Seen { changed_in, ..Seen::default() });
        if seen.changed_in == changed_in && !self.has_ended(id) {
            self.store_seen(id, Seen { is_whole: true, ..seen });
        }
    }

    /// Works out what is new in the open question.
    pub(super) fn compare_with_seen(&mut self) {
        let Some(open) = self.open.as_ref().filter(|open| open.state.ending.is_none()) else { return };
        // A new round is a change to what the person last saw of the review.
        let inherited = || open.state.review.earlier.iter().rev().find_map(|id| self.seen.get(id)).map(Seen::handed_on);
        let (id, before) = (open.id.clone(), self.seen.get(&open.id).cloned().or_else(inherited).unwrap_or_default());
        if before.changed_in <= open.state.changed_in {
            self.store_seen(
                &id,
                before.advanced(open.state.changed_in, &open.outline.runs, open.row.card.quick.is_some()),
            );
            self.gaze.restart(&id);
        }
    }

    pub(super) fn merge_seen(&mut self, id: &str, theirs: Seen) {
        match self.seen.get_mut(id) {
            Some(own) if own.changed_in == theirs.changed_in => own.join(&theirs),
            Some(own) if own.changed_in > theirs.changed_in => {}
            Some(_) | None => drop(self.seen.insert(id.to_owned(), theirs)),
        }
    }

    fn store_seen(&mut self, id: &str, seen: Seen) {
        if seen.unseen().next().is_none() {
            // It may be the objection that the change had not been seen.
            self.problem.take_if(|(about, _)| about == id);
        }
        if self.seen.insert(id.to_owned(), seen.clone()).as_ref() != Some(&seen) {
            // A screenful of lines is seen in one step, and one write will do for all of them.
            self.effects.retain(|effect| !matches!(effect, Effect::Store(Record::Seen(earlier, _)) if earlier == id));
            self.effects.push(Effect::Store(Record::Seen(id.to_owned(), Some(seen))));
        }
    }

    pub(super) fn forget_seen(&mut self, id: &str) {
        self.gaze.fresh.retain(|fresh| fresh != id);
        if self.seen.remove(id).is_some() {
            self.effects.push(Effect::Store(Record::Seen(id.to_owned(), None)));
        }
    }
}
