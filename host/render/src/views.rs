//! The comparisons that were looked at lately, so that each of their chunks does not compare the rounds again.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use agentui_base::sync::lock;
use agentui_core::rounds::Lens;

use crate::Rendering;

const MOST_KEPT: usize = 4;

/// A rendering and its summary. `None` if one of its rounds is not kept.
pub type Compared = Option<(Rendering, String)>;

#[derive(Default)]
pub struct Views(Mutex<Vec<Recent>>);

struct Recent {
    /// A question's id. A round never changes, so this and the lens identify what is shown.
    key: (String, Lens),
    view: Arc<OnceLock<Compared>>,
    used_at: Instant,
}

impl Views {
    /// Whoever wants a view while it is being made waits for that.
    pub fn get(&self, question: &str, lens: Lens, make: impl FnOnce() -> Compared) -> Arc<OnceLock<Compared>> {
        let key = (question.to_owned(), lens);
        let (view, _dropped) = {
            let mut recent = lock(&self.0);
            let known = recent.extract_if(.., |kept| kept.key == key).next().map(|kept| kept.view);
            let view = known.filter(|view| view.get().is_none_or(Option::is_some)).unwrap_or_default();
            recent.insert(0, Recent { key, view: Arc::clone(&view), used_at: Instant::now() });
            let kept = recent.len().min(MOST_KEPT);
            (view, recent.split_off(kept))
        };
        view.get_or_init(make);
        view
    }

    pub fn expire(&self, unused_for: Duration) {
        let unused: Vec<_> = lock(&self.0).extract_if(.., |kept| kept.used_at.elapsed() >= unused_for).collect();
        // Freed after the lock is let go.
        drop(unused);
    }
}
