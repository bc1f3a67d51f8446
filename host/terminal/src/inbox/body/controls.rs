//! The controls. One that holds a single value takes a row, with its label in a column that they all share.

use agentui_core::control::{Control, Kind, color};
use agentui_core::desk::{Part, control_of};
use agentui_core::{number, values};
use ratatui::style::{Color, Style};
use serde_json::Value;

use super::{Body, Facet, Sources, Spot, choices, entered};
use crate::text::{Line, Span, fit, hanging, prose, quoting_code, style, width_of, wrap};

const TRACK_WIDTH: usize = 20;

pub fn add(body: &mut Body, from: &Sources) {
    let spec = &from.open.definition.spec;
    let in_column = spec.controls.iter().filter(|control| !takes_several_rows(&control.kind));
    let widths = in_column.map(|control| width_of(&label(control))).filter(|width| *width <= from.width / 3);
    let column = widths.max().unwrap_or(0);
    for (group, controls) in spec.groups() {
        body.add_gap();
        if let Some(name) = group {
            body.add_words(name, style::ACCENT.patch(style::STRONG), from.width);
        }
        for (index, control) in controls.iter().enumerate() {
            if index > 0 && (takes_several_rows(&control.kind) || takes_several_rows(&controls[index - 1].kind)) {
                body.add_gap();
            }
            let value = from.shown.values.get(&control.id).unwrap_or(&control.default);
            body.add_part(Part::Control(control.id.clone()), |body| Field { from, control, value, column }.add(body));
        }
    }
}

fn takes_several_rows(kind: &Kind) -> bool {
    matches!(kind, Kind::Vector(_)) || !kind.constraint().choices().is_empty()
}

fn label(control: &Control) -> Vec<Span> {
    quoting_code(&control.label, style::STRONG)
}

pub struct Field<'a> {
    pub from: &'a Sources<'a>,
    pub control: &'a Control,
    pub value: &'a Value,
    /// The width of the labels' column.
    column: usize,
}

impl Field<'_> {
    fn add(&self, body: &mut Body) {
        let (control, value) = (self.control, self.value);
        let text = value.as_str().unwrap_or_default();
        let shown = match &control.kind {
            Kind::Slider(slider) => {
                let place = number::fraction(value.as_f64().unwrap_or(slider.min), slider.min, slider.max);
                let knob = (place * (TRACK_WIDTH - 1) as f64).round() as usize;
                let passed = Span::styled("━".repeat(knob) + "●", style::ACCENT);
                let rest = Span::styled("─".repeat(TRACK_WIDTH - 1 - knob) + " ", style::FAINT);
                [vec![passed, rest], self.entry(0, &control.display(value))].concat()
            }
            Kind::Number(_) => self.entry(0, &control.display(value)),
            Kind::Toggle(_) => prose(if *value == true { "[x] on" } else { "[ ] off" }, style::ACCENT),
            Kind::Color(_) => {
                let swatch =
                    color::channels(text).map(|[r, g, b]| Span::styled("██ ", Style::new().fg(Color::Rgb(r, g, b))));
                swatch.into_iter().chain(self.entry(0, text)).collect()
            }
            Kind::Date(_) if text.is_empty() && self.rejected(0).is_none() => prose("YYYY-MM-DD", style::FAINT),
            Kind::Date(_) => self.entry(0, text),
            Kind::Text(settings) => entered(text, settings.placeholder.as_deref()),
            Kind::Vector(vector) => {
                self.add_label(body);
                for (index, (name, number)) in
                    vector.labels.iter().zip(value.as_array().into_iter().flatten()).enumerate()
                {
                    let number = number::followed_by(values::exact(number), vector.unit.as_deref());
                    let spans = [prose(&format!("{name}  "), style::PLAIN), self.entry(index, &number)].concat();
                    body.add_stop(
                        self.spot(Facet::Value(index)),
                        hanging(vec![Span::raw("  ")], &spans, self.from.width),
                    );
                }
                return;
            }
            Kind::Select(select) => return choices::add_select(body, self, select),
            Kind::Multiselect(multiselect) => return choices::add_multiselect(body, self, multiselect),
            Kind::Compare(compare) => return choices::add_compare(body, self, compare),
            Kind::Rank(rank) => return choices::add_rank(body, self, rank),
        };
        body.add_stop(self.spot(Facet::Value(0)), self.beside_label(&[shown, self.status()].concat()));
    }

    pub fn spot(&self, facet: Facet) -> Spot {
        Spot::Control(self.control.id.clone(), facet)
    }

    pub fn add_label(&self, body: &mut Body) {
        body.add(self.spot(Facet::Label), wrap(&[label(self.control), self.status()].concat(), self.from.width));
    }

    fn beside_label(&self, spans: &[Span]) -> Vec<Line> {
        let (label, width) = (label(self.control), self.from.width);
        match width_of(&label) <= self.column {
            true => hanging(fit(&label, self.column + 2), spans, width),
            false => [wrap(&label, width), hanging(vec![Span::raw("  ")], spans, width)].concat(),
        }
    }

    /// Whether it is only a suggestion, what it lacks, and its description.
    fn status(&self) -> Vec<Span> {
        let (control, mut spans) = (self.control, Vec::new());
        let is_empty = *self.value == "" || self.value.as_array().is_some_and(Vec::is_empty);
        let lacking = control.kind.constraint().lacking(self.value).filter(|_| self.from.open.state.ending.is_none());
        match lacking {
            Some(lacking) if self.from.open.shows_lacking => {
                spans.push(Span::styled(format!("  ! {lacking}"), style::BAD))
            }
            Some(_) => spans.push(Span::styled("  required", style::FAINT)),
            None if is_empty || self.from.shown.touched.contains(&control.id) => {}
            None => spans.push(Span::styled("  suggested", style::FAINT)),
        }
        spans.extend(control.description.iter().flat_map(|text| quoting_code(&format!("\n{text}"), style::FAINT)));
        spans
    }

    /// The text that was typed for one of its numbers and is not accepted, with the reason.
    fn rejected(&self, component: usize) -> Option<(String, String)> {
        let (desk, id) = (self.from.desk, &self.from.open.id);
        let is_its = |entry: &str| control_of(entry) == self.control.id && entry.ends_with(&format!(":{component}"));
        let (entry, text) = desk.draft(id).rejected.iter().find(|(entry, _)| is_its(entry) && !desk.has_ended(id))?;
        let text = values::exact(text);
        desk.read_entry(id, entry, &text)?.err().map(|why| (text, why))
    }

    fn entry(&self, component: usize, accepted: &str) -> Vec<Span> {
        match self.rejected(component) {
            Some((text, why)) => prose(&format!("{text}  ! {why}"), style::BAD),
            None => prose(accepted, style::ACCENT),
        }
    }
}
