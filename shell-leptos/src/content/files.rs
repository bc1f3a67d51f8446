//! What a person does to a whole file of a diff: marking it as viewed, and rejecting it.

use agentui_core::desk::Act;
use agentui_core::text::{counted, escape_html};
use leptos::ev::Event;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};

use super::notes::Notes;
use crate::dom;

#[derive(Clone, Copy)]
pub struct Files {
    pub notes: Notes,
    is_partial: bool,
    /// The path of each thread that is not resolved.
    noted: Memo<Vec<String>>,
    pub rejected: Memo<Vec<String>>,
}

impl Files {
    pub fn new(notes: Notes, is_partial: bool) -> Self {
        let (session, places) = (notes.session, notes.places());
        let noted = Memo::new(move |_| {
            let places = places.read();
            places
                .iter()
                .filter(|note| !note.annotation.resolved)
                .filter_map(|note| note.annotation.file.clone())
                .collect()
        });
        let rejected = Memo::new(move |_| match session.has_ended() {
            _ if notes.is_past => Vec::new(),
            true => session.state.read().rejected_files.clone(),
            false => session.draft.read().rejected_files.clone(),
        });
        let files = Self { notes, is_partial, noted, rejected };
        let is_open = Memo::new(move |_| session.is_open());
        let refresh = move |which: &str| {
            let root = notes.root.get().filter(|_| !notes.is_past)?;
            let boxes = dom::within(&root, &format!(".file-box:not([data-path='']){which}"));
            untrack(|| boxes.iter().for_each(|file| files.refresh(file, is_open.get()).unwrap_or_default()));
            Some(())
        };
        // A chunk that arrives must not cost a visit to each of the thousands of files before it.
        Effect::new(move |_| {
            notes.redrawn.track();
            refresh(":not([data-prepared])")
        });
        Effect::new(move |_| {
            noted.track();
            rejected.track();
            is_open.track();
            session.rounds.track_viewed();
            refresh("")
        });
        files
    }

    fn refresh(self, file: &Element, is_open: bool) -> Option<()> {
        let part = |selector: &str| file.query_selector(selector).ok().flatten();
        let (path, is_viewed) = (
            dom::attribute(file, "data-path"),
            self.notes.session.rounds.is_viewed(&dom::attribute(file, "data-stamp")),
        );
        if !file.has_attribute("data-prepared") {
            file.set_attribute("data-prepared", "").ok()?;
            let name = escape_html(&path);
            let tick = |class: &str, text: &str| {
                format!(
                    "<label class=\"{class}\"><input type=\"checkbox\" aria-label=\"{text}: {name}\">{text}</label>"
                )
            };
            let reject = if self.is_partial { tick("reject", "Reject") } else { String::new() };
            let tools = format!(
                "<div class=\"file-tools\"><span class=\"count\"></span>{reject}{}</div>",
                tick("viewed", "Viewed")
            );
            file.insert_adjacent_html("afterbegin", &tools).ok()?;
            // A file that is here only for its threads must show them.
            if is_viewed && !dom::is(file, ".for-threads") {
                part("details")?.remove_attribute("open").ok()?;
            }
        }
        let old_path = file.get_attribute("data-renamed-from").filter(|old| !old.is_empty());
        let count = self.count(&path, old_path.as_deref());
        part(".count")?.set_text_content((count > 0).then(|| counted(count, "note")).as_deref());
        part(".viewed input")?.unchecked_into::<HtmlInputElement>().set_checked(is_viewed);
        let reject: HtmlInputElement = part(".reject input")?.unchecked_into();
        // A new name must not be a way round a rejection.
        if let Some(old_path) = old_path.filter(|old| is_open && self.rejected.read().contains(old)) {
            self.notes.session.act(Act::RejectFile(path.clone(), true));
            self.notes.session.act(Act::RejectFile(old_path, false));
        }
        reject.set_checked(self.rejected.read().contains(&path));
        reject.set_disabled(!is_open);
        Some(())
    }

    pub fn count(self, path: &str, old_path: Option<&str>) -> usize {
        self.noted.read().iter().filter(|noted| *noted == path || Some(noted.as_str()) == old_path).count()
    }

    pub fn tick(self, event: &Event) -> Option<()> {
        let tick: HtmlInputElement =
            dom::target(event).filter(|target| dom::is(target, ".file-tools input"))?.unchecked_into();
        let (file, session) = (tick.closest(".file-box").ok()??, self.notes.session);
        if dom::is(&tick, ".reject > *") {
            session.act(Act::RejectFile(dom::attribute(&file, "data-path"), tick.checked()));
            return Some(());
        }
        session.rounds.set_viewed(dom::attribute(&file, "data-stamp"), tick.checked());
        let is_above = file.get_bounding_client_rect().top() < 0.0;
        file.query_selector("details").ok()??.toggle_attribute_with_force("open", !tick.checked()).ok()?;
        // Its heading was stuck to the window's top, and the person is to find it there still.
        is_above.then(|| file.scroll_into_view())
    }
}
