//! The WebSocket, which reconnects for as long as the tab is open.

use agentui_core::backoff::{self, FIRST_MS, GROWTH, LONGEST_MS};
use agentui_core::wire::ToHub;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{MessageEvent, WebSocket};

use super::{Hub, Link, api, token};
use crate::dom;

type Handler = Closure<dyn Fn(MessageEvent)>;

#[derive(Clone, Copy)]
pub struct Socket {
    current: StoredValue<Option<(WebSocket, [Handler; 3])>, LocalStorage>,
    failures: StoredValue<u32>,
}

impl Socket {
    pub fn new() -> Self {
        Self { current: StoredValue::new_local(None), failures: StoredValue::new(0) }
    }

    pub fn open(self, hub: Hub) {
        let Ok(socket) = WebSocket::new(&token::socket_address("/ws")) else { return self.retry(hub) };
        let on_open = Handler::new(move |_| {
            self.failures.set_value(0);
            hub.on_open();
        });
        let on_message = Handler::new(move |event: MessageEvent| {
            if let Some(message) = event.data().as_string().and_then(|text| serde_json::from_str(&text).ok()) {
                hub.on_message(message);
            }
        });
        let on_close = Handler::new(move |_| self.retry(hub));
        socket.set_onopen(Some(on_open.as_ref().unchecked_ref()));
        socket.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        socket.set_onclose(Some(on_close.as_ref().unchecked_ref()));
        self.current.set_value(Some((socket, [on_open, on_message, on_close])));
    }

    fn retry(self, hub: Hub) {
        if hub.link.get_untracked() != Link::Locked {
            hub.link.set(Link::Reconnecting);
        }
        // A socket that fails does not say why.
        leptos::task::spawn_local(async move {
            if api::is_locked().await && hub.link.get_untracked() == Link::Reconnecting {
                hub.link.set(Link::Locked);
            }
        });
        let failures = self.failures.get_value();
        self.failures.set_value(failures.saturating_add(1));
        dom::after(backoff::delay_ms(failures, FIRST_MS, GROWTH, LONGEST_MS), move || self.open(hub));
    }

    pub fn send(self, message: &ToHub) {
        let Ok(text) = serde_json::to_string(message) else { return };
        self.current.with_value(|current| {
            let open = current.as_ref().filter(|(socket, _)| socket.ready_state() == WebSocket::OPEN);
            // The hub would hang up on a frame past its limit.
            if let Some((socket, _)) = open.filter(|_| text.len() <= agentui_core::limits::SOCKET_FRAME_BYTES) {
                socket.send_with_str(&text).ok();
            }
        });
    }
}
