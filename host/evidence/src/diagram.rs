//! Has a Mermaid diagram drawn. Each gets a process of its own, so a panic or an endless layout ends only that.

use std::io::Write;
use std::process::Stdio;

use agentui_base::worker;
use agentui_core::limits::DIAGRAM_BYTES;
use anyhow::{Context, anyhow, ensure};

/// The diagram as SVG. This blocks, for no longer than the worker allows itself.
pub fn draw(source: &str, is_dark: bool) -> anyhow::Result<String> {
    ensure!(source.len() <= DIAGRAM_BYTES, "it is over the limit of {DIAGRAM_BYTES} bytes");
    let mut command = worker::command(worker::DIAGRAM)?;
    // With a home folder, the library would keep copies of fonts in it.
    command.env_remove("HOME").env_remove("XDG_CACHE_HOME");
    let mut child = command.stdin(Stdio::piped()).spawn().context("cannot start drawing it")?;
    let sent =
        child.stdin.take().context("the worker has no stdin")?.write_all(&serde_json::to_vec(&(source, is_dark))?);
    let ended = child.wait_with_output()?;
    let reply = sent.ok().and_then(|()| serde_json::from_slice::<Result<String, String>>(&ended.stdout).ok());
    reply.with_context(|| format!("the process that draws it ended with {}", ended.status))?.map_err(|why| anyhow!(why))
}
