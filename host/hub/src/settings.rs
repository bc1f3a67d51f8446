//! The hub's settings, from the environment of whichever process started it.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{anyhow, ensure};

#[derive(Debug, Clone)]
pub struct Settings {
    pub port: Option<u16>,
    /// Fail when the port is taken, where otherwise another would do.
    pub is_port_pinned: bool,
    pub stale_after: Duration,
    pub idle_after: Duration,
    pub web_dir: Option<PathBuf>,
}

impl Settings {
    pub fn from_env() -> anyhow::Result<Self> {
        let port = variable::<u16>("AGENT_UI_PORT", "a port from 1 to 65534")?;
        ensure!(!matches!(port, Some(0 | u16::MAX)), "AGENT_UI_PORT must be from 1 to 65534; the frame takes the next");
        Ok(Self {
            port,
            is_port_pinned: std::env::var("AGENT_UI_PORT_POLICY").is_ok_and(|policy| policy == "pinned"),
            stale_after: duration("AGENT_UI_STALE_AFTER_HOURS", 4.0, 3600.0)?,
            idle_after: duration("AGENT_UI_IDLE_MINUTES", 15.0, 60.0)?,
            web_dir: variable::<PathBuf>("AGENT_UI_WEB_DIR", "a folder")?.map(std::path::absolute).transpose()?,
        })
    }

    pub fn stale_after_ms(&self) -> i64 {
        self.stale_after.as_millis().try_into().unwrap_or(i64::MAX)
    }
}

fn variable<T: FromStr>(name: &str, expected: &str) -> anyhow::Result<Option<T>> {
    let text = std::env::var(name).ok().filter(|text| !text.is_empty());
    text.map(|text| text.trim().parse().map_err(|_| anyhow!("{name} is {text:?}; expected {expected}"))).transpose()
}

fn duration(name: &str, usual: f64, unit_seconds: f64) -> anyhow::Result<Duration> {
    let count = variable(name, "a number")?.unwrap_or(usual);
    Duration::try_from_secs_f64(count * unit_seconds).map_err(|_| anyhow!("{name} is {count}; expected 0 or more"))
}
