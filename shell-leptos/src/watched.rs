//! Notices that a person is at this tab.

use agentui_core::desk::Event;
use agentui_core::wire::ToHub;
use leptos::prelude::*;

use crate::dom;
use crate::hub::{Hub, Link};
use crate::route::{Page, Router};

/// Well under how often the desk passes it on. This only spares the page an event for each move of the pointer.
const LOOK_EVERY_MS: i64 = 250;

pub fn start(hub: Hub, router: Router) {
    // Using the library or a conversation is no sign that the person has seen a new question.
    Effect::new(move |was_elsewhere: Option<bool>| {
        let is_elsewhere =
            hub.link.get() == Link::Online && !matches!(router.page.get(), Page::Inbox | Page::Question(_));
        if is_elsewhere || was_elsewhere == Some(true) {
            hub.send(&ToHub::Elsewhere(is_elsewhere));
        }
        is_elsewhere
    });
    for name in ["keydown", "pointerdown", "pointermove", "wheel"] {
        let last = std::cell::Cell::new(i64::MIN);
        dom::listen_first(name, move |_: web_sys::Event| {
            let now = dom::steady_now();
            if now.saturating_sub(last.get()) >= LOOK_EVERY_MS {
                last.set(now);
                hub.tell(Event::Attention(true));
            }
        });
    }
    dom::listen_first("visibilitychange", move |_: web_sys::Event| {
        if document().hidden() {
            hub.tell(Event::Attention(false));
        }
    });
}
