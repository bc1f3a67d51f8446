//! Real rows, judged live against a control.

mod chart;
mod delimited;
mod json;
mod numbers;
mod rule;
mod summaries;
mod table;

pub use chart::{Bar, Chart, ChartRow, Tally};
pub use rule::{Operator, Rule};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::source::{self, Provenance};
use crate::read::{Fields, Node, describe, did_you_mean};
use crate::spec::Scope;
use crate::{limits, number};
use table::Rows;

pub type Row = Map<String, Value>;

/// Shows which real rows a threshold or choice would catch, as the person moves it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("required" = ["label", "source", "rule"]))]
pub struct Sample {
    pub label: String,
    /// Where the rows came from. Always shown, so never invent them.
    pub source: String,
    /// "<row field> <op> <control id>". > >= < <= need a slider or number; == != compare text.
    #[schemars(with = "String")]
    pub rule: Rule,
    /// Two or more, each {label, note?, and your own fields}. null is no value.
    pub rows: Vec<Row>,
    /// In place of rows: a CSV, TSV, JSON or JSON Lines file. With no label column, its first text column is used.
    #[serde(skip)]
    #[schemars(!skip)]
    path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub read: Option<Provenance>,
    /// What to call a row when the rule holds, and when it does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<[String; 2]>,
    /// The field to show and draw, if it is not the rule's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// A field to add up over the rows for which the rule holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<Total>,
    /// What both the agent and the person should know about how this was read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Total {
    pub field: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

/// A field that every row must have, and the key of the block that asks for it.
struct Needed<'a> {
    field: &'a str,
    by: &'static str,
    is_numeric: bool,
}

impl Sample {
    pub(super) fn read(fields: &mut Fields, scope: &mut Scope) -> Option<Self> {
        let label = fields.required("label", "what the rows are").and_then(|node| node.label());
        let source = match fields.peek("path").and_then(Value::as_str).map(str::to_owned) {
            Some(path) => fields.text("source").or(Some(path)),
            None => fields.required("source", "where the rows came from").and_then(|node| node.label()),
        };
        let rule = fields.required("rule", Rule::FORM).and_then(|node| Rule::read(&node, scope));
        let (rows, path) = (fields.optional("rows"), fields.optional("path"));
        let verdict = fields
            .optional("verdict")
            .and_then(|node| node.each(2..=2, "strings (holds, does not)", |node| node.scalar())?.try_into().ok());
        let (field, unit) = (fields.text("field"), fields.text("unit"));
        let total = fields.optional("total").and_then(Total::read);
        let needs = [
            rule.as_ref().map(|rule| Needed { field: &rule.field, by: "rule", is_numeric: rule.operator.orders() }),
            field.as_ref().map(|field| Needed { field, by: "field", is_numeric: false }),
            total.as_ref().map(|total| Needed { field: &total.field, by: "total.field", is_numeric: true }),
        ];
        let (Rows { rows, warnings, signs }, read) = match (rows, path) {
            (Some(node), None) => {
                let rows = table::labelled(node.each(2..=limits::SAMPLE_ROWS, "rows", Node::map)?);
                (Rows { rows, ..Rows::default() }, None)
            }
            (None, Some(node)) => {
                let file = source::from_file(node, |path| scope.files.text(path)).filter(|_| rule.is_some())?;
                let columns: Vec<_> = needs.iter().flatten().collect();
                (file.node.outcome(table::rows(&file.text, &columns))?, file.read)
            }
            (None, None) => {
                return fields.fail("rows", || "missing; expected a list of 2 or more rows, or a path".into());
            }
            (Some(_), Some(node)) => return node.fail(|| "give rows or a path, and not both".into()),
        };
        needs.iter().flatten().for_each(|needed| needed.check(&rows, fields));
        let (label, source, rule) = (label?, source?, rule?);
        // The sign that a column was saved with is its unit, unless the call names one.
        let unit = unit.or_else(|| signs.get(field.as_ref().unwrap_or(&rule.field)).cloned());
        let total = total.map(|total| Total { unit: total.unit.or_else(|| signs.get(&total.field).cloned()), ..total });
        Some(Self { label, source, rule, rows, path: None, read, verdict, field, unit, total, warnings })
    }
}

pub(super) fn read_row(node: Node) -> Option<Row> {
    let mut fields = node.object()?;
    let label = fields.required("label", "the row's name")?.label()?;
    Some([("label".to_owned(), label.into())].into_iter().chain(fields.into_rest()).collect())
}

impl Needed<'_> {
    fn check(&self, rows: &[Row], block: &Fields) {
        let field = self.field;
        if rows.iter().all(|row| !row.contains_key(field)) {
            let names = rows[0].keys().map(String::as_str);
            block.fail::<()>(self.by, || format!("no row has the field \"{field}\"; {}", did_you_mean(field, names)));
            return;
        }
        for (index, row) in rows.iter().enumerate() {
            let message = match row.get(field) {
                None => format!("missing; \"{}\" needs it in every row", self.by),
                Some(value) if table::is_blank(value) => continue,
                Some(value) if self.is_numeric && number::from_json(value).is_none() => {
                    format!("found {}; expected a number", describe(value))
                }
                Some(_) => continue,
            };
            block.fail::<()>(&format!("rows[{index}].{field}"), || message);
        }
    }
}

impl Total {
    fn read(node: Node) -> Option<Self> {
        let mut fields = node.object_or("field")?;
        let field = fields.required("field", "the row field to add up").and_then(|node| node.label());
        let (unit, label) = (fields.text("unit"), fields.text("label"));
        fields.finish();
        Some(Self { field: field?, unit, label })
    }
}
