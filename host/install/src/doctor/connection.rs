//! JSON-RPC over the stdio of a child process. It looks for faults, so it is stricter than a client.

use std::io::Read;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, Lines, Take};
use tokio::process::{Child, ChildStdout, Command};

/// Far more than the probe's replies add up to. It bounds a server that prints without end.
const MOST_OUTPUT_BYTES: u64 = 4 << 20;
const MOST_QUOTED_CHARS: usize = 400;

pub struct Connection {
    child: Child,
    stdout: Lines<BufReader<Take<ChildStdout>>>,
    /// A file, because a pipe could fill up, or be held open by a process that the server started.
    stderr: NamedTempFile,
    deadline: Duration,
    last_id: u64,
}

impl Connection {
    /// The server is killed when the connection is dropped.
    pub fn start(command: std::process::Command, deadline: Duration) -> anyhow::Result<Self> {
        let stderr = NamedTempFile::new().context("cannot make a temporary file")?;
        let mut child = Command::from(command)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr.reopen()?)
            .kill_on_drop(true)
            .spawn()?;
        let stdout = BufReader::new(child.stdout.take().expect("stdout is piped").take(MOST_OUTPUT_BYTES)).lines();
        Ok(Self { child, stdout, stderr, deadline, last_id: 0 })
    }

    pub async fn request(&mut self, method: &str, params: Value) -> anyhow::Result<Value> {
        self.last_id += 1;
        let request = json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        within(self.deadline, "no reply", async {
            self.send(request).await;
            self.reply().await
        })
        .await
    }

    pub async fn notify(&mut self, method: &str) -> anyhow::Result<()> {
        let deadline = self.deadline;
        let sent = async {
            self.send(json!({"jsonrpc": "2.0", "method": method})).await;
            Ok(())
        };
        within(deadline, "nothing read", sent).await
    }

    /// Closes the server's input, which is how a client tells it to exit.
    pub async fn hang_up(&mut self) -> anyhow::Result<()> {
        drop(self.child.stdin.take());
        let status = within(self.deadline, "no exit", async { Ok(self.child.wait().await?) }).await?;
        if status.success() { Ok(()) } else { bail!("it ended with {status}") }
    }

    /// The end of what the server has written to stderr, on one line.
    pub fn last_words(&self) -> String {
        let mut bytes = Vec::new();
        self.stderr.as_file().take(MOST_OUTPUT_BYTES).read_to_end(&mut bytes).ok();
        let text = String::from_utf8_lossy(&bytes).split_whitespace().collect::<Vec<_>>().join(" ");
        text.chars().skip(text.chars().count().saturating_sub(MOST_QUOTED_CHARS)).collect()
    }

    async fn send(&mut self, message: Value) {
        if let Some(stdin) = &mut self.child.stdin {
            // A failed write means that the server has gone, and the next read says how.
            stdin.write_all(format!("{message}\n").as_bytes()).await.ok();
        }
    }

    async fn reply(&mut self) -> anyhow::Result<Value> {
        while let Some(line) = self.stdout.next_line().await.context("its stdout cannot be read")? {
            let mut message: Value = serde_json::from_str(&line).unwrap_or_default();
            if message["jsonrpc"] != "2.0" {
                bail!("its stdout holds something other than JSON-RPC: {line:.MOST_QUOTED_CHARS$}");
            }
            if message["method"] == "ping" {
                self.send(json!({"jsonrpc": "2.0", "id": message["id"], "result": {}})).await;
            } else if message["method"].is_null() && message["id"] == self.last_id {
                return match message.get("error") {
                    Some(error) => Err(anyhow!("it replied with the error {}", error["message"])),
                    None => Ok(message["result"].take()),
                };
            }
        }
        bail!("it ended with {}", self.child.wait().await?)
    }
}

async fn within<T>(deadline: Duration, lack: &str, work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    tokio::time::timeout(deadline, work).await.map_err(|_| anyhow!("{lack} within {deadline:?}"))?
}
