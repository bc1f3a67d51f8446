//! Which images and modules each question has.

use std::io;

use agentui_base::asset::Asset;
use agentui_base::data_dir::DataDir;
use rusqlite::{Connection, OptionalExtension, Result, Row, params};

use crate::blobs::KeptAsset;

/// An asset whose file has not been read yet.
pub struct Located {
    asset: Asset,
    /// `None` if its bytes are in its row, where 0.1.0 put them.
    blob: Option<String>,
}

impl Located {
    pub fn read(self, data: &DataDir) -> io::Result<Asset> {
        match self.blob {
            Some(name) => Ok(Asset { bytes: std::fs::read(data.blobs().join(name))?, ..self.asset }),
            None => Ok(self.asset),
        }
    }
}

const OF_QUESTION: &str = "SELECT id, media_type, inline_bytes, blob FROM assets WHERE question_id = ?";

fn located(row: &Row) -> Result<Located> {
    Ok(Located { asset: Asset { id: row.get(0)?, media_type: row.get(1)?, bytes: row.get(2)? }, blob: row.get(3)? })
}

pub fn find(db: &Connection, question_id: &str, id: &str) -> Result<Option<Located>> {
    db.prepare_cached(&format!("{OF_QUESTION} AND id = ?"))?.query_row([question_id, id], located).optional()
}

pub fn all(db: &Connection, question_id: &str) -> Result<Vec<Located>> {
    db.prepare(&format!("{OF_QUESTION} ORDER BY rowid"))?.query_map([question_id], located)?.collect()
}

pub fn add(db: &Connection, question_id: &str, asset: &KeptAsset) -> Result<()> {
    db.prepare_cached(
        "INSERT OR IGNORE INTO assets (question_id, id, media_type, inline_bytes, blob) VALUES (?, ?, ?, x'', ?)",
    )?
    .execute(params![question_id, asset.id, asset.media_type, asset.blob.name])
    .map(drop)
}

pub fn ids(db: &Connection, question_id: &str) -> Result<Vec<String>> {
    db.prepare_cached("SELECT id FROM assets WHERE question_id = ?")?
        .query_map([question_id], |row| row.get(0))?
        .collect()
}

pub fn delete(db: &Connection, question_id: &str, id: &str) -> Result<()> {
    db.prepare_cached("DELETE FROM assets WHERE question_id = ? AND id = ?")?.execute([question_id, id]).map(drop)
}
