//! The one script that goes into an app.

use std::sync::Arc;

use agentui_base::runtime::off_thread;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::Hub;
use crate::web::bundle;

pub const PATH: &str = "/__agentui/app.js";
/// In `preview-frame/web/app`, each after those that it imports.
const MODULES: [&str; 10] =
    ["link", "sheets", "checks", "sources", "following", "describe", "overlay", "marks", "pointing", "main"];

pub fn tag(address: &str, nonce: &str) -> String {
    format!("<script src=\"{address}\" nonce=\"{nonce}\"></script>")
}

/// It is written as modules and served as one classic script, since only that can run before the app's own.
pub async fn serve(hub: &Arc<Hub>, page_origin: &str) -> Response {
    let hub = Arc::clone(hub);
    let read = move || MODULES.map(|name| bundle::read(&hub, &format!("frame/app/{name}.js"))).into_iter().collect();
    let Some(modules): Option<Vec<Vec<u8>>> = off_thread(read).await else {
        return (StatusCode::NOT_FOUND, "There is no such file.").into_response();
    };
    let joined = String::from_utf8_lossy(&modules.concat()).into_owned();
    let lines = joined.lines().filter(|line| !line.starts_with("import "));
    let body = lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect::<Vec<_>>().join("\n");
    let script = format!("((PAGE_ORIGIN) => {{\n\"use strict\";\n{body}\n}})({});\n", json!(page_origin));
    ([(header::CONTENT_TYPE, "text/javascript; charset=utf-8"), (header::CACHE_CONTROL, "no-store")], script)
        .into_response()
}
