//! A review: the rounds of one conversation about the same evidence, and its threads.

use serde::{Deserialize, Serialize};

use super::{Annotation, Author, Ending, Note, Question, Refusal, Reply, State, Timestamp};
use crate::content::Block;
use crate::limits;
use crate::preview::app::styles;
use crate::read::{Fields, Node, Problems, describe, did_you_mean};

/// Where a question stands in its review. A question that nothing has revised or followed has the default.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Review {
    /// The questions that this one follows, oldest first.
    pub earlier: Vec<String>,
    /// The question that follows this one.
    pub later: Option<String>,
    /// Counts those of the earlier questions too.
    pub rounds_before: u32,
    /// The last round that the person answered before this question, or 0.
    pub answered_round: u32,
    /// The files that they rejected then, and that this question began with unchanged.
    pub rejected: Vec<String>,
    /// The agent's replies to no note, and the person's comments on earlier questions.
    pub messages: Vec<Reply>,
}

/// A reply as an agent gives it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NewReply {
    /// Markdown.
    pub text: String,
    /// A note's id. Without one it goes in the comments.
    pub to: Option<String>,
    /// Only the hub writes it.
    #[serde(skip)]
    pub html: String,
}

/// What makes a new question the next round of an earlier one.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sequel {
    pub follows: String,
    pub replies: Vec<NewReply>,
}

impl NewReply {
    pub fn read_all(fields: &mut Fields) -> Option<Vec<Self>> {
        let Some(node) = fields.optional("replies") else { return Some(Vec::new()) };
        node.unquote(serde_json::Value::is_array)?.each(0..=limits::REPLIES, "replies", Self::read)
    }

    fn read(node: Node) -> Option<Self> {
        let mut fields = node.object()?;
        let text = fields.required("text", "the reply, in Markdown").and_then(|node| {
            let expected = format!("text of at most {} bytes", limits::REPLY_BYTES);
            node.ensure(node.label()?, |text| text.len() <= limits::REPLY_BYTES, &expected)
        });
        let to = fields.text("to");
        fields.finish();
        Some(Self { text: text?, to, html: String::new() })
    }
}

impl Sequel {
    /// Reads `follows` and `replies`. The inner `None` is for a call that has neither.
    pub fn read(fields: &mut Fields) -> Option<Option<Self>> {
        match (fields.text("follows"), NewReply::read_all(fields)?) {
            (Some(follows), replies) => Some(Some(Self { follows, replies })),
            (None, replies) if replies.is_empty() => Some(None),
            (None, _) => fields.fail("follows", || "missing; replies need the sessionId of the question before".into()),
        }
    }
}

impl Review {
    pub(super) fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// Whether two lists of blocks show the same. Reading the same file again changes nothing.
pub fn is_same_evidence(old: &[Block], new: &[Block]) -> bool {
    let timeless = |block: &Block| {
        let mut block = block.clone();
        block.provenance_mut().into_iter().for_each(|read| read.at = 0);
        block
    };
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| old == new || timeless(old) == timeless(new))
}

/// Notes are never taken out of a review, so a note's place among them names it.
fn id_at(place: usize) -> String {
    format!("n{}", place + 1)
}

impl State {
    /// From 1. New evidence makes a new round, and so does a question that follows another.
    pub fn round(&self) -> u32 {
        self.review.rounds_before + 1
    }

    /// The notes that the hub has. Those of release 0.1.0 were stored with no id, and some with no key.
    pub fn sent_notes(&self) -> impl Iterator<Item = Note> {
        self.notes.iter().enumerate().map(|(place, note)| {
            let mut note = note.clone();
            note.annotation.id = id_at(place);
            if note.key.is_empty() {
                note.key = id_at(place);
            }
            note
        })
    }

    fn thread(&self, id: &str) -> Option<usize> {
        (0..self.notes.len()).find(|place| id_at(*place) == id)
    }

    /// Whether taking this note would add nothing.
    pub fn has_note(&self, note: &Note) -> bool {
        let Annotation { text, suggestion, styles, .. } = &note.annotation;
        let says_it = |reply: &Reply| reply.key == note.key && reply.text == note.in_words();
        let is_it = |kept: &Note| {
            kept.key == note.key
                && kept.annotation.text == *text
                && kept.annotation.suggestion == *suggestion
                && kept.annotation.styles == *styles
        };
        note.is_blank() && (note.to.is_some() || self.is_behind(note))
            || self.notes.iter().any(|kept| is_it(kept) || kept.annotation.replies.iter().any(says_it))
    }

    /// Whether its place is one in an earlier round.
    fn is_behind(&self, note: &Note) -> bool {
        match note.round {
            _ if note.annotation.block.is_none() => false,
            // Release 0.1.0 counted no rounds. Its page left out `at` when the block had gone.
            0 => note.at.is_none() && !note.on.is_empty() && self.revision > 1,
            round => round != self.round(),
        }
    }

    /// Takes in the person's notes and their answers in threads. Gives the threads that have news.
    pub(super) fn take_notes(&mut self, notes: Vec<Note>, now: Timestamp) -> Vec<Annotation> {
        let mut changed = Vec::new();
        for note in notes {
            // A script gives no keys, and may well say the same of two places.
            if self.has_note(&note) && !note.key.is_empty() {
                continue;
            }
            // A key that is here already is that of a note which another tab went on writing.
            let same_key = self.notes.iter().position(|kept| !note.key.is_empty() && kept.key == note.key);
            match note.to.as_deref().and_then(|id| self.thread(id)).or(same_key) {
                Some(place) => {
                    let reply = Reply { ts: now, text: note.in_words(), key: note.key, ..Reply::default() };
                    let thread = &mut self.notes[place].annotation;
                    thread.replies.push(reply);
                    (thread.resolved, thread.earlier) = (false, false);
                    changed.push(place);
                }
                None => {
                    changed.push(self.notes.len());
                    self.notes.push(Note { ts: Some(now), ..self.as_sent(note) });
                }
            }
        }
        let sent = self.sent_notes().enumerate().filter(|(place, _)| changed.contains(place));
        sent.map(|(_, note)| note.for_agent()).collect()
    }

    fn as_sent(&self, mut note: Note) -> Note {
        if self.is_behind(&note) {
            note.lose_place();
        } else if !note.annotation.outdated {
            note.at = note.at.or(note.annotation.block);
        }
        let block = note.at.or(note.annotation.block);
        let (id, replies) = Default::default();
        note.annotation.element = note.annotation.element.map(|element| Box::new(element.bounded()));
        note.annotation.styles = styles::bounded(note.annotation.styles);
        let annotation = Annotation { id, replies, block, resolved: false, earlier: false, ..note.annotation };
        Note { annotation, round: self.round(), to: None, ..note }
    }

    /// False if it was so already.
    pub(super) fn resolve(&mut self, id: &str, is_resolved: bool) -> Result<bool, Refusal> {
        let place = self.thread(id).ok_or_else(|| Refusal::Invalid(Problems::one("id", "no note has this id")))?;
        Ok(std::mem::replace(&mut self.notes[place].annotation.resolved, is_resolved) != is_resolved)
    }

    pub(super) fn is_resolved(&self, id: &str) -> Option<bool> {
        Some(self.notes[self.thread(id)?].annotation.resolved)
    }

    pub(super) fn check_replies(&self, replies: &[NewReply]) -> Result<(), Refusal> {
        let mut problems = Problems::default();
        let ids: Vec<String> = (0..self.notes.len()).map(id_at).collect();
        for (place, reply) in replies.iter().enumerate() {
            if let Some(to) = reply.to.as_ref().filter(|to| !ids.contains(to)) {
                problems.add(&format!("replies[{place}].to"), || match ids.is_empty() {
                    true => "the person has sent no note; leave it out to reply in the comments".to_owned(),
                    false => {
                        let hint = did_you_mean(to, ids.iter().map(String::as_str));
                        format!("found {}, which is no note's id; {hint}", describe(&to.as_str().into()))
                    }
                });
            }
        }
        let kept = self.notes.iter().flat_map(|note| &note.annotation.replies).chain(&self.review.messages);
        let kept = kept.filter(|reply| reply.by == Author::Agent).map(|reply| &reply.text);
        let weight = |text: &String| text.len().max(limits::LIGHTEST_REPLY_BYTES);
        let bytes: usize = kept.chain(replies.iter().map(|reply| &reply.text)).map(weight).sum();
        if !replies.is_empty() && bytes > limits::REVIEW_REPLY_BYTES {
            let limit = limits::megabytes(limits::REVIEW_REPLY_BYTES);
            problems.add("replies", || format!("a review holds at most {limit} of replies; ask without follows"));
        }
        if problems.is_empty() { Ok(()) } else { Err(Refusal::Invalid(problems)) }
    }

    /// They must have passed [`Self::check_replies`].
    pub(super) fn take_replies(&mut self, replies: Vec<NewReply>, now: Timestamp) {
        for NewReply { text, to, html } in replies {
            let reply = Reply { by: Author::Agent, ts: now, text, html, key: String::new() };
            match to.and_then(|id| self.thread(&id)) {
                Some(place) => {
                    // A resolved thread is folded, and would hide it.
                    self.notes[place].annotation.resolved = false;
                    self.notes[place].annotation.replies.push(reply);
                }
                None => self.review.messages.push(reply),
            }
            self.updated_at = now;
        }
    }

    /// `moved` are the same notes in the same order, with their places in the new round.
    pub(super) fn begin_round(&mut self, moved: &[Note]) {
        self.review.rounds_before += 1;
        let round = self.round();
        for (place, note) in self.notes.iter_mut().enumerate() {
            match moved.get(place) {
                Some(moved) => note.move_to(moved),
                None => note.lose_place(),
            }
            note.round = round;
        }
    }
}

impl Question {
    /// The id of the review's first question.
    pub fn review_id(&self) -> &str {
        self.state.review.earlier.first().unwrap_or(&self.id)
    }

    /// Makes this new question the round after `before`. `moved` are that one's notes, with their places here.
    /// `is_read` says that an agent has been given all of them.
    pub fn follow(
        &mut self,
        before: &Self,
        moved: &[Note],
        replies: Vec<NewReply>,
        is_read: bool,
    ) -> Result<(), Refusal> {
        before.state.check_replies(&replies)?;
        let (mut review, state) = (before.state.review.clone(), &mut self.state);
        review.earlier.push(before.id.clone());
        review.later = None;
        if matches!(before.state.ending, Some(Ending::Finalized { .. })) {
            review.answered_round = before.state.round();
        }
        let comments = before.state.comments.iter().filter(|comment| !comment.text.is_empty());
        review.messages.extend(comments.map(|sent| Reply { ts: sent.ts, text: sent.text.clone(), ..Reply::default() }));
        (state.review, state.notes) = (review, before.state.notes.clone());
        state.notes.iter_mut().for_each(|note| note.annotation.earlier |= is_read);
        state.begin_round(moved);
        state.take_replies(replies, state.created_at);
        Ok(())
    }
}
