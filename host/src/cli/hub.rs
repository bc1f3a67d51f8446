//! `agentui status`, `open`, `stop`, `token` and `prune`.

use std::io::IsTerminal;
use std::process::ExitCode;

use agentui_base::data_dir::DataDir;
use agentui_base::token::Token;
use agentui_base::{Channel, clock};
use agentui_client::{Client, banner, browser};
use agentui_conversation::config::Config;
use agentui_core::text::counted;
use agentui_protocol::{Handover, HubStatus, Prune, Pruned};
use serde_json::json;

use super::output::{remark, say};

#[derive(Debug, clap::Args)]
pub struct StatusArgs {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Debug, clap::Subcommand)]
pub enum TokenCommand {
    /// Replace the token. Every link and device that had the old one is shut out at once
    Rotate,
}

#[derive(Debug, clap::Args)]
pub struct PruneArgs {
    /// Delete questions that ended more than this many days ago
    #[arg(long, value_name = "DAYS", default_value_t = 30)]
    older_than: u32,
    /// Also delete answers that no agent has read
    #[arg(long)]
    unread: bool,
    /// Count them, and delete nothing
    #[arg(long)]
    dry_run: bool,
}

pub async fn status(channel: Channel, args: StatusArgs) -> anyhow::Result<ExitCode> {
    let client = Client::new(DataDir::locate(channel)?);
    let data = client.data().path().to_string_lossy();
    match (client.hub_status().await, args.json) {
        (Some(hub), true) => {
            let mut fields = json!(hub);
            (fields["running"], fields["dataDir"]) = (true.into(), data.into());
            if let Some(best) = hub.lan_urls.first() {
                fields["lanLink"] = Token::load(client.data())?.link(&format!("{best}/")).into();
            }
            if let Some(url) = &hub.away.public_url {
                fields["publicLink"] = Token::load(client.data())?.link(&format!("{url}/")).into();
            }
            say!("{fields}");
        }
        (Some(hub), false) => describe(&hub, client.data())?,
        (None, true) => say!("{}", json!({ "running": false, "dataDir": data })),
        (None, false) => {
            say!("No hub is running. The first question starts it, and so does `{} open`.", channel.command_name())
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(hub: &HubStatus, data: &DataDir) -> anyhow::Result<()> {
    say!("The hub is running at {} (version {}, pid {}).", hub.url, hub.version, hub.pid);
    let (agents, tabs) = (counted(hub.agents, "agent"), counted(hub.tabs, "tab"));
    say!("{} waiting, {agents}, {tabs}. Data is in {}.", counted(hub.waiting, "question"), data.path().display());
    if hub.requires_token {
        say!("The token is required on this machine too: {}", Token::load(data)?.link(&format!("{}/", hub.url)));
    }
    hub.away.config_problem.iter().for_each(|problem| say!("config.toml is not in effect: {problem}"));
    for attempt in &hub.away.notifications {
        let (target, minutes) = (attempt.target.name(), (clock::now() - attempt.at) / 60_000);
        let when = if minutes < 1 { "just now".to_owned() } else { format!("{minutes} min ago") };
        let retry = if attempt.will_retry { ", and will be tried again" } else { "" };
        attempt.error.iter().for_each(|error| say!("Notifying by {target} failed {when}{retry}: {error}"));
    }
    if let Some(url) = &hub.away.public_url {
        say!("\n{}", banner::public_text(url, &Token::load(data)?, std::io::stdout().is_terminal()));
    }
    if !hub.lan_urls.is_empty() {
        say!("\n{}", banner::text(hub, Some(&Token::load(data)?), std::io::stdout().is_terminal()));
    }
    Ok(())
}

/// `shows_token` puts the token in the printed link even when the inbox would open without it.
pub async fn open(channel: Channel, shows_token: bool) -> anyhow::Result<ExitCode> {
    let client = Client::new(DataDir::locate(channel)?);
    let hub = client.start_hub().await?;
    // The page says what is wrong with a configuration, and the inbox must open all the same.
    let config = Config::of_file(client.data()).ok();
    client.hand_over(Handover::of_this_process(config.iter().flat_map(Config::key_variables))).await?;
    let inbox = format!("{}/", hub.url);
    say!("{}", if shows_token || hub.requires_token { Token::load(client.data())?.link(&inbox) } else { hub.url });
    if !(browser::is_allowed() && browser::open(&client.with_invitation(&inbox).await).await) {
        let (name, forward) = (channel.command_name(), browser::forwarding_command(hub.port, &hub.app_ports));
        if let Some(url) = &hub.away.public_url {
            remark!("No browser was opened. From another device, open {url}");
            remark!("The first time, that device needs the link that `{name} status` prints.");
            if !hub.app_ports.is_empty() {
                remark!("A running app is not shown there. To see it from another machine, first run: {forward}");
            }
        } else {
            remark!("No browser was opened. From another machine, first run: {forward}");
        }
        remark!("Or answer in this terminal, with `{name} inbox`.");
    }
    Ok(ExitCode::SUCCESS)
}

pub async fn stop(channel: Channel) -> anyhow::Result<ExitCode> {
    let was_running = Client::new(DataDir::locate(channel)?).stop_hub().await?;
    say!("{}", if was_running { "The hub has stopped. Its questions are kept." } else { "No hub is running." });
    Ok(ExitCode::SUCCESS)
}

pub async fn token(channel: Channel, command: TokenCommand) -> anyhow::Result<ExitCode> {
    let TokenCommand::Rotate = command;
    let client = Client::new(DataDir::locate(channel)?);
    Token::replace(client.data())?;
    client.reload_token().await?;
    let name = channel.command_name();
    say!("The token is replaced, and the old links no longer work. `{name} open` and `{name} status` give new ones.");
    Ok(ExitCode::SUCCESS)
}

pub async fn prune(channel: Channel, args: PruneArgs) -> anyhow::Result<ExitCode> {
    const DAY_MS: i64 = 24 * 60 * 60 * 1000;
    let ended_by = clock::now() - i64::from(args.older_than) * DAY_MS;
    let prune = Prune { ended_by, takes_unread: args.unread, is_dry_run: args.dry_run };
    let Pruned { deleted, kept_unread } = Client::new(DataDir::locate(channel)?).prune(prune).await?;
    let verb = if args.dry_run { "Would delete" } else { "Deleted" };
    say!("{verb} {} with their files.", counted(deleted, "finished question"));
    if kept_unread > 0 {
        say!("Kept {} that no agent has read; --unread deletes those too.", counted(kept_unread, "answer"));
    }
    Ok(ExitCode::SUCCESS)
}
