//! One value as a view sees it, whether it comes from a control or from a module.

use std::rc::Rc;

use serde_json::Value;

use crate::control::number::Bounds;
use crate::control::{Control, Kind, color};
use crate::read::describe;
use crate::text::{label_from_id, words};
use crate::vocab::View;
use crate::{number, values};

/// The browser's usual font size, which relative sizes are drawn against.
const EM: f64 = 16.0;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Item {
    pub id: String,
    pub label: String,
    pub value: Value,
    pub unit: Option<String>,
    pub bounds: Bounds,
    /// A vector's names for its numbers.
    pub labels: Vec<String>,
    /// How far an open end of the range is drawn from the other end, or from zero.
    reach: f64,
    /// Those of the id and the label, split once because they are asked for on every frame.
    words: Rc<[String]>,
}

impl Item {
    fn new(id: String, label: String, value: &Value) -> Self {
        let words = [words(&id), words(&label)].concat().into();
        Self { id, label, value: value.clone(), words, ..Self::default() }
    }

    pub fn of(control: &Control) -> Self {
        let (bounds, unit) = control.kind.quantity().unwrap_or_default();
        let (bounds, labels) = match &control.kind {
            Kind::Vector(vector) => (vector.bounds, vector.labels.clone()),
            _ => (bounds, Vec::new()),
        };
        let (id, label, unit) = (control.id.clone(), control.label.clone(), unit.map(str::to_owned));
        Self { unit, bounds, labels, ..Self::new(id, label, &control.default) }
    }

    /// What a module gives a view: `[{id, label, value, unit, min, max}]`, or values by name.
    pub fn from_payload(payload: &Value) -> Result<Vec<Self>, String> {
        let named = |id: &str, value: &Value| Self::new(id.to_owned(), label_from_id(id), value);
        let listed = |entry: &Value| {
            if entry["value"].is_null() {
                return Err(format!("found {} with no value; expected {{id, label, value}}", describe(entry)));
            }
            let text = |key: &str| entry[key].as_str().map(str::to_owned);
            let [min, max, step] = ["min", "max", "step"].map(|key| number::from_json(&entry[key]));
            let id = text("id").unwrap_or_default();
            let label = text("label").unwrap_or_else(|| label_from_id(&id));
            let labels = entry["labels"].as_array().into_iter().flatten().map(values::display).collect();
            let bounds = Bounds { min, max, step: step.filter(|step| *step > 0.0) };
            Ok(Self { unit: text("unit"), bounds, labels, ..Self::new(id, label, &entry["value"]) })
        };
        match payload {
            Value::Array(entries) => entries.iter().map(listed).collect(),
            Value::Object(fields) => {
                Ok(fields.iter().filter(|(_, value)| !value.is_null()).map(|(id, value)| named(id, value)).collect())
            }
            _ => {
                Err(format!("found {}; expected a list of {{id, label, value}}, or values by name", describe(payload)))
            }
        }
    }

    /// Whether a control that the view accepts could hold this value.
    pub fn suits(&self, view: View) -> bool {
        view.accepted_types().into_iter().any(|name| match name {
            "slider" | "number" => self.number().is_some(),
            "color" => self.color().is_some(),
            "vector" => self.numbers().len() >= 2,
            "select" => self.value.is_string(),
            _ => true,
        })
    }

    /// Fits an open range to the value. It never shrinks from `earlier`'s, or it would slip under a drag.
    pub fn fit_range(&mut self, earlier: Option<&Self>) {
        let origin = self.bounds.min.or(self.bounds.max).unwrap_or(0.0);
        let furthest = self.numbers().iter().fold(1.0, |most: f64, number| most.max((number - origin).abs()));
        let round = power_of_ten(furthest.log10().ceil()).min(f64::MAX / 4.0);
        self.reach = earlier.filter(|earlier| earlier.id == self.id).map_or(round, |earlier| round.max(earlier.reach));
    }

    /// The ends that a bar or a pad spans.
    pub fn range(&self) -> (f64, f64) {
        match (self.bounds.min, self.bounds.max) {
            (Some(min), Some(max)) => (min, max),
            (Some(min), None) => (min, min + self.reach),
            (None, Some(max)) => (max - self.reach, max),
            (None, None) if self.number().is_some_and(|number| number >= 0.0) => (0.0, self.reach),
            (None, None) => (-self.reach, self.reach),
        }
    }

    /// Where `number` lies in the range, from 0 to 1.
    pub fn fraction(&self, number: f64) -> f64 {
        let (from, to) = self.range();
        number::fraction(number, from, to)
    }

    /// The value that lies at `fraction` of the range, on a step.
    pub fn at(&self, fraction: f64) -> f64 {
        let ((from, to), fraction) = (self.range(), fraction.clamp(0.0, 1.0));
        self.stepped().snap(from * (1.0 - fraction) + to * fraction)
    }

    pub fn nudged(&self, number: f64, steps: f64) -> f64 {
        let bounds = self.stepped();
        bounds.snap(number + steps * bounds.step.unwrap_or_default())
    }

    /// With no step of its own, a range has a round one that gives it a hundred or more.
    fn stepped(&self) -> Bounds {
        let (from, to) = self.range();
        let round = Some(power_of_ten((to - from).log10().floor() - 2.0)).filter(|step| step.is_normal());
        Bounds { step: self.bounds.step.or(round), ..self.bounds }
    }

    pub fn number(&self) -> Option<f64> {
        number::from_json(&self.value)
    }

    pub fn numbers(&self) -> Vec<f64> {
        let all = self.value.as_array().map_or(std::slice::from_ref(&self.value), Vec::as_slice);
        all.iter().filter_map(number::from_json).collect()
    }

    pub fn color(&self) -> Option<[u8; 3]> {
        color::channels_with_alpha(self.value.as_str()?).map(|[r, g, b, _]| [r, g, b])
    }

    pub fn pixels(&self) -> Option<f64> {
        let scale = match self.unit.as_deref() {
            Some("rem" | "em" | "×" | "x") => EM,
            Some("pt") => 4.0 / 3.0,
            _ => 1.0,
        };
        Some(self.number()? * scale)
    }

    /// As a font size, where a percentage or a small bare number is a scale.
    pub fn font_pixels(&self) -> Option<f64> {
        let number = self.number()?;
        match self.unit.as_deref() {
            Some("%") => Some(number * EM / 100.0),
            None if self.bounds.max.unwrap_or(number) <= 4.0 => Some(number * EM),
            _ => self.pixels(),
        }
    }

    pub fn milliseconds(&self) -> Option<f64> {
        Some(self.number()?.max(0.0) * if self.unit.as_deref() == Some("s") { 1000.0 } else { 1.0 })
    }

    pub fn mentions(&self, any: &[&str]) -> bool {
        self.words.iter().any(|word| any.contains(&word.as_str()))
    }

    /// The value as a person reads it, with its unit.
    pub fn display(&self) -> String {
        match self.value.as_f64() {
            Some(number) => number::with_unit(number, self.unit.as_deref()),
            None => values::display(&self.value),
        }
    }
}

fn power_of_ten(exponent: f64) -> f64 {
    number::tidy(10_f64.powf(exponent))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn item(entry: Value) -> Item {
        let mut item = Item::from_payload(&json!([entry])).unwrap().remove(0);
        item.fit_range(None);
        item
    }

    #[test]
    fn an_open_range_is_round_and_never_shrinks() {
        assert_eq!(item(json!({ "value": 340, "min": 0 })).range(), (0.0, 1000.0));
        assert_eq!(item(json!({ "value": -3 })).range(), (-10.0, 10.0));
        let mut dragged = item(json!({ "value": [0.5, 0] }));
        assert_eq!(dragged.range(), (-1.0, 1.0));
        dragged.fit_range(Some(&item(json!({ "value": [40, 0] }))));
        assert_eq!(dragged.range(), (-100.0, 100.0));
    }

    #[test]
    fn a_pad_gives_round_values_inside_the_bounds() {
        let unit = item(json!({ "value": [0, 0], "min": 0, "max": 1 }));
        assert_eq!([-3.0, 0.30417, 7.0].map(|fraction| unit.at(fraction)), [0.0, 0.3, 1.0]);
        assert_eq!([unit.nudged(0.29, 1.0), unit.nudged(0.95, 10.0)], [0.3, 1.0]);
        assert_eq!(item(json!({ "value": [2, 2], "min": 2, "max": 2 })).at(0.7), 2.0);
    }

    #[test]
    fn units_become_pixels_and_milliseconds() {
        assert_eq!(item(json!({ "value": 1.5, "unit": "rem" })).pixels(), Some(24.0));
        assert_eq!(item(json!({ "value": 1.25, "max": 2 })).font_pixels(), Some(20.0));
        assert_eq!(item(json!({ "value": 3, "max": 40 })).font_pixels(), Some(3.0));
        assert_eq!(item(json!({ "value": 0.25, "unit": "s" })).milliseconds(), Some(250.0));
    }

    #[test]
    fn a_payload_of_the_wrong_shape_is_refused() {
        assert!(Item::from_payload(&json!(3)).is_err());
        assert!(Item::from_payload(&json!([{ "id": "gap" }])).is_err());
        let red = item(json!({ "value": "#f00" }));
        assert_eq!([View::Swatch, View::Ruler, View::State].map(|view| red.suits(view)), [true, false, true]);
    }
}
