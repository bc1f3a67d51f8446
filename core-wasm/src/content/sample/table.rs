//! A sample's rows from a file: CSV, TSV, JSON or JSON Lines. What is ambiguous is refused, with its place.

use std::collections::BTreeMap;

use serde_json::Value;

use super::numbers::{Cell, Decimal};
use super::{Needed, Row, delimited, json, summaries};
use crate::read::{describe, did_you_mean};
use crate::text::{counted, truncate};
use crate::{limits, number, values};

#[derive(Default)]
pub(super) struct Table {
    /// Each row, with its place in the file's own terms.
    pub rows: Vec<(String, Row)>,
    pub delimiter: Option<u8>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub(super) struct Rows {
    pub rows: Vec<Row>,
    pub warnings: Vec<String>,
    /// The currency or percent sign of each column that has one.
    pub signs: BTreeMap<String, String>,
}

struct Column {
    numbers: Vec<Option<f64>>,
    sign: Option<String>,
    warning: Option<String>,
}

pub(super) fn rows(text: &str, columns: &[&Needed]) -> Result<Rows, String> {
    let may_be_json = text.trim_start().starts_with(['[', '{']);
    if may_be_json && json::is_too_large(text) {
        return Err(too_large());
    }
    let table = match may_be_json.then(|| json::read(text)) {
        // A header may start with a bracket too.
        Some(Err(_)) if delimited::has_header(text, columns) => delimited::read(text, columns),
        Some(outcome) => outcome,
        None => delimited::read(text, columns),
    }?;
    check_count(table.rows.len())?;
    let mut read = Rows { rows: table.labels_and_notes(), warnings: table.warnings.clone(), ..Rows::default() };
    let mut numeric = Vec::new();
    // Numbers come last, so that a column which is wanted both ways ends up as numbers.
    for Needed { field, .. } in columns.iter().filter(|column| !column.is_numeric) {
        for (row, value) in read.rows.iter_mut().zip(table.cells(field)?) {
            row.insert((*field).to_owned(), value.clone());
        }
    }
    for Needed { field, .. } in columns.iter().filter(|column| column.is_numeric) {
        let Column { numbers, sign, warning } = table.column(field)?;
        for (row, number) in read.rows.iter_mut().zip(&numbers) {
            row.insert((*field).to_owned(), number.map_or(Value::Null, number::to_json));
        }
        read.signs.extend(sign.map(|sign| ((*field).to_owned(), sign)));
        read.warnings.extend(warning.filter(|warning| !read.warnings.contains(warning)));
        numeric.push(numbers);
    }
    table.leave_out_summaries(numeric, &mut read);
    check_count(read.rows.len()).map_err(|why| format!("without its totals, {why}"))?;
    Ok(read)
}

fn check_count(count: usize) -> Result<(), String> {
    match count {
        ..2 => Err(format!("found {}; expected 2 or more", counted(count, "row"))),
        _ if count > limits::SAMPLE_ROWS => {
            Err(format!("found more than {} rows, which is the limit", limits::SAMPLE_ROWS))
        }
        _ => Ok(()),
    }
}

pub(super) fn too_large() -> String {
    format!("the table is too large; the limit is {} rows and {} cells", limits::SAMPLE_ROWS, limits::TABLE_CELLS)
}

/// "Unit Price", "unit_price" and "unitPrice" are one name.
pub(super) fn is_same_name(header: &str, name: &str) -> bool {
    fn plain(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|char| !matches!(char, ' ' | '_' | '-' | '\u{a0}')).flat_map(char::to_lowercase)
    }
    plain(header).eq(plain(name))
}

pub(super) fn is_blank(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}

fn cell<'r>(row: &'r Row, name: &str) -> Option<&'r Value> {
    row.get(name).or_else(|| Some(row.iter().find(|(header, _)| is_same_name(header, name))?.1))
}

/// Each row's label: its cell in the column so named, or in the first column of text, or else its number.
fn labels(rows: &[&Row]) -> Vec<Value> {
    let is_text = |value: &Value| value.is_string() && Cell::of(value).is_some_and(|cell| !cell.is_number());
    let headers = || rows[0].keys().filter(|header| !is_same_name(header, "note"));
    let first_text = || headers().find(|header| rows.iter().any(|row| row.get(*header).is_some_and(is_text)));
    let column = headers().find(|header| is_same_name(header, "label")).or_else(first_text);
    let label = |(index, row): (usize, &&Row)| {
        let cells = [row.get("label"), column.and_then(|name| cell(row, name))];
        let written = cells.into_iter().flatten().find(|value| !is_blank(value));
        written.map_or_else(|| format!("Row {}", index + 1), values::display).into()
    };
    rows.iter().enumerate().map(label).collect()
}

/// Rows that were written in the call, each with its label first.
pub(super) fn labelled(rows: Vec<Row>) -> Vec<Row> {
    let labels = labels(&rows.iter().collect::<Vec<_>>());
    let with_label = |(row, label): (Row, Value)| {
        [("label".to_owned(), label)].into_iter().chain(row.into_iter().filter(|(key, _)| key != "label")).collect()
    };
    rows.into_iter().zip(labels).map(with_label).collect()
}

impl Table {
    fn labels_and_notes(&self) -> Vec<Row> {
        let rows: Vec<_> = self.rows.iter().map(|(_, row)| row).collect();
        let start = |(row, label): (&&Row, Value)| {
            let note = cell(row, "note").filter(|note| !is_blank(note));
            let note = note.map(|note| ("note".to_owned(), values::display(note).into()));
            [("label".to_owned(), label)].into_iter().chain(note).collect()
        };
        rows.iter().zip(labels(&rows)).map(start).collect()
    }

    fn cells(&self, name: &str) -> Result<Vec<&Value>, String> {
        let missing = |place: &str, row: &Row| {
            format!("{place} has no \"{name}\"; {}", did_you_mean(name, row.keys().map(String::as_str)))
        };
        self.rows.iter().map(|(place, row)| cell(row, name).ok_or_else(|| missing(place, row))).collect()
    }

    fn column(&self, name: &str) -> Result<Column, String> {
        let values = self.cells(name)?;
        let cells: Vec<Option<Cell>> = values.iter().map(|value| Cell::of(value)).collect();
        let first = |test: &dyn Fn(&Cell) -> bool| cells.iter().position(|cell| cell.as_ref().is_some_and(test));
        let found = |row: usize| format!("{}, \"{name}\": found {}", self.rows[row].0, describe(values[row]));
        let clash = |one: usize, other: usize, what: &str| {
            let (earlier, later) = (one.min(other), one.max(other));
            Err(format!(
                "{}, but {} has {}; use one {what}",
                found(later),
                self.rows[earlier].0,
                describe(values[earlier])
            ))
        };
        first(&|_| true).ok_or_else(|| format!("no row has a value for \"{name}\""))?;
        if let Some(row) = first(&|cell| !cell.is_number()) {
            return Err(format!("{}; expected a number, like 1234.5", found(row)));
        }

        let signed = first(&|cell| !cell.sign.is_empty());
        let sign = signed.and_then(|row| cells[row]).map_or("", |cell| cell.sign);
        // Beside "12%", a bare 0.5 may be half of one per cent or fifty.
        let may_be_bare = |cell: &Cell| sign != "%" || cell.read(Decimal::Point) == Some(0.0);
        if let Some((one, other)) =
            signed.zip(first(&|cell| cell.sign != sign && !(cell.sign.is_empty() && may_be_bare(cell))))
        {
            return clash(one, other, "unit for the whole column");
        }

        let proof = |decimal| first(&|cell| cell.proves() == Some(decimal));
        let mut warning = None;
        let decimal = match (proof(Decimal::Point), proof(Decimal::Comma), first(&|cell| cell.is_ambiguous())) {
            (Some(one), Some(other), _) => return clash(one, other, "decimal mark for the whole column"),
            (None, Some(_), _) => Decimal::Comma,
            (Some(_), None, _) | (None, None, None) => Decimal::Point,
            (None, None, Some(row)) => {
                let has_comma = values.iter().any(|value| value.as_str().is_some_and(|text| text.contains(',')));
                let is_point_currency = matches!(sign, "$" | "£" | "¥" | "₹");
                let is_other_currency = !is_point_currency && !matches!(sign, "" | "%");
                let example = describe(values[row]);
                match (has_comma, self.delimiter) {
                    // A lone point is a decimal point, unless semicolons or a currency suggest a decimal comma.
                    (false, delimiter)
                        if delimiter != Some(b';')
                            && !is_other_currency
                            && self.decimal_elsewhere() != Some(Decimal::Comma) =>
                    {
                        Decimal::Point
                    }
                    _ if let Some(decimal) = self.decimal_elsewhere() => {
                        let mark = if decimal == Decimal::Point { "point" } else { "comma" };
                        warning = Some(format!(
                            "\"{name}\", as in {example}, was read with a decimal {mark}, as other columns have."
                        ));
                        decimal
                    }
                    _ if is_point_currency => Decimal::Point,
                    (true, Some(b',')) => {
                        warning =
                            Some(format!("Commas in \"{name}\", as in {example}, were read as marking thousands."));
                        Decimal::Point
                    }
                    _ => {
                        return Err(format!(
                            "{}, which may be a decimal or a thousand, and no other cell says which; write numbers like 1234.5, with commas between fields",
                            found(row)
                        ));
                    }
                }
            }
        };
        let numbers = cells.iter().map(|cell| cell.as_ref()?.read(decimal)).collect();
        Ok(Column { numbers, sign: signed.map(|_| sign.to_owned()), warning })
    }

    /// The convention that the table's columns of numbers agree on, if any of them proves one.
    fn decimal_elsewhere(&self) -> Option<Decimal> {
        let proofs_in = |name: &String| {
            let cells = self.rows.iter().filter_map(|(_, row)| Cell::of(row.get(name)?));
            cells.map(|cell| cell.is_number().then(|| cell.proves())).collect::<Option<Vec<_>>>()
        };
        let mut proofs = self.rows[0].1.keys().filter_map(proofs_in).flatten().flatten();
        let first = proofs.next()?;
        proofs.all(|other| other == first).then_some(first)
    }

    /// `columns` are those that the block reads as numbers. If it reads none, any column of numbers can show a total.
    fn leave_out_summaries(&self, mut columns: Vec<Vec<Option<f64>>>, read: &mut Rows) {
        const MOST_COLUMNS_TRIED: usize = 20;
        let names: Vec<_> = self.rows.iter().map(|(_, row)| summaries::name_of(row)).collect();
        if columns.is_empty() && names.iter().any(Option::is_some) {
            let headers = self.rows[0].1.keys().take(MOST_COLUMNS_TRIED);
            columns = headers.filter_map(|name| Some(self.column(name).ok()?.numbers)).collect();
        }
        let verdicts: Vec<_> = columns.iter().map(|column| summaries::find(&names, column)).collect();
        let is_summary = |row: usize| verdicts.iter().any(|verdicts| verdicts[row]);
        let list = |test: &dyn Fn(usize, &str) -> bool| {
            let named = names.iter().enumerate().filter_map(|(row, name)| Some((row, (*name)?)));
            let chosen = named.filter(|(row, name)| test(*row, name));
            let places: Vec<_> = chosen.map(|(row, name)| format!("\"{name}\" ({})", self.rows[row].0)).collect();
            (!places.is_empty()).then(|| truncate(&places.join(", "), 200))
        };
        if let Some(rows) = list(&|row, _| is_summary(row)) {
            read.warnings.push(format!("Left out, as the sum or mean of other rows: {rows}."));
        }
        let is_total =
            |name: &str| ["total", "grand total"].iter().any(|total| is_same_name(name.trim_end_matches(':'), total));
        if let Some(rows) = list(&|row, name| !is_summary(row) && is_total(name)) {
            read.warnings.push(format!("Counted like any other row, since it is not their sum or mean: {rows}."));
        }
        let mut places = 0..;
        read.rows.retain(|_| !places.next().is_some_and(is_summary));
    }
}
