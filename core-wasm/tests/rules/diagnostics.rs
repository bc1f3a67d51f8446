use serde_json::{Value, json};

use crate::support::{try_ask, try_spec};

/// Each line of the refusal must start with the line expected, and there must be no others.
#[track_caller]
fn check(mut spec: Value, expected: &[&str]) {
    spec["title"] = "Title".into();
    let lines = try_spec(spec).unwrap_err().lines();
    let starts: Vec<_> =
        lines.iter().zip(expected).map(|(line, start)| line.get(..start.len()).unwrap_or(line)).collect();
    assert_eq!((&starts[..], lines.len()), (expected, expected.len()), "{lines:#?}");
}

#[track_caller]
fn check_control(mut control: Value, expected: &str) {
    control["id"] = "a".into();
    check(json!({ "controls": [control] }), &[&format!("spec.controls[0]{expected}")]);
}

#[test]
fn every_problem_is_reported_at_once() {
    check(
        json!({
            "controls": [{ "id": "a", "type": "slider", "minimum": 0 }, { "id": "1st" }, { "id": "a" }],
            "content": [{ "kind": "markdwn" }, { "kind": "code" }],
            "actions": [{ "label": "Go", "style": "loud" }],
            "colour": "red",
        }),
        &[
            "spec.controls[0].minimum: unknown field; did you mean \"min\"?",
            "spec.controls[1].id: found \"1st\"; expected an id",
            "spec.controls[2].id: \"a\" is already used in this list",
            "spec.content[0].kind: found \"markdwn\"; did you mean \"markdown\"?",
            "spec.content[1].value: missing; expected the text to show",
            "spec.actions[0].style: found \"loud\"; expected one of \"default\", \"primary\", \"danger\"",
            "spec.colour: unknown field; expected one of",
        ],
    );
}

#[test]
fn each_control_checks_its_own_fields_and_default() {
    for (control, expected) in [
        (json!({ "type": "slidr" }), ".type: found \"slidr\"; did you mean \"slider\"?"),
        (json!({ "type": "slider", "min": 5, "max": 5 }), ".max: found 5; expected a number above min (5)"),
        (json!({ "type": "slider", "max": 9, "default": 10 }), ".default: found 10; expected a number from 0 to 9"),
        (json!({ "type": "slider", "step": 0 }), ".step: found 0; expected a number above 0"),
        (json!({ "type": "slider", "min": "low", "default": 7 }), ".min: found \"low\"; expected a number"),
        (json!({ "min": 3, "default": 1 }), ".default: found 1; expected a number of 3 or more"),
        (json!({ "type": "select" }), ".options: missing"),
        (json!({ "options": ["fast", "slow"], "default": "fats" }), ".default: found \"fats\"; did you mean \"fast\"?"),
        (json!({ "options": ["x", "x"] }), ".options[1]: \"x\" is already used"),
        (json!({ "type": "toggle", "default": "yes" }), ".default: found \"yes\"; expected true or false"),
        (json!({ "type": "color", "default": "reddish" }), ".default: found \"reddish\"; expected a colour"),
        (json!({ "type": "text", "default": 4 }), ".default: found 4; expected a string"),
        (json!({ "type": "vector", "size": 4 }), ".size: found 4; expected a whole number from 2 to 3"),
        (json!({ "size": 3, "default": [1, 2] }), ".default: found [1,2]; expected a list of 3 numbers"),
        (
            json!({ "type": "rank", "options": ["x", "y"], "default": ["y", "y"] }),
            ".default: found [\"y\",\"y\"]; expected a list of all 2",
        ),
        (json!({ "type": "multiselect", "options": ["x"] }), ".options: found a list of 1; expected 2 or more"),
    ] {
        check_control(control, expected);
    }
}

#[test]
fn a_comparison_needs_every_cell() {
    let axes = json!([{ "id": "safe", "kind": "bool" }, { "id": "cost", "scale": ["low", "high"] }]);
    let options = json!([
        { "value": "a", "cells": { "safe": "maybe", "cost": "low" } },
        { "value": "b", "cells": { "safe": true, "cots": "low" } },
    ]);
    check(
        json!({ "controls": [{ "id": "way", "axes": axes, "options": options }] }),
        &[
            "spec.controls[0].options[0].cells.safe: found \"maybe\"; expected true or false",
            "spec.controls[0].options[1].cells.cost: missing",
            "spec.controls[0].options[1].cells.cots: unknown field; did you mean \"cost\"?",
        ],
    );
}

#[test]
fn a_sample_needs_its_source_and_a_rule_that_can_hold() {
    let controls = json!([{ "id": "limit", "default": 5 }, { "id": "name" }]);
    let rows = json!([{ "label": "a", "ms": 1 }, { "label": "b", "ms": "2" }]);
    for (change, expected) in [
        (json!({ "source": null }), ".source: missing; expected where the rows came from"),
        (json!({ "rule": "ms = limit" }), ".rule: found \"ms = limit\"; expected \"<row field> <op> <control id>\""),
        (json!({ "rule": "ms > limit && ms < limit" }), ".rule: a rule makes one comparison"),
        (json!({ "rule": "ms > limt" }), ".rule: no control has the id \"limt\"; did you mean \"limit\"?"),
        (json!({ "rule": "ms > name" }), ".rule: > needs a slider or number"),
        (json!({ "rule": "secs > limit" }), ".rule: no row has the field \"secs\""),
        (
            json!({ "rows": [rows[0], { "label": "b", "ms": "slow" }] }),
            ".rows[1].ms: found \"slow\"; expected a number",
        ),
        (json!({ "rows": [rows[0], { "label": "b" }] }), ".rows[1].ms: missing"),
    ] {
        let mut block = json!({ "kind": "sample", "label": "L", "source": "S", "rule": "ms > limit", "rows": rows });
        block.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        check(json!({ "controls": controls, "content": [block] }), &[&format!("spec.content[0]{expected}")]);
    }
}

#[test]
fn bound_text_names_only_controls_that_have_text() {
    let controls = json!([{ "id": "name" }, { "id": "on", "default": true }]);
    check(
        json!({ "controls": controls, "content": [{ "kind": "code", "bind": true, "value": "{{nmae}} {{on}} {{name:snake}} {{Other}}" }] }),
        &[
            "spec.content[0].value: no control has the id \"nmae\"; did you mean \"name\"?",
            "spec.content[0].value: {{on}} is a toggle",
            "spec.content[0].value: unknown transform \"snake\"",
        ],
    );
}

#[test]
fn a_reference_to_a_broken_control_is_not_a_second_problem() {
    let block = json!({ "kind": "markdown", "bind": true, "value": "{{a}}" });
    check(json!({ "controls": [{ "id": "a", "type": "dial" }], "content": [block] }), &["spec.controls[0].type"]);
}

#[test]
fn an_empty_spec_and_a_bad_image_are_refused() {
    check(json!({}), &["spec: there is nothing to show"]);
    check(
        json!({ "content": [{ "kind": "image" }, { "kind": "image", "dataUri": "data:text/html,x" }, { "kind": "image", "path": "a.png" }] }),
        &[
            "spec.content[0]: an image needs exactly one",
            "spec.content[1].dataUri: found",
            "spec.content[2].path: cannot read a.png",
        ],
    );
}

#[test]
fn paths_are_those_of_the_callers_own_arguments() {
    let problems = try_ask(
        json!({ "fields": [{ "id": "a", "max": [] }], "options": ["Yes", " "], "content": { "kind": "diff" } }),
    );
    let paths: Vec<_> = problems.unwrap_err().listed.into_iter().map(|problem| problem.path).collect();
    assert_eq!(paths, ["question", "options[1]", "fields[0].max", "content.value"]);
}

#[test]
fn each_limit_is_named() {
    let many = |count: usize, item: Value| Value::from(vec![item; count]);
    check(json!({ "controls": many(501, json!({})) }), &["spec.controls: found 501 controls; the limit is 500"]);
    check(json!({ "content": many(201, json!("x")) }), &["spec.content: found 201 blocks; the limit is 200"]);
    check_control(json!({ "options": many(1001, json!("x")) }), ".options: found 1001 options; the limit is 1000");
    check(json!({ "content": "x".repeat(9 << 20) }), &["arguments: found 9.01 MB of text; the limit is 8 MB a call"]);
    let deep = (0..70).fold(json!(1), |inner, _| json!([inner]));
    check(json!({ "preview": { "data": deep } }), &["arguments: the JSON is nested too deeply; the limit is 64"]);
    let quoted = json!({ "data": deep }).to_string();
    check(json!({ "actions": ["Go"], "preview": quoted }), &["spec.preview: the JSON is nested too deeply"]);
}

#[test]
fn a_flood_of_problems_is_counted() {
    let problems = try_spec(json!({ "title": "T", "controls": vec![json!({ "id": 1 }); 500] })).unwrap_err();
    assert_eq!(problems.lines().last().unwrap(), "and 440 more problems");
}
