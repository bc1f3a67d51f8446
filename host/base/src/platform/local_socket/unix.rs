//! A Unix socket in the data folder.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{fs, io};

use tokio::net::{UnixListener, UnixStream};

use crate::platform::FileIdentity;

fn user() -> u32 {
    // SAFETY: geteuid cannot fail.
    unsafe { libc::geteuid() }
}

fn address(data: &Path) -> io::Result<PathBuf> {
    const LONGEST_ADDRESS: usize = 100;
    let data = data.canonicalize()?;
    let usual = data.join("hub.sock");
    if usual.as_os_str().len() <= LONGEST_ADDRESS {
        return Ok(usual);
    }
    // Not TMPDIR, which some clients strip and others do not.
    let folder = PathBuf::from(format!("/tmp/agentui-{}", user()));
    crate::platform::create_private_dir(&folder)?;
    if folder.symlink_metadata()?.uid() != user() {
        return Err(io::Error::other(format!("{} belongs to another user", folder.display())));
    }
    Ok(folder.join(crate::id::digest(data.as_os_str().as_encoded_bytes(), 8)))
}

pub async fn connect(data: &Path) -> io::Result<UnixStream> {
    UnixStream::connect(address(data)?).await
}

pub struct Listener {
    socket: UnixListener,
    address: PathBuf,
    identity: FileIdentity,
}

impl Listener {
    /// The caller holds the hub's lock, so a socket that is already there is a dead hub's.
    pub fn bind(data: &Path) -> io::Result<Self> {
        let address = address(data)?;
        fs::remove_file(&address).ok();
        let socket = UnixListener::bind(&address)?;
        fs::set_permissions(&address, fs::Permissions::from_mode(0o600))?;
        Ok(Self { socket, identity: FileIdentity::of(&address)?, address })
    }

    pub async fn accept(&mut self) -> io::Result<UnixStream> {
        Ok(self.socket.accept().await?.0)
    }

    pub fn is_reachable(&self) -> bool {
        self.identity.is_still_there()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        // Another hub may have put its own socket here.
        if self.is_reachable() {
            fs::remove_file(&self.address).ok();
        }
    }
}
