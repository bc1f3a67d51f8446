//! The values of a question's controls.

use serde_json::{Map, Value};

use crate::number;
use crate::read::{Problems, did_you_mean};
use crate::spec::Spec;

/// Control id to value, in the order of the controls.
pub type Values = Map<String, Value>;

/// A value as text, without a unit.
pub fn display(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Number(found) => found.as_f64().map(number::display).unwrap_or_default(),
        Value::Array(items) => items.iter().map(display).collect::<Vec<_>>().join(", "),
        Value::Bool(_) | Value::Object(_) => value.to_string(),
    }
}

/// The same with every digit, for a value that will be sent.
pub fn exact(value: &Value) -> String {
    match value {
        Value::Number(found) => found.as_f64().map(number::exact).unwrap_or_default(),
        Value::Array(items) => items.iter().map(exact).collect::<Vec<_>>().join(", "),
        Value::Null | Value::String(_) | Value::Bool(_) | Value::Object(_) => display(value),
    }
}

/// Whether a change can be made to this control. `null`, a reset, fits any.
pub fn fits(spec: &Spec, id: &str, value: &Value) -> bool {
    spec.control(id).is_some_and(|control| value.is_null() || control.kind.constraint().accept(value).is_some())
}

pub fn defaults(spec: &Spec) -> Values {
    spec.controls.iter().map(|control| (control.id.clone(), control.default.clone())).collect()
}

/// Splits `proposed` into the values that fit, in their stored form, and the problems with the rest.
pub fn check(spec: &Spec, proposed: &Values) -> (Values, Problems) {
    let mut accepted = Values::new();
    let mut problems = Problems::default();
    for (id, value) in proposed.iter().filter(|(_, value)| !value.is_null()) {
        let path = format!("values.{id}");
        let ids = spec.controls.iter().map(|control| control.id.as_str());
        match spec.control(id).map(|control| control.kind.check(value)) {
            Some(Ok(value)) => drop(accepted.insert(id.clone(), value)),
            Some(Err(message)) => problems.add(&path, || message),
            None => problems.add(&path, || format!("no control has this id; {}", did_you_mean(id, ids))),
        }
    }
    (accepted, problems)
}
