use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Constraint;
use super::select::{Choice, named};
use crate::number;
use crate::read::{Fields, one_of};
use crate::spec::Files;

/// Any number of options. Its value lists the chosen ones in declared order, and the default is none.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Multiselect {
    /// Two or more. A string stands for {value}.
    pub options: Vec<Item>,
    /// No option can be pressed until at least one of these is chosen.
    #[serde(default)]
    pub required: bool,
    /// Also takes one free answer, which then ends the list, and is repeated in `output.other`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub other: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight_unit: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Item {
    #[serde(flatten)]
    pub choice: Choice,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// What choosing it costs. Weights are drawn as bars, with a live total.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "number::serialize")]
    pub weight: Option<f64>,
}

impl Multiselect {
    pub(super) fn read(fields: &mut Fields, files: &mut dyn Files) -> Option<Self> {
        let options = Choice::read_options(fields, files, 2, |fields, choice| {
            let (note, weight) = (fields.text("note"), fields.number("weight"));
            Some(Item { choice: choice?, note, weight })
        });
        let (required, weight_unit) = (fields.flag("required", false), fields.text("weightUnit"));
        let other = fields.flag("other", false);
        Some(Self { options: options?, required, other, weight_unit })
    }

    /// The size of the largest weight, or `None` if no option has one.
    pub fn heaviest(&self) -> Option<f64> {
        self.options.iter().filter_map(|option| option.weight).map(f64::abs).reduce(f64::max)
    }

    pub fn total(&self, chosen: &[Value]) -> f64 {
        let picked = self.options.iter().filter(|option| chosen.iter().any(|value| *value == option.choice.value));
        picked.filter_map(|option| option.weight).sum()
    }
}

impl Constraint for Multiselect {
    fn accept(&self, value: &Value) -> Option<Value> {
        let choices = self.choices();
        let (listed, free): (Vec<_>, Vec<_>) =
            value.as_array()?.iter().partition(|item| named(&choices, item).is_some());
        let free = match free[..] {
            [] => None,
            [Value::String(text)] if self.other => Some(text.as_str()).filter(|text| !text.trim().is_empty()),
            _ => return None,
        };
        let chosen: Vec<_> = listed.into_iter().filter_map(|item| named(&choices, item)).collect();
        Some(choices.into_iter().filter(|choice| chosen.contains(choice)).chain(free).collect())
    }

    fn expected(&self) -> String {
        format!("a list in which each is {}", one_of(self.choices()))
    }

    fn lacking(&self, value: &Value) -> Option<&'static str> {
        (self.required && value.as_array()?.is_empty()).then_some("Choose at least one.")
    }

    fn fallback(&self) -> Value {
        Value::Array(Vec::new())
    }

    fn choices(&self) -> Vec<&str> {
        self.options.iter().map(|option| option.choice.value.as_str()).collect()
    }
}
