//! A request for permission, shown in full.

use std::path::PathBuf;

use agentui_base::plain_text::one_line;
use agentui_conversation::asking::Evidence;
use agentui_core::content::unseen::spelled_out;
use serde_json::{Value, json};

use super::{ALLOW, Grant, REFUSE, actions};

const NAME_LENGTH: usize = 48;
/// A command of this size may go on below the buttons, and padding could make it look as if it did not.
const LONG_LINES: usize = 6;
const LONG_CHARACTERS: usize = 400;

pub struct Permission {
    title: String,
    folder: PathBuf,
    blocks: Vec<Value>,
    pub grants: Vec<Grant>,
}

impl Permission {
    fn new(question: &str, name: &str, folder: PathBuf, block: Option<Value>) -> Self {
        let title = format!("{question} {}", one_line(&spelled_out(name), NAME_LENGTH));
        Self { title, folder, blocks: block.into_iter().collect(), grants: Vec::new() }
    }

    pub fn to_run(command: &str, folder: PathBuf) -> Self {
        let lines = command.lines().count();
        let question = match (lines, command.chars().count()) {
            (LONG_LINES.., _) => format!("Run this command of {lines} lines?"),
            (_, length @ LONG_CHARACTERS..) => format!("Run this command of {length} characters?"),
            _ => "Run this command?".to_owned(),
        };
        Self::new(&question, command, folder, Evidence::Command(spelled_out(command)).block())
    }

    pub fn to_edit(path: &str, before: String, after: String, folder: PathBuf) -> Self {
        Self::to_change(path, Evidence::Edit { path: path.to_owned(), before, after }.block(), folder)
    }

    /// For a client that has made the unified diff itself.
    pub fn to_apply(path: &str, diff: &str, folder: PathBuf) -> Self {
        Self::to_change(path, Some(json!({ "kind": "diff", "filename": path, "value": diff })), folder)
    }

    /// For a patch in a client's own format, which is shown as it was written.
    pub fn to_patch(paths: &str, patch: &str, folder: PathBuf) -> Self {
        Self::to_change(paths, Some(json!({ "kind": "code", "language": "diff", "value": patch })), folder)
    }

    fn to_change(path: &str, block: Option<Value>, folder: PathBuf) -> Self {
        let short = std::path::Path::new(path).strip_prefix(&folder).map_or(path.into(), |rest| rest.to_string_lossy());
        Self::new("Make this edit?", &short, folder, block)
    }

    pub fn to_use(tool: &str, input: &Value, folder: PathBuf) -> Self {
        Self::new("Allow this?", tool, folder, Evidence::Input(input.clone()).block())
    }

    /// Adds the fields of `input` that are not `shown` yet, since any of them may change what is being allowed.
    pub fn with_the_rest_of(mut self, input: &Value, shown: &[&str]) -> Self {
        let fields = input.as_object().into_iter().flatten();
        for (name, value) in fields.filter(|(name, value)| !shown.contains(&name.as_str()) && **value != false) {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let heading = if name == "description" { "The agent says" } else { name };
            if !text.trim().is_empty() {
                self.blocks.push(json!({ "kind": "code", "language": "text", "filename": heading, "value": text }));
            }
        }
        self
    }

    pub(super) fn spec(&self) -> Value {
        let allow = json!({ "id": ALLOW, "label": "Allow once" });
        json!({
            "title": self.title,
            "description": format!("In {}", self.folder.display()),
            "content": self.blocks,
            "actions": actions(allow, &self.grants, json!({ "id": REFUSE, "label": "Refuse", "style": "danger" })),
            "comment": { "placeholder": "Why not? Comments and notes go only with Refuse" },
        })
    }
}
