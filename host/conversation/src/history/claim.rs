//! The right to stream into a conversation. It is a file lock, so it lapses the moment that its owner dies.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::PathBuf;

use agentui_base::data_dir::DataDir;
use agentui_base::{id, platform};

pub struct Claims(PathBuf);

pub struct Claim {
    pub name: String,
    path: PathBuf,
    _locked: File,
}

impl Claims {
    pub fn new(data: &DataDir) -> Self {
        Self(data.path().join("claims"))
    }

    /// No name is used twice, so removing a file cannot race with someone locking it.
    pub fn take(&self) -> io::Result<Claim> {
        platform::create_private_dir(&self.0)?;
        let name = id::random(16);
        let path = self.0.join(&name);
        let file = File::create_new(&path)?;
        file.lock()?;
        Ok(Claim { name, path, _locked: file })
    }

    pub fn is_held(&self, name: &str) -> bool {
        File::open(self.0.join(name)).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    pub fn discard(&self, name: &str) {
        let _ = fs::remove_file(self.0.join(name));
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
