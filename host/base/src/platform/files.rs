//! File permissions, and folders whose place depends on the system.

use std::fs::{DirBuilder, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

/// Creates a folder that only this user can enter. On Windows it inherits the profile's rules.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Gives `file` the owner, group and mode of the file that it is about to replace.
pub fn copy_access(original: &Metadata, file: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let current = file.metadata()?;
        if (current.uid(), current.gid()) != (original.uid(), original.gid()) {
            fchown(file, Some(original.uid()), Some(original.gid()))?;
        }
    }
    file.set_permissions(original.permissions())
}

pub fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    let may_run = |file: Metadata| std::os::unix::fs::MetadataExt::mode(&file) & 0o111 != 0;
    #[cfg(not(unix))]
    let may_run = |_: Metadata| true;
    path.is_file() && path.metadata().is_ok_and(may_run)
}

/// Zed follows the system's convention, except on macOS, where it keeps to `~/.config`.
pub fn zed_config_dir(home: &Path, app_config: &Path) -> PathBuf {
    if cfg!(target_os = "macos") {
        home.join(".config").join("zed")
    } else {
        app_config.join(if cfg!(windows) { "Zed" } else { "zed" })
    }
}

/// Tells a file from a later one at the same path, for as long as the first is held open.
#[derive(Debug, Clone, PartialEq)]
pub struct FileIdentity {
    path: PathBuf,
    number: (u64, u64),
}

impl FileIdentity {
    /// It does not open the file, since closing it again would drop this process's locks on it.
    pub fn of(path: &Path) -> io::Result<Self> {
        #[cfg(unix)]
        let number = {
            use std::os::unix::fs::MetadataExt;
            path.metadata().map(|file| (file.dev(), file.ino()))?
        };
        // Windows lets nobody replace the database while it is open.
        #[cfg(not(unix))]
        let number = path.metadata().map(|_| (0, 0))?;
        Ok(Self { path: path.to_owned(), number })
    }

    pub fn is_still_there(&self) -> bool {
        match Self::of(&self.path) {
            Ok(found) => found == *self,
            // A folder that cannot be read just now has not been replaced.
            Err(error) => error.kind() != io::ErrorKind::NotFound,
        }
    }
}
