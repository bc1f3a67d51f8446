//! Which waker of an agent is the one that is wanted.
//!
//! A running hub calls a waker off by itself. This note does so while no hub runs: a new turn removes it, and a later
//! waker replaces it.

use std::fs;
use std::path::PathBuf;

use agentui_base::id;
use agentui_client::Client;

pub struct WakerNote {
    path: PathBuf,
    mark: String,
}

fn path(client: &Client) -> PathBuf {
    client.data().session_notes().join(format!("waker-{}", client.agent_id()))
}

impl WakerNote {
    pub fn write(client: &Client) -> std::io::Result<Self> {
        let note = Self { path: path(client), mark: id::random(12) };
        fs::create_dir_all(client.data().session_notes())?;
        fs::write(&note.path, &note.mark).map(|()| note)
    }

    pub fn is_current(&self) -> bool {
        fs::read_to_string(&self.path).is_ok_and(|mark| mark == self.mark)
    }
}

impl Drop for WakerNote {
    fn drop(&mut self) {
        if self.is_current() {
            fs::remove_file(&self.path).ok();
        }
    }
}

pub fn remove(client: &Client) {
    fs::remove_file(path(client)).ok();
}
