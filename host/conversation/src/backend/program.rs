//! What the backends that start a program have in common.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Stdio;

use agentui_base::platform::{group, programs};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};

use super::{BackendError, Request};
use crate::config::NO_HOOKS_VARIABLE;
use crate::reply::Reply;
use crate::turn::ProgramSession;

const TAIL_BYTES: usize = 600;

pub struct Program {
    /// Never empty.
    pub command: Vec<String>,
    pub variables: BTreeMap<OsString, OsString>,
}

pub struct Started {
    pub child: Child,
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
}

impl Program {
    pub fn name(&self) -> &str {
        &self.command[0]
    }

    /// The session to resume, unless what it was started with has changed.
    pub fn resumable<'a>(&self, request: &'a Request, reply: &Reply) -> Option<&'a ProgramSession> {
        let session = request.session.as_ref()?;
        let obstacle = if session.command != self.command {
            "the backend's command has changed"
        } else if !session.folder.is_dir() {
            "the session's folder is gone"
        } else {
            return Some(session);
        };
        announce_fresh_start(obstacle, reply);
        None
    }

    pub fn session(&self, id: String, folder: &Path) -> ProgramSession {
        ProgramSession { id, command: self.command.clone(), folder: folder.to_owned() }
    }

    pub fn start(&self, folder: &Path) -> Result<Started, BackendError> {
        let path = self.variables.get(OsStr::new("PATH")).map(OsString::as_os_str);
        let words = programs::resolve(&self.command, path, folder);
        self.start_as(&words.map_err(|error| cannot_start(self.name().as_ref(), &error))?, folder)
    }

    /// Starts another program in its place, with its variables.
    pub fn start_as(&self, words: &[OsString], folder: &Path) -> Result<Started, BackendError> {
        let (executable, arguments) = (&words[0], &words[1..]);
        let mut command = Command::new(executable);
        command.args(arguments).current_dir(folder).env_clear().envs(&self.variables).env("PWD", folder);
        // Its prompts reach the person through this conversation, so its hooks would show each a second time.
        command.env(NO_HOOKS_VARIABLE, "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        group::lead_own_group(command.as_std_mut());
        let mut child = command.spawn().map_err(|error| cannot_start(executable, &error))?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else { unreachable!("all three are piped") };
        Ok(Started { child, stdin, stdout, stderr })
    }
}

fn cannot_start(program: &OsStr, error: &std::io::Error) -> BackendError {
    BackendError::new(format!("cannot start {}: {error}", program.display()))
}

pub fn announce_fresh_start(obstacle: &str, reply: &Reply) {
    reply.note(&format!("{obstacle}; starting a new session with the transcript"));
}

/// Drains a log and gives its end, where a dying program says why.
pub async fn tail(mut log: impl AsyncRead + Unpin) -> String {
    let mut kept = Vec::with_capacity(8192);
    while log.read_buf(&mut kept).await.is_ok_and(|count| count > 0) {
        kept.drain(..kept.len().saturating_sub(TAIL_BYTES));
    }
    String::from_utf8_lossy(&kept).trim().to_owned()
}
