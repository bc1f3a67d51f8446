//! The hub's token. It is kept in this origin's storage, because a cookie would go to every port on the host.

use js_sys::Promise;
use leptos::prelude::{location, window};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Event, UrlSearchParams, WebSocket};

use crate::dom;

const STORAGE_KEY: &str = "agentui:token";

/// Moves the token out of the address, so that it stays out of bookmarks and screenshots, and then calls `start`.
pub fn take_from_address(start: impl FnOnce() + 'static) {
    let query = location().search().unwrap_or_default();
    let offered = UrlSearchParams::new_with_str(&query).ok().and_then(|query| query.get("token"));
    if !query.is_empty() {
        let path = location().pathname().unwrap_or_default();
        window().history().and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&path))).ok();
    }
    let kept = dom::load::<String>(STORAGE_KEY);
    let Some(offered) = offered.filter(|offered| kept.as_ref() != Some(offered)) else { return start() };
    wasm_bindgen_futures::spawn_local(async move {
        // The link may be an old one, from before the token was rotated.
        if kept.is_none() || !is_kept_one_good().await {
            dom::store(STORAGE_KEY, Some(&offered));
        }
        start();
    });
}

/// Loads this page again with the token of a link that was pasted.
pub fn take_from_link(link: &str) {
    let token = link.rsplit("token=").next().unwrap_or_default().trim();
    location().set_search(&format!("token={}", js_sys::encode_uri_component(token))).ok();
}

/// This socket is the one route that wants the token even from this machine. Opening it does nothing else.
async fn is_kept_one_good() -> bool {
    let Ok(socket) = WebSocket::new(&socket_address("/ws/conversations/token-check")) else { return false };
    let outcome = JsFuture::from(Promise::new(&mut |settle, _| dom::listen_to_socket(&socket, Some(&settle)))).await;
    dom::hang_up(&socket);
    outcome.is_ok_and(|event| event.unchecked_into::<Event>().type_() == "open")
}

pub fn is_known() -> bool {
    dom::load::<String>(STORAGE_KEY).is_some()
}

/// `path`, with the token if there is one.
pub(super) fn signed(path: &str) -> String {
    let separator = if path.contains('?') { '&' } else { '?' };
    let with = |token: String| format!("{path}{separator}token={}", js_sys::encode_uri_component(&token));
    dom::load(STORAGE_KEY).map_or_else(|| path.to_owned(), with)
}

pub fn socket_address(path: &str) -> String {
    location().origin().unwrap_or_default().replacen("http", "ws", 1) + &signed(path)
}
