//! The questions, and the carrying out of the effects that the core returns.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;

use agentui_base::asset::Asset;
use agentui_base::clock;
use agentui_core::question::{CloseReason, Command, Effect, Input, Question, Refusal};
use agentui_core::read::Problems;
use agentui_core::wire::{Inbox, Row, ToTab};
use agentui_protocol::{Delivery, NewQuestion};
use agentui_render::for_page;
use agentui_store::cursors::{self, Position};
use agentui_store::questions::{self, Marks, Step};
use rusqlite::Connection;
use tokio::sync::broadcast;

use crate::tabs::{TabId, Tabs};

const LISTED_OPEN: usize = 100;
const LISTED_FINISHED: usize = 30;
/// Questions kept parsed. The database holds the truth, so forgetting one costs only a read.
const MOST_CACHED: usize = 32;

#[derive(Debug, thiserror::Error)]
pub enum BoardError {
    #[error("there is no such question")]
    Unknown,
    #[error("This approval lets a program run, so it needs the token. Run `agentui open`, and answer from that link.")]
    NeedsToken,
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("Nothing was saved, because the database failed: {0}")]
    Store(#[from] rusqlite::Error),
}

/// Something happened that may wake a waiter.
#[derive(Debug, Clone)]
pub struct News {
    pub question_id: String,
    pub agent_id: String,
}

pub struct Board {
    pub db: Connection,
    pub tabs: Tabs,
    pub news: broadcast::Sender<News>,
    cache: HashMap<String, Question>,
    /// How many questions are open. Counting reads each of them, so it is done once and then kept up.
    open: OnceCell<usize>,
    /// How many connections each living agent has open.
    attending: HashMap<String, usize>,
}

impl Board {
    pub fn new(db: Connection) -> Self {
        Self {
            db,
            tabs: Tabs::default(),
            news: broadcast::Sender::new(256),
            cache: HashMap::new(),
            open: OnceCell::new(),
            attending: HashMap::new(),
        }
    }

    pub fn question(&mut self, id: &str) -> Result<Question, BoardError> {
        if let Some(question) = self.cache.get(id) {
            return Ok(question.clone());
        }
        let question = questions::load(&self.db, id)?.ok_or(BoardError::Unknown)?;
        self.remember(question.clone());
        Ok(question)
    }

    fn remember(&mut self, question: Question) {
        if self.cache.len() >= MOST_CACHED && !self.cache.contains_key(&question.id) {
            self.cache.retain(|id, _| self.tabs.watching(id) > 0);
        }
        self.cache.insert(question.id.clone(), question);
    }

    /// Returns the warnings about starting values.
    pub fn create(&mut self, new: NewQuestion) -> Result<Problems, BoardError> {
        let (question, event, warnings) = Question::create(new.id, new.definition, &new.values, clock::now());
        if matches!(self.question(&question.id), Err(BoardError::Unknown)) {
            let (asker, assets) = (Some(&new.asker), &new.assets[..]);
            questions::save(
                &mut self.db,
                &Step { question: &question, events: &[event], asker, has_new_definition: true, assets },
            )?;
            self.recount(1);
            self.announce_row(&question.id);
            self.remember(question);
        }
        Ok(warnings)
    }

    /// Works on a copy, so that nothing is shown or remembered unless it was stored.
    pub fn apply(
        &mut self,
        id: &str,
        command: Command,
        assets: &[Asset],
        from: Option<TabId>,
    ) -> Result<(), BoardError> {
        let mut question = self.question(id)?;
        let (earlier, was_open) = (Arc::clone(&question.definition), question.state.ending.is_none());
        let effects = question.apply(command, clock::now())?;
        let has_new_definition = !Arc::ptr_eq(&earlier, &question.definition);
        // Read first, so that nothing can fail once the step is stored.
        let wakes = effects.iter().any(|effect| matches!(effect, Effect::Wake));
        let agent_id = if wakes { questions::asker(&self.db, id)?.id } else { String::new() };
        for effect in effects {
            match effect {
                Effect::Persist(events) => {
                    let step = Step { question: &question, events: &events, asker: None, has_new_definition, assets };
                    questions::save(&mut self.db, &step)?;
                }
                Effect::Broadcast => {
                    let definition = has_new_definition.then(|| for_page(&question.definition));
                    let changed = ToTab::Changed { id: id.to_owned(), state: question.state.clone(), definition };
                    self.tabs.tell_watchers(id, None, &changed);
                    self.announce_row(id);
                }
                Effect::Relay(values) => {
                    self.tabs.tell_watchers(id, from, &ToTab::Interim { id: id.to_owned(), values })
                }
                Effect::Wake => {
                    self.news.send(News { question_id: id.to_owned(), agent_id: agent_id.clone() }).ok();
                }
            }
        }
        if was_open && question.state.ending.is_some() {
            self.recount(-1);
        }
        self.remember(question);
        Ok(())
    }

    fn recount(&mut self, change: isize) {
        if let Some(open) = self.open.get_mut() {
            *open = open.saturating_add_signed(change);
        }
    }

    /// What a person sent from a page.
    pub fn take(&mut self, id: &str, input: Input, has_token: bool, from: Option<TabId>) -> Result<(), BoardError> {
        if matches!(input, Input::Answer(_)) && !has_token && self.question(id)?.definition.needs_token {
            return Err(BoardError::NeedsToken);
        }
        self.apply(id, Command::Input(input), &[], from)
    }

    pub fn delete(&mut self, ids: &[String]) -> Result<(), BoardError> {
        questions::delete(&mut self.db, ids)?;
        self.cache.clear();
        // Tabs connect again and list what is left, which costs less than a message for each question.
        self.tabs.hang_up();
        Ok(())
    }

    pub fn clear(&mut self, id: &str) -> Result<(), BoardError> {
        self.apply(id, Command::Close(Some(CloseReason::Cleared)), &[], None)?;
        questions::clear(&self.db, id)?;
        self.tabs.tell_all(&ToTab::Cleared { id: id.to_owned() });
        Ok(())
    }

    pub fn deliver(&mut self, agent_id: &str, delivery: &Delivery, is_undo: bool) -> Result<(), BoardError> {
        let id = &delivery.id;
        let last_seq = self.question(id)?.state.last_seq;
        let Marks { is_read: was_read, is_cleared } = questions::marks(&self.db, id)?;
        let current = cursors::position(&self.db, id, agent_id)?;
        let seq = if is_undo { current.min(delivery.since) } else { current.max(delivery.seq) };
        let has_ending = if delivery.has_ending { !is_undo } else { was_read };
        let has_everything = !is_undo && has_ending && seq >= last_seq;
        cursors::set(&mut self.db, id, agent_id, &Position { seq, has_ending, has_everything })?;
        if has_ending != was_read && !is_cleared {
            self.announce_row(id);
        }
        if is_undo {
            self.news.send(News { question_id: id.clone(), agent_id: agent_id.to_owned() }).ok();
        }
        Ok(())
    }

    pub fn row(&self, id: &str) -> Result<Row, BoardError> {
        Ok(self.with_presence(questions::row(&self.db, id)?))
    }

    /// The change is stored by now, so a row that cannot be read must not make it look refused.
    fn announce_row(&mut self, id: &str) {
        if self.tabs.count() == 0 {
            return;
        }
        match self.row(id) {
            Ok(row) => self.tabs.tell_all(&ToTab::Row(row)),
            Err(error) => tracing::warn!("cannot list question {id}: {error}"),
        }
    }

    fn with_presence(&self, row: Row) -> Row {
        Row { agent_present: self.attending.contains_key(&row.asker.id), ..row }
    }

    pub fn inbox(&self, stale_after_ms: i64) -> Result<Inbox, BoardError> {
        let open = questions::inbox_rows(&self.db, true, LISTED_OPEN)?;
        let unlisted = if open.len() < LISTED_OPEN { 0 } else { self.waiting()?.saturating_sub(open.len()) };
        let finished = questions::inbox_rows(&self.db, false, LISTED_FINISHED)?;
        let rows = open.into_iter().chain(finished).map(|row| self.with_presence(row)).collect();
        Ok(Inbox { rows, unlisted, stale_after_ms })
    }

    pub fn waiting(&self) -> Result<usize, BoardError> {
        if let Some(open) = self.open.get() {
            return Ok(*open);
        }
        let counted = questions::count_open(&self.db)?;
        Ok(*self.open.get_or_init(|| counted))
    }

    pub fn agents(&self) -> usize {
        self.attending.len()
    }

    pub fn set_attending(&mut self, agent_id: &str, present: bool) {
        let connections = self.attending.entry(agent_id.to_owned()).or_default();
        *connections = if present { *connections + 1 } else { connections.saturating_sub(1) };
        let present = *connections > 0;
        if !present {
            self.attending.remove(agent_id);
        }
        self.tabs.tell_all(&ToTab::Presence { agent: agent_id.to_owned(), present });
    }

    /// Whether a tab or a question that is not stale still needs the hub.
    pub fn is_needed(&self, stale_after_ms: i64) -> bool {
        let fresh_since = clock::now().saturating_sub(stale_after_ms);
        self.tabs.count() > 0 || questions::has_open_since(&self.db, fresh_since).unwrap_or(false)
    }
}
