//! Searching past questions.

use agentui_base::token::Token;
use agentui_core::history::{Found, Search};
use agentui_protocol::{Request, Response};

use crate::{CallError, Client};

impl Client {
    /// Only a person's command gives the token, which also finds hooks' cards.
    pub async fn search(&self, search: Search, token: Option<&Token>) -> Result<Found, CallError> {
        let token = token.map(|token| token.secret().to_owned());
        // The first search after an upgrade waits until every old question is indexed.
        match self.link.request_long(Request::Search { search, token }).await? {
            Response::Found(found) => Ok(found),
            other => Err(other.into()),
        }
    }

    /// Each project's folder with each agent that has asked there.
    pub async fn askers(&self, token: &Token) -> Result<Vec<(String, String)>, CallError> {
        match self.link.request_long(Request::Askers { token: token.secret().to_owned() }).await? {
            Response::Askers(askers) => Ok(askers),
            other => Err(other.into()),
        }
    }
}
