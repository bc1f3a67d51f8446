//! Terminals and signals.

use std::io::{self, Write};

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

/// Types the end-of-file key, so that a program that reads its terminal does not wait for a person.
pub fn end_input(keyboard: &mut dyn Write) -> io::Result<()> {
    keyboard.write_all(if cfg!(windows) { b"\x1a\r" } else { b"\x04" })
}
