//! Images, modules and long texts. Each is a file beside the database, named by its content, so it is stored once.
//!
//! SQLite has one writer at a time, and a large row would keep every other question waiting. All of this can be slow.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use agentui_base::asset::Asset;
use agentui_base::data_dir::DataDir;
use agentui_base::id;
use agentui_base::sync::lock;
use agentui_core::spec::Spec;
use rusqlite::Connection;

use crate::pieces;

/// A spec keeps this much text in itself, and beyond that only texts that are too short to be worth a file.
pub(crate) const INLINE_TEXT_BYTES: usize = 16 * 1024;
const SHORTEST_FILE: usize = 1024;

/// The hub's way of writing them. Any process may read one.
#[derive(Clone)]
pub struct Blobs {
    folder: PathBuf,
    /// How many [`Blob`]s of each name are alive.
    in_hand: Arc<Mutex<HashMap<String, usize>>>,
}

/// A file that has been written. No sweep takes it while this lives, which gives time to name it in the database.
pub struct Blob {
    pub name: String,
    blobs: Blobs,
}

pub struct KeptAsset {
    pub id: String,
    pub media_type: String,
    pub blob: Blob,
}

/// The large parts of one call, on disk.
#[derive(Default)]
pub struct Kept {
    pub assets: Vec<KeptAsset>,
    _texts: Vec<Blob>,
}

impl Blobs {
    pub fn new(data: &DataDir) -> Self {
        Self { folder: data.blobs(), in_hand: Arc::default() }
    }

    /// Writes the assets, and moves the long texts out of `spec`.
    pub fn keep(&self, spec: Option<&mut Spec>, assets: Vec<Asset>) -> io::Result<Kept> {
        let blocks = spec.into_iter().flat_map(|spec| &mut spec.content);
        let (mut texts, mut room) = (Vec::new(), INLINE_TEXT_BYTES);
        for block in blocks {
            let remnant = block.remnant();
            let Some((text, stored @ None)) = block.text_mut() else { continue };
            if text.len() <= room.max(SHORTEST_FILE) {
                room = room.saturating_sub(text.len());
            } else {
                let text = std::mem::replace(text, remnant);
                let pieces = pieces::cut(&text).into_iter().map(|piece| self.put(piece.as_bytes()));
                let blobs = pieces.collect::<io::Result<Vec<_>>>()?;
                *stored = Some(pieces::join(blobs.iter().map(|blob| blob.name.as_str())));
                texts.extend(blobs);
            }
        }
        let keep = |Asset { id, media_type, bytes }| Ok(KeptAsset { id, media_type, blob: self.put(&bytes)? });
        Ok(Kept { assets: assets.into_iter().map(keep).collect::<io::Result<_>>()?, _texts: texts })
    }

    pub fn put(&self, bytes: &[u8]) -> io::Result<Blob> {
        self.put_named(id::for_blob(bytes), bytes)
    }

    /// For an image of the person's. An agent is given a hard link to it and may write to that, so it never shares a
    /// file with the evidence of a question.
    pub fn put_pasted(&self, bytes: &[u8]) -> io::Result<Blob> {
        self.put_named(format!("pasted-{}", id::digest(bytes, 20)), bytes)
    }

    pub fn has(&self, name: &str) -> bool {
        self.folder.join(name).exists()
    }

    /// Keeps any sweep from the file with this name.
    pub fn hold(&self, name: &str) -> Blob {
        *lock(&self.in_hand).entry(name.to_owned()).or_default() += 1;
        Blob { name: name.to_owned(), blobs: self.clone() }
    }

    fn put_named(&self, name: String, bytes: &[u8]) -> io::Result<Blob> {
        let blob = self.hold(&name);
        if blob.path().metadata().is_ok_and(|file| file.len() == bytes.len() as u64) {
            return Ok(blob);
        }
        fs::create_dir_all(&self.folder)?;
        // The prefix keeps a sweep away from it too.
        let mut file = tempfile::NamedTempFile::with_prefix_in(format!("{}.", blob.name), &self.folder)?;
        file.write_all(bytes)?;
        // After a power cut, a file under its final name must be whole.
        file.as_file().sync_data()?;
        file.persist(blob.path())?;
        Ok(blob)
    }

    /// Deletes the files that nothing names.
    pub fn sweep(&self, db: &Connection) -> rusqlite::Result<()> {
        let mut users =
            db.prepare("SELECT 1 FROM assets WHERE blob = ?1 UNION ALL SELECT 1 FROM texts WHERE blob = ?1")?;
        for file in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let file_name = file.file_name().to_string_lossy().into_owned();
            let name = file_name.split('.').next().unwrap_or_default();
            // Held until the file has gone, so that `put` cannot find it and then lose it.
            let in_hand = lock(&self.in_hand);
            if !in_hand.contains_key(name) && !users.exists([&file_name])? {
                let Ok(doomed) = fs::File::open(file.path()) else { continue };
                fs::remove_file(file.path()).ok();
                // The disk is freed when the file is closed, which is the slow part.
                drop((in_hand, doomed));
            }
        }
        Ok(())
    }
}

impl Blob {
    pub fn path(&self) -> PathBuf {
        self.blobs.folder.join(&self.name)
    }
}

impl Drop for Blob {
    fn drop(&mut self) {
        let mut in_hand = lock(&self.blobs.in_hand);
        if let Some(count) = in_hand.remove(&self.name).filter(|count| *count > 1) {
            in_hand.insert(self.name.clone(), count - 1);
        }
    }
}

/// Whether [`Blobs::keep`] is sure to leave all of its texts in it.
pub fn fits_inline(spec: &mut Spec) -> bool {
    spec.content.iter_mut().filter_map(|block| block.text_mut()).map(|(text, _)| text.len()).sum::<usize>()
        <= INLINE_TEXT_BYTES
}

pub fn read_text(data: &DataDir, name: &str) -> io::Result<String> {
    pieces::names(name).map(|piece| fs::read_to_string(data.blobs().join(piece))).collect()
}

/// Puts the long texts back in `spec`.
pub fn restore_texts(data: &DataDir, spec: &mut Spec) -> io::Result<()> {
    for (text, stored) in spec.content.iter_mut().filter_map(|block| block.text_mut()) {
        if let Some(name) = stored.take() {
            *text = read_text(data, &name)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_spares_a_file_until_its_last_holder_lets_go() {
        let folder = tempfile::tempdir().unwrap();
        let data = DataDir::at(folder.path());
        let (db, blobs) = (crate::open(&data).unwrap(), Blobs::new(&data));
        let (first, second) = (blobs.put(b"same").unwrap(), blobs.put(b"same").unwrap());
        let left = || blobs.sweep(&db).map(|()| fs::read_dir(data.blobs()).unwrap().count()).unwrap();
        assert_eq!(left(), 1);
        drop(first);
        assert_eq!(left(), 1);
        drop(second);
        assert_eq!(left(), 0);
    }
}
