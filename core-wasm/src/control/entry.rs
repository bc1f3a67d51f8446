//! Reading what a person types into a control's entry: a number, one of a vector's numbers, a colour or a date.

use serde_json::Value;

use super::number::Bounds;
use super::{Constraint, Kind};
use crate::number;

impl Kind {
    /// The control's whole value once `text` is in its entry, or what to tell the person. `None` if it has no such
    /// entry. `component` counts a vector's numbers from 0.
    pub fn read_entry(&self, component: usize, text: &str, current: &Value) -> Option<Result<Value, String>> {
        match self {
            Self::Slider(_) | Self::Number(_) if component == 0 => Some(read_number(self.quantity()?.0, text)),
            Self::Vector(vector) => {
                let mut items = current.as_array().filter(|items| component < items.len())?.clone();
                Some(read_number(vector.bounds, text).map(|number| {
                    items[component] = number;
                    items.into()
                }))
            }
            Self::Color(color) if component == 0 => {
                // People paste hex from design tools, which leave the # off.
                let hex = format!("#{}", text.trim().trim_start_matches('#'));
                Some(color.accept(&hex.into()).ok_or_else(|| format!("Enter {}.", color.expected())))
            }
            Self::Date(date) if component == 0 => {
                Some(date.accept(&text.into()).ok_or_else(|| match (&date.min, &date.max) {
                    (None, None) => "Enter a whole date.".to_owned(),
                    _ => format!("Enter {}.", date.expected()),
                }))
            }
            Self::Slider(_)
            | Self::Number(_)
            | Self::Date(_)
            | Self::Color(_)
            | Self::Select(_)
            | Self::Toggle(_)
            | Self::Text(_)
            | Self::Multiselect(_)
            | Self::Compare(_)
            | Self::Rank(_) => None,
        }
    }
}

fn read_number(bounds: Bounds, text: &str) -> Result<Value, String> {
    let expected = || format!("Enter {}.", bounds.describe("a number"));
    match number::parse(text) {
        // It could be a decimal comma or a separator of thousands, and a guess would be wrong for someone.
        None if text.contains(',') => Err("Enter it with no comma, and with a point for decimals.".to_owned()),
        None => Err(expected()),
        Some(number) if !number::keeps_digits(text, number) => {
            Err(format!("A number cannot hold that many digits. The nearest is {}.", number::exact(number)))
        }
        Some(number) => bounds.accept(&number.into()).ok_or_else(expected),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_typed_number_is_taken_to_its_last_digit_or_not_at_all() {
        let read = |text| read_number(Bounds::default(), text).ok();
        assert_eq!(
            ["4006381333931", " 01.50", "-2e3"].map(read),
            [json!(4_006_381_333_931_u64), json!(1.5), json!(-2000)].map(Some)
        );
        assert_eq!(["1,5", "9007199254740993", "1e-400", "", "1 5"].map(read), [const { None }; 5]);
    }
}
