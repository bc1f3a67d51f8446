//! The folder and the variables that a request comes with.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use agentui_base::platform::programs::variable_name;

/// The backend that these variables make, with no file.
pub const ENV_BACKEND: &str = "env";
pub const BASE_URL_VARIABLE: &str = "AGENT_UI_BASE_URL";
pub const MODEL_VARIABLE: &str = "AGENT_UI_MODEL";
pub const KEY_VARIABLE: &str = "AGENT_UI_API_KEY";
pub const ENV_EXAMPLE: &str = "export AGENT_UI_BASE_URL=http://localhost:11434/v1 AGENT_UI_MODEL=llama3.2";

/// Where a request comes from: the source of its keys, and what the programs that it starts inherit.
pub struct Environment {
    pub folder: PathBuf,
    pub variables: BTreeMap<OsString, OsString>,
}

impl Environment {
    /// Of two variables with one name, the later counts.
    pub fn new(folder: PathBuf, variables: impl Iterator<Item = (OsString, OsString)>) -> Self {
        Self { folder, variables: variables.map(|(name, value)| (variable_name(&name), value)).collect() }
    }

    pub fn of_this_process() -> std::io::Result<Self> {
        Ok(Self::new(std::env::current_dir()?, std::env::vars_os()))
    }

    pub(super) fn get(&self, name: &str) -> Option<String> {
        let value = self.variables.get(&variable_name(name.as_ref()))?.to_string_lossy();
        Some(value.trim().to_owned()).filter(|value| !value.is_empty())
    }
}
