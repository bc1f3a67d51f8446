use agentui_core::content::markdown::to_html;
use agentui_core::content::sample::{Chart, Sample};
use agentui_core::content::{Block, bind};
use agentui_core::control::Kind;
use agentui_core::control::compare::Tone::{Bad, Good, Middling, Neutral};
use agentui_core::motion::Easing;
use serde_json::{Value, json};

use crate::support::{spec, values};

#[test]
fn placeholders_are_filled_and_other_braces_are_left() {
    let values = values(json!({ "name": "agent_ui server", "size": 0.1 + 0.2, "loop": "{{name}}" }));
    for (text, expected) in [
        ("{{name:pascal}} {{name:camel}} {{name:kebab}}", "AgentUiServer agentUiServer agent-ui-server"),
        ("{{size}}px", "0.3px"),
        (
            "{{ .Values.x }} ${{ github.ref }} {{ name }} {{Other}} {{",
            "{{ .Values.x }} ${{ github.ref }} {{ name }} {{Other}} {{",
        ),
        ("{{{size}}} {{{{size}}}}", "{0.3} {{0.3}}"),
        ("{{loop}}", "{{name}}"),
    ] {
        assert_eq!(bind::substitute(text, &values), expected);
    }
}

#[test]
fn markdown_is_never_active() {
    for (source, expected) in [
        ("a <b onclick=x>b</b>", "<p>a &lt;b onclick=x&gt;b&lt;/b&gt;</p>\n"),
        ("<script>x</script>", "<p class=\"raw\">&lt;script&gt;x&lt;/script&gt;</p>"),
        (
            "[a](javascript:x) [b](data:text/html,x) [c](/api) [d](//x.test)",
            "<p>a <span class=\"address\">javascript:x</span> b <span class=\"address\">data:text/html,x</span> \
             c <span class=\"address\">/api</span> d <span class=\"address\">//x.test</span></p>\n",
        ),
        (
            "![chart](https://x.test/a.png)",
            "<p><a target=\"_blank\" rel=\"noopener noreferrer\" href=\"https://x.test/a.png\">chart</a></p>\n",
        ),
        (
            "(see http://x.test/a).",
            "<p>(see <a target=\"_blank\" rel=\"noopener noreferrer\" href=\"http://x.test/a\">http://x.test/a</a>).</p>\n",
        ),
        ("### a\n##### b\n# c", "<h2>a</h2><h3>b</h3><h2>c</h2>"),
    ] {
        assert_eq!(to_html(source), expected);
    }
}

#[test]
fn a_bound_value_is_text_and_never_markdown() {
    let values = values(json!({ "my_name": "**<i>\"", "link": "javascript:x" }));
    let html = |source| bind::substitute_in_html(&to_html(source), &values);
    assert_eq!(
        html("`{{my_name}}` [{{my_name}}]({{link}})"),
        "<p><code>**&lt;i&gt;&quot;</code> **&lt;i&gt;&quot; <span class=\"address\">javascript:x</span></p>\n"
    );
    assert!(html("[a](https://x.test/{{my_name}})").contains("href=\"https://x.test/**&lt;i&gt;&quot;\">"));
}

#[test]
fn percent_encoded_braces_are_decoded_only_in_a_link() {
    assert_eq!(to_html("%7B%7Ba%7D%7D `%7B%7B`"), "<p>%7B%7Ba%7D%7D <code>%7B%7B</code></p>\n");
}

/// Looking ahead from each piece would take minutes.
#[test]
#[expect(clippy::disallowed_methods, reason = "the time is what is tested")]
fn long_runs_of_one_piece_take_no_time() {
    let started = std::time::Instant::now();
    assert_eq!(bind::spans(&("{".repeat(200_000) + "a}}")).count(), 1);
    for piece in ["http", "http://"] {
        let word = piece.repeat(40_000);
        assert_eq!(to_html(&word), format!("<p>{word}</p>\n"));
    }
    assert!(started.elapsed().as_secs() < 10);
}

#[test]
fn a_curve_too_tall_to_plot_is_no_easing() {
    let curves = ["cubic-bezier(0, 40, 1, -40)", "cubic-bezier(0, 1e40, 1, 1)"];
    assert_eq!(curves.map(|curve| Easing::resolve(curve).is_some()), [true, false]);
}

fn sample(rule: &str, field: Value) -> (Sample, Chart) {
    let rows = json!([
        { "label": "mid", "ms": "50", "calls": 2, "tier": "b" },
        { "label": "slow", "ms": 400, "calls": 4, "tier": "a" },
        { "label": "fast", "ms": 10, "calls": 8, "tier": "b" },
    ]);
    let spec = spec(json!({
        "title": "T",
        "controls": [{ "id": "limit", "type": "slider", "max": 100, "unit": "ms" }, { "id": "tier", "options": ["a", "b"] }],
        "content": { "kind": "sample", "label": "L", "source": "S", "rule": rule, "rows": rows, "field": field, "total": { "field": "calls" } },
    }));
    let Block::Sample(sample) = &spec.content[0] else { panic!("not a sample") };
    ((**sample).clone(), sample.chart(spec.control(&sample.rule.control).unwrap()))
}

#[test]
fn an_ordering_rule_sorts_and_spans_the_controls_range() {
    let (sample, chart) = sample("ms>=limit", Value::Null);
    let rows: Vec<_> = chart
        .rows
        .iter()
        .map(|row| (&*row.label, &*row.shown, row.bar.unwrap().length, row.bar.unwrap().is_outside))
        .collect();
    assert_eq!(rows, [("slow", "400 ms", 1.0, true), ("mid", "50 ms", 0.5, false), ("fast", "10 ms", 0.1, false)]);
    assert_eq!(chart.threshold(&json!(25)), Some(0.25));
    let tallies = [50, 51].map(|limit| sample.tally(&json!(limit))).map(|tally| (tally.count, tally.total));
    assert_eq!(tallies, [(2, Some(6.0)), (1, Some(4.0))]);
}

#[test]
fn an_equality_keeps_the_order_and_spans_the_data() {
    let (sample, chart) = sample("tier != tier", json!("calls"));
    let rows: Vec<_> = chart.rows.iter().map(|row| (&*row.label, row.bar.unwrap().length)).collect();
    assert_eq!(rows, [("mid", 0.25), ("slow", 0.5), ("fast", 1.0)]);
    assert_eq!((chart.threshold(&json!("a")), sample.tally(&json!("a")).count), (None, 2));
}

#[test]
fn cells_are_coloured_only_when_an_end_is_better() {
    let axes = json!([
        { "id": "stale", "kind": "bool", "better": "low" },
        { "id": "speed", "scale": ["slow", "fair", "fast"], "better": "high" },
        { "id": "size", "better": "low" },
        { "id": "mixed", "better": "low" },
        { "id": "recipe", "kind": "code", "template": "just {}" },
    ]);
    let options = json!([
        { "value": "a", "cells": { "stale": false, "speed": "fair", "size": "9 MB", "mixed": "9 MB" } },
        { "value": "b", "cells": { "stale": true, "speed": "fast", "size": "10 MB", "mixed": "10 KB" } },
    ]);
    let spec = spec(json!({ "title": "T", "controls": [{ "id": "way", "axes": axes, "options": options }] }));
    let Kind::Compare(compare) = &spec.controls[0].kind else { panic!("not a comparison") };
    let tones: Vec<Vec<_>> =
        compare.axes.iter().map(|axis| compare.cells(axis).iter().map(|cell| cell.tone).collect()).collect();
    assert_eq!(tones, [[Good, Bad], [Middling, Good], [Good, Bad], [Neutral, Neutral], [Neutral, Neutral]]);
    assert_eq!(compare.cells(&compare.axes[4])[1].text, "just b");
}
