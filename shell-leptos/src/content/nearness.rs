//! Says when an element comes near the screen, and when it leaves.

use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, IntersectionObserver, IntersectionObserverEntry, IntersectionObserverInit};

/// Stops watching when it is dropped.
pub struct Nearness(IntersectionObserver);

impl Nearness {
    pub fn new(on_change: impl Fn(Element, bool, &IntersectionObserver) + 'static) -> Option<Self> {
        let callback =
            Closure::<dyn Fn(js_sys::Array, IntersectionObserver)>::new(move |entries: js_sys::Array, observer| {
                for entry in entries.iter().map(JsCast::unchecked_into::<IntersectionObserverEntry>) {
                    on_change(entry.target(), entry.is_intersecting(), &observer);
                }
            });
        let options = IntersectionObserverInit::new();
        options.set_root_margin("1200px 0px");
        // The browser owns the callback, since a chunk that is still loading may use the observer after this has gone.
        let observer =
            IntersectionObserver::new_with_options(callback.into_js_value().unchecked_ref(), &options).ok()?;
        Some(Self(observer))
    }

    pub fn watch(&self, element: &Element) {
        self.0.observe(element);
    }
}

impl Drop for Nearness {
    fn drop(&mut self) {
        self.0.disconnect();
    }
}
