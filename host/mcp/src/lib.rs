//! `agentui mcp`: the tools over stdio, in both protocol eras. It starts nothing until a tool needs it.

mod clients;
mod server;
mod transport;

use agentui_base::data_dir::DataDir;
use agentui_base::{Channel, logging, platform, runtime};
use agentui_client::{AGENT_ID_VARIABLE, Client};
use agentui_tools::Toolbox;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

/// `has_three` says whether this build can serve three.js to a preview.
pub fn serve(channel: Channel, has_three: bool) -> anyhow::Result<()> {
    let (input, output) = platform::process::take_stdio()?;
    logging::init();
    let transport = transport::Stdio::new(input, output);
    let data = DataDir::locate(channel)?;
    let client = match std::env::var(AGENT_ID_VARIABLE) {
        Ok(id) if !id.is_empty() => Client::with_id(data, &id),
        Ok(_) | Err(_) => Client::new(data),
    };
    let server = server::Server::new(channel, Toolbox::new(client, has_three), transport.ended());
    runtime::block_on(async {
        match server.serve(transport).await {
            Ok(running) => Ok(running.waiting().await.map(drop)?),
            // Some clients start a process only to look at it.
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    })
}
