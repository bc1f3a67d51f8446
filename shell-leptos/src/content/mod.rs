//! Content blocks. Whatever follows a control is drawn from this tab's own values, with nothing on the wire.

mod chunks;
mod code;
mod computed;
mod diff;
mod fence;
mod files;
mod gaps;
mod image;
mod lines;
mod listing;
mod margin;
mod markdown;
mod nearness;
pub mod notes;
mod passage;
pub mod rounds;
mod sample;
pub mod stepping;
pub mod thread;
mod tree;

use std::ops::Range;

use agentui_core::content::Block;
use agentui_core::content::source::Provenance;
use agentui_core::rounds::Lens;
use agentui_core::spec::Spec;
use leptos::prelude::*;

use crate::dom;
use crate::parts::{self, live};
use crate::question::Session;
use notes::Notes;

thread_local! {
    /// The selection has changed. Only the document says so, and its listener lasts as long as the page.
    static SELECTION: ArcTrigger = ArcTrigger::new();
    /// A fence with a note on it has been given its colours, and so has other nodes than the note's highlight was on.
    static NOTED_FENCE: ArcTrigger = ArcTrigger::new();
}

/// Brings to life the HTML that the hub writes, wherever in the page it is put.
pub fn start() {
    fence::start();
    dom::listen_first("selectionchange", |_: web_sys::Event| SELECTION.with(ArcTrigger::notify));
    window_event_listener(leptos::ev::click, |click| {
        fence::copy(&click).or_else(|| chunks::follow_link(&click));
    });
}

/// The blocks in `range`. One that an update leaves alone is not drawn again.
pub fn list(session: Session, range: fn(&Spec) -> Range<usize>) -> AnyView {
    let keyed = move || {
        let fingerprints = session.blocks.get();
        range(&session.definition.read().spec).map(|index| (fingerprints[index], index)).collect::<Vec<_>>()
    };
    let draw = move |(fingerprint, index): (u64, usize)| {
        untrack(|| view(Notes::new(session, fingerprint), &session.definition.get().spec.content[index]))
    };
    view! { <For each=keyed key=|(fingerprint, _)| *fingerprint children=draw /> }.into_any()
}

/// The blocks of an earlier round, to read.
fn past(session: Session, lens: Lens, blocks: &[Block]) -> AnyView {
    let draw = |block: &Block| match block {
        Block::Sample(_) | Block::Computed(_) => {
            view! { <p class="hint">"A block that follows the controls was here."</p> }.into_any()
        }
        Block::Markdown(_) | Block::Code(_) | Block::Diff(_) | Block::Image(_) => {
            view(Notes { is_past: true, lens: StoredValue::new(Some(lens)), ..Notes::new(session, 0) }, block)
        }
    };
    view! { <section class="evidence" aria-label="An earlier round">{blocks.iter().map(draw).collect_view()}</section> }
        .into_any()
}

fn view(notes: Notes, block: &Block) -> AnyView {
    let (content, read) = match block {
        Block::Markdown(markdown) => (markdown::view(notes, markdown), markdown.read.as_ref()),
        Block::Code(code) => (code::view(notes, code), code.read.as_ref()),
        Block::Diff(diff) => (diff::view(notes, diff), diff.read.as_ref()),
        Block::Image(image) => (image::view(notes, image), None),
        Block::Sample(sample) => (sample::view(notes.session, sample), sample.read.as_ref()),
        Block::Computed(computed) => (computed::view(notes.session, computed), computed.read.as_ref()),
    };
    let origin = read.cloned().map(|Provenance { from, at }| {
        view! { <p class="hint origin">"Read from "<bdi>{from}</bdi>", "{live(move || parts::age(notes.session.hub.now.get() - at))}</p> }
    });
    let warning = |text: &String| view! { <p class="warning" dir="auto">{text.clone()}</p> };
    notes.around(view! { {origin}{block.warnings().iter().map(warning).collect_view()}{content} }.into_any())
}
