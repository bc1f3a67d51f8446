//! On a wide window, a document's notes stand in the margin, each level with its words.
//!
//! The cards float, so they never cover each other. A float cannot rise, so each goes before its passage's block and
//! is lowered from there.

use leptos::prelude::*;
use web_sys::{Element, HtmlElement, Range};

use crate::dom;

/// The narrowest window with room for the page and the style sheet's margin.
const WIDE: f64 = 1_220.0;
/// Between two cards, as in the style sheet.
const GAP: f64 = 8.0;

pub struct Placed {
    pub card: Element,
    pub block: Element,
    /// What the card is about.
    pub words: Range,
}

pub fn has_room(root: &Element) -> bool {
    window().inner_width().ok().and_then(|width| width.as_f64()) >= Some(WIDE)
        && dom::is(root, "main[data-arrangement=single] :has(> .markdown)")
}

/// Puts a card among those before `anchor`'s outermost block, in the order of their lines. Gives that block.
pub fn put(card: &Element, anchor: &Element, line: u32) -> Option<Element> {
    let block = anchor.closest("div[data-lines], .chunk").ok()??;
    card.set_attribute("data-line", &line.to_string()).ok();
    let earlier = |element: &Element| element.previous_element_sibling().filter(|other| dom::is(other, ".note-card"));
    let upwards: Vec<_> = std::iter::successors(earlier(&block), earlier).collect();
    if !upwards.contains(card) {
        let is_later = |other: &&Element| dom::attribute(other, "data-line").parse::<u32>().unwrap_or(0) > line;
        upwards.iter().rfind(is_later).unwrap_or(&block).before_with_node_1(card).ok();
    }
    Some(block)
}

/// Lowers each card to its words, unless the cards above it push it further already.
pub fn align(root: &Element, placed: &[Placed]) {
    if placed.is_empty() {
        return;
    }
    let mut bottom = f64::MIN;
    // All are measured before any moves, which costs one layout.
    let measure = |card: HtmlElement| {
        let Placed { block, words, .. } = placed.iter().find(|placed| placed.card.is_same_node(Some(&card)))?;
        let highest = block.get_bounding_client_rect().top().max(bottom);
        let drop = (words.get_bounding_client_rect().top() - highest).max(0.0);
        bottom = highest + drop + card.get_bounding_client_rect().height() + GAP;
        Some((card, drop))
    };
    let drops: Vec<_> = dom::within(root, ".markdown .note-card").into_iter().filter_map(measure).collect();
    for (card, drop) in drops {
        HtmlElement::style(&card).set_property("--drop", &format!("{}px", drop as i32)).ok();
    }
}
