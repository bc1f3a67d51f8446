//! What a backend's table adds to its requests: headers, and fields of the body.

use reqwest::header::{HeaderName, HeaderValue};
use serde_json::{Number, Value};
use toml_edit::Item;

use super::file::is_variable_name;

const HEADER_RULE: &str = r#"must be text, or { env = "VARIABLE" } with perhaps a prefix = "Bearer ""#;
const NO_SECRETS: &str =
    r#"keys are not kept in this file; put it in an environment variable, and write { env = "VARIABLE" }"#;
/// A header with one of these in its name holds a secret.
const SECRET_NAMES: [&str; 6] = ["auth", "key", "token", "secret", "cookie", "password"];

pub struct Header {
    pub name: HeaderName,
    /// The value, or what comes before the variable's.
    pub text: String,
    pub variable: Option<String>,
}

impl Header {
    pub(super) fn read(name: &str, item: &Item) -> Result<Self, &'static str> {
        let name = HeaderName::try_from(name).map_err(|_| "is not a header's name")?;
        if ["host", "content-length", "transfer-encoding"].contains(&name.as_str()) {
            return Err("is set by the connection");
        }
        let (text, variable) = match (item.as_str(), item.as_table_like()) {
            (Some(_), _) if SECRET_NAMES.iter().any(|part| name.as_str().contains(part)) => return Err(NO_SECRETS),
            (Some(text), _) => (text, None),
            (None, Some(table)) if table.iter().all(|(key, _)| ["env", "prefix"].contains(&key)) => {
                let variable = table.get("env").and_then(Item::as_str).filter(|name| is_variable_name(name));
                let prefix = table.get("prefix").map_or(Some(""), Item::as_str);
                (prefix.ok_or(HEADER_RULE)?, Some(variable.ok_or(HEADER_RULE)?.to_owned()))
            }
            (None, _) => return Err(HEADER_RULE),
        };
        HeaderValue::from_str(text).map_err(|_| "holds characters that a header cannot")?;
        Ok(Self { name, text: text.to_owned(), variable })
    }
}

pub(super) fn body_field(name: &str, item: &Item) -> Result<Value, &'static str> {
    if ["model", "messages", "input", "stream"].contains(&name) {
        return Err("is set for each request, and cannot be replaced");
    }
    if item.is_str() && name.to_ascii_lowercase().replace(['_', '-'], "").ends_with("apikey") {
        return Err(NO_SECRETS);
    }
    let value = item.clone().into_value().ok();
    value.as_ref().and_then(as_json).ok_or("holds a date or a number that JSON cannot")
}

/// For a value that is written as `{ env = "VARIABLE" }`.
fn variable_of(value: &Value) -> Option<&str> {
    let table = value.as_object().filter(|table| table.len() == 1)?;
    table.get("env")?.as_str().filter(|name| is_variable_name(name))
}

/// The variables that stand for values, at any depth.
pub(super) fn variables_in(value: &Value) -> Vec<&str> {
    match (variable_of(value), value) {
        (Some(name), _) => vec![name],
        (None, Value::Array(items)) => items.iter().flat_map(variables_in).collect(),
        (None, Value::Object(fields)) => fields.values().flat_map(variables_in).collect(),
        (None, _) => Vec::new(),
    }
}

pub(super) fn fill_in<E>(value: &mut Value, read: &mut impl FnMut(&str) -> Result<String, E>) -> Result<(), E> {
    match (variable_of(value).map(&mut *read).transpose()?, value) {
        (Some(secret), value) => *value = secret.into(),
        (None, Value::Array(items)) => items.iter_mut().try_for_each(|item| fill_in(item, read))?,
        (None, Value::Object(fields)) => fields.values_mut().try_for_each(|field| fill_in(field, read))?,
        (None, _) => {}
    }
    Ok(())
}

fn as_json(value: &toml_edit::Value) -> Option<Value> {
    use toml_edit::Value as Toml;
    Some(match value {
        Toml::String(text) => text.value().as_str().into(),
        Toml::Integer(number) => (*number.value()).into(),
        Toml::Float(number) => Number::from_f64(*number.value())?.into(),
        Toml::Boolean(flag) => (*flag.value()).into(),
        Toml::Datetime(_) => return None,
        Toml::Array(items) => items.iter().map(as_json).collect::<Option<_>>()?,
        Toml::InlineTable(table) => {
            table.iter().map(|(key, value)| Some((key, as_json(value)?))).collect::<Option<_>>()?
        }
    })
}
