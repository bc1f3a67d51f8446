//! A computed block: what the agent's function gives for the values on show, beside what it gives for the suggested.

use std::collections::BTreeMap;

use agentui_core::content::computed::{Computed, Scale, Show};
use agentui_core::number;

use super::Setting;
use super::figure::{Figure, meter};
use crate::text::{Line, Span, fit, hanging, prose, style, width_of, wrap};

const CHART_HEIGHT: usize = 5;
/// Under a line's chart, this many of its points are also given as numbers.
const POINTS_LISTED: usize = 12;

/// By block id. A result that is not finite is NaN.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Results {
    pub shown: BTreeMap<String, Result<Vec<f64>, String>>,
    pub suggested: BTreeMap<String, Result<Vec<f64>, String>>,
    /// They are for values that are no longer on show.
    pub is_behind: bool,
}

pub fn draw(block: &Computed, setting: &Setting) -> Figure {
    let Setting { results, width, .. } = *setting;
    let mut heading = prose(&block.label, style::STRONG);
    heading.extend(results.is_behind.then(|| Span::styled("  working…", style::FAINT)));
    let mut entries = vec![wrap(&heading, width)];
    let suggested = results.suggested.get(&block.id).and_then(|outcome| outcome.as_deref().ok()).unwrap_or_default();
    match results.shown.get(&block.id) {
        Some(Ok(shown)) => entries.extend(figures(block, shown, suggested, width)),
        Some(Err(why)) => entries.push(wrap(&prose(&format!("No result: {why}"), style::BAD), width)),
        None => {}
    }
    entries.push(wrap(&prose(&format!("Source: {}", block.source), style::FAINT), width));
    Figure(entries)
}

fn figures(block: &Computed, shown: &[f64], suggested: &[f64], width: usize) -> Vec<Vec<Line>> {
    let result = |index: usize| {
        let (own, theirs) = (block.display(shown[index]), suggested.get(index).map(|result| block.display(*result)));
        let other = theirs.filter(|theirs| *theirs != own).map(|theirs| format!("  suggested: {theirs}"));
        [prose(&own, style::ACCENT), prose(&other.unwrap_or_default(), style::FAINT)].concat()
    };
    let labels: Vec<_> = block.point_labels().iter().map(|label| prose(label, style::PLAIN)).collect();
    let label_width = labels.iter().map(|label| width_of(label)).max().unwrap_or(0).min(width * 2 / 5);
    let scale = Scale::covering([shown, suggested], block.show == Show::Bars);
    let point = |index: usize| {
        let mut names = wrap(labels.get(index).map_or(&[][..], Vec::as_slice), label_width).into_iter();
        let mut lead = fit(&names.next().unwrap_or_default().spans, label_width);
        let length = if shown[index].is_finite() { scale.place(shown[index]) } else { 0.0 };
        let bar = meter(length, if block.show == Show::Bars { width / 4 } else { 0 });
        lead.push(Span::styled(format!(" {bar} "), style::ACCENT));
        hanging(lead, &result(index), width).into_iter().chain(names).collect()
    };
    let all = 0..shown.len();
    match block.show {
        Show::Number => all.map(|index| wrap(&result(index), width)).collect(),
        Show::Bars | Show::Table => all.map(point).collect(),
        Show::Line => {
            let axis = block.over.iter().map(|sweep| wrap(&prose(&sweep.label, style::FAINT), width));
            let points = spread(shown.len(), POINTS_LISTED.min(shown.len())).map(point);
            [chart(shown, scale, width)].into_iter().chain(axis).chain(points).collect()
        }
    }
}

/// `count` places among `length`, evenly apart, from the first to the last.
fn spread(length: usize, count: usize) -> impl Iterator<Item = usize> {
    let step = length.saturating_sub(1) as f64 / count.saturating_sub(1).max(1) as f64;
    (0..count).map(move |index| (index as f64 * step).round() as usize)
}

fn chart(results: &[f64], scale: Scale, width: usize) -> Vec<Line> {
    const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let [top, bottom] = [scale.to, scale.from].map(number::display);
    let margin = top.len().max(bottom.len());
    let columns = width.saturating_sub(margin + 2).min(results.len() * 6);
    let level = |index: usize| match results[index] {
        result if result.is_finite() => 1 + (scale.place(result) * (CHART_HEIGHT * 8 - 1) as f64).round() as usize,
        _ => 0,
    };
    let levels: Vec<_> = spread(results.len(), columns).map(level).collect();
    let row = |row: usize| {
        let label = [(CHART_HEIGHT - 1, &*top), (0, &*bottom)].into_iter().find(|(at, _)| *at == row);
        let cells: String = levels.iter().map(|level| EIGHTHS[level.saturating_sub(row * 8).min(8)]).collect();
        let label = format!("{:>margin$} │", label.map_or("", |(_, label)| label));
        Line::from(vec![Span::styled(label, style::FAINT), Span::styled(cells, style::ACCENT)])
    };
    (0..CHART_HEIGHT).rev().map(row).collect()
}
