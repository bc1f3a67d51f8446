//! The proxy's port for each running app, and the person's leave to contact it.

use agentui_core::preview::app::Target;
use rusqlite::{Connection, OptionalExtension, Result, params};

pub fn proxy_port(db: &Connection, project: &str, target: &Target) -> Result<Option<u16>> {
    let sql = "SELECT proxy_port FROM apps WHERE project = ? AND host = ? AND port = ?";
    db.query_row(sql, params![project, target.host, target.port], |row| row.get(0)).optional()
}

/// Every app's, with the one that was used longest ago first.
pub fn proxy_ports(db: &Connection) -> Result<Vec<u16>> {
    db.prepare("SELECT proxy_port FROM apps ORDER BY used_at")?.query_map([], |row| row.get(0))?.collect()
}

/// An app that is already known keeps its port. A new one takes `proxy_port` from any other app that had it.
pub fn note_use(db: &Connection, project: &str, target: &Target, proxy_port: u16, now: i64) -> Result<()> {
    let values = params![project, target.host, target.port, proxy_port, now];
    if db.execute("UPDATE apps SET used_at = ?5 WHERE project = ?1 AND host = ?2 AND port = ?3", values)? == 0 {
        db.execute("REPLACE INTO apps (project, host, port, proxy_port, used_at) VALUES (?, ?, ?, ?, ?)", values)?;
    }
    Ok(())
}

/// Leave is for a project and a port, under any of the machine's names.
pub fn is_allowed(db: &Connection, project: &str, port: u16) -> Result<bool> {
    db.prepare_cached("SELECT 1 FROM apps WHERE project = ? AND port = ? AND is_allowed")?
        .exists(params![project, port])
}

pub fn allow(db: &Connection, project: &str, port: u16) -> Result<()> {
    db.execute("UPDATE apps SET is_allowed = 1 WHERE project = ? AND port = ?", params![project, port]).map(drop)
}

/// For one project, or with `None` for all.
pub fn withdraw(db: &Connection, project: Option<&str>, port: u16) -> Result<()> {
    let sql = "UPDATE apps SET is_allowed = 0 WHERE project = coalesce(?, project) AND port = ?";
    db.execute(sql, params![project, port]).map(drop)
}

/// Each port that is allowed, with its project.
pub fn allowed(db: &Connection) -> Result<Vec<(u16, String)>> {
    db.prepare("SELECT DISTINCT port, project FROM apps WHERE is_allowed ORDER BY port, project")?
        .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
        .collect()
}
