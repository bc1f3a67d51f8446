//! Documents, code and diffs as HTML. The page gets an outline with the first lines, and fetches the rest as it scrolls.
//!
//! Doing this here keeps the grammars, the diff parser and a large diff itself out of the page.

mod chunk;
pub mod diagram;
pub mod fence;
mod gaps;
mod generated;
pub mod highlight;
mod line;
mod outline;
mod parsed;
mod place;
mod prose;
mod renderings;
pub mod rounds;
#[cfg(test)]
mod tests;
mod views;

pub use place::Chunked;
pub use renderings::Renderings;
pub use views::Views;

use std::io;
use std::sync::Arc;

use agentui_base::size::json_size;
use agentui_core::content::{Block, markdown};
use agentui_core::question::Definition;

use parsed::Listing;
use prose::Prose;

/// Gives the text that a block's `stored` names.
pub type ReadText<'a> = &'a dyn Fn(&str) -> io::Result<String>;

pub struct Rendering {
    /// The definition as the page gets it, with its text already turned into HTML.
    pub page: Arc<Definition>,
    listings: Vec<Arc<Listing>>,
    /// Only those that have chunks to fetch.
    documents: Vec<Arc<Prose>>,
    /// About how much memory it holds.
    bytes: usize,
}

/// A block with its text read, and taken apart.
struct Piece {
    block: Block,
    listing: Option<Arc<Listing>>,
    /// Present only if it is to be shown in place of the block's own text.
    prose: Option<Prose>,
}

impl Piece {
    fn all(definition: &Definition, read_text: ReadText) -> Vec<Self> {
        definition.spec.content.iter().map(|block| Self::of(block, read_text)).collect()
    }

    fn of(block: &Block, read_text: ReadText) -> Self {
        let mut block = block.clone();
        restore_text(&mut block, read_text);
        let listing = match &mut block {
            Block::Code(code) => Some(Listing::of_code(code)),
            Block::Diff(diff) => {
                // The diff is whole without these, and `ui_close` may have deleted them.
                let context = diff.context.iter().filter_map(|name| read_text(name).ok()).collect();
                Some(Listing::of_diff(std::mem::take(&mut diff.value), diff.filename.clone(), context))
            }
            Block::Markdown(_) | Block::Image(_) | Block::Sample(_) | Block::Computed(_) => None,
        };
        Self { block, listing: listing.map(Arc::new), prose: None }
    }
}

impl Rendering {
    /// This takes seconds for the largest texts.
    fn new(definition: &Definition, read_text: ReadText) -> Self {
        Self::of_pieces(definition, Piece::all(definition, read_text))
    }

    fn of_pieces(definition: &Definition, pieces: Vec<Piece>) -> Self {
        let (mut page, mut listings, mut documents) = (definition.clone(), Vec::new(), Vec::new());
        for (slot, Piece { mut block, listing, prose }) in page.spec.content.iter_mut().zip(pieces) {
            let outline = listing.as_ref().map(|listing| listing.outline());
            match &mut block {
                Block::Markdown(text) => {
                    let prose = prose.unwrap_or_else(|| Prose::of(text));
                    text.html = Some(prose.opening());
                    if !prose.is_sent_whole() {
                        text.passages = markdown::passages::of(&std::mem::take(&mut text.value), text.bind);
                    }
                    documents.extend(prose.has_chunks().then(|| Arc::new(prose)));
                }
                Block::Code(code) => code.html = outline,
                Block::Diff(diff) => diff.html = outline,
                Block::Image(_) | Block::Sample(_) | Block::Computed(_) => {}
            }
            listings.extend(listing);
            *slot = block;
        }
        let bytes = json_size(&page)
            + listings.iter().map(|listing| listing.bytes()).sum::<usize>()
            + documents.iter().map(|prose| prose.bytes()).sum::<usize>();
        Self { page: Arc::new(page), listings, documents, bytes }
    }

    /// What a chunk's address names.
    pub fn chunked(&self, digest: u64) -> Option<Arc<dyn Chunked>> {
        match self.documents.iter().find(|prose| prose.digest == digest) {
            Some(prose) => Some(prose.clone()),
            None => Some(self.listing(digest)?),
        }
    }

    fn listing(&self, digest: u64) -> Option<Arc<Listing>> {
        self.listings.iter().find(|listing| listing.digest == digest).cloned()
    }
}

/// The definition with all of its texts and no HTML, for a surface that draws them itself.
pub fn with_texts(definition: &Definition, read_text: ReadText) -> Definition {
    let mut whole = definition.clone();
    whole.spec.content.iter_mut().for_each(|block| restore_text(block, read_text));
    whole
}

/// A text that cannot be read leaves the reason in its place, so that nobody takes the block for an empty one.
fn restore_text(block: &mut Block, read_text: ReadText) {
    let Some((text, Some(name))) = block.text_mut() else { return };
    match read_text(name) {
        Ok(stored) => *text = stored,
        Err(error) => {
            let notice = format!("**Something is missing here.** AgentUI cannot read `blobs/{name}`: {error}");
            *block = Block::Markdown(markdown::Markdown::unbound(notice));
        }
    }
}
