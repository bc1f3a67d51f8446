//! This executable run again, detached from the client, to be the hub, open a browser, run a module or draw a diagram.
//!
//! A worker writes one line of JSON to stdout to say how its start went. Nobody reads any more of it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::OnceLock;

use anyhow::{Context, anyhow};
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::data_dir::DataDir;
use crate::{own_copy, platform};

pub const HUB: &str = "--worker=hub";
pub const BROWSER: &str = "--worker=browser";
pub const COMPUTED: &str = "--worker=computed";
pub const DIAGRAM: &str = "--worker=diagram";

static EXECUTABLE: OnceLock<PathBuf> = OnceLock::new();

/// Call this at launch, because Linux forgets the path once an upgrade has replaced the file.
pub fn remember_executable() {
    if let Ok(path) = std::env::current_exe() {
        EXECUTABLE.get_or_init(|| path);
    }
}

pub fn executable() -> anyhow::Result<&'static PathBuf> {
    EXECUTABLE.get().context("cannot find this program's own file")
}

pub fn report<T: serde::Serialize>(outcome: anyhow::Result<T>) {
    let line = serde_json::json!(outcome.map_err(|error| format!("{error:#}")));
    // The process that started this one may be gone by now.
    writeln!(std::io::stdout(), "{line}").ok();
}

pub fn command(worker: &str) -> anyhow::Result<std::process::Command> {
    Ok(command_of(executable()?, worker))
}

/// The hub outlives its caller and starts workers. So it runs from a copy if npm may delete this file, and on Windows,
/// where it would block an upgrade.
pub fn hub_command(data: &DataDir) -> anyhow::Result<std::process::Command> {
    if !cfg!(windows) && !own_copy::is_from_npm(executable()?) {
        return command(HUB);
    }
    let folder = data.programs().join("hub");
    let copy = own_copy::of_this_build(executable()?, &folder);
    Ok(command_of(&copy.with_context(|| format!("cannot copy this program to {}", folder.display()))?, HUB))
}

fn command_of(program: &Path, worker: &str) -> std::process::Command {
    let mut command = std::process::Command::new(program);
    command.arg(worker).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    platform::process::detach(&mut command);
    command
}

/// Starts a worker and waits for its report.
pub async fn start(command: std::process::Command) -> anyhow::Result<()> {
    let mut child = tokio::process::Command::from(command).spawn()?;
    let mut line = String::new();
    BufReader::new(child.stdout.take().context("the worker has no stdout")?).read_line(&mut line).await?;
    let outcome: Result<(), String> = serde_json::from_str(&line).map_err(|_| EndedEarly)?;
    outcome.map_err(|message| anyhow!(message))
}

#[derive(Debug, thiserror::Error)]
#[error("it ended without a word")]
pub struct EndedEarly;
