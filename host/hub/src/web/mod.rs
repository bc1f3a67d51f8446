//! The two origins: the shell with its API, and the preview frame with none.

pub mod access;
mod api;
pub mod bundle;
mod evidence;
pub mod frame;
mod history;
mod icon;
mod library;
mod rounds;
mod shell;
mod socket;
pub mod tunnel;

pub use bundle::Bundle;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::http::{HeaderName, HeaderValue, header};
use axum::response::Response;
use axum::routing::get;
use axum::serve::{Listener, ListenerExt};
use axum::{Router, middleware};
use tokio::net::TcpListener;

use super::ports::Ports;
use super::{Hub, apps};

pub async fn serve(hub: &Arc<Hub>, ports: Ports) -> anyhow::Result<()> {
    let origin = |listener: TcpListener, routes| {
        listen(listener.tap_io(|stream| drop(stream.set_nodelay(true))), app_of(hub, routes))
    };
    tokio::try_join!(origin(ports.shell, shell::routes(hub)), origin(ports.frame, frame_routes(hub)))?;
    Ok(())
}

fn frame_routes(hub: &Arc<Hub>) -> Router<Arc<Hub>> {
    frame::routes()
        .route_layer(middleware::from_fn_with_state(Arc::clone(hub), access::require_key))
        .route(apps::SCRIPT_PATH, get(apps::routes::mock_up_script))
}

/// One origin's routes, with all that both origins have.
fn app_of(hub: &Arc<Hub>, routes: Router<Arc<Hub>>) -> Router {
    routes
        .route("/static/{*name}", get(bundle::serve))
        .layer(middleware::from_fn_with_state(Arc::clone(hub), access::identify))
        .layer(middleware::from_fn(apps::refuse_proxied))
        .layer(middleware::map_response(add_common_headers))
        .with_state(Arc::clone(hub))
}

async fn listen(listener: impl Listener<Addr = SocketAddr>, app: Router) -> std::io::Result<()> {
    // axum tells who the peer is for any listener that is tapped.
    axum::serve(listener.tap_io(|_| {}), app.into_make_service_with_connect_info::<SocketAddr>()).await
}

async fn add_common_headers(mut response: Response) -> Response {
    let common = [
        // Gives the frame a process of its own, so that a module's endless loop cannot freeze the form.
        (HeaderName::from_static("origin-agent-cluster"), "?1"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
        // Whatever is not a page stays inert, even when it is opened as one.
        (
            header::CONTENT_SECURITY_POLICY,
            "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox",
        ),
    ];
    for (name, value) in common {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
