//! The routes of the origin that the person uses.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Router};

use super::access::{self, Address, Peer};
use super::{api, bundle, evidence, history, icon, library, rounds, socket};
use crate::{Hub, apps, conversations};

pub fn routes(hub: &Arc<Hub>) -> Router<Arc<Hub>> {
    let admitted = Router::new()
        .route("/ws", get(socket::upgrade))
        .route("/ws/conversations/{tab}", get(conversations::upgrade))
        .route("/api/access", get(StatusCode::NO_CONTENT))
        .route("/api/session/{id}/answer", post(api::answer))
        .route("/api/session/{id}/dismiss", post(api::dismiss))
        .route("/api/session/{id}/listing/{layout}/{digest}/{part}/{chunk}", get(evidence::chunk))
        .route("/api/session/{id}/rounds", get(rounds::list))
        .route("/api/session/{id}/view", get(rounds::view))
        .route("/api/session/{id}/view/{layout}/{digest}/{part}/{chunk}", get(rounds::chunk))
        .route("/api/session/{id}/source", post(rounds::source))
        .route("/api/session/{id}/app", post(apps::routes::availability))
        .route("/api/fence", post(evidence::fence))
        .route(
            "/api/session/{id}/image",
            post(evidence::attach).layer(DefaultBodyLimit::max(2 * agentui_core::limits::COMMENT_IMAGE_BYTES)),
        )
        .route("/api/history", post(history::search))
        .route("/api/history/askers", get(history::askers))
        .route("/api/library", get(library::list))
        .route("/api/library/{verb}", post(library::act))
        .route_layer(from_fn_with_state(Arc::clone(hub), access::require_admission))
        .layer(DefaultBodyLimit::max(agentui_core::limits::SOCKET_FRAME_BYTES))
        .layer(map_response(api::name_the_limit));
    let images = get(api::asset).route_layer(from_fn_with_state(Arc::clone(hub), access::require_key));
    admitted
        .route("/asset/{question}/{id}", images)
        .route("/apple-touch-icon.png", get(icon::serve))
        .route("/", get(page))
        .route("/conversations", get(page))
        .route("/conversations/{id}", get(page))
        .route("/history", get(page))
        .route("/library", get(page))
        .route("/s/{id}", get(page))
}

/// The page is only code, so it is sent even with a refusal: it may have the token in its storage.
async fn page(
    State(hub): State<Arc<Hub>>,
    Extension(address): Extension<Address>,
    Extension(peer): Extension<Peer>,
) -> Response {
    // `frame-src` is also what stops the preview frame from navigating anywhere else.
    let policy = format!(
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; style-src-attr 'unsafe-inline'; \
         img-src 'self' data:; connect-src 'self'; worker-src blob:; frame-src {}; frame-ancestors 'none'; base-uri 'none'; \
         manifest-src 'self'; form-action 'none'",
        address.origin(1)
    );
    let mut response = bundle::page(Arc::clone(&hub), "shell/index.html", &policy).await;
    if !peer.is_admitted(&hub) {
        *response.status_mut() = StatusCode::UNAUTHORIZED;
    }
    response
}
