//! The questions, and the carrying out of the effects that the core returns.
//!
//! The board only changes state. It holds no image and no long text, and it renders no evidence.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use agentui_base::clock;
use agentui_core::activity::Turn;
use agentui_core::hook::{Hook, Stage};
use agentui_core::question::{CloseReason, Command, Definition, Effect, Input, Question, Refusal, Update};
use agentui_core::read::Problems;
use agentui_core::wire::{Inbox, Row, ToTab};
use agentui_protocol::{Delivery, NewQuestion};
use agentui_store::blobs::{Blobs, KeptAsset};
use agentui_store::cursors::{self, Position};
use agentui_store::questions::{self, Marks, Step};
use agentui_store::{hook_cards, listing, pieces, upkeep};
use rusqlite::Connection;
use tokio::sync::broadcast;

use crate::cache::QuestionCache;
use crate::hooks::{Activities, Unsettled, veiled};
use crate::reviews::Inheritance;
use crate::tabs::{TabId, Tabs};

const LISTED_OPEN: usize = 100;
/// The log is folded in the background, and by a write only if a flood of them leaves that no pause to catch up in.
const LONGEST_LOG_PAGES: u32 = 10_000;
/// Only for the instants in which a read must wait. A write waits in `Hub::change`, which leaves the thread free.
const READ_PATIENCE: Duration = Duration::from_millis(1);

#[derive(Debug, thiserror::Error)]
pub enum BoardError {
    #[error("there is no such question")]
    Unknown,
    #[error("This approval lets a program run, so it needs the token. Run `agentui open`, and answer from that link.")]
    NeedsToken,
    #[error("Only you may allow an app, so that needs the token. Run `agentui open`, and use that link.")]
    AppNeedsToken,
    #[error("This is an agent's own prompt, so it needs the token. Run `agentui open`, and use that link.")]
    Private,
    #[error("This can now be answered only in the agent's terminal.")]
    InTerminal,
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("Nothing was saved, because the database failed: {0}")]
    Store(#[from] rusqlite::Error),
    #[error("Nothing was saved, because a file in the data folder could not be used: {0}")]
    File(#[from] std::io::Error),
    #[error("Nothing was saved, because the data folder has been deleted or replaced.")]
    FolderGone,
    #[error("Part of this question is missing from the data folder, so it cannot be answered. Dismiss it.")]
    TextLost,
    #[error("Nothing was saved, because the review changed at the same moment. Try again.")]
    Overtaken,
}

/// Something happened that may wake a waiter.
#[derive(Debug, Clone)]
pub struct News {
    pub question_id: String,
    pub agent_id: String,
}

/// What comes with a command.
#[derive(Default)]
struct Along<'a> {
    assets: &'a [KeptAsset],
    update_key: Option<&'a str>,
    from: Option<TabId>,
}

/// What a command does to a copy of its question. Nothing of it is shown or remembered until it has been stored.
struct Change {
    question: Question,
    effects: Vec<Effect>,
    was_open: bool,
    has_new_definition: bool,
    /// The asker, if it is to be woken. It is read first, so that nothing can fail once the change is stored.
    agent_id: String,
}

impl Change {
    fn steps<'a>(&'a self, along: &Along<'a>) -> Vec<Step<'a>> {
        let (Self { question, has_new_definition, .. }, &Along { assets, update_key, .. }) = (self, along);
        let step = |effect: &'a Effect| {
            let Effect::Persist(events) = effect else { return None };
            let has_new_definition = *has_new_definition;
            Some(Step { question, events, asker: None, hook: None, has_new_definition, assets, update_key })
        };
        self.effects.iter().filter_map(step).collect()
    }
}

pub struct Board {
    pub db: Connection,
    pub tabs: Tabs,
    pub news: broadcast::Sender<News>,
    blobs: Blobs,
    pub activities: Activities,
    /// Oldest first.
    pub unsettled: Vec<Unsettled>,
    cache: QuestionCache,
    /// How many questions are open. Counting reads each of them, so it is done once and then kept up.
    open: OnceCell<usize>,
    /// How many connections each living agent has open.
    attending: HashMap<String, usize>,
}

impl Board {
    pub fn new(db: Connection, blobs: Blobs) -> rusqlite::Result<Self> {
        db.busy_timeout(READ_PATIENCE)?;
        upkeep::put_off_folding(&db, LONGEST_LOG_PAGES)?;
        Ok(Self {
            db,
            tabs: Tabs::new(blobs.clone()),
            blobs,
            news: broadcast::Sender::new(256),
            activities: Activities::default(),
            unsettled: Vec::new(),
            cache: QuestionCache::default(),
            open: OnceCell::new(),
            attending: HashMap::new(),
        })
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
        self.cache.shrink(|id| self.tabs.watching(id) > 0);
        self.cache.put(question);
    }

    /// Shrinks the cache, and gives the definitions of the open questions that a tab is showing.
    pub fn tidy(&mut self) -> Vec<Arc<Definition>> {
        self.cache.shrink(|id| self.tabs.watching(id) > 0);
        let open = self.tabs.watched().filter_map(|id| self.cache.get(id)).filter(|shown| shown.state.ending.is_none());
        open.map(|question| Arc::clone(&question.definition)).collect()
    }

    /// Returns the warnings about starting values.
    pub fn create(
        &mut self,
        new: &NewQuestion,
        assets: &[KeptAsset],
        hook: Option<Hook>,
        inheritance: Option<&Inheritance>,
    ) -> Result<Problems, BoardError> {
        let (mut question, event, warnings) =
            Question::create(new.id.clone(), new.definition.clone(), &new.values, clock::now());
        if !matches!(self.question(&question.id), Err(BoardError::Unknown)) {
            return Ok(warnings);
        }
        inheritance.map(|inheritance| self.inherit(&mut question, inheritance)).transpose()?;
        let follow =
            |inheritance: &Inheritance| self.work_out(&inheritance.before.id, Command::FollowedBy(new.id.clone()));
        let followed = inheritance.map(follow).transpose()?;

        // Stored together, or a crash could leave the earlier round open to an answer beside the new one.
        let (events, asker) = (&[event], Some(&new.asker));
        let mut steps =
            vec![Step { question: &question, events, asker, hook, has_new_definition: true, assets, update_key: None }];
        steps.extend(followed.iter().flat_map(|change| change.steps(&Along::default())));
        questions::save(&mut self.db, &steps)?;
        self.recount(1);
        self.announce_row(&question.id);
        self.remember(question);
        if let Some((change, inheritance)) = followed.zip(inheritance) {
            self.publish(change, None);
            self.pass_over_withdrawal(inheritance)?;
        }
        Ok(warnings)
    }

    /// An update whose key has been seen is not applied again.
    pub fn update(
        &mut self,
        id: &str,
        update: Update,
        key: Option<&str>,
        assets: &[KeptAsset],
    ) -> Result<(), BoardError> {
        if key.map(|key| questions::has_update(&self.db, id, key)).transpose()? == Some(true) {
            return Ok(());
        }
        self.carry_out(id, Command::Update(Box::new(update)), Along { assets, update_key: key, from: None })
    }

    pub fn apply(&mut self, id: &str, command: Command) -> Result<(), BoardError> {
        self.carry_out(id, command, Along::default())
    }

    fn carry_out(&mut self, id: &str, command: Command, along: Along) -> Result<(), BoardError> {
        let change = self.work_out(id, command)?;
        let steps = change.steps(&along);
        if !steps.is_empty() {
            questions::save(&mut self.db, &steps)?;
        }
        self.publish(change, along.from);
        Ok(())
    }

    fn work_out(&mut self, id: &str, command: Command) -> Result<Change, BoardError> {
        let mut question = self.question(id)?;
        let (earlier, was_open) = (Arc::clone(&question.definition), question.state.ending.is_none());
        let effects = question.apply(command, clock::now())?;
        let has_new_definition = !Arc::ptr_eq(&earlier, &question.definition);
        let wakes = effects.iter().any(|effect| matches!(effect, Effect::Wake));
        let agent_id = if wakes { questions::asker(&self.db, id)?.id } else { String::new() };
        Ok(Change { question, effects, was_open, has_new_definition, agent_id })
    }

    fn publish(&mut self, change: Change, from: Option<TabId>) {
        let Change { question, effects, was_open, has_new_definition, agent_id } = change;
        let id = question.id.as_str();
        for effect in effects {
            match effect {
                Effect::Persist(_) => {}
                Effect::Broadcast => {
                    let definition = has_new_definition.then(|| Arc::clone(&question.definition));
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
    }

    fn recount(&mut self, change: isize) {
        if let Some(open) = self.open.get_mut() {
            *open = open.saturating_add_signed(change);
        }
    }

    /// What a person sent from a page.
    pub fn take(&mut self, id: &str, input: Input, has_token: bool, from: Option<TabId>) -> Result<(), BoardError> {
        self.check_access(id, has_token)?;
        if matches!(input, Input::Answer(_)) {
            if self.stage(id)? == Some(Stage::InTerminal) {
                return Err(BoardError::InTerminal);
            }
            let definition = self.question(id)?.definition;
            if definition.needs_token && !has_token {
                return Err(BoardError::NeedsToken);
            }
            if !pieces::of(&definition.spec).all(|name| self.blobs.has(name)) {
                return Err(BoardError::TextLost);
            }
        }
        self.carry_out(id, Command::Input(input), Along { from, ..Along::default() })
    }

    /// For a question that has been deleted from the database.
    pub fn forget(&mut self, id: &str) {
        self.cache.forget(id);
        self.tabs.tell_watchers(id, None, &ToTab::Missing { id: id.to_owned() });
    }

    pub fn clear(&mut self, id: &str, has_token: bool) -> Result<(), BoardError> {
        self.check_access(id, has_token)?;
        self.apply(id, Command::Close(Some(CloseReason::Cleared)))?;
        questions::clear(&self.db, id)?;
        self.tabs.tell_all(&ToTab::Cleared { id: id.to_owned() });
        Ok(())
    }

    pub fn deliver(&mut self, agent_id: &str, delivery: &Delivery, is_undo: bool) -> Result<(), BoardError> {
        let id = &delivery.id;
        let last_seq = self.question(id)?.state.last_seq;
        let Marks { is_read: was_read, is_cleared, .. } = questions::marks(&self.db, id)?;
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
    pub fn announce_row(&mut self, id: &str) {
        if self.tabs.count() == 0 {
            return;
        }
        match self.row(id) {
            Ok(row) if row.hook.is_none() => self.tabs.tell_all(&ToTab::Row(row)),
            Ok(row) => {
                let without_token = veiled(&row).map_or(ToTab::Cleared { id: id.to_owned() }, ToTab::Row);
                self.tabs.tell_by_token(&ToTab::Row(row), &without_token);
            }
            Err(error) => tracing::warn!("cannot list question {id}: {error}"),
        }
    }

    fn with_presence(&self, row: Row) -> Row {
        Row { agent_present: self.is_attending(&row.asker.id), activity: self.activities.of(&row.asker.id), ..row }
    }

    pub fn inbox(&self, stale_after_ms: i64, has_token: bool) -> Result<Inbox, BoardError> {
        let mut open = questions::inbox_rows(&self.db, true, LISTED_OPEN)?;
        let mut unlisted = 0;
        if open.len() == LISTED_OPEN {
            self.add_rows(&mut open, self.activities.awaited().cloned().chain(hook_cards::open(&self.db)?));
            open.retain(|row| row.card.ending.is_none());
            unlisted = self.waiting()?.saturating_sub(open.len());
        }
        let mut finished = questions::inbox_rows(&self.db, false, Inbox::LATEST_FINISHED)?;
        let unread = listing::unread_in_inbox(&self.db, Inbox::MOST_UNREAD + 1)?;
        let has_more_unread = unread.len() > Inbox::MOST_UNREAD;
        self.add_rows(&mut finished, unread.into_iter().take(Inbox::MOST_UNREAD));
        let shown = |row: Row| if has_token || row.hook.is_none() { Some(row) } else { veiled(&row) };
        let rows = open.into_iter().chain(finished).map(|row| self.with_presence(row)).filter_map(shown).collect();
        Ok(Inbox { rows, unlisted, has_more_unread, stale_after_ms })
    }

    /// Adds those of `ids` that `rows` lacks.
    fn add_rows(&self, rows: &mut Vec<Row>, ids: impl IntoIterator<Item = String>) {
        for id in ids {
            if rows.iter().all(|row| row.id != id) {
                rows.extend(questions::row(&self.db, &id));
            }
        }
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

    pub fn is_attending(&self, agent_id: &str) -> bool {
        self.attending.contains_key(agent_id)
    }

    pub fn set_attending(&mut self, agent_id: &str, present: bool) {
        let connections = self.attending.entry(agent_id.to_owned()).or_default();
        *connections = if present { *connections + 1 } else { connections.saturating_sub(1) };
        let present = *connections > 0;
        if !present {
            self.attending.remove(agent_id);
            // A waker has a connection of its own, and may outlast a server that the client restarts.
            if self.activities.of(agent_id).turn != Turn::Wakeable {
                self.set_turn(agent_id, Turn::default());
            }
        }
        self.tabs.tell_all(&ToTab::Presence { agent: agent_id.to_owned(), present });
    }

    /// Whether a tab or a question that is not stale still needs the hub.
    pub fn is_needed(&self, stale_after_ms: i64) -> bool {
        let fresh_since = clock::now().saturating_sub(stale_after_ms);
        self.tabs.count() > 0 || questions::has_open_since(&self.db, fresh_since).unwrap_or(false)
    }
}
