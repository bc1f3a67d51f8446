//! Which page the address names.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Element;

#[derive(Debug, Clone, PartialEq)]
pub enum Page {
    Inbox,
    /// The inbox, showing its search.
    History,
    Conversations,
    Library,
    Question(String),
}

impl Page {
    fn at(path: &str) -> Self {
        match path.split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>()[..] {
            ["s", id] => Self::Question(id.to_owned()),
            ["conversations", ..] => Self::Conversations,
            ["history"] => Self::History,
            ["library"] => Self::Library,
            _ => Self::Inbox,
        }
    }

    pub fn path(&self) -> String {
        match self {
            Self::Inbox => "/".to_owned(),
            Self::Conversations => crate::conversation::PATH.to_owned(),
            Self::History => "/history".to_owned(),
            Self::Library => "/library".to_owned(),
            Self::Question(id) => format!("/s/{id}"),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Router {
    pub page: RwSignal<Page>,
}

impl Router {
    /// Follows the address, and takes over plain clicks on the page's own links.
    pub fn start() -> Self {
        let current = || Page::at(&location().pathname().unwrap_or_default());
        let router = Self { page: RwSignal::new(current()) };
        window_event_listener(ev::popstate, move |_| router.page.set(current()));
        window_event_listener(ev::click, move |click| {
            let is_plain = !(click.ctrl_key() || click.meta_key() || click.shift_key() || click.alt_key());
            let link = click
                .target()
                .and_then(|target| target.dyn_into::<Element>().ok()?.closest("a[href^='/']:not([target])").ok()?);
            if let Some(path) = link.and_then(|link| link.get_attribute("href")).filter(|_| is_plain) {
                click.prevent_default();
                router.go(Page::at(&path));
            }
        });
        router
    }

    pub fn go(self, page: Page) {
        if self.page.with_untracked(|current| *current != page) {
            window()
                .history()
                .and_then(|history| history.push_state_with_url(&JsValue::NULL, "", Some(&page.path())))
                .ok();
            self.page.set(page);
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
    }

    pub fn question_id(self) -> Option<String> {
        self.page.with(|page| if let Page::Question(id) = page { Some(id.clone()) } else { None })
    }
}
