//! Rows from CSV or TSV.

use serde_json::Value;

use super::Needed;
use super::table::{Table, is_same_name, too_large};
use crate::limits;
use crate::read::{describe, did_you_mean};

const HEADER_WITHIN: usize = 12;
const LONGEST_FOOTER: usize = 5;

#[derive(Clone, Copy)]
struct Dialect {
    delimiter: u8,
    has_quotes: bool,
}

struct Record<'a> {
    /// The line that it starts on.
    line: usize,
    written: &'a str,
    cells: Vec<String>,
}

/// Each row that is not blank.
fn records(text: &str, dialect: Dialect) -> impl Iterator<Item = Record<'_>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(dialect.delimiter)
        .quoting(dialect.has_quotes)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // The reader's own count puts a row on the line break before it.
    let (mut line, mut counted, mut record) = (1, 0, csv::StringRecord::new());
    let next = move || {
        let from = reader.position().byte() as usize;
        reader.read_record(&mut record).ok().filter(|is_read| *is_read)?;
        let written = text[from..reader.position().byte() as usize].trim_start_matches(['\r', '\n']);
        let start = reader.position().byte() as usize - written.len();
        line += text[counted..start].matches('\n').count();
        counted = start;
        Some(Record { line, written, cells: record.iter().map(str::to_owned).collect() })
    };
    std::iter::from_fn(next).filter(|record| record.cells.iter().any(|cell| !cell.trim().is_empty()))
}

impl Record<'_> {
    fn cells_over_lines(&self) -> impl Iterator<Item = &String> {
        self.cells.iter().filter(|cell| cell.trim_end().contains(['\r', '\n']))
    }

    /// The reader takes any quote at the start of a cell for an opening one, and runs on over the rows below it.
    fn has_open_quote(&self) -> bool {
        self.cells_over_lines().any(|cell| {
            !self.written.contains(&format!("\"{}\"", cell.trim_end_matches(' ').replace('"', "\"\"")))
                && !self.written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
        })
    }

    /// Two stray quotes can pair up by chance, and take the rows between them for the text of one cell.
    fn may_hold_rows(&self, delimiter: u8) -> bool {
        let is_like_a_row = |line: &str| line.split(char::from(delimiter)).count() >= self.cells.len();
        self.cells.len() > 1 && self.cells_over_lines().any(|cell| cell.lines().skip(1).any(is_like_a_row))
    }
}

/// The header is the first row that names the rule's field. That also settles the separator, and skips a title.
fn find_header(text: &str, wanted: &str) -> Result<(Vec<String>, usize, Dialect), String> {
    let dialects = [b'|', b';', b'\t', b','].map(|delimiter| Dialect { delimiter, has_quotes: true });
    let header_in = |mut dialect: Dialect| {
        // Most programs that write tabs never quote, so there a quote that is not closed is only a character.
        dialect.has_quotes = dialect.delimiter != b'\t'
            || !text.contains('\t')
            || !records(text, dialect).take(limits::SAMPLE_ROWS + HEADER_WITHIN).any(|row| row.has_open_quote());
        let mut rows = records(text, dialect).take(HEADER_WITHIN).enumerate();
        let (place, header) = rows.find(|(_, row)| row.cells.iter().any(|cell| is_same_name(cell.trim(), wanted)))?;
        Some((header.cells.iter().map(|cell| cell.trim().to_owned()).collect::<Vec<_>>(), place, dialect))
    };
    if let Some(found) = dialects.into_iter().filter_map(header_in).max_by_key(|(header, ..)| header.len()) {
        return Ok(found);
    }
    let first_rows = dialects.into_iter().filter_map(|dialect| records(text, dialect).next());
    let Record { line, cells, .. } = first_rows.max_by_key(|row| row.cells.len()).ok_or("the file is empty")?;
    let advice = did_you_mean(wanted, cells.iter().map(|cell| cell.trim()));
    Err(format!("the header on line {line} has no column \"{wanted}\"; {advice}"))
}

pub(super) fn has_header(text: &str, columns: &[&Needed]) -> bool {
    columns.first().is_some_and(|column| find_header(text, column.field).is_ok())
}

pub(super) fn read(text: &str, columns: &[&Needed]) -> Result<Table, String> {
    let (header, place, dialect) = find_header(text, columns.first().map_or("label", |column| column.field))?;
    if let Some(Needed { field: name, .. }) =
        columns.iter().find(|column| header.iter().filter(|cell| is_same_name(cell, column.field)).count() > 1)
    {
        return Err(format!("two columns are called \"{name}\""));
    }
    let most_rows = limits::TABLE_CELLS / header.len();
    if most_rows < limits::SAMPLE_ROWS && records(text, dialect).nth(place + 1 + most_rows).is_some() {
        return Err(too_large());
    }
    // With one column there is no separator to learn anything from.
    let mut table = Table { delimiter: Some(dialect.delimiter).filter(|_| header.len() > 1), ..Table::default() };
    let (mut is_quote_reported, mut footer_lines) = (false, 0);
    for record in records(text, dialect).skip(place + 1).take(limits::SAMPLE_ROWS + LONGEST_FOOTER + 1) {
        footer_lines = if header.len() > 1 && record.cells.len() == 1 { footer_lines + 1 } else { 0 };
        let line = record.line;
        if record.has_open_quote() {
            return Err(format!(
                "line {line} opens a quote that it does not close, which would swallow the rows below; close or remove it"
            ));
        }
        if record.cells.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
            let (found, expected) = (record.cells.len(), header.len());
            return Err(format!(
                "line {line} has {found} fields and the header {expected}; look for a decimal comma, or a separator that needs quotes"
            ));
        }
        if record.may_hold_rows(dialect.delimiter) && !std::mem::replace(&mut is_quote_reported, true) {
            table.warnings.push(format!(
                "A quoted cell on line {line} runs over lines that look like rows. They were read as that cell's text."
            ));
        }
        let cells = record.cells.iter().map(|cell| cell.trim()).chain(std::iter::repeat(""));
        table.rows.push((format!("line {line}"), header.iter().cloned().zip(cells.map(Value::from)).collect()));
    }
    // A footer such as "(4 rows)" would otherwise count as rows of blanks.
    if (1..=LONGEST_FOOTER).contains(&footer_lines) {
        let (place, row) = &table.rows.split_off(table.rows.len() - footer_lines)[0];
        let text = row.values().next().map(describe).unwrap_or_default();
        table.warnings.push(format!("Left out, as a footer with no columns: {text} ({place}) and any lines below it."));
    }
    Ok(table)
}
