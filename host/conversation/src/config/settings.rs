//! What a configuration holds.

use std::time::Duration;

use reqwest::Url;
use serde_json::{Map, Value};

use super::extras::{Header, variables_in};
use super::hooks::HookRule;
use crate::backend::Api;

pub const DEFAULT_IDLE_LIMIT: Duration = Duration::from_secs(300);

pub struct Config {
    pub(super) file: String,
    pub(super) default_backend: Option<String>,
    /// Whether a page on another machine may send prompts.
    pub allows_remote_prompts: bool,
    /// Whether a running app that a question names is shown to other devices.
    pub shows_apps_remotely: bool,
    pub backends: Vec<BackendConfig>,
    pub(super) hooks: Vec<HookRule>,
    pub away: super::away::Away,
}

pub struct BackendConfig {
    pub name: String,
    pub kind: Kind,
    pub model: Option<String>,
    pub system: Option<String>,
    pub key_variable: Option<String>,
    pub idle_limit: Duration,
}

pub enum Kind {
    Http(HttpConfig),
    Command { command: Vec<String>, resume: Option<Vec<String>> },
    Acp { command: Vec<String> },
}

pub struct HttpConfig {
    pub api: Api,
    pub base_url: Url,
    pub max_tokens: Option<u32>,
    pub extra_body: Map<String, Value>,
    pub headers: Vec<Header>,
}

impl BackendConfig {
    /// The variables that hold its key and its other secrets.
    pub fn key_variables(&self) -> Vec<&str> {
        let mut variables = Vec::from_iter(self.key_variable.as_deref());
        if let Kind::Http(http) = &self.kind {
            variables.extend(http.headers.iter().filter_map(|header| header.variable.as_deref()));
            variables.extend(http.extra_body.values().flat_map(variables_in));
        }
        variables
    }
}

impl Config {
    /// The default comes first.
    pub fn backend_names(&self) -> Vec<String> {
        let mut names: Vec<_> = self.backends.iter().map(|backend| backend.name.clone()).collect();
        names.sort_by_key(|name| Some(name) != self.default_backend.as_ref());
        names
    }

    pub fn key_variables(&self) -> impl Iterator<Item = &str> {
        self.backends.iter().flat_map(BackendConfig::key_variables)
    }

    pub(super) fn find(&self, name: &str) -> Option<&BackendConfig> {
        self.backends.iter().find(|backend| backend.name == name)
    }
}
