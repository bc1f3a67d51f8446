//! The process that owns a `command` backend's PTY and program. The backend's module describes the protocol.

use std::io::{self, Read, Write};
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use agentui_base::platform::group::ProcessGroup;
use agentui_base::platform::{programs, terminal};
use agentui_conversation::backend::command::{COLUMNS, Job, ROWS};
use anyhow::{Context, anyhow, bail};
use portable_pty::{CommandBuilder, ExitStatus, PtySize, native_pty_system};

/// How long a program has to end when asked, and how long output is awaited once it has.
const GRACE: Duration = Duration::from_millis(500);

enum Event {
    Output(Vec<u8>),
    TerminalClosed,
    Exited(io::Result<ExitStatus>),
    ParentGone,
}

pub fn run() -> ExitCode {
    let result = read_job().and_then(|job| {
        let result = run_on_pty(&job.command);
        if let Some(path) = job.prompt_file {
            let _ = std::fs::remove_file(path);
        }
        result
    });
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "{error:#}");
            ExitCode::FAILURE
        }
    }
}

fn read_job() -> anyhow::Result<Job> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    serde_json::from_str(&line).context("the PTY worker was given no job")
}

fn run_on_pty(command: &[String]) -> anyhow::Result<()> {
    let name = command.first().context("the command is empty")?;
    let pty = native_pty_system().openpty(PtySize { rows: ROWS, cols: COLUMNS, ..PtySize::default() })?;
    let folder = std::env::current_dir()?;
    let words = programs::resolve(command, std::env::var_os("PATH").as_deref(), &folder);
    let mut builder = CommandBuilder::from_argv(words.with_context(|| format!("cannot start {name}"))?);
    builder.cwd(folder);
    // On Windows the library adds the registry's variables, which would bring back other backends' keys.
    builder.env_clear();
    std::env::vars_os().for_each(|(name, value)| builder.env(name, value));
    builder.env("TERM", "xterm-256color");
    // Nobody is there to turn a page, and the user's own window size would override ours.
    builder.env("PAGER", "cat");
    builder.env_remove("COLUMNS");
    builder.env_remove("LINES");
    let (display, mut keyboard) = (pty.master.try_clone_reader()?, pty.master.take_writer()?);
    terminal::end_input(&mut keyboard)?;

    let mut child = pty.slave.spawn_command(builder).map_err(|error| match is_missing_from_path(name) {
        // The library's own message would list all of PATH.
        true => anyhow!("cannot start {name}: it is not on PATH"),
        false => anyhow!("cannot start {name}: {error}"),
    })?;
    drop(pty.slave);
    let group = ProcessGroup::led_by(child.process_id().context("the program has no process id")?);

    let (events, received) = sync_channel(16);
    let (exits, lifeline) = (events.clone(), events.clone());
    thread::spawn(move || read_terminal(display, keyboard, &events));
    thread::spawn(move || exits.send(Event::Exited(child.wait())));
    thread::spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        lifeline.send(Event::ParentGone)
    });

    let status = relay(&received, &group);
    group.kill();
    let status = status.context("the program was stopped")??;
    match status.signal() {
        Some(signal) => bail!("{name} was ended by a signal: {signal}"),
        None if !status.success() => bail!("{name} exited with code {}", status.exit_code()),
        None => Ok(()),
    }
}

fn is_missing_from_path(program: &str) -> bool {
    let mut folders = std::env::var_os("PATH").map_or_else(Vec::new, |path| std::env::split_paths(&path).collect());
    folders.retain(|folder| folder.join(program).exists());
    !program.contains(std::path::is_separator) && folders.is_empty()
}

/// Copies output until the program has exited and its terminal is drained, or the time for that is up.
fn relay(events: &Receiver<Event>, group: &ProcessGroup) -> Option<io::Result<ExitStatus>> {
    let (mut status, mut terminal_open, mut out) = (None, true, io::stdout().lock());
    // Runs down once the end has begun. A daemon that the program left behind can hold the terminal for ever.
    let mut patience: Option<Duration> = None;
    let mut parent_gone = false;
    while status.is_none() || terminal_open {
        let waiting_since = Instant::now();
        let event = match patience {
            None => events.recv().ok(),
            Some(Duration::ZERO) => None,
            Some(left) => events.recv_timeout(left).ok(),
        };
        // Time spent writing is not counted, so a slow parent still gets the program's last words.
        patience = patience.map(|left| left.saturating_sub(waiting_since.elapsed()));
        let is_unheard = match event {
            None => break,
            Some(Event::Output(bytes)) => out.write_all(&bytes).and_then(|()| out.flush()).is_err(),
            Some(Event::ParentGone) => true,
            Some(Event::TerminalClosed) => {
                terminal_open = false;
                false
            }
            Some(Event::Exited(exit)) => {
                status = Some(exit);
                patience.get_or_insert(GRACE);
                false
            }
        };
        if is_unheard && !std::mem::replace(&mut parent_gone, true) {
            group.ask_to_end();
            patience.get_or_insert(GRACE);
        }
    }
    status
}

fn read_terminal(mut display: impl Read, keyboard: Box<dyn Write + Send>, events: &SyncSender<Event>) {
    let (mut parser, mut queries) = (vte::Parser::new(), Queries(keyboard));
    let mut buffer = [0; 8192];
    while let Ok(count @ 1..) = display.read(&mut buffer) {
        parser.advance(&mut queries, &buffer[..count]);
        if events.send(Event::Output(buffer[..count].to_vec())).is_err() {
            return;
        }
    }
    let _ = events.send(Event::TerminalClosed);
}

/// Answers the two questions that programs wait on: where the cursor is, and what kind of terminal this is.
struct Queries(Box<dyn Write + Send>);

impl vte::Perform for Queries {
    fn csi_dispatch(&mut self, parameters: &vte::Params, intermediates: &[u8], _: bool, action: char) {
        let answer: &[u8] = match (intermediates, parameters.iter().next(), action) {
            ([], Some([6]), 'n') => b"\x1b[1;1R",
            ([], Some([0]) | None, 'c') => b"\x1b[?62c",
            _ => return,
        };
        let _ = self.0.write_all(answer);
    }
}
