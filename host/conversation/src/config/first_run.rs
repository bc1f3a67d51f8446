//! The backends that this machine seems to have, and writing the one that a person picks into `config.toml`.
//!
//! Only variables and PATH are looked at. No server is called and no program is run.

use std::fs;
use std::io::{ErrorKind, Write};

use agentui_base::data_dir::DataDir;
use agentui_base::{Invalid, platform, text_file};
use anyhow::Context;
use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::file::{self, BASE_URL_RULE};
use super::{Environment, FILE_LIMIT};
use crate::backend::{Api, http};

pub struct Offer {
    pub name: String,
    /// What it is, and why it is offered.
    pub about: String,
    /// `None` for a program that chooses its own. Empty if there is none to suggest.
    pub model: Option<String>,
    pub key_variable: Option<String>,
    table: Table,
}

struct Provider {
    name: &'static str,
    key_variable: &'static str,
    api: Api,
    base_url: &'static str,
    /// The provider's own tools send the key to this address instead, so the key may be for a gateway.
    address_variable: Option<&'static str>,
    model: &'static str,
}

const PROVIDERS: [Provider; 6] = [
    Provider {
        name: "anthropic",
        key_variable: "ANTHROPIC_API_KEY",
        api: Api::Anthropic,
        base_url: "https://api.anthropic.com",
        address_variable: Some("ANTHROPIC_BASE_URL"),
        model: "claude-sonnet-5-6",
    },
    Provider {
        name: "openai",
        key_variable: "OPENAI_API_KEY",
        api: Api::Responses,
        base_url: "https://api.openai.com/v1",
        address_variable: Some("OPENAI_BASE_URL"),
        model: "gpt-5.6-terra",
    },
    Provider {
        name: "gemini",
        key_variable: "GEMINI_API_KEY",
        api: Api::ChatCompletions,
        base_url: "https://generativelanguage.googleapis.com/v1beta/openai",
        address_variable: None,
        model: "gemini-3.8-flash",
    },
    Provider {
        name: "deepseek",
        key_variable: "DEEPSEEK_API_KEY",
        api: Api::ChatCompletions,
        base_url: "https://api.deepseek.com",
        address_variable: None,
        model: "deepseek-flash",
    },
    Provider {
        name: "mistral",
        key_variable: "MISTRAL_API_KEY",
        api: Api::ChatCompletions,
        base_url: "https://api.mistral.ai/v1",
        address_variable: None,
        model: "mistral-medium-latest",
    },
    Provider {
        name: "openrouter",
        key_variable: "OPENROUTER_API_KEY",
        api: Api::ChatCompletions,
        base_url: "https://openrouter.ai/api/v1",
        address_variable: None,
        model: "openrouter/auto",
    },
];

/// The backend's name, and the command that makes the program speak ACP.
const AGENTS: [(&str, &[&str]); 4] = [
    ("opencode", &["opencode", "acp"]),
    ("gemini-cli", &["gemini", "--acp"]),
    ("claude-acp", &["claude-agent-acp"]),
    ("codex-acp", &["codex-acp"]),
];

pub fn offers(environment: &Environment) -> Vec<Offer> {
    let path = environment.get("PATH");
    let has =
        |program| platform::programs::find(program, path.as_deref().map(AsRef::as_ref), &environment.folder).is_some();
    let mut offers = Vec::from_iter(PROVIDERS.iter().filter_map(|provider| provider.offer(environment)));
    if has("ollama") {
        let ollama = Offer::of_server("ollama", Api::ChatCompletions, "http://localhost:11434/v1", "llama3.2");
        offers.extend(ollama);
    }
    for (name, command) in AGENTS.into_iter().filter(|(_, command)| has(command[0])) {
        offers.push(Offer::of_program(name, "acp", command));
    }
    if has("claude") {
        let mut claude =
            Offer::of_program("claude", "command", &["claude", "--print", "--session-id", "{id}", "{prompt}"]);
        claude.table["resume"] = words(&["claude", "--print", "--resume", "{id}", "{prompt}"]);
        offers.push(claude);
    }
    offers
}

impl Provider {
    fn offer(&self, environment: &Environment) -> Option<Offer> {
        environment.get(self.key_variable)?;
        let gateway = self.address_variable.and_then(|variable| environment.get(variable));
        // Far more gateways speak chat completions than Responses.
        let api = if gateway.is_some() && self.api == Api::Responses { Api::ChatCompletions } else { self.api };
        let offer = Offer::of_server(self.name, api, gateway.as_deref().unwrap_or(self.base_url), self.model).ok()?;
        let about = format!("{}, with the key in ${}", offer.about, self.key_variable);
        Some(Offer { about, key_variable: Some(self.key_variable.to_owned()), ..offer })
    }
}

impl Offer {
    /// For a server that speaks OpenAI's chat completions.
    pub fn of_address(address: &str) -> Result<Self, Invalid> {
        let address = address.trim().trim_end_matches('/').trim_end_matches("/chat/completions");
        Self::of_server("main", Api::ChatCompletions, address, "")
    }

    fn of_server(name: &str, api: Api, address: &str, model: &str) -> Result<Self, Invalid> {
        let url = file::parse_base_url(address).ok_or_else(|| Invalid(format!("the address {BASE_URL_RULE}")))?;
        if url.query_pairs().any(|(name, _)| name != "api-version") {
            return Err(Invalid("the address must end before its \"?\", since what follows may be a key".into()));
        }
        let table = Table::from_iter([("kind", api.name()), ("base_url", address)]);
        Ok(Self {
            name: name.to_owned(),
            about: http::address(&url),
            model: Some(model.to_owned()),
            key_variable: None,
            table,
        })
    }

    fn of_program(name: &str, kind: &str, command: &[&str]) -> Self {
        let mut table = Table::from_iter([("kind", kind)]);
        table["command"] = words(command);
        let about = format!("the program {}, with its own login and tools", command[0]);
        Self { name: name.to_owned(), about, model: None, key_variable: None, table }
    }

    /// Adds the backend as the default, and keeps all else that the file holds.
    pub fn save(self, data: &DataDir) -> anyhow::Result<()> {
        data.create()?;
        // The file may be a link into a folder of dotfiles.
        let path = data.config().canonicalize().unwrap_or_else(|_| data.config());
        let name = path.display().to_string();
        let text = match fs::File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            source => text_file::read(source.with_context(|| format!("cannot read {name}"))?, &name, FILE_LIMIT)?,
        };
        // Another terminal may have got here first.
        if file::parse(&text, &name)?.find(&self.name).is_some() {
            anyhow::bail!("{name} has a backend {} by now, so it was left as it is", self.name);
        }
        let text = self.added_to(text.parse()?);
        file::parse(&text, &name)?;
        let write = || {
            let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(data.path()))?;
            if let Ok(original) = path.metadata() {
                platform::copy_access(&original, draft.as_file())?;
            }
            draft.write_all(text.as_bytes())?;
            draft.persist(&path).map_err(|failed| failed.error)
        };
        write().map(drop).with_context(|| format!("cannot write {name}"))
    }

    fn added_to(mut self, mut document: DocumentMut) -> String {
        for (key, text) in [("model", self.model), ("api_key_env", self.key_variable)] {
            if let Some(text) = text {
                self.table[key] = value(text);
            }
        }
        document["default_backend"] = value(&self.name);
        let backends = document.entry("backends").or_insert_with(|| {
            let mut table = Table::new();
            table.set_implicit(true);
            table.into()
        });
        backends[&self.name] =
            if backends.is_inline_table() { value(self.table.into_inline_table()) } else { self.table.into() };
        document.to_string()
    }
}

fn words(words: &[&str]) -> Item {
    value(Array::from_iter(words.iter().copied()))
}
