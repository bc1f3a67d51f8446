//! `agentui hook CLIENT`. Clients give exit codes and output a meaning, so on any fault it prints nothing and exits 0.

use std::io::Read;
use std::process::exit;

use agentui_base::runtime::block_on;
use agentui_base::{Channel, platform};
use agentui_hooks::{Outcome, WAKE_FLAG};

use super::output::{remark, say};

/// Events carry whole files and the output of commands.
const LARGEST_EVENT: u64 = 64 * 1024 * 1024;
const EXIT_ALARM: i32 = 2;

#[derive(Debug, clap::Args)]
pub struct HookArgs {
    /// claude-code, codex, gemini-cli or opencode
    // Takes anything, because a usage error exits with 2, which a client takes for a refusal.
    #[arg(value_name = "CLIENT", trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<std::ffi::OsString>,
}

/// Ends the process itself, since even a failed write must not change the exit code.
pub fn run(channel: Channel, args: HookArgs) -> ! {
    std::panic::set_hook(Box::new(|_| exit(0)));
    match respond(channel, &args) {
        Ok(Outcome::Silence) => {}
        Ok(Outcome::Reply(json)) => say!("{json}"),
        Ok(Outcome::Alarm(text)) => {
            remark!("{text}");
            exit(EXIT_ALARM);
        }
        Err(error) if std::env::var("AGENT_UI_LOG_LEVEL").is_ok_and(|level| level == "debug") => remark!("{error:#}"),
        Err(_) => {}
    }
    exit(0)
}

fn respond(channel: Channel, HookArgs { words }: &HookArgs) -> anyhow::Result<Outcome> {
    let Some(cli) = words.first().and_then(|word| word.to_str()) else { return Ok(Outcome::Silence) };
    // Read even if it will not be used, or the client's write would fail.
    let mut event = Vec::new();
    std::io::stdin().take(LARGEST_EVENT).read_to_end(&mut event)?;
    if agentui_hooks::are_switched_off() {
        return Ok(Outcome::Silence);
    }
    // A client that is killed cannot end its hooks. Ending this one withdraws its card.
    platform::streams::when_stdout_is_abandoned(|| exit(0));
    block_on(agentui_hooks::run(channel, cli, &event, words.get(1).is_some_and(|word| word == WAKE_FLAG)))
}
