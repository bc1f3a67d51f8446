//! TOML configs, edited through a document that keeps comments and layout.

use anyhow::{Context, anyhow, ensure};
use serde::Serialize;
use serde_json::Value;
use toml_edit::ser::ValueSerializer;
use toml_edit::{Decor, DocumentMut, Item, Key, RawString, Table};

use super::Slot;
use crate::entry::Change;

pub fn servers(text: &str, slot: Slot) -> anyhow::Result<Value> {
    let document = parse(text)?;
    // As JSON a date is an object, which would pass for a table.
    let section = document.get(slot.section);
    let entry = section.and_then(|servers| servers.get(slot.name));
    ensure!(
        ![section, entry].into_iter().flatten().any(Item::is_datetime),
        "`{}` has a date in place of a table",
        slot.section
    );
    let mut config: Value = toml_edit::de::from_document(document)?;
    Ok(config[slot.section].take())
}

pub fn write(text: &str, slot: Slot, changes: &[Change]) -> anyhow::Result<String> {
    let mut document = parse(text)?;
    if document.get(slot.section).and_then(|servers| servers.get(slot.name)).is_none() {
        add_entry(&mut document, slot);
    }
    let entry = &mut document[slot.section][slot.name];
    for change in changes {
        let field = &mut entry[change.field()];
        match change {
            Change::Set(_, value) => {
                let mut value = value.serialize(ValueSerializer::new())?;
                if let Some(old) = field.as_value() {
                    *value.decor_mut() = old.decor().clone();
                }
                *field = Item::Value(value);
            }
            Change::Append(name, item) => field
                .as_array_mut()
                .with_context(|| format!("`{name}` is not a list of names"))?
                .push(item.serialize(ValueSerializer::new())?),
        }
    }
    Ok(render(&document, text))
}

pub fn remove(text: &str, slot: Slot) -> anyhow::Result<String> {
    let mut document = parse(text)?;
    let section = &mut document[slot.section];
    let section_position = section.as_table().and_then(Table::position);
    let servers = section.as_table_like_mut().context("it has no servers")?;
    let (key, entry) = servers.get_key_value(slot.name).context("it has no such server")?;
    let position = entry.as_table().and_then(Table::position).or(section_position);
    let above = text_above(key, entry);
    servers.remove(slot.name);
    // The parser hands every comment above the entry to the entry, though most are about what came before.
    if above.contains('#') {
        let comments = format!("{}\n", above.trim_end());
        let mut later = Vec::new();
        each_header(&mut document, &mut |at, _| later.extend((Some(at) > position).then_some(at)));
        match later.into_iter().min() {
            Some(next) => each_header(&mut document, &mut |at, header| {
                if at == next {
                    header.set_prefix(comments.clone() + raw(header.prefix()));
                }
            }),
            None => {
                let trailing = comments + raw(Some(document.trailing()));
                document.set_trailing(trailing);
            }
        }
    }
    Ok(render(&document, text))
}

/// Puts the new table at the very end, below any closing comments, so that those stay with the table they were in.
fn add_entry(document: &mut DocumentMut, slot: Slot) {
    if document.get(slot.section).is_some_and(Item::is_inline_table) {
        document[slot.section][slot.name] = toml_edit::value(toml_edit::InlineTable::new());
        return;
    }
    let mut above = raw(Some(document.trailing())).to_owned();
    if !above.is_empty() && !above.ends_with('\n') {
        above.push('\n');
    }
    if !above.is_empty() || !document.is_empty() {
        above.push('\n');
    }
    document.set_trailing("");
    let mut entry = Table::new();
    entry.decor_mut().set_prefix(above);
    entry.set_position(isize::MAX);
    let mut unwritten_section = Table::new();
    unwritten_section.set_implicit(true);
    document.entry(slot.section).or_insert(Item::Table(unwritten_section))[slot.name] = Item::Table(entry);
}

fn text_above(key: &Key, item: &Item) -> String {
    match item.as_table() {
        Some(table) if table.is_dotted() || table.is_implicit() => {
            let first = table.iter().next().and_then(|(name, _)| table.get_key_value(name));
            first.map(|(key, item)| text_above(key, item)).unwrap_or_default()
        }
        Some(table) => raw(table.decor().prefix()).to_owned(),
        None => raw(key.leaf_decor().prefix()).to_owned(),
    }
}

/// Visits the position and the surroundings of each `[header]` in the file.
fn each_header(table: &mut Table, visit: &mut dyn FnMut(isize, &mut Decor)) {
    let tables = table.iter_mut().flat_map(|(_, item)| match item {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
        Item::None | Item::Value(_) => Vec::new(),
    });
    for table in tables {
        if let Some(position) = table.position().filter(|_| !table.is_implicit()) {
            visit(position, table.decor_mut());
        }
        each_header(table, visit);
    }
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}

fn parse(text: &str) -> anyhow::Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or(text);
        anyhow!("it is not valid TOML: {} on line {}", error.message().trim(), before.split('\n').count())
    })
}

/// The document writes LF whatever it read.
fn render(document: &DocumentMut, original: &str) -> String {
    let text = document.to_string();
    let uses_crlf = original.split_once('\n').is_some_and(|(first_line, _)| first_line.ends_with('\r'));
    if uses_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
}
