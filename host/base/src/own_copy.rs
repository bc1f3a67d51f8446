//! Copies of this executable in the data folder, for when its own file may go or has to stay replaceable.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use crate::{clock, id, platform};

/// npm may delete such a file at any time.
pub fn is_from_npm(program: &Path) -> bool {
    program.iter().any(|folder| folder == "node_modules")
}

/// Whether `copy` is the same build as `original`. npm gives a file a new time whenever it unpacks it.
pub fn is_current(original: &Path, copy: &Path) -> bool {
    let has_same_bytes =
        || matches!((fs::read(original), fs::read(copy)), (Ok(original), Ok(copy)) if original == copy);
    matches!((stamp(original), stamp(copy)), (Ok(original), Ok(copy)) if original == copy) || has_same_bytes()
}

/// Works while the earlier copy is running.
pub fn replace(original: &Path, copy: &Path) -> io::Result<()> {
    const SET_ASIDE: &str = "replaced";
    let folder = copy.parent().unwrap_or(copy);
    let staged = stage(original, folder)?;
    // Windows lets a running program be renamed, but not replaced or deleted.
    let aside = folder.join(id::random(8)).with_extension(SET_ASIDE);
    if cfg!(windows) && copy.exists() {
        fs::rename(copy, &aside)?;
    }
    staged.persist(copy).inspect_err(|_| _ = fs::rename(&aside, copy))?;
    sweep(folder, |path| path.extension().is_some_and(|extension| extension == SET_ASIDE));
    Ok(())
}

/// The copy in `folder` that is named after this build. Making it deletes those of other builds.
pub fn of_this_build(original: &Path, folder: &Path) -> io::Result<PathBuf> {
    let (size, modified) = stamp(original)?;
    let copy = folder.join(format!("agentui-{size}-{modified}{}", std::env::consts::EXE_SUFFIX));
    if !copy.exists() {
        // Another agent may have been quicker.
        let made = stage(original, folder)?.persist_noclobber(&copy);
        made.or_else(|failure| if copy.exists() { Ok(()) } else { Err(failure.error) })?;
        // A new one may be about to become the hub.
        let age = |path: &Path| path.metadata().ok()?.created().ok()?.elapsed().ok();
        sweep(folder, |path| path != copy && age(path).is_some_and(|age| age > Duration::from_secs(60)));
    }
    Ok(copy)
}

fn stamp(path: &Path) -> io::Result<(u64, i64)> {
    let file = path.metadata()?;
    Ok((file.len(), clock::millis(file.modified()?)))
}

/// The time is kept too, since it tells which of two builds is the newer.
fn stage(original: &Path, folder: &Path) -> io::Result<TempPath> {
    platform::create_private_dir(folder)?;
    let (mut source, mut staged) = (File::open(original)?, tempfile::NamedTempFile::new_in(folder)?);
    io::copy(&mut source, staged.as_file_mut())?;
    let (source, file) = (source.metadata()?, staged.as_file());
    file.set_permissions(source.permissions())?;
    file.set_modified(source.modified()?)?;
    file.sync_all()?;
    Ok(staged.into_temp_path())
}

fn sweep(folder: &Path, is_stale: impl Fn(&Path) -> bool) {
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if is_stale(&path) {
            fs::remove_file(path).ok();
        }
    }
}
