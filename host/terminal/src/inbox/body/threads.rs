//! Notes with their threads, and the comments.

use agentui_core::preview::app::styles;
use agentui_core::question::{Author, Note, NoteStage, Reply};
use agentui_core::text::{counted, truncate};

use super::{Body, LaidOut, Sources, Spot};
use crate::evidence::only_in_browser;
use crate::text::{self, Line, Span, chop, code, prose, style, wrap};

const BAR: &str = "  ┃ ";
const BAR_WIDTH: usize = 4;
const LONGEST_QUOTE: usize = 200;

pub struct Notes {
    /// Those that start a thread, each with its block's place and its entry there.
    placed: Vec<((usize, usize), Note)>,
    unplaced: Vec<Note>,
    /// The answers in threads that the hub does not have yet.
    answers: Vec<Note>,
}

impl Notes {
    pub fn of(from: &Sources, blocks: &[LaidOut]) -> Self {
        let (answers, starts): (Vec<_>, Vec<_>) = from.desk.notes().into_iter().partition(|note| note.to.is_some());
        let mut notes = Self { placed: Vec::new(), unplaced: Vec::new(), answers };
        for note in starts {
            let block = blocks.iter().position(|block| note.is_on(block.fingerprint));
            let entry = |block: usize| {
                let evidence = &blocks[block].evidence;
                Some((block, evidence.entry_of_note(&note.annotation).or(evidence.count().checked_sub(1))?))
            };
            match block.and_then(entry) {
                Some(place) => notes.placed.push((place, note)),
                None => notes.unplaced.push(note),
            }
        }
        notes
    }

    pub fn add_after(&mut self, body: &mut Body, from: &Sources, block: usize, entry: usize) {
        let here: Vec<_> = self.placed.extract_if(.., |(place, _)| *place == (block, entry)).collect();
        here.iter().for_each(|(_, note)| self.add_thread(body, from, note, note.annotation.outdated));
    }

    pub fn add_unplaced(&self, body: &mut Body, from: &Sources) {
        for note in &self.unplaced {
            body.add_gap();
            self.add_thread(body, from, note, true);
        }
    }

    fn add_thread(&self, body: &mut Body, from: &Sources, note: &Note, quotes: bool) {
        let (about, width) = (&note.annotation, from.width.saturating_sub(BAR_WIDTH));
        let states = [(about.outdated, "outdated"), (about.resolved, "resolved")];
        let states = states.into_iter().filter_map(|(holds, name)| holds.then_some(name));
        let place = about.place();
        let labels: Vec<_> =
            [&*place].into_iter().chain(states).chain(stage(note)).filter(|label| !label.is_empty()).collect();
        let mut rows = signed("Your note", &labels.join(" · "), width);
        if let Some(quote) = about.quote.as_ref().filter(|_| quotes) {
            rows.extend(wrap(&prose(&format!("“{}”", truncate(quote, LONGEST_QUOTE)), style::FAINT), width));
        }
        rows.extend(words_of(note, width));
        rows.extend(about.replies.iter().flat_map(|reply| message(reply, &from.open.row.asker.name, width)));
        add_card(body, note, rows);
        for answer in self.answers.iter().filter(|answer| answer.to.as_ref() == Some(&about.id)) {
            add_card(
                body,
                answer,
                [signed("You", stage(answer).unwrap_or_default(), width), words_of(answer, width)].concat(),
            );
        }
    }
}

fn stage(note: &Note) -> Option<&'static str> {
    match note.stage {
        NoteStage::Held => Some("goes with your answer"),
        NoteStage::Sending => Some("sending…"),
        NoteStage::Sent => None,
    }
}

fn add_card(body: &mut Body, note: &Note, rows: Vec<Line>) {
    match note.stage {
        NoteStage::Held => body.add_stop(Spot::Held(note.key.clone()), barred(rows)),
        NoteStage::Sending => body.add_remark(barred(rows)),
        NoteStage::Sent => {
            body.add(Spot::Thread(note.annotation.id.clone()), barred(rows)).is_stop = !note.annotation.resolved
        }
    }
}

fn barred(mut rows: Vec<Line>) -> Vec<Line> {
    rows.iter_mut().for_each(|row| row.spans.insert(0, Span::styled(BAR, style::ACCENT)));
    rows
}

fn signed(author: &str, remark: &str, width: usize) -> Vec<Line> {
    wrap(&[prose(author, style::STRONG), prose(&format!("  {remark}"), style::FAINT)].concat(), width)
}

fn words_of(note: &Note, width: usize) -> Vec<Line> {
    let words = note.annotation.text.clone() + &styles::in_words(&note.annotation.styles);
    let text = Some(words.trim()).filter(|text| !text.is_empty());
    let mut rows = text.map(|text| wrap(&prose(text, style::PLAIN), width)).unwrap_or_default();
    if let Some(suggestion) = &note.annotation.suggestion {
        rows.push(
            Span::styled(if suggestion.is_empty() { "Remove it." } else { "Replace it with:" }, style::FAINT).into(),
        );
        rows.extend(suggestion.lines().flat_map(|line| chop(&code(line, style::GOOD, &[], 0..0), width)));
    }
    rows
}

fn message(reply: &Reply, agent: &str, width: usize) -> Vec<Line> {
    match reply.by {
        Author::Person => [signed("You", "", width), wrap(&prose(&reply.text, style::PLAIN), width)].concat(),
        Author::Agent => {
            let rows = text::passages(&reply.text, width, None)
                .into_iter()
                .flat_map(|passage| passage.gap.into_iter().chain(passage.rows));
            signed(agent, "", width).into_iter().chain(rows).collect()
        }
    }
}

/// The person's comments and the agent's replies, in the order in which they were sent.
pub fn add_comments(body: &mut Body, from: &Sources) {
    let (width, agent) = (from.width.saturating_sub(BAR_WIDTH), &from.open.row.asker.name);
    let replies = from.open.state.review.messages.iter().map(|reply| (reply.ts, message(reply, agent, width)));
    let comments = from.desk.comments().into_iter().map(|comment| {
        let mut rows = signed("You", if comment.is_stored { "sent" } else { "sending…" }, width);
        rows.extend(wrap(&prose(&comment.text, style::PLAIN), width).into_iter().filter(|_| !comment.text.is_empty()));
        if !comment.images.is_empty() {
            rows.extend(only_in_browser(&counted(comment.images.len(), "image"), "", &from.link, width));
        }
        (comment.ts, rows)
    });
    let mut messages: Vec<_> = replies.chain(comments).collect();
    messages.sort_by_key(|(sent_at, _)| *sent_at);
    if !messages.is_empty() {
        body.add_gap();
    }
    messages.into_iter().for_each(|(_, rows)| body.add_remark(barred(rows)));
}
