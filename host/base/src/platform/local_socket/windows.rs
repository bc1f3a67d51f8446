//! A named pipe, whose name is in the data folder.
//!
//! Each hub makes up a new name, because a dead hub's stays taken while any agent still holds an end of it.

use std::io::{self, Write};
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::time::Duration;

use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeClient, NamedPipeServer, ServerOptions};
use windows_sys::Win32::Foundation::{ERROR_PIPE_BUSY, HANDLE};
use windows_sys::Win32::Security::{EqualSid, GetTokenInformation, TOKEN_QUERY, TOKEN_USER, TokenUser};
use windows_sys::Win32::System::Pipes::GetNamedPipeServerProcessId;
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, OpenProcess, OpenProcessToken, PROCESS_QUERY_LIMITED_INFORMATION,
};

fn name_file(data: &Path) -> PathBuf {
    data.join("hub.pipe")
}

fn address(name: &str) -> String {
    format!(r"\\.\pipe\agentui-{name}")
}

pub async fn connect(data: &Path) -> io::Result<NamedPipeClient> {
    const PAUSE: Duration = Duration::from_millis(2);
    let address = address(&std::fs::read_to_string(name_file(data))?);
    // A pipe is busy from one caller's arrival until the hub opens it for the next, and for good once the hub has died.
    let hub_lives = || crate::data_dir::DataDir::at(data).try_hub_lock().is_ok_and(|lock| lock.is_none());
    let is_current = || std::fs::read_to_string(name_file(data)).is_ok_and(|name| self::address(&name) == address);
    loop {
        match ClientOptions::new().open(&address) {
            Err(error) if error.raw_os_error() == Some(ERROR_PIPE_BUSY as i32) && hub_lives() && is_current() => {
                tokio::time::sleep(PAUSE).await;
            }
            // Letting this caller in would give it the hub's rights.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied && hub_lives() => {
                let why = "it was started as an administrator. Run `agentui stop` in an administrator's terminal";
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, why));
            }
            // Anyone can see a pipe's name, and take it once it is free.
            Ok(pipe) if is_served_by_this_user(&pipe) != Some(true) => {
                return Err(io::Error::other("the pipe belongs to another user"));
            }
            opened => return opened,
        }
    }
}

fn is_served_by_this_user(pipe: &NamedPipeClient) -> Option<bool> {
    /// A `TOKEN_USER`, with room after it for the longest id that it can point to.
    #[derive(Default)]
    #[repr(C)]
    struct User(TOKEN_USER, [u32; 17]);

    let (mut id, mut ours, mut theirs) = (0, User::default(), User::default());
    // SAFETY: the handles are new and ours to close, each buffer has the size that is given, and neither buffer moves.
    unsafe {
        let own = |handle| OwnedHandle::try_from(HandleOrNull::from_raw_handle(handle)).ok();
        let read_user = |process: HANDLE, user: &mut User| {
            let mut token = null_mut();
            (OpenProcessToken(process, TOKEN_QUERY, &mut token) != 0).then_some(())?;
            let (token, size) = (own(token)?, size_of::<User>() as u32);
            (GetTokenInformation(token.as_raw_handle(), TokenUser, (&raw mut *user).cast(), size, &mut 0) != 0)
                .then_some(())
        };
        GetNamedPipeServerProcessId(pipe.as_raw_handle(), &mut id);
        read_user(own(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id))?.as_raw_handle(), &mut theirs)?;
        read_user(GetCurrentProcess(), &mut ours)?;
        Some(EqualSid(ours.0.User.Sid, theirs.0.User.Sid) != 0)
    }
}

/// A pipe's default rules let only its owner and administrators write to it.
pub struct Listener {
    next: NamedPipeServer,
    address: String,
    name_file: PathBuf,
}

impl Listener {
    pub fn bind(data: &Path) -> io::Result<Self> {
        let name = crate::id::random(20);
        let (address, name_file) = (address(&name), name_file(data));
        let next = ServerOptions::new().first_pipe_instance(true).create(&address)?;
        // A caller that reads half a name finds no pipe, and tries again.
        std::fs::File::create(&name_file)?.write_all(name.as_bytes())?;
        Ok(Self { next, address, name_file })
    }

    pub async fn accept(&mut self) -> io::Result<NamedPipeServer> {
        let connected = self.next.connect().await;
        let pipe = std::mem::replace(&mut self.next, ServerOptions::new().create(&self.address)?);
        connected.map(|()| pipe)
    }

    pub fn is_reachable(&self) -> bool {
        self.name_file.try_exists().unwrap_or(true)
    }
}
