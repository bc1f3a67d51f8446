//! Finds the rows that add up or average the others, which would otherwise count twice.

use super::Row;
use crate::{number, text};

const NAMES: [&str; 14] = [
    "total",
    "totals",
    "subtotal",
    "sum",
    "average",
    "avg",
    "mean",
    "overall",
    "summe",
    "gesamt",
    "mittelwert",
    "totale",
    "moyenne",
    "promedio",
];

/// The cell that names a row as a total or an average, as in "Total:", "Grand total" or "Average (ms)".
pub(super) fn name_of(row: &Row) -> Option<&str> {
    const LONGEST_NAME: usize = 60;
    let is_name = |cell: &&str| {
        let words = text::words(cell);
        [words.first(), words.last()].into_iter().flatten().any(|word| NAMES.contains(&word.as_str()))
    };
    row.values().filter_map(|cell| cell.as_str()).filter(|cell| cell.len() <= LONGEST_NAME).find(is_name)
}

#[derive(Clone, Copy, Default)]
struct Tally {
    sum: f64,
    count: usize,
}

impl Tally {
    fn with(self, number: f64) -> Self {
        Self { sum: self.sum + number, count: self.count + 1 }
    }

    /// Whether `number` is this sum or mean, as far as its own decimals show.
    fn gives(self, number: f64) -> bool {
        let decimals = number::display(number).split_once('.').map_or(0, |(_, decimals)| decimals.len());
        // Rounding does not make a 2 the mean of 1 and 2.
        let rounding = (0.5 * 10_f64.powi(-(decimals as i32))).min(number.abs() * 0.03);
        let is_near = |exact: f64| (exact - number).abs() <= rounding + exact.abs() * 1e-11;
        self.count > 0 && (is_near(self.sum) || self.count > 1 && is_near(self.sum / self.count as f64))
    }
}

/// For each row, whether it is so named and its number is the sum or mean of the others.
pub(super) fn find(names: &[Option<&str>], column: &[Option<f64>]) -> Vec<bool> {
    let rows = || names.iter().zip(column);
    let ordinary = rows().filter(|(name, _)| name.is_none()).filter_map(|(_, number)| *number);
    let mut others = ordinary.fold(Tally::default(), Tally::with);
    // A subtotal covers the rows above it, or those since the last one.
    let (mut above, mut section) = (Tally::default(), Tally::default());
    let mut is_closed = false;
    let judge = |(name, number): (&Option<&str>, &Option<f64>)| {
        let Some(number) = *number else { return false };
        let is_subtotal =
            |name: &str| name.to_lowercase().contains("total") && (above.gives(number) || section.gives(number));
        if name.is_some_and(|name| others.gives(number) || is_subtotal(name)) {
            is_closed = true;
            return true;
        }
        if std::mem::take(&mut is_closed) {
            section = Tally::default();
        }
        (above, section) = (above.with(number), section.with(number));
        // A row that is only called a sum is one of the others, and a later total includes it.
        if name.is_some() {
            others = others.with(number);
        }
        false
    };
    rows().map(judge).collect()
}
