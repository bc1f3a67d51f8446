//! What the server's entry holds in each client's config, whatever the file's syntax.

use serde_json::{Map, Value, json};

/// Codex hides these from a server unless they are named. Opening a browser, or knowing that none can open, needs them.
const CODEX_VARIABLES: [&str; 13] = [
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "XDG_RUNTIME_DIR",
    "XDG_CURRENT_DESKTOP",
    "XDG_DATA_DIRS",
    "DBUS_SESSION_BUS_ADDRESS",
    "BROWSER",
    "SSH_CONNECTION",
    "SSH_CLIENT",
    "SSH_TTY",
    "WSL_DISTRO_NAME",
    "WSL_INTEROP",
];

/// Waits end before this. It is written out so that it holds whatever a Codex release has as its default.
const CODEX_TOOL_TIMEOUT_SECONDS: u32 = 300;

#[derive(Debug, Clone, Copy)]
pub enum Shape {
    Plain,
    Typed,
    Codex,
    Opencode,
}

#[derive(Debug)]
pub enum Change {
    Set(&'static str, Value),
    /// Adds to a list that the entry already has.
    Append(&'static str, Value),
}

impl Change {
    pub fn field(&self) -> &'static str {
        match self {
            Self::Set(field, _) | Self::Append(field, _) => field,
        }
    }
}

#[derive(Debug, Default)]
pub struct Entry(pub Map<String, Value>);

impl Entry {
    /// The least that makes this entry start `binary`. Whatever else the person put in it stays.
    pub fn changes(&self, shape: Shape, binary: &str) -> Vec<Change> {
        let launch = [self.require("command", json!(binary)), self.require("args", json!(["mcp"]))];
        let changes: Vec<_> = match shape {
            Shape::Plain => launch.into(),
            Shape::Typed => [self.require("type", json!("stdio"))].into_iter().chain(launch).collect(),
            Shape::Codex => launch
                .into_iter()
                .chain([self.suggest("tool_timeout_sec", json!(CODEX_TOOL_TIMEOUT_SECONDS))])
                .chain(self.include("env_vars", &CODEX_VARIABLES).into_iter().map(Some))
                .collect(),
            Shape::Opencode => vec![
                self.require("type", json!("local")),
                self.require("command", json!([binary, "mcp"])),
                self.suggest("enabled", json!(true)),
            ],
        };
        changes.into_iter().flatten().collect()
    }

    pub fn program(&self) -> Option<&str> {
        let command = self.0.get("command")?;
        command.get(0).unwrap_or(command).as_str()
    }

    /// An entry with an address is some other server that goes by the same name.
    pub fn is_remote(&self) -> bool {
        ["url", "serverUrl", "httpUrl"].iter().any(|field| self.0.contains_key(*field))
    }

    /// The field with which the person has switched the server off.
    pub fn off_switch(&self) -> Option<&'static str> {
        [("enabled", false), ("disabled", true)]
            .into_iter()
            .find_map(|(field, off)| (self.0.get(field)?.as_bool()? == off).then_some(field))
    }

    fn require(&self, field: &'static str, value: Value) -> Option<Change> {
        (self.0.get(field) != Some(&value)).then_some(Change::Set(field, value))
    }

    fn suggest(&self, field: &'static str, value: Value) -> Option<Change> {
        (!self.0.contains_key(field)).then_some(Change::Set(field, value))
    }

    fn include(&self, field: &'static str, items: &[&str]) -> Vec<Change> {
        let Some(listed) = self.0.get(field).and_then(Value::as_array) else {
            return vec![Change::Set(field, json!(items))];
        };
        let missing = items.iter().map(|item| json!(item)).filter(|item| !listed.contains(item));
        missing.map(|item| Change::Append(field, item)).collect()
    }
}
