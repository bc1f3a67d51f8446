//! A sample's rule: `<row field> <op> <control id>`.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Row;
use crate::read::Node;
use crate::spec::Scope;
use crate::{number, values};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Rule {
    pub field: String,
    pub operator: Operator,
    pub control: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operator {
    AtLeast,
    AtMost,
    Equal,
    Unequal,
    Above,
    Below,
}

impl Operator {
    const ALL: [Self; 6] = [Self::AtLeast, Self::AtMost, Self::Equal, Self::Unequal, Self::Above, Self::Below];

    pub fn sign(self) -> &'static str {
        match self {
            Self::AtLeast => ">=",
            Self::AtMost => "<=",
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::Above => ">",
            Self::Below => "<",
        }
    }

    pub fn orders(self) -> bool {
        !matches!(self, Self::Equal | Self::Unequal)
    }
}

impl Rule {
    pub(super) const FORM: &str = "\"<row field> <op> <control id>\", where op is one of > >= < <= == !=";

    pub(super) fn read(node: &Node, scope: &Scope) -> Option<Self> {
        let rule = Self::try_from(node.string()?).ok().or_else(|| node.mismatch(Self::FORM))?;
        if rule.field.contains("&&") || rule.field.contains("||") {
            return node.fail(|| "a rule makes one comparison; use a sample for each".into());
        }
        let control = scope.control(&rule.control, node)?;
        if rule.operator.orders() && control.kind.quantity().is_none() {
            let (sign, id, kind) = (rule.operator.sign(), &control.id, control.kind.name());
            return node.fail(|| format!("{sign} needs a slider or number, and \"{id}\" is a {kind}; use == or !="));
        }
        Some(rule)
    }

    pub fn holds(&self, row: &Row, setting: &Value) -> bool {
        let Some(cell) = row.get(&self.field).filter(|cell| !cell.is_null()) else { return false };
        let ordered = |test: fn(&f64, &f64) -> bool| {
            number::from_json(cell).zip(setting.as_f64()).is_some_and(|(cell, setting)| test(&cell, &setting))
        };
        match self.operator {
            Operator::AtLeast => ordered(f64::ge),
            Operator::AtMost => ordered(f64::le),
            Operator::Above => ordered(f64::gt),
            Operator::Below => ordered(f64::lt),
            Operator::Equal => values::display(cell) == values::display(setting),
            Operator::Unequal => values::display(cell) != values::display(setting),
        }
    }
}

impl TryFrom<String> for Rule {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        // The last sign counts, since a field's name may hold one and a control's id cannot.
        let (head, control) = text.split_at(text.trim_end_matches(|char| !matches!(char, '=' | '<' | '>')).len());
        let split = |operator: Operator| Some((operator, head.strip_suffix(operator.sign())?));
        let (operator, field) = Operator::ALL.into_iter().find_map(split).ok_or(Self::FORM)?;
        let (field, control) = (field.trim().to_owned(), control.trim().to_owned());
        if field.is_empty() || control.is_empty() || field.ends_with(['=', '!', '<', '>']) {
            return Err(Self::FORM);
        }
        Ok(Self { field, operator, control })
    }
}

impl From<Rule> for String {
    fn from(rule: Rule) -> Self {
        format!("{} {} {}", rule.field, rule.operator.sign(), rule.control)
    }
}
