//! Rows as spreadsheets save them.

use agentui_core::content::Block;
use agentui_core::plan::plan_preview;
use serde_json::{Value, json};

use crate::files::block;
use crate::support::spec;

fn sample(file: &str) -> Result<Value, String> {
    block(json!({ "kind": "sample", "label": "L", "source": "S", "rule": "cost > limit", "path": file }))
}

/// The costs, and the warnings.
#[track_caller]
fn costs(file: &str) -> (Value, String) {
    let sample = sample(file).unwrap_or_else(|why| panic!("{file}: {why}"));
    let warnings = sample["warnings"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    (sample["rows"].as_array().unwrap().iter().map(|row| row["cost"].clone()).collect(), warnings)
}

fn column(delimiter: char, cells: &[&str]) -> String {
    cells.iter().fold(format!("item{delimiter}cost\n"), |file, cell| format!("{file}x{delimiter}\"{cell}\"\n"))
}

#[test]
fn numbers_are_read_in_each_spreadsheets_format() {
    for (cells, expected) in [
        (&["7,5", "1,234"][..], json!([7.5, 1.234])),
        (&["1.234,5", "2.000"], json!([1234.5, 2000])),
        (&["1,234.5", "2,000"], json!([1234.5, 2000])),
        (&["1,234,567", "12,34,567"], json!([1_234_567, 1_234_567])),
        (&["1\u{202f}234,5", "1 000"], json!([1234.5, 1000])),
        (&["1'234.50", "0.125"], json!([1234.5, 0.125])),
        (&["$1,250", "-$3", "$-4", "($5)", "$ -", "6"], json!([1250, -3, -4, -5, 0, 6])),
        (&["9,90 €", "−1,5 €", "2,5-"], json!([9.9, -1.5, -2.5])),
        (&["12%", "0,5 %", "0"], json!([12, 0.5, 0])),
        (&["CHF 3", "", "#N/A", "1e3"], json!([3, null, null, 1000])),
    ] {
        for delimiter in [',', ';', '\t'] {
            assert_eq!(costs(&column(delimiter, cells)), (expected.clone(), String::new()), "{cells:?}");
        }
    }
    assert_eq!(sample(&column(',', &["12%", "3%"])).unwrap()["unit"], "%");
}

#[test]
fn a_column_is_refused_only_when_nothing_settles_it() {
    for (cells, expected) in [
        (&["1", "1,234"][..], "line 3, \"cost\": found \"1,234\", which may be a decimal or a thousand"),
        (&["1.5", "1,5"], "line 3, \"cost\": found \"1,5\", but line 2 has \"1.5\"; use one decimal mark"),
        (&["$1", "€1"], "line 3, \"cost\": found \"€1\", but line 2 has \"$1\"; use one unit"),
        (&["12%", "0.5"], "line 3, \"cost\": found \"0.5\", but line 2 has \"12%\"; use one unit"),
        (&["1", "1.2.3"], "line 3, \"cost\": found \"1.2.3\"; expected a number"),
        (&["1", "2024-01"], "line 3, \"cost\": found \"2024-01\"; expected a number"),
        (&["1", "5k"], "line 3, \"cost\": found \"5k\"; expected a number"),
        (&["", ""], "no row has a value"),
    ] {
        let message = sample(&column(';', cells)).unwrap_err();
        assert!(message.starts_with(expected), "{message}");
    }
    assert_eq!(costs("item;cost;rate\na;1.234;0,5\nb;2;1").0, json!([1234, 2]));
    let (read, warning) = costs(&column(',', &["1,234", "980"]));
    assert!(read == json!([1234, 980]) && warning.contains("marking thousands"));
}

#[test]
fn a_total_is_left_out_only_when_it_adds_up() {
    let (read, warning) = costs("item,cost\na,1\nb,2\nc,2\nTOTAL:,5\nAverage cost,1.67");
    assert_eq!(read, json!([1, 2, 2]));
    assert!(warning.contains("\"TOTAL:\" (line 5), \"Average cost\" (line 6)"), "{warning}");
    assert_eq!(costs("item,cost\nGrand total,10\na,1\nb,2\nSubtotal,3\nc,3\nd,4\nSubtotal,7").0, json!([1, 2, 3, 4]));
    assert_eq!(costs("item,cost\nmin,1\nmax,2\nsum,2"), (json!([1, 2, 2]), String::new()));
    assert_eq!(costs("item,cost\nmin,1\nsum,7\nmax,2\nTotal,10").0, json!([1, 7, 2]));
    let (read, warning) = costs("item,cost\na,1\nb,2\nTotal,9");
    assert!(read == json!([1, 2, 9]) && warning.starts_with("Counted like any other row"));
}

#[test]
fn a_stray_quote_swallows_no_row() {
    let file = "item,cost,note\na,1,\"new\nb,2,ok\nc,3,5\" wide\nd,4,ok\n";
    assert_eq!(costs(&file.replace(',', "\t")).0, json!([1, 2, 3, 4]));
    assert!(sample(file).unwrap_err().starts_with("line 2 opens a quote"));
    assert!(costs(&file.replace(" wide", "")).1.contains("line 2 runs over lines that look like rows"));
    assert_eq!(costs("[item]\tcost\n\"two\nlines \"\"quoted\"\"\"\t1\nb\t2"), (json!([1, 2]), String::new()));
}

#[test]
fn a_blank_has_no_value_and_no_verdict() {
    let rows = json!([{ "host": "a", "cost": null }, { "host": "b", "cost": 1 }]);
    let spec = spec(json!({
        "title": "T",
        "controls": [{ "id": "limit", "type": "slider", "max": 9, "unit": "px" }],
        "content": { "kind": "sample", "label": "L", "source": "S", "rule": "cost < limit", "rows": rows, "verdict": ["cheap", ""] },
    }));
    let Block::Sample(sample) = &spec.content[0] else { panic!("not a sample") };
    let chart = sample.chart(&spec.controls[0]);
    let rows: Vec<_> =
        chart.rows.iter().map(|row| (&*row.label, &*row.shown, row.bar.is_some(), row.is_judged)).collect();
    assert_eq!(rows, [("b", "1 px", true, true), ("a", "no value", false, false)]);
    assert_eq!(sample.tally(&json!(9)).count, 1);
    assert!(!plan_preview(&spec, false).opens_frame, "the sample is the slider's view");
}

#[test]
fn a_footer_is_not_a_row() {
    let (read, warning) = costs("item,cost\na,1\nb\nc,3\n(3 rows)\n");
    assert!(read == json!([1, null, 3]) && warning.contains("\"(3 rows)\" (line 5)"), "{read} {warning}");
}
