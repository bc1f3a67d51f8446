//! Which events go in a result. The person's words always do, and minor events fill the room that is left.

use agentui_base::size::json_size;
use agentui_core::limits::RESULT_TEXT_BYTES;
use agentui_core::question::{Event, EventKind};
use agentui_core::text::counted;
use agentui_protocol::{Delivery, Progress, is_minor};
use serde_json::{Value, json};

use crate::fit::RESERVE;

/// Adds the events, and says how far that takes the caller.
pub fn add(result: &mut Value, progress: &Progress) -> Delivery {
    let (standing, since) = (&progress.standing, progress.since);
    let mut room = RESULT_TEXT_BYTES.saturating_sub(json_size(result) + RESERVE);
    let mut fits = |event: &&Event| room.checked_sub(json_size(event) + 1).inspect(|left| room = *left).is_some();

    let (mut minor, major): (Vec<&Event>, Vec<&Event>) = progress.events.iter().partition(|event| is_minor(event));
    // When even one is too many the result goes to a file, which can hold them all.
    let count =
        Some(major.iter().copied().take_while(&mut fits).count()).filter(|count| *count > 0).unwrap_or(major.len());
    let through = if count < major.len() { major[count - 1].seq } else { progress.through };

    minor.retain(|event| event.seq <= through);
    // The result has the current values, so the slider moves that led to them are the first to go.
    minor.sort_by_key(|event| (matches!(event.kind, EventKind::ValuesCommitted { .. }), std::cmp::Reverse(event.seq)));
    let mut events: Vec<&Event> = minor.into_iter().filter(fits).chain(major[..count].iter().copied()).collect();
    events.sort_by_key(|event| event.seq);

    result["events"] = json!(events);
    let skipped = (through - since) as usize - events.len();
    if skipped > 0 {
        let skipped = counted(skipped, "minor event");
        result["skippedEvents"] =
            format!("{skipped}, such as slider moves and preview events, did not fit. No comment is among them.")
                .into();
    }
    if through < standing.last_seq {
        result["moreEvents"] =
            format!("Events after {through} did not fit. Call again with sinceSeq {through}.").into();
    }
    Delivery { id: standing.id.clone(), since, seq: through, has_ending: standing.ending.is_some() }
}
