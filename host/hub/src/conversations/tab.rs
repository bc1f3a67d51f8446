//! One tab as a surface: its view, its conversation model, and what its commands do.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use agentui_base::sync::lock;
use agentui_conversation::asking::Asking;
use agentui_conversation::config::Config;
use agentui_conversation::history::{Change, History, Update};
use agentui_conversation::selection::SelectionHandle;
use agentui_conversation::tab_view::TabView;
use agentui_conversation::turn::{Choice, ConversationId, Summary, SurfaceId};
use agentui_conversation::{BrowserSelection, ConversationModel};
use agentui_core::conversation::{Command, News};
use anyhow::{Context, bail};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::watch;

use super::Conversations;

/// How long a tab that has gone keeps its place, in case it comes back.
const KEPT_FOR: Duration = Duration::from_secs(30 * 60);

pub const NO_REMOTE_PROMPTS: &str = "Prompts from another machine are off, because they can run programs on the hub's. \
    To turn them on, put allow_remote_prompts = true at the top of config.toml.";

pub struct TabSurface {
    pub surface: SurfaceId,
    pub history: Arc<History>,
    pub selection: SelectionHandle,
    pub model: ConversationModel,
    /// Marked whenever there is something new to draw.
    pub stirred: watch::Sender<()>,
    view: Arc<TabView>,
    memory: Mutex<Memory>,
}

#[derive(Clone, Default)]
pub struct Memory {
    /// The conversation that was shown at the last look, and how many turns it had.
    seen: Option<(ConversationId, u32)>,
    looked_at: Option<Instant>,
    pub loss: Option<Loss>,
    /// The latest remark of a reply that is streaming, such as a retry.
    pub remark: Option<(ConversationId, String)>,
    /// The split that was just made, which can be undone.
    pub split: Option<Halves>,
}

#[derive(Clone)]
pub struct Halves {
    pub first: ConversationId,
    pub second: ConversationId,
}

/// Why the tab no longer shows what it did.
#[derive(Clone)]
pub enum Loss {
    Moved { conversation: ConversationId, to: SurfaceId },
    Deleted,
}

impl TabSurface {
    pub fn start(history: Arc<History>) -> Arc<Self> {
        let (surface, view) = (SurfaceId::new("tab"), Arc::<TabView>::default());
        let selection = BrowserSelection::handle(surface.clone(), view.clone());
        let (model, changes) = ConversationModel::new(history.clone(), surface.clone(), selection.clone());
        let (stirred, memory) = (watch::Sender::new(()), Mutex::default());
        let tab = Arc::new(Self { surface, history, selection, model, stirred, view, memory });
        tokio::spawn(follow(Arc::downgrade(&tab), changes));
        tab
    }

    pub fn is_abandoned(&self) -> bool {
        self.model.streaming().is_empty() && lock(&self.memory).looked_at.is_none_or(|then| then.elapsed() > KEPT_FOR)
    }

    pub fn memory(&self) -> Memory {
        lock(&self.memory).clone()
    }

    fn shown(&self) -> Option<ConversationId> {
        self.view.get().shown().map(|shown| shown.conversation.clone())
    }

    /// Gives the conversation on show, after catching up with what other processes have done to it.
    pub fn look(&self) -> anyhow::Result<Option<Summary>> {
        lock(&self.memory).looked_at = Some(Instant::now());
        let Some(id) = self.shown() else { return Ok(None) };
        self.model.save_now(&id);
        let Some(summary) = self.history.summary(&id)? else {
            self.history.remove(&self.surface, &id);
            self.selection.select_new();
            lock(&self.memory).loss = Some(Loss::Deleted);
            return Ok(None);
        };
        let seen = lock(&self.memory).seen.replace((id.clone(), summary.turn_count));
        let has_grown = seen.is_some_and(|(seen, count)| seen == id && count < summary.turn_count);
        if has_grown && summary.surface != self.surface && self.selection.selected().is_some() {
            self.history.note_transfer(&id, &summary.surface);
            return Ok(None);
        }
        Ok(Some(summary))
    }

    /// Gives the command's own answer, if it has one.
    pub fn carry_out(&self, command: Command, all: &Conversations, is_loopback: bool) -> anyhow::Result<Option<News>> {
        let shown = || self.shown().context("no conversation is open");
        let mut answer = None;
        match command {
            Command::Open(token) => self.open(&token)?,
            Command::New => self.model.leave(),
            Command::Browse => {
                // Going from watching to the list is not leaving, so it cancels nothing.
                self.shown().inspect(|id| self.view.show(id, None));
                self.view.show_list();
            }
            Command::Fullscreen(on) => self.view.set_fullscreen(on),
            Command::Send { text, backend, ask, receipt } => {
                if !self.has_saved(&receipt)? {
                    let id = self.send(text, backend, ask, all, is_loopback)?;
                    lock(&self.memory).split = None;
                    if !receipt.is_empty() {
                        // The prompt is on its way, so a failure here must not be reported as its refusal.
                        self.history.give_receipt(&id, &receipt).ok();
                    }
                }
                answer = Some(News::Sent);
            }
            Command::Check(receipt) => return Ok(self.has_saved(&receipt)?.then_some(News::WasSaved(receipt))),
            Command::Stop => {
                let id = shown()?;
                all.streamer(&id).inspect(|tab| tab.model.stop(&id));
            }
            Command::Split(at) => {
                let first = self.model.restore(&shown()?.to_string())?;
                let second = self.history.split(&first, Some(at))?;
                lock(&self.memory).split = Some(Halves { first, second });
            }
            Command::UndoSplit => {
                let halves = lock(&self.memory).split.take().context("there is no split to undo")?;
                self.model.rejoin(&halves.first, &halves.second)?;
            }
            Command::Clear => self.history.clear(&self.surface),
            Command::Delete(token) => {
                let id = self.history.resolve(&token)?;
                self.history.delete(&id)?;
                if self.shown() == Some(id) {
                    self.selection.select_new();
                }
            }
            Command::Resume | Command::ShowEarlier => return Ok(None),
        }
        let memory = &mut *lock(&self.memory);
        (memory.loss, memory.seen) = (None, None);
        Ok(answer)
    }

    /// If the prompt began a conversation that the tab has lost track of, as after a restart, that is shown.
    fn has_saved(&self, receipt: &str) -> anyhow::Result<bool> {
        let Some(id) = self.history.find_receipt(receipt)? else { return Ok(false) };
        if self.shown().is_none() {
            self.open(&id.to_string())?;
        }
        Ok(true)
    }

    /// A conversation that streams elsewhere cannot be taken, so it is watched.
    fn open(&self, token: &str) -> anyhow::Result<()> {
        let id = self.history.resolve(token)?;
        if self.shown().as_ref() == Some(&id) {
            return Ok(());
        }
        let streams_elsewhere = self.history.is_streaming(&id)? && !self.model.streaming().contains(&id);
        if streams_elsewhere || self.has_lost(&id) || self.model.restore(token).is_err() {
            self.view.show(&id, None);
        }
        Ok(())
    }

    /// Following a conversation to where it went must not take it back.
    fn has_lost(&self, id: &ConversationId) -> bool {
        matches!(&lock(&self.memory).loss, Some(Loss::Moved { conversation, .. }) if conversation == id)
    }

    fn send(
        &self,
        text: String,
        backend: String,
        ask: bool,
        all: &Conversations,
        is_loopback: bool,
    ) -> anyhow::Result<ConversationId> {
        let config = Config::of_file(&all.data)?;
        if !is_loopback && !config.allows_remote_prompts {
            bail!(NO_REMOTE_PROMPTS);
        }
        if backend.is_empty() {
            bail!("choose a backend first");
        }
        if !config.backend_names().contains(&backend) {
            bail!("there is no backend {backend:?} in {}", all.data.config().display());
        }
        let shown = self.shown().map(|id| self.history.summary(&id)?.context("the conversation has been deleted"));
        let shown = shown.transpose()?;
        let earlier = shown.as_ref().map(|summary| self.history.choice(&summary.conversation_id)).transpose()?;
        let choice = Choice { backend: Some(backend), ..Choice::default() }.or(earlier.unwrap_or_default());
        let folder = folder_for(shown.as_ref(), all);
        let environment = all.environment(folder);
        let mut target = config.authenticate(choice, &environment).map_err(|invalid| {
            let is_about_key = config.key_variables().any(|variable| invalid.0.contains(variable));
            anyhow::anyhow!("{invalid}{}", if is_about_key { "\n  agentui open" } else { "" })
        })?;
        target.asking = ask.then(|| Asking { data: all.data.clone(), can_open_browser: false, can_read_files: false });
        match shown {
            Some(summary) => self.model.restore_and_send(&summary.conversation_id.to_string(), text, target),
            None => self.model.send_prompt(text, target),
        }
    }

    fn take(&self, change: Change) {
        let memory = &mut *lock(&self.memory);
        let was_shown = |id: &ConversationId| memory.seen.as_ref().is_some_and(|(seen, _)| seen == id);
        match change {
            Change::Updated { conversation_id, update: Update::Action(_) } => {
                self.model.refuse_action(&conversation_id)
            }
            Change::Updated { conversation_id, update: Update::Notice(text) } => {
                memory.remark = Some((conversation_id, text));
            }
            Change::Updated { conversation_id, .. } | Change::StatusChanged { conversation_id, .. } => {
                memory.remark.take_if(|(about, _)| *about == conversation_id);
            }
            Change::Transferred { conversation_id, to } if was_shown(&conversation_id) => {
                memory.loss = Some(Loss::Moved { conversation: conversation_id, to });
            }
            Change::Deleted { conversation_id } if was_shown(&conversation_id) => memory.loss = Some(Loss::Deleted),
            _ => {}
        }
        self.stirred.send_replace(());
    }
}

/// A conversation carries on where it began, if that folder is still there.
pub fn folder_for(shown: Option<&Summary>, all: &Conversations) -> PathBuf {
    let own = shown.map(|summary| PathBuf::from(&summary.folder)).filter(|folder| folder.is_dir());
    own.unwrap_or_else(|| all.usual_folder())
}

/// Runs whether or not the page is connected, so that a turn never waits on a tab that has closed.
async fn follow(tab: Weak<TabSurface>, mut changes: UnboundedReceiver<Change>) {
    while let Some(change) = changes.recv().await
        && let Some(tab) = tab.upgrade()
    {
        tab.take(change);
    }
}
