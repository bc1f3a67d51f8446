//! The lines of a diff or of code. The hub writes their HTML; this takes notes on it.

use agentui_core::content::bind;
use agentui_core::desk::Act;
use leptos::ev::{self, KeyboardEvent, PointerEvent};
use leptos::html::Div;
use leptos::prelude::*;
use web_sys::{Element, HtmlElement};

use super::notes::Notes;
use super::{chunks, gaps, lines, stepping};
use crate::dom;

/// In bytes of HTML. Drawing all of a longer listing would hold up the comparison that is about to replace it.
const LONGEST_DRAWN_TWICE: usize = 20_000;
const COMPARING: &str = r#"<p class="loading comparing">Comparing…</p>"#;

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
    let is_long = html.is_some_and(|html| html.len() > LONGEST_DRAWN_TWICE);
    let chosen = notes.html(html);
    let html =
        Memo::new(
            move |_| if is_long && notes.session.rounds.is_opening.get() { COMPARING.to_owned() } else { chosen.get() },
        );
    chunks::show(notes, root, html, is_split);
    Effect::new(move || {
        notes.redrawn.track();
        let Some(root) = root.get().inspect(|root| gaps::prepare(root)).filter(|_| is_bound) else { return };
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
            inner_html=html.get_untracked()
            on:click=move |click| gaps::expand(notes, &click).unwrap_or_default()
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
        self.notes.are_taken().then_some(())?;
        // Cancelling a mouse's press keeps it from selecting text, and from taking the focus out of the new note.
        event.prevent_default();
        self.is_pressed.set_value(true);
        self.select(line, self.extends(event))
    }

    /// A finger has no Shift key, so its second tap extends a note that has no words yet.
    fn extends(self, event: &PointerEvent) -> bool {
        event.shift_key() || event.pointer_type() == "touch" && self.notes.blank().is_some()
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
        self.end_press().then(|| self.add_note(self.extends(event)))?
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
        // After a scroll or a jump, the keys start from what is in view.
        let current =
            current.filter(|place| stepping::is_on_screen(&lines[*place]) && !dom::is(&file, ":has([data-reached])"));
        let reached = || lines.iter().position(|line| dom::is(line, "[data-reached], [data-reached] > *"));
        let in_view = || lines.iter().position(|line| line.get_bounding_client_rect().top() >= stepping::TOP / 2.0);
        let line =
            lines.get(current.map(|place| place.saturating_add_signed(step)).or_else(reached).or_else(in_view)?)?;
        dom::within(&file, "[data-reached]").iter().for_each(|reached| drop(reached.remove_attribute("data-reached")));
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
            .filter(|_| self.notes.are_taken())?
            .1
            .iter()
            .try_for_each(|line| line.class_list().add_1("chosen").ok())
    }

    fn take_selection(self) -> bool {
        dom::find_all(".line.chosen").iter().filter(|line| line.class_list().remove_1("chosen").is_ok()).count() > 0
    }

    fn range(self) -> Option<(&'static str, Vec<HtmlElement>)> {
        let (last, first) = self.ends.get_value()?;
        lines::between(&first, &last)
    }

    fn add_note(self, extends_last: bool) -> Option<()> {
        self.take_selection().then_some(())?;
        let (side, chosen) = self.range()?;
        let note = lines::note(side, &chosen)?;
        if let Some(blank) = self.notes.blank().filter(|_| extends_last) {
            self.notes.session.act(Act::RemoveNote(blank.key));
        }
        self.notes.add(note);
        Some(())
    }
}
