//! The renderings that were used lately, so that another snapshot or a chunk costs the same however long its text is.

use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::{Duration, Instant};

use agentui_base::sync::lock;
use agentui_core::question::Definition;

use crate::{ReadText, Rendering};

const MOST_BYTES: usize = 128 * 1024 * 1024;

/// Every method but [`Self::has`] can be slow, since it renders or frees megabytes.
pub struct Renderings {
    most_bytes: usize,
    /// The last used comes first.
    recent: Mutex<Vec<Recent>>,
}

struct Recent {
    /// A definition is replaced and never changed, so its address identifies it.
    source: Weak<Definition>,
    /// Whoever wants it while it is being made waits for that, and does not make another.
    rendering: Arc<OnceLock<Arc<Rendering>>>,
    used_at: Instant,
}

impl Default for Renderings {
    fn default() -> Self {
        Self::within(MOST_BYTES)
    }
}

impl Renderings {
    /// The last one used is kept even if it is larger than `most_bytes`.
    pub fn within(most_bytes: usize) -> Self {
        Self { most_bytes, recent: Mutex::default() }
    }

    /// Whether it has been made, or is being made.
    pub fn has(&self, definition: &Arc<Definition>) -> bool {
        lock(&self.recent).iter().any(|kept| kept.is_of(definition))
    }

    pub fn of(&self, definition: &Arc<Definition>, read_text: ReadText) -> Arc<Rendering> {
        let slot = {
            let mut recent = lock(&self.recent);
            let known = recent.extract_if(.., |kept| kept.is_of(definition)).next();
            let rendering = known.map(|kept| kept.rendering).unwrap_or_default();
            let source = Arc::downgrade(definition);
            recent.insert(0, Recent { source, rendering: Arc::clone(&rendering), used_at: Instant::now() });
            rendering
        };
        let rendering = Arc::clone(slot.get_or_init(|| Arc::new(Rendering::new(definition, read_text))));
        let mut total = 0;
        self.drop_those(|kept| {
            total += kept.rendering.get().map_or(0, |rendering| rendering.bytes);
            total > self.most_bytes && !kept.is_of(definition)
        });
        rendering
    }

    /// Drops those that have not been used for `unused_for`, unless they are of one of `on_show`.
    pub fn expire(&self, unused_for: Duration, on_show: &[Arc<Definition>]) {
        self.drop_those(|kept| kept.used_at.elapsed() >= unused_for && !on_show.iter().any(|shown| kept.is_of(shown)));
    }

    fn drop_those(&self, mut is_unwanted: impl FnMut(&Recent) -> bool) {
        let unwanted: Vec<_> =
            lock(&self.recent).extract_if(.., |kept| kept.source.strong_count() == 0 || is_unwanted(kept)).collect();
        // Freed after the lock is let go.
        drop(unwanted);
    }
}

impl Recent {
    fn is_of(&self, definition: &Arc<Definition>) -> bool {
        self.source.as_ptr() == Arc::as_ptr(definition)
    }
}
