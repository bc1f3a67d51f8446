//! Processes that outlive their parent.

use std::process::{Command, ExitCode};

/// Whether a browser that starts here will be seen by someone.
pub fn has_display() -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_own_desktop = cfg!(any(target_os = "macos", windows)) && !is_set("SSH_CONNECTION");
    has_own_desktop || ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER", "WSL_DISTRO_NAME"].into_iter().any(is_set)
}

/// Puts the child, which must be this program, outside our session and family tree, since clients kill by either.
#[cfg(unix)]
pub fn detach(command: &mut Command) {
    let leave = || {
        // SAFETY: setsid, fork and _exit are all safe to call between fork and exec.
        unsafe {
            libc::setsid();
            match libc::fork() {
                -1 => Err(std::io::Error::last_os_error()),
                0 => Ok(()),
                _ => libc::_exit(0),
            }
        }
    };
    // SAFETY: `leave` allocates nothing and takes no lock.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, leave) };
}

/// Marks the process that only stands between a detached one and its caller, since Windows cannot fork.
#[cfg(windows)]
const GO_BETWEEN: &str = "AGENTUI_GO_BETWEEN";

#[cfg(windows)]
pub fn detach(command: &mut Command) {
    use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;
    // With no console at all, every program that it started would open a window. This gives it a hidden one.
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW).env(GO_BETWEEN, "1");
}

/// Call this at launch, and exit if it gives a code: this process was only there to finish a [`detach`].
#[cfg(windows)]
pub fn finish_detaching() -> Option<ExitCode> {
    use std::os::windows::process::CommandExt;

    use windows_sys::Win32::System::Threading::CREATE_BREAKAWAY_FROM_JOB;

    std::env::var_os(GO_BETWEEN)?;
    let start = |flags| {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(std::env::args_os().skip(1)).env_remove(GO_BETWEEN).creation_flags(flags).spawn()
    };
    // A job that lets nobody leave refuses the first way.
    Some(start(CREATE_BREAKAWAY_FROM_JOB).or_else(|_| start(0)).map_or(ExitCode::FAILURE, |_| ExitCode::SUCCESS))
}

#[cfg(unix)]
pub fn finish_detaching() -> Option<ExitCode> {
    None
}
