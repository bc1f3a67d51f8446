//! `agentui mcp`: the tools over stdio, in both protocol eras. It starts nothing until a tool needs it.

mod clients;
mod conversations;
mod prompts;
mod server;
mod transport;

use agentui_base::data_dir::DataDir;
use agentui_base::{Channel, logging, platform, runtime};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

/// `has_three` says whether this build can serve three.js to a preview.
pub fn serve(channel: Channel, has_three: bool) -> anyhow::Result<()> {
    let (input, output) = platform::streams::take_stdio()?;
    logging::init();
    let transport = transport::Stdio::new(input, output);
    let conversations = conversations::Conversations::new(DataDir::locate(channel)?, has_three);
    let server = server::Server::new(channel, conversations, transport.ended());
    runtime::block_on(async {
        match server.serve(transport).await {
            Ok(running) => Ok(running.waiting().await.map(drop)?),
            // Some clients start a process only to look at it.
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    })
}
