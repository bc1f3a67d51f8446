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
    // SQLite flushes the database only in a pass during which nobody wrote. Each pass is shorter than the one before,
    // so one of these very likely does, and leaves little for `restart_log` to flush.
    const PASSES: usize = 5;
    (0..PASSES).try_for_each(|_| fold_once(db))
}

fn fold_once(db: &Connection) -> Result<()> {
    db.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))
}

/// Folds what was written since [`fold_log`], and starts the log afresh. No other write may come between the two, or
/// the log would go on growing.
pub fn restart_log(db: &Connection) -> Result<()> {
    fold_once(db)?;
    db.execute("INSERT OR REPLACE INTO settings VALUES ('log_restarted_at', ?)", [clock::now()]).map(drop)
}

/// Has this connection cut the log's file short when it restarts it. While the log is about to fill again, that only
/// makes work for the disk.
pub fn cut_log_at_restart(db: &Connection) -> Result<()> {
    db.pragma_update(None, "journal_size_limit", 0)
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

#[cfg(test)]
mod tests {
    use agentui_base::data_dir::DataDir;

    use super::*;

    #[test]
    fn the_log_restarts_although_another_wrote_after_it_was_folded() {
        let folder = tempfile::tempdir().unwrap();
        let data = DataDir::at(folder.path());
        let (writer, db) = (crate::open(&data).unwrap(), crate::open_again(&data).unwrap());
        let log_bytes = || data.database().with_extension("db-wal").metadata().unwrap().len();
        crate::setting(&writer, "long", || "x".repeat(1_000_000)).unwrap();
        fold_log(&db).unwrap();
        crate::setting(&writer, "longer", || "x".repeat(1_000_000)).unwrap();
        assert!(log_bytes() > 1_000_000);
        cut_log_at_restart(&db).and_then(|()| restart_log(&db)).unwrap();
        assert!(log_bytes() < 100_000, "{}", log_bytes());
    }
}
