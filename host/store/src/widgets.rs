//! How each saved widget has been used.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use agentui_core::values::Values;
use rusqlite::{Connection, OptionalExtension, Result, params};

use crate::columns::{json, to_json};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Usage {
    pub is_pinned: bool,
    pub uses: u32,
    pub last_used_at: Option<i64>,
    pub used_in: Vec<String>,
}

const USAGE: &str = "SELECT folder, is_pinned, uses, last_used_at, used_in FROM widgets";

fn read(row: &rusqlite::Row) -> Result<(PathBuf, Usage)> {
    let usage = Usage { is_pinned: row.get(1)?, uses: row.get(2)?, last_used_at: row.get(3)?, used_in: json(row, 4)? };
    Ok((row.get::<_, String>(0)?.into(), usage))
}

pub fn all(db: &Connection) -> Result<HashMap<OsString, Usage>> {
    db.prepare_cached(USAGE)?.query_map([], |row| read(row).map(|(folder, usage)| (folder.into(), usage)))?.collect()
}

/// The pinned ones, then the most recently used.
pub fn favourites(db: &Connection, limit: u32) -> Result<HashMap<PathBuf, Usage>> {
    db.prepare(&format!("{USAGE} ORDER BY is_pinned DESC, last_used_at DESC LIMIT ?"))?
        .query_map([limit], read)?
        .collect()
}

pub fn usage(db: &Connection, folder: &Path) -> Result<Option<Usage>> {
    let mut query = db.prepare_cached(&format!("{USAGE} WHERE folder = ?"))?;
    Ok(query.query_row([folder.to_string_lossy()], read).optional()?.map(|(_, usage)| usage))
}

pub fn last_values(db: &Connection, folder: &Path) -> Result<Option<Values>> {
    db.query_row("SELECT last_values FROM widgets WHERE folder = ?", [folder.to_string_lossy()], |row| json(row, 0))
        .optional()
}

/// `starting_values` count only for a widget that has no row yet.
pub fn set_usage(db: &Connection, folder: &Path, usage: &Usage, starting_values: &Values) -> Result<()> {
    let Usage { is_pinned, uses, last_used_at, used_in } = usage;
    db.prepare_cached(
        "INSERT INTO widgets VALUES (?1, ?2, ?3, ?4, ?5, ?6)
         ON CONFLICT DO UPDATE SET is_pinned = ?2, uses = ?3, last_used_at = ?4, used_in = ?5",
    )?
    .execute(params![
        folder.to_string_lossy(),
        is_pinned,
        uses,
        last_used_at,
        to_json(used_in)?,
        to_json(starting_values)?
    ])
    .map(drop)
}

pub fn forget(db: &Connection, folder: &Path) -> Result<()> {
    db.execute("DELETE FROM widgets WHERE folder = ?", [folder.to_string_lossy()]).map(drop)
}

pub fn follow(db: &Connection, folder: &Path, question_id: &str) -> Result<()> {
    db.execute("INSERT OR IGNORE INTO widget_questions VALUES (?, ?)", [question_id, &folder.to_string_lossy()])
        .map(drop)
}

pub(crate) fn remember_answer(db: &Connection, question_id: &str, values: &Values) -> Result<()> {
    db.prepare_cached("UPDATE widgets SET last_values = ?2 WHERE folder IN (SELECT folder FROM widget_questions WHERE question_id = ?1)")?
        .execute([question_id, &to_json(values)?])
        .map(drop)
}

/// Has the library list this project's widgets, though no agent has worked there yet.
pub fn add_project(db: &Connection, project: &Path) -> Result<()> {
    db.execute("INSERT OR IGNORE INTO shelves VALUES (?)", [project.to_string_lossy()]).map(drop)
}

/// Every project that has asked a question, has a widget on record, or was added.
pub fn projects(db: &Connection) -> Result<Vec<PathBuf>> {
    db.prepare(
        "SELECT DISTINCT project FROM questions UNION SELECT value FROM widgets, json_each(used_in)
         UNION SELECT project FROM shelves",
    )?
    .query_map([], |row| Ok(row.get::<_, String>(0)?.into()))?
    .collect()
}
