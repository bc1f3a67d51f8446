//! Going to the next file, the next change or the next reply.

use std::cell::RefCell;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node, ScrollIntoViewOptions, ScrollLogicalPosition};

use super::tree;
use crate::{dom, focus};

#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    File,
    Change,
}

const FILES: &str = ".file-box, .files > .chunk:empty";
/// The first line of each run of changes, each revised passage, and the chunks that may hold either.
const CHANGES: &str = ".revised, .diff .chunk:empty, [data-comparison] .chunk:empty, .chunk[data-anchors~=':revised']:empty, \
    .line:is(.added, .removed):not(.pair > *, :is(.added, .removed, .note-card) + *, \
        .chunk:has(> :is(.added, .removed):last-child) + .chunk > :first-child), \
    .pair:has(> .added, > .removed):not(.pair:has(> .added, > .removed) + *, .note-card + *)";
/// Below the heading that sticks to the window's top.
pub const TOP: f64 = 70.0;
const RETRY_MS: u32 = 80;
const MOST_RETRIES: u32 = 60;

thread_local! {
    /// Where the last step ended. The foot of a page cannot be scrolled to the top, so the scroll alone would not say.
    static LAST: RefCell<Option<Element>> = const { RefCell::new(None) };
}

pub fn is_on_screen(element: &Element) -> bool {
    let (rect, height) =
        (element.get_bounding_client_rect(), window().inner_height().ok().and_then(|height| height.as_f64()));
    rect.width() > 0.0 && rect.bottom() > 0.0 && Some(rect.top()) < height
}

/// `None` if the question has nothing of the kind.
pub fn step(stop: Stop, is_forward: bool) -> Option<()> {
    step_from(LAST.with_borrow(Clone::clone).filter(is_on_screen), stop, is_forward, MOST_RETRIES)
}

fn step_from(last: Option<Element>, stop: Stop, is_forward: bool, retries: u32) -> Option<()> {
    let kind = if stop == Stop::File { FILES } else { CHANGES };
    let stops = dom::find_all(&format!(
        ".annotated:not([hidden]) :is({kind}):not(details:not([open]) *, [hidden], [hidden] *)"
    ));
    stops.first()?;
    let is_beyond = |stop: &&web_sys::HtmlElement| match &last {
        Some(last) => {
            let order = last.compare_document_position(stop);
            let way = if is_forward { Node::DOCUMENT_POSITION_FOLLOWING } else { Node::DOCUMENT_POSITION_PRECEDING };
            order & way != 0 || order & Node::DOCUMENT_POSITION_CONTAINED_BY != 0 && dom::is(last, ".chunk")
        }
        None if is_forward => stop.get_bounding_client_rect().top() > TOP,
        None => stop.get_bounding_client_rect().top() < 0.0,
    };
    let Some(next) = (if is_forward { stops.iter().find(is_beyond) } else { stops.iter().rfind(is_beyond) }) else {
        return Some(());
    };
    let next: Element = next.clone().into();
    if dom::is(&next, ".chunk") {
        // Scrolling there fetches it.
        scroll_to(&next, if is_forward { ScrollLogicalPosition::Start } else { ScrollLogicalPosition::End });
        once_filled(next, stop, is_forward, retries);
        return Some(());
    }
    let is_tall = stop == Stop::File || next.client_height() > 300;
    scroll_to(&next, if is_tall { ScrollLogicalPosition::Start } else { ScrollLogicalPosition::Center });
    dom::find_all("[data-reached]").iter().for_each(|reached| drop(reached.remove_attribute("data-reached")));
    next.set_attribute("data-reached", "").ok();
    take_focus(&next.closest(".lines").ok()?.unwrap_or(next.clone()));
    LAST.set(Some(next));
    Some(())
}

fn once_filled(chunk: Element, stop: Stop, is_forward: bool, retries: u32) {
    dom::after(RETRY_MS, move || match retries.checked_sub(1).filter(|_| is_on_screen(&chunk)) {
        Some(left) if dom::is(&chunk, ":empty") => once_filled(chunk, stop, is_forward, left),
        Some(left) => step_from(Some(chunk), stop, is_forward, left).unwrap_or_default(),
        None => {}
    });
}

fn scroll_to(element: &Element, position: ScrollLogicalPosition) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(position);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

fn take_focus(element: &Element) {
    if !element.has_attribute("tabindex") {
        element.set_attribute("tabindex", "-1").ok();
    }
    focus::quietly(element.unchecked_ref());
}

/// Shows a note's card or a comment, also one that the filter of files hides.
pub fn show(selector: &str) -> Option<()> {
    let element: Element = dom::find(selector)?.into();
    if element.get_bounding_client_rect().width() == 0.0 && tree::clear_filter(&element).is_some() {
        let selector = selector.to_owned();
        dom::after_redraw(move || show_in_place(&selector).unwrap_or_default());
        return Some(());
    }
    show_in_place(selector)
}

/// A card moves once its lines have been fetched, so this looks again.
fn show_in_place(selector: &str) -> Option<()> {
    const AGAIN_MS: u32 = 700;
    let element: Element = dom::find(selector)?.into();
    element.closest("details").ok()?.map(|file| file.set_attribute("open", ""));
    scroll_to(&element, ScrollLogicalPosition::Center);
    take_focus(&element);
    let parent = element.parent_element();
    dom::after(AGAIN_MS, move || {
        if element.parent_element() != parent {
            scroll_to(&element, ScrollLogicalPosition::Center);
        }
    });
    Some(())
}
