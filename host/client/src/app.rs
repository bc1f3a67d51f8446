//! Trying a question's running app before the person is shown it.

use std::time::Duration;

use agentui_core::read::Problems;
use agentui_core::spec::Spec;
use tokio::net::TcpStream;
use tokio::time::timeout;

const PATIENCE: Duration = Duration::from_secs(5);

/// It connects and sends nothing, since the person has not yet allowed a request.
pub(crate) async fn try_out(spec: &Spec, can_reach_machine: bool) -> Result<(), Problems> {
    let Some(target) = spec.preview.target() else { return Ok(()) };
    // A model that may not read files may not find out which ports are open either.
    let problem = if !can_reach_machine {
        "a running app cannot be shown in this conversation".to_owned()
    } else if let Ok(Ok(_)) = timeout(PATIENCE, TcpStream::connect(&target.addresses()[..])).await {
        return Ok(());
    } else {
        format!("nothing is listening at {}. Start the dev server, check its port, and ask again", target.origin())
    };
    Err(Problems::one("preview.url", problem))
}
