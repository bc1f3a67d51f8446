//! Reads and edits one server's entry in the text of a config.

mod json;
pub(crate) mod lists;
mod toml;

use anyhow::{bail, ensure};
use serde_json::Value;

use super::entry::{Change, Entry};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// Edited like JSONC, but the client itself takes no comments or trailing commas.
    Json,
    Jsonc,
    Toml,
}

/// Where an entry sits: under `section.name`, in a file of this syntax.
#[derive(Debug, Clone, Copy)]
pub struct Slot {
    pub syntax: Syntax,
    pub section: &'static str,
    pub name: &'static str,
}

impl Slot {
    pub fn read(self, text: &str) -> anyhow::Result<Option<Entry>> {
        let Self { section, name, .. } = self;
        match self.servers(text)? {
            Value::Null => Ok(None),
            Value::Object(mut servers) => match servers.remove(name) {
                None => Ok(None),
                Some(Value::Object(fields)) => Ok(Some(Entry(fields))),
                Some(other) => bail!("`{section}.{name}` is {}, not a server's settings", kind(&other)),
            },
            other => bail!("`{section}` is {}, not a set of named servers", kind(&other)),
        }
    }

    pub fn has_section(self, text: &str) -> bool {
        self.servers(text).is_ok_and(|servers| servers.is_object())
    }

    /// Adds the entry if it is missing. `text` is one that `read` accepted.
    pub fn write(self, text: &str, changes: &[Change]) -> anyhow::Result<String> {
        self.edit(text, |body| match self.syntax {
            Syntax::Json | Syntax::Jsonc => json::write(body, self, changes),
            Syntax::Toml => toml::write(body, self, changes),
        })
    }

    pub fn remove(self, text: &str, keep_empty_section: bool) -> anyhow::Result<String> {
        self.edit(text, |body| match self.syntax {
            Syntax::Json | Syntax::Jsonc => json::remove(body, self, keep_empty_section),
            Syntax::Toml => toml::remove(body, self),
        })
    }

    /// Why the client will refuse a config that could be edited all the same.
    pub fn client_objection(self, text: &str) -> Option<anyhow::Error> {
        if self.syntax == Syntax::Json { json::check_plain(split_mark(text).1).err() } else { None }
    }

    fn servers(self, text: &str) -> anyhow::Result<Value> {
        let (_, body) = split_mark(text);
        match self.syntax {
            Syntax::Json | Syntax::Jsonc => json::servers(body, self),
            Syntax::Toml => toml::servers(body, self),
        }
    }

    fn edit(self, text: &str, edit: impl FnOnce(&str) -> anyhow::Result<String>) -> anyhow::Result<String> {
        let (mark, body) = split_mark(text);
        let edited = format!("{mark}{}", edit(body)?);
        ensure!(self.read(&edited).is_ok(), "it is laid out in a way that cannot be edited safely");
        Ok(edited)
    }
}

/// Sets aside a byte order mark, which Windows editors add.
fn split_mark(text: &str) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches('\u{feff}').len())
}

fn kind(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "a list",
        Value::Object(_) => "an object",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOML: Slot = Slot { syntax: Syntax::Toml, section: "servers", name: "agentui" };

    #[test]
    fn a_date_is_no_table() {
        for text in ["servers = 1979-05-27", "servers.agentui = 07:32:00"] {
            assert_eq!(TOML.read(text).unwrap_err().to_string(), "`servers` has a date in place of a table");
        }
    }

    #[test]
    fn a_comment_above_the_entry_moves_to_the_next_header_however_deep_that_is() {
        let deep = format!("[{}]\n", ["a"; 60].join("."));
        assert_eq!(
            TOML.remove(&format!("# mine\n[servers.agentui]\n{deep}"), false).unwrap(),
            format!("# mine\n{deep}")
        );
    }
}
