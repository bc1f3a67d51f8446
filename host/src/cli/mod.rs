//! The command line. This is the only part of the host that prints.

mod apps;
mod ask;
mod chat;
mod demo;
mod history;
mod hook;
mod hub;
mod inbox;
mod install;
mod notify;
mod output;
mod prompt;
mod review;
mod written;

use std::io::ErrorKind;
use std::process::ExitCode;

use agentui_base::Channel;
use agentui_base::runtime::block_on;
use agentui_client::Caller;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use output::{remark, say};

/// Lets coding agents ask their human with sliders, forms, diffs and live previews
#[derive(Debug, Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_long_help = include_str!("help.txt"))]
struct Cli {
    #[command(flatten)]
    prompt: prompt::PromptArgs,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Serve the Model Context Protocol on stdin and stdout. MCP clients run this
    Mcp,
    /// Bring a client's plan, question or permission request to the inbox. Its hooks run this, with the event on stdin
    Hook(hook::HookArgs),
    /// Ask one question from a script, and wait for its answer
    #[command(after_help = ask::EXIT_CODES)]
    Ask(ask::AskArgs),
    /// Review the working diff, a commit or a file, and print the verdict and notes for an agent
    #[command(after_help = review::EXIT_CODES)]
    Review(review::ReviewArgs),
    /// Wait for the answer to an earlier question
    #[command(after_help = ask::EXIT_CODES)]
    Wait(ask::WaitArgs),
    /// Ask a few real questions, and print each answer as an agent would get it
    Demo(demo::DemoArgs),
    /// Answer questions in this terminal, with no browser
    Inbox,
    /// Open the inbox in the browser
    Open,
    /// Say whether the hub is running, and where
    Status(hub::StatusArgs),
    /// Search every question that has been asked, the latest first
    History(history::HistoryArgs),
    /// List the running apps that you have let questions show, or withdraw one
    Apps(apps::AppsArgs),
    /// Try the notifications that tell you of a waiting question
    Notify(notify::NotifyArgs),
    /// End the hub. Questions are kept, and the next call starts it again
    Stop,
    /// Manage the token that admits other devices, and lets the page run conversations
    #[command(subcommand)]
    Token(hub::TokenCommand),
    /// Delete old finished questions and their files. Open questions are never deleted
    Prune(hub::PruneArgs),
    /// Register the server, its skill and its hooks with the MCP clients on this machine
    Install(install::InstallArgs),
    /// Remove what `install` added
    Uninstall(install::ScopeArgs),
    /// Try the server and check each client's registration, with a fix for each fault
    Doctor,
    /// Talk with a model or an agent, or print one reply about what is piped in
    #[command(after_help = chat::EXAMPLES)]
    Chat(chat::ChatArgs),
    /// List, show, split, join or delete saved conversations
    Conversations(prompt::ConversationsArgs),
    /// Print a completion script for your shell
    Completions { shell: clap_complete::Shell },
}

pub fn run(channel: Channel) -> ExitCode {
    let matches = Cli::command().name(channel.command_name()).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    finish(channel, dispatch(channel, cli))
}

fn finish(channel: Channel, outcome: anyhow::Result<ExitCode>) -> ExitCode {
    let message = match (outcome, output::error()) {
        (Ok(code), None) => return code,
        (Ok(_), Some(error)) if error.kind() == ErrorKind::BrokenPipe => return output::EXIT_PIPE_CLOSED.into(),
        (Ok(_), Some(error)) => format!("cannot write the output: {error}"),
        (Err(error), _) => format!("{error:#}"),
    };
    remark!("{}: {message}", channel.command_name());
    ExitCode::FAILURE
}

/// A command as the one who asks. `name` is what the page calls it.
fn caller(name: &str) -> anyhow::Result<Caller> {
    Ok(Caller { name: name.to_owned(), project: std::env::current_dir()?, can_read_files: true })
}

fn dispatch(channel: Channel, cli: Cli) -> anyhow::Result<ExitCode> {
    let Some(command) = cli.command else { return prompt::run(channel, cli.prompt) };
    match command {
        Command::Mcp => agentui_mcp::serve(channel, agentui_page::PAGE.has_three).map(|()| ExitCode::SUCCESS),
        Command::Hook(args) => hook::run(channel, args),
        Command::Ask(args) => block_on(ask::ask(channel, args)),
        Command::Review(args) => block_on(review::run(channel, args)),
        Command::Wait(args) => block_on(ask::wait(channel, args)),
        Command::Demo(args) => block_on(demo::run(channel, args)),
        Command::Inbox => block_on(inbox::run(channel)),
        Command::Open => block_on(hub::open(channel, true)),
        Command::Token(command) => block_on(hub::token(channel, command)),
        Command::Prune(args) => block_on(hub::prune(channel, args)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), channel.command_name(), &mut script);
            say!("{}", String::from_utf8(script)?.trim_end());
            Ok(ExitCode::SUCCESS)
        }
        Command::Status(args) => block_on(hub::status(channel, args)),
        Command::History(args) => block_on(history::run(channel, args)),
        Command::Apps(args) => block_on(apps::run(channel, args)),
        Command::Notify(args) => block_on(notify::run(channel, args)),
        Command::Stop => block_on(hub::stop(channel)),
        Command::Install(args) => install::install(channel, args),
        Command::Uninstall(args) => install::uninstall(channel, args),
        Command::Doctor => install::doctor(channel),
        Command::Chat(args) => chat::run(channel, args),
        Command::Conversations(args) => prompt::run_conversations(channel, args),
    }
}
