use agentui_core::content::markdown::to_html_with_lines;
use serde_json::{Value, json};

use crate::support::try_spec;

pub fn block(block: Value) -> Result<Value, String> {
    let spec = json!({ "title": "T", "controls": [{ "id": "limit", "default": 1 }], "content": [block] });
    try_spec(spec).map(|spec| json!(spec.content[0])).map_err(|problems| problems.listed[0].message.clone())
}

fn rows(file: &str) -> Result<Value, String> {
    let sample = json!({ "kind": "sample", "label": "L", "source": "S", "rule": "wait_ms > limit", "path": file });
    block(sample).map(|mut sample| sample["rows"].take())
}

#[test]
fn rows_read_the_same_however_they_were_saved() {
    let expected = json!([{ "label": "a, b", "wait_ms": 1.5 }, { "label": "é", "wait_ms": 20 }]);
    for file in [
        "id,route,wait_ms\n7,\"a, b\",1.5\n8,é,20",
        "ID,Route,Wait MS,\r\n\r\n7,\"a, b\", 1.5 ,\r\n,,,\r\n8,é,20,\r\n\r\n",
        "route\twaitMs\na, b\t1.5\né\t20\n",
        "sep=;\nSlow routes, March\n\nroute;wait_ms\na, b;1.5\né;20\n",
        "host,Label,wait_ms\nx,\"a, b\",1.5\ny,é,2e1",
        r#"[{"route": "a, b", "WAIT_MS": 1.5}, {"route": "é", "WAIT_MS": "20"}]"#,
        r#"{"count": 2, "items": [{"route": "a, b", "wait_ms": 1.5}, {"route": "é", "wait_ms": 20}]}"#,
        "{\"route\": \"a, b\", \"wait_ms\": 1.5}\r\n\r\n{\"route\": \"é\", \"wait_ms\": 20}",
    ] {
        assert_eq!(rows(file), Ok(expected.clone()), "{file}");
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line() {
    for (file, expected) in [
        ("route;wait_ms\na;1\nb;1.234", "line 3, \"wait_ms\": found \"1.234\", which may be a decimal or a thousand"),
        ("route,wait_ms\na,1,5\nb,2", "line 2 has 3 fields and the header 2; look for a decimal comma"),
        ("route,wait_ms,Wait ms\na,1,2\nb,2,3", "two columns are called \"wait_ms\""),
        ("route;wait_s\na;1\nb;2", "the header on line 1 has no column \"wait_ms\"; did you mean \"wait_s\"?"),
        ("route,wait_ms\na,1", "found 1 row; expected 2 or more"),
        ("{\"wait_ms\": 1}\n{\"wait_ms\": ", "it is not JSON or JSON Lines: EOF while parsing a value at line 2"),
        ("[{\"wait_ms\": 1}, {}]", "row 2 has no \"wait_ms\""),
    ] {
        let message = rows(file).unwrap_err();
        assert!(message.starts_with(expected), "{message}");
    }
    assert!(rows(&format!("wait_ms\n{}", "1\n".repeat(5_001))).unwrap_err().contains("5000 rows, which is the limit"));
}

#[test]
fn an_excerpt_keeps_its_line_numbers() {
    let excerpt = |lines: Value| {
        block(json!({ "kind": "code", "path": "a\r\nb\r\nc\r\n", "lines": lines }))
            .map(|code| json!([code["value"], code["firstLine"]]))
    };
    for lines in [json!("2-3"), json!([2, 3]), json!("[2, 99]")] {
        assert_eq!(excerpt(lines), Ok(json!(["b\nc", 2])));
    }
    assert_eq!(excerpt(json!(1)), Ok(json!(["a", 1])));
    assert_eq!(excerpt(json!("4-5")), Err("it starts at line 4, but there are only 3".into()));
    for lines in [json!("0-2"), json!("3-2"), json!("top")] {
        assert!(excerpt(lines).unwrap_err().contains("expected a line or a range"));
    }
}

#[test]
fn markdown_blocks_and_items_know_their_lines() {
    let html = to_html_with_lines("# Plan\n\nOne\ntwo.\n\n- a\n- b\n\n");
    let lines: Vec<_> = html.split("data-lines=\"").skip(1).map(|rest| &rest[..3]).collect();
    assert_eq!(lines, ["1 1", "3 4", "6 7", "6 6", "7 7"]);
}

#[test]
fn a_note_column_is_never_taken_for_the_label() {
    let expected = json!([{ "label": "a", "note": "slow", "wait_ms": 1 }, { "label": "b", "wait_ms": 2 }]);
    assert_eq!(rows("Note,route,wait_ms\nslow,a,1\n,b,2"), Ok(expected));
}

#[test]
fn a_number_that_only_its_neighbours_explain_is_never_read_in_silence() {
    let sample = |file: &str| {
        block(json!({ "kind": "sample", "label": "L", "source": "S", "rule": "cost > limit", "path": file }))
    };
    let guessed = sample("name;cost;ratio\na;1,234;0.5\nb;2,500;0.25").unwrap();
    assert!(guessed["warnings"][0].as_str().unwrap().contains("with a decimal point, as other columns have"));
    assert!(sample("name,cost\na,€1.234\nb,€2.500").unwrap_err().contains("may be a decimal or a thousand"));
}
