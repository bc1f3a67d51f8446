//! The selection of a browser tab: an adapter over the tab's view, with no state of its own.

use std::sync::Arc;

use crate::emitter::{Listener, Subscription};
use crate::history::HistoryEvent;
use crate::reconcile;
use crate::selection::{ConversationSelection, Entrance, SelectionEvent, SelectionHandle};
use crate::tab_view::{TabView, View, ViewChange};
use crate::turn::{ConversationId, SurfaceId};

pub struct BrowserSelection {
    surface: SurfaceId,
    view: Arc<TabView>,
}

impl BrowserSelection {
    pub fn handle(surface: SurfaceId, view: Arc<TabView>) -> SelectionHandle {
        Arc::new(Self { surface, view })
    }
}

impl ConversationSelection for BrowserSelection {
    fn selected(&self) -> Option<ConversationId> {
        self.view.get().entered().cloned()
    }

    fn select_existing(&self, id: &ConversationId, origin: Entrance) {
        self.view.show(id, Some(origin));
    }

    fn select_new(&self) {
        self.view.show_list();
    }

    fn is_active(&self) -> bool {
        self.view.get().shown().is_some()
    }

    fn is_fullscreen(&self) -> bool {
        matches!(self.view.get(), View::Fullscreen(_))
    }

    fn pending_autoexecute(&self) -> bool {
        self.view.get().shown().is_some_and(|shown| shown.autoexecute)
    }

    fn set_pending_autoexecute(&self, on: bool) {
        self.view.set_autoexecute(on);
    }

    fn reconcile(&self, event: &HistoryEvent) {
        reconcile::follow(self, &self.surface, event);
    }

    fn subscribe(&self, listener: Listener<SelectionEvent>) -> Subscription {
        self.view.subscribe(Box::new(move |ViewChange { from, to }| {
            if from.entered() != to.entered() {
                let origin = to.shown().and_then(|shown| shown.entered);
                SelectionEvent::sequence(from.entered().cloned(), to.shown().is_some(), origin)
                    .iter()
                    .for_each(&listener);
            }
        }))
    }
}
