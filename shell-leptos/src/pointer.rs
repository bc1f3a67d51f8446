//! Presses that were not meant for what they landed on.

use std::cell::{Cell, RefCell};

use agentui_core::question::Timestamp;
use web_sys::{Element, Event, MouseEvent};

use crate::dom;

/// A page that moved this recently is still gliding, and a tap on it only stops it.
const GLIDE_MS: Timestamp = 150;
const PRESSABLE: &str = "a, button:not(.repeats)";

thread_local! {
    static FIRST_PRESSED: RefCell<Option<Element>> = const { RefCell::new(None) };
    static IS_ECHO: Cell<bool> = const { Cell::new(false) };
    static SCROLLED_AT: Cell<Option<Timestamp>> = const { Cell::new(None) };
}

/// The second half of a double click on a button or a link does nothing, whatever is under the pointer by then.
pub fn start() {
    dom::listen_first("mousedown", |event: MouseEvent| {
        if event.detail() < 2 {
            FIRST_PRESSED.set(dom::target(&event).and_then(|target| target.closest(PRESSABLE).ok()?));
        }
        IS_ECHO.set(event.detail() >= 2 && FIRST_PRESSED.with_borrow(Option::is_some));
        if IS_ECHO.get() {
            event.prevent_default();
        }
    });
    dom::listen_first("click", |event: MouseEvent| {
        let is_on_button = dom::target(&event).and_then(|target| target.closest(PRESSABLE).ok()?).is_some();
        if event.detail() >= 2 && (IS_ECHO.get() || is_on_button) {
            event.prevent_default();
            event.stop_immediate_propagation();
        }
    });
    dom::listen_first("pointerdown", |_: Event| IS_ECHO.set(false));
    dom::listen_first("scroll", |_: Event| SCROLLED_AT.set(Some(dom::steady_now())));
}

/// Whether the press that is ending is such a second half, for those who listen to pointer events and not to clicks.
pub fn is_echo() -> bool {
    IS_ECHO.get()
}

pub fn is_page_gliding() -> bool {
    SCROLLED_AT.get().is_some_and(|at| dom::steady_now() - at < GLIDE_MS)
}
