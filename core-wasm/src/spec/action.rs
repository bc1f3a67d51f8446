//! The buttons that answer a question.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Files;
use crate::content::image;
use crate::limits;
use crate::read::Node;
use crate::text::{ascii_slug, label_from_id, words};

/// A string stands for {label}.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("required" = ["label"]))]
pub struct Action {
    /// Comes back as `choice`. Made from the label if absent.
    pub id: String,
    pub label: String,
    /// The first action is primary unless you say otherwise.
    pub style: Style,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The path of a picture to choose by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    Default,
    Primary,
    Danger,
}

/// An action as it was written. Its gaps depend on the others in the list.
struct Written {
    id: Option<String>,
    label: String,
    style: Option<Style>,
    image: Option<String>,
    description: Option<String>,
}

impl Action {
    /// The only button of a question that declares none.
    pub fn sole(id: &str, label: &str) -> Self {
        Self { id: id.into(), label: label.into(), style: Style::Primary, description: None, image: None }
    }

    /// False for a dangerous option, and for a lasting permission, which has "allow" and "always" in its id.
    pub fn takes_a_single_key(&self) -> bool {
        let words = words(&self.id);
        self.style != Style::Danger && !["allow", "always"].iter().all(|wanted| words.iter().any(|word| word == wanted))
    }

    /// The digit that picks the option at `place`, if one does. A hook's card lets something run, and may open by
    /// itself, so a stray key must not answer it.
    pub fn digit(options: &[Self], place: usize, is_from_a_hook: bool) -> Option<char> {
        let has_digit = options.len() > 1 && !is_from_a_hook && options.get(place)?.takes_a_single_key();
        char::from_digit(place as u32 + 1, 10).filter(|_| has_digit)
    }

    pub(crate) fn read_all(node: Node, files: &mut dyn Files) -> Option<Vec<Self>> {
        let mut ids = BTreeSet::new();
        let written = node.each(0..=limits::OPTIONS, "options", |node| Written::read(node, &mut ids, files))?;
        let has_primary = written.iter().any(|action| action.style == Some(Style::Primary));
        let fill = |(index, action): (usize, Written)| Self {
            id: action.id.unwrap_or_else(|| unused_id(&action.label, index, &mut ids)),
            style: action.style.unwrap_or(if index == 0 && !has_primary { Style::Primary } else { Style::Default }),
            label: action.label,
            description: action.description,
            image: action.image,
        };
        Some(written.into_iter().enumerate().map(fill).collect())
    }
}

impl Written {
    fn read(node: Node, ids: &mut BTreeSet<String>, files: &mut dyn Files) -> Option<Self> {
        let mut fields = node.object_or("label")?;
        let (id, value) = (fields.optional("id"), fields.optional("value"));
        let key = if id.is_some() { "id" } else { "value" };
        let named = id.or(value);
        let id = named.as_ref().and_then(Node::id).filter(|id| fields.unique(key, id, ids).is_some());
        let label = match (fields.optional("label"), named) {
            (Some(node), _) => node.label(),
            (None, Some(_)) => id.as_deref().map(label_from_id),
            (None, None) => fields.fail("label", || "missing; expected the text on the button".into()),
        };
        let styles = [("default", Style::Default), ("primary", Style::Primary), ("danger", Style::Danger)];
        let style = fields.optional("style").and_then(|node| node.choice(&styles));
        let description = fields.text("description");
        let image = image::read_for_option(&mut fields, files);
        fields.finish();
        Some(Self { id, label: label?, style, image, description })
    }
}

fn unused_id(label: &str, index: usize, ids: &mut BTreeSet<String>) -> String {
    let mut id = ascii_slug(label, "_");
    if !id.starts_with(|first: char| first.is_ascii_alphabetic()) {
        id.insert_str(0, "opt_");
    }
    while !ids.insert(id.clone()) {
        id = format!("{id}_{index}");
    }
    id
}
