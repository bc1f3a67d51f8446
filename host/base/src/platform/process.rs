//! Standard streams, and processes that outlive their parent.

use std::fs::File;
use std::io;
use std::process::Command;

/// Whether a browser that starts here will be seen by someone.
pub fn has_display() -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_own_desktop = cfg!(any(target_os = "macos", windows)) && !is_set("SSH_CONNECTION");
    has_own_desktop || ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER", "WSL_DISTRO_NAME"].into_iter().any(is_set)
}

/// Puts the child outside this process's session and family tree, since clients kill by either.
#[cfg(unix)]
pub fn detach(command: &mut Command) {
    let leave = || {
        // SAFETY: setsid, fork and _exit are all safe to call between fork and exec.
        unsafe {
            libc::setsid();
            match libc::fork() {
                -1 => Err(io::Error::last_os_error()),
                0 => Ok(()),
                _ => libc::_exit(0),
            }
        }
    };
    // SAFETY: `leave` allocates nothing and takes no lock.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, leave) };
}

#[cfg(windows)]
pub fn detach(command: &mut Command) {
    const DETACHED_PROCESS: u32 = 0x8;
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    std::os::windows::process::CommandExt::creation_flags(command, DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP);
}

/// Has the child killed if the calling thread ends first, as it does when this process is killed. Only Linux can.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables, reason = "other systems have no such call"))]
pub fn end_with_caller(command: &mut Command) {
    #[cfg(target_os = "linux")]
    // SAFETY: prctl takes no pointers here, and is safe to call between fork and exec.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            Ok(())
        });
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
    use std::os::windows::io::{AsHandle, AsRawHandle, RawHandle};
    unsafe extern "system" {
        fn SetStdHandle(which: u32, handle: RawHandle) -> i32;
        fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
    }
    const STD_OUTPUT_HANDLE: u32 = -11_i32 as u32;
    const HANDLE_FLAG_INHERIT: u32 = 1;
    let taken =
        (io::stdin().as_handle().try_clone_to_owned()?.into(), io::stdout().as_handle().try_clone_to_owned()?.into());
    // SAFETY: the handles are this process's own standard streams.
    unsafe {
        for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
            SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0);
        }
        SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle());
    }
    Ok(taken)
}

/// Calls `then` on another thread once nobody is left to read stdout. A file or a terminal is never abandoned.
#[cfg(unix)]
pub fn when_stdout_is_abandoned(then: fn()) {
    std::thread::spawn(move || {
        // With no events asked for, only a hang-up or an error ends the wait.
        let mut stdout = libc::pollfd { fd: libc::STDOUT_FILENO, events: 0, revents: 0 };
        // SAFETY: `stdout` is one valid `pollfd`.
        if unsafe { libc::poll(&mut stdout, 1, -1) } == 1 && stdout.revents & (libc::POLLHUP | libc::POLLERR) != 0 {
            then();
        }
    });
}

#[cfg(windows)]
pub fn when_stdout_is_abandoned(_: fn()) {}

pub fn parent_id() -> Option<u32> {
    #[cfg(unix)]
    return Some(std::os::unix::process::parent_id());
    #[cfg(windows)]
    None
}

pub struct Ancestor {
    pub id: u32,
    pub arguments: Vec<String>,
    pub reads_a_terminal: bool,
}

/// This process's parent, then that one's, and so on. Only Linux tells; elsewhere there are none.
pub fn ancestors() -> impl Iterator<Item = Ancestor> {
    let parent_of = |id: &u32| {
        let status = std::fs::read_to_string(format!("/proc/{id}/status")).ok()?;
        status.lines().find_map(|line| line.strip_prefix("PPid:")?.trim().parse().ok())
    };
    std::iter::successors(parent_id(), parent_of).map_while(|id| {
        let line = std::fs::read(format!("/proc/{id}/cmdline")).ok()?;
        let input = std::fs::read_link(format!("/proc/{id}/fd/0")).unwrap_or_default();
        Some(Ancestor {
            id,
            arguments: String::from_utf8_lossy(&line).split_terminator('\0').map(str::to_owned).collect(),
            reads_a_terminal: input.starts_with("/dev/pts") || input.to_string_lossy().starts_with("/dev/tty"),
        })
    })
}
