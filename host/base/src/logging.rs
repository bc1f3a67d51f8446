//! Logs go to stderr, which for the hub is `hub.log`.

use tracing::level_filters::LevelFilter;

pub fn init() {
    let level = std::env::var("AGENT_UI_LOG_LEVEL").ok().and_then(|level| level.parse().ok());
    let logger = tracing_subscriber::fmt().with_max_level(level.unwrap_or(LevelFilter::WARN));
    // It would report a failed write with `eprintln!`, which panics when the log's disk is full.
    logger.log_internal_errors(false).with_writer(std::io::stderr).init();
}
