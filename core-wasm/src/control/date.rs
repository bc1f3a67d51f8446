use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Constraint;
use crate::read::Fields;

const FORM: &str = "a date as YYYY-MM-DD";

/// A day, as YYYY-MM-DD. The default is empty. It is never inferred, so give the type.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Date {
    /// The earliest day.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<String>,
    /// The latest day.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<String>,
    /// No option can be pressed while it is empty.
    #[serde(default)]
    pub required: bool,
}

impl Date {
    pub(super) fn read(fields: &mut Fields) -> Option<Self> {
        let [min, max] = ["min", "max"].map(|key| {
            let node = fields.optional(key)?;
            node.ensure(node.scalar()?, |text| is_day(text), FORM)
        });
        let required = fields.flag("required", false);
        if min.is_some() && max.is_some() && min > max {
            return fields.fail("max", || "it is before min".into());
        }
        Some(Self { min, max, required })
    }
}

/// Days in this form sort as their text does.
fn is_day(text: &str) -> bool {
    let number = |part: &str, digits: usize| {
        part.parse::<u32>().ok().filter(|_| part.len() == digits && part.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let [year, month, day] = text.split('-').collect::<Vec<_>>()[..] else { return false };
    let (Some(year @ 1..), Some(month @ 1..=12), Some(day)) = (number(year, 4), number(month, 2), number(day, 2))
    else {
        return false;
    };
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let days = match month {
        2 => 28 + u32::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    (1..=days).contains(&day)
}

impl Constraint for Date {
    fn accept(&self, value: &Value) -> Option<Value> {
        let text = value.as_str()?;
        let is_in_range =
            self.min.as_deref().is_none_or(|min| text >= min) && self.max.as_deref().is_none_or(|max| text <= max);
        (text.is_empty() || is_day(text) && is_in_range).then(|| value.clone())
    }

    fn expected(&self) -> String {
        match (&self.min, &self.max) {
            (Some(min), Some(max)) => format!("a date from {min} to {max}"),
            (Some(min), None) => format!("a date from {min} on"),
            (None, Some(max)) => format!("a date up to {max}"),
            (None, None) => FORM.to_owned(),
        }
    }

    fn lacking(&self, value: &Value) -> Option<&'static str> {
        (self.required && value == "").then_some("Choose a date.")
    }

    fn fallback(&self) -> Value {
        "".into()
    }
}
