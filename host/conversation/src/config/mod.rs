//! The configured backends and hooks, from `config.toml` and from variables.

pub mod away;
mod environment;
mod extras;
pub mod file;
pub mod first_run;
mod hooks;
pub mod settings;
mod target;

use std::fs::File;
use std::io::ErrorKind;

use agentui_base::data_dir::DataDir;
use agentui_base::{Invalid, text_file};

use crate::backend::Api;
use environment::{BASE_URL_VARIABLE, ENV_BACKEND, ENV_EXAMPLE, KEY_VARIABLE, MODEL_VARIABLE};
use settings::{BackendConfig, DEFAULT_IDLE_LIMIT, HttpConfig, Kind};

pub use environment::Environment;
pub use hooks::{HookFeature, NO_HOOKS_VARIABLE};
pub use settings::Config;
pub use target::Target;

const FILE_LIMIT: usize = 1 << 20;

impl Config {
    /// The file alone, without the backend that variables make.
    pub fn of_file(data: &DataDir) -> Result<Self, Invalid> {
        let name = data.config().display().to_string();
        let text = match File::open(data.config()) {
            Ok(source) => text_file::read(source, &name, FILE_LIMIT)?,
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            Err(error) => return Err(Invalid(format!("cannot read {name}: {error}"))),
        };
        file::parse(&text, &name)
    }

    pub fn load(data: &DataDir, environment: &Environment) -> Result<Self, Invalid> {
        let mut config = Self::of_file(data)?;
        if let Some(address) = environment.get(BASE_URL_VARIABLE) {
            let invalid = || Invalid(format!("{BASE_URL_VARIABLE} {}, as in:\n  {ENV_EXAMPLE}", file::BASE_URL_RULE));
            let base_url = file::parse_base_url(&address).ok_or_else(invalid)?;
            let backend = BackendConfig {
                name: ENV_BACKEND.into(),
                kind: Kind::Http(HttpConfig {
                    api: Api::ChatCompletions,
                    base_url,
                    max_tokens: None,
                    extra_body: Default::default(),
                    headers: Vec::new(),
                }),
                model: environment.get(MODEL_VARIABLE),
                system: None,
                key_variable: environment.get(KEY_VARIABLE).map(|_| KEY_VARIABLE.into()),
                idle_limit: DEFAULT_IDLE_LIMIT,
            };
            config.backends.insert(0, backend);
            config.default_backend = Some(ENV_BACKEND.into());
        }
        Ok(config)
    }
}
