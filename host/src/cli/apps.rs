//! `agentui apps`: the running apps that the person has allowed, and taking that back.

use std::process::ExitCode;

use agentui_base::Channel;
use agentui_base::data_dir::DataDir;
use agentui_base::plain_text::one_line;
use agentui_client::Client;
use agentui_protocol::AllowedApp;

use super::output::{remark, say};

const LONGEST_LINE: usize = 400;

#[derive(Debug, clap::Args)]
pub struct AppsArgs {
    /// Stop showing the app at this port, in every project, until you allow it again
    #[arg(long, value_name = "PORT")]
    withdraw: Option<u16>,
}

pub async fn run(channel: Channel, args: AppsArgs) -> anyhow::Result<ExitCode> {
    let client = Client::new(DataDir::locate(channel)?);
    let mut apps = client.allowed_apps().await?;
    if let Some(port) = args.withdraw {
        apps.retain(|app| app.port == port);
        anyhow::ensure!(
            !apps.is_empty(),
            "no app is allowed at port {port}; `{} apps` lists them",
            channel.command_name()
        );
        client.withdraw_app(port).await?;
        remark!("No longer allowed:");
    } else if apps.is_empty() {
        remark!("You have allowed no app.");
    }
    for AllowedApp { port, project } in apps {
        say!("{port:<5}  {}", one_line(&project, LONGEST_LINE));
    }
    Ok(ExitCode::SUCCESS)
}
