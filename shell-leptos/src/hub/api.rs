//! The hub's HTTP routes. Errors are worded for the person.

use leptos::prelude::window;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{RequestInit, Response};

use super::token;

const UNREACHABLE: &str = "The hub cannot be reached. Try again when it is back.";

pub async fn get(path: &str) -> Result<Value, String> {
    call(path, None).await
}

/// It goes through text, since the wasm already reads the core's types from that.
pub async fn get_as<T: DeserializeOwned>(path: &str) -> Option<T> {
    fetch(path, None).await.filter(|(status, _)| *status < 300).and_then(|(_, text)| serde_json::from_str(&text).ok())
}

pub async fn post(path: &str, body: &Value) -> Result<Value, String> {
    call(path, Some(body)).await
}

pub(super) async fn is_locked() -> bool {
    fetch("/api/access", None).await.is_some_and(|(status, _)| status == 401)
}

async fn call(path: &str, body: Option<&Value>) -> Result<Value, String> {
    let (status, text) = fetch(path, body).await.ok_or(UNREACHABLE)?;
    let reply: Value = serde_json::from_str(&text).unwrap_or_default();
    match (status, reply["error"].as_str()) {
        (..300, _) => Ok(reply),
        (_, Some(error)) => Err(error.to_owned()),
        // The hub words its own refusals, so these are a proxy's.
        (413, None) => Err("This is too large for the proxy in front of the hub.".to_owned()),
        (502..=504, None) => Err(UNREACHABLE.to_owned()),
        (_, None) => Err(text),
    }
}

async fn fetch(path: &str, body: Option<&Value>) -> Option<(u16, String)> {
    let request = RequestInit::new();
    if let Some(body) = body {
        request.set_method("POST");
        request.set_body(&body.to_string().into());
    }
    let response = JsFuture::from(window().fetch_with_str_and_init(&token::signed(path), &request)).await.ok()?;
    let response: Response = response.unchecked_into();
    Some((response.status(), JsFuture::from(response.text().ok()?).await.ok()?.as_string()?))
}
