//! Moving through the rows by key, and keeping one's place when a row leaves.

use leptos::prelude::*;
use web_sys::{Element, HtmlElement};

use crate::{dom, focus};

const ROW: &str = ".row[data-question]";

/// The ids of the rows below and above the one that has the focus, in its own list.
pub struct Place([Option<String>; 2]);

impl Place {
    pub fn of(focused: &Element) -> Option<Self> {
        let row = focused.closest(ROW).ok()??;
        Some(Self(
            [row.next_element_sibling(), row.previous_element_sibling()].map(|row| row?.get_attribute("data-question")),
        ))
    }

    /// If the row has ended, the focus goes to the page and to no other row, where a second press would answer.
    pub fn keep(&self, id: &str) {
        if let Some(link) = dom::find(&format!(".row[data-question='{id}'] .row-title a")) {
            return focus::quietly(&link);
        }
        let Some(page) = dom::find("main.inbox") else { return };
        let [below, above] = &self.0;
        for (name, row) in
            [("data-down", below.as_ref().or(above.as_ref())), ("data-up", above.as_ref().or(below.as_ref()))]
        {
            page.set_attribute(name, row.map_or("", String::as_str)).ok();
        }
        focus::quietly(&page);
    }
}

pub fn step(is_down: bool) -> Option<()> {
    let (rows, focused) = (dom::find_all(".row"), document().active_element()?);
    let kept = focused.get_attribute(if is_down { "data-down" } else { "data-up" });
    let place = match rows.iter().position(|row| row.contains(Some(&focused))) {
        Some(place) => place.saturating_add_signed(if is_down { 1 } else { -1 }),
        None => rows.iter().position(|row| kept.is_some() && row.get_attribute("data-question") == kept).unwrap_or(0),
    };
    dom::within(rows.get(place)?, "a").first().map(HtmlElement::focus)?.ok()
}
