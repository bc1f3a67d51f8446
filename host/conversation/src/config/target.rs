//! Authentication: turning a user's choice into a backend with its credential.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use agentui_base::Invalid;
use agentui_base::platform::programs::variable_name;
use reqwest::header::{HeaderMap, HeaderValue};

use super::environment::{BASE_URL_VARIABLE, ENV_BACKEND, ENV_EXAMPLE, Environment, KEY_VARIABLE, MODEL_VARIABLE};
use super::extras;
use super::settings::{BackendConfig, Config, HttpConfig, Kind};
use crate::asking::Asking;
use crate::backend::{Acp, Backend, Command, Endpoint, Http, Program, http};
use crate::turn::Choice;

/// A backend that is ready for a prompt.
pub struct Target {
    pub(crate) backend: Box<dyn Backend>,
    /// Saved with the turn, so it always names the backend.
    pub choice: Choice,
    pub model: Option<String>,
    pub system: Option<String>,
    pub key_variable: Option<String>,
    pub folder: PathBuf,
    pub idle_limit: Duration,
    /// Set by a surface that lets the backend ask the person.
    pub asking: Option<Asking>,
}

impl Target {
    /// The backend's kind and address or program, with no secret.
    pub fn describe(&self) -> String {
        self.backend.describe()
    }
}

impl Config {
    pub fn authenticate(&self, choice: Choice, environment: &Environment) -> Result<Target, Invalid> {
        let config = self.choose(choice.backend.as_deref())?;
        let name = &config.name;
        let is_from_variables = name == ENV_BACKEND && environment.get(BASE_URL_VARIABLE).is_some();
        let address = match &config.kind {
            Kind::Http(HttpConfig { base_url, .. }) if is_from_variables => Some(http::address(base_url)),
            Kind::Http(_) | Kind::Command { .. } | Kind::Acp { .. } => None,
        };
        if let Some(earlier) = choice.address.as_ref().filter(|earlier| Some(*earlier) != address.as_ref()) {
            let now = address.unwrap_or_else(|| format!("the one in {}", self.file));
            return Err(Invalid(format!(
                "this conversation was with {earlier}, and backend {name} is now {now}. To send its history there:\n  --backend {name}"
            )));
        }
        let key = config.key_variable.as_deref().map(|variable| read_key(name, variable, environment)).transpose()?;
        let model = choice.model.clone().or(config.model.clone()).filter(|model| !model.trim().is_empty());
        let needed_model = || model.clone().ok_or_else(|| self.no_model(name));
        let program = |command: &[String]| Program {
            command: command.to_vec(),
            variables: self.variables_for(config, environment),
        };
        let backend: Box<dyn Backend> = match &config.kind {
            Kind::Http(settings) => Box::new(http_backend(name, settings, needed_model()?, key, environment)?),
            Kind::Command { command, resume } => {
                let takes_model = command.iter().chain(resume.iter().flatten()).any(|word| word.contains("{model}"));
                if model.is_some() && !takes_model {
                    let file = &self.file;
                    return Err(Invalid(format!(
                        "backend {name} cannot take a model: add {{model}} to its command in {file}"
                    )));
                }
                let model = if takes_model { needed_model()? } else { String::new() };
                Box::new(Command { program: program(command), resume: resume.clone(), model })
            }
            Kind::Acp { command } => Box::new(Acp { program: program(command), model: model.clone() }),
        };
        Ok(Target {
            backend,
            model,
            system: choice.system.clone().or(config.system.clone()).filter(|system| !system.trim().is_empty()),
            choice: Choice { backend: Some(name.clone()), address, ..choice },
            key_variable: config.key_variable.clone(),
            folder: environment.folder.clone(),
            idle_limit: config.idle_limit,
            asking: None,
        })
    }

    fn choose(&self, name: Option<&str>) -> Result<&BackendConfig, Invalid> {
        let file = &self.file;
        let Some(first) = self.backends.first() else {
            return Err(Invalid(format!(
                "no backend is configured. Add one to {file}, or for a local Ollama run:\n  {ENV_EXAMPLE}"
            )));
        };
        let problem = match name.or(self.default_backend.as_deref()) {
            Some(name) => match self.find(name) {
                Some(found) => return Ok(found),
                None if name == ENV_BACKEND => format!("backend {name} needs {BASE_URL_VARIABLE}, which is not set"),
                None => format!("there is no backend {name:?} in {file}"),
            },
            None if self.backends.len() == 1 => return Ok(first),
            None => format!("{file} has no default_backend"),
        };
        let names: Vec<_> = self.backends.iter().map(|backend| backend.name.as_str()).collect();
        Err(Invalid(format!("{problem}. Choose one of {}, as in:\n  --backend {}", names.join(", "), first.name)))
    }

    fn no_model(&self, backend: &str) -> Invalid {
        Invalid(if backend == ENV_BACKEND {
            format!("no model is set. Pass --model, or run:\n  export {MODEL_VARIABLE}=llama3.2")
        } else {
            format!(
                "no model is set. Pass --model, or add to [backends.{backend}] in {}:\n  model = \"NAME\"",
                self.file
            )
        })
    }

    /// A key goes only to the backend that names it, so a program does not inherit the others'.
    fn variables_for(&self, own: &BackendConfig, environment: &Environment) -> BTreeMap<OsString, OsString> {
        let mut variables = environment.variables.clone();
        for key in self.key_variables().chain([KEY_VARIABLE]).filter(|key| Some(*key) != own.key_variable.as_deref()) {
            variables.remove(&variable_name(key.as_ref()));
        }
        variables
    }
}

fn http_backend(
    name: &str,
    settings: &HttpConfig,
    model: String,
    key: Option<String>,
    environment: &Environment,
) -> Result<Http, Invalid> {
    let HttpConfig { api, base_url, max_tokens, .. } = settings;
    // Some services take a key in the query, and a server may quote that as it was written or decoded.
    let written = base_url.query().unwrap_or_default().split('&').filter_map(|pair| pair.split_once('='));
    let query = base_url.query_pairs().chain(written.map(|(name, value)| (name.into(), value.into())));
    let mut secrets =
        Vec::from_iter(query.filter(|(name, _)| name != "api-version").map(|(_, value)| value.into_owned()));
    let mut read =
        |variable: &str| read_key(name, variable, environment).inspect(|secret| secrets.push(secret.clone()));

    let mut headers = HeaderMap::new();
    for header in &settings.headers {
        let secret = header.variable.as_deref().map(&mut read).transpose()?;
        let value = HeaderValue::from_str(&format!("{}{}", header.text, secret.as_deref().unwrap_or_default()));
        let mut value = value.expect("the text was checked when it was read, and a key is printable");
        value.set_sensitive(secret.is_some());
        headers.insert(header.name.clone(), value);
    }
    let mut extra_body = settings.extra_body.clone();
    extra_body.values_mut().try_for_each(|value| extras::fill_in(value, &mut read))?;
    let endpoint = Endpoint { base_url: base_url.clone(), key, headers, secrets };
    Ok(Http { api: *api, endpoint, model, max_tokens: *max_tokens, extra_body })
}

fn read_key(backend: &str, variable: &str, environment: &Environment) -> Result<String, Invalid> {
    let problem = match environment.get(variable) {
        Some(key) if key.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ') => return Ok(key),
        Some(_) => "holds characters that no key has",
        None => "is not set",
    };
    Err(Invalid(format!(
        "backend {backend} takes its key from {variable}, which {problem}. Run:\n  export {variable}=your-key"
    )))
}
