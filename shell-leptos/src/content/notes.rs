//! The notes on one block. Each is drawn next to what it is about.

use agentui_core::content::Block;
use agentui_core::desk::Act;
use agentui_core::question::{Note, NoteStage};
use agentui_core::rounds::Lens;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, Range};

use super::margin::{self, Placed};
use super::{lines, passage, thread};
use crate::question::Session;
use crate::{dom, focus, pointer};

#[derive(Clone, Copy)]
pub struct Notes {
    pub session: Session,
    /// Follows the block's content, so that a note is never drawn on a version that it was not about.
    pub fingerprint: u64,
    pub root: NodeRef<Div>,
    /// The block's HTML has been replaced.
    pub redrawn: Trigger,
    /// What the block's chunks are fetched through, unless it is shown whole and as it is now.
    pub lens: StoredValue<Option<Lens>>,
    /// The block is one of an earlier round, which takes no notes.
    pub is_past: bool,
}

/// Where in a block's HTML a note belongs.
pub struct Spot {
    /// The card goes after it, or at the end of a list's item.
    pub anchor: Element,
    /// The note's own lines. Without them the card quotes what it is about.
    pub marked: Vec<HtmlElement>,
}

/// A note's key, its card, and the element that holds the card while it has no spot.
pub type Cards = RwSignal<Vec<(String, Element, Element)>, LocalStorage>;

/// The notes whose blocks have gone, and those that are on no block.
pub fn unplaced(session: Session) -> AnyView {
    Notes::new(session, 0).around(().into_any())
}

impl Notes {
    pub fn new(session: Session, fingerprint: u64) -> Self {
        let (root, redrawn, lens) = (NodeRef::new(), Trigger::new(), StoredValue::new(None));
        Self { session, fingerprint, root, redrawn, lens, is_past: false }
    }

    pub fn are_taken(self) -> bool {
        !self.is_past && untrack(|| self.session.takes_notes())
    }

    /// With a fingerprint of 0, the notes that have no block.
    pub fn own(self) -> Vec<Note> {
        let is_own = |note: &&Note| match self.fingerprint {
            _ if self.is_past || note.to.is_some() => false,
            0 => !self.session.blocks.read().iter().any(|block| note.is_on(*block)),
            own => note.is_on(own),
        };
        self.session.notes.read().iter().filter(is_own).cloned().collect()
    }

    /// The same without their words, so that typing in one moves and marks nothing.
    pub fn places(self) -> Memo<Vec<Note>> {
        Memo::new(move |_| {
            let mut notes = self.own();
            for note in &mut notes {
                (note.annotation.text, note.annotation.suggestion, note.annotation.replies) = Default::default();
                note.annotation.styles.clear();
            }
            notes
        })
    }

    pub fn add(self, note: Note) {
        if !pointer::is_echo() && !self.is_past {
            let on = if self.fingerprint == 0 { String::new() } else { self.fingerprint.to_string() };
            self.session.act(Act::AddNote(Box::new(Note { on, ..note })));
        }
    }

    /// The newest note, if nothing has been written in it.
    pub fn blank(self) -> Option<Note> {
        untrack(|| self.own()).pop().filter(|note| note.stage == NoteStage::Held && note.is_blank())
    }

    /// The block's HTML as the person has chosen to see it. `own` is the whole of it.
    pub fn html(self, own: Option<&String>) -> Memo<String> {
        let own = own.cloned().unwrap_or_default();
        Memo::new(move |_| {
            let compared = || {
                let place = self.session.blocks.read().iter().position(|block| *block == self.fingerprint)?;
                let (lens, view) = self.session.rounds.latest(self.session)?;
                let html = match view.definition.spec.content.get(place)? {
                    Block::Markdown(block) => block.html.clone(),
                    Block::Code(block) => block.html.clone(),
                    Block::Diff(block) => block.html.clone(),
                    Block::Image(_) | Block::Sample(_) | Block::Computed(_) => None,
                };
                Some((lens, html.filter(|html| *html != own)?))
            };
            if self.is_past {
                return own.clone();
            }
            let (lens, html) = compared().unzip();
            self.lens.set_value(lens);
            html.unwrap_or_else(|| own.clone())
        })
    }

    /// The address of a part of the block, as the hub's HTML names it.
    pub fn address(self, layout: &str, part: &str) -> Option<String> {
        let id = self.session.id.try_get_value()?;
        Some(match self.lens.try_get_value()? {
            Some(lens) => format!("/api/session/{id}/view/{layout}/{part}?{}", lens.query()),
            None => format!("/api/session/{id}/listing/{layout}/{part}"),
        })
    }

    /// Replaces some of the block's HTML, keeping the focus of a note that was inside it.
    pub fn redraw(self, replace: impl FnOnce()) {
        let held = focus::Held::now();
        replace();
        if !self.root.is_disposed() {
            self.redrawn.notify();
            dom::after_redraw(move || held.into_iter().for_each(|held| held.restore(self.session.hub, true)));
        }
    }

    /// The block, and under it the notes that have no spot in it.
    pub fn around(self, block: AnyView) -> AnyView {
        let (places, cards) = (self.places(), Cards::new_local(Vec::new()));
        let highlights = passage::Highlights::new();
        let (resized, in_margin) = (Trigger::new(), RwSignal::new_local(Vec::new()));
        let listener = window_event_listener(leptos::ev::resize, move |_| resized.notify());
        on_cleanup(move || listener.remove());
        let has_margin = Memo::new(move |_| {
            resized.track();
            self.session.definition.track();
            !places.read().is_empty() && self.root.get().is_some_and(|root| margin::has_room(&root))
        });
        Effect::new(move |_| {
            self.redrawn.track();
            super::NOTED_FENCE.with(ArcTrigger::track);
            let root: Element = self.root.get()?.into();
            root.toggle_attribute_with_force("data-margin", has_margin.get()).ok();
            let placed = arrange(&root, &places.read(), &cards.read(), highlights);
            // At once, or the focus would scroll the page to a new card before that is beside its words.
            margin::align(&root, &placed);
            in_margin.set(placed);
            Some(())
        });
        Effect::new(move |_| {
            // A card's height follows its words.
            self.session.notes.track();
            in_margin.track();
            resized.track();
            dom::after_redraw(move || {
                let root = self.root.try_get_untracked().flatten();
                root.map(|root| in_margin.try_with_untracked(|placed| margin::align(&root, placed)));
            });
        });
        let keys = Memo::new(move |_| places.read().iter().map(|note| note.key.clone()).collect::<Vec<_>>());
        let card = move |key| untrack(|| thread::card(self, key, cards));
        let is_put_away = move || !self.is_past && self.session.rounds.past.read().is_some();
        view! {
            <div
                class="annotated"
                data-block=self.fingerprint.to_string()
                hidden=is_put_away
                node_ref=self.root
                on:load:capture=move |_| resized.notify()
                on:toggle:capture=move |_| resized.notify()
            >
                {block}
                <p class="hint elsewhere">"Notes on lines that are not shown above"</p>
                <For each=move || keys.get() key=String::clone children=card />
            </div>
        }
        .into_any()
    }
}

/// Moves the cards into HTML that Leptos does not manage, and marks what they are about. Gives those in the margin.
fn arrange(
    root: &Element,
    notes: &[Note],
    cards: &[(String, Element, Element)],
    highlights: passage::Highlights,
) -> Vec<Placed> {
    let mut in_margin = Vec::new();
    dom::within(root, ".noted").iter().for_each(|marked| drop(marked.class_list().remove_1("noted")));
    highlights.clear();
    let passages = if notes.is_empty() { Vec::new() } else { passage::all(root) };
    for note in notes {
        let Some((_, card, home)) = cards.iter().find(|(key, ..)| *key == note.key) else { continue };
        let spot = if passages.is_empty() { lines::spot(root, note) } else { passage::spot(&passages, note) };
        let marked = spot.as_ref().map_or(&[][..], |spot| &spot.marked);
        card.toggle_attribute_with_force("data-beside", passages.is_empty() && !marked.is_empty()).ok();
        let mut words = None;
        if !note.annotation.resolved {
            marked.iter().for_each(|element| drop(element.class_list().add_1("noted")));
            if let Some(quote) = note.annotation.quote.as_ref().filter(|_| !passages.is_empty()) {
                words = highlights.add(marked, quote);
            }
        }
        let focused = document().active_element().filter(|focused| card.contains(Some(focused)));
        match spot {
            Some(spot) if root.has_attribute("data-margin") => in_margin.extend(put_in_margin(card, note, spot, words)),
            Some(Spot { anchor, .. }) if !dom::is(&anchor, "li") => put_after(&anchor, card),
            spot => {
                let parent = spot.map_or_else(|| home.clone(), |spot| spot.anchor);
                if card.parent_element().as_ref() != Some(&parent) {
                    parent.append_child(card).ok();
                }
            }
        }
        focused.iter().for_each(|focused| focus::quietly(focused.unchecked_ref()));
    }
    in_margin
}

fn put_in_margin(card: &Element, note: &Note, spot: Spot, words: Option<Range>) -> Option<Placed> {
    let first = spot.marked.first().map_or(&spot.anchor, |first| first);
    let lines = note.rewrite.as_ref().map(|rewrite| rewrite.lines).or(note.annotation.lines);
    let block = margin::put(card, first, lines.unwrap_or_default()[0])?;
    let words = words.or_else(|| Range::new().ok().filter(|range| range.select_node(first).is_ok()))?;
    Some(Placed { card: card.clone(), block, words })
}

/// It goes after the cards that are there already, unless it is one of them.
fn put_after(anchor: &Element, card: &Element) {
    let mut last = anchor.clone();
    while let Some(next) = last.next_element_sibling().filter(|next| dom::is(next, ".note-card")) {
        if next == *card {
            return;
        }
        last = next;
    }
    last.after_with_node_1(card).ok();
    card.closest(".fold").ok().flatten().map(|fold| fold.set_attribute("open", ""));
}
