//! A sample laid out for drawing. The layout is fixed; only the tally and the threshold follow the control.

use serde_json::Value;

use super::table::is_blank;
use super::{Operator, Row, Sample};
use crate::control::Control;
use crate::{number, values};

#[derive(Debug, Clone, PartialEq)]
pub struct Chart {
    /// Under an ordering rule, the rows for which it holds come first.
    pub rows: Vec<ChartRow>,
    /// The ends of the bars' scale, when that is also the control's and so can show the threshold.
    threshold_span: Option<(f64, f64)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ChartRow {
    /// Its place in the sample's own rows.
    pub index: usize,
    pub label: String,
    pub note: Option<String>,
    pub shown: String,
    pub bar: Option<Bar>,
    /// False if the rule's cell is blank, so that neither verdict is true of the row.
    pub is_judged: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bar {
    /// From 0 to 1.
    pub length: f64,
    /// The value lies beyond the control's range, so no setting changes its verdict.
    pub is_outside: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tally {
    pub count: usize,
    pub total: Option<f64>,
}

impl Sample {
    pub fn chart(&self, control: &Control) -> Chart {
        let rule = &self.rule;
        let shown_field = self.field.as_ref().unwrap_or(&rule.field);
        let number_in = |row: &Row, field: &str| number::from_json(row.get(field)?);
        let is_numeric = self
            .rows
            .iter()
            .all(|row| row.get(shown_field).is_none_or(is_blank) || number_in(row, shown_field).is_some());
        let numbers: Vec<_> = self.rows.iter().map(|row| number_in(row, shown_field).filter(|_| is_numeric)).collect();
        let data_span = numbers.iter().flatten().fold((0.0_f64, 0.0_f64), |(low, high), &n| (low.min(n), high.max(n)));
        let quantity = control.kind.quantity().filter(|_| rule.operator.orders() && *shown_field == rule.field);
        let threshold_span =
            quantity.map(|(bounds, _)| (bounds.min.unwrap_or(data_span.0), bounds.max.unwrap_or(data_span.1)));
        let (from, to) = threshold_span.unwrap_or(data_span);
        let unit = self.unit.as_deref().or(quantity.and_then(|(_, unit)| unit));

        let text_in = |row: &Row, field: &str| row.get(field).map(values::display).filter(|text| !text.is_empty());
        let lay_out = |(index, row): (usize, &Row)| {
            let value = numbers[index];
            ChartRow {
                index,
                label: text_in(row, "label").unwrap_or_default(),
                note: text_in(row, "note"),
                shown: value
                    .map(|n| number::with_unit(n, unit))
                    .or(text_in(row, shown_field))
                    .unwrap_or("no value".into()),
                is_judged: number_in(row, &rule.field).is_some()
                    || !rule.operator.orders() && row.get(&rule.field).is_some_and(|cell| !cell.is_null()),
                bar: value.map(|n| Bar { length: number::fraction(n, from, to), is_outside: n < from || n > to }),
            }
        };
        let mut rows: Vec<_> = self.rows.iter().enumerate().map(lay_out).collect();
        let direction = match rule.operator {
            Operator::Below | Operator::AtMost => 1.0,
            Operator::Above | Operator::AtLeast => -1.0,
            Operator::Equal | Operator::Unequal => return Chart { rows, threshold_span },
        };
        let key =
            |row: &ChartRow| number_in(&self.rows[row.index], &rule.field).map_or(f64::INFINITY, |n| direction * n);
        rows.sort_by(|a, b| key(a).total_cmp(&key(b)));
        Chart { rows, threshold_span }
    }

    pub fn tally(&self, setting: &Value) -> Tally {
        let matching: Vec<_> = self.rows.iter().filter(|row| self.rule.holds(row, setting)).collect();
        let sum = |field: &str| matching.iter().filter_map(|row| number::from_json(row.get(field)?)).sum();
        Tally { count: matching.len(), total: self.total.as_ref().map(|total| sum(&total.field)) }
    }

    pub fn verdict(&self, holds: bool) -> &str {
        let side = usize::from(!holds);
        self.verdict.as_ref().map_or(["match", "no match"][side], |verdict| &verdict[side])
    }
}

impl Chart {
    /// Where the threshold crosses the bars, from 0 to 1.
    pub fn threshold(&self, setting: &Value) -> Option<f64> {
        let (from, to) = self.threshold_span?;
        Some(number::fraction(setting.as_f64()?, from, to))
    }
}
