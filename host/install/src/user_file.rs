//! A text file that belongs to the person: replaced in one step, backed up once, its links and permissions kept.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use agentui_base::platform;
use anyhow::{Context, bail, ensure};
use tempfile::NamedTempFile;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Write,
    /// Makes the checks that need no writing, and changes nothing.
    DryRun,
}

#[derive(Debug)]
pub struct UserFile {
    path: PathBuf,
    /// `None` if the file does not exist.
    text: Option<String>,
}

impl UserFile {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        Ok(Self { path: path.to_owned(), text: read_text(path)? })
    }

    pub fn exists(&self) -> bool {
        self.text.is_some()
    }

    pub fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    /// What the file held before it was first changed.
    pub fn backup_text(&self) -> Option<String> {
        read_text(&self.backup_path()).ok().flatten()
    }

    pub fn replace(&self, text: &str, mode: Mode) -> anyhow::Result<()> {
        self.write(text, mode, true)
    }

    /// For a file that holds only what the installer put there.
    pub fn replace_without_backup(&self, text: &str, mode: Mode) -> anyhow::Result<()> {
        self.write(text, mode, false)
    }

    fn write(&self, text: &str, mode: Mode, backs_up: bool) -> anyhow::Result<()> {
        let target = follow_links(&self.path)?;
        let original = target.metadata().ok();
        // A rename would succeed on a read-only file, against the wish of whoever made it so.
        ensure!(!original.as_ref().is_some_and(|file| file.permissions().readonly()), "it is read-only");
        if mode == Mode::DryRun {
            return Ok(());
        }
        fs::create_dir_all(folder_of(&self.path)).context("its folder cannot be created")?;
        let staged = stage(&target, text)?;
        if let Some(original) = &original {
            platform::copy_access(original, staged.as_file()).context("its owner and permissions cannot be kept")?;
        }
        if backs_up {
            self.back_up(mode)?;
        }
        self.ensure_unchanged()?;
        staged.persist(&target).map_err(|failure| failure.error).context("it cannot be replaced")?;
        Ok(())
    }

    pub fn delete(&self, mode: Mode) -> anyhow::Result<()> {
        if mode == Mode::Write {
            self.ensure_unchanged()?;
            fs::remove_file(&self.path).context("it cannot be deleted")?;
        }
        Ok(())
    }

    /// The copy is private, since configs hold API keys, and an earlier copy is never overwritten.
    pub fn back_up(&self, mode: Mode) -> anyhow::Result<()> {
        let (Some(text), Mode::Write) = (&self.text, mode) else { return Ok(()) };
        let backup = self.backup_path();
        if backup.symlink_metadata().is_err() {
            stage(&backup, text)?
                .persist(&backup)
                .map_err(|failure| failure.error)
                .context("it cannot be backed up")?;
        }
        Ok(())
    }

    /// A running client may save its own config at any moment.
    fn ensure_unchanged(&self) -> anyhow::Result<()> {
        ensure!(read_text(&self.path)? == self.text, "another program changed it just now; try again");
        Ok(())
    }

    fn backup_path(&self) -> PathBuf {
        self.path.with_added_extension("agentui-backup")
    }
}

fn read_text(path: &Path) -> anyhow::Result<Option<String>> {
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        // Reading a pipe would never end.
        Ok(found) if !found.is_file() => bail!("it is not a regular file"),
        _ => fs::read_to_string(path).map(Some).context("it cannot be read"),
    }
}

/// Unlike `canonicalize`, this follows a link whose target is yet to be made.
fn follow_links(path: &Path) -> anyhow::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(next) = path.read_link() else { return Ok(path) };
        path = folder_of(&path).join(next);
    }
    bail!("it is a loop of links")
}

/// Writes `text` to a private file beside `destination`, from where a rename is atomic.
fn stage(destination: &Path, text: &str) -> anyhow::Result<NamedTempFile> {
    let folder = folder_of(destination);
    let write = || {
        let mut file = tempfile::Builder::new().prefix(".agentui-").tempfile_in(folder)?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        std::io::Result::Ok(file)
    };
    write().with_context(|| format!("nothing can be written in {}", folder.display()))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_by_another_program_is_not_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("config.json");
        fs::write(&path, "before").unwrap();
        let file = UserFile::read(&path).unwrap();
        fs::write(&path, "theirs").unwrap();

        for outcome in [file.replace("ours", Mode::Write), file.delete(Mode::Write)] {
            assert!(outcome.unwrap_err().to_string().contains("another program changed it"));
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
    }
}
