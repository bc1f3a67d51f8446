//! The lines of a diff or of code. The hub writes their HTML; this takes notes on it.

use agentui_core::content::bind;
use agentui_core::question::{Annotation, Note, Side};
use leptos::ev::{self, KeyboardEvent, PointerEvent};
use leptos::html::Div;
use leptos::prelude::*;
use web_sys::{Element, HtmlElement};

use super::chunks;
use super::notes::Notes;
use crate::dom;

const MOST_QUOTED_LINES: usize = 40;

#[derive(Clone, Copy)]
struct Listing {
    notes: Notes,
    /// The line where the last press or key left off, and the one where its range began.
    ends: StoredValue<Option<(Element, Element)>, LocalStorage>,
    is_pressed: StoredValue<bool>,
}

pub fn view(notes: Notes, html: Option<&String>, is_bound: bool, is_split: Signal<bool>) -> AnyView {
    let listing = Listing { notes, ends: StoredValue::new_local(None), is_pressed: StoredValue::new(false) };
    let root = NodeRef::<Div>::new();
    chunks::load_as_they_near(notes, root, is_split);
    Effect::new(move || {
        notes.redrawn.track();
        let Some(root) = root.get().filter(|_| is_bound) else { return };
        let values = notes.session.values();
        for slot in dom::within(&root, "[data-bind]") {
            slot.set_text_content(Some(&bind::substitute(&dom::attribute(&slot, "data-bind"), &values)));
        }
    });
    // A drag can end anywhere, and a finger's press can turn out to be a scroll.
    let listeners = [
        window_event_listener(ev::pointerup, move |event| listing.release(&event).unwrap_or_default()),
        window_event_listener(ev::pointercancel, move |_| _ = listing.end_press() && listing.take_selection()),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    view! {
        <div
            class="listing"
            node_ref=root
            inner_html=html.cloned().unwrap_or_default()
            on:pointerdown=move |event| listing.press(&event).unwrap_or_default()
            on:pointerover=move |event| listing.drag(&event).unwrap_or_default()
            on:keydown=move |event| listing.key(&event).unwrap_or_default()
        ></div>
    }
    .into_any()
}

impl Listing {
    /// A press in a line's gutter starts a note. One on its code is left to select text.
    fn press(self, event: &PointerEvent) -> Option<()> {
        let line = dom::target(event).filter(|target| event.button() == 0 && target.class_list().contains("line"))?;
        self.notes.session.takes_notes().then_some(())?;
        // Cancelling a mouse's press keeps it from selecting text, and from taking the focus out of the new note.
        event.prevent_default();
        self.is_pressed.set_value(true);
        self.select(line, event.shift_key())
    }

    fn drag(self, event: &PointerEvent) -> Option<()> {
        self.select(
            dom::target(event)
                .filter(|_| event.buttons() == 1 && self.is_pressed.get_value())?
                .closest(".line")
                .ok()??,
            true,
        )
    }

    fn release(self, event: &PointerEvent) -> Option<()> {
        self.end_press().then(|| self.add_note(event.shift_key()))?
    }

    /// Whether a press was under way.
    fn end_press(self) -> bool {
        self.is_pressed.try_update_value(std::mem::take).unwrap_or(false)
    }

    fn key(self, event: &KeyboardEvent) -> Option<()> {
        let file = dom::target(event).filter(|target| target.class_list().contains("lines"))?;
        let step = match event.key().as_str() {
            "Enter" if !crate::keys::is_submit(event) => return self.add_note(false).map(|()| event.prevent_default()),
            "ArrowDown" => 1,
            "ArrowUp" => -1,
            _ => return None,
        };
        let lines = dom::within(&file, ".line:not(.fold:not([open]) .line)");
        let current =
            self.ends.get_value().and_then(|(last, _)| lines.iter().position(|line| last.is_same_node(Some(line))));
        let line = lines.get(current.map_or(0, |place| place.saturating_add_signed(step)))?;
        event.prevent_default();
        dom::reveal(line);
        self.select(line.clone().into(), event.shift_key())
    }

    fn select(self, line: Element, extends: bool) -> Option<()> {
        let file = |line: &Element| line.closest(".lines").ok().flatten();
        let first = self.ends.get_value().map(|(_, first)| first).filter(|first| extends && file(first) == file(&line));
        self.ends.set_value(Some((line.clone(), first.unwrap_or(line))));
        self.take_selection();
        self.range()
            .filter(|_| self.notes.session.takes_notes())?
            .1
            .iter()
            .try_for_each(|line| line.class_list().add_1("chosen").ok())
    }

    fn take_selection(self) -> bool {
        dom::find_all(".line.chosen").iter().filter(|line| line.class_list().remove_1("chosen").is_ok()).count() > 0
    }

    /// The side that the range began on, and its lines there.
    fn range(self) -> Option<(String, Vec<HtmlElement>)> {
        let (last, first) = self.ends.get_value()?;
        let (side, ends) = (dom::attribute(&first, "data-side"), [index(&first), index(&last)]);
        let mut lines = dom::within(&first.closest(".lines").ok()??, &on_side(&side));
        lines.retain(|line| (ends[0].min(ends[1])..=ends[0].max(ends[1])).contains(&index(line)));
        Some((side, lines))
    }

    fn add_note(self, extends_last: bool) -> Option<()> {
        self.take_selection().then_some(())?;
        let (side, lines) = self.range()?;
        let (first, last) = (lines.first()?, lines.last()?);
        let file = first.closest(".lines").ok()??;
        let number = |line: &Element| dom::attribute(line, &format!("data-{side}")).parse::<u32>().ok();
        let quote: Vec<_> = lines.iter().take(MOST_QUOTED_LINES).filter_map(|line| line.text_content()).collect();
        let in_file = format!("[data-file='{}']", dom::attribute(&file, "data-file"));
        if extends_last {
            self.notes.drop_blank();
        }
        let annotation = Annotation {
            file: Some(dom::attribute(&file, &format!("data-{side}-path"))).filter(|path| !path.is_empty()),
            side: first.closest(".file").ok()?.map(|_| if side == "old" { Side::Old } else { Side::New }),
            lines: number(first).zip(number(last)).map(Into::into),
            quote: Some(quote.join("\n")),
            ..Annotation::default()
        };
        let marked: Vec<_> = lines.iter().take(500).map(|line| format!("[data-line='{}']", index(line))).collect();
        self.notes.add(Note {
            annotation,
            after: Some(format!("{in_file} [data-line='{}']", index(last))),
            marks: Some(format!("{in_file} {}:is({})", on_side(&side), marked.join(","))),
            ..Note::default()
        });
        Some(())
    }
}

fn index(line: &Element) -> u32 {
    dom::attribute(line, "data-line").parse().unwrap_or_default()
}

/// In the unified layout an unchanged line is on both sides. In the split one, each side has its own.
fn on_side(side: &str) -> String {
    format!(".line:is([data-side={side}],:not(.added,.removed,.pair>*))")
}
