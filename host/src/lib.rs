//! The `agentui` binary: an MCP server, the hub that it shares with other agents, and a terminal for prompts.

mod cli;
mod workers;

use std::process::ExitCode;

pub use agentui_base::Channel;
use agentui_base::{platform, worker};

pub fn run(channel: Channel) -> ExitCode {
    platform::streams::keep_from_children();
    worker::remember_executable();
    platform::process::finish_detaching().or_else(|| workers::dispatch(channel)).unwrap_or_else(|| cli::run(channel))
}
