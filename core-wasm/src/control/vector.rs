use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Constraint;
use super::number::Bounds;
use crate::number;
use crate::read::{Fields, unquoted};

const AXES: [&str; 3] = ["x", "y", "z"];

/// Two or three numbers that belong together, as a list. The default is zeros, and may be written as {x, y}.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("required" = []))]
pub struct Vector {
    /// 2 or 3. The length of the default if absent.
    pub size: usize,
    #[serde(flatten)]
    pub bounds: Bounds,
    /// One for each number. x, y and z if absent.
    pub labels: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
}

impl Vector {
    pub(super) fn read(fields: &mut Fields, default: Option<&Value>) -> Option<Self> {
        let length = |value: &Value| match unquoted(value).as_ref().unwrap_or(value) {
            Value::Array(items) => Some(items.len()),
            Value::Object(parts) => Some(parts.len()),
            _ => None,
        };
        let implied = default.or(fields.peek("labels")).and_then(length).unwrap_or(2).clamp(2, 3);
        let size = fields.optional("size").map_or(Some(implied), |node| Some(node.whole(2..=3)? as usize));
        let bounds = Bounds::read(fields);
        let (labels, unit) = (fields.optional("labels"), fields.text("unit"));
        let size = size?;
        let labels = match labels {
            Some(node) => node.each(size..=size, "labels", |label| label.label())?,
            None => AXES.into_iter().take(size).map(str::to_owned).collect(),
        };
        Some(Self { size, bounds: bounds?, labels, unit })
    }
}

impl Constraint for Vector {
    fn accept(&self, value: &Value) -> Option<Value> {
        let items: Vec<&Value> = match value {
            Value::Array(items) if items.len() == self.size => items.iter().collect(),
            Value::Object(parts) if parts.len() == self.size => AXES
                .iter()
                .zip(&self.labels)
                .map(|(axis, label)| parts.get(label).or(parts.get(*axis)))
                .collect::<Option<_>>()?,
            _ => return None,
        };
        items.into_iter().map(|item| self.bounds.accept(&number::from_json(item)?.into())).collect()
    }

    fn expected(&self) -> String {
        self.bounds.describe(&format!("a list of {} numbers", self.size))
    }

    fn fallback(&self) -> Value {
        vec![number::to_json(self.bounds.clamp(0.0)); self.size].into()
    }
}
