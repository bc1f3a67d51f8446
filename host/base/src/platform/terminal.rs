//! Terminals, signals and process groups.

use std::io::{self, IsTerminal, Write};
use std::process::Command;

/// The signals that ask this process to stop.
#[cfg(unix)]
pub struct Interrupts(Vec<(libc::c_int, tokio::signal::unix::Signal)>);

#[cfg(unix)]
impl Interrupts {
    pub fn listen() -> io::Result<Self> {
        // Under `nohup` a hang-up must stay ignored.
        let hangup = (!is_ignored(libc::SIGHUP)).then_some(libc::SIGHUP);
        let listen = |number: libc::c_int| Ok((number, tokio::signal::unix::signal(number.into())?));
        [libc::SIGINT, libc::SIGTERM].into_iter().chain(hangup).map(listen).collect::<io::Result<_>>().map(Self)
    }

    /// Also catches the signal to quit, for a program that must restore its terminal first.
    pub fn and_quit(mut self) -> io::Result<Self> {
        self.0.push((libc::SIGQUIT, tokio::signal::unix::signal(libc::SIGQUIT.into())?));
        Ok(self)
    }

    /// Waits for a signal, and gives the exit code that a shell would report for it.
    pub async fn next(&mut self) -> u8 {
        use std::task::Poll;
        std::future::poll_fn(|context| {
            let arrived =
                self.0.iter_mut().find_map(|(number, signal)| signal.poll_recv(context).is_ready().then_some(*number));
            arrived.map_or(Poll::Pending, |number| Poll::Ready(128 + number as u8))
        })
        .await
    }
}

#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and with no new action the call only reads the current one.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(windows)]
pub struct Interrupts(tokio::signal::windows::CtrlC, tokio::signal::windows::CtrlClose);

#[cfg(windows)]
impl Interrupts {
    pub fn listen() -> io::Result<Self> {
        Ok(Self(tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?))
    }

    /// Windows has no such signal.
    pub fn and_quit(self) -> io::Result<Self> {
        Ok(self)
    }

    pub async fn next(&mut self) -> u8 {
        tokio::select! {
            _ = self.0.recv() => 130,
            _ = self.1.recv() => 129,
        }
    }
}

/// Makes the child lead a new process group. Ctrl-C then reaches only us, and we stop the child in order.
pub fn lead_own_group(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }
}

/// A child that leads a process group, and everything that it started.
#[derive(Debug, Clone, Copy)]
pub struct ProcessGroup(pub u32);

#[cfg(unix)]
impl ProcessGroup {
    pub fn ask_to_end(self) {
        self.signal(libc::SIGTERM);
    }

    pub fn kill(self) {
        self.signal(libc::SIGKILL);
    }

    fn signal(self, signal: libc::c_int) {
        // SAFETY: `killpg` takes no pointers. It fails harmlessly when the group has already ended.
        unsafe { libc::killpg(self.0 as libc::pid_t, signal) };
    }
}

#[cfg(windows)]
impl ProcessGroup {
    pub fn ask_to_end(self) {
        self.task_kill(&[]);
    }

    pub fn kill(self) {
        self.task_kill(&["/F"]);
    }

    fn task_kill(self, options: &[&str]) {
        let _ = std::process::Command::new("taskkill").args(options).args(["/T", "/PID", &self.0.to_string()]).output();
    }
}

/// Types the end-of-file key, so that a program that reads its terminal does not wait for a person.
pub fn end_input(keyboard: &mut dyn Write) -> io::Result<()> {
    keyboard.write_all(if cfg!(windows) { b"\x1a\r" } else { b"\x04" })
}

/// Whether a pipe or a file on stdin has bytes waiting. None is taken, and this never waits.
pub fn has_piped_input() -> bool {
    !io::stdin().is_terminal() && waiting_on_stdin() > 0
}

#[cfg(unix)]
fn waiting_on_stdin() -> i64 {
    let mut count: libc::c_int = 0;
    // SAFETY: the call writes one integer, or fails and leaves it as it is.
    unsafe { libc::ioctl(libc::STDIN_FILENO, libc::FIONREAD, &mut count) };
    count.into()
}

#[cfg(windows)]
fn waiting_on_stdin() -> i64 {
    use std::os::windows::io::{AsRawHandle, RawHandle};
    use std::ptr::null_mut;
    unsafe extern "system" {
        fn PeekNamedPipe(
            pipe: RawHandle,
            buffer: *mut u8,
            size: u32,
            read: *mut u32,
            waiting: *mut u32,
            left: *mut u32,
        ) -> i32;
        fn GetFileSizeEx(file: RawHandle, size: *mut i64) -> i32;
    }
    let (stdin, mut waiting, mut size) = (io::stdin().as_raw_handle(), 0, 0);
    // SAFETY: each call writes one integer, or fails and leaves it as it is.
    unsafe {
        if PeekNamedPipe(stdin, null_mut(), 0, null_mut(), &mut waiting, null_mut()) == 0 {
            GetFileSizeEx(stdin, &mut size);
        }
    }
    size.max(waiting.into())
}
