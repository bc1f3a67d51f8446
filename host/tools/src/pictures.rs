//! The images that a person attached to comments. An agent gets each as a picture and as a path, never as base-64 text.

use agentui_base::runtime::off_thread;
use agentui_core::limits::COMMENT_IMAGES;
use agentui_evidence::files::image_type;
use serde_json::Value;

#[derive(Debug)]
pub struct Picture {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

/// Reads the latest few of the images whose paths a result holds.
pub(crate) async fn read(result: &Value) -> Vec<Picture> {
    let mut paths: Vec<String> = Vec::new();
    for (list, images) in [("/events", "/payload/images"), ("/output/comments", "/images")] {
        let items = result.pointer(list).and_then(Value::as_array).into_iter().flatten();
        for path in items.filter_map(|item| item.pointer(images)?.as_array()).flatten().filter_map(Value::as_str) {
            if !paths.iter().any(|known| known == path) {
                paths.push(path.to_owned());
            }
        }
    }
    if paths.is_empty() {
        return Vec::new();
    }
    let read = |path: &String| {
        std::fs::read(path).ok().and_then(|bytes| Some(Picture { media_type: image_type(&bytes)?, bytes }))
    };
    off_thread(move || paths[paths.len().saturating_sub(COMMENT_IMAGES)..].iter().filter_map(read).collect()).await
}
