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
const GO_BETWEEN: &str = "AGENTUI_GO_BETWEEN";

#[cfg(windows)]
pub fn detach(command: &mut Command) {
    use windows_sys::Win32::System::Threading::{CREATE_BREAKAWAY_FROM_JOB, CREATE_NO_WINDOW};
    // With no console at all, every program that it started would open a window. This gives it a hidden one.
    let flags = CREATE_NO_WINDOW | if may_leave_job() { CREATE_BREAKAWAY_FROM_JOB } else { 0 };
    std::os::windows::process::CommandExt::creation_flags(command, flags).env(GO_BETWEEN, "1");
}

/// Trying to leave a job that forbids it would fail the whole start.
#[cfg(windows)]
fn may_leave_job() -> bool {
    use std::ptr::null_mut;

    use windows_sys::Win32::System::JobObjects::{
        JOB_OBJECT_LIMIT_BREAKAWAY_OK, JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
        QueryInformationJobObject,
    };

    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    let (kind, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
    // SAFETY: the call writes at most `size` bytes to `limits`. No handle means the job that this process is in.
    unsafe { QueryInformationJobObject(null_mut(), kind, (&raw mut limits).cast(), size, null_mut()) };
    limits.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0
}

/// Call this at launch, and exit if it gives a code: this process was only there to finish a [`detach`].
pub fn finish_detaching() -> Option<ExitCode> {
    std::env::var_os(GO_BETWEEN).filter(|_| cfg!(windows))?;
    let start = |program| Command::new(program).args(std::env::args_os().skip(1)).env_remove(GO_BETWEEN).spawn();
    Some(std::env::current_exe().and_then(start).map_or(ExitCode::FAILURE, |_| ExitCode::SUCCESS))
}
