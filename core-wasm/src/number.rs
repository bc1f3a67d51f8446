//! How numbers are shown, parsed and written to JSON.

use serde::Serializer;
use serde_json::Value;

/// Below this, a float holds every whole number.
const EXACT_INTEGERS: f64 = 9_007_199_254_740_992.0;

/// For numbers that come from arithmetic: `0.1 + 0.2` shows as `0.3`.
pub fn display(number: f64) -> String {
    exact(tidy(number))
}

/// The shortest text that reads back as this very number.
pub fn exact(number: f64) -> String {
    // Adding zero turns -0 into 0.
    let number = number + 0.0;
    if number != 0.0 && !(1e-9..1e21).contains(&number.abs()) { format!("{number:e}") } else { format!("{number}") }
}

/// The number that [`display`] shows: a whole number as it is, and any other to twelve significant digits.
pub fn tidy(number: f64) -> f64 {
    if is_whole(number) { number + 0.0 } else { significant(number, 12) }
}

fn is_whole(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() <= EXACT_INTEGERS
}

pub fn significant(number: f64, digits: usize) -> f64 {
    // Adding zero turns -0 into 0.
    format!("{number:.*e}", digits - 1).parse().ok().filter(|rounded: &f64| rounded.is_finite()).unwrap_or(number) + 0.0
}

pub fn with_unit(number: f64, unit: Option<&str>) -> String {
    followed_by(display(number), unit)
}

pub fn followed_by(digits: String, unit: Option<&str>) -> String {
    match unit {
        None | Some("") => digits,
        Some(unit @ ("%" | "°" | "×")) => format!("{digits}{unit}"),
        Some(unit) => format!("{digits} {unit}"),
    }
}

/// Whether `number`, which `text` was parsed as, has every digit of it.
pub fn keeps_digits(text: &str, number: f64) -> bool {
    let digits = |text: &str| {
        let mantissa = text.chars().take_while(|char| !matches!(char, 'e' | 'E'));
        mantissa.filter(char::is_ascii_digit).collect::<String>().trim_matches('0').to_owned()
    };
    digits(text) == digits(&exact(number))
}

pub fn parse(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// A number, or a string that holds one.
pub fn from_json(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| parse(value.as_str()?))
}

/// Whole numbers become integers, so an agent reads `50` and not `50.0`.
pub fn to_json(number: f64) -> Value {
    if is_whole(number) { (number as i64).into() } else { number.into() }
}

pub(crate) fn serialize<N: Copy + Into<Option<f64>>, S: Serializer>(number: &N, out: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&(*number).into().map(to_json), out)
}

/// Where `value` lies between two ends, from 0 to 1.
pub fn fraction(value: f64, from: f64, to: f64) -> f64 {
    // Halving first keeps the widest ranges from overflowing.
    if to / 2.0 > from / 2.0 { ((value / 2.0 - from / 2.0) / (to / 2.0 - from / 2.0)).clamp(0.0, 1.0) } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn display_hides_float_noise_and_keeps_small_numbers() {
        for (number, shown) in [
            (0.1 + 0.2, "0.3"),
            (0.0001234, "0.0001234"),
            (50.0, "50"),
            (-0.0, "0"),
            (1.0 / 3.0, "0.333333333333"),
            (123_456_789_012_345.0, "123456789012345"),
            (1e300, "1e300"),
            (f64::MAX, "1.79769313486e308"),
        ] {
            assert_eq!(display(number), shown);
        }
    }

    #[test]
    fn only_finite_numbers_parse() {
        assert_eq!(["NaN", "inf", "1,5", "", " 2.5 "].map(parse), [None, None, None, None, Some(2.5)]);
    }
}
