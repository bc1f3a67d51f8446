use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::source::Provenance;
use crate::read::{Fields, Node};
use crate::spec::Scope;

/// Source code, highlighted and numbered. Give value or path.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("required" = []))]
pub struct Code {
    pub value: String,
    /// A file to show. A relative path starts at the project.
    #[serde(skip)]
    #[schemars(!skip)]
    path: Option<String>,
    /// Only these lines, as "40-72" or [40, 72].
    #[serde(skip)]
    #[schemars(!skip)]
    lines: Option<String>,
    /// The number of the first line of a pasted excerpt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filename: Option<String>,
    /// Fill {{id}}, {{id:pascal}}, {{id:camel}} and {{id:kebab}} from the controls, live.
    #[serde(default)]
    pub bind: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub read: Option<Provenance>,
    /// The name of the file in which the hub keeps a long `value`, of which only the placeholders stay here.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub stored: Option<String>,
    /// Filled in on the way to the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub html: Option<String>,
}

impl Code {
    pub(super) fn read(fields: &mut Fields, scope: &mut Scope) -> Option<Self> {
        let source = super::source::read(fields, "the text to show", |path| scope.files.source_text(path));
        let bind = fields.flag("bind", false);
        let lines = fields.optional("lines");
        let first_line = fields.optional("firstLine").and_then(|node| node.whole(1..=1 << 30)).map(|line| line as u32);
        let (language, filename) = (fields.text("language"), fields.text("filename"));
        let source = source?;
        if let Some(Provenance { from, .. }) = source.read.as_ref().filter(|_| source.text.contains('\0')) {
            return source.node.fail(|| format!("{from} is not UTF-8 text; if it is text, save it as UTF-8"));
        }
        let (value, first_line) = match lines {
            Some(node) => excerpt(&source.text, &node).map(|(text, first)| (text, Some(first)))?,
            None => (source.text, first_line),
        };
        if bind {
            super::bind::check(&value, &source.node, scope);
        }
        let filename = filename.or(source.read.as_ref().map(|read| read.from.clone()));
        Some(Self {
            value,
            path: None,
            lines: None,
            first_line,
            language,
            filename,
            bind,
            read: source.read,
            stored: None,
            html: None,
        })
    }
}

/// A range that runs past the end stops there.
fn excerpt(text: &str, node: &Node) -> Option<(String, u32)> {
    let written = if let Value::String(text) = &node.value { text.clone() } else { node.value.to_string() };
    let numbers: Option<Vec<u32>> = written
        .trim_matches(['[', ']', ' '])
        .split(['-', ',', ':', '–'])
        .map(|part| part.trim().parse().ok())
        .collect();
    let (first, last) = match numbers.as_deref() {
        Some(&[only]) if only > 0 => (only, only),
        Some(&[first, last]) if (1..=last).contains(&first) => (first, last),
        _ => return node.mismatch("a line or a range, counted from 1, such as \"40-72\""),
    };
    let all = super::unseen::lines(text);
    let lines: Vec<_> = all.iter().copied().take(last as usize).skip(first as usize - 1).collect();
    if lines.is_empty() {
        return node.fail(|| format!("it starts at line {first}, but there are only {}", all.len()));
    }
    Some((lines.join("\n"), first))
}
