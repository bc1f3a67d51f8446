//! Lists in a JSON settings file that hold the person's items beside ours: `hooks.EVENT` and `permissions.allow`.

use anyhow::{Context, ensure};
use jsonc_parser::cst::{CstNode, CstObjectProp};
use serde_json::Value;

use super::json::{input, parse, sole_property, top_level};
use super::split_mark;

/// A settings file as data. A file that is empty counts as an empty object.
pub fn read(text: &str) -> anyhow::Result<Value> {
    top_level(&parse(split_mark(text).1)?)?.to_serde_value().context("it cannot be read")
}

/// With no `place`, or one past the end, the item comes last.
pub fn insert(text: &str, section: &str, list: &str, place: Option<usize>, item: &Value) -> anyhow::Result<String> {
    let (mark, body) = split_mark(text);
    let root = parse(body)?;
    let settings = top_level(&root)?;
    sole_property(&settings, section)?;
    let lists = settings.object_value_or_create(section).with_context(|| format!("`{section}` is not an object"))?;
    sole_property(&lists, list)?;
    let items = lists.array_value_or_create(list).with_context(|| format!("`{section}.{list}` is not a list"))?;
    match place.filter(|place| *place < items.elements().len()) {
        Some(place) => items.insert(place, input(item)),
        None => items.append(input(item)),
    };
    Ok(format!("{mark}{root}"))
}

/// Takes our items out of each list of `section`, and out of the `hooks` of each group in one. What that leaves empty
/// goes too, unless `original`, the settings from before we first edited them, had it.
pub fn remove(
    text: &str,
    section: &str,
    original: &Value,
    is_ours: impl Fn(&str, &Value) -> bool,
) -> anyhow::Result<String> {
    let (mark, body) = split_mark(text);
    let root = parse(body)?;
    let Some(property) = sole_property(&top_level(&root)?, section)? else { return Ok(text.to_owned()) };
    let Some(lists) = property.object_value() else { return Ok(text.to_owned()) };
    let mut has_changed = false;
    for list in lists.properties() {
        let name = list.decoded_name().unwrap_or_default();
        let is_ours = |item: &CstNode| item.to_serde_value().is_some_and(|item| is_ours(&name, &item));
        let mut doomed = Vec::new();
        for item in list.array_value().map(|items| items.elements()).unwrap_or_default() {
            let group = item.as_object().and_then(|group| group.array_value("hooks"));
            let members = group.map(|members| members.elements()).unwrap_or_default();
            if is_ours(&item) || !members.is_empty() && members.iter().all(is_ours) {
                doomed.push(item);
            } else {
                doomed.extend(members.into_iter().filter(is_ours));
            }
        }
        if !doomed.is_empty() {
            has_changed = true;
            doomed.into_iter().for_each(CstNode::remove);
            tidy(list, &original[section][&name]);
        }
    }
    if has_changed {
        tidy(property, &original[section]);
    }
    let edited = format!("{mark}{root}");
    ensure!(read(&edited).is_ok(), "it is laid out in a way that cannot be edited safely");
    Ok(edited)
}

fn tidy(property: CstObjectProp, original: &Value) {
    let Some(container) = property.value() else { return };
    let Some(value) = container.to_serde_value() else { return };
    let is_empty = value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(|map| map.is_empty());
    if is_empty && !container.children().iter().any(CstNode::is_comment) {
        if original.is_null() { property.remove() } else { property.set_value(input(&value)) }
    }
}
