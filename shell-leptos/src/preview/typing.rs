//! Code in a preview can take the focus by itself, and would then be given the rest of a sentence.

use agentui_core::desk::QUIET_MS;
use agentui_core::question::Timestamp;
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use crate::{dom, focus};

/// Nobody goes from a key to a click in less time.
const QUICKEST_REACH_MS: Timestamp = 250;

pub fn is_tab(key: &ev::KeyboardEvent) -> bool {
    key.key_code() == 9
}

/// Gives the focus back to the field that is being typed in, for as long as the calling view is on the page.
pub fn keep_focus() {
    // The field that the last key went to, and when.
    let typed_in = StoredValue::new_local(None::<(HtmlElement, Timestamp)>);
    let on_key = move |key: ev::KeyboardEvent| {
        let field = dom::target(&key).filter(|target| !is_tab(&key) && dom::is(target, focus::TEXT_FIELD));
        typed_in.set_value(field.map(|field| (field.unchecked_into(), dom::steady_now())));
    };
    let take_back = move || {
        let frame = document().active_element().filter(|focused| dom::is(focused, ".preview iframe"));
        let Some((frame, (field, at))) = frame.zip(typed_in.try_get_value().flatten()) else { return };
        let patience = if dom::is(&frame, ":hover") { QUICKEST_REACH_MS } else { QUIET_MS };
        if dom::steady_now() - at < patience {
            dom::after_redraw(move || focus::quietly(&field));
        }
    };
    let listeners = [
        window_event_listener(ev::keydown, on_key),
        window_event_listener(ev::blur, move |_| dom::after(0, take_back)),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
}
