//! Tells the desk which of the agent's changes the person has in view, and marks them on the page.

use std::collections::HashMap;

use agentui_core::desk::{Desk, Event, Part};
use leptos::prelude::*;
use web_sys::{Element, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

use crate::dom;
use crate::hub::Hub;

const LOOK_EVERY_MS: u32 = 100;
const TRIES_TO_REVEAL: u32 = 50;
/// An element with no more than this many pixels cut off is in view.
const MARGIN: f64 = 8.0;

/// Looks for as long as anything is unseen.
#[derive(Clone, Copy)]
pub struct Lookout(StoredValue<bool>);

impl Lookout {
    pub fn new() -> Self {
        Self(StoredValue::new(false))
    }

    pub fn start(self, hub: Hub) {
        if self.0.get_value() || hub.peek(Desk::unseen).is_empty() {
            return;
        }
        self.0.set_value(true);
        dom::after(LOOK_EVERY_MS, move || {
            let (mut finder, mut sights) = (Finder::new(hub), hub.peek(Desk::unseen));
            let version = hub.peek(|desk| desk.open().map_or(0, |open| open.state.changed_in));
            let is_covered = document().hidden() || dom::find(dom::OVERLAY).is_some();
            sights.retain(|sight| {
                let row = || dom::find(&format!(".row[data-question='{}']:has(.options)", sight.id));
                !is_covered
                    && sight
                        .part
                        .as_ref()
                        .map_or_else(row, |part| finder.find(part))
                        .is_some_and(|found| is_in_view(&found, version))
            });
            self.0.set_value(false);
            hub.tell(Event::InView(sights));
        });
    }
}

pub fn reveal(hub: Hub, part: &Part) {
    approach(hub, part.clone(), TRIES_TO_REVEAL);
}

/// Going to a section that has not come yet fetches it, and only then can the part be found in it.
fn approach(hub: Hub, part: Part, tries_left: u32) {
    let Some(element) = Finder::new(hub).find(&part) else { return };
    if dom::is(&element, ".chunk") && tries_left > 0 {
        dom::after(LOOK_EVERY_MS, move || approach(hub, part, tries_left - 1));
    } else if tries_left < TRIES_TO_REVEAL {
        mark(hub);
    }
    let is_tall = element.get_bounding_client_rect().height() > window_height() / 2.0;
    let options = ScrollIntoViewOptions::new();
    options.set_block(if is_tall { ScrollLogicalPosition::Start } else { ScrollLogicalPosition::Center });
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

pub fn mark(hub: Hub) {
    dom::find_all(".question .changed").iter().for_each(|element| drop(element.class_list().remove_1("changed")));
    let mut finder = Finder::new(hub);
    let each_line = |part: Part| match part {
        Part::Passage { block, lines: [first, last] } => {
            (first..=last).map(|line| Part::Line { block, line }).collect()
        }
        other => vec![other],
    };
    let parts = hub.peek(Desk::changed_parts).into_iter().flat_map(each_line);
    let drawn = parts.filter_map(|part| finder.find(&part)).filter(|element| !dom::is(element, ".chunk"));
    drawn.for_each(|element| drop(element.class_list().add_1("changed")));
}

/// Finds the elements of the open question's parts.
struct Finder {
    blocks: Vec<u64>,
    /// For each markdown block, its elements with their first and last lines, in order. A section that has not
    /// come yet counts as one line.
    passages: HashMap<usize, Vec<(usize, usize, HtmlElement)>>,
}

impl Finder {
    fn new(hub: Hub) -> Self {
        let blocks = hub.peek(|desk| desk.open().map(|open| open.blocks.clone())).unwrap_or_default();
        Self { blocks, passages: HashMap::new() }
    }

    fn find(&mut self, part: &Part) -> Option<HtmlElement> {
        let found = match part {
            Part::Heading => None,
            Part::Actions => dom::find(".question .dock"),
            Part::Preview => dom::find(".question .preview"),
            Part::Block(block) => self.block(*block),
            Part::Line { block, line } | Part::Passage { block, lines: [line, _] } => {
                self.passage(*block, *line).or_else(|| self.block(*block))
            }
            Part::Control(id) => dom::find(&format!(".question [data-control='{id}']")),
        };
        // The heading stands in for a part that has gone.
        found.or_else(|| dom::find(".question .heading"))
    }

    fn block(&self, index: usize) -> Option<HtmlElement> {
        dom::find(&format!(".question [data-block='{}']", self.blocks.get(index)?))
    }

    fn passage(&mut self, block: usize, line: usize) -> Option<HtmlElement> {
        if !self.passages.contains_key(&block) {
            let with_lines = |element: HtmlElement| {
                if let Ok(first) = dom::attribute(&element, "data-from-line").parse() {
                    return Some((first, first, element));
                }
                let lines = dom::attribute(&element, "data-lines");
                let (first, last) = lines.split_once(' ')?;
                Some((first.parse().ok()?, last.parse().ok()?, element))
            };
            let passages = dom::within(&self.block(block)?.into(), "[data-lines], [data-from-line]:empty");
            let mut passages: Vec<(usize, usize, HtmlElement)> = passages.into_iter().filter_map(with_lines).collect();
            // Footnotes are drawn last, wherever they were written.
            passages.sort_by_key(|(first, ..)| *first);
            self.passages.insert(block, passages);
        }
        let passages = self.passages.get(&block)?;
        let begun = &passages[..passages.partition_point(|(first, ..)| *first <= line)];
        // A line that draws nothing, such as a link's definition, belongs to what is above it.
        begun.iter().rfind(|(_, last, _)| *last >= line).or(begun.last()).map(|(.., element)| element.clone())
    }
}

fn window_height() -> f64 {
    window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default()
}

/// Some of it is hidden by a scrollbar, a fold or a filter of its own, or has not come, so only a press on the notice can vouch for it.
fn is_clipped(element: &Element) -> bool {
    const CLIPPING: &str = ".dock, pre, .scroller, .lines, details.file, [data-filtered], .comparing";
    let hides = |part: &Element| {
        let hidden = (part.scroll_width() - part.client_width()).max(part.scroll_height() - part.client_height());
        f64::from(hidden) > MARGIN || dom::is(part, "details:not([open]), [data-filtered], .comparing")
    };
    dom::is(element, CLIPPING) && hides(element) || dom::within(element, CLIPPING).iter().any(|part| hides(part))
}

/// All of it is in view. For an element too tall for that, all of this version of it has been, and some still is.
fn is_in_view(element: &Element, version: u32) -> bool {
    let (rect, (top, bottom)) = (element.get_bounding_client_rect(), clear_span(element));
    let (mut from, mut to) = (rect.top().max(top) - rect.top(), rect.bottom().min(bottom) - rect.top());
    if to < from || rect.width() == 0.0 || is_clipped(element) {
        return false;
    }
    if rect.height() > (bottom - top) / 2.0 {
        let earlier = dom::attribute(element, "data-passed");
        let earlier = earlier.strip_prefix(&format!("{version}:")).unwrap_or_default();
        let earlier =
            earlier.split_once(' ').and_then(|(from, to)| from.parse::<f64>().ok().zip(to.parse::<f64>().ok()));
        if let Some((start, end)) = earlier.filter(|(start, end)| *start <= to && from <= *end) {
            (from, to) = (from.min(start), to.max(end));
        }
        element.set_attribute("data-passed", &format!("{version}:{from} {to}")).ok();
    }
    // A preview is one picture, and its foot is often behind the answer bar.
    let may_be_cut = if dom::is(element, ".preview") { rect.height() / 2.0 } else { MARGIN };
    rect.height() - (to - from) <= may_be_cut
}

/// The top and the bottom of the part of the window in which nothing covers this element.
fn clear_span(element: &Element) -> (f64, f64) {
    let around = |selector| element.closest(selector).ok().flatten();
    let banner = dom::find(".banners").map_or(0.0, |banner| banner.get_bounding_client_rect().bottom());
    let (mut top, mut bottom) = (banner.max(0.0), window_height());
    if let Some(scroller) = around(".scroll").map(|scroller| scroller.get_bounding_client_rect()) {
        (top, bottom) = (top.max(scroller.top()), bottom.min(scroller.bottom()));
    }
    // In a narrow window a running app stays at the top, over whatever follows it.
    if let Some(app) = dom::find("main[data-arrangement=with-app] .preview").map(|app| app.get_bounding_client_rect())
        && around(".heading, .lead, .preview").is_none()
        && app.left() < element.get_bounding_client_rect().right()
    {
        top = top.max(app.bottom());
    }
    if let Some(dock) = around(".question").filter(|_| around(".dock").is_none()).and(dom::find(".dock")) {
        bottom = bottom.min(dock.get_bounding_client_rect().top());
    }
    (top, bottom)
}
