//! Numbers as spreadsheets save them. One cell can be ambiguous, so a column is read as a whole.

use serde_json::Value;

use crate::number;

const CURRENCY_SIGNS: &str = "$€£¥₹₩₽₺₪₫₴₦₱฿¢￥";
const CURRENCY_WORDS: &str = "R$ US$ A$ C$ CA$ AU$ NZ$ HK$ kr kr. zł Kč Ft Fr. Rs Rs. 円 元 USD EUR GBP JPY CHF CAD AUD NZD CNY INR BRL SEK NOK DKK PLN";
const NO_VALUE: [&str; 10] = ["", "-", "–", "—", "n/a", "#n/a", "na", "nan", "null", "none"];
const GROUPING_SPACES: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// The character before the decimals. The other one may group thousands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Decimal {
    Point,
    Comma,
}

/// One cell, and what it would mean under each convention.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    with_point: Option<f64>,
    with_comma: Option<f64>,
    /// A currency or percent sign, or nothing.
    pub sign: &'a str,
}

impl<'a> Cell<'a> {
    /// `None` if it holds no value.
    pub fn of(value: &'a Value) -> Option<Self> {
        let Value::String(text) = value else {
            return (!value.is_null()).then(|| Self {
                with_point: value.as_f64(),
                with_comma: value.as_f64(),
                sign: "",
            });
        };
        let text = text.trim();
        if NO_VALUE.iter().any(|blank| text.eq_ignore_ascii_case(blank)) {
            return None;
        }
        // A minus may stand on either side of a currency sign.
        let (is_negative, text) = split_minus(text);
        let (sign, text) = split_sign(text);
        let (is_negative_inside, digits) = if is_negative { (false, text) } else { split_minus(text) };
        let read = |decimal| {
            // Accounting formats write zero as a dash after the currency.
            let size = if text == "-" && !sign.is_empty() { 0.0 } else { read_digits(digits, decimal)? };
            Some(if is_negative || is_negative_inside { 0.0 - size } else { size })
        };
        Some(Self { with_point: read(Decimal::Point), with_comma: read(Decimal::Comma), sign })
    }

    pub fn read(&self, decimal: Decimal) -> Option<f64> {
        match decimal {
            Decimal::Point => self.with_point,
            Decimal::Comma => self.with_comma,
        }
    }

    pub fn is_number(&self) -> bool {
        self.with_point.or(self.with_comma).is_some()
    }

    /// Such as "1,234", which is a little over one or over a thousand.
    pub fn is_ambiguous(&self) -> bool {
        self.with_point.zip(self.with_comma).is_some_and(|(one, other)| one != other)
    }

    /// The convention, if this cell fits only one.
    pub fn proves(&self) -> Option<Decimal> {
        match (self.with_point, self.with_comma) {
            (Some(_), None) => Some(Decimal::Point),
            (None, Some(_)) => Some(Decimal::Comma),
            _ => None,
        }
    }
}

fn split_minus(text: &str) -> (bool, &str) {
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let negative = bracketed.or(text.strip_prefix(['-', '−', '–'])).or(text.strip_suffix('-'));
    match negative.filter(|rest| rest.contains(|char: char| char.is_ascii_digit())) {
        Some(rest) => (true, rest.trim()),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn split_sign(text: &str) -> (&str, &str) {
    let is_sign = |sign: &str| {
        sign == "%"
            || sign.chars().count() == 1 && CURRENCY_SIGNS.contains(sign)
            || CURRENCY_WORDS.split(' ').any(|word| word == sign)
    };
    let in_number = |char: char| char.is_ascii_digit() || matches!(char, '-' | '−' | '(' | ')');
    let before = text[..text.find(in_number).unwrap_or(0)].trim_end();
    let before = if is_sign(before) { before } else { before.trim_end_matches(['.', ',']) };
    let after = text.rsplit(in_number).next().unwrap_or_default().trim_start();
    if is_sign(before) {
        (before, text[before.len()..].trim())
    } else if is_sign(after) {
        (after, text[..text.len() - after.len()].trim())
    } else {
        ("", text)
    }
}

fn read_digits(text: &str, decimal: Decimal) -> Option<f64> {
    let (mark, grouping) = match decimal {
        Decimal::Point => ('.', ','),
        Decimal::Comma => (',', '.'),
    };
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let groups: Vec<&str> = whole.split(|char| char == grouping || GROUPING_SPACES.contains(&char)).collect();
    let is_grouped_well = match &groups[..] {
        // India groups by two above the first thousand.
        [first, middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && last.len() == 3
                && [2, 3].iter().any(|size| first.len() <= *size && middle.iter().all(|group| group.len() == *size))
                && groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
        }
        _ => true,
    };
    let point = if text.contains(mark) { "." } else { "" };
    number::parse(&format!("{}{point}{fraction}", groups.concat()))
        .filter(|_| is_grouped_well && !text.starts_with(['-', '+']))
}
