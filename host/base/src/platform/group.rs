//! Ending a child together with everything that it started.

use std::process::Command;

pub use system::ProcessGroup;

/// Makes the child lead a new process group. Ctrl-C then reaches only us, and we stop the child in order.
pub fn lead_own_group(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    // A console of its own, which is never shown.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        command,
        windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
    );
}

/// Has the child killed if the calling thread ends first, as it does when this process is killed. On Windows its
/// [`ProcessGroup`] does that, and macOS cannot.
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

#[cfg(unix)]
mod system {
    /// A child that leads a process group, and everything that it started.
    pub struct ProcessGroup(u32);

    impl ProcessGroup {
        pub fn led_by(child: u32) -> Self {
            Self(child)
        }

        pub fn ask_to_end(&self) {
            self.signal(libc::SIGTERM);
        }

        pub fn kill(self) {
            self.signal(libc::SIGKILL);
        }

        fn signal(&self, signal: libc::c_int) {
            // SAFETY: `killpg` takes no pointers. It fails harmlessly when the group has already ended.
            unsafe { libc::killpg(self.0 as libc::pid_t, signal) };
        }
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
    use std::ptr::null;

    use windows_sys::Win32::System::JobObjects::{
        AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_BREAKAWAY_OK, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
    };
    use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_SET_QUOTA, PROCESS_TERMINATE};

    /// A job, which ends its processes when its handle closes, as it does if we are killed.
    pub struct ProcessGroup {
        /// `None` if the child had already ended.
        job: Option<OwnedHandle>,
    }

    impl ProcessGroup {
        pub fn led_by(child: u32) -> Self {
            Self { job: job_holding(child) }
        }

        /// Windows has no polite way. A program learns of the end when its input closes.
        pub fn ask_to_end(&self) {}

        pub fn kill(self) {
            drop(self.job);
        }
    }

    fn job_holding(child: u32) -> Option<OwnedHandle> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // An agent in the job may start the hub, which has to leave it.
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_BREAKAWAY_OK;
        let (kind, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: both handles are new and ours to close, and `limits` has the size that is given.
        unsafe {
            let own = |handle| OwnedHandle::try_from(HandleOrNull::from_raw_handle(handle)).ok();
            let job = own(CreateJobObjectW(null(), null()))?;
            let process = own(OpenProcess(PROCESS_SET_QUOTA | PROCESS_TERMINATE, 0, child))?;
            let is_held = SetInformationJobObject(job.as_raw_handle(), kind, (&raw const limits).cast(), size) != 0
                && AssignProcessToJobObject(job.as_raw_handle(), process.as_raw_handle()) != 0;
            is_held.then_some(job)
        }
    }
}
