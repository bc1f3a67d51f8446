//! A function from the agent's own project, compiled to WebAssembly and called with the controls' values.
//!
//! The page and the host each run it in their own engine. What it is called with is decided here, for both.

mod calls;
mod plot;
mod reading;
mod scale;
mod sweep;

pub use calls::{Calls, NumberType};
pub use plot::{Plot, Tick};
pub use scale::Scale;
pub use sweep::Sweep;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::sample::Row;
use super::source::Provenance;
use crate::{limits, number, values};

/// Runs your real function as the person moves the controls. The answer has its results in output.computed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("required" = ["id", "label", "source", "call"]))]
pub struct Computed {
    /// Its key in output.computed.
    pub id: String,
    /// What the result is.
    pub label: String,
    /// Which code this is, such as "src/retry.rs, delay_ms". Always shown.
    pub source: String,
    /// The opaque id under which the module's copy is served.
    #[schemars(skip)]
    pub asset: String,
    /// A .wasm or .wat file with no imports. A relative path starts at the project.
    #[serde(skip)]
    #[schemars(!skip)]
    path: Option<String>,
    /// In place of path: the module as WebAssembly text.
    #[serde(skip)]
    #[schemars(!skip)]
    wat: Option<String>,
    /// An exported function that takes numbers and returns one.
    pub call: String,
    /// One for each parameter: a control's id, the sweep's name or a row field. A toggle passes 0 or 1, a select its index.
    pub args: Vec<String>,
    /// The function's parameters. The host fills them in once it has tried the module.
    #[serde(default)]
    #[schemars(skip)]
    pub params: Vec<NumberType>,
    /// Calls it once for each number of a range.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub over: Option<Sweep>,
    /// In place of over: calls it once for each {label, and your own number fields}.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<Vec<Row>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// If absent: line with over, bars with rows, and otherwise number.
    pub show: Show,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub read: Option<Provenance>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Show {
    Number,
    Line,
    Bars,
    Table,
}

impl Computed {
    pub fn gives_a_list(&self) -> bool {
        self.over.is_some() || self.rows.is_some()
    }

    /// What each result is for: a row's label, or a number of the sweep.
    pub fn point_labels(&self) -> Vec<String> {
        match (&self.over, &self.rows) {
            (Some(sweep), _) => sweep.points().iter().map(|x| number::with_unit(*x, sweep.unit.as_deref())).collect(),
            (None, rows) => rows.iter().flatten().filter_map(|row| row.get("label")).map(values::display).collect(),
        }
    }

    /// A result as a person reads it. NaN and infinity are gaps, and one that lost digits says so.
    pub fn display(&self, result: f64) -> String {
        if !result.is_finite() {
            return "no value".to_owned();
        }
        if number::tidy(result) == result {
            return number::with_unit(result, self.unit.as_deref());
        }
        // Two decimals at the least, since it may be money.
        let whole_digits = result.abs().log10().max(0.0) as usize + 1;
        let rounded = number::significant(result, (whole_digits + 2).clamp(6, 17));
        format!("≈ {}", number::followed_by(number::exact(rounded), self.unit.as_deref()))
    }

    /// What to tell the person when a run in the page was large enough that the host's limits may stop the same run.
    pub fn warning(calls: usize, milliseconds: f64, memory_bytes: f64) -> Option<String> {
        // A browser cannot count instructions. The fastest machines get through the host's fuel in about this long.
        const FUEL_MS: f64 = 4.0;
        const MS_A_CALL: f64 = 0.005;
        let limit = if memory_bytes > limits::COMPUTED_MEMORY_BYTES as f64 {
            format!("{} of memory", limits::megabytes(limits::COMPUTED_MEMORY_BYTES))
        } else if milliseconds > FUEL_MS + MS_A_CALL * calls as f64 {
            format!("{} million instructions", limits::COMPUTED_FUEL / 1_000_000)
        } else {
            return None;
        };
        Some(format!("The agent may get no result for these values: its own run stops at {limit}."))
    }

    /// Results as an agent reads them. NaN and infinity are null.
    pub fn output(&self, results: &[f64]) -> serde_json::Value {
        let mut results = results.iter().map(|result| number::to_json(*result));
        if self.gives_a_list() { results.collect() } else { results.next().unwrap_or_default() }
    }
}
