//! Questions and their logs in the database. Only the hub writes them.

use std::sync::Arc;

use agentui_core::hook::Hook;
use agentui_core::question::{Definition, Event, Question, Status, Timestamp, Wake};
use agentui_core::wire::{Asker, Card, Row};
use rusqlite::{Connection, OptionalExtension, Result, params};

use crate::assets;
use crate::blobs::KeptAsset;
use crate::columns::{json, to_json};

/// One step in a question's life. All of it is stored, or none.
pub struct Step<'a> {
    pub question: &'a Question,
    pub events: &'a [Event],
    /// Present when the question is new.
    pub asker: Option<&'a Asker>,
    /// Present when the question is new, and a hook's card.
    pub hook: Option<Hook>,
    pub has_new_definition: bool,
    pub assets: &'a [KeptAsset],
    /// Present when the step is an agent's update.
    pub update_key: Option<&'a str>,
}

pub fn wake_bits(wakes: &[Wake]) -> u8 {
    let bit = |wake: &Wake| match wake {
        Wake::Values => 1,
        Wake::Comment => 2,
        Wake::Error => 4,
        Wake::Finalize => 8,
    };
    wakes.iter().map(bit).fold(0, |bits, bit| bits | bit)
}

/// All of the steps are stored, or none.
pub fn save(db: &mut Connection, steps: &[Step]) -> Result<()> {
    // An ending must also survive a power cut. Other steps need only survive a crash, which costs no flush.
    let is_ending = steps.iter().any(|step| step.question.state.ending.is_some());
    if is_ending {
        db.pragma_update(None, "synchronous", "FULL")?;
    }
    let written = db.transaction().and_then(|db| {
        steps.iter().try_for_each(|step| write(&db, step))?;
        db.commit()
    });
    if is_ending {
        db.pragma_update(None, "synchronous", "NORMAL")?;
    }
    written
}

fn write(db: &Connection, step: &Step) -> Result<()> {
    let Question { id, definition, state } = step.question;
    let (card, is_open) = (to_json(&Card::of(step.question))?, state.ending.is_none());
    if step.has_new_definition && step.asker.is_none() {
        crate::rounds::keep_replaced(db, step.question)?;
    }
    match step.asker {
        Some(asker) => db
            .prepare_cached(
                "INSERT INTO questions (id, is_open, updated_at, card, state, agent_id, project, asker, usual_wakes, review)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            )?
            .execute(params![
                id,
                is_open,
                state.updated_at,
                card,
                to_json(state)?,
                asker.id,
                asker.project,
                to_json(asker)?,
                wake_bits(definition.usual_wakes()),
                state.review.earlier.first(),
            ])?,
        None => db
            .prepare_cached("UPDATE questions SET is_open = ?2, updated_at = ?3, card = ?4, state = ?5 WHERE id = ?1")?
            .execute(params![id, is_open, state.updated_at, card, to_json(state)?])?,
    };
    if let Some(hook) = step.hook {
        // Only its hook is given the answer, so no agent is owed it.
        db.prepare_cached("UPDATE questions SET hook = ?2, is_read = 1, is_settled = 1 WHERE id = ?1")?
            .execute([id, &to_json(&hook)?])?;
    }
    if !is_open || step.events.iter().any(|event| event.kind.wake().is_some()) {
        db.prepare_cached("UPDATE questions SET can_wake = 1 WHERE id = ? AND NOT can_wake")?.execute([id])?;
    }
    if step.has_new_definition {
        put_definition(db, id, definition)?;
    }
    if let Some(key) = step.update_key {
        db.prepare_cached("INSERT INTO updates VALUES (?, ?)")?.execute([id, key])?;
    }
    for event in step.events {
        let wake = wake_bits(event.kind.wake().as_slice());
        db.prepare_cached("INSERT INTO events VALUES (?, ?, ?, ?)")?.execute(params![
            id,
            event.seq,
            wake,
            to_json(event)?
        ])?;
    }
    for asset in step.assets {
        assets::add(db, id, asset)?;
    }
    if state.status() == Status::Finalized {
        super::widgets::remember_answer(db, id, &state.values)?;
    }
    Ok(())
}

pub(crate) fn put_definition(db: &Connection, id: &str, definition: &Definition) -> Result<()> {
    db.prepare_cached("INSERT INTO definitions VALUES (?1, ?2) ON CONFLICT DO UPDATE SET definition = ?2")?
        .execute([id, &to_json(definition)?])?;
    db.prepare_cached(
        "DELETE FROM texts WHERE question_id = ?1
         AND blob NOT IN (SELECT value FROM rounds, json_each(rounds.texts) WHERE rounds.question_id = ?1)",
    )?
    .execute([id])?;
    for blob in crate::pieces::of(&definition.spec) {
        db.prepare_cached("INSERT OR IGNORE INTO texts VALUES (?, ?)")?.execute([id, blob])?;
    }
    Ok(())
}

/// Its long texts are not read. [`crate::blobs::restore_texts`] does that.
pub fn load(db: &Connection, id: &str) -> Result<Option<Question>> {
    db.prepare_cached("SELECT definition, state FROM questions JOIN definitions ON question_id = id WHERE id = ?")?
        .query_row([id], |row| {
            Ok(Question { id: id.to_owned(), definition: Arc::new(json(row, 0)?), state: json(row, 1)? })
        })
        .optional()
}

/// The row says that its agent is absent and nothing of what it is doing, which only the hub can correct.
pub fn row(db: &Connection, id: &str) -> Result<Row> {
    db.prepare_cached("SELECT id, asker, card, is_read, hook FROM questions WHERE id = ?")?.query_row([id], read_row)
}

pub fn inbox_rows(db: &Connection, is_open: bool, limit: usize) -> Result<Vec<Row>> {
    db.prepare_cached(
        "SELECT id, asker, card, is_read, hook FROM questions WHERE NOT is_cleared AND is_open = ?
         ORDER BY updated_at DESC LIMIT ?",
    )?
    .query_map(params![is_open, limit as u32], read_row)?
    .collect()
}

fn read_row(row: &rusqlite::Row) -> Result<Row> {
    let hook = row.get_ref(4)?.as_str_or_null()?.map(|_| json(row, 4)).transpose()?;
    let card = json::<Card>(row, 2)?;
    Ok(Row {
        id: row.get(0)?,
        asker: json(row, 1)?,
        // A hook's card is answered on its own page, which says how it stands with the terminal.
        card: Card { quick: card.quick.filter(|_| hook.is_none()), ..card }.for_page(),
        read: row.get(3)?,
        agent_present: false,
        activity: Default::default(),
        hook,
    })
}

pub fn asker(db: &Connection, id: &str) -> Result<Asker> {
    db.prepare_cached("SELECT asker FROM questions WHERE id = ?")?.query_row([id], |row| json(row, 0))
}

pub fn count_open(db: &Connection) -> Result<usize> {
    db.prepare_cached("SELECT count(*) FROM questions WHERE NOT is_cleared AND is_open = 1")?
        .query_row([], |row| Ok(row.get::<_, u32>(0)? as usize))
}

pub fn has_open_since(db: &Connection, since: Timestamp) -> Result<bool> {
    db.prepare_cached("SELECT 1 FROM questions WHERE NOT is_cleared AND is_open = 1 AND updated_at > ?")?
        .exists([since])
}

/// A project's questions, the open ones first and then the newest. Hooks' cards are left out, and so are the library's
/// widgets that were put away with no answer.
pub fn in_project(db: &Connection, project: &str, limit: usize) -> Result<Vec<String>> {
    db.prepare_cached(
        "SELECT id FROM questions WHERE project = ? AND hook IS NULL
         AND NOT (agent_id = id AND is_cleared AND card -> '$.ending.finalized' IS NULL)
         ORDER BY is_open DESC, updated_at DESC LIMIT ?",
    )?
    .query_map(params![project, limit as u32], |row| row.get(0))?
    .collect()
}

pub fn clear(db: &Connection, id: &str) -> Result<()> {
    db.prepare_cached("UPDATE questions SET is_cleared = 1 WHERE id = ?")?.execute([id]).map(drop)
}

pub struct Marks {
    /// Some agent has been given the ending.
    pub is_read: bool,
    pub is_cleared: bool,
    pub is_open: bool,
}

pub fn marks(db: &Connection, id: &str) -> Result<Marks> {
    db.prepare_cached("SELECT is_read, is_cleared, is_open FROM questions WHERE id = ?")?
        .query_row([id], |row| Ok(Marks { is_read: row.get(0)?, is_cleared: row.get(1)?, is_open: row.get(2)? }))
}

/// The questions that had ended by then, each with whether an agent has read its ending. A review counts as one: it has
/// ended when all of its questions have, and has been read when all have.
pub fn ended_by(db: &Connection, time: Timestamp) -> Result<Vec<(String, bool)>> {
    db.prepare(
        "SELECT id, is_read FROM (
             SELECT id, min(is_read) OVER whole AS is_read, max(is_open OR updated_at > ?) OVER whole AS is_recent
             FROM questions WINDOW whole AS (PARTITION BY coalesce(review, id)))
         WHERE NOT is_recent",
    )?
    .query_map([time], |row| Ok((row.get(0)?, row.get(1)?)))?
    .collect()
}

/// Tells whether it was still there. The space comes back through [`crate::upkeep`] and a sweep of the blobs.
pub fn delete(db: &Connection, id: &str) -> Result<bool> {
    Ok(db.prepare_cached("DELETE FROM questions WHERE id = ?")?.execute([id])? > 0)
}

pub fn has_update(db: &Connection, id: &str, key: &str) -> Result<bool> {
    db.prepare_cached("SELECT 1 FROM updates WHERE question_id = ? AND key = ?")?.exists([id, key])
}
