//! The images that a person attached to comments. An agent always gets each one's path, and gets the picture once.

use std::collections::HashSet;
use std::sync::Mutex;

use agentui_base::runtime::off_thread;
use agentui_base::sync::lock;
use agentui_core::limits::COMMENT_IMAGES;
use agentui_evidence::files::image_type;
use serde_json::Value;

/// Where a result lists comments, and where each of those lists its images.
const PLACES: [(&str, &str); 3] =
    [("/events", "/payload/images"), ("/output/comments", "/images"), ("/comments", "/images")];

#[derive(Debug)]
pub struct Picture {
    pub path: String,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

/// The paths of the pictures that this agent has been given.
#[derive(Default)]
pub(crate) struct Album(Mutex<HashSet<String>>);

impl Album {
    /// Reads the latest few of the images that a result names and the agent has not had.
    pub async fn new_in(&self, result: &Value) -> Vec<Picture> {
        let mut paths: Vec<String> = Vec::new();
        for (list, images) in PLACES {
            let items = result.pointer(list).and_then(Value::as_array).into_iter().flatten();
            for path in items.filter_map(|item| item.pointer(images)?.as_array()).flatten().filter_map(Value::as_str) {
                if !paths.iter().any(|known| known == path) && !lock(&self.0).contains(path) {
                    paths.push(path.to_owned());
                }
            }
        }
        if paths.is_empty() {
            return Vec::new();
        }
        paths.drain(..paths.len().saturating_sub(COMMENT_IMAGES));
        off_thread(move || paths.into_iter().filter_map(read).collect()).await
    }

    pub fn add(&self, paths: &[String]) {
        lock(&self.0).extend(paths.iter().cloned());
    }

    pub fn remove(&self, paths: &[String]) {
        lock(&self.0).retain(|path| !paths.contains(path));
    }
}

fn read(path: String) -> Option<Picture> {
    let bytes = std::fs::read(&path).ok()?;
    Some(Picture { media_type: image_type(&bytes)?, path, bytes })
}
