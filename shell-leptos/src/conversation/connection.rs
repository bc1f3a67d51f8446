//! The page's socket, and what has come over it. Closing it cancels nothing.

use agentui_core::conversation::{Command, Entry, News, Screen};
use agentui_core::limits::SOCKET_FRAME_BYTES;
use leptos::prelude::*;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{History, MessageEvent, WebSocket};

use super::{PATH, composer, transcript};
use crate::dom;
use crate::hub::{Hub, Link, token};

const TAB_KEY: &str = "agentui.tab";
const RETRY_MS: u32 = 500;
/// A browser does not say why a socket was refused. If the hub is there and keeps refusing, it is the token.
const MOST_REFUSALS: u32 = 3;

thread_local! {
    static TAB: String = claim_tab_key();
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Loading,
    Ready,
    Locked,
}

type Handler = Closure<dyn Fn(MessageEvent)>;

#[derive(Clone, Copy)]
pub struct Connection {
    pub stage: RwSignal<Stage>,
    pub screen: RwSignal<Screen>,
    pub entries: RwSignal<Vec<Entry>>,
    pub problem: RwSignal<Option<String>>,
    pub draft: RwSignal<String>,
    pub is_sending: RwSignal<bool>,
    /// Picked in the list for the conversation on show, and not yet sent to.
    pub picked_backend: RwSignal<Option<String>>,
    /// The person has asked for another conversation, so the browser's Back should return to this one.
    is_moving_on: StoredValue<bool>,
    hub: Hub,
    last_turn: StoredValue<String>,
    refusals: StoredValue<u32>,
    socket: StoredValue<Option<(WebSocket, Handler)>, LocalStorage>,
}

impl Connection {
    /// Lasts as long as the calling view.
    pub fn open(hub: Hub) -> Self {
        let connection = Self {
            stage: RwSignal::new(if token::is_known() { Stage::Loading } else { Stage::Locked }),
            screen: RwSignal::default(),
            entries: RwSignal::default(),
            problem: RwSignal::default(),
            draft: RwSignal::new(composer::saved_draft("")),
            is_sending: RwSignal::default(),
            picked_backend: RwSignal::default(),
            is_moving_on: StoredValue::default(),
            hub,
            last_turn: StoredValue::default(),
            refusals: StoredValue::default(),
            socket: StoredValue::new_local(None),
        };
        connection.connect();
        Effect::new(move || {
            if hub.link.get() == Link::Reconnecting {
                connection.start_over();
            }
        });
        let back_and_forward = window_event_listener(leptos::ev::popstate, move |_| {
            if let Some(id) = named_in_address() {
                connection.follow_address(id, Command::Browse);
            }
        });
        on_cleanup(move || {
            back_and_forward.remove();
            connection.socket.with_value(|socket| socket.iter().for_each(|(socket, _)| dom::hang_up(socket)))
        });
        connection
    }

    pub fn flag(self, test: fn(&Screen) -> bool) -> Memo<bool> {
        Memo::new(move |_| test(&self.screen.read()))
    }

    pub fn text(self, part: fn(&Screen) -> &String) -> Memo<String> {
        Memo::new(move |_| part(&self.screen.read()).clone())
    }

    pub fn send(self, command: &Command) {
        let frame = serde_json::to_string(command).unwrap_or_default();
        let socket = self.socket.with_value(|socket| socket.as_ref().map(|(socket, _)| socket.clone()));
        let problem = match socket.filter(|socket| socket.ready_state() == WebSocket::OPEN) {
            _ if frame.len() > SOCKET_FRAME_BYTES => {
                Some("The page sends up to 1 MB. Shorten this, or use a terminal.")
            }
            Some(socket) if socket.send_with_str(&frame).is_ok() => None,
            _ => Some("The hub cannot be reached. Try again when it is back."),
        };
        self.is_sending.set(problem.is_none() && matches!(command, Command::Send { .. }));
        self.problem.set(problem.map(str::to_owned));
        let moves_on = matches!(command, Command::Open(_) | Command::New | Command::Send { .. } | Command::Split(_));
        self.is_moving_on.set_value(moves_on);
    }

    fn connect(self) {
        if self.stage.try_get_untracked().is_none_or(|stage| stage == Stage::Locked) {
            return;
        }
        let address = token::socket_address(&TAB.with(|key| ["/ws/conversations/", key].concat()));
        let Ok(socket) = WebSocket::new(&address) else { return };
        let handler = Handler::new(move |event: MessageEvent| match event.type_().as_str() {
            "open" => self.greet(),
            "close" => self.retry(),
            _ => event
                .data()
                .as_string()
                .and_then(|text| serde_json::from_str(&text).ok())
                .into_iter()
                .for_each(|news| self.take(news)),
        });
        dom::listen_to_socket(&socket, Some(handler.as_ref().unchecked_ref()));
        self.socket.set_value(Some((socket, handler)));
    }

    fn greet(self) {
        self.refusals.set_value(0);
        let id = named_in_address().unwrap_or_default();
        let receipt = composer::saved_receipt(&id);
        self.follow_address(id, Command::Resume);
        if let Some(receipt) = receipt {
            self.send(&Command::Check(receipt));
        }
    }

    fn follow_address(self, id: String, if_none: Command) {
        self.send(&if id.is_empty() { if_none } else { Command::Open(id) });
        self.is_moving_on.set_value(false);
    }

    /// The hub's own socket has died, so this one may have too, without closing.
    fn start_over(self) {
        let socket = self.socket.with_value(|socket| socket.as_ref().map(|(socket, _)| socket.clone()));
        if let Some(socket) = socket.filter(|socket| socket.ready_state() == WebSocket::OPEN) {
            dom::hang_up(&socket);
            self.retry();
        }
    }

    fn retry(self) {
        self.is_sending.set(false);
        let refusals = if self.hub.link.get_untracked() == Link::Online { self.refusals.get_value() + 1 } else { 0 };
        self.refusals.set_value(refusals);
        if refusals > MOST_REFUSALS {
            self.stage.set(Stage::Locked);
        }
        dom::after(RETRY_MS, move || self.connect());
    }

    fn take(self, news: News) {
        match news {
            News::Screen(screen) => self.show(screen),
            News::List(entries) => self.entries.set(entries),
            News::Transcript(html) => transcript::replace(&html),
            News::Turn(html) => {
                transcript::append(&html);
                self.last_turn.set_value(html);
            }
            News::Rewrite(kept, rest) => self.last_turn.update_value(|html| {
                html.truncate(kept);
                html.push_str(&rest);
                transcript::rewrite_last(html);
            }),
            News::Sent => {
                self.is_sending.set(false);
                composer::edit(self, String::new());
                transcript::scroll_to_end();
            }
            News::WasSaved(receipt) => composer::settle(self, &receipt),
            News::Refused(message) => {
                self.is_sending.set(false);
                self.problem.set(Some(message));
            }
        }
    }

    fn show(self, screen: Screen) {
        let (is_other, has_other_backend) =
            self.screen.with_untracked(|shown| (shown.id != screen.id, shown.backend != screen.backend));
        if is_other {
            self.draft.set(composer::saved_draft(&screen.id));
            transcript::scroll_to_end();
        }
        if is_other || has_other_backend && self.picked_backend.read_untracked().as_ref() == Some(&screen.backend) {
            self.picked_backend.set(None);
        }
        if !screen.streaming && self.problem.read_untracked().as_deref() == Some(composer::STILL_REPLYING) {
            self.problem.set(None);
        }
        let path = [PATH, if screen.id.is_empty() { "" } else { "/" }, &screen.id].concat();
        let is_step = is_other && self.is_moving_on.try_update_value(std::mem::take) == Some(true);
        let write = if is_step { History::push_state_with_url } else { History::replace_state_with_url };
        window().history().and_then(|history| write(&history, &JsValue::NULL, "", Some(&path))).ok();
        self.screen.set(screen);
        if self.stage.get_untracked() != Stage::Ready {
            self.stage.set(Stage::Ready);
        }
    }
}

/// The conversation's id, which is empty for the list. `None` on any other page.
fn named_in_address() -> Option<String> {
    Some(location().pathname().ok()?.strip_prefix(PATH)?.trim_matches('/').to_owned())
}

/// The key is stored only between two loads, so a reload is the same surface and a duplicated tab is not.
fn claim_tab_key() -> String {
    let Ok(Some(storage)) = window().session_storage() else { return dom::unique_key() };
    let key = storage.get_item(TAB_KEY).ok().flatten().unwrap_or_else(dom::unique_key);
    storage.remove_item(TAB_KEY).ok();
    let kept = key.clone();
    let keep = Handler::new(move |_| drop(storage.set_item(TAB_KEY, &kept)));
    window().set_onpagehide(Some(keep.into_js_value().unchecked_ref()));
    key
}
