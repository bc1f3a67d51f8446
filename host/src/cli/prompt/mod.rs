//! `--prompt`, `agentui conversations` and bare `agentui`.

mod conversations;
mod printer;
mod stream;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use agentui_base::data_dir::DataDir;
use agentui_base::platform::terminal::Interrupts;
use agentui_base::runtime::block_on;
use agentui_base::{Channel, Invalid, id, plain_text, text_file};
use agentui_client::Client;
use agentui_conversation::asking::Asking;
use agentui_conversation::config::{Config, Environment};
use agentui_conversation::history::History;
use agentui_conversation::turn::{Attachment, Choice, ConversationId, SurfaceId};
use agentui_conversation::{ConversationModel, PROMPT_LIMIT, TerminalSelection};
use agentui_store as store;
use anyhow::Context;

use crate::cli::output::{EXIT_PIPE_CLOSED, remark};
use printer::{Format, Printer};

pub use conversations::ConversationsArgs;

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
    /// Attach a text file; may be repeated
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
        Some(prompt) => send(channel, &data, &environment, &args, prompt),
        None => identify(&data, &environment, &args),
    };
    exit_code(channel, result)
}

pub fn run_conversations(channel: Channel, args: ConversationsArgs) -> anyhow::Result<ExitCode> {
    let history = History::open(&prepared_data(channel)?)?;
    exit_code(channel, conversations::run(&history, args).map(|()| ExitCode::SUCCESS))
}

/// These commands open the store themselves, with no hub.
fn prepared_data(channel: Channel) -> anyhow::Result<DataDir> {
    let data = DataDir::locate(channel)?;
    block_on(async { Ok(Client::new(data.clone()).replace_outdated_hub().await?) })?;
    Ok(data)
}

fn exit_code(channel: Channel, result: anyhow::Result<ExitCode>) -> anyhow::Result<ExitCode> {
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
        Choice { backend: self.backend.clone(), model: self.model.clone(), system: self.system.clone() }
    }

    fn format(&self) -> Format {
        match (self.json, self.quiet) {
            (true, _) => Format::Json,
            (false, true) => Format::Quiet,
            (false, false) => Format::Text,
        }
    }

    fn conversation(&self, history: &History, folder: &Path) -> anyhow::Result<Option<ConversationId>> {
        if !self.continue_latest {
            return self.conversation_id.as_deref().map(|token| history.resolve(token)).transpose();
        }
        let folder_name = folder.display();
        let none = || {
            format!("no conversation was started in {folder_name}. To see the others:\n  agentui conversations list")
        };
        Ok(Some(history.latest_in(folder)?.ok_or_else(|| Invalid(none()))?))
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

fn send(
    channel: Channel,
    data: &DataDir,
    environment: &Environment,
    args: &PromptArgs,
    prompt: &str,
) -> anyhow::Result<ExitCode> {
    let config = Config::load(data, environment)?;
    let history = History::open(data)?;
    let conversation = args.conversation(&history, &environment.folder)?;
    let earlier = conversation.as_ref().map(|id| history.choice(id)).transpose()?;
    let mut target = config.authenticate(args.choice().or(earlier.unwrap_or_default()), environment)?;
    target.asking = args.ask.then(|| Asking { data: data.clone(), can_open_browser: true, can_read_files: true });

    let surface = SurfaceId::new("terminal");
    let (model, changes) = ConversationModel::new(history, surface.clone(), TerminalSelection::handle(surface));
    for path in &args.file {
        model.attach(read_attachment(path)?)?;
    }
    let text = if prompt == "-" { text_file::read(io::stdin(), "stdin", PROMPT_LIMIT)? } else { prompt.to_owned() };

    block_on(async {
        let interrupts = Interrupts::listen()?;
        match conversation {
            Some(id) => model.restore_and_send(&id.to_string(), text, target)?,
            None => model.send_prompt(text, target)?,
        };
        stream::follow(&model, changes, interrupts, Printer::new(channel.command_name(), args.format())).await
    })
}

fn read_attachment(path: &Path) -> Result<Attachment, Invalid> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| Invalid(format!("cannot read {name}: {error}")))?;
    Ok(Attachment { text: text_file::read(file, &name, PROMPT_LIMIT)?, name })
}
