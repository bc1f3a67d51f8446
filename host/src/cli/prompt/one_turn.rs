//! One prompt and its reply, for `--prompt`, and for `chat` in a pipeline.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use agentui_base::data_dir::DataDir;
use agentui_base::platform::streams::has_piped_input;
use agentui_base::platform::terminal::Interrupts;
use agentui_base::runtime::block_on;
use agentui_base::{Channel, Invalid, text_file};
use agentui_conversation::asking::Asking;
use agentui_conversation::config::{Config, Environment};
use agentui_conversation::history::History;
use agentui_conversation::turn::{Attachment, Choice, ConversationId, SurfaceId};
use agentui_conversation::{ConversationModel, PROMPT_LIMIT, TerminalSelection};
use agentui_core::text::counted;
use anyhow::bail;

use super::printer::{Format, Printer};
use super::stream;
use crate::cli::output::remark;

/// What the arguments say about where a prompt goes, and what goes with it.
pub struct Opening {
    pub conversation_id: Option<String>,
    pub continue_latest: bool,
    /// `-` is stdin.
    pub files: Vec<PathBuf>,
    pub choice: Choice,
}

pub struct OneTurn {
    pub opening: Opening,
    /// `-` is stdin.
    pub prompt: String,
    pub can_ask: bool,
    pub stdin: Stdin,
    pub format: Format,
}

/// What becomes of stdin when no argument names it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stdin {
    /// It may belong to a script's loop, or never end.
    LeftAlone,
    Attached,
}

impl Opening {
    pub fn conversation(&self, history: &History, folder: &Path) -> anyhow::Result<Option<ConversationId>> {
        if !self.continue_latest {
            return self.conversation_id.as_deref().map(|token| history.resolve(token)).transpose();
        }
        let folder_name = folder.display();
        let none = || {
            format!("no conversation was started in {folder_name}. To see the others:\n  agentui conversations list")
        };
        Ok(Some(history.latest_in(folder)?.ok_or_else(|| Invalid(none()))?))
    }

    pub fn uses_of_stdin(&self) -> usize {
        self.files.iter().filter(|path| is_stdin(path)).count()
    }
}

impl OneTurn {
    pub fn run(self, channel: Channel, data: &DataDir, environment: &Environment) -> anyhow::Result<ExitCode> {
        let Self { opening, prompt, can_ask, stdin, format } = self;
        let uses_of_stdin = opening.uses_of_stdin() + usize::from(prompt == "-");
        if uses_of_stdin > 1 {
            bail!(Invalid("stdin can be read only once, so only one argument may be `-`".into()));
        }
        let config = Config::load(data, environment)?;
        let history = History::open(data)?;
        let conversation = opening.conversation(&history, &environment.folder)?;
        let earlier = conversation.as_ref().map(|id| history.choice(id)).transpose()?;
        let mut target = config.authenticate(opening.choice.or(earlier.unwrap_or_default()), environment)?;
        target.asking = can_ask.then(|| Asking { data: data.clone(), can_open_browser: true, can_read_files: true });

        let surface = SurfaceId::new("terminal");
        let (model, changes) = ConversationModel::new(history, surface.clone(), TerminalSelection::handle(surface));
        let name = channel.command_name();
        let read_stdin = || {
            let (piped, replaced) = Attachment::read_piped(io::stdin())?;
            if replaced > 0 {
                remark!("{name}: stdin has {} that text cannot, now shown as U+FFFD", counted(replaced, "byte"));
            }
            Ok::<_, Invalid>(piped)
        };
        for path in &opening.files {
            model.attach(if is_stdin(path) { read_stdin()? } else { Attachment::open(path)? })?;
        }
        if uses_of_stdin == 0 && stdin == Stdin::Attached {
            Some(read_stdin()?).filter(|piped| piped.size() > 0).map(|piped| model.attach(piped)).transpose()?;
        }
        let text = if prompt == "-" { text_file::read(io::stdin(), "stdin", PROMPT_LIMIT)? } else { prompt };

        let has_warned = uses_of_stdin > 0 || warn_of_unread_input(name);
        let exit = block_on(async {
            let interrupts = Interrupts::listen()?;
            match conversation {
                Some(id) => model.restore_and_send(&id.to_string(), text, target)?,
                None => model.send_prompt(text, target)?,
            };
            stream::follow(&model, changes, interrupts, Printer::new(name, format)).await
        })?;
        // The program that feeds the pipe may have been slower to start than this one.
        if !has_warned {
            warn_of_unread_input(name);
        }
        Ok(exit)
    }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Tells whether there was any.
fn warn_of_unread_input(program: &str) -> bool {
    let is_waiting = has_piped_input();
    if is_waiting {
        remark!("{program}: the piped input was not sent. To attach it, add `-f -`, or use `{program} chat`");
    }
    is_waiting
}
