//! The one SQLite database: opening it, migrating it, and its small settings.

pub mod apps;
pub mod assets;
pub mod blobs;
mod columns;
pub mod cursors;
pub mod events;
pub mod history;
pub mod hook_cards;
pub mod listing;
pub mod pieces;
pub mod questions;
pub mod rounds;
pub mod unread;
pub mod upkeep;
pub mod widgets;

use std::io::Write;
use std::time::{Duration, Instant};

use agentui_base::data_dir::DataDir;
use anyhow::{Context, anyhow, bail, ensure};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, OptionalExtension, TransactionBehavior};

/// Applied in order; `PRAGMA user_version` counts the ones that have run. A released one never changes.
const MIGRATIONS: &[&str] = &[
    include_str!("migrations/001_settings.sql"),
    include_str!("migrations/002_questions.sql"),
    include_str!("migrations/003_conversations.sql"),
    include_str!("migrations/004_library.sql"),
    include_str!("migrations/005_waking.sql"),
    include_str!("migrations/006_blobs.sql"),
    include_str!("migrations/007_hooks.sql"),
    include_str!("migrations/008_turn_details.sql"),
    include_str!("migrations/009_rounds.sql"),
    include_str!("migrations/010_apps.sql"),
    include_str!("migrations/011_history.sql"),
];

/// How long a write waits for another process to finish its own.
pub const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

/// Deleted rows are overwritten, because a request for permission can hold a secret. On macOS a plain flush stops at
/// the drive's cache, and the last two send it on to the disk. Other systems ignore them.
const SETTINGS: &str = "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = FAST;
    PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON;";

pub fn open(data: &DataDir) -> anyhow::Result<Connection> {
    data.create()?;
    let path = data.database();
    let opened = Connection::open(&path).map_err(anyhow::Error::from).and_then(prepare);
    opened.map_err(|error| explain(error, data)).with_context(|| format!("cannot use the database {}", path.display()))
}

/// One more connection to a database that this process has open. It creates and migrates nothing.
pub fn open_again(data: &DataDir) -> rusqlite::Result<Connection> {
    let db = Connection::open_with_flags(data.database(), OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE)?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    db.execute_batch(SETTINGS)?;
    Ok(db)
}

/// Whether opening the database would migrate it from an earlier release's format.
pub fn is_outdated(data: &DataDir) -> bool {
    open_to_read(data).and_then(|db| version(&db).ok()).is_some_and(|found| (1..MIGRATIONS.len()).contains(&found))
}

pub fn is_busy(error: &rusqlite::Error) -> bool {
    error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
}

/// For a quick look that must not create, migrate or wait. `None` if that is not possible.
pub fn open_to_read(data: &DataDir) -> Option<Connection> {
    let db = Connection::open_with_flags(data.database(), OpenFlags::SQLITE_OPEN_READ_ONLY).ok()?;
    db.busy_timeout(Duration::ZERO).ok().map(|()| db)
}

fn prepare(mut db: Connection) -> anyhow::Result<Connection> {
    db.busy_timeout(BUSY_TIMEOUT)?;
    // Reading would make the log and its index read-only too, and they would stay so after the file was put right.
    ensure!(!db.is_readonly(MAIN_DB)?, "it is read-only");
    // Closing folds the log into the file, which must not happen to one that is refused.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let found = version(&db)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    if found == 0 {
        // This costs nothing only before the first page is written. If it is missed, `upkeep::modernise` sees to it.
        db.pragma_update(None, "auto_vacuum", "INCREMENTAL").ok();
    }
    use_write_ahead_log(&db)?;
    db.execute_batch(SETTINGS)?;
    if found < MIGRATIONS.len() {
        let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another process may have migrated while this one waited for the lock.
        for migration in &MIGRATIONS[version(&transaction)?..] {
            transaction.execute_batch(migration)?;
        }
        transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
        transaction.commit()?;
    }
    Ok(db)
}

/// SQLite says "disk I/O error" or "unable to open" for a disk that is full or read-only. A write of our own says which.
fn explain(error: anyhow::Error, data: &DataDir) -> anyhow::Error {
    let code = error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
    if matches!(code, Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)) {
        return anyhow!("it is damaged ({error}). Restore it from a backup, or move it away to start afresh");
    }
    match tempfile::tempfile_in(data.path()).and_then(|mut file| file.write_all(&vec![0; 64 * 1024])) {
        Err(cause) => anyhow!("{error}; its folder cannot be written: {cause}"),
        // SQLite's source error only says the same again.
        Ok(()) => anyhow!("{error}"),
    }
}

/// SQLite skips its busy handler when two processes switch a new database to WAL at once.
fn use_write_ahead_log(db: &Connection) -> rusqlite::Result<()> {
    let deadline = Instant::now() + BUSY_TIMEOUT;
    loop {
        match db.pragma_update(None, "journal_mode", "WAL") {
            Err(error) if is_busy(&error) && Instant::now() < deadline => {
                std::thread::sleep(Duration::from_millis(5));
            }
            result => return result,
        }
    }
}

fn version(db: &Connection) -> anyhow::Result<usize> {
    let sql = "SELECT user_version, EXISTS (SELECT 1 FROM sqlite_schema) FROM pragma_user_version";
    let (found, has_tables): (usize, bool) =
        db.query_row(sql, [], |row| Ok((row.get::<_, u32>(0)? as usize, row.get(1)?)))?;
    if found == 0 && has_tables {
        bail!("it has tables and no format number, so AgentUI did not write it; move it away");
    }
    if found > MIGRATIONS.len() {
        bail!("a newer AgentUI wrote it (format {found}; this one reads up to {}), so upgrade", MIGRATIONS.len());
    }
    Ok(found)
}

/// Reads a setting, storing `initial()` the first time.
pub fn setting(db: &Connection, key: &str, initial: impl FnOnce() -> String) -> rusqlite::Result<String> {
    if let Some(value) = stored_setting(db, key)? {
        return Ok(value);
    }
    db.execute("INSERT OR IGNORE INTO settings (key, value) VALUES (?, ?)", [key, &initial()])?;
    stored_setting(db, key)?.ok_or(rusqlite::Error::QueryReturnedNoRows)
}

pub fn stored_setting(db: &Connection, key: &str) -> rusqlite::Result<Option<String>> {
    db.query_row("SELECT value FROM settings WHERE key = ?", [key], |row| row.get(0)).optional()
}

pub fn replace_setting(db: &Connection, key: &str, value: &str) -> rusqlite::Result<()> {
    db.execute("INSERT OR REPLACE INTO settings (key, value) VALUES (?, ?)", [key, value]).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_connection_that_writes_flushes_past_the_drives_cache() {
        let folder = tempfile::tempdir().unwrap();
        let data = DataDir::at(folder.path());
        for db in [open(&data).unwrap(), open_again(&data).unwrap()] {
            for name in ["fullfsync", "checkpoint_fullfsync"] {
                assert_eq!(db.pragma_query_value(None, name, |row| row.get(0)), Ok(true), "{name}");
            }
        }
    }
}
