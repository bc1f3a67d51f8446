//! What a person has said to an agent that it has not read, and which of that it has been woken for.

use agentui_core::question::Wake;
use rusqlite::{Connection, Result, params};

use crate::questions::wake_bits;

const MOST_LISTED: usize = 20;

pub struct Unread {
    pub id: String,
    /// The last such event.
    pub seq: u32,
    pub has_woken: bool,
}

/// Answers, dismissals and comments count. A question that an agent closed, or that any agent has collected, does not.
pub fn of_agent(db: &Connection, agent_id: &str) -> Result<Vec<Unread>> {
    db.prepare_cached(
        "SELECT id, max(seq), max(seq) <= woken_seq AS has_woken FROM questions JOIN events ON question_id = id
         WHERE agent_id = ?1 AND can_wake AND NOT is_settled AND NOT is_read AND wake & ?2
           AND seq > coalesce((SELECT seq FROM cursors WHERE question_id = id AND cursors.agent_id = ?1), 0)
           AND (event ->> 'type' != 'closed' OR event ->> '$.payload.reason' IS NOT NULL)
         GROUP BY id ORDER BY has_woken, updated_at LIMIT ?3",
    )?
    .query_map(params![agent_id, wake_bits(&[Wake::Comment, Wake::Finalize]), MOST_LISTED as u32], |row| {
        Ok(Unread { id: row.get(0)?, seq: row.get(1)?, has_woken: row.get(2)? })
    })?
    .collect()
}

pub fn expects_news(db: &Connection, agent_id: &str) -> Result<bool> {
    db.prepare_cached("SELECT 1 FROM questions WHERE agent_id = ? AND NOT is_settled AND NOT is_read")?
        .exists([agent_id])
}

/// Gives the questions that the agent has not been woken for, and notes that now it has.
pub fn take_for_waking(db: &mut Connection, agent_id: &str) -> Result<Vec<String>> {
    let (db, mut ids) = (db.transaction()?, Vec::new());
    loop {
        let due: Vec<_> = of_agent(&db, agent_id)?.into_iter().filter(|unread| !unread.has_woken).collect();
        if due.is_empty() {
            // One wake is enough however many there are: each tool result then names the rest.
            ids.truncate(MOST_LISTED);
            return db.commit().map(|()| ids);
        }
        for Unread { id, seq, .. } in due {
            db.prepare_cached("UPDATE questions SET woken_seq = ?2 WHERE id = ?1")?.execute(params![id, seq])?;
            ids.push(id);
        }
    }
}
