//! The controls that list their options, an item each.

use agentui_core::control::compare::{Cell, Compare, Tone};
use agentui_core::control::multiselect::Multiselect;
use agentui_core::control::rank::Rank;
use agentui_core::control::select::{Choice, Select};
use agentui_core::number;
use serde_json::Value;

use super::controls::Field;
use super::{Body, Facet, entered};
use crate::evidence::{meter, only_in_browser};
use crate::text::{Span, exact, hanging, prose, quoting_code, style};

const WEIGHT_WIDTH: usize = 8;

pub fn add_select(body: &mut Body, field: &Field, select: &Select) {
    let mut list = List::begin(body, field);
    for choice in &select.options {
        let is_recommended = select.recommended.as_ref() == Some(&choice.value);
        let remark = prose(if is_recommended { "  recommended" } else { "" }, style::FAINT);
        list.add(choice, radio(*field.value == choice.value), remark);
    }
    if select.other {
        list.add_other(radio);
    }
}

pub fn add_multiselect(body: &mut Body, field: &Field, multiselect: &Multiselect) {
    let (mut list, chosen) = (List::begin(body, field), field.value.as_array().map_or(&[][..], Vec::as_slice));
    let (heaviest, unit) = (multiselect.heaviest(), multiselect.weight_unit.as_deref());
    for item in &multiselect.options {
        let weight = item.weight.zip(heaviest).map(|(weight, heaviest)| {
            let bar = meter(number::fraction(weight.abs(), 0.0, heaviest), WEIGHT_WIDTH);
            format!("  {} {}", bar.trim_end(), number::with_unit(weight, unit))
        });
        let remarks = weight.into_iter().chain(item.note.iter().map(|note| format!("  {note}"))).collect::<String>();
        list.add(&item.choice, tick(chosen.contains(&Value::from(&*item.choice.value))), prose(&remarks, style::FAINT));
    }
    if multiselect.other {
        list.add_other(tick);
    }
    if heaviest.is_some() {
        let total = format!("  Total {}", number::with_unit(multiselect.total(chosen), unit));
        body.add_words(&total, style::ACCENT, field.from.width);
    }
}

pub fn add_compare(body: &mut Body, field: &Field, compare: &Compare) {
    let mut list = List::begin(body, field);
    let columns: Vec<Vec<Cell>> = compare.axes.iter().map(|axis| compare.cells(axis)).collect();
    for (index, candidate) in compare.options.iter().enumerate() {
        let mut spans = candidate
            .summary
            .iter()
            .flat_map(|text| quoting_code(&format!("  {text}"), style::FAINT))
            .collect::<Vec<_>>();
        for (axis, cells) in compare.axes.iter().zip(&columns) {
            let (sign, tone) = match cells[index].tone {
                Tone::Neutral => ("·", style::PLAIN),
                Tone::Good => ("+", style::GOOD),
                Tone::Middling => ("~", style::WARNING),
                Tone::Bad => ("−", style::BAD),
            };
            spans.extend(
                [prose(&format!("\n{sign} "), tone), prose(&format!("{}: ", axis.label), style::FAINT)].concat(),
            );
            spans.extend(prose(&cells[index].text, tone));
        }
        list.add(&candidate.choice, radio(*field.value == candidate.choice.value), spans);
    }
}

pub fn add_rank(body: &mut Body, field: &Field, rank: &Rank) {
    let mut list = List::begin(body, field);
    let in_order = field.value.as_array().into_iter().flatten();
    for (choice, place) in
        in_order.filter_map(|value| rank.options.iter().find(|choice| *value == choice.value)).zip(1..)
    {
        list.add(choice, Span::styled(format!("{place:>2}. "), style::ACCENT), Vec::new());
    }
}

fn radio(is_chosen: bool) -> Span {
    if is_chosen { Span::styled("(•) ", style::ACCENT.patch(style::STRONG)) } else { Span::raw("( ) ") }
}

fn tick(is_chosen: bool) -> Span {
    if is_chosen { Span::styled("[x] ", style::ACCENT.patch(style::STRONG)) } else { Span::raw("[ ] ") }
}

struct List<'a> {
    body: &'a mut Body,
    field: &'a Field<'a>,
    is_empty: bool,
}

impl<'a> List<'a> {
    fn begin(body: &'a mut Body, field: &'a Field<'a>) -> Self {
        field.add_label(body);
        Self { body, field, is_empty: true }
    }

    fn add(&mut self, choice: &Choice, mark: Span, remarks: Vec<Span>) {
        let from = self.field.from;
        // With no label, what shows is the value that will be sent.
        let label = choice
            .label
            .as_ref()
            .map_or_else(|| exact(&choice.value, style::PLAIN), |label| quoting_code(label, style::PLAIN));
        let mut spans = [label, remarks].concat();
        spans.extend(choice.description.iter().flat_map(|text| quoting_code(&format!("\n{text}"), style::FAINT)));
        let mut rows = hanging(vec![Span::raw("  "), mark], &spans, from.width);
        if choice.image.is_some() {
            rows.extend(only_in_browser("This option's picture", "", &from.link, from.width));
        }
        let spot = self.field.spot(Facet::Option(choice.value.clone()));
        self.body.add(spot, rows).is_stop = std::mem::take(&mut self.is_empty);
    }

    fn add_other(&mut self, mark: fn(bool) -> Span) {
        let Field { from, control, value, .. } = *self.field;
        let free = control.kind.free_answer(value);
        let words = entered(free.unwrap_or_default(), None);
        let spans = [vec![Span::raw("Other: ")], words].concat();
        self.body.add(
            self.field.spot(Facet::Other),
            hanging(vec![Span::raw("  "), mark(free.is_some())], &spans, from.width),
        );
    }
}
