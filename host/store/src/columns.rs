//! Columns that hold JSON.

use rusqlite::types::Type;
use rusqlite::{Error, Result, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::ToSqlConversionFailure(error.into()))
}

pub fn json<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    serde_json::from_slice(row.get_ref(column)?.as_bytes()?)
        .map_err(|error| Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}
