//! The desk's records, a file each, in a folder that all of this person's terminals share.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use agentui_base::platform;
use agentui_core::desk::Record;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// As long as a permission's card is kept, since a note may quote one.
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// When a file was written, and its length.
type Stamp = (SystemTime, u64);

pub struct Storage {
    folder: PathBuf,
    /// The files that the desk knows of, by name.
    known: BTreeMap<String, Stamp>,
}

impl Storage {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, known: BTreeMap::new() }
    }

    /// What another terminal has written or removed since the last look. The first look gives everything.
    pub fn changes(&mut self) -> Vec<Record> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let present =
            files.filter_map(|file| Some((file.file_name().into_string().ok()?, stamp(file.metadata()).ok()?)));
        let before = std::mem::replace(&mut self.known, present.collect());
        let gone = before.keys().filter(|name| !self.known.contains_key(*name));
        let written = self.known.iter().filter(|(name, stamp)| before.get(*name) != Some(stamp)).map(|(name, _)| name);
        written.chain(gone).filter_map(|name| self.read(name)).collect()
    }

    fn read(&self, name: &str) -> Option<Record> {
        fn parsed<T: DeserializeOwned>(bytes: Option<Vec<u8>>) -> Option<T> {
            serde_json::from_slice(&bytes?).ok()
        }
        let ((kind, key), bytes) = (parts(name)?, fs::read(self.folder.join(name)).ok());
        match kind {
            "draft" => Some(Record::Draft(key.to_owned(), parsed(bytes))),
            "seen" => Some(Record::Seen(key.to_owned(), parsed(bytes))),
            "outgoing" => Some(Record::Outgoing(key.parse().ok()?, parsed(bytes))),
            _ => None,
        }
    }

    pub fn save(&mut self, record: &Record) -> io::Result<()> {
        match record {
            Record::Draft(id, draft) => self.write(format!("draft-{id}.json"), draft.as_ref()),
            Record::Seen(id, seen) => self.write(format!("seen-{id}.json"), seen.as_ref()),
            Record::Outgoing(ticket, outgoing) => self.write(format!("outgoing-{ticket}.json"), outgoing.as_ref()),
        }
    }

    fn write(&mut self, name: String, value: Option<impl Serialize>) -> io::Result<()> {
        let path = self.folder.join(&name);
        let Some(value) = value else {
            self.known.remove(&name);
            return fs::remove_file(path).or_else(|error| if path_is_absent(&error) { Ok(()) } else { Err(error) });
        };
        platform::create_private_dir(&self.folder)?;
        // Moved into place in one step, so that nobody reads half of it.
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&serde_json::to_vec(&value)?)?;
        self.known.insert(name, stamp(file.persist(path)?.metadata())?);
        Ok(())
    }

    /// Removes the old records of questions that are no longer open. An input that is on its way always stays.
    pub fn sweep(&self, is_open: impl Fn(&str) -> bool) {
        for (name, (written, _)) in &self.known {
            let is_needed = parts(name).is_some_and(|(kind, id)| kind == "outgoing" || is_open(id));
            if !is_needed && written.elapsed().is_ok_and(|age| age > KEPT_FOR) {
                fs::remove_file(self.folder.join(name)).ok();
            }
        }
    }
}

fn path_is_absent(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::NotFound
}

/// A file's kind of record, and its question or ticket.
fn parts(name: &str) -> Option<(&str, &str)> {
    name.strip_suffix(".json")?.split_once('-')
}

fn stamp(metadata: io::Result<fs::Metadata>) -> io::Result<Stamp> {
    metadata.and_then(|metadata| Ok((metadata.modified()?, metadata.len())))
}
