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
    let name = channel.command_name();
    if visit.has_outgoing {
        remark!("{name}: something that you sent has not reached the hub. It is kept, and `{name} inbox` sends it.");
    } else if visit.has_drafts {
        remark!("{name}: the agent does not have what you wrote and did not send. It is kept for `{name} inbox`.");
    }
    Ok(match visit.left {
        Left::Ended | Left::Postponed => ExitCode::SUCCESS,
        Left::Interrupted => EXIT_INTERRUPTED.into(),
        Left::Signalled(code) => code.into(),
    })
}
