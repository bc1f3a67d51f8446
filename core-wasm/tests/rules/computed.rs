use agentui_core::content::computed::{Calls, Computed, NumberType, Plot, Scale, Show};
use agentui_core::spec::Spec;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{seeded, spec, try_spec, values};

fn whole(more: Value) -> Value {
    let mut block =
        json!({ "kind": "computed", "id": "out", "label": "Out", "source": "f.rs", "wat": "", "call": "f" });
    block.as_object_mut().unwrap().extend(values(more));
    let controls = json!([
        { "id": "rate", "type": "slider", "min": 1, "max": 3, "step": 0.5, "default": 2 },
        { "id": "on", "default": true },
        { "id": "mode", "options": ["7", "b", "c"], "default": "b" },
        { "id": "name" },
    ]);
    json!({ "title": "T", "controls": controls, "content": [block] })
}

fn only(spec: &Spec) -> &Computed {
    spec.computed().next().unwrap()
}

fn swept(from: f64, to: f64, step: f64) -> Spec {
    spec(whole(json!({ "args": ["x"], "over": { "name": "x", "from": from, "to": to, "step": step } })))
}

#[test]
fn each_mistake_is_named_at_its_place() {
    let over = json!({ "name": "x", "from": 0, "to": 3 });
    for (block, expected) in [
        (json!({ "source": null }), "source: missing"),
        (json!({ "wat": null }), "path: missing; expected a .wasm or .wat file"),
        (json!({ "path": "f.wasm" }), "wat: give a path or wat, and not both"),
        (json!({ "args": ["rat"] }), "args[0]: found \"rat\"; did you mean \"rate\"?"),
        (json!({ "args": ["name"] }), "args[0]: this is a text control"),
        (json!({ "args": ["rate"], "over": over }), "args: \"x\" is swept but not passed"),
        (json!({ "args": ["x"], "over": over, "rows": [{ "label": "a" }] }), "rows: give over or rows"),
        (json!({ "args": ["x"], "over": over, "show": "number" }), "show: found \"number\"; expected \"line\""),
        (json!({ "show": "line" }), "show: found \"line\"; expected \"number\""),
        (json!({ "over": { "name": "x", "from": 0, "to": 2000 } }), "over: 0 to 2000 in steps of 1 is 2001 points"),
        (json!({ "over": { "name": "x", "from": -1e308, "to": 1e308 } }), "over: -1e308 to 1e308"),
        (json!({ "over": { "name": "x", "from": 2, "to": 1 } }), "over.to: found 1; expected from (2) or more"),
        (json!({ "over": { "name": "x", "from": 0, "to": 1, "step": 0 } }), "over.step: found 0"),
        (json!({ "args": ["on"], "rows": [{ "label": "a", "on": 1 }] }), "args[0]: \"on\" is both a control and a row"),
        (json!({ "args": ["n"], "rows": [{ "label": "a", "n": 1 }, { "label": "b" }] }), "rows[1].n: missing"),
        (
            json!({ "args": ["n"], "rows": [{ "label": "a", "n": "1,5" }] }),
            "rows[0].n: found \"1,5\"; expected a number",
        ),
    ] {
        let refusal = try_spec(whole(block)).unwrap_err().to_string();
        assert!(
            refusal.starts_with(&format!("spec.content[0].{expected}")) && refusal.lines().count() == 1,
            "{refusal}"
        );
    }
}

#[test]
fn ids_are_unique_and_blocks_are_limited() {
    let with_ids = |ids: Vec<String>| {
        let blocks: Vec<_> = ids.iter().map(|id| whole(json!({ "id": id }))["content"][0].take()).collect();
        try_spec(json!({ "title": "T", "content": blocks })).map(drop).map_err(|problems| problems.to_string())
    };
    let numbered = |count| (0..count).map(|index| format!("b{index}")).collect();
    assert!(with_ids(vec!["a".into(), "a".into()]).unwrap_err().contains("content[1].id: \"a\" is already used"));
    assert_eq!(with_ids(numbered(20)), Ok(()));
    assert_eq!(with_ids(numbered(21)).unwrap_err(), "spec.content[20]: the limit is 20 computed blocks a question");
}

#[test]
fn the_shape_chooses_how_it_is_shown() {
    let rows = json!({ "rows": [{ "label": "a" }] });
    let shown = [spec(whole(json!({}))), swept(0.0, 1.0, 1.0), spec(whole(rows))].map(|spec| only(&spec).show);
    assert_eq!(shown, [Show::Number, Show::Line, Show::Bars]);
}

#[test]
fn a_toggle_passes_0_or_1_and_a_select_its_index() {
    let rows = json!([{ "label": "a", "n": "5" }, { "label": "b", "n": true }]);
    let spec = spec(whole(json!({ "args": ["mode", "n", "on", "rate"], "rows": rows })));
    let calls = Calls::new(only(&spec), &spec.controls);
    assert_eq!(calls.inputs(&values(json!({}))), [1.0, 5.0, 1.0, 2.0, 1.0, 1.0, 1.0, 2.0]);
    let inputs = calls.inputs(&values(json!({ "mode": "7", "on": false, "rate": 1.25 })));
    assert_eq!(inputs, [0.0, 5.0, 0.0, 1.25, 0.0, 1.0, 0.0, 1.25]);
    assert_eq!(calls.describe(&inputs, Some(1)), "f(mode = 0, n = 1, on = 0, rate = 1.25)");
    assert_eq!(calls.describe(&inputs, None), "f(mode = 0, n, on = 0, rate = 1.25)");
}

#[test]
fn trials_cover_the_defaults_the_starting_values_and_each_bound() {
    let spec = spec(whole(json!({ "args": ["rate", "on", "mode"] })));
    let trials = Calls::new(only(&spec), &spec.controls).trials(&values(json!({ "rate": 2.5 })));
    let expected = [
        [2., 1., 1.],
        [2.5, 1., 1.],
        [1., 1., 1.],
        [3., 1., 1.],
        [1.5, 1., 1.],
        [2., 0., 1.],
        [2., 1., 0.],
        [2., 1., 2.],
    ];
    assert_eq!(trials, expected);
}

#[test]
fn an_integer_parameter_takes_only_what_it_can_hold() {
    let spec = spec(whole(json!({ "args": ["rate"] })));
    let mut block = only(&spec).clone();
    block.params = vec![NumberType::I32];
    let check = |number| Calls::new(&block, &spec.controls).check(&[number]);
    assert_eq!([-2_147_483_648.0, 4_294_967_295.0].map(check), [Ok(()), Ok(())]);
    assert_eq!(check(1.5).unwrap_err(), "f takes rate as an i32, which cannot hold 1.5");
    assert!(check(4_294_967_296.0).is_err() && check(-2_147_483_649.0).is_err());
}

#[test]
fn a_sweep_has_both_ends_and_the_decimals_that_were_written() {
    let points = |from, to, step| only(&swept(from, to, step)).over.as_ref().unwrap().points();
    assert_eq!(points(-0.3, 0.3, 0.1), [-0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3]);
    assert_eq!(points(0.0, 5.0, 2.0), [0.0, 2.0, 4.0]);
    assert_eq!(points(4.0, 4.0, 1.0), [4.0]);
    assert_eq!(points(1e15, 1e15 + 2.0, 1.0), [1e15, 1e15 + 1.0, 1e15 + 2.0]);
    assert_eq!(points(1.0, 2_000.0, 1.0).len(), 2_000);
}

#[test]
fn what_is_not_finite_is_a_gap_and_a_null() {
    let spec = swept(0.0, 4.0, 1.0);
    let (block, results) = (only(&spec), [0.0, 1.0, f64::NAN, 2.0, f64::INFINITY]);
    let up = Scale::covering([&results, &[]], false);
    let path = Plot::new(block.over.as_ref().unwrap(), false).path(&results, up, false);
    assert_eq!(path, "M0 10000h0L2500 5000M7500 0h0");
    assert_eq!(block.output(&results), json!([0, 1, null, 2, null]));
    assert_eq!(
        [f64::NAN, 1.0 / 3.0, 1_234_567.8, 23_815.05, 2e6 / 3.0].map(|result| block.display(result)),
        ["no value", "≈ 0.333333", "1234567.8", "23815.05", "≈ 666666.67"]
    );
}

#[test]
fn axes_end_on_round_numbers_and_take_in_zero_when_it_is_near() {
    let ticks = |results: &[f64], needs_zero| Scale::covering([results, &[]], needs_zero).ticks(0.0);
    assert_eq!(ticks(&[50.0, 1_930.0], false), [0.0, 500.0, 1_000.0, 1_500.0, 2_000.0]);
    assert_eq!(ticks(&[0.91, 0.99], false), [0.9, 0.92, 0.94, 0.96, 0.98, 1.0]);
    assert_eq!(ticks(&[0.91, 0.99], true), [0.0, 0.2, 0.4, 0.6, 0.8, 1.0]);
    assert_eq!(ticks(&[-7.0, -7.0], false), [-8.0, -6.0, -4.0, -2.0, 0.0]);
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn any_results_fit_their_axis(results in prop::collection::vec(prop::num::f64::ANY, 0..4), needs_zero: bool) {
        let scale = Scale::covering([&results, &[]], needs_zero);
        prop_assert!(scale.from.is_finite() && scale.to.is_finite() && scale.from < scale.to, "{scale:?}");
        prop_assert!(results.iter().filter(|n| n.is_finite()).all(|n| (scale.from..=scale.to).contains(n)));
        let ticks = scale.ticks(0.0);
        prop_assert!((1..=7).contains(&ticks.len()) && ticks.is_sorted_by(|a, b| a < b), "{scale:?} {ticks:?}");
    }
}

#[test]
fn a_control_that_feeds_a_function_gets_no_inferred_view() {
    let opens_frame = |args: Value| {
        let mut whole = whole(json!({ "args": args }));
        whole["controls"][0]["unit"] = json!("px");
        agentui_core::plan::plan_preview(&spec(whole), false).opens_frame
    };
    assert_eq!([json!(["on"]), json!(["rate"])].map(opens_frame), [true, false]);
}
