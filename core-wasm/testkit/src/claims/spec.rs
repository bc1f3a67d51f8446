//! A spec that was accepted can be stored, saved, drawn and answered.

use agentui_core::content::Block;
use agentui_core::content::computed::{Calls, Computed, Plot, Scale, Tick};
use agentui_core::content::sample::Sample;
use agentui_core::control::{Control, Kind};
use agentui_core::plan::plan_preview;
use agentui_core::preview::Item;
use agentui_core::read::Problems;
use agentui_core::spec::Spec;
use agentui_core::{limits, number, values};
use serde_json::{Value, json};

use super::text;
use crate::support::try_spec;

pub fn is_explained_or_sound(outcome: &Result<Spec, Problems>) {
    match outcome {
        Ok(spec) => is_sound(spec),
        Err(problems) => assert!(!problems.is_empty() && problems.to_string().len() <= limits::RESULT_TEXT_BYTES),
    }
}

fn is_sound(spec: &Spec) {
    let defaults = values::defaults(spec);
    assert_eq!(defaults.len(), spec.controls.len());
    assert_eq!(values::check(spec, &defaults), (defaults, Problems::default()));
    assert_eq!(&serde_json::from_str::<Spec>(&json!(spec).to_string()).unwrap(), spec);
    reopens_as_a_widget(spec);
    spec.controls.iter().for_each(control_draws);
    preview_draws(spec);
    for block in &spec.content {
        match block {
            Block::Markdown(markdown) => text::markdown_is_inert_and_keeps_code(&markdown.value),
            Block::Code(code) => text::only_placeholders_are_filled(&code.value),
            Block::Diff(diff) => text::a_diff_hides_no_change(&diff.value),
            Block::Sample(sample) => sample_draws(sample, spec.control(&sample.rule.control).unwrap()),
            Block::Computed(computed) => computed_draws(computed, spec),
            Block::Image(image) => assert!(!image.asset.is_empty()),
        }
    }
}

/// A saved widget holds the filled spec, less its assets and provenance, and reads it again as an agent's.
fn reopens_as_a_widget(spec: &Spec) {
    let as_saved = |spec: &Spec| {
        let mut saved = json!(spec);
        for block in saved["content"].as_array_mut().unwrap() {
            block.as_object_mut().unwrap().retain(|key, _| key != "read" && key != "warnings");
        }
        saved
    };
    let saved = as_saved(spec);
    if !saved.to_string().contains("\"asset\"") {
        assert_eq!(as_saved(&try_spec(saved.clone()).unwrap()), saved);
    }
}

fn control_draws(control: &Control) {
    if let Kind::Compare(compare) = &control.kind {
        for axis in &compare.axes {
            let cells = compare.cells(axis);
            assert_eq!(cells.len(), compare.options.len());
            assert!(cells.iter().filter_map(|cell| cell.step).all(|step| (1..=axis.scale.len()).contains(&step)));
        }
    }
    if let Some((bounds, _)) = control.kind.quantity() {
        for typed in [f64::MIN, -0.3, 0.0, 7.77, f64::MAX] {
            control.kind.check(&number::to_json(bounds.snap(typed))).unwrap();
        }
    }
    control.kind.constraint().choices().into_iter().for_each(text::an_easing_can_be_plotted);
}

fn preview_draws(spec: &Spec) {
    let plan = plan_preview(spec, false);
    assert_eq!(plan.opens_frame, plan.panels.iter().any(|panel| panel.view.draws()));
    for panel in &plan.panels {
        assert!(panel.controls.len() >= panel.view.least_controls());
        for control in panel.controls.iter().map(|id| spec.control(id).unwrap()) {
            let mut item = Item::of(control);
            item.fit_range(None);
            assert!(panel.view.accepts(&control.kind) && item.suits(panel.view));
            assert!(item.numbers().into_iter().all(|number| is_a_share(item.fraction(number))), "{item:?}");
            if let Kind::Vector(vector) = &control.kind {
                // What the pad writes back, from each edge and from a key.
                for number in [item.at(0.0), item.at(0.4), item.at(1.0), item.nudged(item.numbers()[0], 10.0)] {
                    control.kind.check(&Value::from(vec![number; vector.size])).unwrap();
                }
            }
        }
    }
}

fn sample_draws(sample: &Sample, control: &Control) {
    let chart = sample.chart(control);
    let mut drawn: Vec<_> = chart.rows.iter().map(|row| row.index).collect();
    let holds: Vec<_> = drawn.iter().map(|&index| sample.rule.holds(&sample.rows[index], &control.default)).collect();
    assert_eq!(sample.tally(&control.default).count, holds.iter().filter(|holds| **holds).count());
    assert!(!sample.rule.operator.orders() || holds.iter().rev().is_sorted(), "the matches come first");
    drawn.sort_unstable();
    assert!(drawn.len() >= 2 && drawn.into_iter().eq(0..sample.rows.len()));
    let bars = chart.rows.iter().filter_map(|row| Some(row.bar?.length));
    assert!(bars.chain(chart.threshold(&control.default)).all(is_a_share));
}

fn computed_draws(block: &Computed, spec: &Spec) {
    let calls = Calls::new(block, &spec.controls);
    assert!((1..=limits::COMPUTED_POINTS).contains(&calls.count));
    assert_eq!(block.point_labels().len(), if block.gives_a_list() { calls.count } else { 0 });
    for inputs in calls.trials(&values::defaults(spec)) {
        assert!(inputs.len() == calls.count * block.args.len() && inputs.iter().all(|input| input.is_finite()));
    }
    let Some(sweep) = &block.over else { return };
    // The points themselves stand for a function's results.
    let results = sweep.points();
    assert!(results.is_sorted() && results.iter().all(|point| (sweep.from..=sweep.to).contains(point)), "{sweep:?}");
    let (plot, up) = (Plot::new(sweep, true), Scale::covering([&results, &[]], false));
    assert!(plot.ticks().iter().chain(&Tick::along(up, 0.0)).all(|tick| is_a_share(tick.place)), "{sweep:?}");
    assert_eq!(plot.path(&results, up, false).matches('M').count(), results.len());
}

fn is_a_share(number: f64) -> bool {
    (0.0..=1.0).contains(&number)
}
