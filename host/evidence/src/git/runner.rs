//! Runs git within a time limit, and ends it when nobody wants its output any more.

use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use agentui_base::platform::group::{ProcessGroup, end_with_caller, lead_own_group};
use agentui_base::sync::lock;
use agentui_core::limits::{FILE_BYTES, megabytes};
use anyhow::{Context, bail, ensure};

/// Lets one thread end the git that another is waiting for.
#[derive(Clone, Default)]
pub struct Cancellation(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    is_cancelled: bool,
    running: Option<ProcessGroup>,
}

/// Kills git as it is dropped, so that git ends even if this process exits straight afterwards.
pub struct CancelOnDrop(pub Cancellation);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        let mut state = lock(&self.0.0);
        state.is_cancelled = true;
        state.running.take().into_iter().for_each(ProcessGroup::kill);
    }
}

pub struct Runner<'a> {
    limit: Duration,
    deadline: Instant,
    cancellation: &'a Cancellation,
}

impl<'a> Runner<'a> {
    pub fn new(limit: Duration, cancellation: &'a Cancellation) -> Self {
        Self { limit, deadline: Instant::now() + limit, cancellation }
    }

    pub fn run(&self, command: &mut Command) -> anyhow::Result<Vec<u8>> {
        self.run_with_input(command, &[])
    }

    pub fn run_with_input(&self, command: &mut Command, input: &[u8]) -> anyhow::Result<Vec<u8>> {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input).and_then(|()| stdin.rewind())?;
        // A file, because a pipe that nobody reads would stall git once it was full of warnings.
        let complaints = tempfile::NamedTempFile::new()?;
        let child = self.start(command.stdin(stdin).stdout(Stdio::piped()).stderr(complaints.reopen()?))?;
        let (sender, finished) = mpsc::channel();
        std::thread::spawn(move || sender.send(finish(child)));
        let finished = finished.recv_timeout(self.deadline.saturating_duration_since(Instant::now()));
        let running = lock(&self.cancellation.0).running.take();
        let Ok(finished) = finished else {
            running.into_iter().for_each(ProcessGroup::kill);
            let seconds = self.limit.as_secs_f64();
            bail!("git did not finish within {seconds} s; narrow the diff with paths, or save it and give its path");
        };
        let (output, status) = finished?;
        ensure!(
            output.len() <= FILE_BYTES,
            "the diff is over the limit of {}; narrow it with paths",
            megabytes(FILE_BYTES)
        );
        if !status.success() {
            let complaints = std::fs::read_to_string(complaints.path()).unwrap_or_default();
            let fatal = complaints.lines().find(|line| line.starts_with("fatal"));
            bail!("git says: {}", fatal.unwrap_or(complaints.trim()));
        }
        Ok(output)
    }

    /// Git leads a group, so that killing it also kills the filters and helpers that it started.
    fn start(&self, command: &mut Command) -> anyhow::Result<Child> {
        let mut state = lock(&self.cancellation.0);
        ensure!(!state.is_cancelled, "the call was cancelled");
        lead_own_group(command);
        end_with_caller(command);
        let child = command.spawn().context("cannot run git")?;
        state.running = Some(ProcessGroup::led_by(child.id()));
        Ok(child)
    }
}

fn finish(mut child: Child) -> io::Result<(Vec<u8>, ExitStatus)> {
    let mut output = Vec::new();
    child.stdout.take().expect("stdout is piped").take(FILE_BYTES as u64 + 1).read_to_end(&mut output)?;
    Ok((output, child.wait()?))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_command_that_hangs_is_refused_with_the_limit() {
        let cancellation = Cancellation::default();
        let error = Runner::new(Duration::from_millis(50), &cancellation).run(Command::new("sleep").arg("600"));
        assert!(error.unwrap_err().to_string().starts_with("git did not finish within 0.05 s"));
    }

    #[test]
    fn nothing_starts_after_a_cancellation() {
        let cancellation = Cancellation::default();
        drop(CancelOnDrop(cancellation.clone()));
        let error = Runner::new(Duration::from_secs(600), &cancellation).run(&mut Command::new("true"));
        assert_eq!(error.unwrap_err().to_string(), "the call was cancelled");
    }
}
