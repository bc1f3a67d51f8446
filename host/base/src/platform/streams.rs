//! This process's standard streams.

use std::fs::File;
use std::io::{self, IsTerminal};

/// Windows gives a child every handle that may be inherited. A hub would then hold its caller's pipe open for ever.
pub fn keep_from_children() {
    #[cfg(windows)]
    {
        use std::os::windows::io::AsRawHandle;

        use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

        for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
            // SAFETY: the handle is one of this process's own streams, or null, which is refused.
            unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
        }
    }
}

/// Takes stdin and stdout for the caller alone. From here on a stray print goes to stderr, and no child inherits them.
#[cfg(unix)]
pub fn take_stdio() -> io::Result<(File, File)> {
    use std::os::fd::{AsFd, AsRawFd};
    let taken = (io::stdin().as_fd().try_clone_to_owned()?.into(), io::stdout().as_fd().try_clone_to_owned()?.into());
    let nothing = File::open("/dev/null")?;
    for (from, to) in [(nothing.as_raw_fd(), libc::STDIN_FILENO), (libc::STDERR_FILENO, libc::STDOUT_FILENO)] {
        // SAFETY: both descriptors are open.
        if unsafe { libc::dup2(from, to) } == -1 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(taken)
}

#[cfg(windows)]
pub fn take_stdio() -> io::Result<(File, File)> {
    use std::os::windows::io::{AsHandle, AsRawHandle};

    use windows_sys::Win32::System::Console::{STD_OUTPUT_HANDLE, SetStdHandle};

    let taken =
        (io::stdin().as_handle().try_clone_to_owned()?.into(), io::stdout().as_handle().try_clone_to_owned()?.into());
    // SAFETY: the handle is this process's own stderr.
    unsafe { SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle()) };
    Ok(taken)
}

/// Calls `then` on another thread once nobody is left to read stdout. A file or a terminal is never abandoned.
#[cfg(unix)]
pub fn when_stdout_is_abandoned(then: fn()) {
    std::thread::spawn(move || {
        // Only a hang-up or an error ends the wait. macOS watches nothing unless an event is named.
        let mut stdout = libc::pollfd { fd: libc::STDOUT_FILENO, events: libc::POLLHUP, revents: 0 };
        // SAFETY: `stdout` is one valid `pollfd`.
        if unsafe { libc::poll(&mut stdout, 1, -1) } == 1 && stdout.revents & (libc::POLLHUP | libc::POLLERR) != 0 {
            then();
        }
    });
}

#[cfg(windows)]
pub fn when_stdout_is_abandoned(then: fn()) {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Wdk::Storage::FileSystem::{
        FILE_PIPE_CLOSING_STATE, FILE_PIPE_LOCAL_INFORMATION, FilePipeLocalInformation, NtQueryInformationFile,
    };

    let state_of_pipe = || {
        let (mut outcome, mut pipe) = (Default::default(), FILE_PIPE_LOCAL_INFORMATION::default());
        let (stdout, size) = (io::stdout().as_raw_handle(), size_of_val(&pipe) as u32);
        // SAFETY: the call writes at most `size` bytes to `pipe`, and fails for anything but a pipe.
        let status = unsafe {
            NtQueryInformationFile(stdout, &mut outcome, (&raw mut pipe).cast(), size, FilePipeLocalInformation)
        };
        (status == 0).then_some(pipe.NamedPipeState)
    };
    // Windows has no event for this.
    std::thread::spawn(move || {
        while let Some(state) = state_of_pipe() {
            if state == FILE_PIPE_CLOSING_STATE {
                return then();
            }
            std::thread::sleep(std::time::Duration::from_millis(500));
        }
    });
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
    use std::os::windows::io::AsRawHandle;
    use std::ptr::null_mut;

    use windows_sys::Win32::Storage::FileSystem::GetFileSizeEx;
    use windows_sys::Win32::System::Pipes::PeekNamedPipe;

    let (stdin, mut waiting, mut size) = (io::stdin().as_raw_handle(), 0, 0);
    // SAFETY: each call writes one integer, or fails and leaves it as it is.
    unsafe {
        if PeekNamedPipe(stdin, null_mut(), 0, null_mut(), &mut waiting, null_mut()) == 0 {
            GetFileSizeEx(stdin, &mut size);
        }
    }
    size.max(waiting.into())
}
