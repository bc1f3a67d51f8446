//! From a selection in a document to the lines of its source, and from a note back to its passage.

use agentui_core::question::Note;
use js_sys::{Array, Map, Reflect, Set};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, Node, Range};

use super::notes::Spot;
use crate::dom;

/// What is drawn in a document and is no part of its present text.
const FOREIGN: &str = "del.revised, del.gone, .note-card, .outline";

thread_local! {
    /// The ranges that the style sheet paints. A browser that cannot paint ranges still has the bar beside the passage.
    static PAINTED: Option<Set> = {
        let global = |name: &str| Reflect::get(&window(), &name.into()).ok();
        let highlight = global("Highlight").and_then(|class| Reflect::construct(class.dyn_ref::<js_sys::Function>()?, &Array::new()).ok());
        let registry = global("CSS").and_then(|css| Reflect::get(&css, &"highlights".into()).ok());
        highlight.zip(registry).map(|(highlight, registry)| {
            registry.unchecked_into::<Map>().set(&"noted".into(), &highlight);
            highlight.unchecked_into()
        })
    };
}

/// An outermost block or a list's item, with its first and last line.
pub type Passage = ([u32; 2], HtmlElement);

fn lines_of(element: &Element) -> Option<[u32; 2]> {
    let lines = element.get_attribute("data-lines")?;
    let (first, last) = lines.split_once(' ')?;
    Some([first.parse().ok()?, last.parse().ok()?])
}

/// A section that has not been fetched stands for all that follows its first line.
pub fn all(root: &Element) -> Vec<Passage> {
    let lines = |element: &Element| {
        lines_of(element).or_else(|| Some([dom::attribute(element, "data-from-line").parse().ok()?, u32::MAX]))
    };
    let elements = dom::within(root, "[data-lines], [data-from-line]:empty").into_iter();
    elements.filter_map(|element| Some((lines(&element)?, element))).collect()
}

pub fn spot(passages: &[Passage], note: &Note) -> Option<Spot> {
    let is_outdated = note.annotation.outdated;
    let [first, last] = if is_outdated { note.rewrite.as_ref()?.lines } else { note.annotation.lines? };
    let holding = |line: u32| passages.iter().rfind(|([from, to], _)| (*from..=*to).contains(&line));
    // A blank line belongs to the block above it.
    let is_just_above = |([_, to], element): &&Passage| *to < last && !dom::is(element, "li");
    let (_, anchor) = holding(last).or_else(|| passages.iter().rfind(is_just_above))?;
    let is_noted = |([from, to], element): &&Passage| {
        first <= *from && *to <= last && !dom::is(element, ":has(li)")
            || [first, last].iter().any(|line| holding(*line).is_some_and(|(_, held)| held == element))
    };
    let near =
        passages.iter().filter(|([from, to], _)| !is_outdated && *from <= last && first <= *to && *to < u32::MAX);
    Some(Spot {
        anchor: anchor.clone().into(),
        marked: near.filter(is_noted).map(|(_, element)| element.clone()).collect(),
    })
}

/// Selects the passage `step` away from the last one, or else the first in view. Gives the new `[first, last]`.
pub fn select_next(root: &Element, ends: Option<[usize; 2]>, step: isize, extends: bool) -> Option<[usize; 2]> {
    let passages = dom::within(root, "li[data-lines], div[data-lines]:not(:has(li[data-lines]))");
    let last = match ends {
        Some([_, last]) => last.saturating_add_signed(step).min(passages.len().checked_sub(1)?),
        None => passages.iter().position(|passage| passage.get_bounding_client_rect().top() >= 0.0)?,
    };
    let first = ends.filter(|_| extends).map_or(last, |[first, _]| first);
    let (top, bottom) = (passages.get(first.min(last))?, passages.get(first.max(last))?);
    window().get_selection().ok()??.set_base_and_extent(top, 0, bottom, bottom.child_nodes().length()).ok()?;
    dom::reveal(&passages[last]);
    Some([first, last])
}

fn texts_in(node: &Node, found: &mut Vec<Node>) {
    if node.node_type() == Node::TEXT_NODE {
        found.push(node.clone());
    } else if node.dyn_ref::<Element>().is_some_and(|element| !dom::is(element, FOREIGN)) {
        std::iter::successors(node.first_child(), Node::next_sibling).for_each(|child| texts_in(&child, found));
    }
}

/// Each character that is not white space, with its text and its offset there. Offsets count UTF-16 units.
fn letters(texts: &[Node]) -> impl Iterator<Item = (u16, &Node, u32)> {
    texts.iter().flat_map(|text| {
        let units: Vec<u16> = text.node_value().unwrap_or_default().encode_utf16().collect();
        units.into_iter().zip(0..).filter(|(unit, _)| is_letter(*unit)).map(move |(unit, offset)| (unit, text, offset))
    })
}

fn is_letter(unit: u16) -> bool {
    !char::from_u32(unit.into()).is_some_and(char::is_whitespace)
}

/// The first and the last source line of what is selected in `root`.
pub fn selected_lines(root: &Element, range: &Range) -> Option<[u32; 2]> {
    let (mut texts, around) = (Vec::new(), range.common_ancestor_container().ok()?);
    let parent = around.dyn_ref::<Element>().cloned().or(around.parent_element())?;
    if parent.closest(FOREIGN).ok()?.is_some() {
        return None;
    }
    // A triple click on the last block ends outside the document.
    texts_in(if root.contains(Some(&around)) { &around } else { root }, &mut texts);
    texts.retain(|text| range.intersects_node(text).unwrap_or(false));
    let (start, end) = (range.start_container().ok()?, range.end_container().ok()?);
    let (from, to) = (range.start_offset().ok()?, range.end_offset().ok()?);
    let mut selected =
        letters(&texts).filter(|(_, text, at)| (**text != start || *at >= from) && (**text != end || *at < to));
    let first = selected.next().filter(|_| root.contains(Some(&start)))?;
    let [a, b] = [first, selected.last().unwrap_or(first)].map(|(_, text, offset)| lines_at(text, offset));
    // Footnotes are drawn last, wherever they were written.
    Some([a?[0].min(b?[0]), a?[1].max(b?[1])])
}

/// The line that one character is on, or its block's lines if the page cannot tell.
fn lines_at(text: &Node, offset: u32) -> Option<[u32; 2]> {
    let parent = text.parent_element()?;
    let around = |selector: &str| parent.closest(selector).ok().flatten();
    let number = |element: &Element, name: &str| dom::attribute(element, name).parse::<u32>().ok();
    // The line breaks in an element before the character, and in all of it.
    let breaks = |element: &Element| {
        let (mut texts, mut before, mut all) = (Vec::new(), 0, 0);
        texts_in(element, &mut texts);
        // The others are between tags.
        for each in
            texts.iter().filter(|each| each.parent_element().is_some_and(|parent| !dom::is(&parent, "div, blockquote")))
        {
            let value = each.node_value().unwrap_or_default();
            let count = |length: usize| value.encode_utf16().take(length).filter(|unit| *unit == 10).count() as u32;
            before = if each == text { all + count(offset as usize) } else { before };
            all += count(usize::MAX);
        }
        (before, all)
    };
    let block = around("[data-lines]")?;
    let [first, last] = lines_of(&block)?;
    let line = if let Some(row) = around("[data-row]") {
        number(&row, "data-row")
    } else if let Some(fence) = around("pre[data-from]") {
        number(&fence, "data-from").map(|from| from + breaks(&fence).0)
    } else if around("div[data-lines] > .scroller thead").is_some() {
        Some(first)
    } else if let Some([nested, _]) = block.query_selector("li").ok()?.and_then(|item| lines_of(&item)) {
        let is_before =
            block.query_selector("li").ok()??.compare_document_position(text) & Node::DOCUMENT_POSITION_PRECEDING != 0;
        return Some([first, if is_before { nested.saturating_sub(1).max(first) } else { last }]);
    } else {
        let (before, all) = breaks(&block);
        (all == last - first && !dom::is(&block, ":has(p ~ p, pre, table)")).then_some(first + before)
    };
    Some(line.map_or([first, last], |line| [line; 2]))
}

/// The noted words of one block.
#[derive(Clone, Copy)]
pub struct Highlights(StoredValue<Vec<Range>, LocalStorage>);

impl Highlights {
    pub fn new() -> Self {
        let highlights = Self(StoredValue::new_local(Vec::new()));
        on_cleanup(move || highlights.clear());
        highlights
    }

    pub fn clear(self) {
        for range in self.0.try_update_value(std::mem::take).unwrap_or_default() {
            PAINTED.with(|painted| painted.as_ref().map(|painted| painted.delete(&range)));
        }
    }

    pub fn add(self, passages: &[HtmlElement], quote: &str) -> Option<Range> {
        let mut texts = Vec::new();
        let is_inner =
            |passage: &HtmlElement| passages.iter().any(|other| other != passage && other.contains(Some(passage)));
        passages.iter().filter(|passage| !is_inner(passage)).for_each(|passage| texts_in(passage, &mut texts));
        let letters: Vec<_> = letters(&texts).collect();
        let wanted: Vec<u16> = quote.trim_end_matches('…').encode_utf16().filter(|unit| is_letter(*unit)).collect();
        let mut windows = letters.windows(Some(wanted.len()).filter(|length| *length > 0)?);
        let found = windows.find(|window| window.iter().map(|(unit, ..)| unit).eq(&wanted))?;
        let (range, (_, first, from), (_, last, to)) = (Range::new().ok()?, found.first()?, found.last()?);
        range.set_start(first, *from).and_then(|()| range.set_end(last, to + 1)).ok()?;
        PAINTED.with(|painted| painted.as_ref().map(|painted| painted.add(&range)));
        self.0.try_update_value(|ranges| ranges.push(range.clone()));
        Some(range)
    }
}
