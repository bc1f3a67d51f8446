//! Reads `config.toml`. Every error names the file, line and key, and none quotes a value that could be a key.

mod away;

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use agentui_base::Invalid;
use reqwest::Url;
use toml_edit::{Document, Item, Key, TableLike};

use super::extras::{self, Header};
use super::hooks::{HookFeature, HookRule};
use super::settings::{BackendConfig, Config, DEFAULT_IDLE_LIMIT, HttpConfig, Kind};
use crate::backend::Api;

const SHARED_KEYS: [&str; 5] = ["kind", "model", "system", "api_key_env", "idle_timeout"];
const KINDS: &str = r#"must be "openai", "responses", "anthropic", "command" or "acp""#;

pub fn parse(text: &str, file: &str) -> Result<Config, Invalid> {
    let source = Source { file, text };
    let document = Document::parse(text).map_err(|error| source.syntax_error(&error))?;
    let root = Section { source, path: String::new(), span: None, table: document.as_table() };
    root.allow_only(&[
        "default_backend",
        "allow_remote_prompts",
        "apps",
        "backends",
        "hooks",
        "projects",
        "notify",
        "public",
    ])?;

    let mut backends = Vec::new();
    if let Some(all) = root.section("backends")? {
        for (name, _) in all.table.iter() {
            backends.extend(all.section(name)?.map(|section| backend(name, &section)).transpose()?);
        }
    }
    let allows_remote_prompts = root.flag("allow_remote_prompts")?.unwrap_or(false);
    let config = Config {
        file: file.to_owned(),
        default_backend: root.string("default_backend")?,
        allows_remote_prompts,
        shows_apps_remotely: shows_apps_remotely(&root)?,
        backends,
        hooks: hook_rules(&root)?,
        away: away::read(&root)?,
    };
    match &config.default_backend {
        Some(name) if config.find(name).is_none() => {
            Err(root.error("default_backend", &format!("there is no [backends.{name}] table")))
        }
        Some(_) | None => Ok(config),
    }
}

fn shows_apps_remotely(root: &Section) -> Result<bool, Invalid> {
    let Some(apps) = root.section("apps")? else { return Ok(false) };
    apps.allow_only(&["other_devices"])?;
    Ok(apps.flag("other_devices")?.unwrap_or(false))
}

fn hook_rules(root: &Section) -> Result<Vec<HookRule>, Invalid> {
    let mut scopes = vec![(PathBuf::new(), root.section("hooks")?)];
    if let Some(projects) = root.section("projects")? {
        for (name, _) in projects.table.iter() {
            let folder = match (name.strip_prefix("~/"), std::env::home_dir()) {
                (Some(rest), Some(home)) => home.join(rest),
                _ => PathBuf::from(name),
            };
            if !folder.is_absolute() {
                return Err(
                    projects.error(name, r#"must be a folder's full path, as in [projects."~/code/app".hooks]"#)
                );
            }
            let Some(project) = projects.section(name)? else { continue };
            project.allow_only(&["hooks"])?;
            scopes.push((folder, project.section("hooks")?));
        }
    }
    let mut rules = Vec::new();
    for (folder, section) in scopes {
        let Some(section) = section else { continue };
        section.allow_only(&HookFeature::NAMED.map(|(name, _)| name))?;
        for (name, feature) in HookFeature::NAMED {
            rules.extend(section.flag(name)?.map(|is_on| HookRule { folder: folder.clone(), feature, is_on }));
        }
    }
    Ok(rules)
}

fn backend(name: &str, section: &Section) -> Result<BackendConfig, Invalid> {
    let allow = |own: &[&str]| section.allow_only(&[&SHARED_KEYS, own].concat());
    let kind = match section.string("kind")?.as_deref() {
        Some("command") => {
            allow(&["command", "resume"])?;
            let command = section.required("command", section.prompt_command("command")?)?;
            Kind::Command { command, resume: section.prompt_command("resume")? }
        }
        Some("acp") => {
            allow(&["command"])?;
            Kind::Acp { command: section.required("command", section.command("command")?)? }
        }
        kind => {
            let api = Api::ALL.into_iter().find(|api| Some(api.name()) == kind);
            let api = api.ok_or_else(|| section.error("kind", KINDS))?;
            allow(&["base_url", "max_tokens", "extra_body", "headers"])?;
            Kind::Http(http(api, section)?)
        }
    };
    let variable = "must be the name of an environment variable, such as \"OPENAI_API_KEY\", and not the key";
    Ok(BackendConfig {
        name: name.to_owned(),
        kind,
        model: section.string("model")?,
        system: section.string("system")?,
        key_variable: section.value("api_key_env", variable, |item| {
            item.as_str().filter(|name| is_variable_name(name)).map(str::to_owned)
        })?,
        idle_limit: section
            .value("idle_timeout", "must be a number of seconds above 0, with no quotes", |item| {
                let seconds = item.as_float().or(item.as_integer().map(|whole| whole as f64))?;
                Duration::try_from_secs_f64(seconds).ok().filter(|limit| !limit.is_zero())
            })?
            .unwrap_or(DEFAULT_IDLE_LIMIT),
    })
}

fn http(api: Api, section: &Section) -> Result<HttpConfig, Invalid> {
    let (base_url, max_tokens) = (section.base_url()?, section.max_tokens()?);
    let mut config = HttpConfig { api, base_url, max_tokens, extra_body: Default::default(), headers: Vec::new() };
    if let Some(extra) = section.section("extra_body")? {
        for (field, item) in extra.table.iter() {
            let value = extras::body_field(field, item).map_err(|problem| extra.error(field, problem))?;
            config.extra_body.insert(field.to_owned(), value);
        }
    }
    if let Some(headers) = section.section("headers")? {
        for (name, item) in headers.table.iter() {
            config.headers.push(Header::read(name, item).map_err(|problem| headers.error(name, problem))?);
        }
    }
    Ok(config)
}

/// Only upper case, so that a key which was written in its variable's place is noticed.
pub fn is_variable_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
}

pub const BASE_URL_RULE: &str = "must be an http:// or https:// address with no user name or password";

pub fn parse_base_url(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok()?;
    (matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none()).then_some(url)
}

#[derive(Clone, Copy)]
struct Source<'a> {
    file: &'a str,
    text: &'a str,
}

impl Source<'_> {
    fn line_number(&self, span: Option<Range<usize>>) -> usize {
        self.text.bytes().take(span.map_or(0, |span| span.start)).filter(|byte| *byte == b'\n').count() + 1
    }

    fn syntax_error(&self, error: &toml_edit::TomlError) -> Invalid {
        let number = self.line_number(error.span());
        let line = self.text.lines().nth(number - 1).unwrap_or_default();
        let key = line.split_once('=').map(|(key, _)| format!("{}: ", key.trim())).unwrap_or_default();
        let hint = match line.chars().find(|c| "“”‘’\u{a0}\u{200b}".contains(*c)) {
            Some(odd) => format!(" (the line has {odd:?}; use plain quotes and spaces)"),
            None => String::new(),
        };
        Invalid(format!("{}:{number}: {key}{}{hint}", self.file, error.message().trim()))
    }
}

struct Section<'a> {
    source: Source<'a>,
    /// The dotted path to this table, with a closing dot.
    path: String,
    span: Option<Range<usize>>,
    table: &'a dyn TableLike,
}

impl<'a> Section<'a> {
    /// A missing key is reported at its table's line.
    fn span_of(&self, key: &str) -> Option<Range<usize>> {
        self.table.key(key).and_then(Key::span).or(self.span.clone())
    }

    fn error(&self, key: &str, problem: &str) -> Invalid {
        let line = self.source.line_number(self.span_of(key));
        Invalid(format!("{}:{line}: {}{key}: {problem}", self.source.file, self.path))
    }

    fn allow_only(&self, known: &[&str]) -> Result<(), Invalid> {
        let Some((key, _)) = self.table.iter().find(|(key, _)| !known.contains(key)) else { return Ok(()) };
        let problem = if key == "api_key" {
            "keys are not kept in this file; put it in an environment variable and name that with `api_key_env`".into()
        } else if let Some(near) = known.iter().find(|near| strsim::damerau_levenshtein(&key.to_lowercase(), near) < 3)
        {
            format!("unknown key; did you mean `{near}`?")
        } else {
            format!("unknown key; the keys here are {}", known.join(", "))
        };
        Err(self.error(key, &problem))
    }

    fn value<T>(&self, key: &str, rule: &str, read: impl FnOnce(&'a Item) -> Option<T>) -> Result<Option<T>, Invalid> {
        self.table.get(key).map(|item| read(item).ok_or_else(|| self.error(key, rule))).transpose()
    }

    fn required<T>(&self, key: &str, value: Option<T>) -> Result<T, Invalid> {
        value.ok_or_else(|| self.error(key, "is missing"))
    }

    fn section(&self, key: &str) -> Result<Option<Self>, Invalid> {
        let is_about_backends = key == "backends" || self.path == "backends.";
        let example = if is_about_backends { "backends.NAME".to_owned() } else { format!("{}{key}", self.path) };
        let table = self.value(key, &format!("must be a table, as in [{example}]"), Item::as_table_like)?;
        let path = format!("{}{key}.", self.path);
        Ok(table.map(|table| Self { source: self.source, path, span: self.span_of(key), table }))
    }

    fn flag(&self, key: &str) -> Result<Option<bool>, Invalid> {
        self.value(key, "must be true or false, with no quotes", Item::as_bool)
    }

    fn string(&self, key: &str) -> Result<Option<String>, Invalid> {
        self.value(key, "must be text in quotes", |item| item.as_str().map(str::to_owned))
    }

    fn base_url(&self) -> Result<Url, Invalid> {
        self.required("base_url", self.value("base_url", BASE_URL_RULE, |item| parse_base_url(item.as_str()?))?)
    }

    fn max_tokens(&self) -> Result<Option<u32>, Invalid> {
        self.value("max_tokens", "must be a whole number above 0, with no quotes", |item| {
            u32::try_from(item.as_integer()?).ok().filter(|tokens| *tokens > 0)
        })
    }

    fn command(&self, key: &str) -> Result<Option<Vec<String>>, Invalid> {
        let rule = r#"must be a list of a program and its arguments, as in ["program", "argument"]"#;
        let command = self.value(key, rule, |item| {
            let words: Vec<_> =
                item.as_array()?.iter().map(|word| word.as_str().map(str::to_owned)).collect::<Option<_>>()?;
            (!words.first()?.is_empty()).then_some(words)
        })?;
        match command {
            Some(words) if words[0].contains("{prompt") => Err(self.error(key, "the prompt cannot be the program")),
            command => Ok(command),
        }
    }

    fn prompt_command(&self, key: &str) -> Result<Option<Vec<String>>, Invalid> {
        let Some(words) = self.command(key)? else { return Ok(None) };
        // Inside a longer argument, such as a script for `sh -c`, the prompt would become code.
        let is_option_value = |word: &str| {
            let option = word.strip_suffix("={prompt}").and_then(|option| option.strip_prefix('-'));
            option.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)))
        };
        if words.iter().any(|word| word.contains("{prompt}") && word != "{prompt}" && !is_option_value(word)) {
            return Err(self.error(key, r#"{prompt} must be a whole argument, or "--option={prompt}""#));
        }
        if !words.iter().any(|word| word.contains("{prompt}") || word.contains("{prompt_file}")) {
            return Err(self.error(key, r#"needs a "{prompt}" or "{prompt_file}" argument"#));
        }
        Ok(Some(words))
    }
}
