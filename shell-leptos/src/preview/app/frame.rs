//! One life of the app's frame, from its element's creation to its removal.

use agentui_core::preview::Watchdog;
use agentui_core::preview::app::{FromApp, Target, ToApp};
use agentui_frame::port;
use js_sys::{Reflect, encode_uri_component};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::{Element, HtmlIFrameElement, MessageEvent, Window};

use crate::preview::guard::Code;
use crate::question::Session;

/// Our script says nothing this long.
const LONGEST_MESSAGE: usize = 256 * 1024;
const CONFINED: &str = "allow-scripts allow-same-origin";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = MessagePort)]
    type Line;

    #[wasm_bindgen(method, js_name = postMessage)]
    fn post(this: &Line, message: &str);
}

#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    /// By the id of its copy.
    MockUp(String),
    App {
        target: Target,
        offset: i32,
        pass: Option<String>,
    },
}

impl Source {
    pub fn code(&self) -> Code {
        match self {
            Self::MockUp(asset) => Code::by_agent(asset),
            Self::App { target, .. } => Code::app_at(&(target.origin() + &target.path)),
        }
    }
}

pub struct Frame {
    iframe: HtmlIFrameElement,
    /// A running app lies inside an empty page, whose policy keeps it to its own origin.
    is_held: bool,
    /// To the page that is in the frame, once our script there has started. Chromium keeps a message to another process's
    /// window until our own frame is drawn, and routes it through the browser. One to a port leaves at once.
    line: Option<Line>,
    pub origin: String,
    pub watchdog: Watchdog,
}

impl Frame {
    pub fn open(session: Session, source: &Source, path: &str, parent: &Element) -> Option<Self> {
        let iframe: HtmlIFrameElement = document().create_element("iframe").ok()?.unchecked_into();
        let about = format!("{}?key={}", *session.id.read_value(), *session.key.read_value());
        let (origin, address, title) = match source {
            Source::MockUp(_) => {
                iframe.set_name(&ToApp::frame_name(&session.definition.read().spec.preview, session.values()));
                iframe.set_attribute("sandbox", CONFINED).ok()?;
                (port::neighbour(1), format!("/mock-up/{about}"), "The mock-up")
            }
            Source::App { offset, pass, .. } => {
                iframe.set_attribute("allow", "clipboard-write").ok()?;
                let pass = pass.as_ref().map(|pass| format!("&pass={pass}")).unwrap_or_default();
                (port::neighbour(*offset), format!("/app/{about}&at={}{pass}", encode_uri_component(path)), "The app")
            }
        };
        iframe.set_title(title);
        iframe.set_src(&(port::neighbour(1) + &address));
        parent.append_child(&iframe).ok()?;
        let is_held = matches!(source, Source::App { .. });
        Some(Self { iframe, is_held, line: None, origin, watchdog: Watchdog::default() })
    }

    fn window(&self) -> Option<Window> {
        let outer = self.iframe.content_window()?;
        if !self.is_held {
            return Some(outer);
        }
        Reflect::get_u32(&outer, 0).ok().filter(|inner| !inner.is_undefined()).map(JsCast::unchecked_into)
    }

    pub fn post(&self, message: &ToApp) {
        if let (Some(line), Ok(text)) = (&self.line, serde_json::to_string(message)) {
            line.post(&text);
        }
    }

    pub fn read(&mut self, event: &MessageEvent) -> Option<FromApp> {
        let text = port::text_from(event, &self.window()?, &self.origin)?;
        if let Ok(line) = event.ports().get(0).dyn_into() {
            self.line = Some(line);
        }
        serde_json::from_str(Some(&text).filter(|text| text.len() <= LONGEST_MESSAGE)?).ok()
    }

    pub fn focus(&self) {
        self.window().map(|window| window.focus());
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        self.iframe.remove();
    }
}
