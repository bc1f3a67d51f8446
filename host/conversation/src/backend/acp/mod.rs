//! An Agent Client Protocol agent: starting it, connecting to it, and ending it.

mod permission;
mod relay;
mod replay;
mod turn;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use agent_client_protocol::Lines;
use agentui_base::platform::group::ProcessGroup;
use futures_util::future::{BoxFuture, ready};
use futures_util::{Sink, SinkExt, Stream, TryStreamExt};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::time::{sleep, timeout};
use tokio_util::codec::{AnyDelimiterCodec, FramedRead, FramedWrite, LinesCodec};

use super::program::{self, Program, Started};
use super::{Backend, BackendError, Completion, Request};
use crate::reply::{REPLY_LIMIT, Reply};

/// How long an agent has to honour a cancellation.
const CANCEL_DEADLINE: Duration = Duration::from_secs(2);
/// How long it has to save its session and exit, once when its stdin closes and again when it is signalled.
const EXIT_DEADLINE: Duration = Duration::from_secs(1);

pub struct Acp {
    pub program: Program,
    pub model: Option<String>,
}

impl Backend for Acp {
    fn describe(&self) -> String {
        format!("acp {}", self.program.name())
    }

    fn stream<'a>(
        &'a self,
        request: &'a Request,
        reply: &'a Arc<Reply>,
    ) -> BoxFuture<'a, Result<Completion, BackendError>> {
        Box::pin(self.run(request, reply))
    }
}

impl Acp {
    async fn run(&self, request: &Request, reply: &Arc<Reply>) -> Result<Completion, BackendError> {
        let name = self.program.name();
        let session = self.program.resumable(request, reply);
        let folder = session.map_or(&request.folder, |session| &session.folder);
        let Started { mut child, stdin, stdout, stderr } = self.program.start(folder)?;
        let group = ProcessGroup::led_by(child.id().expect("the child has not been waited for"));
        let log = tokio::spawn(program::tail(stderr));

        let turn = turn::Turn { agent: self, request, session, folder, reply };
        let result = tokio::select! {
            result = turn.run(Lines::new(outgoing(stdin), incoming(stdout))) => Some(result),
            () = async { reply.stopped().await; sleep(CANCEL_DEADLINE).await } => Some(Ok(Completion::Stopped)),
            // Its own children can keep the pipe open after it dies.
            () = async { let _ = child.wait().await; sleep(EXIT_DEADLINE).await } => None,
            Some(never) = async { Some(reply.inquirer()?.follow_mcp_questions(reply).await) } => match never {},
        };
        if let Some(inquirer) = reply.inquirer() {
            inquirer.note_mcp_endings(reply).await;
        }

        let exit = timeout(EXIT_DEADLINE, child.wait()).await;
        if exit.is_err() {
            group.ask_to_end();
            let _ = timeout(EXIT_DEADLINE, child.wait()).await;
        }
        group.kill();

        match result {
            Some(Ok(ending)) => Ok(ending),
            Some(Err(turn::Error::Failed(failure))) => Err(failure),
            Some(Err(turn::Error::Disconnected)) | None => {
                let status = exit.ok().and_then(Result::ok).map(|status| format!(" ({status})")).unwrap_or_default();
                let log = timeout(EXIT_DEADLINE, log).await.ok().and_then(Result::ok).unwrap_or_default();
                Err(BackendError::new(format!("{name} ended before the reply was complete{status}. {log}")))
            }
        }
    }
}

fn outgoing(stdin: ChildStdin) -> impl Sink<String, Error = io::Error> + Send {
    SinkExt::<String>::sink_map_err(FramedWrite::new(stdin, LinesCodec::new()), io::Error::other)
}

/// Skips the banners and logs that agents print among their messages.
fn incoming(stdout: ChildStdout) -> impl Stream<Item = io::Result<String>> + Send {
    let lines = FramedRead::new(stdout, AnyDelimiterCodec::new_with_max_length(b"\n".into(), Vec::new(), REPLY_LIMIT));
    lines
        .map_err(io::Error::other)
        .map_ok(|line| String::from_utf8_lossy(&line).into_owned())
        .try_filter(|line| ready(line.trim_start().starts_with('{') && line.contains("\"jsonrpc\"")))
}
