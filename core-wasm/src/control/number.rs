use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Constraint;
use crate::number::{self, display};
use crate::read::Fields;

/// A typed number, for exact values and open ranges. The default is min, or 0.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Number {
    #[serde(flatten)]
    pub bounds: Bounds,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Bounds {
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "number::serialize")]
    pub min: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "number::serialize")]
    pub max: Option<f64>,
    /// How far one key press or notch moves it.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "number::serialize")]
    pub step: Option<f64>,
}

impl Bounds {
    pub(super) fn read(fields: &mut Fields) -> Option<Self> {
        let [min, max] = ["min", "max"].map(|key| fields.optional(key).map(|node| node.number()));
        let step = fields.optional("step").and_then(|node| node.positive());
        if min == Some(None) || max == Some(None) {
            return None;
        }
        match (min.flatten(), max.flatten()) {
            (Some(min), Some(max)) if min > max => Self::out_of_order(fields, min, max),
            (min, max) => Some(Self { min, max, step }),
        }
    }

    pub(super) fn out_of_order<T>(fields: &Fields, min: f64, max: f64) -> Option<T> {
        fields.fail("max", || format!("found {}; expected a number above min ({})", display(max), display(min)))
    }

    pub fn accept(self, value: &Value) -> Option<Value> {
        value.as_f64().filter(|number| self.clamp(*number) == *number).map(number::to_json)
    }

    pub fn clamp(self, number: f64) -> f64 {
        number.max(self.min.unwrap_or(f64::MIN)).min(self.max.unwrap_or(f64::MAX))
    }

    /// The nearest step within the bounds, counting steps from min.
    pub fn snap(self, number: f64) -> f64 {
        let origin = self.min.unwrap_or(0.0);
        let snapped = self.step.map_or(number, |step| origin + ((number - origin) / step).round() * step);
        self.clamp(number::tidy(snapped))
    }

    /// One step up from `number`, or down if `direction` is -1.
    pub fn stepped(self, number: f64, direction: f64) -> f64 {
        self.snap(number + direction * self.step.unwrap_or(1.0))
    }

    /// `noun` and its range: "a number from 0 to 10".
    pub fn describe(self, noun: &str) -> String {
        match (self.min.map(display), self.max.map(display)) {
            (Some(min), Some(max)) => format!("{noun} from {min} to {max}"),
            (Some(min), None) => format!("{noun} of {min} or more"),
            (None, Some(max)) => format!("{noun} of {max} or less"),
            (None, None) => noun.to_owned(),
        }
    }
}

impl Number {
    pub(super) fn read(fields: &mut Fields) -> Option<Self> {
        let bounds = Bounds::read(fields);
        let unit = fields.text("unit");
        Some(Self { bounds: bounds?, unit })
    }
}

impl Constraint for Number {
    fn accept(&self, value: &Value) -> Option<Value> {
        self.bounds.accept(value)
    }

    fn expected(&self) -> String {
        self.bounds.describe("a number")
    }

    fn fallback(&self) -> Value {
        number::to_json(self.bounds.min.unwrap_or(self.bounds.clamp(0.0)))
    }
}
