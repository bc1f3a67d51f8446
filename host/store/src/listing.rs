//! The finished questions that a list must not lose, and clearing all of them.

use agentui_core::question::Timestamp;
use rusqlite::{Connection, Result, params};

use crate::columns::to_json;

/// As `Row::is_unread`. The index is named because the planner would rather walk every finished question.
const UNREAD: &str = "SELECT id FROM questions INDEXED BY questions_unread WHERE is_open = 0 AND is_read = 0
    AND (card -> '$.ending.finalized' IS NOT NULL OR card ->> '$.ending.closed.reason' IS NOT NULL)";

/// The latest first.
pub fn unread_in_inbox(db: &Connection, limit: usize) -> Result<Vec<String>> {
    db.prepare_cached(&format!("{UNREAD} AND NOT is_cleared ORDER BY updated_at DESC LIMIT ?"))?
        .query_map([limit as u32], |row| row.get(0))?
        .collect()
}

/// The latest first.
pub fn unread_in_project(db: &Connection, project: &str, limit: usize) -> Result<Vec<String>> {
    db.prepare_cached(&format!("{UNREAD} AND project = ? ORDER BY updated_at DESC LIMIT ?"))?
        .query_map(params![project, limit as u32], |row| row.get(0))?
        .collect()
}

/// Takes a few finished questions off the inbox, and tells whether there were any. An answer that no agent has read
/// stays, unless it is to a widget from the library, for which none waits.
pub fn clear_some(db: &Connection, until: Timestamp, except: &[String], takes_hook_cards: bool) -> Result<bool> {
    let mut clear = db.prepare_cached(
        "UPDATE questions SET is_cleared = 1 WHERE rowid IN (
             SELECT rowid FROM questions WHERE NOT is_cleared AND is_open = 0 AND updated_at <= ?1
             AND id NOT IN (SELECT value FROM json_each(?2)) AND (?3 OR hook IS NULL)
             AND (is_read OR agent_id = id OR card -> '$.ending.finalized' IS NULL) LIMIT 200)",
    )?;
    Ok(clear.execute(params![until, to_json(&except)?, takes_hook_cards])? > 0)
}
