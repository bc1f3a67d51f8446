//! `agentui chat`: a conversation in the terminal's own scrollback, or one reply in a pipeline.

mod catching_up;
mod commands;
mod completion;
mod editor;
mod first_run;
mod keyboard;
mod reply;
mod scrollback;
mod session;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use agentui_base::data_dir::DataDir;
use agentui_base::runtime::block_on;
use agentui_base::{Channel, Invalid};
use agentui_conversation::config::Environment;
use agentui_conversation::turn::{Attachment, Choice};
use anyhow::{Context, bail};

use super::prompt::{self, Format, OneTurn, Opening, Stdin};
use session::{Session, Start};

pub const EXAMPLES: &str = "\
Examples:
  agentui chat                      Talk; /help lists the commands
  agentui chat -c                   Carry on the latest conversation of this folder
  cat log | agentui chat \"why?\"     Print one reply about what was piped in";

#[derive(Debug, clap::Args)]
pub struct ChatArgs {
    /// The first prompt, in quotes if it has a word like -x. With piped input it is the only one, and the input is attached to it
    prompt: Vec<String>,
    /// Carry on the conversation with this id
    #[arg(long, value_name = "ID")]
    conversation_id: Option<String>,
    /// Carry on the latest conversation that was started in this folder
    #[arg(short = 'c', long = "continue", conflicts_with = "conversation_id")]
    continue_latest: bool,
    /// Attach a text file or an image to the first prompt; may be repeated
    #[arg(short, long, value_name = "PATH")]
    file: Vec<PathBuf>,
    /// Use this backend from config.toml
    #[arg(short, long, value_name = "NAME")]
    backend: Option<String>,
    /// Use this model
    #[arg(short, long, value_name = "NAME")]
    model: Option<String>,
    /// Set the system prompt
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    system: Option<String>,
    /// In a pipeline, let the model ask you questions in the inbox. On a terminal it can already
    #[arg(long)]
    ask: bool,
    /// Offer the model no tool, and refuse whatever an agent needs permission for
    #[arg(long, conflicts_with = "ask")]
    no_ask: bool,
    /// In this conversation, allow each step of an agent once without asking. It needs a terminal
    #[arg(long, conflicts_with = "no_ask")]
    auto: bool,
}

pub fn run(channel: Channel, args: ChatArgs) -> anyhow::Result<ExitCode> {
    let data = prompt::prepared_data(channel)?;
    let environment = Environment::of_this_process().context("cannot use the current folder")?;
    prompt::exit_code(channel, start(channel, data, environment, args))
}

fn start(channel: Channel, data: DataDir, environment: Environment, args: ChatArgs) -> anyhow::Result<ExitCode> {
    let ChatArgs { prompt, conversation_id, continue_latest, file, backend, model, system, ask, no_ask, auto } = args;
    let choice = Choice { backend, model, system, address: None };
    let opening = Opening { conversation_id, continue_latest, files: file, choice };
    let prompt = (!prompt.is_empty()).then(|| prompt.join(" "));

    let is_piped = !io::stdin().is_terminal();
    let names_stdin = opening.uses_of_stdin() > 0 || prompt.as_deref() == Some("-");
    // The line editor draws on stderr.
    let can_draw = io::stdout().is_terminal() && io::stderr().is_terminal() && !prompt::is_dumb_terminal();
    if can_draw && !is_piped && !names_stdin {
        // Read before signals are caught, so that Ctrl-C ends a read that never would.
        let attachments = opening.files.iter().map(|path| Attachment::open(path)).collect::<Result<_, _>>()?;
        let start = Start { opening, attachments, prompt, can_ask: !no_ask, autoexecutes: auto };
        return block_on(Session::run(channel, data, environment, start));
    }

    if auto {
        // Whoever wrote the piped text could otherwise tell the agent what to run.
        bail!(Invalid("--auto needs a terminal, with no pipe in or out".into()));
    }
    let Some(prompt) = prompt.or((is_piped && !names_stdin).then(|| "-".to_owned())) else {
        bail!(Invalid("without a terminal to draw on, chat needs a prompt. Try:\n  agentui chat \"Say hello\"".into()));
    };
    let stdin = if is_piped { Stdin::Attached } else { Stdin::LeftAlone };
    OneTurn { opening, prompt, can_ask: ask, stdin, format: Format::Bare }.run(channel, &data, &environment)
}
