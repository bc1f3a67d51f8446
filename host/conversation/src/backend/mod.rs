//! The models and agents that can answer a prompt.

mod acp;
pub mod command;
pub mod http;
mod program;
mod request;

use std::sync::Arc;

use futures_util::future::BoxFuture;

use super::reply::Reply;

pub use acp::Acp;
pub use command::Command;
pub use http::{Api, Endpoint, Http};
pub use program::Program;
pub use request::Request;

pub trait Backend: Send + Sync {
    /// The kind, and the address or program. Never a secret.
    fn describe(&self) -> String;

    /// False if that is known before the backend is started.
    fn takes_images(&self) -> bool {
        true
    }

    /// Writes one turn's answer to `reply`. Once `reply.stopped()` resolves it must clean up and return soon.
    fn stream<'a>(
        &'a self,
        request: &'a Request,
        reply: &'a Arc<Reply>,
    ) -> BoxFuture<'a, Result<Completion, BackendError>>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Completion {
    Finished,
    TokenLimit,
    Stopped,
}

#[derive(Debug)]
pub struct BackendError {
    pub message: String,
    /// Whatever text came is a complaint or was withdrawn, so the turn must not be sent again.
    pub rejected: bool,
}

impl BackendError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), rejected: false }
    }

    pub fn rejected(message: impl Into<String>) -> Self {
        Self { message: message.into(), rejected: true }
    }
}
