//! The channel between the two origins, which are on neighbouring ports. The shell uses it too.

use agentui_core::preview::FromFrame;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Window};

use crate::dom::window;

#[wasm_bindgen]
extern "C" {
    type Recipient;

    // web-sys lacks the option that has the browser vouch for a gesture.
    #[wasm_bindgen(method, js_name = postMessage)]
    fn post(this: &Recipient, message: &str, options: &JsValue);
}

/// The origin `offset` ports from this page's own, which holds when ports are forwarded.
pub fn neighbour(offset: i32) -> String {
    let location = window().location();
    let (protocol, host) = (location.protocol().unwrap_or_default(), location.hostname().unwrap_or_default());
    // A browser leaves the scheme's own port out of an origin.
    let usual = if protocol == "https:" { 443 } else { 80 };
    match location.port().ok().and_then(|port| port.parse().ok()).unwrap_or(usual) + offset {
        port if port == usual => format!("{protocol}//{host}"),
        port => format!("{protocol}//{host}:{port}"),
    }
}

/// The text of a message, if it came from that window while it was at that origin.
pub fn text_from(event: &MessageEvent, sender: &Window, origin: &str) -> Option<String> {
    let is_theirs = event.origin() == origin && js_sys::Object::is(&event.source()?.into(), sender);
    event.data().as_string().filter(|_| is_theirs)
}

pub(crate) fn shell() -> Option<Window> {
    window().parent().ok()?
}

pub(crate) fn send(message: &FromFrame) {
    let (Some(shell), Ok(text)) = (shell(), serde_json::to_string(message)) else { return };
    let options = object(&[("targetOrigin", neighbour(-1).into()), ("includeUserActivation", true.into())]);
    shell.unchecked_ref::<Recipient>().post(&text, &options);
}

pub(crate) fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = js_sys::Object::new();
    for (key, value) in fields {
        let _ = js_sys::Reflect::set(&object, &(*key).into(), value);
    }
    object.into()
}
