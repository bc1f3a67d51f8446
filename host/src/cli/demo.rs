//! `agentui demo`: plays the agent, with real questions about this project.

use std::process::ExitCode;

use agentui_base::data_dir::DataDir;
use agentui_base::{Channel, id};
use agentui_client::{Client, Waited};
use agentui_core::question::Wake;
use agentui_protocol::Wait;

use super::output::{remark, say};
use super::written::Written;

const EXAMPLES: [&str; 5] = [
    include_str!("../../../examples/choice.json"),
    include_str!("../../../examples/tune.json"),
    include_str!("../../../examples/sample.json"),
    include_str!("../../../examples/diff.json"),
    include_str!("../../../examples/compare.json"),
];

#[derive(Debug, clap::Args)]
pub struct DemoArgs {
    /// Return once the questions are open, and leave them in the inbox
    #[arg(long)]
    no_wait: bool,
}

pub async fn run(channel: Channel, args: DemoArgs) -> anyhow::Result<ExitCode> {
    let (client, caller) = (Client::new(DataDir::locate(channel)?), super::caller("Demo")?);
    let mut open = Vec::new();
    for example in EXAMPLES {
        let written = Written::of(serde_json::from_str(example)?);
        open.push(written.ask(&id::for_question(), &client, &caller, false).await?.id);
    }
    remark!("{} questions are waiting for you at", open.len());
    super::hub::open(channel, false).await?;
    if args.no_wait {
        return Ok(ExitCode::SUCCESS);
    }

    remark!("Each answer is printed here as an agent would get it. Ctrl-C withdraws the rest.");
    tokio::select! {
        printed = print_answers(&client, &mut open) => printed?,
        _ = tokio::signal::ctrl_c() => {}
    }
    for id in open {
        if client.close(&id, false).await?.has_words() {
            say!("{:#}", agentui_tools::wait::about_one(&*client.read(&id, 0).await?).json);
        }
        client.confirm(client.peek(&id).await.and_then(|standing| standing.ending_delivery())).await;
    }
    Ok(ExitCode::SUCCESS)
}

async fn print_answers(client: &Client, open: &mut Vec<String>) -> anyhow::Result<()> {
    while !open.is_empty() {
        let wait = Wait { id: None, since: None, wakes: Some(vec![Wake::Finalize]), timeout_ms: 240_000 };
        match client.wait(wait).await? {
            Waited::One(progress) if progress.standing.ending.is_some() => {
                say!("{:#}", agentui_tools::wait::about_one(&progress).json);
                client.confirm(progress.standing.ending_delivery()).await;
                open.retain(|id| *id != progress.standing.id);
            }
            // They have been pruned.
            Waited::Several(left) if left.is_empty() => open.clear(),
            Waited::One(_) | Waited::Several(_) => {}
            Waited::HubStopped => anyhow::bail!("the hub was stopped; the questions are kept"),
        }
    }
    Ok(())
}
