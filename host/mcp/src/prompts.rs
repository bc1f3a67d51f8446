//! The prompts, which clients offer as slash commands.

use rmcp::model::{GetPromptResult, JsonObject, Prompt, PromptArgument, PromptMessage, Role};
use serde_json::{Value, json};

const REVIEW: &str = "review";

pub fn list() -> Vec<Prompt> {
    let target = PromptArgument::new("target")
        .with_description("A revision, a range, a file or a running app's address. Without one, everything since HEAD")
        .with_required(false);
    vec![Prompt::new(
        REVIEW,
        Some("Review the changes in your browser, and have the agent act on your notes"),
        Some(vec![target]),
    )]
}

/// A prompt must return at once, so it has the agent ask and wait.
pub fn get(name: &str, arguments: Option<&JsonObject>, project: &std::path::Path) -> Option<GetPromptResult> {
    let target = arguments.and_then(|arguments| arguments.get("target")).and_then(Value::as_str).map(str::trim);
    let call = json!(agentui_tools::review::call(target.filter(|target| !target.is_empty()), project));
    let text = format!(
        "I want to review this myself. Call AgentUI's ui_ask with these arguments:\n\n{call}\n\nThen call ui_wait until I \
         have answered. Reply to any note that I send meanwhile with ui_update's replies. If I request changes, make \
         them, and ask again with follows and a reply to each note. Leave out of any approval the files in \
         output.rejectedFiles."
    );
    (name == REVIEW).then(|| GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]))
}
