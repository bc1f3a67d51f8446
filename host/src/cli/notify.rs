//! `agentui notify`.

use std::process::ExitCode;

use agentui_base::Channel;
use agentui_base::data_dir::DataDir;
use agentui_client::Client;
use agentui_conversation::config::Config;
use anyhow::ensure;

use super::output::say;

#[derive(Debug, clap::Args)]
pub struct NotifyArgs {
    /// Have the hub send a message to each target now, and say how that went
    #[arg(long, required = true)]
    test: bool,
}

/// The hub sends it, since its variables and its PATH are the ones that count.
pub async fn run(channel: Channel, NotifyArgs { test: _ }: NotifyArgs) -> anyhow::Result<ExitCode> {
    let client = Client::new(DataDir::locate(channel)?);
    Config::of_file(client.data())?;
    let attempts = client.test_notifying().await?;
    let file = client.data().config();
    ensure!(
        !attempts.is_empty(),
        "the hub sees no desktop, and {} has no command or url under [notify]",
        file.display()
    );
    for attempt in &attempts {
        match &attempt.error {
            None => say!("{}: sent", attempt.target.name()),
            Some(error) => say!("{}: failed: {error}", attempt.target.name()),
        }
    }
    Ok(if attempts.iter().all(|attempt| attempt.error.is_none()) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
