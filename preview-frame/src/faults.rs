//! Tells the shell of everything that a module throws or rejects.

use std::cell::RefCell;

use agentui_core::preview::FromFrame;
use agentui_core::preview::fault::Fault;
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, Event};

use crate::dom::{listen, property, window};
use crate::port;

#[wasm_bindgen]
extern "C" {
    /// Raises the window's `error` event, which alone knows the line of a syntax error.
    #[wasm_bindgen(js_name = reportError)]
    pub fn raise(error: JsValue);

    #[wasm_bindgen(catch, js_name = String)]
    fn stringify(value: &JsValue) -> Result<String, JsValue>;
}

thread_local! {
    static LAST: RefCell<Option<Fault>> = const { RefCell::new(None) };
}

pub fn watch(module_url: &str) {
    let url = module_url.to_owned();
    listen(&window(), "error", move |event: Event| {
        // A picture that fails to load raises a plain event, and a busy ResizeObserver a harmless one.
        let thrown = event.dyn_ref::<ErrorEvent>().filter(|event| !event.message().starts_with("ResizeObserver"));
        if let Some(event) = thrown {
            report_thrown(&event.error(), &format!("{}:{}:{}", event.filename(), event.lineno(), event.colno()), &url);
        }
    });
    let url = module_url.to_owned();
    listen(&window(), "unhandledrejection", move |event: Event| report_thrown(&property(&event, "reason"), "", &url));
}

pub fn describe(error: &JsValue) -> String {
    let is_plain = error.is_object() && !error.is_instance_of::<js_sys::Error>();
    let json = is_plain.then(|| js_sys::JSON::stringify(error).ok()?.as_string()).flatten();
    json.or_else(|| stringify(error).ok()).unwrap_or_else(|| "The preview threw a value with no text.".to_owned())
}

fn report_thrown(error: &JsValue, place: &str, module_url: &str) {
    let stack = property(error, "stack").as_string().unwrap_or_default();
    report(Fault::thrown(&describe(error), &stack, place, module_url));
}

pub fn has_reported() -> bool {
    LAST.with_borrow(Option::is_some)
}

pub fn report(fault: Fault) {
    if !LAST.replace(Some(fault.clone())).is_some_and(|last| last.is_repeated_by(&fault)) {
        port::send(&FromFrame::Error(fault));
    }
}
