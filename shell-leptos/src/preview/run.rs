//! One life of the frame, from its element's creation to its removal.

use std::sync::Arc;

use agentui_core::desk::Act;
use agentui_core::preview::fault::Fault;
use agentui_core::preview::{Admitted, Alarm, FromFrame, Gate, ToFrame, Watchdog};
use agentui_core::question::{Definition, Input};
use agentui_core::values::Values;
use agentui_frame::port;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, HtmlIFrameElement, MessageEvent};

use super::guard::Guard;
use super::notice::Status;
use crate::dom;
use crate::question::Session;

pub struct Run {
    session: Session,
    definition: Arc<Definition>,
    status: RwSignal<Status>,
    guard: Guard,
    iframe: HtmlIFrameElement,
    origin: String,
    gate: Gate,
    watchdog: Watchdog,
    is_ready: bool,
    /// The person's last press was in the frame. Not every press moves the focus there, least of all in WebKit.
    was_pressed: bool,
    sent: Option<Values>,
}

impl Run {
    pub fn start(
        session: Session,
        definition: Arc<Definition>,
        holder: &Element,
        status: RwSignal<Status>,
        guard: Guard,
    ) -> Option<Self> {
        let origin = port::neighbour(1);
        let iframe: HtmlIFrameElement = document().create_element("iframe").ok()?.unchecked_into();
        let address = format!("{origin}/s/{}?key={}", *session.id.read_value(), *session.key.read_value());
        for (name, value) in
            [("title", "Live preview"), ("sandbox", "allow-scripts allow-same-origin"), ("src", &address)]
        {
            iframe.set_attribute(name, value).ok()?;
        }
        holder.append_child(&iframe).ok()?;
        let (gate, watchdog) = Default::default();
        Some(Self {
            session,
            definition,
            status,
            guard,
            iframe,
            origin,
            gate,
            watchdog,
            is_ready: false,
            was_pressed: false,
            sent: None,
        })
    }

    pub fn send_values(&mut self) {
        if !self.is_ready {
            return;
        }
        if self.session.has_ended() {
            self.post(&ToFrame::Ended);
        }
        let values = self.session.values();
        // The values of a newer definition are for the frame that replaces this one.
        if self.sent.as_ref() != Some(&values) && Arc::ptr_eq(&self.definition, &self.session.definition.read()) {
            self.post(&ToFrame::Values { values: values.clone(), source: self.session.source() });
            self.sent = Some(values);
        }
    }

    pub fn receive(&mut self, event: &MessageEvent) {
        let text = self.iframe.content_window().and_then(|frame| port::text_from(event, &frame, &self.origin));
        let Some(message) = text.and_then(|text| serde_json::from_str(&text).ok()) else { return };
        self.watchdog.hear();
        self.was_pressed |= matches!(message, FromFrame::Pressed) && self.is_pointed_at();
        match self.gate.admit(message, self.is_gesture(event), &self.definition, dom::now()) {
            None => {}
            Some(Admitted::Start) => {
                (self.is_ready, self.sent) = (true, None);
                self.status.set(Status::Running);
                self.guard.expect_work();
                self.post(&ToFrame::Start(Arc::clone(&self.definition)));
                self.send_values();
            }
            Some(Admitted::Write { values, commit }) => {
                for (id, value) in values {
                    self.session.stop_gliding(&id);
                    self.session.act(Act::Set(id, value));
                }
                if commit {
                    self.session.act(Act::Commit);
                }
            }
            Some(Admitted::Log(input)) => self.session.act(Act::Report(input)),
            Some(Admitted::Grow(pixels)) => self.set_needed_height(pixels),
            Some(Admitted::Fault(fault)) => self.fail(Status::Faulty, fault),
        }
    }

    pub fn ping(&mut self) {
        match self.watchdog.ping() {
            None if self.is_ready => self.post(&ToFrame::Ping),
            None => {}
            // The frame is left in place, since a slow link may yet bring it.
            Some(Alarm::NeverLoaded) => self.fail(Status::Stopped, Fault::never_loaded(&self.origin)),
            Some(Alarm::Hung) => {
                self.iframe.remove();
                // A drag that the hang cut short keeps the value that it reached.
                self.session.act(Act::Commit);
                self.fail(Status::Stopped, Fault::hung());
                self.guard.stop(Fault::hung());
            }
        }
    }

    pub fn note_outside(&mut self, may_enter: bool) {
        self.was_pressed = false;
        self.gate.note_outside(may_enter, dom::now());
    }

    fn has_focus(&self) -> bool {
        document().active_element().is_some_and(|focused| self.iframe.is_same_node(Some(&focused)))
    }

    fn is_pointed_at(&self) -> bool {
        dom::is(&self.iframe, ":hover")
    }

    fn set_needed_height(&self, pixels: u16) {
        if let Ok(Some(section)) = self.iframe.closest(".preview") {
            let style = web_sys::HtmlElement::style(section.unchecked_ref());
            style.set_property("--needed-height", &format!("{pixels}px")).ok();
        }
    }

    fn fail(&self, status: fn(Fault) -> Status, fault: Fault) {
        self.session
            .act(Act::Report(Input::PreviewError { message: fault.message.clone(), stack: fault.stack.clone() }));
        self.status.set(status(fault));
    }

    /// Whether the person has just acted inside the frame.
    fn is_gesture(&self, event: &MessageEvent) -> bool {
        let get = |object: &JsValue, key: &str| js_sys::Reflect::get(object, &key.into()).unwrap_or_default();
        let vouched = get(event, "userActivation");
        if !vouched.is_undefined() {
            return get(&vouched, "isActive").is_truthy();
        }
        // Other browsers tell only that the person acted somewhere in the page, so they must be in the frame too.
        let is_active = get(&get(&window().navigator(), "userActivation"), "isActive").is_truthy();
        is_active && (self.has_focus() || self.was_pressed) && self.gate.is_frames_own(self.is_pointed_at(), dom::now())
    }

    fn post(&self, message: &ToFrame) {
        if let (Some(frame), Ok(text)) = (self.iframe.content_window(), serde_json::to_string(message)) {
            let _ = frame.post_message(&text.into(), &self.origin);
        }
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.set_needed_height(0);
        self.iframe.remove();
    }
}
