use agentui_core::content::sample::{Chart, Sample};
use agentui_core::{number, text};
use leptos::prelude::*;
use serde_json::Value;
use web_sys::Element;

use crate::dom;
use crate::parts::live;
use crate::question::Session;

/// Past this many rows, only those near the scroll position are drawn, each at a fixed height.
const MOST_DRAWN: usize = 60;
const ROW_HEIGHT: usize = 32;

#[derive(Clone, Copy)]
struct Drawing {
    data: StoredValue<(Sample, Chart)>,
    setting: Memo<Value>,
}

pub fn view(session: Session, sample: &Sample) -> AnyView {
    let Some(control) = session.definition.read().spec.control(&sample.rule.control).cloned() else {
        return ().into_any();
    };
    let id = control.id.clone();
    let setting = Memo::new(move |_| session.shown.read().values.get(&id).cloned().unwrap_or_default());
    let drawing = Drawing { data: StoredValue::new((sample.clone(), sample.chart(&control))), setting };
    let threshold = Memo::new(move |_| drawing.data.read_value().1.threshold(&setting.read()));
    let rule = format!("{} {} ", text::words(&sample.rule.field).join(" "), sample.rule.operator.sign());

    let count = sample.rows.len();
    let first = RwSignal::new(0);
    let on_scroll = move |event| {
        let above = event_target::<Element>(&event).scroll_top().max(0) as usize / ROW_HEIGHT;
        first.set(above.saturating_sub(MOST_DRAWN / 3).min(count.saturating_sub(MOST_DRAWN)));
    };
    let drawn = move || first.get()..count.min(first.get() + MOST_DRAWN);
    let height = |rows: usize| format!("{}px", rows * ROW_HEIGHT);
    view! {
        <figure
            class="panel sample"
            class:long=count.gt(&MOST_DRAWN)
            class:has-threshold=move || threshold.read().is_some()
            style=("--threshold", move || dom::percent(threshold.get().unwrap_or_default()))
        >
            <figcaption>
                <strong dir="auto">{sample.label.clone()}</strong>
                <span class="remark">{rule}{live(move || control.display(&setting.read()))}</span>
            </figcaption>
            <div class="sample-rows" tabindex="0" role="group" aria-label=sample.label.clone() on:scroll=on_scroll>
                <ul style:padding-top=move || height(drawn().start) style:padding-bottom=move || height(count - drawn().end)>
                    <For each=drawn key=|place| *place children=move |place| row(drawing, place) />
                </ul>
            </div>
            <div class="panel-foot">
                <p aria-live="polite">{live(move || footer(drawing))}</p>
                <p class="source" dir="auto">"Source: "{sample.source.clone()}</p>
            </div>
        </figure>
    }
    .into_any()
}

fn row(Drawing { data, setting }: Drawing, place: usize) -> AnyView {
    let row = data.read_value().1.rows[place].clone();
    let holds =
        Memo::new(move |_| data.with_value(|(sample, _)| sample.rule.holds(&sample.rows[row.index], &setting.read())));
    let bar = row.bar.map(|bar| {
        let hint = bar.is_outside.then_some("Outside the control's range");
        view! { <span style:width=dom::percent(bar.length) class:outside=bar.is_outside title=hint><span class="unseen">{hint}</span></span> }
    });
    view! {
        <li class:holds=holds>
            <span class="name" dir="auto" title=row.label.clone()>{row.label.clone()}{row.note.map(|note| view! { <small>" "{note}</small> })}</span>
            <span class="meter" class:absent=row.bar.is_none()>{bar}</span>
            <span class="figure">{row.shown}</span>
            <span class="verdict">{live(move || row.is_judged.then(|| data.read_value().0.verdict(holds.get()).to_owned()))}</span>
        </li>
    }
    .into_any()
}

fn footer(Drawing { data, setting }: Drawing) -> AnyView {
    let sample = &data.read_value().0;
    let tally = sample.tally(&setting.read());
    let total = sample.total.as_ref().zip(tally.total).map(|(total, sum)| {
        let label = total.label.clone().unwrap_or_else(|| format!("Total {}", text::words(&total.field).join(" ")));
        view! { " · "{label}": "<strong>{number::with_unit(sum, total.unit.as_deref())}</strong> }
    });
    view! { <strong>{format!("{} of {}", tally.count, sample.rows.len())}</strong>" "{sample.verdict(true).to_owned()}{total} }.into_any()
}
