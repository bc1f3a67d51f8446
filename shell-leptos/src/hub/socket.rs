//! The WebSocket. The desk decides when to open it and when to give it up.

use agentui_core::desk::Event;
use agentui_core::wire::{ToHub, ToTab};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{MessageEvent, WebSocket};

use super::{Hub, api, token};
use crate::dom;

type Handler = Closure<dyn Fn(MessageEvent)>;

#[derive(Clone, Copy)]
pub struct Socket(StoredValue<Option<(WebSocket, Handler)>, LocalStorage>);

impl Socket {
    pub fn new() -> Self {
        Self(StoredValue::new_local(None))
    }

    pub fn open(self, hub: Hub) {
        self.hang_up();
        let Ok(socket) = WebSocket::new(&token::socket_address("/ws")) else { return };
        let handler = Handler::new(move |event: MessageEvent| match event.type_().as_str() {
            "open" => {
                hub.tell(Event::Connected);
                crate::attention::report_permission(hub);
            }
            "close" => {
                hub.tell(Event::Disconnected);
                // A socket that fails does not say why.
                leptos::task::spawn_local(async move {
                    if api::is_locked().await {
                        hub.tell(Event::Locked);
                    }
                });
            }
            _ => {
                let Some(message) = event.data().as_string().and_then(|text| serde_json::from_str(&text).ok()) else {
                    return;
                };
                if matches!(message, ToTab::Hello { .. }) {
                    hub.now.set(dom::now());
                }
                hub.tell(Event::Heard(Box::new(message)));
            }
        });
        dom::listen_to_socket(&socket, Some(handler.as_ref().unchecked_ref()));
        self.0.set_value(Some((socket, handler)));
    }

    pub fn hang_up(self) {
        self.0.with_value(|current| current.iter().for_each(|(socket, _)| dom::hang_up(socket)));
    }

    pub fn send(self, message: &ToHub) {
        let Ok(text) = serde_json::to_string(message) else { return };
        self.0.with_value(|current| {
            let open = current.as_ref().filter(|(socket, _)| socket.ready_state() == WebSocket::OPEN);
            // The hub would hang up on a frame past its limit.
            if let Some((socket, _)) = open.filter(|_| text.len() <= agentui_core::limits::SOCKET_FRAME_BYTES) {
                socket.send_with_str(&text).ok();
            }
        });
    }
}
