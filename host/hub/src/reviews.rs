//! Beginning a review's next round. Finding the notes' new places is slow, so it is done first, on a snapshot.

use std::sync::Arc;

use agentui_base::runtime::off_thread;
use agentui_core::content::markdown;
use agentui_core::question::{
    Definition, Ending, Input, NewReply, Note, Question, Refusal, Sequel, State, Update, Wake, is_same_evidence,
};
use agentui_core::read::Problems;
use agentui_protocol::NewQuestion;
use agentui_render::rounds::{carry, unchanged_files};
use agentui_store::blobs::KeptAsset;
use agentui_store::cursors::{self, Position};
use agentui_store::{blobs, questions, rounds};

use crate::Hub;
use crate::board::{Board, BoardError};

/// The id of the option with which a hook's plan is sent back.
const REQUEST_CHANGES: &str = "refuse";

const MOST_ATTEMPTS: usize = 10;

/// All that a new question takes over from the one before it.
pub struct Inheritance {
    pub(crate) before: Question,
    moved: Vec<Note>,
    replies: Vec<NewReply>,
    rejected: Vec<String>,
    /// The id of the agent that asks now.
    heir: String,
}

impl Hub {
    /// `None` for a question that follows none.
    pub(crate) async fn inheritance(&self, new: &NewQuestion) -> Result<Option<Inheritance>, BoardError> {
        let Some(Sequel { follows, replies }) = new.sequel.clone() else { return Ok(None) };
        let before = {
            let board = &mut *self.board();
            // A call that is sent again finds its own question as the newest.
            if board.question(&new.id).is_ok() {
                return Ok(None);
            }
            let before = board.latest_in_review(&follows, new.definition.needs_token)?;
            let owner = questions::asker(&board.db, &before.id)?;
            if before.state.ending.is_none() && owner.id != new.asker.id && owner.project != new.asker.project {
                let why = "another project's agent is still waiting for that question";
                return Err(Refusal::Invalid(Problems::one("follows", why)).into());
            }
            before
        };
        let moved = self.moved(&before, new.definition.clone()).await;
        let rejected = self.still_rejected(&before, &new.definition).await;
        Ok(Some(Inheritance { before, moved, rejected, heir: new.asker.id.clone(), replies: rendered(replies).await }))
    }

    /// Completes an update with what only the hub can work out, and applies it.
    pub(crate) async fn revise(
        &self,
        id: &str,
        mut update: Update,
        key: Option<&str>,
        assets: &[KeptAsset],
    ) -> Result<(), BoardError> {
        let question = self.board().question(id)?;
        update.replies = rendered(std::mem::take(&mut update.replies)).await;
        if let Some(spec) = update.spec.as_ref().filter(|_| !question.state.notes.is_empty())
            && !is_same_evidence(&question.spec().content, &spec.content)
        {
            let revised = Definition { spec: spec.clone(), module: None, ..*question.definition };
            update.moved = self.moved(&question, revised).await;
        }
        self.change(|board| {
            let now = board.question(id)?.state;
            // With no notes there is nothing to have missed, so that many updates at once do not hold each other up.
            if update.spec.is_some() && !now.notes.is_empty() && !has_same_notes(&question.state, &now) {
                return Err(BoardError::Overtaken);
            }
            board.update(id, update.clone(), key, assets)
        })
        .await
    }

    /// A rejection stands until the person answers again, or the agent changes the file.
    async fn still_rejected(&self, before: &Question, now: &Definition) -> Vec<String> {
        let State { rejected_files, review, ending, .. } = &before.state;
        let is_answered = matches!(ending, Some(Ending::Finalized { .. }));
        let standing = review.rejected.iter().filter(|_| !is_answered);
        let paths: Vec<String> = rejected_files.iter().chain(standing).cloned().collect();
        if paths.is_empty() {
            return paths;
        }
        let (from, to, data) = (Arc::clone(&before.definition), now.clone(), self.data.clone());
        off_thread(move || unchanged_files(&paths, &from, &to, &|name| blobs::read_text(&data, name))).await
    }

    async fn moved(&self, question: &Question, to: Definition) -> Vec<Note> {
        let (mut notes, from, data) =
            (question.state.notes.clone(), Arc::clone(&question.definition), self.data.clone());
        if notes.is_empty() {
            return notes;
        }
        off_thread(move || {
            carry(&mut notes, &from, &to, &|name| blobs::read_text(&data, name));
            notes
        })
        .await
    }

    /// Gives notes from earlier rounds their places in the question's present one.
    pub(crate) async fn place(self: &Arc<Self>, id: &str, mut notes: Vec<Note>) -> Result<Vec<Note>, BoardError> {
        let question = self.board().question(id)?;
        let round = question.state.round();
        let is_behind = move |note: &Note| (1..round).contains(&note.round) && note.annotation.block.is_some();
        if !notes.iter().any(is_behind) {
            return Ok(notes);
        }
        self.aside(move |hub, db| {
            while let Some(made_in) = notes.iter().find(|note| is_behind(note)).map(|note| note.round) {
                let mut moved: Vec<Note> = notes.iter().filter(|note| note.round == made_in).cloned().collect();
                match rounds::definition(db, question.review_id(), made_in)? {
                    Some(from) => {
                        carry(&mut moved, &from, &question.definition, &|name| blobs::read_text(&hub.data, name))
                    }
                    None => moved.iter_mut().for_each(Note::lose_place),
                }
                for (note, moved) in notes.iter_mut().filter(|note| note.round == made_in).zip(moved) {
                    *note = Note { round, ..moved };
                }
            }
            Ok(notes)
        })
        .await
    }

    /// Has `take` store the input. Its notes may have crossed a new round on their way, or while they waited their turn.
    /// One that cannot be placed is still taken, as outdated.
    pub(crate) async fn take_placed(
        self: &Arc<Self>,
        id: &str,
        mut input: Input,
        take: impl Fn(&mut Board, Input) -> Result<(), BoardError>,
    ) -> Result<(), BoardError> {
        if input.notes_mut().is_none_or(|notes| notes.is_empty()) {
            return self.change(|board| take(board, input.clone())).await;
        }
        until_not_overtaken(|| async {
            let (round, mut input) = (self.board().question(id)?.state.round(), input.clone());
            if let Some(notes) = input.notes_mut()
                && let Ok(placed) = self.place(id, notes.clone()).await
            {
                *notes = placed;
            }
            self.change(|board| match board.question(id)?.state.round() == round {
                true => take(board, input.clone()),
                false => Err(BoardError::Overtaken),
            })
            .await
        })
        .await
    }
}

/// Works from a new snapshot when the person sent a note, or another round began, while the last was worked on.
pub async fn until_not_overtaken<T, F: Future<Output = Result<T, BoardError>>>(
    attempt: impl Fn() -> F,
) -> Result<T, BoardError> {
    for _ in 1..MOST_ATTEMPTS {
        match attempt().await {
            Err(BoardError::Overtaken) => {}
            outcome => return outcome,
        }
    }
    attempt().await
}

async fn rendered(mut replies: Vec<NewReply>) -> Vec<NewReply> {
    if replies.is_empty() {
        return replies;
    }
    off_thread(move || {
        replies.iter_mut().for_each(|reply| reply.html = markdown::to_html(&reply.text));
        replies
    })
    .await
}

/// Whether places that were found for `then` are still those of all the notes of `now`.
fn has_same_notes(then: &State, now: &State) -> bool {
    then.round() == now.round() && then.notes.len() == now.notes.len()
}

impl Board {
    /// An agent may well name the first question of a review each time, and means its newest.
    fn latest_in_review(&mut self, id: &str, is_for_a_card: bool) -> Result<Question, BoardError> {
        let unknown =
            || Refusal::Invalid(Problems::one("follows", "no question has this id; ui_get_state lists this project's"));
        let named = match self.question(id) {
            Err(BoardError::Unknown) => return Err(unknown().into()),
            named => named?,
        };
        // To an agent, a hook's card does not exist, and an approval is no review.
        if named.definition.needs_token != is_for_a_card || self.stage(id)?.is_some() != is_for_a_card {
            return Err(unknown().into());
        }
        self.question(&rounds::latest(&self.db, named.review_id())?)
    }

    /// The plan that a hook's new one revises: the agent's last, if it was sent back or has the same title.
    pub(crate) fn plan_before(&mut self, agent: &str, title: &str) -> Result<Option<Sequel>, BoardError> {
        let Some(last) = rounds::last_plan(&self.db, agent)?.map(|id| self.question(&id)).transpose()? else {
            return Ok(None);
        };
        let is_revised = last.state.choice().map_or(last.spec().title == title, |choice| choice == REQUEST_CHANGES);
        Ok((is_revised && last.state.ending.is_some()).then(|| Sequel { follows: last.id, replies: Vec::new() }))
    }

    /// Makes `question` the next round. It is [`BoardError::Overtaken`] if the review has moved on since the snapshot.
    pub(crate) fn inherit(&mut self, question: &mut Question, inheritance: &Inheritance) -> Result<(), BoardError> {
        let Inheritance { before, moved, replies, rejected, .. } = inheritance;
        let now = self.question(&before.id)?;
        if !has_same_notes(&before.state, &now.state) || rounds::latest(&self.db, now.review_id())? != now.id {
            return Err(BoardError::Overtaken);
        }
        let is_read = match now.state.ending {
            Some(_) => questions::marks(&self.db, &now.id)?.is_read,
            None => !self.has_unread_words(&now.id, &inheritance.heir)?,
        };
        question.follow(&now, moved, replies.clone(), is_read)?;
        question.state.review.rejected.clone_from(rejected);
        Ok(())
    }

    fn has_unread_words(&self, id: &str, agent: &str) -> rusqlite::Result<bool> {
        cursors::has_news(&self.db, id, cursors::position(&self.db, id, agent)?, questions::wake_bits(&[Wake::Comment]))
    }

    /// That the earlier round was withdrawn for the new one is no news to the agent, and must not end its next wait.
    pub(crate) fn pass_over_withdrawal(&mut self, inheritance: &Inheritance) -> Result<(), BoardError> {
        let (id, was_open) = (&inheritance.before.id, inheritance.before.state.ending.is_none());
        let (state, agent) = (self.question(id)?.state, questions::asker(&self.db, id)?.id);
        let is_withdrawn = matches!(state.ending, Some(Ending::Closed { reason: None, .. }));
        if was_open && is_withdrawn && agent == inheritance.heir && !self.has_unread_words(id, &agent)? {
            let position = Position { seq: state.last_seq, has_ending: true, has_everything: true };
            cursors::set(&mut self.db, id, &agent, &position)?;
        }
        Ok(())
    }
}
