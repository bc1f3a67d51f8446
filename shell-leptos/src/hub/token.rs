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
        let is_kept_one_good = match kept {
            Some(kept) => is_good(&kept).await,
            None => false,
        };
        if !is_kept_one_good {
            dom::store(STORAGE_KEY, Some(&offered));
        }
        start();
    });
}

/// Loads this page again with the token of a link that was pasted, or says why it cannot.
pub async fn take_from_link(link: &str) -> Result<(), &'static str> {
    let token = link.rsplit("token=").next().and_then(|rest| rest.split(['&', '#']).next()).unwrap_or_default().trim();
    if is_good(token).await {
        dom::store(STORAGE_KEY, Some(&token.to_owned()));
        location().reload().ok();
        Ok(())
    } else if link.contains("token=") {
        Err("The hub did not take this link. It may be cut short or out of date, or the hub may have stopped.")
    } else {
        Err("This link has no token. Paste the whole of the one that has “?token=” in it.")
    }
}

/// This socket is the one route that wants the token even from this machine. Opening it does nothing else.
async fn is_good(token: &str) -> bool {
    let address = socket_origin() + &with_token("/ws/conversations/token-check", token);
    let Ok(socket) = WebSocket::new(&address) else { return false };
    let outcome = JsFuture::from(Promise::new(&mut |settle, _| dom::listen_to_socket(&socket, Some(&settle)))).await;
    dom::hang_up(&socket);
    outcome.is_ok_and(|event| event.unchecked_into::<Event>().type_() == "open")
}

pub fn is_known() -> bool {
    dom::load::<String>(STORAGE_KEY).is_some()
}

/// `path`, with the token if there is one.
pub(super) fn signed(path: &str) -> String {
    dom::load(STORAGE_KEY).map_or_else(|| path.to_owned(), |token: String| with_token(path, &token))
}

fn with_token(path: &str, token: &str) -> String {
    let separator = if path.contains('?') { '&' } else { '?' };
    format!("{path}{separator}token={}", js_sys::encode_uri_component(token))
}

pub fn socket_address(path: &str) -> String {
    socket_origin() + &signed(path)
}

fn socket_origin() -> String {
    location().origin().unwrap_or_default().replacen("http", "ws", 1)
}
