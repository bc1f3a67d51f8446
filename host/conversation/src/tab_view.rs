//! What a browser tab is showing. This is the tab's only state, and its selection is read from it.

use std::sync::Mutex;

use agentui_base::sync::lock;

use crate::emitter::{Emitter, Listener, Subscription};
use crate::selection::Entrance;
use crate::turn::ConversationId;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum View {
    /// The list, and a prompt box that starts a conversation.
    #[default]
    List,
    Inline(Shown),
    Fullscreen(Shown),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shown {
    pub conversation: ConversationId,
    /// `None` while the tab only watches a conversation that another surface has.
    pub entered: Option<Entrance>,
    pub autoexecute: bool,
}

pub struct ViewChange {
    pub from: View,
    pub to: View,
}

impl View {
    pub fn shown(&self) -> Option<&Shown> {
        match self {
            Self::List => None,
            Self::Inline(shown) | Self::Fullscreen(shown) => Some(shown),
        }
    }

    /// The conversation that is shown, unless it is only watched.
    pub fn entered(&self) -> Option<&ConversationId> {
        self.shown().filter(|shown| shown.entered.is_some()).map(|shown| &shown.conversation)
    }

    fn laid_out(shown: Shown, is_fullscreen: bool) -> Self {
        if is_fullscreen { Self::Fullscreen(shown) } else { Self::Inline(shown) }
    }
}

#[derive(Default)]
pub struct TabView {
    view: Mutex<View>,
    changes: Emitter<ViewChange>,
}

impl TabView {
    pub fn get(&self) -> View {
        lock(&self.view).clone()
    }

    pub fn show_list(&self) {
        self.change(|_| View::List);
    }

    /// Keeps the layout.
    pub fn show(&self, id: &ConversationId, entered: Option<Entrance>) {
        self.change(|view| {
            if entered.is_some() && view.entered() == Some(id) {
                return view.clone();
            }
            let shown = Shown { conversation: id.clone(), entered, autoexecute: false };
            View::laid_out(shown, matches!(view, View::Fullscreen(_)))
        });
    }

    pub fn set_fullscreen(&self, on: bool) {
        self.change(|view| view.shown().map_or(View::List, |shown| View::laid_out(shown.clone(), on)));
    }

    pub fn set_autoexecute(&self, on: bool) {
        if let View::Inline(shown) | View::Fullscreen(shown) = &mut *lock(&self.view) {
            shown.autoexecute = on;
        }
    }

    pub fn subscribe(&self, listener: Listener<ViewChange>) -> Subscription {
        self.changes.subscribe(listener)
    }

    fn change(&self, next: impl FnOnce(&View) -> View) {
        let mut view = lock(&self.view);
        let to = next(&view);
        let from = std::mem::replace(&mut *view, to.clone());
        drop(view);
        self.changes.emit(&ViewChange { from, to });
    }
}
