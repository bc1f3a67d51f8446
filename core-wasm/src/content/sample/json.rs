//! Rows from JSON or JSON Lines.

use serde_json::Value;

use super::table::Table;
use crate::limits;
use crate::read::describe;

/// Counted before parsing, which takes hundreds of bytes for each value.
pub(super) fn is_too_large(text: &str) -> bool {
    text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).nth(limits::TABLE_CELLS).is_some()
}

pub(super) fn read(text: &str) -> Result<Table, String> {
    let values = serde_json::Deserializer::from_str(text).into_iter::<Value>().take(limits::SAMPLE_ROWS + 1);
    let mut values: Vec<Value> =
        values.collect::<Result<_, _>>().map_err(|error| format!("it is not JSON or JSON Lines: {error}"))?;
    if let [only] = &mut values[..] {
        // A list of rows, by itself or as the one list of an object.
        let mut lists: Vec<_> = match only {
            Value::Object(fields) => fields.values_mut().filter_map(Value::as_array_mut).collect(),
            other => other.as_array_mut().into_iter().collect(),
        };
        if let [list] = &mut lists[..] {
            values = std::mem::take(*list);
        }
    }
    let row = |(index, value): (usize, Value)| match value {
        Value::Object(row) => Ok((format!("row {}", index + 1), row)),
        other => Err(format!("row {}: found {}; expected an object", index + 1, describe(&other))),
    };
    Ok(Table { rows: values.into_iter().enumerate().map(row).collect::<Result<_, _>>()?, ..Table::default() })
}
