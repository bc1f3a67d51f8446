//! The static files: embedded at build time, or read from `AGENT_UI_WEB_DIR`.

use std::io::Read;
use std::path::Component;
use std::sync::Arc;

use agentui_base::clock;
use agentui_base::runtime::off_thread;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::Hub;

/// The page that was built into the binary.
pub struct Bundle {
    /// A hash of every file.
    pub version: &'static str,
    /// Names in order, each with its gzipped bytes.
    pub files: &'static [(&'static str, &'static [u8])],
}

const WASM: &str = "agentui-shell_bg.wasm";

fn embedded(hub: &Hub, name: &str) -> Option<&'static [u8]> {
    let files = hub.bundle.files;
    files.binary_search_by_key(&name, |(name, _)| name).ok().map(|index| files[index].1)
}

/// Changes whenever the page does, which tells open tabs to reload.
pub fn version(hub: &Hub) -> String {
    let rebuilt = hub.settings.web_dir.as_ref().and_then(|dir| dir.join(WASM).metadata().ok()?.modified().ok());
    rebuilt.map_or_else(|| hub.bundle.version.to_owned(), |time| clock::millis(time).to_string())
}

/// The folder that stands in for an embedded file. three.js is no part of the page's build, so it is never there.
fn folder_of<'a>(hub: &'a Hub, name: &str) -> Option<&'a std::path::Path> {
    hub.settings.web_dir.as_deref().filter(|_| !name.starts_with("three/"))
}

pub fn read(hub: &Hub, name: &str) -> Option<Vec<u8>> {
    if let Some(dir) = folder_of(hub, name) {
        let stays_inside = std::path::Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        return stays_inside.then(|| std::fs::read(dir.join(name)).ok())?;
    }
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(embedded(hub, name)?).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// One of the two HTML pages, under its content security policy.
pub async fn page(hub: Arc<Hub>, name: &'static str, policy: &str) -> Response {
    let headers = [(header::CONTENT_TYPE, "text/html; charset=utf-8"), (header::CONTENT_SECURITY_POLICY, policy)];
    off_thread(move || read(&hub, name)).await.map_or_else(not_found, |html| (headers, html).into_response())
}

pub async fn serve(State(hub): State<Arc<Hub>>, Path(name): Path<String>, request: HeaderMap) -> Response {
    let media_type = match name.rsplit('.').next() {
        Some("js" | "mjs") => "text/javascript; charset=utf-8",
        Some("wasm") => "application/wasm",
        Some("css") => "text/css; charset=utf-8",
        Some("webmanifest") => "application/manifest+json",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    let content_type = [(header::CONTENT_TYPE, media_type)];
    let asks = |name, wanted: &str| {
        request.get(name).and_then(|value| value.to_str().ok()).is_some_and(|value| value.contains(wanted))
    };
    match embedded(&hub, &name).filter(|_| folder_of(&hub, &name).is_none() && asks(header::ACCEPT_ENCODING, "gzip")) {
        Some(gzipped) => {
            let tag = format!("\"{}\"", hub.bundle.version);
            let caching = [(header::ETAG, tag.as_str()), (header::CACHE_CONTROL, "no-cache")];
            if asks(header::IF_NONE_MATCH, hub.bundle.version) {
                return (StatusCode::NOT_MODIFIED, caching).into_response();
            }
            (content_type, caching, [(header::CONTENT_ENCODING, "gzip")], gzipped).into_response()
        }
        None => off_thread(move || read(&hub, &name))
            .await
            .map_or_else(not_found, |bytes| (content_type, bytes).into_response()),
    }
}

fn not_found() -> Response {
    (StatusCode::NOT_FOUND, "There is no such file.").into_response()
}
