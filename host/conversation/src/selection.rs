//! Which conversation gets a surface's next prompt. Each kind of surface brings its own implementation.

use std::sync::Arc;

use crate::emitter::{Listener, Subscription};
use crate::history::HistoryEvent;
use crate::turn::ConversationId;

pub type SelectionHandle = Arc<dyn ConversationSelection>;

pub trait ConversationSelection: Send + Sync {
    /// `None` means that the next prompt starts a conversation.
    fn selected(&self) -> Option<ConversationId>;

    fn select_existing(&self, id: &ConversationId, origin: Entrance);

    fn select_new(&self);

    /// Whether the surface is showing a conversation.
    fn is_active(&self) -> bool;

    fn is_fullscreen(&self) -> bool;

    /// Whether the next prompt's actions may start without confirmation. Selecting anything else resets it.
    fn pending_autoexecute(&self) -> bool;

    fn set_pending_autoexecute(&self, on: bool);

    /// Follows a clear, split, removal, deletion or transfer, and ignores other surfaces' events.
    fn reconcile(&self, event: &HistoryEvent);

    fn subscribe(&self, listener: Listener<SelectionEvent>) -> Subscription;
}

/// Why a conversation was entered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entrance {
    Prompt,
    Restore,
    Split,
}

/// One change of selection gives these in the order of their declaration, each where it applies.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SelectionEvent {
    /// `switching` is set when another conversation is entered straight away.
    Deactivated {
        conversation: ConversationId,
        switching: bool,
    },
    Changed,
    Activated {
        origin: Entrance,
    },
}

impl SelectionEvent {
    /// The events of one change, in order. `origin` is given if a conversation was entered.
    pub fn sequence(left: Option<ConversationId>, switching: bool, origin: Option<Entrance>) -> Vec<Self> {
        let deactivated = left.map(|conversation| Self::Deactivated { conversation, switching });
        deactivated.into_iter().chain([Self::Changed]).chain(origin.map(|origin| Self::Activated { origin })).collect()
    }

    /// The conversation that was left for no other.
    pub fn left(&self) -> Option<&ConversationId> {
        match self {
            Self::Deactivated { conversation, switching } => (!switching).then_some(conversation),
            Self::Changed | Self::Activated { .. } => None,
        }
    }
}
