//! The saved conversations, and which of them each surface of this process shows.

mod claim;
mod columns;
mod event;
mod late;
mod records;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use agentui_base::data_dir::DataDir;
use agentui_base::sync::lock;

use super::emitter::{Emitter, Listener, Subscription};
use super::turn::{AskedQuestion, Choice, ConversationId, ProgramSession, ReplyPart, Status, Summary, SurfaceId, Turn};
use crate::asking::Leftovers;
use records::Records;

pub use event::{Change, HistoryEvent, Update};
pub use records::{Ended, NewTurn, OpenTurn};

pub struct History {
    pub(crate) data: DataDir,
    records: Mutex<Records>,
    surfaces: Mutex<HashMap<SurfaceId, SurfaceHistory>>,
    events: Emitter<HistoryEvent>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SurfaceHistory {
    /// A conversation is live on one surface at most.
    pub live: Vec<ConversationId>,
    pub cleared: Vec<ConversationId>,
    /// The current or latest stream target, which need not be the selected one.
    pub active: Option<ConversationId>,
}

impl SurfaceHistory {
    /// Tells whether the conversation was live.
    fn forget(&mut self, id: &ConversationId) -> bool {
        self.cleared.retain(|other| other != id);
        self.active.take_if(|active| active == id);
        self.live.extract_if(.., |other| other == id).count() > 0
    }
}

impl History {
    pub fn open(data: &DataDir) -> anyhow::Result<Arc<Self>> {
        let records = Mutex::new(Records::open(data)?);
        Ok(Arc::new(Self { data: data.clone(), records, surfaces: Mutex::default(), events: Emitter::default() }))
    }

    pub fn subscribe(&self, listener: Listener<HistoryEvent>) -> Subscription {
        self.events.subscribe(listener)
    }

    pub fn surface(&self, surface: &SurfaceId) -> SurfaceHistory {
        lock(&self.surfaces).get(surface).cloned().unwrap_or_default()
    }

    /// An unknown token is an error, never a new conversation.
    pub fn resolve(&self, token: &str) -> anyhow::Result<ConversationId> {
        lock(&self.records).resolve(token)
    }

    pub fn latest_in(&self, folder: &Path) -> anyhow::Result<Option<ConversationId>> {
        lock(&self.records).latest_in(folder)
    }

    /// Newest first.
    pub fn list(&self, limit: u32) -> anyhow::Result<Vec<Summary>> {
        lock(&self.records).list(limit)
    }

    pub fn read(&self, id: &ConversationId) -> anyhow::Result<(Summary, Vec<Turn>)> {
        let records = lock(&self.records);
        Ok((records.summary(id)?, records.turns(id, 0)?))
    }

    pub(crate) fn leftovers(&self, turns: &[Turn]) -> anyhow::Result<Leftovers> {
        lock(&self.records).leftovers(turns)
    }

    /// The questions that outlived their turns and can still be answered.
    pub fn open_questions(&self, id: &ConversationId) -> anyhow::Result<Vec<AskedQuestion>> {
        lock(&self.records).open_questions(id)
    }

    /// `None` once it has been deleted.
    pub fn summary(&self, id: &ConversationId) -> anyhow::Result<Option<Summary>> {
        lock(&self.records).find(id)
    }

    pub fn turns_after(&self, id: &ConversationId, count: u32) -> anyhow::Result<Vec<Turn>> {
        lock(&self.records).turns(id, count)
    }

    /// Cheap to ask, and different whenever there may be something new to read.
    pub fn revision(&self) -> anyhow::Result<(i64, u64)> {
        lock(&self.records).revision()
    }

    /// The backend, model and system prompt with which the conversation carries on.
    pub fn choice(&self, id: &ConversationId) -> anyhow::Result<Choice> {
        lock(&self.records).choice(id)
    }

    /// The texts of the latest prompts in any conversation, oldest first.
    pub fn recent_prompts(&self, limit: u32) -> anyhow::Result<Vec<String>> {
        lock(&self.records).recent_prompts(limit)
    }

    /// Marks the conversation's latest turn, for a surface that may not hear that its prompt was saved.
    pub fn give_receipt(&self, id: &ConversationId, receipt: &str) -> anyhow::Result<()> {
        lock(&self.records).give_receipt(id, receipt)
    }

    pub fn find_receipt(&self, receipt: &str) -> anyhow::Result<Option<ConversationId>> {
        lock(&self.records).find_receipt(receipt)
    }

    /// In this process or any other.
    pub fn is_streaming(&self, id: &ConversationId) -> anyhow::Result<bool> {
        lock(&self.records).is_streaming(id)
    }

    /// Shows a saved conversation on `surface`, taking it from the surface that had it.
    pub fn restore(&self, surface: &SurfaceId, token: &str) -> anyhow::Result<ConversationId> {
        let id = self.resolve(token)?;
        if !self.surface(surface).live.contains(&id) {
            lock(&self.records).ensure_idle(&id)?;
            self.show_only_on(surface, &id);
        }
        self.emit(surface, Change::Restored { conversation_id: id.clone() });
        Ok(id)
    }

    /// Takes the conversation from the surface that had it. `to` may be in another process.
    pub fn note_transfer(&self, id: &ConversationId, to: &SurfaceId) {
        if let Some(holder) = self.take_from_holder(id) {
            self.emit(&holder, Change::Transferred { conversation_id: id.clone(), to: to.clone() });
        }
    }

    /// Empties the surface. Its conversations stay saved.
    pub fn clear(&self, surface: &SurfaceId) {
        if let Some(SurfaceHistory { live, cleared, active }) = lock(&self.surfaces).get_mut(surface) {
            cleared.append(live);
            *active = None;
        }
        self.emit(surface, Change::Cleared);
    }

    /// Clears a surface that will not come back.
    pub fn close(&self, surface: &SurfaceId) {
        self.clear(surface);
        lock(&self.surfaces).remove(surface);
    }

    /// Takes one conversation off the surface. It stays saved.
    pub fn remove(&self, surface: &SurfaceId, id: &ConversationId) {
        if lock(&self.surfaces).get_mut(surface).is_some_and(|shown| shown.forget(id)) {
            self.emit(surface, Change::Removed { conversation_id: id.clone() });
        }
    }

    pub fn delete(&self, id: &ConversationId) -> anyhow::Result<()> {
        lock(&self.records).delete(id)?;
        if let Some(holder) = self.take_from_holder(id) {
            self.emit(&holder, Change::Deleted { conversation_id: id.clone() });
        }
        Ok(())
    }

    /// Moves turn `at` and those after it into a new conversation, which appears beside the old one.
    pub fn split(&self, id: &ConversationId, at: Option<u32>) -> anyhow::Result<ConversationId> {
        let new_half = lock(&self.records).split(id, at)?;
        let holder = lock(&self.surfaces).iter().find(|(_, shown)| shown.live.contains(id)).map(|(id, _)| id.clone());
        if let Some(holder) = holder {
            self.show_only_on(&holder, &new_half);
            self.emit(&holder, Change::Split { conversation_id: id.clone(), new_half: new_half.clone() });
        }
        Ok(new_half)
    }

    /// Undoes a split: the turns of `second` go to the end of `first`, and `second` is no more.
    pub fn join(&self, first: &ConversationId, second: &ConversationId) -> anyhow::Result<()> {
        lock(&self.records).join(first, second)?;
        if let Some(holder) = self.take_from_holder(second) {
            self.emit(&holder, Change::Removed { conversation_id: second.clone() });
        }
        Ok(())
    }

    /// Claims `target`, or a new conversation, and saves the prompt before any event names the id.
    pub(super) fn begin_turn(
        &self,
        surface: &SurfaceId,
        target: Option<ConversationId>,
        turn: &NewTurn,
    ) -> anyhow::Result<(OpenTurn, Vec<Turn>)> {
        let is_new = target.is_none();
        let (open, earlier) = lock(&self.records).begin_turn(surface, target, turn)?;
        let id = &open.conversation;
        if !self.surface(surface).live.contains(id) {
            self.show_only_on(surface, id);
        }
        lock(&self.surfaces).entry(surface.clone()).or_default().active = Some(id.clone());
        if is_new {
            self.emit(surface, Change::Started { conversation_id: id.clone() });
        }
        self.announce_status(&open, Status::InProgress, None);
        Ok((open, earlier))
    }

    pub(super) fn save(
        &self,
        turn: &OpenTurn,
        parts: &[ReplyPart],
        session: Option<&ProgramSession>,
        ended: Option<&Ended>,
    ) -> anyhow::Result<()> {
        lock(&self.records).save(turn, parts, session, ended)
    }

    pub(super) fn announce(&self, turn: &OpenTurn, update: Update) {
        self.emit(&turn.surface, Change::Updated { conversation_id: turn.conversation.clone(), update });
    }

    pub(super) fn announce_status(&self, turn: &OpenTurn, status: Status, error: Option<String>) {
        self.emit(&turn.surface, Change::StatusChanged { conversation_id: turn.conversation.clone(), status, error });
    }

    fn show_only_on(&self, surface: &SurfaceId, id: &ConversationId) {
        self.note_transfer(id, surface);
        lock(&self.surfaces).entry(surface.clone()).or_default().live.push(id.clone());
    }

    /// Drops the conversation from every surface, and gives the one on which it was live.
    fn take_from_holder(&self, id: &ConversationId) -> Option<SurfaceId> {
        let mut holder = None;
        for (surface, shown) in lock(&self.surfaces).iter_mut() {
            if shown.forget(id) {
                holder = Some(surface.clone());
            }
        }
        holder
    }

    fn emit(&self, surface: &SurfaceId, change: Change) {
        self.events.emit(&HistoryEvent { surface: surface.clone(), change });
    }
}
