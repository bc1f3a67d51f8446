//! The routes of the preview's origin. It has no API, and what it serves about a question needs that question's key.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};

use super::access::Address;
use super::bundle;
use crate::Hub;
use crate::apps::routes::{holder, mock_up};

pub fn routes() -> Router<Arc<Hub>> {
    Router::new().route("/s/{id}", get(page)).route("/app/{id}", get(holder)).route("/mock-up/{id}", get(mock_up))
}

async fn page(State(hub): State<Arc<Hub>>, Extension(address): Extension<Address>) -> Response {
    bundle::page(hub, "frame/index.html", &policy(&address)).await
}

/// The agent's code runs here by design, so the policy limits where it can reach and not what it can run.
pub fn policy(address: &Address) -> String {
    format!(
        "default-src 'self' data: blob:; script-src 'self' blob: 'unsafe-inline' 'unsafe-eval'; \
         style-src 'self' 'unsafe-inline'; frame-src 'none'; object-src 'none'; frame-ancestors {}; base-uri 'none'; \
         form-action 'none'",
        address.origin(-1)
    )
}
