//! The command line that a worker runs.

use std::io::Write;
use std::path::PathBuf;

use agentui_base::platform::programs;
use serde::{Deserialize, Serialize};
use tempfile::TempPath;

use crate::backend::BackendError;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub command: Vec<String>,
    /// The worker deletes it, since we may not live to.
    pub prompt_file: Option<PathBuf>,
}

impl Job {
    /// Fills the placeholders of a configured command. The prompt file, if any, lasts as long as its path is held.
    pub(super) fn new(
        template: &[String],
        prompt: String,
        id: &str,
        model: &str,
    ) -> Result<(Self, Option<TempPath>), BackendError> {
        let wants_file = template.iter().any(|word| word.contains("{prompt_file}"));
        let file = wants_file.then(|| write_prompt_file(&prompt)).transpose();
        let file = file.map_err(|error| BackendError::new(format!("cannot write the prompt file: {error}")))?;
        let path = file.as_ref().map(|path| path.to_string_lossy()).unwrap_or_default();

        let mut command = Vec::new();
        for word in template {
            let argument = match word.strip_suffix("{prompt}") {
                // The space keeps a program from taking the prompt for one of its options.
                Some("") if prompt.starts_with('-') => format!(" {prompt}"),
                Some(option) => format!("{option}{prompt}"),
                None => word.replace("{id}", id).replace("{prompt_file}", &path).replace("{model}", model),
            };
            command.push(argument);
        }
        if let Some(length) = programs::length_objection(&command) {
            return Err(BackendError::rejected(format!(
                "the prompt, with any earlier turns, is {length}, which is too long for an argument; \
                 use {{prompt_file}} in the backend's command"
            )));
        }
        Ok((Self { command, prompt_file: file.as_ref().map(|path| path.to_path_buf()) }, file))
    }
}

fn write_prompt_file(prompt: &str) -> std::io::Result<TempPath> {
    let mut file = tempfile::Builder::new().prefix("agentui-prompt-").suffix(".txt").tempfile()?;
    file.write_all(prompt.as_bytes())?;
    Ok(file.into_temp_path())
}
