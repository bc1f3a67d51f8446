//! The routes of the preview's origin. It serves code and nothing about any question.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};

use super::access::Address;
use super::bundle;
use crate::Hub;

pub fn routes() -> Router<Arc<Hub>> {
    Router::new().route("/s/{id}", get(page))
}

async fn page(State(hub): State<Arc<Hub>>, Extension(address): Extension<Address>) -> Response {
    // The agent's code runs here by design, so the policy limits where it can reach and not what it can run.
    let policy = format!(
        "default-src 'self' data: blob:; script-src 'self' blob: 'unsafe-inline' 'unsafe-eval'; \
         style-src 'self' 'unsafe-inline'; frame-src 'none'; object-src 'none'; frame-ancestors {}; base-uri 'none'; \
         form-action 'none'",
        address.origin(-1)
    );
    bundle::page(hub, "frame/index.html", &policy).await
}
