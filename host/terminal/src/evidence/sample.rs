//! A sample: its rows as bars, each with its verdict at the control's present value.

use agentui_core::content::sample::{ChartRow, Sample};
use agentui_core::{number, text};

use super::Setting;
use super::figure::{Figure, meter};
use crate::text::{Span, fit, hanging, prose, style, width_of, wrap};

pub fn draw(sample: &Sample, setting: &Setting) -> Figure {
    let (width, rule) = (setting.width, &sample.rule);
    let Some((control, value)) = setting.spec.control(&rule.control).zip(setting.values.get(&rule.control)) else {
        return Figure(Vec::new());
    };
    let mut heading = prose(&sample.label, style::STRONG);
    let field = text::words(&rule.field).join(" ");
    heading.extend(prose(&format!("  {field} {} {}\n", rule.operator.sign(), control.display(value)), style::FAINT));
    // Above the rows, since there may be thousands.
    heading.extend(prose(&tally(sample, value), style::ACCENT));

    let chart = sample.chart(control);
    let name = |row: &ChartRow| {
        let note = row.note.iter().flat_map(|note| prose(&format!(" {note}"), style::FAINT));
        prose(&row.label, style::PLAIN).into_iter().chain(note).collect::<Vec<_>>()
    };
    let name_width = chart.rows.iter().map(|row| width_of(&name(row))).max().unwrap_or(0).min(width * 2 / 5);
    let bar_width = if chart.rows.iter().any(|row| row.bar.is_some()) { width / 5 } else { 0 };
    let shown_width = chart.rows.iter().map(|row| row.shown.chars().count()).max().unwrap_or(0).min(width / 5);
    let entry = |row: &ChartRow| {
        let holds = rule.holds(&sample.rows[row.index], value);
        let tone = if holds { style::ACCENT } else { style::FAINT };
        let mut rest = prose(&format!("{}  ", row.shown), style::PLAIN);
        rest.extend(prose(if row.is_judged { sample.verdict(holds) } else { "" }, tone));
        let mut names = wrap(&name(row), name_width).into_iter();
        let mut lead = fit(&names.next().unwrap_or_default().spans, name_width);
        lead.push(Span::styled(format!(" {} ", meter(row.bar.map_or(0.0, |bar| bar.length), bar_width)), tone));
        lead.push(Span::raw(" ".repeat(shown_width.saturating_sub(row.shown.chars().count()))));
        hanging(lead, &rest, width).into_iter().chain(names).collect()
    };
    let source = wrap(&prose(&format!("Source: {}", sample.source), style::FAINT), width);
    Figure([wrap(&heading, width)].into_iter().chain(chart.rows.iter().map(entry)).chain([source]).collect())
}

fn tally(sample: &Sample, value: &serde_json::Value) -> String {
    let tally = sample.tally(value);
    let total = sample.total.as_ref().zip(tally.total).map(|(total, sum)| {
        let label = total.label.clone().unwrap_or_else(|| format!("Total {}", text::words(&total.field).join(" ")));
        format!(" · {label}: {}", number::with_unit(sum, total.unit.as_deref()))
    });
    format!("{} of {} {}{}", tally.count, sample.rows.len(), sample.verdict(true), total.unwrap_or_default())
}
