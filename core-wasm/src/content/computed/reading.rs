//! Everything about a computed block that can be checked without running its module.

use serde_json::Value;

use super::calls::as_number;
use super::{Computed, Show, Sweep};
use crate::content::sample::{self, Row};
use crate::content::source::Provenance;
use crate::control::Kind;
use crate::limits::{COMPUTED_ARGS, COMPUTED_BLOCKS, COMPUTED_POINTS};
use crate::read::{Fields, Node, describe, did_you_mean};
use crate::spec::{ModuleSource, Scope};

const SHOWS: [(&str, Show); 4] =
    [("number", Show::Number), ("line", Show::Line), ("bars", Show::Bars), ("table", Show::Table)];

impl Computed {
    pub(in crate::content) fn read(fields: &mut Fields, scope: &mut Scope) -> Option<Self> {
        let id = fields.required("id", "its key in output.computed").and_then(|node| node.id());
        let id = id.filter(|id| fields.unique("id", id, &mut scope.computed_ids).is_some());
        let label = fields.required("label", "what the result is").and_then(|node| node.label());
        let source = fields.required("source", "which code the module was built from").and_then(|node| node.label());
        let module = read_module(fields, scope);
        let call = fields.required("call", "the name of an exported function").and_then(|node| node.label());
        let args = fields.optional("args").map_or(Some(Vec::new()), |node| node.list(0..=COMPUTED_ARGS, "names"));
        let over = fields.optional("over").map(Sweep::read);
        let rows = fields.optional("rows").map(|node| node.each(1..=COMPUTED_POINTS, "rows", sample::read_row));
        let (unit, show) = (fields.text("unit"), fields.optional("show"));

        let show = read_show(show, over.is_some(), rows.is_some());
        let (over, rows) = match (over, rows) {
            (Some(_), Some(_)) => return fields.fail("rows", || "give over or rows, and not both".into()),
            (Some(None), _) | (_, Some(None)) => return None,
            (over, rows) => (over.flatten(), rows.flatten()),
        };
        let read_arg = |node: &Node| read_arg(node, fields, scope, over.as_ref(), rows.as_deref().unwrap_or_default());
        let args: Vec<_> = args?.iter().map(read_arg).collect();
        let args: Vec<String> = args.into_iter().collect::<Option<_>>()?;
        if let Some(Sweep { name, .. }) = over.as_ref().filter(|sweep| !args.contains(&sweep.name)) {
            return fields.fail("args", || format!("\"{name}\" is swept but not passed; add it to args"));
        }
        let ((asset, read), params) = (module?, Vec::new());
        let (id, label, source, call, show) = (id?, label?, source?, call?, show?);
        Some(Self { id, label, source, asset, path: None, wat: None, call, args, params, over, rows, unit, show, read })
    }
}

fn read_module(fields: &mut Fields, scope: &mut Scope) -> Option<(String, Option<Provenance>)> {
    let sources = (fields.optional("path"), fields.optional("wat"));
    if scope.computed_ids.len() > COMPUTED_BLOCKS {
        return fields.fail("", || format!("the limit is {COMPUTED_BLOCKS} computed blocks a question"));
    }
    match sources {
        (Some(node), None) => node.outcome(scope.files.module(ModuleSource::Path(&node.string()?))),
        (None, Some(node)) => node.outcome(scope.files.module(ModuleSource::Text(&node.string()?))),
        (None, None) => fields.fail("path", || "missing; expected a .wasm or .wat file, or the text in \"wat\"".into()),
        (Some(_), Some(node)) => node.fail(|| "give a path or wat, and not both".into()),
    }
}

fn read_show(node: Option<Node>, has_sweep: bool, has_rows: bool) -> Option<Show> {
    let (fitting, expected): (&[Show], _) = match (has_sweep, has_rows) {
        (true, _) => {
            (&[Show::Line, Show::Bars, Show::Table], "\"line\", \"bars\" or \"table\", since over gives a list")
        }
        (false, true) => (&[Show::Bars, Show::Table], "\"bars\" or \"table\" for rows"),
        (false, false) => (&[Show::Number], "\"number\", since there is one result; add over or rows for more"),
    };
    node.map_or(Some(fitting[0]), |node| node.ensure(node.choice(&SHOWS)?, |show| fitting.contains(show), expected))
}

fn read_arg(node: &Node, block: &Fields, scope: &Scope, over: Option<&Sweep>, rows: &[Row]) -> Option<String> {
    let name = node.string()?;
    let is_swept = over.is_some_and(|sweep| sweep.name == name);
    let is_field = rows.iter().any(|row| row.contains_key(&name));
    match (scope.declares(&name), is_swept || is_field) {
        (true, true) => {
            let other = if is_swept { "the sweep" } else { "a row field" };
            return node.fail(|| format!("\"{name}\" is both a control and {other}; rename one"));
        }
        (true, false) => check_control(&scope.control(&name, node)?.kind, node)?,
        (false, true) => check_field(&name, rows, block)?,
        (false, false) => {
            let fields = rows.iter().take(1).flat_map(Row::keys).filter(|key| *key != "label");
            let own = over.map(|sweep| &sweep.name).into_iter().chain(fields).map(String::as_str);
            let names: Vec<_> = own.chain(scope.ids()).collect();
            return node.fail(|| format!("found {}; {}", describe(&node.value), did_you_mean(&name, names)));
        }
    }
    Some(name)
}

fn check_control(kind: &Kind, node: &Node) -> Option<()> {
    match kind {
        Kind::Slider(_) | Kind::Number(_) | Kind::Toggle(_) | Kind::Select(_) => Some(()),
        Kind::Color(_)
        | Kind::Text(_)
        | Kind::Vector(_)
        | Kind::Multiselect(_)
        | Kind::Compare(_)
        | Kind::Rank(_)
        | Kind::Date(_) => {
            node.fail(|| format!("this is a {} control; expected a slider, number, toggle or select", kind.name()))
        }
    }
}

fn check_field(name: &str, rows: &[Row], block: &Fields) -> Option<()> {
    let Some(index) = rows.iter().position(|row| row.get(name).and_then(as_number).is_none()) else { return Some(()) };
    block.fail(&format!("rows[{index}].{name}"), || match rows[index].get(name) {
        None | Some(Value::Null) => "missing; args needs it in every row".to_owned(),
        Some(value) => format!("found {}; expected a number", describe(value)),
    })
}
