//! The routes behind the inbox's search. Hooks' cards are found only with the token.

use std::sync::Arc;

use agentui_core::history::Search;
use agentui_store::history;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};

use super::access::Peer;
use super::api::refusal;
use crate::Hub;

/// A POST, so that what is looked for stays out of a proxy's log.
pub async fn search(State(hub): State<Arc<Hub>>, Extension(peer): Extension<Peer>, body: Bytes) -> Response {
    match serde_json::from_slice::<Search>(&body) {
        Ok(search) => hub.search(search, peer.has_token).await.map(Json).into_response(),
        Err(error) => refusal(StatusCode::BAD_REQUEST, &format!("The body is not what this route takes: {error}")),
    }
}

pub async fn askers(State(hub): State<Arc<Hub>>, Extension(peer): Extension<Peer>) -> Response {
    hub.read_history(move |db| history::askers(db, peer.has_token)).await.map(Json).into_response()
}
