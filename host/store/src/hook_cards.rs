//! The questions that stand for a client's own prompt.

use agentui_core::hook::{Hook, Stage};
use agentui_core::question::Timestamp;
use rusqlite::{Connection, OptionalExtension, Result, params};

use crate::columns::{json, to_json};

/// `None` for an ordinary question, and for an id that no question has.
pub fn hook(db: &Connection, id: &str) -> Result<Option<Hook>> {
    let mut query = db.prepare_cached("SELECT hook FROM questions WHERE id = ? AND hook IS NOT NULL")?;
    query.query_row([id], |row| json(row, 0)).optional()
}

pub fn set_stage(db: &Connection, id: &str, stage: Stage) -> Result<()> {
    db.prepare_cached("UPDATE questions SET hook = json_set(hook, '$.stage', json(?2)) WHERE id = ?1")?
        .execute(params![id, to_json(&stage)?])
        .map(drop)
}

pub fn open(db: &Connection) -> Result<Vec<String>> {
    db.prepare("SELECT id FROM questions WHERE hook IS NOT NULL AND is_open = 1")?
        .query_map([], |row| row.get(0))?
        .collect()
}

/// The requests for permission that were made by then, and have ended.
pub fn old_permissions(db: &Connection, time: Timestamp) -> Result<Vec<String>> {
    db.prepare(
        "SELECT id FROM questions
         WHERE hook IS NOT NULL AND is_open = 0 AND hook ->> 'subject' = 'permission' AND card ->> 'createdAt' <= ?",
    )?
    .query_map([time], |row| row.get(0))?
    .collect()
}
