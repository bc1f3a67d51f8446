//! JSON configs, edited through a syntax tree that keeps comments and layout.

use anyhow::{Context, ensure};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde_json::Value;

use super::Slot;
use crate::entry::Change;

pub fn servers(text: &str, slot: Slot) -> anyhow::Result<Value> {
    let root = parse(text)?;
    let Some(section) = sole_property(&top_level(&root)?, slot.section)? else { return Ok(Value::Null) };
    if let Some(servers) = section.object_value() {
        sole_property(&servers, slot.name)?;
    }
    section.to_serde_value().with_context(|| format!("`{}` cannot be read", slot.section))
}

pub fn write(text: &str, slot: Slot, changes: &[Change]) -> anyhow::Result<String> {
    let root = parse(text)?;
    let entry = top_level(&root)?.object_value_or_set(slot.section).object_value_or_set(slot.name);
    for change in changes {
        match (change, sole_property(&entry, change.field())?) {
            (Change::Set(_, value), Some(property)) => property.set_value(input(value)),
            (Change::Set(field, value), None) => drop(entry.append(field, input(value))),
            (Change::Append(field, item), _) => drop(entry.array_value_or_set(field).append(input(item))),
        }
    }
    Ok(root.to_string())
}

pub fn remove(text: &str, slot: Slot, keep_empty_section: bool) -> anyhow::Result<String> {
    let root = parse(text)?;
    let section = top_level(&root)?.get(slot.section).context("it has no servers")?;
    let servers = section.object_value_or_set();
    if let Some(entry) = servers.get(slot.name) {
        entry.remove();
    }
    if servers.properties().is_empty() && !servers.children().iter().any(CstNode::is_comment) {
        if keep_empty_section {
            section.set_value(CstInputValue::Object(Vec::new()));
        } else {
            section.remove();
        }
    }
    Ok(root.to_string())
}

pub fn check_plain(text: &str) -> anyhow::Result<()> {
    // The syntax tree takes comments whatever its options say.
    jsonc_parser::parse_to_value(text, &options(false))?;
    Ok(())
}

pub fn parse(text: &str) -> anyhow::Result<CstRootNode> {
    CstRootNode::parse(text, &options(true)).context("it is not valid JSON")
}

/// The parser's defaults forgive mistakes, such as a missing comma, that no client does.
fn options(jsonc: bool) -> ParseOptions {
    ParseOptions {
        allow_comments: jsonc,
        allow_trailing_commas: jsonc,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    }
}

pub fn top_level(root: &CstRootNode) -> anyhow::Result<CstObject> {
    root.object_value_or_create().context("its top level is not a JSON object")
}

/// Of two equal keys a client reads one and drops the other, so an edit could land in the one that is ignored.
pub fn sole_property(object: &CstObject, name: &str) -> anyhow::Result<Option<CstObjectProp>> {
    let mut found = object.properties().into_iter().filter(|property| property.decoded_name().as_deref() == Some(name));
    let first = found.next();
    ensure!(found.next().is_none(), "`{name}` appears twice; merge the two");
    Ok(first)
}

pub fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(fields.iter().map(|(k, v)| (k.clone(), input(v))).collect()),
    }
}
