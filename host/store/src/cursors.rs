//! How far each agent has read in each question, and what it is still owed.

use rusqlite::{Connection, OptionalExtension, Result, params};

pub fn position(db: &Connection, question_id: &str, agent_id: &str) -> Result<u32> {
    let mut query = db.prepare_cached("SELECT seq FROM cursors WHERE question_id = ? AND agent_id = ?")?;
    Ok(query.query_row([question_id, agent_id], |row| row.get(0)).optional()?.unwrap_or(0))
}

/// What an agent now knows of a question.
pub struct Position {
    pub seq: u32,
    pub has_ending: bool,
    /// It has the ending and every event.
    pub has_everything: bool,
}

pub fn set(db: &mut Connection, question_id: &str, agent_id: &str, position: &Position) -> Result<()> {
    let db = db.transaction()?;
    db.prepare_cached("INSERT OR REPLACE INTO cursors VALUES (?, ?, ?)")?.execute(params![
        question_id,
        agent_id,
        position.seq
    ])?;
    db.prepare_cached(
        "UPDATE questions SET is_read = ?3, is_settled = iif(agent_id = ?2, ?4, is_settled)
         WHERE id = ?1 AND NOT is_open",
    )?
    .execute(params![question_id, agent_id, position.has_ending, position.has_everything])?;
    db.commit()
}

/// An agent's own questions that are open, or that have ended without its knowing.
pub fn owed(db: &Connection, agent_id: &str, limit: usize) -> Result<Vec<String>> {
    db.prepare_cached("SELECT id FROM questions WHERE agent_id = ? AND NOT is_settled LIMIT ?")?
        .query_map(params![agent_id, limit as u32], |row| row.get(0))?
        .collect()
}

/// The one among them that has had news for longest. Without `wakes`, each question uses its usual ones.
pub fn next_with_news(db: &Connection, agent_id: &str, wakes: Option<u8>) -> Result<Option<String>> {
    db.prepare_cached(
        "SELECT id FROM questions WHERE agent_id = ?1 AND can_wake AND NOT is_settled AND (NOT is_open OR EXISTS (
             SELECT 1 FROM events WHERE question_id = id AND wake & coalesce(?2, usual_wakes)
             AND seq > coalesce((SELECT seq FROM cursors WHERE question_id = id AND cursors.agent_id = ?1), 0)))
         ORDER BY updated_at LIMIT 1",
    )?
    .query_row(params![agent_id, wakes], |row| row.get(0))
    .optional()
}

pub fn has_news(db: &Connection, question_id: &str, since: u32, wakes: u8) -> Result<bool> {
    db.prepare_cached("SELECT 1 FROM events WHERE question_id = ? AND seq > ? AND wake & ?")?.exists(params![
        question_id,
        since,
        wakes
    ])
}
