//! `{{id}}` placeholders, which follow a control's value as the person changes it.

use std::ops::Range;

use crate::control::Kind;
use crate::read::{Node, did_you_mean};
use crate::spec::Scope;
use crate::text::{capitalize, escape_html, words};
use crate::values::{self, Values};

type Transform = fn(&str) -> String;

const TRANSFORMS: [(&str, Transform); 3] = [
    ("pascal", |text| words(text).iter().map(|word| capitalize(word)).collect()),
    ("camel", |text| {
        let cased = |(index, word): (usize, String)| if index == 0 { word } else { capitalize(&word) };
        words(text).into_iter().enumerate().map(cased).collect()
    }),
    ("kebab", |text| words(text).join("-")),
];

struct Placeholder<'a> {
    span: Range<usize>,
    id: &'a str,
    transform: Option<&'a str>,
}

/// Only the tight form counts, so that Helm's `{{ .Values.x }}` and GitHub's `${{ github.ref }}` are left alone.
fn placeholders(text: &str) -> impl Iterator<Item = Placeholder<'_>> {
    let is_name = |char: char| char.is_ascii_alphanumeric() || matches!(char, '_' | '-' | ':');
    text.match_indices("{{").filter_map(move |(found, _)| {
        // In a longer run of braces, only the last pair opens a placeholder.
        let start = found + usize::from(text[found + 2..].starts_with('{'));
        let inner = &text[start + 2..];
        let name = &inner[..inner.find(|char| !is_name(char))?];
        if !inner[name.len()..].starts_with("}}") {
            return None;
        }
        let (id, transform) = name.split_once(':').map_or((name, None), |(id, transform)| (id, Some(transform)));
        let span = start..start + name.len() + 4;
        id.starts_with(|first: char| first.is_ascii_alphabetic()).then_some(Placeholder { span, id, transform })
    })
}

pub fn substitute(text: &str, values: &Values) -> String {
    fill(text, values, str::to_owned)
}

/// Values go in after the markdown was parsed, and escaped, so they are never markup.
pub fn substitute_in_html(html: &str, values: &Values) -> String {
    fill(html, values, escape_html)
}

fn fill(text: &str, values: &Values, escape: fn(&str) -> String) -> String {
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for (span, value) in filled(text, values) {
        result.push_str(&text[copied..span.start]);
        result.push_str(&escape(&value));
        copied = span.end;
    }
    result + &text[copied..]
}

/// Where each placeholder that has a value is, and the text that takes its place.
pub(crate) fn filled(text: &str, values: &Values) -> impl Iterator<Item = (Range<usize>, String)> {
    placeholders(text).filter_map(move |Placeholder { span, id, transform }| {
        let shown = values::display(values.get(id)?);
        let transform = TRANSFORMS.iter().find(|(name, _)| Some(*name) == transform);
        Some((span, transform.map_or_else(|| shown.clone(), |(_, transform)| transform(&shown))))
    })
}

/// Where the placeholders are.
pub fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    placeholders(text).map(|placeholder| placeholder.span)
}

/// The ids that the placeholders name.
pub(crate) fn ids(text: &str) -> impl Iterator<Item = &str> {
    placeholders(text).map(|placeholder| placeholder.id)
}

/// Reports at `node` each placeholder of a bound block that cannot be filled.
pub(super) fn check(text: &str, node: &Node, scope: &Scope) {
    let is_snake_case = |id: &str| id.chars().all(|char| matches!(char, 'a'..='z' | '0'..='9' | '_'));
    check_each(placeholders(text).filter(|found| is_snake_case(found.id) || scope.declares(found.id)), node, scope);
}

/// The same for a language that has no double braces of its own, so that every placeholder must name a control.
pub(crate) fn check_all(text: &str, node: &Node, scope: &Scope) {
    check_each(placeholders(text), node, scope);
}

fn check_each<'a>(placeholders: impl Iterator<Item = Placeholder<'a>>, node: &Node, scope: &Scope) {
    for Placeholder { id, transform, .. } in placeholders {
        if let Some(control) = scope.control(id, node).filter(|control| !has_text(&control.kind)) {
            let kind = control.kind.name();
            node.fail::<()>(|| format!("{{{{{id}}}}} is a {kind}, which has no single text to put here"));
        }
        let names = TRANSFORMS.map(|(name, _)| name);
        if let Some(unknown) = transform.filter(|name| !names.contains(name)) {
            node.fail::<()>(|| format!("unknown transform \"{unknown}\"; {}", did_you_mean(unknown, names)));
        }
    }
}

fn has_text(kind: &Kind) -> bool {
    match kind {
        Kind::Slider(_)
        | Kind::Number(_)
        | Kind::Select(_)
        | Kind::Color(_)
        | Kind::Text(_)
        | Kind::Compare(_)
        | Kind::Date(_) => true,
        Kind::Toggle(_) | Kind::Vector(_) | Kind::Multiselect(_) | Kind::Rank(_) => false,
    }
}
