//! `widget.json`, as this program and the TypeScript AgentUI write it.

use std::path::Path;

use agentui_base::text_file;
use agentui_core::limits::{CALL_TEXT_BYTES, MODULE_BYTES, megabytes};
use agentui_core::number;
use agentui_core::read::describe;
use agentui_core::values::Values;
use agentui_store::widgets::Usage;
use anyhow::{Context, ensure};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

pub const FILE: &str = "widget.json";
pub const MODULE_FILE: &str = "preview.mjs";
pub const VERSION: u32 = 1;

/// `S` is how much of the spec is wanted: all of it, or only the outline that searching needs.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Widget<S = Value> {
    #[serde(default, deserialize_with = "count")]
    pub schema_version: u32,
    /// The folder's name counts, and not this.
    #[serde(default, deserialize_with = "null_as_absent")]
    pub slug: String,
    pub name: String,
    #[serde(default, deserialize_with = "null_as_absent")]
    pub description: String,
    #[serde(default, deserialize_with = "null_as_absent")]
    pub tags: Vec<String>,
    #[serde(default, deserialize_with = "null_as_absent")]
    pub triggers: Vec<String>,
    pub spec: S,
    #[serde(default, deserialize_with = "null_as_absent")]
    pub has_preview: bool,
    #[serde(default, deserialize_with = "null_as_absent")]
    pub last_values: Values,
    #[serde(default, deserialize_with = "count")]
    pub uses: u32,
    /// Times are milliseconds since the epoch here, but other writers use text.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub last_used_at: Value,
    #[serde(default, deserialize_with = "null_as_absent")]
    pub used_in_projects: Vec<String>,
    #[serde(default, deserialize_with = "null_as_absent")]
    pub pinned: bool,
    #[serde(default)]
    pub created_at: Value,
    #[serde(default)]
    pub updated_at: Value,
}

fn null_as_absent<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(field: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(field)?.unwrap_or_default())
}

/// As in a spec, `2.0` and `"2"` are 2.
fn count<'de, D: Deserializer<'de>>(field: D) -> Result<u32, D::Error> {
    let written = Option::<Value>::deserialize(field)?.unwrap_or(0.into());
    let whole = number::from_json(&written).filter(|number| number.fract() == 0.0 && *number >= 0.0);
    let refusal = || D::Error::custom(format!("found {}; expected a whole number", describe(&written)));
    whole.map(|number| number as u32).ok_or_else(refusal)
}

impl<S: DeserializeOwned> Widget<S> {
    pub fn read(folder: &Path) -> anyhow::Result<Self> {
        // Saving indents the spec, which can double its size.
        let text = read_text(folder, FILE, 4 * CALL_TEXT_BYTES)?;
        let widget: Self =
            serde_json::from_str(&text).with_context(|| format!("{} is not a widget", folder.join(FILE).display()))?;
        ensure!(widget.schema_version <= VERSION, "{} was saved by a newer AgentUI", folder.display());
        Ok(widget)
    }
}

impl<S> Widget<S> {
    /// Where its usage starts, until the store has a row for it.
    pub fn starting_usage(&self) -> Usage {
        let (is_pinned, uses, used_in) = (self.pinned, self.uses, self.used_in_projects.clone());
        Usage { is_pinned, uses, last_used_at: self.last_used_at.as_i64(), used_in }
    }
}

pub fn read_module(folder: &Path) -> anyhow::Result<Option<String>> {
    folder.join(MODULE_FILE).exists().then(|| read_text(folder, MODULE_FILE, MODULE_BYTES)).transpose()
}

/// A widget may come from a stranger's repository, so a link in it is not followed out of its folder.
fn read_text(folder: &Path, name: &str, limit: usize) -> anyhow::Result<String> {
    let path = folder.join(name);
    let read = || {
        let mut file = path.symlink_metadata()?;
        if file.is_symlink() {
            ensure!(path.canonicalize()?.starts_with(folder.canonicalize()?), "it leads outside the widget's folder");
            file = path.metadata()?;
        }
        ensure!(file.is_file(), "it is not an ordinary file");
        ensure!(file.len() <= limit as u64, "it is over the limit of {}", megabytes(limit));
        Ok(text_file::decode(std::fs::read(&path)?, "it")?)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(fields: &str) -> anyhow::Result<Widget> {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join(FILE), format!("\u{feff}{{\"name\": \"N\", \"spec\": {{}},\r\n{fields}}}"))?;
        Widget::read(folder.path())
    }

    #[test]
    fn nulls_and_other_spellings_of_a_number_are_read() {
        let widget = read(r#""schemaVersion": 1.0, "uses": "2", "tags": null, "lastValues": null"#).unwrap();
        assert_eq!((widget.schema_version, widget.uses, widget.tags.len(), widget.last_values.len()), (1, 2, 0, 0));
        assert_eq!(read(r#""uses": null"#).unwrap().uses, 0);
        let refusal = format!("{:#}", read(r#""uses": "N/A""#).unwrap_err());
        assert!(refusal.contains("found \"N/A\"; expected a whole number at line 2"), "{refusal}");
    }
}
