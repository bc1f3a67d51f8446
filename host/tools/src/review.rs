//! A review that the person starts, as the arguments of `ui_ask`. The command and the MCP prompt share it.

use std::path::Path;

use agentui_core::preview::app::Target;
use serde_json::{Value, json};

use crate::wording;

pub const APPROVE: &str = "approve";

/// `target` is a running app's address, a file in `project`, or else what a diff's `git` takes.
pub fn call(target: Option<&str>, project: &Path) -> Value {
    let target = target.unwrap_or("working");
    // git reads `localhost:3000` as a file in a branch, which is nothing that it can compare.
    let is_app = target.contains("://") || target.contains(':') && Target::parse(target).is_ok();
    let subject = match target {
        "working" => "the working changes",
        "staged" => "the staged changes",
        other => other,
    };
    wording::object(json!({
        "question": format!("Review {subject}"),
        "options": [{ "id": APPROVE, "label": "Approve" }, { "id": "request_changes", "label": "Request changes" }],
        "content": (!is_app).then(|| [content_of(target, project)]),
        "preview": is_app.then(|| json!({ "url": target })),
    }))
}

fn content_of(target: &str, project: &Path) -> Value {
    let path = project.join(target);
    let extension = path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
    match extension.as_deref().unwrap_or_default() {
        _ if path.is_dir() && !matches!(target, "working" | "staged") && target.contains(['/', '.']) => {
            json!({ "kind": "diff", "git": "working", "paths": [target], "partial": true })
        }
        // No revision is named so, and "cannot read" says more than git would.
        "md" if !target.contains("..") => json!({ "kind": "markdown", "path": target }),
        _ if !path.is_file() || matches!(target, "working" | "staged") => {
            json!({ "kind": "diff", "git": target, "partial": true })
        }
        "diff" | "patch" => json!({ "kind": "diff", "path": target, "partial": true }),
        "md" | "markdown" | "mdx" => json!({ "kind": "markdown", "path": target }),
        "png" | "jpg" | "jpeg" | "gif" | "webp" | "avif" | "bmp" | "svg" => json!({ "kind": "image", "path": target }),
        _ => json!({ "kind": "code", "path": target }),
    }
}
