//! Code and diffs as HTML. The page gets an outline with the first lines, and fetches the rest as it scrolls.
//!
//! Doing this here keeps the grammars, the diff parser and a large diff itself out of the page.

mod chunk;
mod highlight;
mod outline;
mod parsed;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, Weak};

use agentui_base::sync::lock;
use agentui_core::content::{Block, markdown};
use agentui_core::question::Definition;

use parsed::Listing;

const MOST_KEPT: usize = 4;

/// Kept, the last used first, so that another snapshot or a chunk costs the same however long its diff is.
static RECENT: Mutex<Vec<Arc<Rendering>>> = Mutex::new(Vec::new());

struct Rendering {
    /// A definition is replaced and never changed, so its address identifies it.
    source: Weak<Definition>,
    page: Arc<Definition>,
    listings: Vec<Arc<Listing>>,
}

/// A definition as the page gets it, with its text already turned into HTML.
pub fn for_page(definition: &Arc<Definition>) -> Arc<Definition> {
    Arc::clone(&Rendering::of(definition).page)
}

/// The listing that a chunk's address names.
pub fn find(definition: &Arc<Definition>, digest: u64) -> Option<Arc<Listing>> {
    Rendering::of(definition).listings.iter().find(|listing| listing.digest == digest).cloned()
}

impl Rendering {
    fn of(definition: &Arc<Definition>) -> Arc<Self> {
        let is_same = |kept: &Arc<Self>| kept.source.as_ptr() == Arc::as_ptr(definition);
        let kept = lock(&RECENT).iter().find(|kept| is_same(kept)).cloned();
        let rendering = kept.unwrap_or_else(|| Arc::new(Self::new(definition)));
        let mut recent = lock(&RECENT);
        recent.retain(|kept| kept.source.strong_count() > 0 && !is_same(kept));
        if !rendering.listings.is_empty() {
            recent.insert(0, Arc::clone(&rendering));
            recent.truncate(MOST_KEPT);
        }
        rendering
    }

    fn new(definition: &Arc<Definition>) -> Self {
        let (mut page, mut listings) = (Definition::clone(definition), Vec::new());
        let mut outline = |listing: Listing| {
            let html = listing.outline();
            listings.push(Arc::new(listing));
            Some(html)
        };
        for block in &mut page.spec.content {
            match block {
                Block::Markdown(text) => text.html = Some(markdown::to_html_with_lines(&text.value)),
                Block::Code(code) => code.html = outline(Listing::of_code(code)),
                Block::Diff(diff) => {
                    diff.html = outline(Listing::of_diff(std::mem::take(&mut diff.value), diff.filename.clone()));
                }
                Block::Image(_) | Block::Sample(_) | Block::Computed(_) => {}
            }
        }
        Self { source: Arc::downgrade(definition), page: Arc::new(page), listings }
    }
}
