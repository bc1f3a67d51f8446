//! Requests about the hub itself, and not about one question.

use agentui_protocol::away::Attempt;
use agentui_protocol::{Handover, HubStatus, Prune, Pruned, Request, Response};

use crate::{CallError, Client};

impl Client {
    /// `None` if no hub is running.
    pub async fn hub_status(&self) -> Option<HubStatus> {
        match self.link.request_if_running(Request::Status).await? {
            Response::Status(hub) => Some(hub),
            _ => None,
        }
    }

    pub async fn start_hub(&self) -> Result<HubStatus, CallError> {
        match self.link.request(Request::Status).await? {
            Response::Status(hub) => Ok(hub),
            other => Err(other.into()),
        }
    }

    /// Call this before opening the store. Migrating it under a hub of an earlier release would break that hub.
    pub async fn replace_outdated_hub(&self) -> Result<(), CallError> {
        // The database is looked at only if a hub is running, since even a look can leave files beside it.
        if self.hub_status().await.is_some()
            && self.off_thread(|client| agentui_store::is_outdated(client.data())).await
        {
            self.start_hub().await?;
        }
        Ok(())
    }

    /// Ends the hub and waits until it has gone. False if none was running.
    pub async fn stop_hub(&self) -> anyhow::Result<bool> {
        self.link.stop().await
    }

    pub async fn hand_over(&self, handover: Handover) -> Result<(), CallError> {
        done(self.link.request(Request::Handover(handover)).await?)
    }

    /// Has a running hub take up a token that was just replaced.
    pub async fn reload_token(&self) -> Result<(), CallError> {
        self.link.request_if_running(Request::ReloadToken).await.map_or(Ok(()), done)
    }

    /// `url` with a code that gives the token to the first browser that opens it.
    pub async fn with_invitation(&self, url: &str) -> String {
        match self.link.request_if_running(Request::Invite).await {
            Some(Response::Invitation(code)) => format!("{url}?invitation={code}"),
            _ => url.to_owned(),
        }
    }

    pub async fn test_notifying(&self) -> Result<Vec<Attempt>, CallError> {
        match self.link.request(Request::TestNotifying).await? {
            Response::Notified(attempts) => Ok(attempts),
            other => Err(other.into()),
        }
    }

    pub async fn prune(&self, prune: Prune) -> Result<Pruned, CallError> {
        match self.link.request_long(Request::Prune(prune)).await? {
            Response::Pruned(pruned) => Ok(pruned),
            other => Err(other.into()),
        }
    }
}

pub(crate) fn done(response: Response) -> Result<(), CallError> {
    match response {
        Response::Done => Ok(()),
        other => Err(other.into()),
    }
}
