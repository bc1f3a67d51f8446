//! Trying a question's running app before the person is shown it, and the apps that they have allowed.

use std::time::Duration;

use agentui_core::read::Problems;
use agentui_core::spec::Spec;
use agentui_protocol::{AllowedApp, Request, Response};
use tokio::net::TcpStream;
use tokio::time::timeout;

use crate::control::done;
use crate::{CallError, Client};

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

impl Client {
    pub async fn allowed_apps(&self) -> Result<Vec<AllowedApp>, CallError> {
        match self.link.request(Request::AllowedApps).await? {
            Response::Apps(apps) => Ok(apps),
            other => Err(other.into()),
        }
    }

    pub async fn withdraw_app(&self, port: u16) -> Result<(), CallError> {
        done(self.link.request(Request::WithdrawApp { port }).await?)
    }
}
