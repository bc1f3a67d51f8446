//! The `agentui` binary: an MCP server, the hub that it shares with other agents, and a terminal for prompts.

mod cli;
mod workers;

use std::process::ExitCode;

pub use agentui_base::Channel;

pub fn run(channel: Channel) -> ExitCode {
    agentui_base::worker::remember_executable();
    workers::dispatch(channel).unwrap_or_else(|| cli::run(channel))
}
