//! The page. This crate is also the one wasm bundle, so it links the preview frame and the core's exports.

mod app;
mod attention;
mod content;
mod control;
mod conversation;
mod dom;
mod focus;
mod hub;
mod icon;
mod inbox;
mod keys;
mod library;
mod parts;
mod pointer;
mod preview;
mod question;
mod reply;
mod route;
mod sight;
mod watched;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_name = startShell)]
pub fn start_shell() {
    console_error_panic_hook::set_once();
    if let Some(body) = leptos::prelude::document().body() {
        body.set_text_content(None);
        for (name, value) in agentui_core::motion::css_variables() {
            body.style().set_property(&name, &value).ok();
        }
    }
    hub::token::take_from_address(|| leptos::mount::mount_to_body(app::app));
}
