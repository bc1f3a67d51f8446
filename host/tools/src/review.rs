//! A review that the person starts, as the arguments of `ui_ask`. The command and the MCP prompt share it.

use std::path::Path;

use serde_json::{Value, json};

pub const APPROVE: &str = "approve";

/// `target` is a file in `project`, or else what a diff's `git` takes.
pub fn call(target: Option<&str>, project: &Path) -> Value {
    let target = target.unwrap_or("working");
    let subject = match target {
        "working" => "the working changes",
        "staged" => "the staged changes",
        other => other,
    };
    json!({
        "question": format!("Review {subject}"),
        "options": [{ "id": APPROVE, "label": "Approve" }, { "id": "request_changes", "label": "Request changes" }],
        "content": [content_of(target, project)],
    })
}

fn content_of(target: &str, project: &Path) -> Value {
    let path = project.join(target);
    let extension = path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
    match extension.as_deref().unwrap_or_default() {
        _ if !path.is_file() || matches!(target, "working" | "staged") => {
            json!({ "kind": "diff", "git": target, "partial": true })
        }
        "diff" | "patch" => json!({ "kind": "diff", "path": target, "partial": true }),
        "md" | "markdown" | "mdx" => json!({ "kind": "markdown", "path": target }),
        "png" | "jpg" | "jpeg" | "gif" | "webp" | "avif" | "bmp" | "svg" => json!({ "kind": "image", "path": target }),
        _ => json!({ "kind": "code", "path": target }),
    }
}
