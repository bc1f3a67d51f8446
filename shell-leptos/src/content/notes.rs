//! Notes on one block. They are drafts until the answer, and each is drawn next to what it is about.

use agentui_core::desk::{Act, Field};
use agentui_core::question::Note;
use leptos::ev::KeyboardEvent;
use leptos::html::Div;
use leptos::prelude::*;
use web_sys::Element;

use crate::question::{self, Session};
use crate::{dom, focus, keys, parts, pointer};

#[derive(Clone, Copy)]
pub struct Notes {
    pub session: Session,
    /// Follows the block's content, so that a note is never drawn on a version that it was not about.
    pub fingerprint: u64,
    pub root: NodeRef<Div>,
    /// The block's HTML has been replaced.
    pub redrawn: Trigger,
}

impl Notes {
    pub fn new(session: Session, fingerprint: u64) -> Self {
        Self { session, fingerprint, root: NodeRef::new(), redrawn: Trigger::new() }
    }

    /// With a fingerprint of 0, the notes whose blocks the agent has since replaced.
    pub fn own(self) -> Vec<Note> {
        let is_own = |note: &&Note| match self.fingerprint {
            0 => !self.session.blocks.read().iter().any(|block| note.is_on(*block)),
            own => note.is_on(own),
        };
        self.session.notes.read().iter().filter(is_own).cloned().collect()
    }

    pub fn add(self, note: Note) {
        if !pointer::is_echo() {
            self.session.act(Act::AddNote(Box::new(Note { on: self.fingerprint.to_string(), ..note })));
        }
    }

    /// Takes back the newest note if nothing has been written in it, for a range that is being extended.
    pub fn drop_blank(self) {
        if let Some(newest) = untrack(|| self.own()).pop().filter(Note::is_blank) {
            self.session.act(Act::RemoveNote(newest.key));
        }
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

    /// The block, and under it the notes that have no place in it.
    pub fn around(self, block: AnyView) -> AnyView {
        let keys = Memo::new(move |_| self.own().into_iter().map(|note| note.key).collect::<Vec<_>>());
        Effect::new(move |_| {
            self.redrawn.track();
            keys.track();
            let root: Element = self.root.get()?.into();
            dom::within(&root, ".noted").iter().try_for_each(|marked| marked.class_list().remove_1("noted").ok());
            let marked =
                untrack(|| self.own()).into_iter().flat_map(|note| dom::within(&root, &note.marks.unwrap_or_default()));
            marked.into_iter().try_for_each(|marked| marked.class_list().add_1("noted").ok())
        });
        let cards =
            view! { <For each=move || keys.get() key=String::clone children=move |key| untrack(|| self.card(key)) /> };
        view! { <div class="annotated" data-block=self.fingerprint.to_string() node_ref=self.root>{block}{cards}</div> }
            .into_any()
    }

    fn card(self, key: String) -> AnyView {
        let session = self.session;
        let note = self.own().into_iter().find(|note| note.key == key).unwrap_or_default();
        let (id, after, card) = (format!("note-{key}"), note.after.clone().unwrap_or_default(), NodeRef::<Div>::new());
        // The card moves into HTML that Leptos does not manage. Its wrapper stays, for Leptos to remove.
        Effect::new(move |_| {
            self.redrawn.track();
            let (card, anchor) = (card.get()?, self.root.get()?.query_selector(&after).ok()??);
            let anchor = anchor.closest(".pair").ok()?.unwrap_or(anchor);
            if card.parent_element() != anchor.parent_element() {
                anchor.after_with_node_1(&card).ok()?;
            }
            Some(())
        });
        let selector = format!(".note-card:has(#{id})");
        on_cleanup(move || dom::find(&selector).iter().for_each(|card| card.remove()));

        let key = StoredValue::new(key);
        let act = move |act: fn(String) -> Act| key.try_get_value().into_iter().for_each(|key| session.act(act(key)));
        let write = move |text| key.try_get_value().map(|key| session.act(Act::Write(Field::Note(key), text)));
        let text = Memo::new(move |_| {
            let notes = session.notes.read();
            notes
                .iter()
                .find(|note| note.key == *key.read_value())
                .map(|note| note.annotation.text.clone())
                .unwrap_or_default()
        });
        let on_key = move |event: KeyboardEvent| {
            let is_escape = event.key() == "Escape" && !keys::is_composing(&event);
            // Here the chord finishes the note, and never the question.
            if keys::is_submit(&event) || is_escape {
                event.prevent_default();
                event_target::<web_sys::HtmlElement>(&event).blur().ok();
                if is_escape && event_target_value(&event).is_empty() {
                    act(Act::RemoveNote);
                }
            }
        };
        let is_shown_in_place = self.fingerprint != 0 && note.marks.is_some();
        let quote = note.annotation.quote.clone().filter(|_| !is_shown_in_place);
        let quote = quote.map(|quote| view! { <blockquote dir="auto">{quote}</blockquote> });
        let outdated = (self.fingerprint == 0).then(|| parts::pill("warn", "On an earlier version"));
        view! {
            <div>
                <div class="note-card" node_ref=card>
                    <label for=id.clone()>"Note "{note.annotation.place()}" "{outdated}</label>
                    <button class="quiet small" hidden=move || !session.is_open() on:click=move |_| act(Act::RemoveNote)>"Remove"</button>
                    {quote}
                    <textarea
                        id=id
                        rows="1"
                        dir="auto"
                        placeholder="It goes with your answer"
                        readonly=move || !session.is_open()
                        prop:value=text
                        on:input=move |event| write(event_target_value(&event)).unwrap_or_default()
                        on:paste=move |event| question::attach(session, &event, event.clipboard_data())
                        on:drop=move |event| question::attach(session, &event, event.data_transfer())
                        on:keydown=on_key
                    ></textarea>
                </div>
            </div>
        }
        .into_any()
    }
}
