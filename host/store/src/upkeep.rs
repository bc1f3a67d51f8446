//! Giving space back to the disk, in steps that are each too short for anyone to wait on.

use agentui_base::clock;
use agentui_core::question::Definition;
use rusqlite::{Connection, Result, params};

use crate::blobs::{Blobs, INLINE_TEXT_BYTES};
use crate::columns::json;
use crate::questions;

/// What `PRAGMA auto_vacuum` reads as once the file can shrink a few pages at a time.
const INCREMENTAL: u8 = 2;

/// Brings the contents of a 0.1.0 database into today's shape: large things go to files, and the database is rebuilt
/// so that it can shrink in steps. It does nothing the second time. Until it has succeeded, everything still reads.
pub fn modernise(db: &mut Connection, blobs: &Blobs) -> anyhow::Result<()> {
    if db.pragma_query_value(None, "auto_vacuum", |row| row.get::<_, u8>(0))? == INCREMENTAL {
        return Ok(());
    }
    let rows = |db: &Connection, sql: &str| -> Result<Vec<i64>> {
        db.prepare(sql)?.query_map([], |row| row.get(0))?.collect()
    };
    for row in rows(db, "SELECT rowid FROM assets WHERE blob IS NULL")? {
        let bytes: Vec<u8> =
            db.query_row("SELECT inline_bytes FROM assets WHERE rowid = ?", [row], |row| row.get(0))?;
        let blob = blobs.put(&bytes)?;
        db.execute("UPDATE assets SET inline_bytes = x'', blob = ? WHERE rowid = ?", params![blob.name, row])?;
    }
    for row in rows(db, &format!("SELECT rowid FROM definitions WHERE octet_length(definition) > {INLINE_TEXT_BYTES}"))?
    {
        let sql = "SELECT question_id, definition FROM definitions WHERE rowid = ?";
        let (id, mut definition): (String, Definition) =
            db.query_row(sql, [row], |row| Ok((row.get(0)?, json(row, 1)?)))?;
        let _kept = blobs.keep(Some(&mut definition.spec), Vec::new())?;
        let transaction = db.transaction()?;
        questions::put_definition(&transaction, &id, &definition)?;
        transaction.commit()?;
    }
    db.execute_batch("PRAGMA auto_vacuum = INCREMENTAL; VACUUM;")?;
    Ok(empty_log(db)?)
}

/// Has this connection's writes leave the log to [`fold_log`], unless it grows past `pages`. With 0 they always do.
pub fn put_off_folding(db: &Connection, pages: u32) -> Result<()> {
    db.pragma_update(None, "wal_autocheckpoint", pages)
}

/// Copies the write-ahead log into the database. It waits for the disk, and keeps no writer waiting.
pub fn fold_log(db: &Connection) -> Result<()> {
    db.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))
}

/// Starts a log that has been folded afresh, and cuts its file short. The first write after a fold does that, and must
/// wait for the disk, so this spares some question's write from being the one.
pub fn restart_log(db: &Connection) -> Result<()> {
    db.pragma_update(None, "journal_size_limit", 0)?;
    db.execute("INSERT OR REPLACE INTO settings VALUES ('log_restarted_at', ?)", [clock::now()]).map(drop)
}

/// Gives back a few free pages, and tells whether there were any.
pub fn shrink_a_little(db: &Connection) -> Result<bool> {
    // The pragma frees one page for each row that is read.
    let freed: Result<Vec<()>> =
        db.prepare_cached("PRAGMA incremental_vacuum(64)")?.query_map([], |_| Ok(()))?.collect();
    Ok(!freed?.is_empty())
}

/// Folds the log and cuts its file to nothing, so that it keeps no copy of what was deleted. Writers wait for it.
pub fn empty_log(db: &Connection) -> Result<()> {
    db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))
}
