//! A review's rounds, across the questions that follow one another.

use agentui_core::limits::KEPT_ROUNDS;
use agentui_core::question::{Definition, Question};
use agentui_core::rounds::Round;
use rusqlite::{Connection, OptionalExtension, Result, params};

use crate::columns::json;

/// The questions of the review whose first question has the id `?1`, each with the number of its last round.
const QUESTIONS: &str = "WITH members AS (
    SELECT id, card, state, coalesce(state ->> '$.review.roundsBefore', 0) + 1 AS last FROM questions WHERE id = ?1 OR review = ?1)";

/// Keeps the stored definition if `question` is in a later round. It must run before that is written.
pub(crate) fn keep_replaced(db: &Connection, question: &Question) -> Result<()> {
    let (id, round) = (&question.id, question.state.round());
    db.prepare_cached(
        "INSERT OR IGNORE INTO rounds
         SELECT id, ?2 - 1, (SELECT replace(json_group_array(value ->> 'stored'), '+', '\",\"')
                             FROM json_each(definition, '$.spec.content')
                             WHERE value ->> 'stored' IS NOT NULL), definition
         FROM questions JOIN definitions ON question_id = id
         WHERE id = ?1 AND coalesce(state ->> '$.review.roundsBefore', 0) + 1 < ?2",
    )?
    .execute(params![id, round])?;
    db.prepare_cached("DELETE FROM rounds WHERE question_id = ? AND number < ?")?
        .execute(params![id, round.saturating_sub(KEPT_ROUNDS)])
        .map(drop)
}

pub fn list(db: &Connection, review: &str) -> Result<Vec<Round>> {
    let sql = format!(
        "{QUESTIONS} SELECT number, id, NULL FROM members JOIN rounds ON question_id = id
         UNION ALL SELECT last, id, card ->> 'choiceLabel' FROM members ORDER BY 1"
    );
    db.prepare_cached(&sql)?
        .query_map([review], |row| Ok(Round { number: row.get(0)?, question: row.get(1)?, verdict: row.get(2)? }))?
        .collect()
}

pub fn definition(db: &Connection, review: &str, number: u32) -> Result<Option<Definition>> {
    let sql = format!(
        "{QUESTIONS} SELECT definition FROM members JOIN rounds ON question_id = id WHERE number = ?2
         UNION ALL SELECT definition FROM members JOIN definitions ON question_id = id WHERE last = ?2"
    );
    db.prepare_cached(&sql)?.query_row(params![review, number], |row| json(row, 0)).optional()
}

/// The files that the person rejected as they answered this round.
pub fn rejected_in(db: &Connection, review: &str, number: u32) -> Result<Vec<String>> {
    let sql = format!("{QUESTIONS} SELECT value FROM members, json_each(state, '$.rejectedFiles') WHERE last = ?2");
    db.prepare_cached(&sql)?.query_map(params![review, number], |row| row.get(0))?.collect()
}

/// The id of the review's newest question.
pub fn latest(db: &Connection, review: &str) -> Result<String> {
    let sql = format!("{QUESTIONS} SELECT id FROM members ORDER BY last DESC LIMIT 1");
    db.prepare_cached(&sql)?.query_row([review], |row| row.get(0))
}

/// The id of the last plan that this agent's hooks showed.
pub fn last_plan(db: &Connection, agent_id: &str) -> Result<Option<String>> {
    db.prepare_cached(
        "SELECT id FROM questions WHERE hook IS NOT NULL AND agent_id = ? AND hook ->> 'subject' = 'plan'
         ORDER BY card ->> 'createdAt' DESC LIMIT 1",
    )?
    .query_row([agent_id], |row| row.get(0))
    .optional()
}
