//! The selection of a terminal run. It has no view to consult, so it owns the state.

use std::sync::{Arc, Mutex};

use agentui_base::sync::lock;

use crate::emitter::{Emitter, Listener, Subscription};
use crate::history::HistoryEvent;
use crate::reconcile;
use crate::selection::{ConversationSelection, Entrance, SelectionEvent, SelectionHandle};
use crate::turn::{ConversationId, SurfaceId};

pub struct TerminalSelection {
    surface: SurfaceId,
    pending: Mutex<Pending>,
    events: Emitter<SelectionEvent>,
}

#[derive(Default)]
struct Pending {
    conversation: Option<ConversationId>,
    autoexecute: bool,
}

impl TerminalSelection {
    pub fn handle(surface: SurfaceId) -> SelectionHandle {
        Arc::new(Self { surface, pending: Mutex::default(), events: Emitter::default() })
    }

    fn select(&self, entry: Option<(&ConversationId, Entrance)>) {
        let conversation = entry.map(|(id, _)| id.clone());
        let previous = {
            let mut pending = lock(&self.pending);
            if pending.conversation == conversation {
                return;
            }
            std::mem::replace(&mut *pending, Pending { conversation, autoexecute: false })
        };
        let origin = entry.map(|(_, origin)| origin);
        for event in SelectionEvent::sequence(previous.conversation, entry.is_some(), origin) {
            self.events.emit(&event);
        }
    }
}

impl ConversationSelection for TerminalSelection {
    fn selected(&self) -> Option<ConversationId> {
        lock(&self.pending).conversation.clone()
    }

    fn select_existing(&self, id: &ConversationId, origin: Entrance) {
        self.select(Some((id, origin)));
    }

    fn select_new(&self) {
        self.select(None);
    }

    fn is_active(&self) -> bool {
        self.selected().is_some()
    }

    fn is_fullscreen(&self) -> bool {
        self.is_active()
    }

    fn pending_autoexecute(&self) -> bool {
        lock(&self.pending).autoexecute
    }

    fn set_pending_autoexecute(&self, on: bool) {
        lock(&self.pending).autoexecute = on;
    }

    fn reconcile(&self, event: &HistoryEvent) {
        reconcile::follow(self, &self.surface, event);
    }

    fn subscribe(&self, listener: Listener<SelectionEvent>) -> Subscription {
        self.events.subscribe(listener)
    }
}
