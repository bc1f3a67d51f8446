//! Why a call gave no result.

use agentui_core::read::Problems;
use agentui_protocol::{HubError, Response};
use anyhow::anyhow;

#[derive(Debug, thiserror::Error)]
pub enum CallError {
    /// The caller can correct these and call again.
    #[error("{0}")]
    Invalid(#[from] Problems),
    #[error("no question has this id")]
    UnknownQuestion,
    #[error("The hub was stopped just now. Call again to restart it.")]
    HubStopped,
    #[error("{0:#}")]
    Other(#[from] anyhow::Error),
}

/// For a response that is not the one that the request hoped for.
impl From<Response> for CallError {
    fn from(response: Response) -> Self {
        match response {
            Response::Failed(HubError::UnknownQuestion) => Self::UnknownQuestion,
            Response::Failed(HubError::Invalid(problems)) => Self::Invalid(problems),
            Response::Failed(error @ HubError::Internal(_)) => Self::Other(error.into_problems().into()),
            Response::Refused(problems) => Self::Other(problems.into()),
            Response::Stopped => Self::HubStopped,
            other => Self::Other(anyhow!("The hub gave an unexpected response: {other:?}")),
        }
    }
}
