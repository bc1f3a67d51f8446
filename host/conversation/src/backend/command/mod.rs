//! Any program, run on a PTY so that it streams as it would in a terminal.
//!
//! A worker process owns the PTY and the program. It reads one [`Job`] line from stdin, copies the terminal's bytes
//! to stdout, and explains a failure on stderr. When its stdin closes, as it does if we die, it ends the program.

mod job;
pub mod screen;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use agentui_base::worker;
use futures_util::future::BoxFuture;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::program::{self, Program, Started};
use super::{Backend, BackendError, Completion, Request};
use crate::reply::{REPLY_LIMIT, Reply};
use crate::turn::ProgramSession;
use screen::Screen;

pub use job::Job;
pub use screen::{COLUMNS, ROWS};

/// The first argument of a worker process.
pub const WORKER_ARGUMENT: &str = "--internal-pty-worker";

const RELEASE_EVERY: Duration = Duration::from_millis(30);

pub struct Command {
    pub program: Program,
    pub resume: Option<Vec<String>>,
    pub model: String,
}

impl Backend for Command {
    fn describe(&self) -> String {
        format!("command {}", self.program.name())
    }

    fn takes_images(&self) -> bool {
        false
    }

    fn stream<'a>(
        &'a self,
        request: &'a Request,
        reply: &'a Arc<Reply>,
    ) -> BoxFuture<'a, Result<Completion, BackendError>> {
        Box::pin(async move {
            let (template, prompt, session) = match self.resumption(request, reply) {
                Some((resume, session)) => (resume, request.prompt.with_attachments(), session.clone()),
                None => (&*self.program.command, request.transcript(), self.program.session(uuid(), &request.folder)),
            };
            if self.resume.is_some() {
                reply.session(session.clone());
            }
            let (job, _prompt_file) = Job::new(template, prompt, &session.id, &self.model)?;
            self.run(&job, &session.folder, reply).await
        })
    }
}

impl Command {
    fn resumption<'a>(&'a self, request: &'a Request, reply: &Reply) -> Option<(&'a [String], &'a ProgramSession)> {
        let resume = self.resume.as_deref()?;
        // A program cannot tell us that it has lost a session, and resuming a lost one would fail for ever.
        if request.session_just_failed {
            program::announce_fresh_start("resuming failed last time", reply);
            return None;
        }
        Some((resume, self.program.resumable(request, reply)?))
    }

    async fn run(&self, job: &Job, folder: &Path, reply: &Reply) -> Result<Completion, BackendError> {
        let failed = |error: std::io::Error| BackendError::new(format!("the PTY worker failed: {error}"));
        let executable = worker::executable().map_err(|error| BackendError::new(error.to_string()))?;
        let Started { mut child, mut stdin, mut stdout, stderr } =
            self.program.start_as(&[executable.into(), WORKER_ARGUMENT.into()], folder)?;
        let line = serde_json::to_string(job).map_err(|error| failed(error.into()))? + "\n";
        stdin.write_all(line.as_bytes()).await.map_err(failed)?;

        let (mut screen, started) = (Screen::default(), Instant::now());
        let mut buffer = vec![0; 16 << 10];
        let mut ticks = tokio::time::interval(RELEASE_EVERY);
        ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let ending = loop {
            tokio::select! {
                biased;
                () = reply.stopped() => break Ok(Completion::Stopped),
                read = stdout.read(&mut buffer) => match read {
                    Ok(0) => break Ok(Completion::Finished),
                    Ok(count) => {
                        reply.activity();
                        screen.feed(&buffer[..count], started.elapsed());
                    }
                    Err(error) => break Err(failed(error)),
                },
                _ = ticks.tick() => {}
            }
            if screen.held() > REPLY_LIMIT {
                break Err(BackendError::rejected("the program drew more than a reply can hold"));
            }
            let text = screen.release(started.elapsed());
            if !text.is_empty() {
                reply.text(&text);
            }
        };
        reply.text(&screen.finish());

        drop((stdin, stdout));
        let (complaint, status) = tokio::join!(program::tail(stderr), child.wait());
        match (ending?, status.map_err(failed)?) {
            // What a failing program printed is usually its error, which is no part of the conversation.
            (Completion::Finished, status) if !status.success() => {
                Err(BackendError::rejected(if complaint.is_empty() {
                    format!("the PTY worker ended with {status}")
                } else {
                    complaint
                }))
            }
            (ending, _) => Ok(ending),
        }
    }
}

/// A version 4 UUID, which is the form that agent CLIs demand of a session id.
fn uuid() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system has a random source");
    bytes[6] = 0x40 | (bytes[6] & 0x0f);
    bytes[8] = 0x80 | (bytes[8] & 0x3f);
    let hex = format!("{:032x}", u128::from_be_bytes(bytes));
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}
