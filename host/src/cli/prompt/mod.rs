//! `--prompt`, `agentui conversations` and bare `agentui`.

mod conversations;
mod one_turn;
mod printer;
mod stream;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use agentui_base::data_dir::DataDir;
use agentui_base::runtime::block_on;
use agentui_base::{Channel, Invalid, id, plain_text};
use agentui_client::Client;
use agentui_conversation::config::{Config, Environment};
use agentui_conversation::history::History;
use agentui_conversation::turn::Choice;
use agentui_store as store;
use anyhow::Context;

use crate::cli::output::{EXIT_PIPE_CLOSED, remark};

pub use conversations::{ConversationsArgs, age};
pub use one_turn::{OneTurn, Opening, Stdin};
pub use printer::{Format, SPINNER, is_dumb_terminal, terminal_width};

const EXIT_INVALID: u8 = 2;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Prompts")]
pub struct PromptArgs {
    /// Stream a reply to this prompt; `-` reads it from stdin
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// Carry on the conversation with this id
    #[arg(long, value_name = "ID", requires = "prompt")]
    conversation_id: Option<String>,
    /// Carry on the latest conversation that was started in this folder
    #[arg(short = 'c', long = "continue", requires = "prompt", conflicts_with = "conversation_id")]
    continue_latest: bool,
    /// Attach a text file or an image, or stdin with `-`; may be repeated
    #[arg(short, long, value_name = "PATH", requires = "prompt")]
    file: Vec<PathBuf>,
    /// Use this backend from config.toml
    #[arg(short, long, value_name = "NAME")]
    backend: Option<String>,
    /// Use this model
    #[arg(short, long, value_name = "NAME")]
    model: Option<String>,
    /// Set the system prompt, for this turn and later ones
    #[arg(short, long, value_name = "TEXT", requires = "prompt", allow_hyphen_values = true)]
    system: Option<String>,
    /// Let the model ask you questions, and an agent ask for permission, in the inbox
    #[arg(long, requires = "prompt")]
    ask: bool,
    /// Print only the reply on stdout; the id and status go to stderr
    #[arg(short, long, requires = "prompt")]
    quiet: bool,
    /// Print one JSON event a line
    #[arg(long, requires = "prompt", conflicts_with = "quiet")]
    json: bool,
}

pub fn run(channel: Channel, args: PromptArgs) -> anyhow::Result<ExitCode> {
    let data = prepared_data(channel)?;
    let environment = Environment::of_this_process().context("cannot use the current folder")?;
    let result = match &args.prompt {
        Some(prompt) => args.one_turn(prompt).run(channel, &data, &environment),
        None => identify(&data, &environment, &args),
    };
    exit_code(channel, result)
}

pub fn run_conversations(channel: Channel, args: ConversationsArgs) -> anyhow::Result<ExitCode> {
    let history = History::open(&prepared_data(channel)?)?;
    exit_code(channel, conversations::run(&history, args).map(|()| ExitCode::SUCCESS))
}

/// These commands open the store themselves, with no hub.
pub fn prepared_data(channel: Channel) -> anyhow::Result<DataDir> {
    let data = DataDir::locate(channel)?;
    block_on(async { Ok(Client::new(data.clone()).replace_outdated_hub().await?) })?;
    Ok(data)
}

pub fn exit_code(channel: Channel, result: anyhow::Result<ExitCode>) -> anyhow::Result<ExitCode> {
    result.or_else(|error| {
        if let Some(Invalid(message)) = error.downcast_ref() {
            // The line to paste must run this channel's binary.
            let name = channel.command_name();
            remark!("{name}: {}", plain_text::clean(message).replace("\n  agentui ", &format!("\n  {name} ")));
            Ok(EXIT_INVALID.into())
        } else if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) {
            Ok(EXIT_PIPE_CLOSED.into())
        } else {
            Err(error)
        }
    })
}

impl PromptArgs {
    fn choice(&self) -> Choice {
        Choice { backend: self.backend.clone(), model: self.model.clone(), system: self.system.clone(), address: None }
    }

    fn format(&self) -> Format {
        match (self.json, self.quiet) {
            (true, _) => Format::Json,
            (false, true) => Format::Quiet,
            (false, false) => Format::Text,
        }
    }

    fn one_turn(&self, prompt: &str) -> OneTurn {
        let opening = Opening {
            conversation_id: self.conversation_id.clone(),
            continue_latest: self.continue_latest,
            files: self.file.clone(),
            choice: self.choice(),
        };
        OneTurn {
            opening,
            prompt: prompt.to_owned(),
            can_ask: self.ask,
            stdin: Stdin::LeftAlone,
            format: self.format(),
        }
    }
}

/// Bare `agentui`: who the user is, and where a prompt would go.
fn identify(data: &DataDir, environment: &Environment, args: &PromptArgs) -> anyhow::Result<ExitCode> {
    let mut out = io::stdout().lock();
    writeln!(out, "user_id={}", store::setting(&store::open(data)?, "user_id", || id::random(16))?)?;
    let target = Config::load(data, environment)?.authenticate(args.choice(), environment)?;
    writeln!(out, "backend={} ({})", target.choice.backend.as_deref().unwrap_or_default(), target.describe())?;
    if let Some(model) = &target.model {
        writeln!(out, "model={model}")?;
    }
    writeln!(out, "credential={}", target.key_variable.map_or("none".into(), |variable| format!("${variable}")))?;
    Ok(ExitCode::SUCCESS)
}
