//! Controls: what all of them have, and the gaps that are filled when an agent leaves things out.

pub mod color;
pub mod compare;
pub mod date;
mod entry;
pub mod multiselect;
pub mod number;
pub mod rank;
pub mod select;
pub mod slider;
pub mod text;
pub mod toggle;
pub mod vector;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::read::{Fields, Node, describe, did_you_mean, unquoted};
use crate::spec::Files;
use crate::text::label_from_id;

/// What one type of control accepts as its value.
pub trait Constraint {
    /// The value in its stored form, if it fits.
    fn accept(&self, value: &Value) -> Option<Value>;
    /// What fits, worded to follow "expected" or "enter".
    fn expected(&self) -> String;
    /// The default when the agent gives none.
    fn fallback(&self) -> Value;
    /// What to tell the person, when the control is required and this value is empty.
    fn lacking(&self, _: &Value) -> Option<&'static str> {
        None
    }
    /// The option values, for the types that have them.
    fn choices(&self) -> Vec<&str> {
        Vec::new()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("required" = ["id"]))]
pub struct Control {
    /// The key of its value. A letter, then letters, digits, _ or -.
    pub id: String,
    /// Made from the id if absent.
    pub label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Controls with the same group are shown under one heading.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Your recommendation. It shows as "suggested" until the person touches the control.
    pub default: Value,
    #[serde(flatten)]
    pub kind: Kind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Kind {
    Slider(slider::Slider),
    Number(number::Number),
    Select(select::Select),
    Toggle(toggle::Toggle),
    Color(color::Color),
    Text(text::Text),
    Vector(vector::Vector),
    Multiselect(multiselect::Multiselect),
    Compare(compare::Compare),
    Rank(rank::Rank),
    Date(date::Date),
}

/// Reads a type's own fields. Some of their gaps depend on the default.
type KindReader = fn(&mut Fields, Option<&Value>, &mut dyn Files) -> Option<Kind>;

pub const TYPES: &[(&str, KindReader)] = &[
    ("slider", |fields, default, _| slider::Slider::read(fields, default).map(Kind::Slider)),
    ("number", |fields, _, _| number::Number::read(fields).map(Kind::Number)),
    ("select", |fields, default, files| select::Select::read(fields, default, files).map(Kind::Select)),
    ("toggle", |_, _, _| Some(Kind::Toggle(toggle::Toggle {}))),
    ("color", |fields, _, _| Some(Kind::Color(color::Color { alpha: fields.flag("alpha", false) }))),
    ("text", |fields, _, _| Some(Kind::Text(text::Text::read(fields)))),
    ("vector", |fields, default, _| vector::Vector::read(fields, default).map(Kind::Vector)),
    ("multiselect", |fields, _, files| multiselect::Multiselect::read(fields, files).map(Kind::Multiselect)),
    ("compare", |fields, _, files| compare::Compare::read(fields, files).map(Kind::Compare)),
    ("rank", |fields, _, files| rank::Rank::read(fields, files).map(Kind::Rank)),
    ("date", |fields, _, _| date::Date::read(fields).map(Kind::Date)),
];

impl Kind {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Slider(_) => "slider",
            Self::Number(_) => "number",
            Self::Select(_) => "select",
            Self::Toggle(_) => "toggle",
            Self::Color(_) => "color",
            Self::Text(_) => "text",
            Self::Vector(_) => "vector",
            Self::Multiselect(_) => "multiselect",
            Self::Compare(_) => "compare",
            Self::Rank(_) => "rank",
            Self::Date(_) => "date",
        }
    }

    pub fn constraint(&self) -> &dyn Constraint {
        match self {
            Self::Slider(slider) => slider,
            Self::Number(number) => number,
            Self::Select(select) => select,
            Self::Toggle(toggle) => toggle,
            Self::Color(color) => color,
            Self::Text(text) => text,
            Self::Vector(vector) => vector,
            Self::Multiselect(multiselect) => multiselect,
            Self::Compare(compare) => compare,
            Self::Rank(rank) => rank,
            Self::Date(date) => date,
        }
    }

    /// The bounds and unit of a control that holds one number.
    pub fn quantity(&self) -> Option<(number::Bounds, Option<&str>)> {
        match self {
            Self::Slider(slider) => Some((slider.bounds(), slider.unit.as_deref())),
            Self::Number(number) => Some((number.bounds, number.unit.as_deref())),
            Self::Select(_)
            | Self::Toggle(_)
            | Self::Color(_)
            | Self::Text(_)
            | Self::Vector(_)
            | Self::Multiselect(_)
            | Self::Compare(_)
            | Self::Rank(_)
            | Self::Date(_) => None,
        }
    }

    /// What the person wrote in place of an option, if this value has that.
    pub fn free_answer<'a>(&self, value: &'a Value) -> Option<&'a str> {
        let choices = self.constraint().choices();
        let last = value.as_array().map_or(Some(value), |items| items.last())?.as_str()?;
        Some(last).filter(|text| !choices.is_empty() && !choices.contains(text) && !text.is_empty())
    }

    /// `value` with `text` as its free answer.
    pub fn with_free_answer(&self, value: &Value, mut text: String) -> Value {
        let choices = self.constraint().choices();
        // On the way to "Redis" the box holds "Red", which must not pick the option of that name.
        if choices.contains(&text.as_str()) {
            text.push(' ');
        }
        let Some(items) = value.as_array() else { return text.into() };
        let listed = items.iter().filter(|item| item.as_str().is_some_and(|item| choices.contains(&item)));
        listed.cloned().chain([text.into()]).collect()
    }

    /// The value that a control with this default starts at.
    fn starting_at(&self, default: &Value) -> Result<Value, String> {
        if let Self::Color(color) = self {
            let expected = "expected a colour, such as \"#3d63dd\", \"teal\" or \"oklch(0.6 0.2 260)\"";
            let value = default.as_str().and_then(|css| color.of_css(css)).or_else(|| self.check(default).ok());
            return value.ok_or_else(|| format!("found {}; {expected}", describe(default)));
        }
        let value = self.check(default)?;
        // Only a person gives a free answer, so from an agent it is a misspelt option.
        if let Some(stray) = self.free_answer(&value) {
            return Err(format!(
                "found {}; {}",
                describe(&stray.into()),
                did_you_mean(stray, self.constraint().choices())
            ));
        }
        Ok(if matches!(self, Self::Select(select) if select.required) { self.constraint().fallback() } else { value })
    }

    /// The stored form of a value, or what is wrong with it.
    pub fn check(&self, value: &Value) -> Result<Value, String> {
        let constraint = self.constraint();
        let accepted = constraint.accept(value).or_else(|| constraint.accept(&unquoted(value)?));
        accepted.ok_or_else(|| {
            let choices = constraint.choices();
            let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            match items.iter().filter_map(Value::as_str).find(|item| !choices.is_empty() && !choices.contains(item)) {
                Some(stray) => format!("found {}; {}", describe(&stray.into()), did_you_mean(stray, choices)),
                None => format!("found {}; expected {}", describe(value), constraint.expected()),
            }
        })
    }
}

impl Control {
    /// `ids` holds the ids of the list so far, and gains this one's even if the rest of it is broken.
    pub(crate) fn read(node: Node, ids: &mut BTreeSet<String>, files: &mut dyn Files) -> Option<Self> {
        let mut fields = node.object_or("id")?;
        let id = fields.required("id", "a name for its value, such as \"timeout_ms\"").and_then(|node| node.id());
        let id = id.filter(|id| fields.unique("id", id, ids).is_some());
        let label = fields.text("label");
        let description = fields.text("description");
        let group = fields.text("group");
        let inferred = infer_type(&fields);
        let default = fields.optional("default");
        let read_kind = match fields.optional("type") {
            Some(node) => node.choice(TYPES)?,
            None => TYPES.iter().find(|(name, _)| *name == inferred)?.1,
        };
        let kind = read_kind(&mut fields, default.as_ref().map(|node| &node.value), files);
        fields.finish();
        let kind = kind?;
        let default = match default {
            Some(node) => node.outcome(kind.starting_at(&node.value))?,
            None => kind.constraint().fallback(),
        };
        let id = id?;
        Some(Self { label: label.unwrap_or_else(|| label_from_id(&id)), id, description, group, default, kind })
    }

    /// A value as a person reads it, with its unit.
    pub fn display(&self, value: &Value) -> String {
        match (self.kind.quantity(), value.as_f64()) {
            (Some((_, unit)), Some(number)) => crate::number::followed_by(crate::number::exact(number), unit),
            _ => crate::values::exact(value),
        }
    }
}

fn infer_type(fields: &Fields) -> &'static str {
    let has = |key| fields.peek(key).is_some();
    match fields.peek("default") {
        _ if has("axes") => "compare",
        _ if has("alpha") => "color",
        Some(Value::Array(_)) if has("options") => "multiselect",
        _ if has("options") => "select",
        Some(Value::Bool(_)) => "toggle",
        Some(Value::Number(_)) => "number",
        Some(Value::Array(_)) => "vector",
        Some(Value::Object(parts)) if parts.contains_key("x") => "vector",
        Some(Value::String(text)) if text.len() == 7 && color::channels(text).is_some() => "color",
        _ if has("size") => "vector",
        _ if has("min") || has("max") || has("step") => "number",
        _ => "text",
    }
}
