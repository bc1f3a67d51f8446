//! Showing the unchanged lines between a diff's hunks.

use agentui_core::text::counted;
use agentui_core::values::display;
use leptos::ev::MouseEvent;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::notes::Notes;
use crate::hub::api;
use crate::{dom, focus};

const STEP: u32 = 20;
/// The most that the hub gives at once.
const LONGEST_STEP: u32 = 1_000;

fn span(gap: &Element) -> Option<(u32, u32)> {
    let number = |name| dom::attribute(gap, name).parse().ok();
    number("data-from").zip(number("data-to"))
}

pub fn prepare(root: &Element) {
    dom::within(root, "[data-gap]:not(:has(button))").iter().for_each(|gap| offer(gap).unwrap_or_default());
}

/// Makes the buttons say what is left, and leaves them in place so that one keeps the focus.
fn offer(gap: &Element) -> Option<()> {
    let (from, to) = span(gap)?;
    if gap.query_selector("button").ok()?.is_none() {
        let button = |way| format!("<button class=\"quiet small repeats\" data-way=\"{way}\"></button>");
        gap.insert_adjacent_html("afterbegin", &["down", "up", "all"].map(button).concat()).ok()?;
    }
    let (count, is_last) =
        (to + 1 - from, dom::is(gap, ":not(:has(~ :is(.line, .pair, .fold)), .chunk:has(~ .chunk) > *)"));
    let labels = [
        (count > STEP && from > 1, format!("↓ {STEP} more")),
        (count > STEP && !is_last, format!("↑ {STEP} more")),
        (true, format!("Show {}", counted(count.min(LONGEST_STEP) as usize, "line"))),
    ];
    for (button, (is_offered, label)) in dom::within(gap, "button").iter().zip(labels) {
        button.set_hidden(!is_offered);
        button.set_text_content(Some(&label));
    }
    Some(())
}

pub fn expand(notes: Notes, click: &MouseEvent) -> Option<()> {
    let button = dom::target(click).filter(|target| dom::is(target, "[data-gap]:not([aria-busy]) > button"))?;
    let (gap, way) = (button.parent_element()?, dom::attribute(&button, "data-way"));
    let (from, to) = span(&gap)?;
    let (first, last) = match way.as_str() {
        "up" => ((to + 1).saturating_sub(STEP).max(from), to),
        "down" => (from, to.min(from + STEP - 1)),
        _ => (from, to.min(from + LONGEST_STEP - 1)),
    };
    let layout = gap.closest(".lines > [data-layout=split]").ok()?.map_or("unified", |_| "split");
    let address = notes.address(layout, &format!("{}.{first}/{last}", dom::attribute(&gap, "data-gap")))?;
    gap.set_attribute("aria-busy", "true").ok();
    spawn_local(async move {
        let reply = api::get(&address).await;
        gap.remove_attribute("aria-busy").ok();
        let html = match reply {
            Ok(html) if gap.is_connected() => display(&html),
            Ok(_) => return,
            Err(_) => return button.set_text_content(Some("The hub is away. Try again")),
        };
        let (side, edge, next) =
            if way == "up" { ("afterend", "data-to", first - 1) } else { ("beforebegin", "data-from", last + 1) };
        let file = gap.closest(".lines").ok().flatten();
        notes.redraw(|| {
            gap.insert_adjacent_html(side, &html).ok();
            gap.set_attribute(edge, &next.to_string()).ok();
            if (first, last) == (from, to) { gap.remove() } else { offer(&gap).unwrap_or_default() }
        });
        if !button.is_connected() || button.has_attribute("hidden") {
            file.iter().for_each(|file| focus::quietly(file.unchecked_ref()));
        }
    });
    Some(())
}
