//! The chat as a surface: its selection, what its next prompt goes to, and the loop that reads and sends.

use std::process::ExitCode;
use std::sync::Arc;

use agentui_base::Channel;
use agentui_base::data_dir::DataDir;
use agentui_base::platform::terminal::Interrupts;
use agentui_conversation::asking::Asking;
use agentui_conversation::config::{Config, Environment, Target};
use agentui_conversation::history::{Change, History};
use agentui_conversation::selection::SelectionHandle;
use agentui_conversation::turn::{Attachment, Choice, ConversationId, SurfaceId};
use agentui_conversation::{ConversationModel, TerminalSelection};
use agentui_core::text::{capitalize, counted};
use anyhow::bail;
use tokio::sync::mpsc::UnboundedReceiver;

use super::commands::{self, AUTO_IS_ON};
use super::completion::Completions;
use super::editor::{Editor, Entry};
use super::first_run::{self, Abandoned};
use super::scrollback::{Scrollback, Tone};
use crate::cli::prompt::Opening;

const PROMPTS_RECALLED: u32 = 500;
/// How much of a conversation is printed when it is resumed.
const TURNS_RECAPPED: u32 = 3;

pub struct Switches {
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
    pub can_ask: bool,
    /// How many turns of the selected conversation this chat knows of.
    pub turns_seen: u32,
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
        opening: Opening,
        switches: Switches,
        first_prompt: Option<String>,
    ) -> anyhow::Result<ExitCode> {
        let (mut interrupts, mut out) = (Interrupts::listen()?, Scrollback::new());
        let history = History::open(&data)?;
        let conversation = opening.conversation(&history, &environment.folder)?;
        if Config::load(&data, &environment)?.backends.is_empty()
            && let Err(Abandoned(code)) = first_run::run(&data, &environment, &mut out, &mut interrupts).await?
        {
            return Ok(code.into());
        }
        let earlier = conversation.as_ref().map(|id| history.choice(id)).transpose()?;
        let target = Config::load(&data, &environment)?
            .authenticate(opening.choice.or(earlier.unwrap_or_default()), &environment)?;

        let mut editor = Editor::new(out.palette).with_completer(Completions(data.clone()));
        history.recent_prompts(PROMPTS_RECALLED)?.iter().for_each(|prompt| editor.remember(prompt));
        let surface = SurfaceId::new("terminal");
        let selection = TerminalSelection::handle(surface.clone());
        let (model, changes) = ConversationModel::new(history.clone(), surface, selection.clone());
        for path in &opening.files {
            model.attach(Attachment::open(path)?)?;
        }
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
            choice: target.choice.clone(),
            can_ask: switches.can_ask,
            turns_seen: 0,
            listed: Vec::new(),
            split: None,
        };
        if let Some(id) = conversation {
            session.model.restore(&id.to_string())?;
            session.recap(&id)?;
        }
        session.out.say(Tone::Faint, &format!("{}\n/help lists the commands. Ctrl-D leaves.", describe(&target)));
        if switches.autoexecutes {
            session.selection.set_pending_autoexecute(true);
            session.out.say(Tone::Attention, AUTO_IS_ON);
        }
        session.out.gap();

        let code = session.converse(first_prompt).await?;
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
                (self.turns_seen, self.split) = (self.turns_seen + 1, None);
                self.follow_reply(id).await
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
        target.asking =
            self.can_ask.then(|| Asking { data: self.data.clone(), can_open_browser: false, can_read_files: true });
        self.model.send_prompt(text, target)
    }

    /// The file is read each time, so that it can be put right without leaving.
    pub fn target(&self, choice: Choice) -> anyhow::Result<Target> {
        Ok(Config::load(&self.data, &self.environment)?.authenticate(choice, &self.environment)?)
    }

    /// Fails if another surface has changed the conversation, since the prompt was written without knowing that.
    fn catch_up(&mut self) -> anyhow::Result<()> {
        let Some(id) = self.selection.selected() else { return Ok(()) };
        let Some(summary) = self.history.summary(&id)? else {
            self.start_afresh();
            bail!("this conversation has been deleted. Enter sends your prompt to a new one");
        };
        if summary.turn_count == self.turns_seen || self.history.is_streaming(&id)? {
            return Ok(());
        }
        self.print_turns(&id, self.turns_seen)?;
        self.choice = self.history.choice(&id)?;
        self.selection.set_pending_autoexecute(false);
        let turns = counted(self.turns_seen as usize, "turn");
        bail!("this conversation was changed elsewhere, and now has {turns}. Enter sends your prompt")
    }

    pub fn start_afresh(&mut self) {
        self.model.leave();
        self.selection.set_pending_autoexecute(false);
        self.turns_seen = 0;
    }

    /// Prints the title and the last few turns.
    pub fn recap(&mut self, id: &ConversationId) -> anyhow::Result<()> {
        let Some(summary) = self.history.summary(id)? else { bail!("conversation {id} has been deleted") };
        let skipped = summary.turn_count.saturating_sub(TURNS_RECAPPED);
        self.out.say(Tone::Strong, &format!("{} ({id})", summary.title));
        if skipped > 0 {
            self.out.note(&format!("/show prints the {} too", counted(skipped as usize, "earlier turn")));
        }
        self.out.gap();
        self.print_turns(id, skipped)
    }

    pub fn print_turns(&mut self, id: &ConversationId, skipped: u32) -> anyhow::Result<()> {
        self.out.fit_terminal();
        for (turn, number) in self.history.turns_after(id, skipped)?.iter().zip(skipped + 1..) {
            self.out.turn(turn, number);
        }
        self.turns_seen = self.history.summary(id)?.map_or(0, |summary| summary.turn_count);
        Ok(())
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

pub fn describe(target: &Target) -> String {
    let model = target.model.as_ref().map(|model| format!(", model {model}")).unwrap_or_default();
    format!("Backend {} ({}){model}", target.choice.backend.as_deref().unwrap_or_default(), target.describe())
}
