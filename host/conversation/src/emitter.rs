//! Synchronous events: when `emit` returns, every listener has seen the event.

use std::any::Any;
use std::sync::{Arc, Mutex, Weak};

use agentui_base::sync::lock;

pub type Listener<E> = Box<dyn Fn(&E) + Send + Sync>;

pub struct Emitter<E>(Mutex<Vec<Weak<Listener<E>>>>);

/// Listening stops when this is dropped.
#[must_use]
pub struct Subscription {
    _listener: Arc<dyn Any + Send + Sync>,
}

impl<E> Default for Emitter<E> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<E: 'static> Emitter<E> {
    pub fn subscribe(&self, listener: Listener<E>) -> Subscription {
        let listener = Arc::new(listener);
        let mut listeners = lock(&self.0);
        listeners.retain(|known| known.strong_count() > 0);
        listeners.push(Arc::downgrade(&listener));
        Subscription { _listener: listener }
    }

    /// Holds no lock while listeners run, so they may call back into the emitter's owner.
    pub fn emit(&self, event: &E) {
        let listeners: Vec<_> = lock(&self.0).iter().filter_map(Weak::upgrade).collect();
        for listener in listeners {
            listener(event);
        }
    }
}
