//! The routes on the hub's own two ports that concern an app or a mock-up.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use agentui_base::runtime::off_thread;
use agentui_base::sync::lock;
use agentui_base::token::is_same_secret;
use agentui_conversation::config::Config;
use agentui_core::preview::app::{Availability, Showing, ToApp};
use agentui_core::question::{Question, Refusal};
use agentui_core::text::escape_html;
use agentui_store::{apps, assets};
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::{AppendHeaders, Html, IntoResponse, Response};
use axum::{Extension, Json};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::Deserialize;
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::{App, guard, html, script};
use crate::Hub;
use crate::board::BoardError;
use crate::web::access::{Address, Peer};
use crate::web::frame;

const PROBE_PATIENCE: Duration = Duration::from_secs(3);
/// All that an app needs, short of leading our page away.
const SANDBOX: &str = "allow-scripts allow-same-origin allow-forms allow-modals allow-downloads allow-pointer-lock \
    allow-popups allow-popups-to-escape-sandbox";

#[derive(Deserialize)]
pub struct Asking {
    /// The app that the page has on show, which an update may since have replaced.
    origin: String,
    /// True if the person pressed "Show this app", and false if they took that back.
    allow: Option<bool>,
}

#[derive(Deserialize)]
pub struct Opening {
    key: String,
    pass: Option<String>,
    /// The path to start at.
    at: Option<String>,
}

pub async fn availability(
    State(hub): State<Arc<Hub>>,
    Extension(peer): Extension<Peer>,
    Extension(browser): Extension<Address>,
    Path(id): Path<String>,
    body: Bytes,
) -> Result<Json<Availability>, BoardError> {
    let asking: Asking = serde_json::from_slice(&body).map_err(|error| super::refusal(error.to_string()))?;
    let app = hub.open_app(&id).await?.filter(|app| app.target.origin() == asking.origin).ok_or(Refusal::Stale)?;
    if asking.allow == Some(false) {
        hub.withdraw_app(Some(&app.project), app.target.port).await?;
        return Ok(Json(not_allowed(peer)));
    }
    // A tunnel carries only the hub's own two ports.
    let is_tunnelled = browser.origin(0).starts_with("https:");
    if is_tunnelled || !peer.is_loopback && !hub.offer_to_other_devices(&app).await {
        return Ok(Json(Availability::OnlyLocal));
    }
    if asking.allow == Some(true) {
        hub.allow_app(&app, peer).await?;
    }
    let is_allowed = apps::is_allowed(&hub.board().db, &app.project, app.target.port)?;
    app.is_allowed.store(is_allowed, Relaxed);
    if !is_allowed {
        return Ok(Json(not_allowed(peer)));
    }
    let is_running =
        matches!(timeout(PROBE_PATIENCE, TcpStream::connect(&app.target.addresses()[..])).await, Ok(Ok(_)));
    let needs_pass = !peer.is_loopback || hub.gate().requires_token;
    let (offset, pass) = (i32::from(app.port) - i32::from(hub.port), needs_pass.then(|| app.pass(&hub)));
    let missing_script = lock(&app.missing_script).take();
    Ok(Json(Availability::Showing(Showing { offset, pass, is_running, missing_script })))
}

fn not_allowed(peer: Peer) -> Availability {
    if peer.has_token { Availability::NeedsConsent } else { Availability::NeedsToken }
}

impl Hub {
    /// Listens for the app wherever the hub does, or stops doing so, as config.toml now says.
    async fn offer_to_other_devices(self: &Arc<Self>, app: &Arc<App>) -> bool {
        let data = self.data.clone();
        let is_offered =
            off_thread(move || Config::of_file(&data).is_ok_and(|config| config.shows_apps_remotely)).await;
        let _turn = self.apps.turn.lock().await;
        // With no door on loopback, the app has been closed meanwhile.
        if !is_offered || !app.has_door(Ipv4Addr::LOCALHOST.into()) {
            app.close_doors(|address| !address.is_loopback()).await;
            return is_offered;
        }
        let addresses = self.gate().addresses.clone();
        for address in addresses.into_iter().filter(|address| !app.has_door(*address)) {
            if let Err(error) = TcpListener::bind((address, app.port)).and_then(|bound| app.open_door(self, bound)) {
                tracing::debug!("cannot show an app at {address}: {error}");
            }
        }
        true
    }
}

/// An empty page around the app. Our own page's policy admits only the frame's origin, which keeps a module from
/// navigating anywhere else; this one admits only the app's.
pub async fn holder(
    State(hub): State<Arc<Hub>>,
    Extension(browser): Extension<Address>,
    Path(id): Path<String>,
    Query(opening): Query<Opening>,
    headers: HeaderMap,
) -> Result<Response, BoardError> {
    let question = opened_by(&hub, &id, &opening.key)?;
    let (target, app) = super::target_of(&question).zip(hub.app_of(&question)).ok_or(BoardError::Unknown)?;
    let origin = guard::origin_for(&headers, hub.port + 1, app.port);
    let source = address(&origin, &opening.at.unwrap_or(target.path));
    let cookie = opening.pass.and_then(|pass| Some((header::SET_COOKIE, guard::cookie_for(&hub, &app, &pass)?)));
    let name = ToApp::frame_name(&question.spec().preview, question.state.values.clone());
    let page = format!(
        "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><title>The app</title>\
         <style>html, body, iframe {{ display: block; width: 100%; height: 100%; margin: 0; border: 0 }}</style>\
         <iframe title=\"The app\" allow=\"clipboard-write\" \
         sandbox=\"{SANDBOX}\" name=\"{}\" src=\"{}\"></iframe>",
        escape_html(&name),
        escape_html(&source),
    );
    let policy = format!(
        "default-src 'none'; style-src 'unsafe-inline'; frame-src {origin}; frame-ancestors {}",
        browser.origin(-1)
    );
    Ok(([(header::CONTENT_SECURITY_POLICY, policy)], AppendHeaders(cookie), Html(page)).into_response())
}

/// `path` at `origin`, whatever the path holds.
fn address(origin: &str, path: &str) -> String {
    const NOT_IN_URL: &AsciiSet = &CONTROLS.add(b' ');
    format!("{origin}/{}", utf8_percent_encode(path.strip_prefix('/').unwrap_or(path), NOT_IN_URL))
}

/// An agent's HTML, under the policy of an agent's module.
pub async fn mock_up(
    State(hub): State<Arc<Hub>>,
    Extension(browser): Extension<Address>,
    Path(id): Path<String>,
    Query(opening): Query<Opening>,
) -> Result<Response, BoardError> {
    let asset = opened_by(&hub, &id, &opening.key)?.spec().preview.asset.clone().ok_or(BoardError::Unknown)?;
    let located = assets::find(&hub.board().db, &id, &asset)?.ok_or(BoardError::Unknown)?;
    let read = move || located.read(&hub.data).map(|file| html::with_tag(file.bytes, script::tag(script::PATH, "")));
    let page = off_thread(read).await.map_err(|_| BoardError::Unknown)?;
    Ok(([(header::CONTENT_SECURITY_POLICY, frame::policy(&browser))], Html(page)).into_response())
}

pub async fn mock_up_script(State(hub): State<Arc<Hub>>, Extension(browser): Extension<Address>) -> Response {
    script::serve(&hub, &browser.origin(-1)).await
}

/// The key is needed on loopback too, because other questions' modules share this origin.
fn opened_by(hub: &Hub, id: &str, key: &str) -> Result<Question, BoardError> {
    if is_same_secret(&hub.token().key_for(id), key) { hub.board().question(id) } else { Err(BoardError::Unknown) }
}
