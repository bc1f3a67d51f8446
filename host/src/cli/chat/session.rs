//! The chat as a surface: its selection, what its next prompt goes to, and the loop that reads and sends.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use agentui_base::Channel;
use agentui_base::data_dir::DataDir;
use agentui_base::platform::terminal::Interrupts;
use agentui_conversation::asking::Asking;
use agentui_conversation::config::{Config, Environment, Target};
use agentui_conversation::history::{Change, History};
use agentui_conversation::selection::SelectionHandle;
use agentui_conversation::turn::{Attachment, Choice, ConversationId, Status, SurfaceId, Turn};
use agentui_conversation::{ConversationModel, TerminalSelection};
use agentui_core::text::{capitalize, counted};
use anyhow::bail;
use tokio::sync::mpsc::UnboundedReceiver;

use super::catching_up::Seen;
use super::commands::{self, AUTO_IS_ON};
use super::completion::Completions;
use super::editor::{Editor, Entry};
use super::first_run::{self, Abandoned};
use super::scrollback::{Scrollback, Tone};
use crate::cli::prompt::Opening;

const PROMPTS_RECALLED: u32 = 500;

/// What the arguments ask for.
pub struct Start {
    pub opening: Opening,
    pub attachments: Vec<Attachment>,
    pub prompt: Option<String>,
    pub can_ask: bool,
    pub autoexecutes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Prompt,
    Exit(u8),
}

pub struct Session {
    pub data: DataDir,
    pub environment: Environment,
    pub history: Arc<History>,
    pub selection: SelectionHandle,
    pub model: ConversationModel,
    pub changes: UnboundedReceiver<Change>,
    pub interrupts: Interrupts,
    pub out: Scrollback,
    pub editor: Editor,
    /// It always names its backend, so a change of the default cannot move a conversation.
    pub choice: Choice,
    /// The person has chosen since the last prompt, so the conversation's own choice must not replace this one.
    pub is_choice_unused: bool,
    /// Where prompts go, as the person was last told.
    pub announced: String,
    pub can_ask: bool,
    pub seen: Seen,
    /// In the order of the last `/list`.
    pub listed: Vec<ConversationId>,
    /// The halves of the last `/split`.
    pub split: Option<(ConversationId, ConversationId)>,
}

impl Session {
    pub async fn run(
        channel: Channel,
        data: DataDir,
        environment: Environment,
        start: Start,
    ) -> anyhow::Result<ExitCode> {
        let Start { opening, attachments, prompt, can_ask, autoexecutes } = start;
        let (mut interrupts, mut out) = (Interrupts::listen()?, Scrollback::new());
        let history = History::open(&data)?;
        let conversation = opening.conversation(&history, &environment.folder)?;
        if Config::load(&data, &environment)?.backends.is_empty()
            && let Err(Abandoned(code)) = first_run::run(&data, &environment, &mut out, &mut interrupts).await?
        {
            return Ok(code.into());
        }
        let is_choice_unused = opening.choice != Choice::default();
        let earlier = conversation.as_ref().map(|id| history.choice(id)).transpose()?;
        let choice = opening.choice.or(earlier.unwrap_or_default());
        let choice = Config::load(&data, &environment)?.authenticate(choice, &environment)?.choice;

        let mut editor = Editor::new(out.palette).with_completer(Completions(data.clone()));
        history.recent_prompts(PROMPTS_RECALLED)?.iter().for_each(|prompt| editor.remember(prompt));
        let surface = SurfaceId::new("terminal");
        let selection = TerminalSelection::handle(surface.clone());
        let (model, changes) = ConversationModel::new(history.clone(), surface, selection.clone());
        attachments.into_iter().try_for_each(|file| model.attach(file))?;
        let mut session = Self {
            data,
            environment,
            history,
            selection,
            model,
            changes,
            interrupts,
            out,
            editor,
            choice,
            is_choice_unused,
            announced: String::new(),
            can_ask,
            seen: Seen::default(),
            listed: Vec::new(),
            split: None,
        };
        if let Some(id) = conversation {
            session.model.restore(&id.to_string())?;
            session.recap(&id)?;
        }
        session.announce(&session.target(session.choice.clone())?);
        session.out.say(Tone::Faint, "/help lists the commands. Ctrl-D leaves.");
        if autoexecutes {
            session.selection.set_pending_autoexecute(true);
            session.out.say(Tone::Attention, AUTO_IS_ON);
        }
        session.out.gap();

        let code = session.converse(prompt).await?;
        if let Some(id) = session.selection.selected() {
            session
                .out
                .say(Tone::Faint, &format!("To carry on: {} chat --conversation-id {id}", channel.command_name()));
        }
        Ok(code.into())
    }

    async fn converse(&mut self, first_prompt: Option<String>) -> anyhow::Result<u8> {
        let mut next = Next::Prompt;
        if let Some(text) = first_prompt {
            self.editor.remember(&text);
            self.out.say(Tone::Plain, &format!("{} › {text}", self.label()));
            next = self.prompt(text).await;
        }
        loop {
            if let Next::Exit(code) = next {
                return Ok(code);
            }
            let label = self.label();
            next = match self.editor.read(&label, &mut self.interrupts).await? {
                Entry::Line(line) if line.trim().is_empty() => Next::Prompt,
                Entry::Line(line) if commands::is_command(&line) => {
                    let next = self.obey(&line).await.unwrap_or_else(|error| self.complain(&error));
                    if next == Next::Prompt {
                        self.out.gap();
                    }
                    next
                }
                Entry::Line(text) => self.prompt(text).await,
                Entry::Cancelled { was_empty } => {
                    if was_empty {
                        self.out.say(Tone::Faint, "Ctrl-D or /quit leaves.");
                    }
                    Next::Prompt
                }
                Entry::EndOfInput => Next::Exit(0),
                Entry::Signalled(code) => Next::Exit(code),
            };
        }
    }

    /// Says where the next prompt goes, and with what.
    fn label(&self) -> String {
        let mut label = self.choice.backend.clone().unwrap_or_default();
        label.extend(self.choice.model.as_ref().map(|model| format!(":{model}")));
        if self.selection.pending_autoexecute() {
            label += " AUTO";
        }
        match self.model.attached().len() {
            0 => label,
            count => format!("{label} +{}", counted(count, "file")),
        }
    }

    /// A prompt that cannot be sent goes back into the editor.
    async fn prompt(&mut self, text: String) -> Next {
        match self.send(text.clone()) {
            Ok(id) => {
                (self.is_choice_unused, self.split) = (false, None);
                self.seen = self.summary(&id).map_or(self.seen, |summary| Seen::of(&summary));
                let next = self.follow_reply(id.clone()).await;
                if let Err(error) = self.recover_if_left_out(&id) {
                    self.complain(&error);
                }
                self.out.gap();
                next
            }
            Err(error) => {
                self.editor.prefill(&text);
                self.complain(&error)
            }
        }
    }

    fn send(&mut self, text: String) -> anyhow::Result<ConversationId> {
        self.catch_up()?;
        let mut target = self.target(self.choice.clone())?;
        if self.describe(&target) != self.announced {
            self.announce(&target);
            self.selection.set_pending_autoexecute(false);
            bail!("the backend is not as it was when you wrote this. Enter sends your prompt there");
        }
        target.asking =
            self.can_ask.then(|| Asking { data: self.data.clone(), can_open_browser: false, can_read_files: true });
        self.model.send_prompt(text, target)
    }

    /// No later request has such a turn, so its files wait for the next prompt again.
    fn recover_if_left_out(&mut self, id: &ConversationId) -> anyhow::Result<()> {
        let turn = self.history.turns_after(id, self.seen.turns.saturating_sub(1))?.into_iter().next();
        let Some(Turn { prompt, outcome, .. }) = turn.filter(|turn| turn.outcome.left_out) else { return Ok(()) };
        if outcome.status == Status::Cancelled {
            self.out.note("that prompt is taken back; Up recalls it");
        }
        if !prompt.attachments.is_empty() {
            self.out.note("its files are still attached; /detach takes them off");
        }
        prompt.attachments.into_iter().try_for_each(|file| self.model.attach(file))
    }

    /// The file is read each time, so that it can be put right without leaving.
    pub fn target(&self, choice: Choice) -> anyhow::Result<Target> {
        let mut target = Config::load(&self.data, &self.environment)?.authenticate(choice, &self.environment)?;
        // A conversation carries on where it began, which is also where an agent keeps its session.
        let summary = self.selection.selected().map(|id| self.history.summary(&id)).transpose()?.flatten();
        if let Some(folder) = summary.map(|summary| PathBuf::from(summary.folder)).filter(|folder| folder.is_dir()) {
            target.folder = folder;
        }
        Ok(target)
    }

    pub fn describe(&self, target: &Target) -> String {
        let name = target.choice.backend.as_deref().unwrap_or_default();
        let mut words = format!("Backend {name} ({})", target.describe());
        words.extend(target.model.as_ref().map(|model| format!(", model {model}")));
        words.extend((target.folder != self.environment.folder).then(|| format!(", in {}", target.folder.display())));
        words
    }

    pub fn announce(&mut self, target: &Target) {
        self.announced = self.describe(target);
        self.out.say(Tone::Plain, &self.announced);
    }

    pub fn start_afresh(&mut self) {
        self.model.leave();
        self.selection.set_pending_autoexecute(false);
        self.seen = Seen::default();
        if let Ok(target) = self.target(self.choice.clone()) {
            self.announce(&target);
        }
    }

    /// Advice that names an option is given with the command that does the same here.
    pub fn complain(&mut self, error: &anyhow::Error) -> Next {
        let commands =
            [("--backend", "/backend"), ("Pass --model", "Use /model"), ("agentui conversations list", "/list")];
        let message =
            commands.iter().fold(format!("{error:#}"), |message, (option, command)| message.replace(option, command));
        self.out.say(Tone::Problem, &capitalize(&message));
        Next::Prompt
    }
}
