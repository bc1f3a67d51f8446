//! Notes: making them, sending them before the answer, answering in a thread, and keeping them on their text.

use std::mem::take;

use super::{Desk, Draft, Effect, Field, Target};
use crate::limits::{QUOTE_BYTES, QUOTED_LINES};
use crate::question::{Input, Note, NoteStage, Review};
use crate::text::truncate;
use crate::wire::ToHub;

/// Keeps a request for places within the size of a frame.
const PLACED_AT_ONCE: usize = 20;

impl Desk {
    pub(super) fn add_note(&mut self, id: &str, mut note: Note) {
        let Some(open) = self.opened(id).filter(|_| self.takes_words(id)) else { return };
        let place = open.blocks.iter().position(|block| note.is_on(*block));
        if place.is_none() && !note.on.is_empty() {
            return;
        }
        (note.at, note.annotation.block, note.round) = (place, place, open.state.round());
        note.key = self.unique_key();
        note.annotation.quote = note.annotation.quote.as_deref().map(shortened);
        self.focus_note(id, &note.key);
        self.edit(id, |draft| draft.notes.push(note));
    }

    fn focus_note(&mut self, id: &str, key: &str) {
        self.effects.push(Effect::Focus(id.to_owned(), Target::Field(Field::Note(key.to_owned()))));
    }

    pub(super) fn edit_note(&mut self, id: &str, key: &str, edit: impl FnOnce(&mut Note)) {
        self.edit(id, |draft| draft.notes.iter_mut().find(|note| note.key == key).map(edit).unwrap_or_default());
    }

    /// An answer in a thread is held like any note, so it goes with whatever the person sends next.
    pub(super) fn respond(&mut self, id: &str, thread: String) {
        let begun = self.draft(id).notes.iter().find(|note| note.to.as_ref() == Some(&thread));
        match begun.map(|note| note.key.clone()) {
            Some(key) => self.focus_note(id, &key),
            None => self.add_note(id, Note { to: Some(thread), ..Note::default() }),
        }
    }

    pub(super) fn send_notes(&mut self, id: &str, keys: &[String]) {
        let mut notes = self.held_notes(id);
        notes.retain(|note| keys.contains(&note.key));
        if notes.is_empty() || !self.takes_words(id) {
            return;
        }
        let input = Input::Comment { key: self.unique_key(), text: String::new(), images: Vec::new(), notes };
        if self.submit(id, input) {
            self.problem = None;
            self.edit(id, |draft| {
                draft.notes.retain(|note| !keys.contains(&note.key));
                draft.refusal.clear();
            });
        }
    }

    /// The draft's notes, as they are sent.
    pub(super) fn held_notes(&self, id: &str) -> Vec<Note> {
        let mut notes: Vec<Note> = self.draft(id).notes_to_send().cloned().collect();
        if let Some(open) = self.opened(id) {
            for note in notes.iter_mut().filter(|note| note.round == 0) {
                note.at = open.blocks.iter().position(|block| note.is_on(*block));
            }
        }
        notes
    }

    /// Brings the held notes into the open question's round. The hub finds the places of those whose block has changed.
    pub(super) fn follow_text(&mut self, id: &str) {
        self.inherit_drafts(id);
        let Some(open) = self.opened(id).filter(|open| open.state.ending.is_none()) else { return };
        let (round, mut draft) = (open.state.round(), self.draft(id).clone());
        let is_behind = |note: &Note| note.round < round && note.annotation.block.is_some();
        for note in draft.notes.iter_mut().filter(|note| is_behind(note)) {
            // A draft of release 0.1.0 has other fingerprints. If nothing was ever replaced, its block is where it was.
            let unmoved = note.annotation.block.filter(|_| note.round == 0 && open.state.revision == 1);
            if let Some(place) = open.blocks.iter().position(|block| note.is_on(*block)).or(unmoved) {
                (note.at, note.annotation.block, note.round) = (Some(place), Some(place), round);
            }
        }
        let bare = |note: &Note| {
            let mut note = note.clone();
            (note.annotation.text, note.annotation.suggestion) = Default::default();
            note
        };
        let lost: Vec<Note> = draft.notes.iter().filter(|note| is_behind(note) && note.round > 0).map(bare).collect();
        self.store_draft(id, draft);
        for notes in lost.chunks(PLACED_AT_ONCE) {
            self.send(ToHub::Place { id: id.to_owned(), notes: notes.to_vec() });
        }
    }

    /// What the person was writing when the agent began a new round belongs to that round.
    fn inherit_drafts(&mut self, id: &str) {
        let Some(open) = self.opened(id).filter(|_| self.takes_input(id) && self.takes_words(id)) else { return };
        let (Review { earlier, rejected, .. }, is_partial) = (open.state.review.clone(), open.definition.is_partial());
        if !rejected.is_empty() && is_partial && !self.draft(id).has_earlier_rejections {
            self.edit(id, |draft| {
                draft.has_earlier_rejections = true;
                rejected.into_iter().for_each(|file| draft.reject(file, true));
            });
        }
        for earlier in earlier {
            if self.is_sending(&earlier) {
                continue;
            }
            // The rest stays on the earlier page: values belong to its controls, and images to its files.
            let mut left = self.draft(&earlier).clone();
            let (notes, comment) = (take(&mut left.notes), take(&mut left.comment));
            let (files, refusal) =
                (if is_partial { take(&mut left.rejected_files) } else { Vec::new() }, take(&mut left.refusal));
            left.has_earlier_rejections = false;
            self.edit(id, |draft| {
                draft.take_back(&comment, &[], &notes);
                files.into_iter().for_each(|file| draft.reject(file, true));
                if !refusal.is_empty() {
                    draft.refusal =
                        "The agent began this round before what you sent in the last one arrived.".to_owned();
                }
            });
            self.store_draft(&earlier, left);
            self.resume_typing(&earlier, id);
        }
    }

    pub(super) fn take_places(&mut self, id: &str, places: &[Note]) {
        self.edit(id, |Draft { notes, .. }| {
            notes.retain_mut(|note| {
                let Some(moved) = places.iter().find(|moved| moved.key == note.key && moved.round > note.round) else {
                    return true;
                };
                note.move_to(moved);
                // A mark with no words means nothing once what it pointed at has gone.
                !(note.annotation.outdated && note.is_blank())
            });
        });
    }

    /// The open question's notes: the sent ones, those on their way, and until it ends the held ones. One with `to` is
    /// an answer in a thread. `on` is the fingerprint of the block to draw it in.
    pub fn notes(&self) -> Vec<Note> {
        let Some(open) = &self.open else { return Vec::new() };
        let mut notes: Vec<Note> =
            open.state.sent_notes().map(|note| Note { stage: NoteStage::Sent, ..note }).collect();
        if open.state.ending.is_none() {
            for input in self.outbox.inputs(&open.id) {
                match input {
                    Input::Comment { notes: sending, .. } => {
                        let unstored = sending.iter().filter(|note| !open.state.has_note(note));
                        notes.extend(unstored.map(|note| Note { stage: NoteStage::Sending, ..note.clone() }));
                    }
                    Input::Resolve { id, is_resolved } => {
                        let thread = notes.iter_mut().filter(|note| note.annotation.id == *id);
                        thread.for_each(|note| note.annotation.resolved = *is_resolved);
                    }
                    _ => {}
                }
            }
            for held in &self.draft(&open.id).notes {
                // Another tab has sent it, and this one wrote on. The hub will take that as an answer in its thread.
                let sent = notes.iter().find(|sent| sent.key == held.key && sent.to.is_none());
                let to = held.to.clone().or(sent.map(|sent| sent.annotation.id.clone()));
                notes.push(Note { to, ..held.clone() });
            }
        }
        for note in &mut notes {
            let is_current = note.round == open.state.round() || note.stage == NoteStage::Sent;
            match note.at.and_then(|at| open.blocks.get(at)).filter(|_| is_current) {
                Some(block) => note.on = block.to_string(),
                None if is_current && note.round > 0 => note.on.clear(),
                None => {}
            }
        }
        notes
    }
}

/// Each line is cut by itself, so that long lines do not cost the quote its later ones.
fn shortened(quote: &str) -> String {
    let lines: Vec<&str> = quote.split('\n').take(QUOTED_LINES).collect();
    lines.iter().map(|line| truncate(line, QUOTE_BYTES / lines.len())).collect::<Vec<_>>().join("\n")
}
