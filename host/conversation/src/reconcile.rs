//! How any selection follows its surface's history.

use crate::history::{Change, HistoryEvent};
use crate::selection::{ConversationSelection, Entrance};
use crate::turn::SurfaceId;

pub fn follow(selection: &dyn ConversationSelection, surface: &SurfaceId, event: &HistoryEvent) {
    if event.surface != *surface {
        return;
    }
    let is_selected = |id| selection.selected().as_ref() == Some(id);
    match &event.change {
        Change::Cleared => selection.select_new(),
        Change::Split { conversation_id, new_half } => {
            if is_selected(conversation_id) {
                selection.select_existing(new_half, Entrance::Split);
            }
        }
        Change::Removed { conversation_id }
        | Change::Deleted { conversation_id }
        | Change::Transferred { conversation_id, .. } => {
            if is_selected(conversation_id) {
                selection.select_new();
            }
        }
        Change::Started { .. } | Change::Updated { .. } | Change::StatusChanged { .. } | Change::Restored { .. } => {}
    }
}
