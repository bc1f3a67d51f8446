//! Reading a question's log. The person's words come first, however many other events lie between them.

use agentui_core::limits::RESULT_TEXT_BYTES;
use agentui_core::question::{Event, EventKind, Wake};
use rusqlite::{Connection, Result, params};

use crate::columns::json;
use crate::questions::wake_bits;

/// The events after `since`, oldest first, and the last `seq` that they account for.
///
/// Comments, errors and endings are all there, until they are more than any result could hold. Of the slider moves and
/// other minor events up to that point, only the latest are, within the same bound.
pub fn after(db: &Connection, id: &str, since: u32) -> Result<(Vec<Event>, u32)> {
    let major = wake_bits(&[Wake::Comment, Wake::Error, Wake::Finalize]);
    let mut sizes = db.prepare_cached(
        "SELECT seq, wake & ? > 0, octet_length(event) FROM events WHERE question_id = ? AND seq > ? ORDER BY seq",
    )?;
    let (mut chosen, mut minor, mut bytes, mut through) = (Vec::new(), Vec::new(), 0, since);
    for row in sizes.query_map(params![major, id, since], |row| <(u32, bool, u32)>::try_from(row))? {
        let (seq, is_major, size) = row?;
        if bytes > RESULT_TEXT_BYTES {
            break;
        }
        through = seq;
        if is_major {
            bytes += size as usize;
            chosen.push(seq);
        } else {
            minor.push((seq, size as usize));
        }
    }
    let mut room = RESULT_TEXT_BYTES;
    for (seq, size) in minor.into_iter().rev() {
        if let Some(left) = room.checked_sub(size) {
            room = left;
            chosen.push(seq);
        }
    }
    chosen.sort_unstable();
    let mut one = db.prepare_cached("SELECT event FROM events WHERE question_id = ? AND seq = ?")?;
    let events = chosen.into_iter().map(|seq| one.query_row(params![id, seq], |row| json(row, 0)));
    Ok((events.collect::<Result<_>>()?, through))
}

/// The names of the images in the comments up to `seq`.
pub fn images_through(db: &Connection, id: &str, seq: u32) -> Result<Vec<String>> {
    let mut query = db.prepare_cached("SELECT event FROM events WHERE question_id = ? AND seq <= ? AND wake = ?")?;
    let mut names = Vec::new();
    for event in query.query_map(params![id, seq, wake_bits(&[Wake::Comment])], |row| json::<Event>(row, 0))? {
        if let EventKind::Comment { images, .. } = event?.kind {
            names.extend(images);
        }
    }
    Ok(names)
}
