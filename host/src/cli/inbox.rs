//! `agentui inbox`.

use std::process::ExitCode;

use agentui_base::Channel;
use agentui_base::data_dir::DataDir;
use agentui_client::Client;
use agentui_terminal::Left;

use super::output::remark;

const EXIT_INTERRUPTED: u8 = 130;

pub async fn run(channel: Channel) -> anyhow::Result<ExitCode> {
    let visit = agentui_terminal::show_inbox(&Client::new(DataDir::locate(channel)?)).await?;
    if visit.has_outgoing {
        let name = channel.command_name();
        remark!("{name}: something that you sent has not reached the hub. It is kept, and `{name} inbox` sends it.");
    }
    Ok(match visit.left {
        Left::Ended | Left::Postponed => ExitCode::SUCCESS,
        Left::Interrupted => EXIT_INTERRUPTED.into(),
        Left::Signalled(code) => code.into(),
    })
}
